package wide

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
)

const h = 1.0 / 240

// fixture is a bundle whose lane l joins bodies 2l and 2l+1, or the static world and body 2l+1.
type fixture struct {
	*rand.Rand
	step     Step
	contacts []Contact
	bundle   Bundle
}

func (f *fixture) vec(size float64) geom.Vec3 {
	return geom.V(f.NormFloat64(), f.NormFloat64(), f.NormFloat64()).Scale(size)
}

// newFixture makes contacts of up to maxPoints points, each within 1 cm of touching, on random bodies.
func newFixture(seed uint64, maxPoints int, withStatic bool) *fixture {
	const world = 2 * Lanes
	f := &fixture{Rand: rand.New(rand.NewPCG(seed, 0)), step: Step{
		Motions: make([]Motion, world+1), Frames: make([]Frame, world+1), Movable: world,
		Dynamic: NewSoftness(40, 10, h), Static: NewSoftness(60, 10, h), InvH: 1 / h, MaxPushSpeed: 3, RestitutionThreshold: 1,
	}}
	axes := make([]geom.Mat3, world+1)
	for i := range axes {
		axes[i] = geom.Identity().Matrix()
		var inv geom.Tensor
		var invMass float64
		if i != world {
			axes[i] = geom.AxisAngle(f.vec(1).Unit(), 3*f.Float64()).Matrix()
			own := geom.Tensor{XX: 1 + f.Float64(), YY: 1 + f.Float64(), ZZ: 1 + f.Float64()}
			inv, invMass = own.Rotated(&axes[i]), 0.2+f.Float64()
			f.step.Motions[i] = Motion{Vel: Pack(f.vec(2), 0), Spin: Pack(f.vec(2), 0)}
		}
		f.step.Frames[i] = Frame{Pack(axes[i].X, inv.XY), Pack(axes[i].Y, inv.XZ), Pack(axes[i].Z, inv.YZ), Pack(geom.V(inv.XX, inv.YY, inv.ZZ), invMass)}
	}
	f.contacts = make([]Contact, 1+f.IntN(Lanes))
	allStatic := seed%5 == 4
	f.bundle.Reset(world)
	for l := range f.contacts {
		c, a, b := &f.contacts[l], int32(2*l), int32(2*l+1)
		if withStatic && (f.IntN(3) == 0 || allStatic) {
			a = world
		}
		normal, offset, count := f.vec(1).Unit(), f.vec(0.5), 1+f.IntN(maxPoints)
		c.Normal, c.Offset = Pack(axes[a].ApplyTransposed(normal), float64(count)), Pack(offset, f.Float64())
		c.Radii, c.Friction = Quad{0.1, 0.2, float32(f.IntN(2)) * f.Float32(), 0.01 * f.Float32()}, Pack(f.vec(0.05), 0)
		for i := range count {
			onA := f.vec(0.5)
			onB := onA.Sub(offset).AddScaled(normal, 0.3+0.01*(2*f.Float64()-1))
			c.Points[i] = Point{Pack(axes[a].ApplyTransposed(onA), f.Float64()), Pack(axes[b].ApplyTransposed(onB), 0)}
		}
		f.bundle.Add(c, a, b)
	}
	return f
}

// move takes the bodies through a sub-step.
func (f *fixture) move() {
	for i := range f.step.Motions {
		m := &f.step.Motions[i]
		m.DeltaPos.Set(m.DeltaPos.Vec().AddScaled(m.Vel.Vec(), h))
		m.DeltaRot.Set(m.DeltaRot.Vec().AddScaled(m.Spin.Vec(), h))
	}
}

// run takes a whole step, and calls after with the name of each pass.
func (f *fixture) run(after func(pass string)) {
	b, s := &f.bundle, &f.step
	b.Prepare(s)
	for subStep := range 2 {
		b.WarmStart(s)
		after("warm start")
		if subStep == 0 {
			b.MeasureApproach(s)
		}
		b.Solve(s)
		after("solve")
		f.move()
		b.Relax(s)
		after("relax")
	}
	b.ApplyRestitution(s)
	after("restitution")
	b.Store()
	after("store")
}

func rotate(frame *Frame, q Quad) geom.Vec3 {
	return (&geom.Mat3{X: frame.X.Vec(), Y: frame.Y.Vec(), Z: frame.Z.Vec()}).Apply(q.Vec())
}

func (f *fixture) normal(l int) geom.Vec3 {
	return rotate(&f.step.Frames[f.bundle.a[l]], f.contacts[l].Normal)
}

// firstPoint returns C, Ċ and K of a lane's first point, in double precision.
func (f *fixture) firstPoint(l int) (separation, speed, k float64) {
	c := &f.contacts[l]
	normal := f.normal(l)
	separation = c.Offset.Vec().Dot(normal)
	add := func(body int32, core Quad, radius float32, sign float64) {
		frame, m := &f.step.Frames[body], &f.step.Motions[body]
		arm, inv := rotate(frame, core).AddScaled(normal, -sign*float64(radius)), frame.InvTensor()
		separation += sign * arm.Dot(normal)
		speed += sign * m.Vel.Vec().Add(m.Spin.Vec().Cross(arm)).Dot(normal)
		k += frame.InvMass() + inv.Apply(arm.Cross(normal)).Cross(arm).Dot(normal)
	}
	add(f.bundle.a[l], c.Points[0].A, c.Radii.X, -1)
	add(f.bundle.b[l], c.Points[0].B, c.Radii.Y, 1)
	return separation, speed, k
}

func TestOnePointTakesTheImpulseOfTheTextbook(t *testing.T) {
	for seed := range uint64(100) {
		f := newFixture(seed, 1, true)
		var want []float64
		for l := range f.contacts {
			c := &f.contacts[l]
			c.Offset.W, c.Radii.W, c.Friction, c.Points[0].A.W = 0, 0, Quad{}, 0
			separation, speed, k := f.firstPoint(l)
			soft := f.step.Dynamic
			if f.bundle.a[l] == f.step.Movable {
				soft = f.step.Static
			}
			impulse := -(speed + separation/h) / k
			if separation < 0 {
				impulse = -float64(soft.MassScale) * (speed + float64(soft.BiasRate)*separation) / k
			}
			want = append(want, speed+k*max(0, impulse))
		}
		f.bundle.Prepare(&f.step)
		f.bundle.Solve(&f.step)
		for l := range f.contacts {
			_, speed, _ := f.firstPoint(l)
			require.InDelta(t, want[l], speed, 1e-3, "seed %d, lane %d", seed, l)
		}
	}
}

func TestOnePointReboundsAtItsRestitution(t *testing.T) {
	rebounds := 0
	for seed := range uint64(100) {
		f := newFixture(seed, 1, true)
		var before []float64
		for l := range f.contacts {
			f.contacts[l].Offset.W = 0
			_, speed, _ := f.firstPoint(l)
			before = append(before, speed)
		}
		f.run(func(string) {})
		for l, c := range f.contacts {
			if separation, speed, _ := f.firstPoint(l); before[l] < -1.01 && separation < 0 && c.Radii.Z > 0 {
				require.InDelta(t, -before[l]*float64(c.Radii.Z), speed, 1e-3, "seed %d, lane %d", seed, l)
				rebounds++
			}
		}
	}
	assert.Greater(t, rebounds, 20)
}

func TestContactsKeepMomentumAndCoulombsLaw(t *testing.T) {
	for seed := range uint64(100) {
		f := newFixture(seed, MaxPoints, false)
		momentum := func() (sum geom.Vec3) {
			for i := range f.step.Movable {
				sum = sum.AddScaled(f.step.Motions[i].Vel.Vec(), 1/f.step.Frames[i].InvMass())
			}
			return sum
		}
		before := momentum()
		f.run(func(pass string) { require.Less(t, momentum().Sub(before).Len(), 1e-4, "seed %d, %s", seed, pass) })
		for _, c := range f.contacts {
			var normal float32
			for _, p := range c.Points {
				require.GreaterOrEqual(t, p.A.W, float32(0))
				normal += p.A.W
			}
			require.LessOrEqual(t, c.Friction.Vec().Len(), float64(c.Offset.W*normal)+1e-5, "seed %d", seed)
		}
	}
}

func TestOnlyALoadedFaceIgnoresALeanAndOnlyASlightOne(t *testing.T) {
	held := 0
	for seed := range uint64(100) {
		f := newFixture(seed, MaxPoints, true)
		f.step.HeavyLoad = 0.6
		var want []geom.Vec3
		for l := range f.contacts {
			c, normal, lean := &f.contacts[l], f.normal(l), 0.005*float64(1+2*f.IntN(2))
			c.Upright.Set(normal.AddScaled(normal.Cross(f.vec(1)).Unit(), lean).Unit())
			load := float64(c.Points[0].A.W + c.Points[1].A.W + c.Points[2].A.W + c.Points[3].A.W)
			if lean < 0.01 && c.Normal.W > 2 && load*min(f.step.Frames[f.bundle.a[l]].InvMass(), f.step.Frames[f.bundle.b[l]].InvMass()) > 0.6 {
				normal = c.Upright.Vec()
				held++
			}
			want = append(want, normal)
		}
		f.run(func(string) {})
		for l := range f.contacts {
			require.Less(t, f.contacts[l].Upright.Vec().Sub(want[l]).Len(), 1e-6, "seed %d, lane %d", seed, l)
		}
	}
	assert.Greater(t, held, 20)
}

func TestSoftnessIsAnImplicitStepOfASpring(t *testing.T) {
	const hertz, damping, mass, c, speed, old = 30, 2, 5, -0.01, -0.7, 0.3
	soft, omega := NewSoftness(hertz, damping, h), 2*math.Pi*hertz
	change := -float64(soft.MassScale)*mass*(speed+float64(soft.BiasRate)*c) - float64(soft.ImpulseScale)*old
	after := speed + change/mass
	assert.InEpsilon(t, -h*mass*(omega*omega*(c+h*after)+2*damping*omega*after), old+change, 1e-5)
}

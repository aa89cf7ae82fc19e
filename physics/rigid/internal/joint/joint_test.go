package joint

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const h = 1.0 / 240

// fixture is two random bodies in random motion, and a joint whose equalities hold.
type fixture struct {
	joint  Joint
	bodies [2]Body
	Solver
}

func newFixture(kind JointKind, seed uint64) *fixture {
	r := rand.New(rand.NewPCG(seed, 0))
	random := func() vec { return geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()) }
	rotation := func() geom.Quat { return geom.AxisAngle(random().Unit(), 0.2+2*r.Float64()) }
	f := &fixture{joint: Joint{Kind: kind, Axis: Axis{Limited: true, Low: -3, High: 3}, Cone: 3}}
	for i := range f.bodies {
		frame := &wide.Frame{X: wide.Quad{W: 0.1}, Y: wide.Quad{W: -0.2}, Z: wide.Quad{W: 0.3}}
		frame.InvInertia = wide.Pack(geom.V(1+r.Float64(), 1+r.Float64(), 1+r.Float64()), 0.2+r.Float64())
		f.bodies[i] = Body{&wide.Motion{Vel: wide.Pack(random(), 0), Spin: wide.Pack(random(), 0)}, frame, random(), rotation()}
	}

	// A's end is moved from B's in the ways that the kind leaves free.
	anchor, axes := random(), rotation()
	shift, turn := vec{}, geom.Identity()
	switch kind {
	case Weld:
	case Rope:
		shift, turn = random(), rotation()
	case Spherical:
		turn = rotation()
	case Revolute:
		turn = geom.AxisAngle(vec{Z: 1}, 2*r.Float64())
	case Prismatic:
		shift = axes.Rotate(vec{Z: 2 * r.Float64()})
	}
	end := func(b *Body, anchor vec, axes geom.Quat) End {
		return End{b.Rot.Inverse().Rotate(anchor.Sub(b.Centre)), b.Rot.Inverse().Mul(axes)}
	}
	f.joint.A, f.joint.B = end(&f.bodies[0], anchor.Add(shift), axes.Mul(turn)), end(&f.bodies[1], anchor, axes)
	f.prepare()
	return f
}

func (f *fixture) prepare() {
	f.Prepare(&f.joint, &f.bodies[0], &f.bodies[1], h, wide.NewSoftness(60, 2, h))
}

// rowsAfter returns the rows once the bodies have moved at their velocities for a time.
func (f *fixture) rowsAfter(seconds float64) [maxRows]row {
	for _, b := range f.bodies {
		b.Motion.DeltaPos.Set(b.Motion.Vel.Vec().Scale(seconds))
		b.Motion.DeltaRot.Set(b.Motion.Spin.Vec().Scale(seconds))
	}
	f.buildRows()
	return f.rows
}

// momentum returns the linear momentum, and the angular about the origin.
func (f *fixture) momentum() (linear, angular vec) {
	for _, b := range f.bodies {
		inv := b.Frame.InvTensor()
		inertia, own := inv.Inverse(), b.Motion.Vel.Vec().Scale(1/b.Frame.InvMass())
		linear, angular = linear.Add(own), angular.Add(b.Centre.Cross(own)).Add(inertia.Apply(b.Motion.Spin.Vec()))
	}
	return linear, angular
}

func forEachKind(t *testing.T, test func(*testing.T, *fixture)) {
	for kind := Weld; kind <= Prismatic; kind++ {
		t.Run(TraitsOf(kind).Name, func(t *testing.T) {
			for seed := range uint64(50) {
				test(t, newFixture(kind, seed))
			}
		})
	}
}

func TestEveryJacobianIsTheDerivativeOfItsConstraint(t *testing.T) {
	forEachKind(t, func(t *testing.T, f *fixture) {
		const dt = 1e-4
		before, after, now, v := f.rowsAfter(-dt), f.rowsAfter(dt), f.rowsAfter(0), f.load()
		require.True(t, f.active(0) || f.active(highRow))
		for i := range now {
			if f.active(i) {
				require.InDelta(t, (after[i].c-before[i].c)/(2*dt), now[i].speed(&v), 1e-4, "row %d", i)
			}
		}
	})
}

func TestOnePassMeetsTheEqualitiesAndTheMotorAndKeepsMomentum(t *testing.T) {
	forEachKind(t, func(t *testing.T, f *fixture) {
		f.joint.MotorSpeed, f.joint.MotorMax = 0.5, 1e9
		if f.joint.Kind == Rope {
			f.joint.High = f.joint.Position
		}
		linear, angular := f.momentum()
		f.Relax()
		v := f.load()
		for i := range f.equalities {
			require.InDelta(t, 0, f.rows[i].speed(&v), 1e-5, "row %d", i)
		}
		if TraitsOf(f.joint.Kind).Driven {
			require.InDelta(t, 0.5, f.rows[motorRow].speed(&v), 1e-5)
		}
		if r := &f.rows[highRow]; f.active(highRow) {
			require.Greater(t, r.speed(&v)+r.c/h, -1e-5, "the limit is not passed")
		}
		linearAfter, angularAfter := f.momentum()
		require.Less(t, linearAfter.Sub(linear).Len(), 1e-5)
		require.Less(t, angularAfter.Sub(angular).Len(), 1e-4)

		// The reported force is what changed A's momentum.
		require.True(t, f.Finish())
		gained := f.joint.Force.Scale(h * f.a.invMass)
		f.WarmStart()
		require.Less(t, f.load().velA.Sub(v.velA).Sub(gained).Len(), 1e-5)
	})
}

package rigid_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var (
	millSteps = flag.Int("body-steps", 20_000, "how many steps of a body TestNothingPassesThroughAnythingInAMill judges")
	millSeed  = flag.Uint64("mill-seed", 1, "the seed of its first mill")
)

// core is a box, perhaps of no thickness, that lies within a part of a thing. Its middle is the part's.
type core struct{ middle, half geom.Vec3 }

// judged is a thing in a mill, as its judge sees it. A static has no body.
type judged struct {
	name     string
	body     physics.Body
	dynamic  bool
	cores    []core
	reach    float64
	was, now physics.Pose
	// gaveWay has the presses that had given way to it before this step.
	crushedBy, gaveWay map[*judged]bool
}

// mill is a room of thin walls, in which pushers, presses and bats throw bodies about. Every third is a kinematic carrier,
// which soon leaves the ground behind.
type mill struct {
	*stage
	drift geom.Vec3
	// calm is how many ticks a body is left alone for, on average.
	calm   int
	r      *rng.Rand
	things []*judged
	drives []func()
}

var millCentre = v(50, 5, 50)

func newMill(t testing.TB, seed uint64, workers int) *mill {
	r := rng.New(seed)
	m := &mill{r: &r, calm: []int{300, 5000}[seed%2]}
	var statics []landblock.Static
	static := func(form *shape.Shape, at geom.Vec3, rot geom.Quat) {
		pose := physics.Pose{Position: millCentre.Add(at), Rotation: rot}
		statics = append(statics, landblock.Static{Shape: form, Position: pose.Position, Rotation: rot})
		m.things = append(m.things, &judged{name: "static", cores: []core{{half: form.Bounds().Half()}}, reach: 9, was: pose, now: pose})
	}
	static(quad(3), v(0, 0, 0), geom.Identity())
	static(shape.Box(v(3, 0.005, 3)), v(0, 3, 0), geom.Identity())
	for _, sign := range []float64{-1, 1} {
		static(quad(3), v(2.5*sign, 1.5, 0), geom.AxisAngle(v(0, 0, 1), math.Pi/2))
		static(shape.Box(v(3, 3, 0.005)), v(0, 1.5, 2.5*sign), geom.Identity())
	}
	static(shape.Box(v(0.6, 0.01, 0.6)), m.r.In(geom.Box{Min: v(-2, 0, -2), Max: v(2, 1, 2)}), m.r.Rotation())
	m.stage = newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
	if seed%3 == 0 {
		m.drift, m.things, statics = v(40, 0, 3), nil, nil
		m.addCarrier()
	}
	m.publish(m.record(0, 0, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}, Statics: statics}))
	for k := range 24 {
		m.addLoose(k)
	}
	for range 1 + m.r.Intn(3) {
		m.addMachine()
	}
	return m
}

func (m *mill) watch(name string, body physics.Body, dynamic bool, cores ...core) {
	j := &judged{name: name, body: body, dynamic: dynamic, cores: cores, now: m.get(body).Pose, crushedBy: map[*judged]bool{}, gaveWay: map[*judged]bool{}}
	for _, c := range cores {
		j.reach = max(j.reach, c.middle.Len()+c.half.Len())
	}
	m.things = append(m.things, j)
}

func (m *mill) addCarrier() {
	walls := []core{{half: v(3, 0.005, 3)}, {v(0, 3, 0), v(3, 0.005, 3)}}
	for _, sign := range []float64{-1, 1} {
		walls = append(walls, core{v(2.5*sign, 1.5, 0), v(0.005, 3, 3)}, core{v(0, 1.5, 2.5*sign), v(3, 3, 0.005)})
	}
	def := physics.KinematicDef{Position: millCentre, Velocity: m.drift}
	for _, c := range walls {
		def.Parts = append(def.Parts, physics.Part{Shape: shape.Box(c.half), Position: c.middle})
	}
	room := m.kinematic(def)
	require.NoError(m.t, m.SetFrame(room, geom.Box{Min: v(-3, -1, -3), Max: v(3, 4, 3)}))
	m.watch("room", room, false, walls...)
}

// addLoose adds a dynamic body in a place of its own.
func (m *mill) addLoose(place int) {
	r := m.r
	size := r.Range(0.02, 0.2)
	def := rigid.BodyDef{
		Position: millCentre.Add(v(float64(place%4)-1.5, 0.6+1.3*float64(place/16), float64(place/4%4)-1.5)), Rotation: r.Rotation(),
		Velocity: m.drift, Mass: math.Pow(10, r.Range(-1, 2.5)), Restitution: max(0, r.Range(-1, 0.9)), Surface: landblock.Surface{Friction: float32(r.Range(0.05, 1))},
		RollingResistance: 0.1,
	}
	within := []core{{half: v(size, size, size).Scale(0.5)}}
	kind := [...]string{"ball", "box", "log", "drum", "prism", "plate", "dumbbell"}[r.Intn(7)]
	switch kind {
	case "ball":
		def.Shape = shape.Sphere(size)
	case "box":
		within[0].half = v(size, r.Range(0.02, 0.2), r.Range(0.02, 0.2))
		def.Shape = shape.Box(within[0].half)
	case "log":
		def.Shape = shape.Capsule(size, 0.2)
	case "drum":
		def.Shape = shape.Cylinder(size, size)
	case "prism":
		def.Shape = prism(6, size, size)
	case "plate":
		within[0].half = v(0.3, 0.005, 0.3)
		def.Shape = shape.Box(within[0].half)
	case "dumbbell":
		within = []core{{v(0.2, 0, 0), v(size, size, size).Scale(0.5)}, {v(-0.2, 0, 0), v(size, size, size).Scale(0.5)}, {half: v(0.2, 0.01, 0.01)}}
		for _, c := range within {
			def.Parts = append(def.Parts, physics.Part{Shape: shape.Box(c.half), Position: c.middle})
		}
	}
	m.watch(kind, m.add(def), true, within...)
}

// addMachine adds a bat that swings to and fro, or a pusher or a press that starts outside and goes in and out.
func (m *mill) addMachine() {
	r := m.r
	if r.Intn(3) == 0 {
		blade := core{v(1, 0, 0), v(1, r.Range(0.01, 0.8), r.Range(0.003, 0.05))}
		bat := m.kinematic(physics.KinematicDef{
			Parts: []physics.Part{{Shape: shape.Box(blade.half), Position: blade.middle}}, Position: millCentre.Add(v(0, r.Range(0, 1), 0)), Velocity: m.drift,
		})
		m.watch("bat", bat, false, blade)
		m.drives = append(m.drives, func() {
			if r.Intn(30) == 0 {
				require.NoError(m.t, bat.SetVelocity(m.drift, v(r.Range(-0.05, 0.05), 1, 0).Scale(r.Range(-1, 1)*r.Range(0, 120))))
			}
		})
		return
	}
	face, form := core{half: v(2, 0, 2)}, quad(2)
	if r.Intn(3) > 0 {
		face.half.Y = math.Pow(10, r.Range(-2.3, -0.3))
		form = shape.Box(face.half)
	}
	rot := [...]geom.Quat{geom.Identity(), onSide, geom.AxisAngle(v(0, 0, 1), math.Pi/2), r.Rotation()}[r.Intn(4)]
	axis, middle := rot.Rotate(v(0, 1, 0)), millCentre.Add(v(0, 1.5, 0))
	ram := m.kinematic(physics.KinematicDef{Shape: form, Position: middle.AddScaled(axis, 3.2), Rotation: rot, Velocity: m.drift})
	m.watch("ram", ram, false, face)
	left := r.Intn(150) // long enough, at times, for the bodies to fall asleep
	m.drives = append(m.drives, func() {
		if left--; left <= 0 {
			left = 2 + r.Intn(1+r.Intn(120))
			goal := middle.AddScaled(axis, r.Range(-3, 3)).AddScaled(m.drift, float64(m.Tick())*dt)
			m.throw(ram, m.drift.AddScaled(goal.Sub(m.get(ram).Position), 1/(float64(left)*dt)))
		}
	})
}

// step takes one, with its random blows, and returns how many bodies it judged.
func (m *mill) step() (bodies int) {
	for _, drive := range m.drives {
		drive()
	}
	for _, j := range m.things {
		if j.dynamic && m.r.Intn(m.calm) == 0 {
			require.NoError(m.t, j.body.SetVelocity(m.drift.AddScaled(m.r.Direction(), math.Pow(10, m.r.Range(0.5, 2.3))), m.r.Direction().Scale(m.r.Range(0, 40))))
		}
	}
	require.NoError(m.t, m.Step())
	for _, j := range m.things {
		if j.was = j.now; j.name != "static" {
			j.now = m.get(j.body).Pose
		}
	}
	for _, j := range m.things {
		if j.dynamic {
			m.judge(j)
			bodies++
		}
	}
	return bodies
}

// judge requires that the middle of no part of a body has gone into or through anything, but a press that it was said to be crushed by.
func (m *mill) judge(j *judged) {
	for _, other := range m.things {
		if other == j {
			continue
		}
		if other.name == "ram" || other.name == "bat" {
			for _, e := range m.Events() {
				j.crushedBy[other] = j.crushedBy[other] || e.Kind == physics.Crushed && e.Body == j.body && e.Other == other.body.Thing()
			}
			gave := j.gaveWay[other]
			if j.gaveWay[other] = m.GivesWay(other.body, j.body); j.crushedBy[other] && (gave || j.gaveWay[other]) {
				continue
			}
		}
		moved := j.now.Position.Sub(j.was.Position).Sub(other.now.Position.Sub(other.was.Position)).Len()
		if j.was.Position.Sub(other.was.Position).Len() > j.reach+other.reach+moved {
			continue
		}
		for _, own := range j.cores {
			for _, c := range other.cores {
				if enters(j, own.middle, other, c) {
					require.Fail(m.t, "passed", "tick %d: %s %d, part at %v, into %s %d\n%v\n%v", m.Tick(), j.name, j.body.Owner().Index, own.middle, other.name, other.body.Owner().Index,
						[]physics.Pose{j.was, j.now}, []physics.Pose{other.was, other.now})
				}
			}
		}
	}
}

// between returns a thing's pose at a share of the step, if it moves and turns steadily.
func (j *judged) between(share float64) physics.Pose {
	q := j.now.Rotation.Mul(j.was.Rotation.Inverse())
	axis := v(q.X, q.Y, q.Z).Scale(math.Copysign(1, q.W))
	turn := geom.AxisAngle(axis, 2*math.Atan2(axis.Len(), math.Abs(q.W))*share)
	return physics.Pose{Position: j.was.Position.AddScaled(j.now.Position.Sub(j.was.Position), share), Rotation: turn.Mul(j.was.Rotation)}
}

// enters reports whether a point of a body begins the step outside a core, and meets it both if each moves steadily and if the
// point goes straight as the core sees it. The second is the path of what is carried round.
func enters(j *judged, point geom.Vec3, other *judged, c core) bool {
	const steps = 100
	seen := func(share float64) geom.Vec3 {
		own, theirs := j.between(share), other.between(share)
		return theirs.Rotation.Inverse().Rotate(own.Position.Add(own.Rotation.Rotate(point)).Sub(theirs.Position)).Sub(c.middle)
	}
	from := seen(0)
	if crosses(from, from, c.half) || !crosses(from, seen(1), c.half) {
		return false
	}
	for k := range steps {
		to := seen(float64(k+1) / steps)
		if crosses(from, to, c.half) {
			return true
		}
		from = to
	}
	return false
}

// crosses reports whether a segment meets a box about the origin.
func crosses(from, to, half geom.Vec3) bool {
	first, last := 0.0, 1.0
	for _, axis := range [][3]float64{{from.X, to.X, half.X}, {from.Y, to.Y, half.Y}, {from.Z, to.Z, half.Z}} {
		start, length, side := axis[0], axis[1]-axis[0], axis[2]
		if length == 0 {
			if math.Abs(start) > side {
				return false
			}
			continue
		}
		a, b := (-side-start)/length, (side-start)/length
		first, last = max(first, min(a, b)), min(last, max(a, b))
	}
	return first <= last
}

func TestNothingPassesThroughAnythingInAMill(t *testing.T) {
	fixture.SkipUnderRace(t)
	for seed, judged := *millSeed, 0; judged < *millSteps; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMill(t, seed, 1)
			for range 300 {
				judged += m.step()
			}
		})
	}
}

func TestAMillGivesTheSameBitsWithAnyWorkers(t *testing.T) {
	for seed := range uint64(2) {
		one, many := newMill(t, seed, 1), newMill(t, seed, 3)
		for range 150 {
			one.step()
			many.step()
			require.Equal(t, fixture.Must(one.Hash()), fixture.Must(many.Hash()), "seed %d, tick %d", seed, one.Tick())
		}
	}
}

func TestAMillGoesOnAlikeAfterARestore(t *testing.T) {
	fixture.SkipUnderRace(t)
	squeezed := 0
	for seed := range uint64(4) {
		m := newMill(t, seed, 1)
		for range 15 {
			for range 10 {
				m.step()
				squeezed += len(slices.DeleteFunc(slices.Clone(m.Events()), func(e physics.Event) bool { return e.Kind != physics.Crushed }))
			}
			var snapshot physics.Snapshot
			require.NoError(t, m.Save(&snapshot))
			m.run(4)
			want := fixture.Must(m.Hash())
			require.NoError(t, m.Restore(&snapshot))
			m.run(4)
			require.Equal(t, want, fixture.Must(m.Hash()), "seed %d, tick %d", seed, m.Tick())
			require.NoError(t, m.Restore(&snapshot))
		}
	}
	require.Positive(t, squeezed)
}

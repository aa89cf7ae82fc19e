package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/staging"
)

const (
	g    = 9.81
	dt   = 1.0 / 60
	side = 192.0
)

var (
	v        = geom.V
	crate    = shape.Box(v(0.5, 0.5, 0.5))
	ball     = shape.Sphere(0.5)
	log      = shape.Capsule(0.5, 0.6)
	onSide   = geom.AxisAngle(v(1, 0, 0), math.Pi/2)
	slick    = landblock.Surface{Friction: landblock.None}
	cylinder = prism(8, 0.5, 0.5)
	pyramid  = shape.Hull([]geom.Vec3f{{X: 0.5, Y: -0.3}, {X: -0.3, Y: -0.3, Z: 0.45}, {X: -0.3, Y: -0.3, Z: -0.45}, {Y: 0.5}})
)

func prism(sides int, radius, half float64) *shape.Shape {
	var points []geom.Vec3f
	for k := range sides {
		a := 2 * math.Pi * float64(k) / float64(sides)
		points = append(points, v(radius*geom.Cos(a), half, radius*geom.Sin(a)).Narrow(), v(radius*geom.Cos(a), -half, radius*geom.Sin(a)).Narrow())
	}
	return shape.Hull(points)
}

// stage is a world with a solver, and every event that it has had.
type stage struct {
	t    testing.TB
	grid landblock.Grid
	root *collision.Root
	*physics.World
	*rigid.Solver
	events []physics.Event
}

func newStage(t testing.TB, grid landblock.Grid, config rigid.Config) *stage {
	root, err := collision.NewRoot(landblock.Layout{Grid: grid}, nil)
	require.NoError(t, err)
	world, err := physics.New(root, physics.Config{})
	require.NoError(t, err)
	solver, err := rigid.Attach(world, config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, solver.Close()) })
	return &stage{t: t, grid: grid, root: root, World: world, Solver: solver}
}

func empty(t testing.TB) *stage { return newStage(t, landblock.Grid{}, rigid.Config{}) }

// flat has level ground at height 0 in landblock (0, 0).
func flat(t testing.TB, statics ...landblock.Static) *stage {
	s := empty(t)
	s.put(0, 0, level(0), statics...)
	return s
}

type relief func(x, z float64) float64

func level(height float64) relief { return func(_, _ float64) float64 { return height } }

func hills(x, z float64) float64 { return 1.5*geom.Sin(x/11) + geom.Cos(z/7) + 0.5*geom.Sin((x+z)/13) }

func terrain(i, j int32, ground relief) *landblock.Terrain {
	const quads = 96
	t := &landblock.Terrain{}
	for row := range quads + 1 {
		for col := range quads + 1 {
			t.Heights = append(t.Heights, float32(ground(float64(i)*side+float64(col)*2, float64(j)*side+float64(row)*2)))
		}
	}
	return t
}

func (s *stage) record(i, j int32, content landblock.Content) *landblock.Record {
	record, err := landblock.Prepare(s.grid, landblock.ID{I: i, J: j}, content)
	require.NoError(s.t, err)
	return record
}

func (s *stage) publish(record *landblock.Record) {
	_, err := staging.Publish(s.root, record)
	require.NoError(s.t, err)
}

func (s *stage) put(i, j int32, ground relief, statics ...landblock.Static) {
	s.publish(s.record(i, j, landblock.Content{Terrain: terrain(i, j, ground), Statics: statics}))
}

func (s *stage) retire(i int32) {
	var p staging.Publication
	require.NoError(s.t, p.Retire(s.root, landblock.ID{I: i}))
	_, err := p.Finish()
	require.NoError(s.t, err)
}

func block(low, high geom.Vec3) landblock.Static {
	b := geom.Box{Min: low, Max: high}
	return landblock.Static{Shape: shape.Box(b.Half()), Position: b.Centre()}
}

func (s *stage) add(def rigid.BodyDef) physics.Body {
	body, err := s.AddBody(def)
	require.NoError(s.t, err)
	return body
}

func (s *stage) drop(form *shape.Shape, at geom.Vec3) physics.Body {
	return s.add(rigid.BodyDef{Shape: form, Position: at})
}

func (s *stage) kinematic(def physics.KinematicDef) physics.Body {
	body, err := s.AddKinematic(def)
	require.NoError(s.t, err)
	return body
}

func (s *stage) join(def rigid.JointDef) rigid.Joint {
	joint, err := s.AddJoint(def)
	require.NoError(s.t, err)
	return joint
}

// run steps the world, and calls each of after following every tick.
func (s *stage) run(ticks int, after ...func()) {
	for range ticks {
		require.NoError(s.t, s.Step())
		s.events = append(s.events, s.Events()...)
		for _, f := range after {
			f()
		}
	}
}

func (s *stage) get(body physics.Body) physics.Motion {
	m, err := body.Motion()
	require.NoError(s.t, err)
	return m
}

func (s *stage) throw(body physics.Body, velocity geom.Vec3) {
	require.NoError(s.t, body.SetVelocity(velocity, geom.Vec3{}))
}

// told returns the events of a kind so far.
func (s *stage) told(kind physics.EventKind) (events []physics.Event) {
	for _, e := range s.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

func (s *stage) near(want, got geom.Vec3, within float64, why ...any) {
	s.t.Helper()
	if !(want.Sub(got).Len() <= within) {
		require.Failf(s.t, "too far apart", "want %v within %g, got %v %v", want, within, got, why)
	}
}

func (s *stage) requireState(want physics.State, bodies ...physics.Body) {
	s.t.Helper()
	for k, body := range bodies {
		require.Equal(s.t, want.String(), s.get(body).State.String(), "body %d", k)
	}
}

// heap adds mixed bodies in layers over a square, one to each 1.3 m.
func (s *stage) heap(count, across int, corner geom.Vec3, neverSleep bool) (bodies []physics.Body) {
	r := rng.New(7)
	forms := []*shape.Shape{shape.Box(v(0.4, 0.3, 0.35)), shape.Sphere(0.45), shape.Capsule(0.3, 0.3), pyramid, prism(6, 0.4, 0.3)}
	for k := range count {
		at := v(float64(k%across), float64(k/across/across), float64(k/across%across)).Scale(1.3)
		bodies = append(bodies, s.add(rigid.BodyDef{
			Shape: forms[r.Intn(len(forms))], Position: corner.Add(at).Add(r.In(geom.Box{}.Grow(0.04))), Rotation: r.Rotation(), NeverSleep: neverSleep,
		}))
	}
	return bodies
}

// bowl keeps a heap together about the middle of the landblock.
func bowl(x, z float64) float64 {
	return min(40, 0.02*((x-96)*(x-96)+(z-96)*(z-96))) + 0.2*geom.Sin(x)*geom.Cos(z)
}

// ziggurat stacks crates in square layers, each one narrower than the last.
func (s *stage) ziggurat(layers int, pitch float64) (bodies []physics.Body) {
	for y := range layers {
		for k := range (layers - y) * (layers - y) {
			at := v(50+pitch*(float64(k%(layers-y))+float64(y)/2), 0.5+float64(y), 50+pitch*(float64(k/(layers-y))+float64(y)/2))
			bodies = append(bodies, s.add(rigid.BodyDef{Shape: crate, Position: at, NeverSleep: true}))
		}
	}
	return bodies
}

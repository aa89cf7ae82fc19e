package destruction_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var v = geom.V

func must(err error) { fixture.Must(0, err) }

// plain is endless flat ground. Landblock [0,0] also has whatever is in home.
type plain struct {
	grid landblock.Grid
	home landblock.Content
}

func (p *plain) Layout() landblock.Layout { return landblock.Layout{Grid: p.grid} }

func (p *plain) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (c landblock.Content, _ error) {
	if id == (landblock.ID{}) {
		c = p.home
	}
	c.Terrain = fixture.Flat(0)
	return c, nil
}

// stage is a world with destruction, and an observer at the origin.
type stage struct {
	*destruction.System
	t        testing.TB
	world    *terrane.World
	solver   *rigid.Solver
	observer *streamer.Observer
}

var counted = terrane.Config{Streaming: streamer.Config{Synchronous: true}}

func open(t testing.TB, source landblock.Source, settings terrane.Config, config destruction.Config) *stage {
	s := &stage{t: t, world: fixture.Must(terrane.New(source, settings))}
	s.solver = fixture.Must(rigid.Attach(s.world.Physics(), rigid.Config{}))
	s.System = fixture.Must(destruction.Attach(s.world, s.solver, config))
	t.Cleanup(func() { assert.NoError(t, errors.Join(s.Close(), s.solver.Close(), s.world.Close())) })
	return s
}

func (s *stage) watch() *stage {
	s.observer = fixture.Must(s.world.AddObserver(streamer.ObserverDef{Near: 1, Far: 3}))
	s.settle()
	return s
}

func newStage(t testing.TB, config destruction.Config) *stage {
	return open(t, &plain{}, counted, config).watch()
}

func (s *stage) settle() {
	for idle := false; !idle; idle = s.world.Streamer().Stats().Idle() {
		must(s.world.Streamer().Update())
		runtime.Gosched()
	}
}

func (s *stage) goTo(at geom.Vec3) {
	must(s.observer.MoveTo(at))
	s.settle()
}

// run returns the hash after each tick.
func (s *stage) run(ticks int) (hashes []uint64) {
	for range ticks {
		must(s.world.Streamer().Update())
		for err := physics.ErrWaiting; err != nil; runtime.Gosched() {
			if err = s.world.Physics().Step(); !errors.Is(err, physics.ErrWaiting) {
				must(err)
			}
		}
		hashes = append(hashes, fixture.Must(s.world.Hash()))
	}
	return hashes
}

func part(half, at geom.Vec3) destruction.Part {
	return destruction.Part{Shape: shape.Box(half), Position: at}
}

func model(parts ...destruction.Part) *destruction.Model {
	return fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: parts}))
}

func (s *stage) box(id destruction.ID, half, at geom.Vec3) {
	must(s.Add(destruction.Object{ID: id, Model: model(part(half, geom.Vec3{})), Position: at}))
}

// wall is object 1: 16 m wide and 8 m high, with its face at z = 49.8.
func (s *stage) wall() { s.box(1, v(8, 4, 0.2), v(50, 4, 50)) }

// table is a slab, object 3, on a pillar 6 m high, object 2.
func (s *stage) table() {
	s.box(2, v(0.5, 3, 0.5), v(80, 3, 50))
	s.box(3, v(2, 0.25, 2), v(80, 6.25, 50))
}

// blast returns the number of pieces.
func (s *stage) blast(at geom.Vec3, radius float64) int {
	must(s.Blast(destruction.Blast{Position: at, Radius: radius}))
	return fixture.Must(s.Flush())
}

// through returns how far a ray along z gets from z = 40, which is 9.8 at the wall and 20 through it.
func (s *stage) through(x, y float64) float64 {
	return s.world.Raycast(v(x, y, 40), v(0, 0, 1), 20, collision.Filter{}).Distance
}

func (s *stage) top(x, z float64) float64 {
	return s.world.Raycast(v(x, 100, z), v(0, -1, 0), 200, collision.Filter{}).Point.Y
}

func (s *stage) volumes(id destruction.ID) destruction.Volumes {
	volumes, ok := s.Volumes(id)
	require.True(s.t, ok)
	return volumes
}

func (s *stage) requireAccounted(ids ...destruction.ID) {
	for _, id := range ids {
		o, _ := s.Object(id)
		got := s.volumes(id)
		require.InEpsilon(s.t, o.Model.Volume(), got.Standing+got.Pieces+got.Rubble+got.Vaporised, 1e-9, "object %d: %+v", id, got)
	}
}

// answers returns those of many rays and sweeps through a box, at what is fixed.
func (s *stage) answers(box geom.Box) (all []collision.Answer) {
	r, ball, fixed := rng.New(5), shape.Sphere(0.3), collision.Filter{Only: collision.Fixed}
	for range 500 {
		from, dir := r.In(box), r.Direction()
		all = append(all, s.world.Raycast(from, dir, 30, fixed), s.world.Sweep(collision.Probe{Shape: ball, Position: from}, dir, 10, fixed))
	}
	return all
}

// yard holds the wall, the table and the crater of ruin.
var yard = geom.Box{Min: v(40, 0.5, 45), Max: v(90, 9, 62)}

// ruin holes the wall, fells the table, digs a crater and waits for the rubble.
func (s *stage) ruin() {
	s.blast(v(50, 4, 50), 1.5)
	require.Positive(s.t, s.blast(v(80, 1, 50), 1.2))
	must(s.Dig(destruction.Crater{Position: v(65, 0, 58), Radius: 5, Depth: 2}))
	s.rest()
	require.Positive(s.t, s.Stats().Rubble)
}

// rest runs until every piece has frozen.
func (s *stage) rest() {
	for ticks := 0; s.Stats().Pieces > 0 || s.Stats().Pending; ticks += 10 {
		require.Less(s.t, ticks, 3000, "the pieces never settle")
		s.run(10)
	}
}

// ball is a closed mesh, with its triangles wound outward.
func ball(radius float64) *shape.Shape {
	r, points := rng.New(3), make([]geom.Vec3f, 300)
	for i := range points {
		points[i] = r.Direction().Scale(radius).Narrow()
	}
	return shape.Mesh(shape.Hull(points).Triangles())
}

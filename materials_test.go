package terrane_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// A rink is a level landblock of stone, with ice from its middle on along the axis of I.
const (
	stone, ice                 = 3, 5
	stoneFriction, iceFriction = 0.8, 0.02
	shore                      = 96
)

var rinkSurface = landblock.Surface{Material: stone, Friction: stoneFriction}

type rink struct {
	*terrane.World
	solver *rigid.Solver
	grid   landblock.Grid
}

func rinkMesh(g landblock.Grid, friction float32) *shape.Shape {
	var vertices []geom.Vec3f
	for i := range 6 {
		vertices = append(vertices, g.Point(float64(i/2*shore), float64(i%2*2*shore), 0).Narrow())
	}
	return shape.Mesh(vertices, [][3]uint32{{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {3, 5, 4}}).
		WithMaterials([]uint16{0, 0, ice, ice}, shape.Friction{Material: ice, Coefficient: friction})
}

// rinkGrounds are the things that a rink may be made of.
var rinkGrounds = map[string]func(g landblock.Grid, friction float32) landblock.Content{
	"terrain": func(_ landblock.Grid, friction float32) landblock.Content {
		return landblock.Content{Terrain: &landblock.Terrain{
			Heights: make([]float32, 9), Quads: []landblock.Quad{{}, {Material: ice}, {}, {Material: ice}},
			Surface: rinkSurface, Frictions: []shape.Friction{{Material: ice, Coefficient: friction}},
		}}
	},
	"static": func(g landblock.Grid, friction float32) landblock.Content {
		return landblock.Content{Statics: []landblock.Static{{Key: 1, Shape: rinkMesh(g, friction), Surface: rinkSurface}}}
	},
	"kinematic": func(landblock.Grid, float32) landblock.Content { return landblock.Content{} },
}

func (r rink) lay(t *testing.T, ground string, friction float32) {
	t.Helper()
	fixture.Must(r.Streamer().Put(fixture.Must(landblock.Prepare(r.grid, landblock.ID{}, rinkGrounds[ground](r.grid, friction)))))
	if ground == "kinematic" {
		fixture.Must(r.Physics().AddKinematic(physics.KinematicDef{Shape: rinkMesh(r.grid, friction), Surface: rinkSurface}))
	}
	require.NoError(t, r.Settle(t.Context()))
}

func newRink(t *testing.T, grid landblock.Grid) rink {
	t.Helper()
	w := fixture.Must(terrane.New(nil, terrane.Config{Grid: grid, Streaming: streamer.Config{Synchronous: true}}))
	t.Cleanup(func() { _ = w.Close() })
	return rink{w, fixture.Must(rigid.Attach(w.Physics(), rigid.Config{})), grid}
}

func eachRink(t *testing.T, test func(t *testing.T, r rink, ground string)) {
	for ground := range rinkGrounds {
		for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
			t.Run(fmt.Sprint(ground, up), func(t *testing.T) { test(t, newRink(t, landblock.Grid{Up: up}), ground) })
		}
	}
}

func (r rink) run(t *testing.T, ticks int) {
	t.Helper()
	for range ticks {
		require.NoError(t, r.Step())
	}
}

func assertSurface(t *testing.T, a float64, got landblock.Surface, what string) {
	t.Helper()
	want := landblock.Surface{Layers: landblock.DefaultLayer, Material: stone, Friction: stoneFriction}
	if a > shore {
		want.Material, want.Friction = ice, iceFriction
	}
	assert.Equal(t, want, got, "%s at %g", what, a)
}

func assertRink(t *testing.T, w *terrane.World, height float64) {
	t.Helper()
	g := w.Grid()
	for _, a := range []float64{shore - 0.1, shore + 0.1} {
		from, down := g.Point(a, 40, height+2), g.Point(0, 0, -1)
		assertSurface(t, a, w.Raycast(from, down, 3, collision.Filter{}).Surface, "a ray")
		assertSurface(t, a, w.Sweep(collision.Probe{Shape: shape.Sphere(0.5), Position: from}, down, 3, collision.Filter{}).Surface, "a sweep")
	}
}

func TestHitsFeetAndWheelsReportTheMaterialUnderThem(t *testing.T) {
	eachRink(t, func(t *testing.T, r rink, ground string) {
		r.lay(t, ground, iceFriction)
		assertRink(t, r.World, 0)
		for _, a := range []float64{shore - 0.05, shore + 0.05} {
			walker := fixture.Must(r.Physics().AddCharacter(physics.CharacterDef{Position: r.grid.Point(a, a*20-1800, 0.1)}))
			r.run(t, 20)
			assertSurface(t, a, fixture.Must(walker.Footing()).Surface, "a character")
		}
		car := fixture.Must(r.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: r.grid.Point(shore, 60, 0.7)}}))
		r.run(t, 30)
		for _, wheel := range fixture.Must(car.Wheels(nil)) {
			a, _, _ := r.grid.Split(wheel.Point)
			assertSurface(t, a, wheel.Surface, "a wheel")
		}
	})
}

func TestACrateSlowsByTheFrictionOfTheMaterialUnderIt(t *testing.T) {
	eachRink(t, func(t *testing.T, r rink, ground string) {
		r.lay(t, ground, iceFriction)
		crate := fixture.Must(r.solver.AddBody(rigid.BodyDef{
			Shape: shape.Box(r.grid.Point(0.5, 0.5, 0.1)), Position: r.grid.Point(shore+8, 40, 0.1), Velocity: r.grid.Point(-10, 0, 0),
		}))
		slowing := func(ticks int) float64 {
			before := fixture.Must(crate.Motion()).Velocity.Len()
			for range ticks {
				r.run(t, 1)
				_, _, height := r.grid.Split(fixture.Must(crate.Motion()).Position)
				require.InDelta(t, 0.1, height, 0.01, "the shore is no bump")
			}
			return (before - fixture.Must(crate.Motion()).Velocity.Len()) * 60 / float64(ticks)
		}
		onIce, onStone := 9.81*math.Sqrt(0.5*iceFriction), 9.81*math.Sqrt(0.5*stoneFriction)
		slowing(5)
		assert.InEpsilon(t, onIce, slowing(30), 0.05)
		assert.InDelta(t, (onIce+onStone)/2, slowing(30), (onStone-onIce)/2)
		assert.InEpsilon(t, onStone, slowing(30), 0.05)
	})
}

func TestASleeperWakesWhenOnlyTheFrictionUnderItChanges(t *testing.T) {
	for _, ground := range []string{"terrain", "static"} {
		r := newRink(t, landblock.Grid{})
		r.lay(t, ground, 1)
		crate := fixture.Must(r.solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(shore+8, 1, 40)}))
		r.run(t, 90)
		require.Equal(t, physics.Asleep, fixture.Must(crate.Motion()).State)
		r.lay(t, ground, iceFriction)
		r.run(t, 1)
		assert.Equal(t, physics.Awake, fixture.Must(crate.Motion()).State, ground)
	}
}

func TestSnapshotsAndRecordingsKeepMaterials(t *testing.T) {
	eachRink(t, func(t *testing.T, r rink, ground string) {
		var recording, file bytes.Buffer
		var snapshot terrane.Snapshot
		recorder := fixture.Must(replay.Record(r.World, &recording, replay.Config{}))
		r.lay(t, ground, iceFriction)
		require.NoError(t, r.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(r.grid.Point(shore, 50, 0), 4), 1) }))
		fixture.Must(r.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(1), Position: r.grid.Point(shore+8, 20, 1), Velocity: r.grid.Point(5, 0, 0)}))
		r.run(t, 10)
		require.NoError(t, errors.Join(recorder.Close(), r.Save(&snapshot), replay.WriteSnapshot(&file, &snapshot, r.World, "")))
		assertRink(t, r.World, 0)

		player := fixture.Must(fixture.Must(replay.ReadRecording(&recording)).Play(t.Context(), nil))
		assert.Equal(t, fixture.Must(r.Hash()), fixture.Must(player.Finish()))
		other := newRink(t, r.grid)
		require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.World))))
		assertRink(t, other.World, 0)

		same, rougher := newRink(t, r.grid), newRink(t, r.grid)
		same.lay(t, ground, iceFriction)
		rougher.lay(t, ground, 2*iceFriction)
		assert.NotEqual(t, fixture.Must(same.Hash()), fixture.Must(rougher.Hash()))
	})
}

func TestEditsAndAStoreKeepMaterials(t *testing.T) {
	disk, mesh := new(store.Memory), rinkMesh(landblock.Grid{}, iceFriction)
	open := func(saves store.Store) (*terrane.World, *entity.System) {
		w := fixture.Must(terrane.Open(steppe{}, saves, terrane.Config{}))
		t.Cleanup(func() { _ = w.Close() })
		entities := fixture.Must(entity.Attach(w, fixture.Must(rigid.Attach(w.Physics(), rigid.Config{})), entity.Config{}))
		fixture.Must(w.AddObserver(streamer.ObserverDef{Near: 2, Far: 2}))
		require.NoError(t, w.Settle(t.Context()))
		return w, entities
	}
	w, entities := open(disk)
	require.NoError(t, w.Edit(func(b *edit.Batch) {
		b.Put(landblock.Static{Shape: mesh, Position: geom.V(0, 10, 0), Surface: rinkSurface})
	}))
	deck := fixture.Must(w.Physics().AddKinematic(physics.KinematicDef{Shape: mesh, Position: geom.V(0, 20, 0), Surface: rinkSurface}))
	fixture.Must(entities.Keep(entity.Def{Bodies: []physics.Body{deck}}))
	require.NoError(t, w.Saver().Save().Wait(t.Context()))

	reopened, _ := open(disk)
	assertRink(t, reopened, 10)
	assertRink(t, reopened, 20)

	client, _ := open(new(store.Memory))
	require.NoError(t, client.Edit(func(b *edit.Batch) { b.Apply(w.Edits().Since(edit.Set{})) }))
	require.NoError(t, client.Settle(t.Context()))
	assertRink(t, client, 10)
}

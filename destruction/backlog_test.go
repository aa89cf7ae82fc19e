package destruction_test

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// estate is flat ground whose landblocks a test may fill, and change.
type estate struct {
	grid     landblock.Grid
	overhang float64
	height   float32
	blocks   map[landblock.ID]landblock.Content
}

func (e *estate) Layout() landblock.Layout {
	return landblock.Layout{Grid: e.grid, Overhang: e.overhang}
}

func (e *estate) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	c := e.blocks[id]
	c.Terrain = &landblock.Terrain{Heights: []float32{e.height, e.height, e.height, e.height}}
	return c, nil
}

// put adds a box to the landblock under its middle.
func (e *estate) put(key landblock.Key, half, at geom.Vec3, marked bool) *estate {
	if e.blocks == nil {
		e.blocks = map[landblock.ID]landblock.Content{}
	}
	id := e.grid.At(at)
	c := e.blocks[id]
	if c.Statics = append(c.Statics, landblock.Static{Key: key, Shape: shape.Box(half), Position: at.Sub(e.grid.Origin(id))}); marked {
		c.Destructibles = append(c.Destructibles, landblock.Destructible{Key: key})
	}
	e.blocks[id] = c
	return e
}

// faraway is over the horizon from the origin.
var faraway = v(5000, 0, 0)

// openAt opens a world whose observer has only the landblocks beside it. disk may be nil.
func openAt(t *testing.T, source landblock.Source, disk store.Store, at geom.Vec3) *stage {
	s := &stage{t: t, world: fixture.Must(terrane.Open(source, disk, counted))}
	t.Cleanup(func() { assert.NoError(t, s.world.Close()) })
	s.world.Streamer().SetGate(nil)
	s.solver = fixture.Must(rigid.Attach(s.world.Physics(), rigid.Config{}))
	s.System = fixture.Must(destruction.Attach(s.world, s.solver, destruction.Config{}))
	s.observer = fixture.Must(s.world.AddObserver(streamer.ObserverDef{Position: at, Near: 1, Far: 1}))
	s.settle()
	return s
}

// visit goes somewhere, and gives what has waited there time to take effect.
func (s *stage) visit(at geom.Vec3) {
	must(s.world.Streamer().Observers()[0].MoveTo(at))
	s.settle()
	s.run(45)
}

// keepings are the ways to carry a world over to another. Each is given one that is far away, and its store.
var keepings = map[string]func(s *stage, source landblock.Source, disk store.Store) *stage{
	"the same world": func(s *stage, _ landblock.Source, _ store.Store) *stage { return s },
	"an overlay": func(s *stage, source landblock.Source, _ store.Store) *stage {
		var overlay destruction.Overlay
		other := openAt(s.t.(*testing.T), source, nil, faraway)
		must(overlay.UnmarshalBinary(fixture.Must(s.Overlay().MarshalBinary())))
		must(other.Load(overlay))
		return other
	},
	"a snapshot": func(s *stage, source landblock.Source, _ store.Store) *stage {
		var snapshot terrane.Snapshot
		var file bytes.Buffer
		other := openAt(s.t.(*testing.T), source, nil, faraway)
		must(errors.Join(s.world.Save(&snapshot), replay.WriteSnapshot(&file, &snapshot, s.world, "")))
		must(other.world.Restore(fixture.Must(replay.ReadSnapshot(s.t.Context(), &file, other.world))))
		require.Equal(s.t, fixture.Must(s.world.Hash()), fixture.Must(other.world.Hash()))
		return other
	},
	"a store": func(s *stage, source landblock.Source, disk store.Store) *stage {
		s.save()
		return openAt(s.t.(*testing.T), source, disk, faraway)
	},
	"a shared store": func(s *stage, source landblock.Source, disk store.Store) *stage {
		s.save()
		return openAt(s.t.(*testing.T), source, disk, faraway)
	},
}

// eachKeeping harms a world that is far away, carries it over in each way, and checks the result.
func eachKeeping(t *testing.T, source landblock.Source, harm, check func(*stage)) {
	for name, keep := range keepings {
		t.Run(name, func(t *testing.T) {
			var disk store.Store
			switch name {
			case "a store":
				disk = new(store.Memory)
			case "a shared store":
				disk = sharedStore{disk: new(store.Memory)}
			}
			s := openAt(t, source, disk, faraway)
			harm(s)
			check(keep(s, source, disk))
		})
	}
}

func markedWall() *estate { return new(estate).put(1, v(8, 4, 0.2), v(50, 4, 50), true) }

func TestABlastDoesTheSameToAMarkedStaticThatIsNotResident(t *testing.T) {
	near := openAt(t, markedWall(), nil, geom.Vec3{})
	near.blast(v(50, 4, 50), 1.5)
	for _, ticks := range []int{0, 2, 9} {
		eachKeeping(t, markedWall(), func(s *stage) {
			must(s.Blast(destruction.Blast{Position: v(50, 4, 50), Radius: 1.5}))
			s.run(ticks)
		}, func(s *stage) {
			s.visit(geom.Vec3{})
			assert.InDelta(s.t, 20, s.through(50, 4), 0)
			assert.Equal(s.t, near.Overlay().Hash(), s.Overlay().Hash())
			assert.Equal(s.t, near.volumes(1), s.volumes(1))
		})
	}
}

func TestABlastReachesMarkedStaticsThatHangOverFromAbsentLand(t *testing.T) {
	overhanging, visiting := &estate{overhang: 12}, new(estate)
	for _, e := range []*estate{overhanging, visiting} {
		e.put(1, v(8, 4, 0.2), v(195, 4, 50), true)
	}
	visiting.blocks[landblock.ID{}] = landblock.Content{Visitors: []landblock.Visitor{{Home: landblock.ID{I: 1}, Bounds: geom.Box{Min: v(187, 0, 49), Max: v(192, 8, 51)}}}}
	for _, source := range []*estate{overhanging, visiting} {
		for _, from := range []geom.Vec3{faraway, v(-100, 0, 0)} {
			s := openAt(t, source, nil, from)
			s.blast(v(189, 4, 50), 1)
			s.visit(v(-100, 0, 0))
			s.visit(v(400, 0, 0))
			s.visit(geom.Vec3{})
			assert.InDelta(t, 20, s.through(189, 4), 0)
		}
	}
}

func TestABlastThatWaitsSparesWhatHasBeenResetOrAddedSince(t *testing.T) {
	s := openAt(t, markedWall().put(2, v(8, 4, 0.2), v(50, 4, 50.5), true), nil, faraway)
	s.blast(v(50, 4, 50), 1.5)
	must(s.Reset(1))
	s.box(3, v(8, 4, 0.2), v(50, 4, 49.5))
	assert.Equal(t, 1, s.Stats().Backlog)
	s.visit(geom.Vec3{})
	assert.Zero(t, s.Stats().Backlog)
	assert.Equal(t, []destruction.ID{2}, s.TakeChanged())
}

func TestAMarkedStaticFallsIfWhatHeldItWentWhileItWasAbsent(t *testing.T) {
	for name, harm := range map[string]func(*stage){
		"blasted": func(s *stage) { s.blast(v(80, 1, 50), 1.2) },
		"removed": func(s *stage) { must(s.Remove(2)) },
		"dug":     func(s *stage) { s.dig(80, 50, 4, 2) },
	} {
		s := openAt(t, new(estate).put(3, v(2, 0.25, 2), v(80, 6.25, 50), true), nil, faraway)
		s.box(2, v(0.5, 3, 0.5), v(80, 3, 50))
		harm(s)
		s.run(10)
		s.visit(geom.Vec3{})
		assert.Zero(t, s.volumes(3).Standing, name)
	}
}

func TestAFallThatWaitsForAbsentLandIsKept(t *testing.T) {
	eachKeeping(t, new(estate), func(s *stage) {
		s.table()
		assert.Zero(s.t, s.blast(v(80, 1, 50), 1.2))
	}, func(s *stage) {
		if s.Stats().Objects == 0 {
			s.table()
		}
		s.visit(geom.Vec3{})
		assert.Zero(s.t, s.volumes(3).Standing)
	})
}

func TestAFallThatWaitsIsKeptUntilItsObjectIsAddedAgain(t *testing.T) {
	s, other := openAt(t, new(estate), nil, faraway), openAt(t, new(estate), nil, geom.Vec3{})
	s.table()
	s.blast(v(80, 1, 50), 1.2)
	must(other.Load(s.Overlay()))
	other.run(45)
	other.table()
	other.run(45)
	assert.Zero(t, other.volumes(3).Standing)
}

func TestWhatWaitsInAnOverlayMustSuitTheWorld(t *testing.T) {
	s, small := openAt(t, markedWall(), nil, faraway), openAt(t, &estate{grid: landblock.Grid{Size: 64}}, nil, faraway)
	s.blast(v(50, 4, 50), 1.5)
	assert.ErrorContains(t, small.Load(s.Overlay()), "another grid")
}

func TestAServerLearnsOfTheBlastsThatAnotherLeftWaiting(t *testing.T) {
	disk := new(store.Memory)
	s, other := openAt(t, markedWall(), sharedStore{disk: disk}, faraway), openAt(t, markedWall(), sharedStore{disk: disk}, geom.Vec3{})
	other.world.Streamer().SetGate(func(landblock.ID) error { return store.ErrNotHeld })
	s.blast(v(50, 4, 50), 1.5)
	s.save()
	assert.Empty(t, fixture.Must(other.Revise(fixture.Must(destruction.ReadRevision(t.Context(), disk, []landblock.ID{{}})))))
	other.run(45)
	assert.InDelta(t, 9.8, other.through(50, 4), 1e-5, "it is not yet this server's to damage")
	other.world.Streamer().SetGate(func(landblock.ID) error { return nil })
	other.run(45)
	assert.InDelta(t, 20, other.through(50, 4), 0)
	other.save()
	assert.Equal(t, other.world.Record(landblock.ID{}).Hash(), openAt(t, markedWall(), sharedStore{disk: disk}, geom.Vec3{}).world.Record(landblock.ID{}).Hash())
}

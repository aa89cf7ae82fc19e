package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// The plinth is 4 m high. On it, or on the ground, stand an added crate and a marked one, and rubble lies beside them. A
// sign hangs in the air over them all.
const (
	addedCrate, markedCrate, rubbleCrate, sign destruction.ID = 1, 2, 3, 4
	plinthKey                                  landblock.Key  = 9
)

func plinth(grid landblock.Grid) landblock.Static {
	return landblock.Static{Key: plinthKey, Shape: shape.Box(grid.Point(5, 5, 2)), Position: grid.Point(50, 50, 2)}
}

func withMarkedCrate(grid landblock.Grid, floor float64) *estate {
	return (&estate{grid: grid}).put(landblock.Key(markedCrate), grid.Point(0.5, 0.5, 0.5), grid.Point(50, 50, floor+0.5), true)
}

func (s *stage) addCrates(floor float64) {
	p := s.world.Grid().Point
	s.box(addedCrate, p(0.5, 0.5, 0.5), p(48, 50, floor+0.5))
	s.box(rubbleCrate, p(0.5, 0.5, 0.25), p(52, 50, floor+0.35))
	s.box(sign, p(0.5, 0.5, 0.5), p(50, 50, floor+3))
}

func (s *stage) furnishCrates(floor float64) {
	s.addCrates(floor)
	at := s.world.Grid().Point(52, 50, floor+0.35)
	must(s.Recheck(geom.Box{Min: at, Max: at}))
	s.rest()
	require.Equal(s.t, 1, s.Stats().Rubble)
}

// fallen reports whether each of the crates, the rubble and the sign has.
func (s *stage) fallen(floor float64) (fell [4]bool) {
	for i, id := range []destruction.ID{addedCrate, markedCrate, rubbleCrate, sign} {
		fell[i] = s.volumes(id).Standing == 0 && id != rubbleCrate
	}
	for p := range s.Pieces {
		if _, _, height := s.world.Grid().Split(p.Position); p.Object == rubbleCrate {
			fell[2] = height < floor
		}
	}
	return fell
}

func TestWhatLosesItsSupportInAnyWayFallsAndWhatHungInTheAirStays(t *testing.T) {
	ref := edit.Ref{Key: plinthKey}
	type change func(*stage, *estate)
	editing := func(do func(*edit.Batch, landblock.Grid)) change {
		return func(s *stage, e *estate) { must(s.world.Edit(func(b *edit.Batch) { do(b, e.grid) })) }
	}
	yard := func(grid landblock.Grid) edit.Region { return edit.Circle(grid.Point(50, 50, 0), 6) }
	inSource := func(_ *stage, e *estate) {
		c := e.blocks[landblock.ID{}]
		c.Statics = append(c.Statics, plinth(e.grid))
		e.blocks[landblock.ID{}] = c
	}
	put, nothing := editing(func(b *edit.Batch, g landblock.Grid) { b.Put(plinth(g)) }), func(*stage, *estate) {}
	remove := editing(func(b *edit.Batch, _ landblock.Grid) { b.Remove(ref) })
	raise := editing(func(b *edit.Batch, g landblock.Grid) { b.Raise(yard(g), 4) })
	reload := func(patch func(*estate)) change {
		return func(s *stage, e *estate) {
			patch(e)
			must(s.world.Streamer().Reload(landblock.ID{}))
		}
	}
	for name, c := range map[string]struct {
		floor       float64
		build, harm change
		patch       bool
	}{
		"the source's static is removed": {4, inSource, remove, false},
		"the game's static is removed":   {4, put, remove, false},
		"a static is moved":              {4, put, editing(func(b *edit.Batch, g landblock.Grid) { b.Move(ref, g.Point(90, 50, 2), geom.Quat{}) }), false},
		"a static is replaced": {4, inSource, editing(func(b *edit.Batch, g landblock.Grid) {
			b.Put(landblock.Static{Key: plinthKey, Shape: shape.Sphere(1), Position: g.Point(50, 50, 0)})
		}), false},
		"the ground is lowered":     {0, nothing, editing(func(b *edit.Batch, g landblock.Grid) { b.Lower(yard(g), 2) }), false},
		"a hole is cut":             {0, nothing, editing(func(b *edit.Batch, g landblock.Grid) { b.Cut(yard(g)) }), false},
		"a mound is undone":         {4, raise, editing(func(b *edit.Batch, _ landblock.Grid) { b.Load(edit.Set{}) }), false},
		"a patch lowers the ground": {0, nothing, reload(func(e *estate) { e.height = -2 }), true},
		"a patch removes a static":  {4, inSource, reload(func(e *estate) { e.blocks = withMarkedCrate(e.grid, 4).blocks }), true},
	} {
		for i, absent := range []bool{false, true, false, true} {
			grid := []landblock.Grid{{}, {Up: landblock.ZUp}}[i/2]
			source := withMarkedCrate(grid, c.floor)
			s := openAt(t, source, nil, faraway)
			c.build(s, source)
			s.goTo(geom.Vec3{})
			s.furnishCrates(c.floor)
			if absent {
				s.goTo(faraway)
			}
			c.harm(s, source)
			s.visit(geom.Vec3{})
			// A marked static that a patch brings in the air was authored so.
			assert.Equal(t, [4]bool{true, !c.patch || !absent, true, false}, s.fallen(c.floor), "%s, absent %v, %v", name, absent, grid)
		}
	}
}

func TestChangesThatTakeNoSupportAwayDisturbNothing(t *testing.T) {
	source := withMarkedCrate(landblock.Grid{}, 0)
	s := openAt(t, source, nil, geom.Vec3{})
	s.furnishCrates(0)
	was := s.Overlay().Hash()
	must(s.world.Edit(func(b *edit.Batch) {
		b.Put(landblock.Static{Shape: shape.Sphere(0.6), Position: v(50, 4, 50)})
		b.Raise(edit.Circle(v(48, 0, 50), 2), 0.1)
		b.Lower(edit.Circle(v(70, 0, 50), 4), 3)
		b.Move(edit.Ref{Key: landblock.Key(markedCrate)}, v(50, 1, 50), geom.Quat{})
	}))
	assert.False(t, s.Pending())
	s.goTo(faraway)
	source.put(20, v(1, 1, 1), v(90, 1, 90), false)
	s.visit(geom.Vec3{})
	assert.Equal(t, was, s.Overlay().Hash(), "rubble that still lies on something stays frozen through a patch")
}

func TestRubbleFallsIfAPatchTookItsGroundSinceTheLastSave(t *testing.T) {
	disk, source := new(store.Memory), withMarkedCrate(landblock.Grid{}, 0)
	s := openAt(t, source, disk, geom.Vec3{})
	s.furnishCrates(0)
	s.save()
	source.height = -2
	back := openAt(t, source, disk, geom.Vec3{})
	back.addCrates(0)
	back.run(45)
	assert.True(t, back.fallen(0)[2])
}

func TestAPieceDoesNotFreezeOverWhatGoesAsItFreezes(t *testing.T) {
	for ticks := range 3 {
		s := newStage(t, destruction.Config{})
		must(s.world.Edit(func(b *edit.Batch) { b.Put(plinth(landblock.Grid{})) }))
		s.box(1, v(0.5, 0.25, 0.5), v(50, 4.35, 50))
		must(s.Recheck(geom.BoxAround(v(50, 4, 50), v(1, 1, 1))))
		require.Equal(t, 1, fixture.Must(s.Flush()))
		for !s.Pending() {
			s.run(1)
		}
		s.run(ticks)
		must(s.world.Streamer().RemoveStatic(landblock.ID{}, plinthKey))
		s.rest()
		assert.Less(t, s.top(50, 50), 1.0, "after %d ticks", ticks)
	}
}

func TestARollbackAcrossAnEditBringsDownTheSame(t *testing.T) {
	s := openAt(t, withMarkedCrate(landblock.Grid{}, 0), nil, geom.Vec3{})
	s.furnishCrates(0)
	var before, after terrane.Snapshot
	must(s.world.Save(&before))
	must(s.world.Edit(func(b *edit.Batch) { b.Lower(edit.Circle(v(50, 0, 50), 6), 2) }))
	must(s.world.Save(&after))
	hashes := s.run(20)
	must(s.world.Restore(&after))
	assert.Equal(t, hashes, s.run(20))
	must(s.world.Restore(&before))
	assert.False(t, s.Pending(), "a restore undermines nothing")
}

func TestAReplicaThatIsSentAnEditStaysInStep(t *testing.T) {
	s, replica := openAt(t, withMarkedCrate(landblock.Grid{}, 0), nil, geom.Vec3{}), openAt(t, withMarkedCrate(landblock.Grid{}, 0), nil, geom.Vec3{})
	for _, each := range []*stage{s, replica} {
		must(each.world.Edit(func(b *edit.Batch) { b.Lower(edit.Circle(v(50, 0, 50), 6), 0.5) }))
	}
	var sent destruction.Overlay
	for range 10 {
		s.run(20)
		replica.run(20)
		require.NoError(t, replica.Apply(s.Overlay().Since(sent)))
		sent = s.Overlay()
	}
	assert.Equal(t, s.volumes(markedCrate), replica.volumes(markedCrate))
	assert.Positive(t, replica.volumes(markedCrate).Rubble)
	replica.blast(v(50, 0, 50), 1)
	assert.ErrorIs(t, replica.Apply(sent.Since(sent)), destruction.ErrOutOfStep, "a blast of its own is not undone")
}

func TestWhatStoodOnAnotherServersObjectFallsWithIt(t *testing.T) {
	disk := new(store.Memory)
	source := new(estate).put(2, v(0.5, 3, 0.5), v(191.5, 3, 50), true).put(3, v(1, 0.25, 1), v(192.2, 6.25, 50), true)
	source.overhang = 2
	var servers [2]*stage
	for i := range servers {
		servers[i] = openAt(t, source, sharedStore{disk: disk}, geom.Vec3{})
		servers[i].world.Streamer().SetGate(func(id landblock.ID) error { return map[bool]error{false: store.ErrNotHeld}[int(id.I) == i] })
	}
	servers[0].blast(v(191, 2, 50), 1.5)
	servers[0].save()
	fixture.Must(servers[1].Revise(fixture.Must(destruction.ReadRevision(t.Context(), disk, []landblock.ID{{}}))))
	servers[1].run(10)
	assert.Zero(t, servers[1].volumes(3).Standing)
}

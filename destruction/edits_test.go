package destruction_test

import (
	"bytes"
	"errors"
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
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
)

func TestARecordsOwnContentIsNotDamagedOrEditedTwice(t *testing.T) {
	s := furnished(t)
	intact := s.answers(yard)
	s.ruin()
	must(s.world.Edit(func(b *edit.Batch) {
		b.Raise(edit.Circle(v(60, 0, 60), 4), 1)
		b.Put(landblock.Static{Shape: ball(1), Position: v(55, 1, 55)})
	}))
	ruined := s.answers(yard)
	for range 2 {
		fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(s.world.Grid(), landblock.ID{}, s.world.Record(landblock.ID{}).Content()))))
		assert.Equal(t, ruined, s.answers(yard))
	}
	must(s.Load(destruction.Overlay{}))
	must(s.world.Edit(func(b *edit.Batch) { b.Load(edit.Set{}) }))
	assert.Equal(t, intact, s.answers(yard))
}

func TestACraterIsDugIntoEditedGround(t *testing.T) {
	s := newStage(t, destruction.Config{})
	must(s.world.Edit(func(b *edit.Batch) { b.Flatten(edit.Circle(v(50, 0, 50), 9), 5) }))
	s.dig(50, 50, 4, 2)
	fixture.Must(s.Flush())
	assert.InDelta(t, 3, s.ground(50, 50), 1e-3)
}

func TestDamageFollowsAMarkedStaticThatIsMovedOrRemoved(t *testing.T) {
	s, wall := newStage(t, destruction.Config{}), edit.Ref{Key: 7}
	fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(s.world.Grid(), landblock.ID{}, landblock.Content{
		Terrain:       fixture.Flat(0),
		Statics:       []landblock.Static{{Key: wall.Key, Shape: shape.Box(v(8, 4, 0.2)), Position: v(50, 4, 50)}},
		Destructibles: []landblock.Destructible{{Key: wall.Key}},
	}))))
	open := s.through(90, 4)
	s.blast(v(50, 4, 50), 1)
	holes := func() []bool {
		return []bool{s.through(50, 4) == open, s.through(55, 4) == open, s.through(80, 4) == open, s.through(85, 4) == open}
	}
	require.Equal(t, []bool{true, false, true, true}, holes())

	must(s.world.Edit(func(b *edit.Batch) { b.Move(wall, v(80, 4, 50), geom.Quat{}) }))
	assert.Equal(t, []bool{true, true, true, false}, holes())
	s.blast(v(85, 4, 50), 1)
	assert.Equal(t, []bool{true, true, true, true}, holes())
	must(s.world.Edit(func(b *edit.Batch) { b.Remove(wall) }))
	assert.Equal(t, open, s.through(75, 4))
	must(s.world.Edit(func(b *edit.Batch) { b.Restore(wall) }))
	assert.Less(t, s.through(45, 4), open)
}

func TestTheFirstCraterWakesOnlyWhatLiesInIt(t *testing.T) {
	s := newStage(t, destruction.Config{})
	solver := rigid.Of(s.world.Physics())
	for i := range 100 {
		fixture.Must(solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(0.25, 0.25, 0.25)), Position: v(20+5*float64(i%10), 0.25, 20+5*float64(i/10))}))
	}
	s.run(60)
	require.Zero(t, solver.Stats().Awake)
	s.dig(40, 40, 2, 0.3)
	fixture.Must(s.Flush())
	s.run(1)
	assert.Equal(t, []int{1, 1}, []int{solver.Stats().Examined, solver.Stats().Awake})
}

func TestALargerCraterIsGivenMoreTicks(t *testing.T) {
	ticks := func(radius float64) (n int) {
		s := newStage(t, destruction.Config{})
		must(s.Dig(destruction.Crater{Position: v(50, 0, 50), Radius: radius, Depth: 1}))
		for ; s.ground(50, 50) == 0; n++ {
			s.run(1)
		}
		return n
	}
	assert.Equal(t, []int{4, 4 + 11}, []int{ticks(5), ticks(300)})
}

func TestContentThatIsPutBackLaterOrChangedKeepsOnlyWhatTheGameChanged(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile    func(*stage, *landblock.Content)
		floor, reset float64
	}{
		"dug deeper": {func(s *stage, _ *landblock.Content) { s.dig(50, 50, 6, 1); fixture.Must(s.Flush()) }, -3, 0},
		"retired":    {func(s *stage, _ *landblock.Content) { fixture.Must(s.world.Streamer().Retire(landblock.ID{})) }, -2, 0},
		"raised": {func(_ *stage, c *landblock.Content) {
			for i := range c.Terrain.Heights {
				c.Terrain.Heights[i] += 0.25
			}
			*c = landblock.Content{Terrain: c.Terrain}
		}, -1.75, 0.25},
		"made anew": {func(_ *stage, c *landblock.Content) { c.Terrain = &landblock.Terrain{Heights: c.Terrain.Heights} }, -4, -2},
	} {
		s := newStage(t, destruction.Config{})
		s.dig(50, 50, 6, 2)
		fixture.Must(s.Flush())
		content := s.world.Record(landblock.ID{}).Content()
		c.meanwhile(s, &content)
		fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(s.world.Grid(), landblock.ID{}, content))))
		assert.InDelta(t, c.floor, s.ground(50, 50), 1e-3, name)
		must(s.Load(destruction.Overlay{}))
		assert.InDelta(t, c.reset, s.ground(50, 50), 1e-3, name)
	}
}

func TestAWorldFromAFileCountsItsCratersBytesAsTheFirstDid(t *testing.T) {
	s, other := furnished(t), furnished(t)
	s.ruin()
	var saved terrane.Snapshot
	var file bytes.Buffer
	must(errors.Join(s.world.Save(&saved), replay.WriteSnapshot(&file, &saved, s.world, "")))
	must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
	assert.Equal(t, s.world.Streamer().Stats().ResidentBytes, other.world.Streamer().Stats().ResidentBytes)
}

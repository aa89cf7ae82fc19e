package destruction_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

func TestWhatLosesItsSupportFallsFreezesAndStillCollides(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.table()
	assert.Zero(t, s.blast(v(80.5, 3, 50.5), 0.5), "a notch leaves it standing")
	assert.Positive(t, s.blast(v(80, 1, 50), 1.2))
	assert.Zero(t, s.volumes(3).Standing)
	for p := range s.Pieces {
		assert.Equal(t, physics.Awake, fixture.Must(p.Body.Motion()).State)
		assert.InEpsilon(t, 2400*p.Volume, fixture.Must(s.solver.Mass(p.Body)).Mass, 1e-9)
	}
	s.rest()
	s.requireAccounted(2, 3)
	assert.Zero(t, s.solver.Stats().Bodies)
	require.Positive(t, s.Stats().Rubble)
	for p := range s.Pieces {
		assert.Less(t, p.Position.Y, 4.0)
		assert.Equal(t, collision.Hit, s.world.Overlap(collision.Probe{Position: p.Position}, collision.Filter{Only: collision.Static}).Status)
	}
}

func TestTouchingObjectsHoldEachOtherUp(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(0.5, 2, 0.5), v(47, 2, 50))
	s.box(2, v(0.5, 2, 0.5), v(53, 2, 50))
	s.box(3, v(3.5, 0.25, 1), v(50, 4.25, 50))
	s.box(4, v(0.5, 0.5, 0.5), v(50, 5, 50))
	s.box(5, v(0.5, 0.5, 0.5), v(51, 6, 50)) // meets the one before only along an edge
	assert.Zero(t, s.blast(v(47, 1, 50), 1.2), "the stump hangs from the beam")
	assert.InDelta(t, 5.5, s.top(50, 50), 1e-5)
	assert.Positive(t, s.blast(v(53, 1, 50), 1.2))
	assert.Equal(t, []float64{0, 0, 1}, []float64{s.volumes(3).Standing, s.volumes(4).Standing, s.volumes(5).Standing})
}

func TestAStaticHoldsAnObjectUpUntilItIsTakenAway(t *testing.T) {
	s := newStage(t, destruction.Config{})
	key, err := s.world.Streamer().PutStatic(landblock.ID{}, fixture.Box(v(40, 0, 40), v(48, 9, 60)))
	require.NoError(t, err)
	s.box(1, v(2, 0.25, 2), v(50, 6, 50))
	assert.Zero(t, s.blast(v(52, 6, 52), 1))
	must(s.world.Streamer().RemoveStatic(landblock.ID{}, key))
	assert.InDelta(t, 6.25, s.top(49, 49), 1e-5, "an edit keeps the object and its damage")
	assert.InDelta(t, 0, s.top(51.9, 51.9), 1e-5)
	assert.Positive(t, fixture.Must(s.Flush()))
}

func TestACantileverThatIsTooLongBreaksAtItsRoot(t *testing.T) {
	for _, c := range []struct {
		half  float64
		falls bool
	}{{2.5, false}, {7, true}} {
		for _, heading := range []float64{0, 0.8} {
			s, turn := newStage(t, destruction.Config{}), geom.AxisAngle(v(0, 1, 0), heading)
			m := model(part(v(0.25, 2, 1), v(-c.half, 2, 0)), part(v(0.25, 2, 1), v(c.half, 2, 0)), part(v(c.half+0.25, 0.125, 1), v(0, 4.125, 0)))
			must(s.Add(destruction.Object{ID: 1, Model: m, Position: v(50, 0, 50), Rotation: turn}))
			assert.Zero(t, s.blast(v(50, 4, 50).Add(turn.Rotate(v(0, 0, 1))), 0.4))
			assert.Equal(t, c.falls, s.blast(v(50, 1, 50).Add(turn.Rotate(v(c.half, 0, 0))), 1.5) > 0)
			root := v(50, 9, 50).Add(turn.Rotate(v(2-c.half, 0, 0)))
			assert.Equal(t, c.falls, s.world.Raycast(root, v(0, -1, 0), 6, collision.Filter{Only: collision.Fixed}).Status == collision.Clear)
			s.requireAccounted(1)
		}
	}
}

func TestAScratchDoesNotFellWhatWasBuiltTooLong(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(0.5, 2, 2), v(20, 2, 50))
	s.box(2, v(30, 0.125, 2), v(50, 4.125, 50))
	assert.Zero(t, s.blast(v(60, 4, 52), 0.7))
	assert.InDelta(t, 4.25, s.top(79, 50), 1e-5)
}

func TestAFallingPieceBreaksWhatItLandsOn(t *testing.T) {
	for _, forceful := range []bool{false, true} {
		s := newStage(t, destruction.Config{ForcefulImpacts: forceful})
		s.box(1, v(4, 0.5, 4), v(50, 0.5, 50))
		s.box(2, v(1, 1, 1), v(50, 15, 50))
		require.Equal(t, 1, s.blast(v(51, 16, 51), 0.6))
		s.rest()
		assert.Positive(t, s.Stats().Impacts)
		assert.Greater(t, s.volumes(1).Vaporised, 5.0)
		assert.Greater(t, s.volumes(2).Rubble, 7.0, "the piece is still there")
		s.requireAccounted(1, 2)
	}
}

func TestRubbleFallsAgainWhenWhatItLiesOnGoes(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.table()
	s.box(4, v(0.5, 0.25, 0.5), v(80, 6.85, 50))
	s.box(5, v(0.4, 0.25, 0.4), v(80, 7.45, 50))
	must(s.Recheck(geom.Box{Min: v(79, 6.7, 49), Max: v(81, 8, 51)}))
	s.rest()
	require.Equal(t, 2, s.Stats().Rubble)
	must(s.Remove(3))
	fixture.Must(s.Flush())
	assert.Equal(t, []int{0, 2}, []int{s.Stats().Rubble, s.Stats().Pieces})
	s.rest()
	assert.Less(t, s.top(80, 50), 7.1)
	s.requireAccounted(4, 5)
}

func TestAPieceOnABodyDoesNotFreezeInTheAir(t *testing.T) {
	s := newStage(t, destruction.Config{})
	cart := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(2, 0.5, 2)), Position: v(50, 0.5, 50)}))
	s.box(1, v(0.5, 0.25, 0.5), v(50, 1.3, 50))
	s.box(2, v(0.4, 0.25, 0.4), v(50, 1.9, 50))
	must(s.Recheck(geom.Box{Min: v(49, 1, 49), Max: v(51, 3, 51)}))
	s.run(300)
	assert.Equal(t, 2, s.Stats().Pieces)
	must(cart.Remove())
	s.rest()
	assert.Less(t, s.top(50, 50), 1.1)
}

func TestAPieceThatTheGameRemovesCountsAsVaporised(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.table()
	s.blast(v(80, 1, 50), 1.2)
	for p := range s.Pieces {
		must(p.Body.Remove())
	}
	s.requireAccounted(2, 3)
	s.run(10)
	assert.Zero(t, s.Stats().Pieces)
	s.requireAccounted(2, 3)
}

func TestAZUpWorldBreaksTheSameWay(t *testing.T) {
	var standing, floors [2]float64
	for i, grid := range []landblock.Grid{{}, {Up: landblock.ZUp}} {
		s, p := open(t, &plain{grid: grid}, counted, destruction.Config{Specks: 20}).watch(), grid.Point
		m := model(part(p(0.25, 1, 2), p(-7, 0, 2)), part(p(0.25, 1, 2), p(7, 0, 2)), part(p(7.25, 1, 0.125), p(0, 0, 4.125)))
		must(s.Add(destruction.Object{ID: 1, Model: m, Position: p(190, 30, 0)}))
		must(s.Dig(destruction.Crater{Position: p(192, 60, 0), Radius: 6, Depth: 2}))
		require.Positive(t, s.blast(p(197, 30, 1), 1.5))
		standing[i] = s.volumes(1).Standing
		s.rest()
		for piece := range s.Pieces {
			_, _, height := grid.Split(piece.Position)
			assert.InDelta(t, 1.5, height, 1.5)
		}
		_, _, floors[i] = grid.Split(s.world.GroundHeight(p(191, 62, 9)).Point)
		s.requireAccounted(1)
	}
	assert.InDelta(t, standing[0], standing[1], 1e-9)
	assert.InDelta(t, floors[0], floors[1], 1e-6)
	assert.Less(t, floors[1], -1.0)
}

// A piece is a body until the tick in which it freezes, though that was decided a few ticks before.
func TestAPieceThatIsTakenOrStruckAsItFreezesDoesNotComeBack(t *testing.T) {
	for name, disturb := range map[string]func(physics.Body) error{
		"removed": physics.Body.Remove,
		"moved":   func(b physics.Body) error { return b.SetPose(physics.Pose{Position: v(60, 0.25, 50)}) },
		"struck":  func(b physics.Body) error { return b.SetVelocity(v(9, 3, 0), geom.Vec3{}) },
	} {
		s := newStage(t, destruction.Config{})
		s.box(1, v(0.5, 0.25, 0.5), v(50, 0.3, 50))
		s.box(2, v(0.1, 0.1, 0.1), v(50, 0.7, 50))
		must(s.Recheck(geom.Box{Min: v(49, 0, 49), Max: v(51, 1, 51)}))
		require.Equal(t, 2, fixture.Must(s.Flush()))
		for !s.Stats().Pending {
			s.run(1)
		}
		s.run(2)
		for p := range s.Pieces {
			if p.Object == 1 {
				must(disturb(p.Body))
			}
		}
		s.rest()
		for p := range s.Pieces {
			assert.False(t, p.Object == 1 && p.Position.X < 51, name)
			assert.Less(t, p.Position.Y, 0.5, "%s: what lay on it falls", name)
		}
		s.requireAccounted(1, 2)
	}
}

func TestALoopOverPiecesMayResetTheirObject(t *testing.T) {
	s := furnished(t)
	require.Greater(t, s.blast(v(80, 1, 50), 1.2), 2)
	for p := range s.Pieces {
		must(s.Reset(p.Object))
	}
	assert.Equal(t, destruction.Volumes{Standing: 6}, s.volumes(2))
}

func TestACharacterWalksOverRubble(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(4, 0.15, 2), v(50, 0.5, 50))
	must(s.Recheck(geom.Box{Min: v(49, 0, 49), Max: v(51, 1, 51)}))
	s.rest()
	walker := fixture.Must(s.world.Physics().AddCharacter(physics.CharacterDef{Position: v(44, 0, 49)}))
	must(walker.Move(v(6, 0, 0)))
	s.run(50)
	assert.InDelta(t, 0.29, fixture.Must(walker.Position()).Y, 0.03)
	s.run(70)
	assert.InDelta(t, 0, fixture.Must(walker.Position()).Sub(v(56, 0, 49)).Len(), 0.5)
}

func TestWhatIsCutOffWhileItIsAbsentFallsWhenItArrives(t *testing.T) {
	s, other := newStage(t, destruction.Config{}), open(t, &plain{}, counted, destruction.Config{})
	s.box(1, v(0.5, 3, 0.5), v(700, 3, 50))
	assert.Zero(t, s.blast(v(700, 1.5, 50), 1))
	s.run(100)
	assert.False(t, s.Stats().Pending)

	var snapshot terrane.Snapshot
	var file bytes.Buffer
	must(s.world.Save(&snapshot))
	must(replay.WriteSnapshot(&file, &snapshot, s.world, "plain"))
	must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
	fixture.Must(other.world.AddObserver(streamer.ObserverDef{Position: v(700, 0, 0), Near: 1, Far: 1}))
	other.settle()
	s.goTo(v(700, 0, 0))
	for _, each := range []*stage{s, other} {
		each.run(40)
		assert.Less(t, each.volumes(1).Standing, 1.0)
		each.rest()
	}
}

package rigid_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func (s *stage) allow(work, awake int) {
	require.NoError(s.t, s.SetSavings(physics.Savings{Near: 100, Mid: 200, Far: 400, Shed: true, MaxWork: work, MaxAwake: awake}))
}

// depthIn returns how deep the inner spheres of two bodies of a heap are in each other, at the most.
func (s *stage) depthIn(bodies []physics.Body) (deepest float64) {
	const inner = 0.2
	motions := s.motions(bodies)
	for k, a := range motions {
		deepest = max(deepest, inner-a.Position.Y)
		for _, b := range motions[:k] {
			deepest = max(deepest, 2*inner-a.Position.Sub(b.Position).Len())
		}
	}
	return deepest
}

func TestAHeapKeepsToItsWorkStaysSolidAndComesToRest(t *testing.T) {
	fixture.SkipUnderRace(t)
	const allowed = 500
	s, r := flat(t), rng.New(1)
	s.watchFrom(v(50, 0, 50))
	var boxes []physics.Body
	for k := range 320 {
		at := v(50+0.9*float64(k%8), 0.6+0.9*float64(k/64), 50+0.9*float64(k/8%8))
		boxes = append(boxes, s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.25, 0.2)), Position: at, Rotation: r.Rotation()}))
	}
	s.allow(allowed, 50)
	over, wanted, frozen := 0, 0, 0
	for s.Stats().Awake > 0 {
		require.Less(t, s.Tick(), uint64(1200), "%+v", s.Stats())
		s.run(10, func() {
			if effort := s.Table().Effort; effort.Done > allowed*13/10 {
				over++
			}
			wanted, frozen = max(wanted, s.Table().Effort.Wanted), max(frozen, s.Stats().Frozen)
		})
		require.Less(t, s.depthIn(boxes), 0.1, "a quarter of their thickness, as with no savings")
	}
	assert.Less(t, s.depthIn(boxes), 0.01)
	assert.Less(t, over, int(s.Tick()/20))
	assert.Greater(t, wanted, 3*allowed)
	assert.Greater(t, frozen, 100)
	s.run(60)
	assert.Equal(t, rigid.Stats{Bodies: 320}, s.Stats(), "what was frozen is now simply asleep")
}

func TestAHeapOnAHeavyBodyIsNotShotAway(t *testing.T) {
	fixture.SkipUnderRace(t)
	s, r := flat(t), rng.New(1)
	s.watchFrom(v(50, 0, 50))
	s.add(rigid.BodyDef{Shape: shape.Box(v(9, 1, 9)), Position: v(52, 1, 52)})
	var boxes []physics.Body
	for k := range 100 {
		at := v(50+float64(k%7), 2.4+0.8*float64(k/49), 50+float64(k/7%7))
		boxes = append(boxes, s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.1, 0.2)), Position: at, Rotation: r.Rotation()}))
	}
	calm := func() {
		for _, m := range s.motions(boxes) {
			require.Less(t, m.Velocity.Len(), 10.0, "falling gives them 6 m/s, and this is tick %d", s.Tick())
		}
	}
	s.allow(600, 0)
	s.run(70, calm)
	require.Greater(t, s.Stats().Slowed, 50)
	require.NoError(t, s.SetSavings(physics.Savings{}))
	s.run(5, calm)
}

// field has stacks of two that never sleep, which are more work than a step is allowed.
func field(t *testing.T, governed bool) *stage {
	s := flat(t)
	s.watchFrom(v(50, 0, 50))
	for k := range 100 {
		s.add(rigid.BodyDef{Shape: crate, Position: v(80+2*float64(k/2%10), 0.5+float64(k%2), 50+2*float64(k/20)), Mass: 10, NeverSleep: true})
	}
	if governed {
		s.allow(100, 0)
	}
	return s
}

func TestNothingIsSavedOnAPlayerOrOnWhatItTouches(t *testing.T) {
	row := func(s *stage, def rigid.BodyDef) (last physics.Body) {
		for k := range 4 {
			def.Shape, def.Mass, def.Position = crate, 5, v(52+1.01*float64(k), 0.5, 50)
			last = s.add(def)
		}
		return last
	}
	for name, play := range map[string]func(*stage) (eachTick func()){
		"a character": func(s *stage) func() {
			require.NoError(t, fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50, 0, 50)})).Move(v(2, 0, 0)))
			return func() {}
		},
		"a kinematic body": func(s *stage) func() {
			s.kinematic(physics.KinematicDef{Shape: crate, Position: v(50, 0.6, 50), Velocity: v(2, 0, 0)})
			return func() {}
		},
		"a car": func(s *stage) func() {
			car := fixture.Must(s.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(52, 0.7, 46)}}))
			require.NoError(t, car.Drive(rigid.Controls{Throttle: 1}))
			return func() {}
		},
		"a body that the game pushes": func(s *stage) func() {
			puck := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Mass: 50})
			return func() { require.NoError(t, s.AddForce(puck, v(500, 0, 0))) }
		},
	} {
		end := func(governed bool) (first, last geom.Vec3) {
			s := field(t, governed)
			pushed := row(s, rigid.BodyDef{NeverSleep: true})
			s.run(40)
			s.run(90, play(s))
			assert.Equal(t, governed, s.Stats().Slowed > 90, name)
			for body := range s.Bodies() {
				first = s.get(body).Position // the player was added last
			}
			return first, s.get(pushed).Position
		}
		player, pushed := end(false)
		governedPlayer, governedPushed := end(true)
		assert.InDelta(t, 0, player.Sub(governedPlayer).Len(), 0.02, name)
		assert.InDelta(t, 0, pushed.Sub(governedPushed).Len(), 0.02, name)
	}
}

func TestAShotScattersBodiesThatTakeTurns(t *testing.T) {
	speed := func(governed bool) float64 {
		s := field(t, governed)
		s.run(40)
		shot := s.add(rigid.BodyDef{Shape: ball, Position: v(70, 1.6, 50), Velocity: v(60, 0, 0), Mass: 200, Weightless: true})
		s.run(20)
		return s.get(shot).Velocity.X
	}
	assert.InEpsilon(t, speed(false), speed(true), 0.15)
}

func TestFarDebrisLandsOnFrozenBodiesWithoutThawingThem(t *testing.T) {
	thaws := func(expendable bool) bool {
		s := flat(t)
		s.watchFrom(v(50, 0, 350))
		s.allow(0, 1)
		var heap []physics.Body
		for k := range 20 {
			heap = append(heap, s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50+2*float64(k)), Expendable: true, NeverSleep: true}))
		}
		s.run(90)
		under, thawed := heap[0], false
		require.Equal(t, physics.Asleep, s.get(under).State)
		falling := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 5, 50), Expendable: expendable})
		s.run(90, func() { thawed = thawed || s.get(under).State == physics.Awake })
		assert.InDelta(t, 1.5, s.get(falling).Position.Y, 0.02)
		return thawed
	}
	assert.False(t, thaws(true))
	assert.True(t, thaws(false))
}

func TestMidDebrisTakesHalfTheStepsLosesNoTimeAndIsDrawnSmoothly(t *testing.T) {
	slide := func(distance float64) (end geom.Vec3, impulse float64, work int) {
		s := flat(t)
		s.watchFrom(v(50, 0, 50+distance))
		s.allow(0, 0)
		debris := s.add(rigid.BodyDef{Shape: crate, Position: v(20, 0.5, 50), Velocity: v(10, 0, 0), Mass: 1, Surface: slick, LinearDamping: 0.2, Expendable: true})
		s.put(0, 0, level(0), block(v(40, 0, 40), v(41, 5, 60)))
		s.run(40)
		drawn := fixture.Must(debris.Interpolated()).Position.X
		s.run(60, func() {
			now := fixture.Must(debris.Interpolated()).Position.X
			require.InDelta(t, s.get(debris).Velocity.X*dt, now-drawn, 0.003)
			drawn, work = now, work+s.Table().Effort.Done
		})
		end = fixture.Must(debris.Interpolated()).Position
		s.run(100)
		for _, e := range s.told(physics.ContactBegan) {
			impulse = max(impulse, e.Impulse)
		}
		return end, impulse, work
	}
	end, impulse, work := slide(10)
	midEnd, midImpulse, midWork := slide(150)
	assert.InDelta(t, end.X, midEnd.X, 0.15, "within a tick")
	assert.InEpsilon(t, impulse, midImpulse, 0.3)
	assert.Equal(t, work/2, midWork)
}

// meddle runs a heap under changing savings, and does to it what a game might. All that it does follows from the seed and the tick.
func (s *stage) meddle(seed uint64, bodies []physics.Body, ticks int) (hashes []uint64) {
	for range ticks {
		r := rng.New(rng.Hash(seed, s.Tick()))
		body, other := bodies[r.Intn(len(bodies))], bodies[r.Intn(len(bodies))]
		// A body may have been removed, and a joint may be refused.
		switch r.Intn(60) {
		case 0, 1:
			require.NoError(s.t, s.SetSavings(physics.Savings{
				Near: 4, Mid: 8, Far: 12, Shed: r.Intn(8) > 0, MaxWork: r.Intn(4) * 100, MaxAwake: r.Intn(4) * 20, StepTicks: r.Intn(12) / 5,
			}))
		case 2:
			s.watchFrom(v(190+r.Range(-15, 15), 0, 50))
		case 3:
			_ = body.Remove()
		case 4:
			_ = s.AddImpulse(body, r.Direction().Scale(2000))
		case 5:
			if a, err := body.Position(); err == nil {
				if b, err := other.Position(); err == nil {
					_, _ = s.AddJoint(rigid.JointDef{Kind: rigid.Distance, A: body, B: other, Anchor: a, AnchorB: b})
				}
			}
		case 6:
			if s.root.Record(landblock.ID{I: 1}) != nil && r.Intn(3) == 0 {
				s.retire(1)
			} else {
				s.put(1, 0, level(0))
			}
		}
		s.run(1)
		hashes = append(hashes, fixture.Must(s.Hash()))
	}
	return hashes
}

func TestTurnsAreTheSameAfterARestoreAndWithAnyWorkers(t *testing.T) {
	for seed := range uint64(*turnSeeds) {
		open := func(workers int) (*stage, []physics.Body) {
			s := newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
			s.put(0, 0, level(0))
			s.put(1, 0, level(0))
			r, bodies := rng.New(seed), []physics.Body(nil)
			for k := range 100 {
				at := v(188+0.9*float64(k%5), 0.6+0.9*float64(k/20), 48+0.9*float64(k/5%4))
				bodies = append(bodies, s.add(rigid.BodyDef{
					Shape: shape.Box(v(0.3, 0.25, 0.2)), Position: at, Rotation: r.Rotation(), Expendable: seed%2 == 0 || k%3 == 0, NeverSleep: seed%3 == 0,
				}))
			}
			require.NoError(t, fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(184, 0, 49)})).Move(v(1.5, 0, 0)))
			s.allow(150, 30)
			return s, bodies
		}
		straight, bodies := open(1)
		want := straight.meddle(seed, bodies, 300)

		s, bodies := open(3)
		for from := 0; from < len(want); from += 50 {
			var snapshot physics.Snapshot
			require.NoError(t, s.Save(&snapshot))
			s.meddle(seed+1000, bodies, 10)
			require.NoError(t, s.Restore(&snapshot))
			require.Equal(t, want[from:from+50], s.meddle(seed, bodies, 50), "seed %d, from tick %d", seed, from)
			require.Less(t, s.depthIn(slices.DeleteFunc(slices.Clone(bodies), isRemoved)), 0.1, "seed %d", seed)
		}
		require.NoError(t, s.SetSavings(physics.Savings{}))
		s.run(3)
		assert.Zero(t, s.Stats().Slowed+s.Stats().Frozen)
	}
}

var turnSeeds = flag.Int("turn-seeds", 1, "the worlds that TestTurnsAreTheSameAfterARestoreAndWithAnyWorkers runs")

func isRemoved(body physics.Body) bool {
	_, err := body.Position()
	return err != nil
}

func TestTurnsDoNotAllocate(t *testing.T) {
	s := field(t, true)
	s.run(100)
	assert.Zero(t, testing.AllocsPerRun(2, func() { s.run(30) }))
}

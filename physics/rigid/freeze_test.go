package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func (s *stage) forceSleep(on bool, maxAwake int) {
	require.NoError(s.t, s.SetSavings(physics.Savings{Near: 100, Mid: 200, Far: 400, Shed: on, MaxAwake: maxAwake}))
}

func TestRelevanceIsThatOfTheNearestObserverWithHysteresis(t *testing.T) {
	s, r := sky(t, rigid.Config{}), rng.New(9)
	s.forceSleep(false, 0)
	region := geom.BoxAround(aloft, v(700, 100, 700))
	was := map[physics.Body]physics.Relevance{}
	for range 300 {
		was[s.kinematic(physics.KinematicDef{Shape: ball, Position: r.In(region)})] = physics.Near
	}
	eyes, seen := []geom.Vec3{aloft, r.In(region)}, map[physics.Relevance]bool{}
	for range 20 {
		eyes[0], eyes[1] = eyes[0].AddScaled(r.Direction(), 15), eyes[1].AddScaled(r.Direction(), 150)
		s.watchFrom(eyes...)
		was[s.kinematic(physics.KinematicDef{Shape: ball, Position: r.In(region)})] = physics.Near
		for body := range was {
			switch at := s.get(body).Position; (uint64(body.Owner().Index) + s.Tick()/30) % 9 {
			case 0:
				s.throw(body, at.Sub(aloft).Unit().Scale(-100))
			case 5:
				require.NoError(t, body.SetPose(physics.Pose{Position: at.Add(v(60, 0, 0))}))
			}
		}
		s.run(29)
		for body := range was {
			s.throw(body, geom.Vec3{})
		}
		s.run(1)
		for body, before := range was {
			at := s.get(body).Position
			distance := math.Min(at.Sub(eyes[0]).Len(), at.Sub(eyes[1]).Len())
			var least, most physics.Relevance
			for _, limit := range []float64{100, 200, 400} {
				if distance > limit*1.1 {
					least++
				}
				if distance > limit {
					most++
				}
			}
			want := max(least, min(most, before))
			require.Equal(t, want, fixture.Must(body.Relevance()))
			require.Equal(t, want, s.RelevanceAt(at, before))
			was[body], seen[want] = want, true
		}
	}
	assert.Len(t, seen, 4)
}

func TestTheLessRelevantDebrisIsTheSoonerItSleeps(t *testing.T) {
	slept := func(distance float64, expendable bool) uint64 {
		s := flat(t)
		s.watchFrom(v(50, 0, 50+distance))
		s.forceSleep(true, 0)
		s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Velocity: v(2, 0, 0), Surface: slick, LinearDamping: 1.5, Expendable: expendable})
		s.run(200)
		return s.told(physics.FellAsleep)[0].Tick
	}
	usual := slept(900, false)
	assert.Equal(t, usual, slept(50, true), "near")
	// It has slowed to each speed of 0.25, 0.5 and 1 m/s by then, and sleeps after 8 ticks more.
	for distance, speed := range map[float64]float64{150: 0.25, 300: 0.5, 900: 1} {
		assert.InDelta(t, max(30, 60*math.Log(2/speed)/1.5)+8, slept(distance, true), 3, "at %g m", distance)
	}
}

func TestJustSoManyFreezeAsTheCapNeedsAndNoneInTheAir(t *testing.T) {
	s := flat(t)
	s.watchFrom(v(50, 0, 350))
	var lying, falling []physics.Body
	for k := range 60 {
		def := rigid.BodyDef{Shape: crate, Position: v(50+float64(k%4), 0.5+float64(k/12), 50+float64(k/4%3)), Expendable: true, NeverSleep: true}
		lying = append(lying, s.add(def))
		if def.Position.X, def.Position.Y, def.GravityScale = 100+2*float64(k), 50, 0.001; k < 10 {
			falling = append(falling, s.add(def))
		}
	}
	for _, most := range []int{40, 20, 65, 5} {
		s.forceSleep(true, most)
		s.run(90)
		assert.Equal(t, min(60, 70-most), s.Stats().Frozen, "under a cap of %d", most)
		s.requireState(physics.Awake, falling...)
	}

	require.NoError(t, lying[0].Remove())
	s.forceSleep(true, 0)
	s.watchFrom(v(50, 0, 50))
	s.run(60)
	assert.Zero(t, s.Stats().Frozen, "they are near")
	assert.InDelta(t, 3.5, s.get(lying[48]).Position.Y, 0.05)
}

func TestWhatIsFrozenFallsWhenItsSupportGoes(t *testing.T) {
	s := flat(t)
	s.watchFrom(v(50, 0, 350))
	s.forceSleep(true, 1)
	s.add(rigid.BodyDef{Shape: ball, Position: v(90, 0.5, 90), NeverSleep: true})
	var stack []physics.Body
	for k := range 5 {
		stack = append(stack, s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5+float64(k), 50), Expendable: true, NeverSleep: true}))
	}
	s.run(90)
	require.Equal(t, 5, s.Stats().Frozen)
	require.NoError(t, stack[1].Remove())
	assert.Equal(t, 1, s.Stats().Frozen)
	s.run(120)
	assert.Equal(t, 4, s.Stats().Frozen)
	assert.InDelta(t, 3.5, s.get(stack[4]).Position.Y, 0.05)
}

func TestWithinItsCapsSheddingChangesNoBodyThatHasNotOptedIn(t *testing.T) {
	run := func(on bool) (path []physics.Motion) {
		s := flat(t)
		s.watchFrom(v(900, 0, 96))
		s.forceSleep(on, 0)
		sledge := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Velocity: v(3, 0, 0), Surface: slick})
		s.add(rigid.BodyDef{Shape: crate, Position: v(50, 1.5, 50), Velocity: v(3, 0, 0), Expendable: true})
		s.add(rigid.BodyDef{Shape: crate, Position: v(20, 0.5, 20), Velocity: v(3, 0, 0), Surface: slick, Expendable: true})
		slowed := 0
		s.run(120, func() { path, slowed = append(path, s.get(sledge)), max(slowed, s.Stats().Slowed) })
		assert.Equal(t, on, slowed == 1)
		return path
	}
	assert.Equal(t, run(false), run(true))
}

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

func TestDormantDebrisFreezesAndGoesOnAsItWas(t *testing.T) {
	s := flat(t)
	s.watchFrom(v(900, 0, 96))
	s.forceSleep(false, 0)
	debris := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 90, 50), Velocity: v(1, 0, 0), Spin: v(0, 2, 0), Expendable: true})
	other := s.drop(crate, v(60, 90, 60))
	s.run(34)
	s.requireState(physics.Awake, debris)
	for _, thaw := range []func(){func() { s.watchFrom(v(50, 50, 50)) }, func() { s.forceSleep(false, 0) }} {
		s.watchFrom(v(900, 0, 96))
		s.forceSleep(true, 0)
		s.run(31)
		frozen := s.get(debris)
		s.run(30)
		assert.Equal(t, frozen, s.get(debris))
		assert.Equal(t, 1, s.Stats().Frozen)
		s.requireState(physics.Awake, other)
		thaw()
		s.run(30)
		s.requireState(physics.Awake, debris)
		assert.Equal(t, []float64{1, 2}, []float64{s.get(debris).Velocity.X, s.get(debris).Spin.Y})
	}
}

func TestFarDebrisSleepsSoonerAndFreezesOverTheCap(t *testing.T) {
	slept := func(distance float64, expendable bool, maxAwake int) uint64 {
		s := flat(t)
		s.watchFrom(v(50, 0, 50+distance))
		s.forceSleep(true, maxAwake)
		s.add(rigid.BodyDef{Shape: ball, Position: v(90, 0.5, 90), NeverSleep: true})
		s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Velocity: v(8, 0, 0), Expendable: expendable})
		s.run(200)
		return s.told(physics.FellAsleep)[0].Tick
	}
	usual := slept(300, false, 1)
	assert.Equal(t, usual, slept(150, true, 1), "mid")
	assert.InDelta(t, usual-30, slept(300, true, 0), 5, "far")
	assert.Equal(t, uint64(30), slept(300, true, 1), "far, and over the cap")
}

func TestSheddingChangesNoBodyThatHasNotOptedIn(t *testing.T) {
	run := func(on bool) (path []physics.Motion) {
		s := flat(t)
		s.watchFrom(v(900, 0, 96))
		s.forceSleep(on, 0)
		sledge := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Velocity: v(3, 0, 0), Surface: slick})
		s.add(rigid.BodyDef{Shape: crate, Position: v(50, 1.5, 50), Velocity: v(3, 0, 0), Expendable: true})
		s.add(rigid.BodyDef{Shape: crate, Position: v(20, 50, 20), Expendable: true})
		s.run(120, func() { path = append(path, s.get(sledge)) })
		assert.Equal(t, on, s.Stats().Frozen == 1)
		return path
	}
	assert.Equal(t, run(false), run(true))
}

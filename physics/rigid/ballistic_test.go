package rigid_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// flock adds eligible balls, 30 m apart in layers of 10,000, that all go one way at about 20 m/s.
func (s *stage) flock(count int, def rigid.BodyDef) (bodies []physics.Body) {
	r := rng.New(5)
	def.Shape, def.Decimatable = ball, true
	for k := range count {
		def.Position = aloft.Add(v(float64(k%100), float64(k/10_000), float64(k/100%100)).Scale(30))
		def.Velocity = v(20, 0, 3).Add(r.Direction().Scale(0.1))
		bodies = append(bodies, s.add(def))
	}
	return bodies
}

func TestAFlockIsOnlyIntegratedAndIsStillFound(t *testing.T) {
	s := sky(t, rigid.Config{})
	bodies := s.flock(300, rigid.BodyDef{Weightless: true})
	s.run(30)
	collided := 0
	s.run(300, func() {
		collided += s.Stats().Collided
		body := bodies[s.Tick()%300]
		hit := s.root.Raycast(s.get(body).Position.Add(v(0, 5, 0)), v(0, -1, 0), 10, collision.Filter{})
		require.InDelta(t, 4.5, hit.Distance, 1e-6)
	})
	assert.Zero(t, collided)
	assert.Equal(t, 300, s.Stats().Awake)

	// One that is pushed is looked at again, and its neighbours are not.
	require.NoError(t, s.AddImpulse(bodies[150], v(0, 1, 0)))
	s.run(5)
	assert.Equal(t, 1, s.Stats().Collided)
}

// A body that is woken in every tick is never ballistic, so a world of those is the model.
func TestBallisticBodiesMeetAllThatOrdinaryOnesDo(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	for seed := range uint64(6) {
		run := func(woken bool) (met []string, ends []physics.Motion, collided int) {
			s, r := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"bank": bank}}), rng.New(seed)
			require.NoError(t, s.SetWind(rigid.Wind{Velocity: v(3, 0, 0), Turbulence: 3}))
			var bodies []physics.Body
			for k := range 150 {
				def := rigid.BodyDef{Shape: ball, Position: aloft.Add(r.In(geom.Box{}.Grow(16))), Restitution: 0.5}
				def.Velocity, def.Weightless = aloft.Sub(def.Position).Scale(0.2).Add(r.Direction().Scale(4)), k%5 > 1
				switch k % 5 {
				case 0:
					def.Model, def.DragArea = "bank", 20
				case 1:
					def.GravityScale = r.Range(-0.3, 0.3)
				case 2:
					def.Spin, def.LinearDamping = r.Direction().Scale(3), 0.3
				}
				bodies = append(bodies, s.add(def))
			}
			s.kinematic(physics.KinematicDef{Shape: ball, Position: aloft.Add(v(-40, 0, 0)), Velocity: v(25, 0, 0)})
			s.run(150, func() {
				if collided += s.Stats().Collided; s.Tick() == 70 {
					s.put(0, 0, level(0), block(v(112, 1900, 0), v(113, 2100, 192)))
				}
				for k := 0; woken && k < len(bodies); k++ {
					require.NoError(t, s.Wake(bodies[k]))
				}
			})
			for _, e := range s.told(physics.ContactBegan) {
				a, b := e.Body.Owner().Index, e.Other.Owner.Index
				met = append(met, fmt.Sprint(e.Tick, min(a, b), max(a, b)))
			}
			for _, body := range bodies {
				ends = append(ends, s.get(body))
			}
			return met, ends, collided
		}
		wantMet, want, most := run(true)
		met, got, collided := run(false)
		require.Greater(t, len(wantMet), 10)
		require.ElementsMatch(t, wantMet, met, "seed %d", seed)
		for k := range want {
			require.Less(t, want[k].Position.Sub(got[k].Position).Len(), 0.005, "seed %d, body %d", seed, k)
		}
		assert.Less(t, collided, most*2/3)
	}
}

func TestABallisticBodyParksWhenTheGroundAheadGoes(t *testing.T) {
	s := flat(t)
	s.put(1, 0, level(0))
	body := s.add(rigid.BodyDef{Shape: ball, Position: v(150, 20, 50), Velocity: v(30, 0, 0), Weightless: true})
	s.run(75)
	require.Zero(t, s.Stats().Collided)
	s.retire(1)
	s.run(30)
	s.requireState(physics.Parked, body)
	assert.InDelta(t, 191.2, s.get(body).Position.X, 0.3)
	assert.Equal(t, 30.0, fixture.Must(body.Motion()).Velocity.X)
}

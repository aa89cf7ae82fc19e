package rigid_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func (s *stage) pace(ticks int) {
	d := s.Savings()
	d.StepTicks = ticks
	require.NoError(s.t, s.SetSavings(d))
}

func TestASlowerPaceLosesNoTimeAndNoForce(t *testing.T) {
	s, r := sky(t, rigid.Config{Models: map[string]rigid.ForceModel{"lift": lift}}), rng.New(2)
	falling := s.add(rigid.BodyDef{Shape: ball, Position: aloft, Decimatable: true})
	pushed := s.add(rigid.BodyDef{Shape: ball, Position: aloft.Add(v(0, 0, 50)), Mass: 2, Model: "lift"})
	sliding := s.add(rigid.BodyDef{Shape: crate, Position: v(10, 0.5, 10), Velocity: v(10, 0, 0)})
	s.put(0, 0, level(0))
	still := 0
	for range 300 {
		if r.Intn(10) == 0 {
			s.stride(r.Intn(5))
			s.pace(r.Intn(5))
		}
		before := s.get(pushed).Velocity
		require.NoError(t, s.AddForce(pushed, v(4, 0, 0)))
		if s.run(1); s.get(pushed).Velocity == before {
			still++
		}
	}
	s.stride(1)
	s.run(1)
	const seconds = 301 * dt
	assert.Greater(t, still, 60)
	s.near(aloft.Add(v(0, -g*seconds*seconds/2, 0)), s.get(falling).Position, 1e-6)
	s.near(v(10, 0, 0), s.get(pushed).Velocity, 1e-9)
	s.near(v(10+100/g, 0.5, 10), s.get(sliding).Position, 0.1)
}

func TestAtTheSlowestPaceStacksStandAndNothingTunnels(t *testing.T) {
	s := flat(t, block(v(100, 0, 0), v(100.05, 10, 192)))
	s.pace(4)
	var stack []physics.Body
	for k := range 8 {
		stack = append(stack, s.drop(crate, v(20, 0.5+float64(k), 20)))
	}
	bullet := s.add(rigid.BodyDef{Shape: ball, Position: v(60, 3, 60), Velocity: v(200, 0, 0)})
	dropped := s.drop(crate, v(40, 30, 40))
	s.run(300)
	s.requireState(physics.Asleep, append(stack, dropped)...)
	s.near(v(20, 7.5, 20), s.get(stack[7]).Position, 0.03)
	s.near(v(40, 0.5, 40), s.get(dropped).Position, 0.02)
	assert.Less(t, s.get(bullet).Position.X, 100.0)
}

func TestABodyIsDrawnSmoothlyBetweenLongSteps(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: ball, Position: v(20, 5, 20), Velocity: v(6, 0, 0), Weightless: true})
	s.pace(3)
	s.run(10)
	drawing, last := s.Drawing(), fixture.Must(body.Interpolated()).Position.X
	for range 100 {
		fixture.Must(s.Advance(10 * time.Millisecond))
		now, frame := fixture.Must(body.Interpolated()).Position.X, drawing.Latest().Transforms[0]
		require.InDelta(t, 0.06, now-last, 1e-9)
		require.InDelta(t, now, frame.Previous.Position.X+s.Alpha()*(frame.Current.Position.X-frame.Previous.Position.X), 1e-9)
		last = now
	}
}

func TestWhatIsSteeredOrCarriedKeepsTheFullPace(t *testing.T) {
	for name, add := range map[string]func(*stage){
		"a car": func(s *stage) {
			car := fixture.Must(s.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(90, 0.7, 20)}}))
			require.NoError(t, car.Drive(rigid.Controls{Throttle: 1}))
		},
		"a lift": func(s *stage) {
			s.kinematic(physics.KinematicDef{Shape: crate, Position: v(50, 2, 50), Velocity: v(0, 1, 0)})
			s.drop(crate, v(50, 3, 50))
		},
		"a character at a crate": func(s *stage) {
			s.add(rigid.BodyDef{Shape: crate, Position: v(51, 0.5, 50), Mass: 10})
			require.NoError(t, fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50, 0, 50)})).Move(v(1, 0, 0)))
		},
	} {
		end := func(pace int) geom.Vec3 {
			s := flat(t)
			add(s)
			witness := s.drop(ball, v(10, 50, 10))
			s.pace(pace)
			s.run(43)
			return s.get(witness).Position
		}
		assert.Equal(t, end(1), end(4), name)
	}
}

package ragdoll_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
)

func TestAPoseIsReadBackAsItWasSetButNeverStretched(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		r := s.add(s.human, s.striding(1, 1))
		s.requirePose(r, s.striding(1, 1), 1e-9, 1e-6)
		s.run(90)

		stretched := s.striding(3, 4)
		stretched[5].Position = stretched[5].Position.Scale(2)
		stretched[6].Rotation = geom.Quat{X: -3 * stretched[6].Rotation.X, Y: -3 * stretched[6].Rotation.Y, Z: -3 * stretched[6].Rotation.Z, W: -3 * stretched[6].Rotation.W}
		require.NoError(t, r.Set(ragdoll.Motion{Pose: stretched}))
		s.requirePose(r, s.striding(3, 4), 1e-9, 1e-6)
		s.run(10)
		_, angle := apart(s.striding(3, 4), fixture.Must(r.Pose(nil)))
		assert.Less(t, angle, 0.05, "it falls as it was set, with no kick from where it lay")
	})
}

func TestARagdollGoesOnAsItsAnimationWasGoing(t *testing.T) {
	eachUp(t, func(_ *testing.T, s *stage) {
		for i := range s.human {
			s.human[i].Friction = physics.None
		}
		const pace = 6 * physics.TickSeconds
		running := func(tick float64) []physics.Pose {
			pose := s.striding(3, 1+pace*tick)
			pose[0] = physics.Pose{Position: pose[0].Position.AddScaled(s.v(0, 0, 4), tick*physics.TickSeconds), Rotation: geom.AxisAngle(s.v(0, 1, 0), 0.02*tick)}
			return pose
		}
		r := fixture.Must(ragdoll.New(s.solver, ragdoll.Def{
			Skeleton: s.human,
			Motion:   ragdoll.Motion{Pose: running(0), Previous: running(-0.5), Elapsed: physics.TickSeconds / 2, Velocity: s.v(0, 9.81/2*physics.TickSeconds, 0)},
		}))
		s.run(1)
		distance, angle := apart(running(0), running(1))
		s.requirePose(r, running(1), distance/20, angle/4)
	})
}

func TestThePoseToDrawIsBetweenTheLastTwoTicks(t *testing.T) {
	eachUp(t, func(t *testing.T, s *stage) {
		r := fixture.Must(ragdoll.New(s.solver, ragdoll.Def{Skeleton: s.human, Motion: ragdoll.Motion{Pose: s.striding(3, 1), Previous: s.striding(2.9, 0.9)}}))
		before := fixture.Must(r.Pose(nil))
		require.Equal(t, 1, fixture.Must(s.Advance(time.Second/48)))
		drawn, after := fixture.Must(r.Interpolated(nil)), fixture.Must(r.Pose(nil))
		for i := range before {
			before[i] = physics.Pose{Position: before[i].Position.Scale(0.75).AddScaled(after[i].Position, 0.25), Rotation: before[i].Rotation.Nlerp(after[i].Rotation, 0.25)}
		}
		distance, angle := apart(before, drawn)
		assert.Less(t, distance+angle, 2e-3)
		distance, _ = apart(after, drawn)
		assert.Greater(t, distance, 0.05)
	})
}

package soak

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// meddler is a system that does something to each walker after every tick.
func meddler(t *testing.T, world *terrane.World, meddle func(*nav.System, physics.Character) error) {
	system := nav.Of(world)
	require.NoError(t, physics.AddSystem(world.Physics(), physics.SystemDef[struct{}]{Name: "meddler", Class: physics.Authoritative, Step: func() (err error) {
		for walker := range system.Walkers {
			err = errors.Join(err, meddle(system, walker))
		}
		return err
	}}))
}

func TestWalkersArriveAtEveryStop(t *testing.T) {
	for _, c := range plainReport(t).Checkpoints {
		assert.True(t, c.gate("arrival").Passed, c.Name)
	}
	assert.Equal(t, "6/6", plainReport(t).Checkpoints[0].gate("arrival").Figure)
}

func TestAMapWithNoGroundFailsOnArrival(t *testing.T) {
	config := upTo(1)
	config.Streaming, config.unpaced = streamer.Config{Workers: 2}, true
	config.tamper = during(1, func(s *session, frame int) {
		if frame == 1 {
			require.NoError(t, errors.Join(s.guide.ground.SetWithin([]geom.Box{}), s.world.Settle(t.Context())))
		}
	})
	arrival := mustRun(t, &plain{}, config).Checkpoints[0].gate("arrival")
	assert.Equal(t, []any{false, "0/0"}, []any{arrival.Passed, arrival.Figure})
}

func TestWalkersThatDoNotArriveFail(t *testing.T) {
	for name, meddle := range map[string]func(*nav.System, physics.Character) error{
		"held back": func(_ *nav.System, walker physics.Character) error { return walker.Move(geom.Vec3{}) },
		"stopped":   (*nav.System).Stop,
	} {
		config := upTo(1)
		config.tamper = during(1, func(s *session, frame int) {
			if frame == 0 {
				meddler(t, s.world, meddle)
			}
		})
		assert.Equal(t, []string{"arrival"}, failedGates(mustRun(t, &plain{}, config).Checkpoints[0]), name)
	}
}

func TestWithWorkersTheCrowdWalksToGoalsInTheTimedFrames(t *testing.T) {
	config, walkers := upTo(1), 0
	config.Streaming, config.unpaced = streamer.Config{Workers: 2}, true
	config.tamper = during(1, func(s *session, frame int) {
		if frame == 1 {
			require.NoError(t, s.world.Settle(t.Context()))
		}
		walkers = max(walkers, s.crowd.navigation.Stats().Walkers)
	})
	assert.True(t, mustRun(t, &plain{}, config).Checkpoints[0].gate("arrival").Passed)
	assert.Equal(t, 6, walkers)
}

func TestThereIsNoGateOnArrivalWhereNobodyCanBeSent(t *testing.T) {
	wandering, leaving := upTo(1), quick()
	wandering.Wander = true
	leaving.Route = []Stop{{At: geom.V(9, 9, 9), Waypoints: []geom.Vec3{geom.V(2000, 9, 9)}, Speed: 1000}}
	for _, config := range []Config{wandering, leaving} {
		report := mustRun(t, &plain{}, config)
		assert.Empty(t, report.Failures)
		assert.Zero(t, report.Checkpoints[0].gate("arrival"))
	}
}

package soak

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
)

func TestTheObserverDrivesAtTheSparseStops(t *testing.T) {
	for _, source := range []landblock.Source{demo.New(1), &plain{grid: landblock.Grid{Up: landblock.ZUp}}} {
		report := mustRun(t, source, quick())
		require.Empty(t, report.Failures)
		for i, c := range report.Checkpoints {
			if i%3 == 1 {
				assert.InDelta(t, driveSpeed*(dwellFrames-arrivalFrames)/physics.TickRate, c.DrivenMetres, 7, c.Name)
			} else {
				assert.Zero(t, c.DrivenMetres, c.Name)
			}
		}
	}
}

func TestTheDriveGateFailsIfTheVanStopsOrLosesItsLoad(t *testing.T) {
	for _, mishap := range []func(*van) error{
		func(v *van) error { return v.SetVelocity(geom.Vec3{}, geom.Vec3{}) },
		func(v *van) error {
			return v.cargo[0].SetPose(physics.Pose{Position: v.lane.start.Add(geom.V(0, 5, 0))})
		},
	} {
		config := quick()
		config.tamper = during(2, func(s *session, frame int) {
			if frame == 100 {
				require.NoError(t, mishap(s.van))
			}
		})
		assert.Equal(t, []string{"drive"}, failedGates(mustRun(t, &plain{}, config).Checkpoints[1]))
	}
}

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
	zUp := &plain{grid: landblock.Grid{Up: landblock.ZUp}}
	for _, report := range []*Report{plainReport(t), mustRun(t, demo.New(1), upTo(2)), mustRun(t, zUp, upTo(2))} {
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
		config := upTo(2)
		config.tamper = during(2, func(s *session, frame int) {
			if frame == 100 {
				require.NoError(t, mishap(s.van))
			}
		})
		assert.Equal(t, []string{"drive"}, failedGates(mustRun(t, &plain{}, config).Checkpoints[1]))
	}
}

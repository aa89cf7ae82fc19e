//go:build !race

// The race detector would take seconds over the heap, and this package shares nothing between goroutines.

package calibrate_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/inspect/calibrate"
	"github.com/terrane/terrane/physics/governor"
)

// clockOf is read twice for each step, and makes each take what cost says.
func clockOf(cost func(step int) time.Duration) func() time.Duration {
	var now time.Duration
	var reads int
	return func() time.Duration {
		now += cost(reads / 2)
		reads++
		return now
	}
}

func TestTheCapsFollowTheMedianStepAndTheBudgetsAreKept(t *testing.T) {
	base := governor.Tiers()[0]
	base.StepBudget = 10 * time.Millisecond
	result, err := calibrate.Measure(t.Context(), calibrate.Config{Base: base, Clock: clockOf(func(step int) time.Duration {
		if step%5 == 0 {
			return time.Second // the machine was busy
		}
		return 12 * time.Millisecond
	})})
	require.NoError(t, err)
	base.Name, base.Awake, base.Debris = "calibrated", 430, 215 // 6 ms is half a step of 864 bodies
	assert.Equal(t, calibrate.Result{Bodies: 864, Step: 12 * time.Millisecond, Tier: base}, result)
}

func TestAMeasurementFailsOnABadTierOrWhenCancelled(t *testing.T) {
	_, err := calibrate.Measure(t.Context(), calibrate.Config{Base: governor.Tier{Awake: -1}})
	require.ErrorContains(t, err, "Awake")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = calibrate.Measure(ctx, calibrate.Config{})
	assert.ErrorIs(t, err, context.Canceled)
}

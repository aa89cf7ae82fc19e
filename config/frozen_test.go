package config_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/config"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/streamer"
)

func TestAVersion1FileOpensWhole(t *testing.T) {
	c, err := config.Load("../testdata/v1/settings.toml")
	require.NoError(t, err)
	assert.Equal(t, streamer.Config{
		Budget:   streamer.Budget{Time: 1500 * time.Microsecond, HeldTime: 7 * time.Millisecond, Completions: 33, Bytes: 3 << 20},
		MaxBytes: 200 << 20,
	}, c.Streaming)

	tier := governor.Console()
	tier.StepBudget, tier.Debris, tier.Awake = 4500*time.Microsecond, 111, 222
	assert.Equal(t, governor.Config{
		Off: true, Tier: tier, InterestRadius: 500, Near: 50, Mid: 150, Far: 450, Floor: 0.5, SendRate: 20, ByteBudget: 9000,
		MaxAIStride: 6, MaxStride: 3, RadiusScale: 2.5, MinAltitude: 300, SlowAfter: 14 * time.Millisecond,
		Rules: []governor.Rule{
			{Name: "calm", Off: []string{governor.Turbulence}},
			{Name: "less", Set: map[string]float64{
				governor.DebrisShare: 0.1, governor.AwakeShare: 0.2, governor.RangeShare: 0.3, governor.StreamShare: 0.4, governor.StepTicks: 2,
			}},
		},
	}, c.Governor)
}

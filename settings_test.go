package terrane_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

func TestAGridMustAgreeWithTheSource(t *testing.T) {
	_, err := terrane.New(demo.New(1), terrane.Config{Grid: landblock.Grid{Size: 64}})
	require.ErrorIs(t, err, collision.ErrArgument)
	spawn(t, demo.New(1), terrane.Config{Grid: landblock.Grid{Size: landblock.DefaultSize}})
}

func TestConfigureRefusesWhatItCannotChange(t *testing.T) {
	opened := terrane.Config{Physics: physics.Config{Seed: 3}, Streaming: streamer.Config{Workers: 2}}
	w, _ := spawn(t, demo.New(1), opened)
	for name, change := range map[string]func(*terrane.Config){
		"Grid":        func(c *terrane.Config) { c.Grid.Size = 64 },
		"Physics":     func(c *terrane.Config) { c.Physics.Gravity = 1.6 },
		"Workers":     func(c *terrane.Config) { c.Streaming.Workers = 3 },
		"LoadTimeout": func(c *terrane.Config) { c.Streaming.LoadTimeout = time.Second },
		"Synchronous": func(c *terrane.Config) { c.Streaming.Synchronous = true },
		"Lockstep":    func(c *terrane.Config) { c.Streaming.Lockstep = 4 },
	} {
		config := w.Config()
		config.Streaming.Budget.Time = time.Millisecond
		change(&config)
		require.ErrorContains(t, w.Configure(config), name+" is fixed")
	}
	assert.Equal(t, 2*time.Millisecond, w.Config().Streaming.Budget.Time)
	assert.Equal(t, opened.Physics, w.Config().Physics)
	for _, config := range []terrane.Config{w.Config(), opened, {}} {
		assert.NoError(t, w.Configure(config))
	}
}

package play_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/examples/client/play"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

func TestThePlayerArrivesDrivesGetsOutWalksAndTravels(t *testing.T) {
	world, err := terrane.New(demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	require.NoError(t, err)
	defer world.Close()
	p, err := play.NewPlayer(world, geom.V(30432, 0, 5664))
	require.NoError(t, err)
	var camera play.Camera
	// hold gives an input for some frames, and returns where the player then is.
	hold := func(frames int, in play.Input) geom.Vec3 {
		for range frames {
			require.NoError(t, p.Act(in, camera.Yaw))
			require.NoError(t, world.Step())
			camera.Follow(world, p, time.Second/60)
		}
		at, _ := p.Body().Position()
		return at
	}

	assert.True(t, p.Waiting())
	start := hold(90, play.Input{})
	require.True(t, p.BesideCar())
	hold(1, play.Input{Door: true})
	require.Equal(t, play.Driving, p.State)
	assert.Greater(t, hold(120, play.Input{Forward: 1}).Z-start.Z, 8.0)

	car := hold(180, play.Input{Jump: true})
	feet := hold(1, play.Input{Door: true})
	require.Equal(t, play.Walking, p.State)
	assert.InDelta(t, 1.6, feet.Sub(car).Len(), 0.3)
	assert.InDelta(t, 7, hold(120, play.Input{Forward: -1}).Sub(feet).Len(), 1)
	hold(1, play.Input{Door: true})
	assert.Equal(t, play.Walking, p.State, "the car is out of reach")
	hold(1, play.Input{Recover: true})
	assert.True(t, p.BesideCar())

	require.NoError(t, p.Travel(geom.V(96, 0, 96)))
	assert.True(t, p.Waiting())
	assert.InDelta(t, 0, hold(90, play.Input{}).Sub(geom.V(96, 45, 96)).Len(), 0.1)
	assert.Greater(t, world.GroundHeight(camera.Eye).Distance, 0.3)
}

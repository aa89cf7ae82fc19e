package play_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// pilot plays the game by its inputs alone. In every frame it checks that nothing failed, and that the camera does not clip.
type pilot struct {
	*play.Game
	t *testing.T
	// nearest is the least distance that the camera has had.
	nearest float64
}

var nearPlane = shape.Sphere(0.31)

func begin(t *testing.T, source landblock.Source, saves store.Store) *pilot {
	var config kit.Config
	config.World.Streaming.Synchronous = true // so that every run is the same
	game, err := play.Open(source, saves, config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = game.World.Close() }) // a test may have closed it
	p := &pilot{Game: game, t: t}
	p.wait(2)
	p.nearest = math.Inf(1)
	return p
}

func (p *pilot) press(in play.Input) {
	p.t.Helper()
	require.NoError(p.t, p.Update(in, time.Second/60+1))
	require.Empty(p.t, p.Problems)
	eye, scenery := p.Camera.Eye, collision.Filter{Only: collision.Fixed}
	if p.World.OverlapAny(collision.Probe{Shape: nearPlane, Position: eye}, scenery).Status == collision.Hit ||
		p.World.RaycastAny(eye, p.Camera.Forward(), p.Camera.Distance, scenery).Status == collision.Hit {
		p.t.Fatalf("the camera clips at %.2f, with the player at %.2f", eye, p.Player.At())
	}
	p.nearest = min(p.nearest, p.Camera.Distance)
}

func (p *pilot) hold(seconds float64, in play.Input) {
	p.t.Helper()
	for range int(seconds * 60) {
		p.press(in)
	}
}

func (p *pilot) wait(seconds float64) {
	p.t.Helper()
	p.hold(seconds, play.Input{})
}

// face turns toward a place, and returns how far that is on the level.
func (p *pilot) face(x, z float64) float64 {
	dx, dz := x-p.Player.At().X, z-p.Player.At().Z
	p.Camera.Yaw = math.Atan2(dx, dz)
	return math.Hypot(dx, dz)
}

// walk goes straight through some places, each given as X and Z.
func (p *pilot) walk(places ...float64) {
	p.t.Helper()
	for ; len(places) > 0; places = places[2:] {
		for frames := 0; p.face(places[0], places[1]) > 0.15; frames++ {
			if frames > 20*60 {
				p.t.Fatalf("stuck at %.2f on the way to %v", p.Player.At(), places[:2])
			}
			p.press(play.Input{Forward: 1, Run: p.face(places[0], places[1]) > 2})
		}
	}
	p.wait(0.1)
}

// find returns the thing of the marker with a name, or nil.
func (p *pilot) find(name string) *play.Thing {
	for _, t := range p.Things {
		if t.ID == entity.IDOf(name) {
			return t
		}
	}
	return nil
}

func (p *pilot) footing() physics.Footing {
	footing, err := p.Player.Footing()
	require.NoError(p.t, err)
	return footing
}

// solid reports whether a static is at a place.
func (p *pilot) solid(at geom.Vec3) bool {
	return p.World.OverlapAny(collision.Probe{Shape: nearPlane, Position: at}, collision.Filter{Only: collision.Static}).Status == collision.Hit
}

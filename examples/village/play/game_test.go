package play_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
)

var use, ahead = play.Input{Use: true}, play.Input{Forward: 1}

func newGame(t *testing.T) *pilot { return begin(t, level.New(false), &store.Memory{}) }

func TestTheDoorOpensAndShutsAndTheCameraComesIndoors(t *testing.T) {
	p := newGame(t)
	p.walk(-5, -16)
	p.face(level.Home.X, level.Home.Z)
	p.hold(2, ahead)
	require.Greater(t, p.Player.At().X, -7.2, "the door is shut")
	p.press(use)
	p.wait(1.5)
	p.walk(-11, -16)
	assert.Equal(t, 1, p.Coins)
	p.hold(3, play.Input{Yaw: 0.04})
	assert.Less(t, p.nearest, 2.5)

	p.walk(-5.5, -16)
	p.press(use)
	p.wait(2)
	assert.InDelta(t, 0, p.find("front door").Body.At().Sub(geom.V(-7.1, 1.17, -16)).Len(), 0.03)
}

func TestTheLiftCarriesThePlayerAndDoesNotCrushThem(t *testing.T) {
	p := newGame(t)
	p.walk(0, -5, 4, -2, 7.5, 10, 7.5, 20, level.Lift.X, level.Lift.Z)
	p.press(use)
	p.wait(6)
	p.walk(12, 26.2)
	assert.InDelta(t, level.TowerHeight, p.Player.At().Y, 0.05)
	assert.Equal(t, 1, p.Coins)

	p.walk(12, 30, 8, 30, 8, 22.4, level.Lift.X, level.Lift.Z) // off the back, and round beneath it
	p.press(use)
	p.wait(9)
	assert.InDelta(t, level.TowerHeight, p.find("lift").Body.At().Y, 0.05)
	assert.InDelta(t, 0, p.Player.At().Y, 0.05)
}

func TestTheLadderLeadsUpAndDown(t *testing.T) {
	p := newGame(t)
	p.walk(-3, -3, level.Ladder.X, 7.5)
	p.face(level.Ladder.X, 20)
	p.hold(1.5, ahead)
	p.wait(1)
	require.Equal(t, physics.Climbing, p.footing().Mode)
	assert.Greater(t, p.Player.At().Y, 1.5, "it holds on")
	p.walk(level.Ladder.X, 10.8)
	assert.InDelta(t, level.LookoutHeight, p.Player.At().Y, 0.05)
	assert.Equal(t, 1, p.Coins)

	p.face(level.Ladder.X, 0)
	p.hold(1.5, ahead)
	assert.Equal(t, physics.Climbing, p.footing().Mode, "it does not fall")
	p.hold(2.5, ahead)
	assert.InDelta(t, 0, p.Player.At().Y, 0.1)
	assert.Equal(t, physics.OnFoot, p.footing().Mode)
}

func TestThePlayerRowsToTheIslandAndSwimsBack(t *testing.T) {
	p := newGame(t)
	p.walk(-3.5, -3, -3.5, 22, -16.5, 22, -16.5, 24.2)
	require.Equal(t, "row", p.Prompt())
	p.press(use)
	p.hold(9, ahead)
	assert.Less(t, p.Player.At().X, -27.0)
	require.Equal(t, "stop rowing", p.Prompt())
	p.press(use)
	p.walk(level.Island.X, level.Island.Z)
	assert.Equal(t, 1, p.Coins)

	p.walk(-30, 16)
	assert.True(t, p.footing().Swimming)
	p.walk(-20, 5)
	assert.Zero(t, p.footing().Depth)
}

func TestVillagersVisitHousesAndGoRoundWhatIsBuilt(t *testing.T) {
	p := newGame(t)
	villager := p.find("villager 1")
	// tour follows the villager to every house, and reports whether it crossed the place of the wall.
	tour := func() (crossed bool) {
		visited := map[geom.Vec3]bool{}
		for frames := 0; len(visited) < len(level.Houses); frames++ {
			at := villager.Body.At()
			require.Less(t, frames, 150*60, "at %.1f", at)
			p.press(play.Input{})
			crossed = crossed || math.Abs(at.X+7) < 0.5 && math.Abs(at.Z+3) < 3.5
			for _, house := range level.Houses {
				if at.Sub(house).Len() < 2 {
					visited[house] = true
				}
			}
		}
		return crossed
	}
	require.True(t, tour())

	p.walk(-3, -6)
	for z := -6.0; z <= 0; z++ { // a wall across the way to the first house
		p.walk(-5.2, z)
		p.face(-20, z)
		for tries := 0; !p.solid(geom.V(-7, 0.5, z)); tries++ { // someone may be in the way
			require.Less(t, tries, 600)
			p.press(play.Input{Build: true})
		}
	}
	p.walk(-3, -6, level.Start.X, level.Start.Z)
	assert.False(t, tour())

	p.walk(-3, -6, -5.2, -6)
	p.face(-20, -6)
	p.press(play.Input{Demolish: true})
	assert.False(t, p.solid(geom.V(-7, 0.5, -6)))
}

func TestAPlayerWhoFallsOffTheMapIsPutBack(t *testing.T) {
	p := newGame(t)
	require.NoError(t, p.Player.SetPose(physics.Pose{Position: geom.V(195, 0, 0)}))
	p.wait(4)
	assert.InDelta(t, 0, p.Player.At().Sub(level.Start).Len(), 0.1)
}

func TestAllThatWasDoneOutlastsARestartAndAPatch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "village.save")
	session := func(patched bool, playing func(*pilot)) {
		file, err := boltstore.Open(path)
		require.NoError(t, err)
		defer file.Close()
		p := begin(t, level.New(patched), file)
		playing(p)
		require.NoError(t, p.World.Close())
	}
	var dummy, left geom.Vec3
	session(false, func(p *pilot) {
		p.walk(-5.5, -16)
		p.press(use) // the door
		p.walk(1, -13)
		p.face(1, -20)
		p.press(play.Input{Build: true})
		p.walk(2.5, -7, -2.5, -8) // over a coin
		require.Greater(t, p.find("straw man").Body.At().Y, 0.8)
		p.press(use)

		p.walk(4, -4, 8, 1.2, 26, 1.2, 26, 19)
		p.face(26, 30)
		p.hold(2, ahead)
		require.Less(t, p.Player.At().Z, 24.0, "the wall is whole")
		p.walk(26, 19)
		p.face(26, 30)
		p.press(play.Input{Throw: true})
		p.wait(4)
		p.walk(level.Vault.X, level.Vault.Z)
		require.InDelta(t, level.Vault.Y, p.Player.At().Y, 0.3, "it is down in the dungeon")
		require.Equal(t, 2, p.Coins)
		dummy, left = p.find("straw man").Body.At(), p.Player.At()
		require.Less(t, dummy.Y, 0.4)
	})
	for _, patched := range []bool{false, true} {
		session(patched, func(p *pilot) {
			assert.InDelta(t, 0, p.Player.At().Sub(left).Len(), 0.2)
			assert.Equal(t, 2, p.Coins)
			assert.Nil(t, p.find("road coin"))
			assert.NotNil(t, p.find("tower coin"))
			assert.InDelta(t, 0, p.find("straw man").Body.At().Sub(dummy).Len(), 0.05)
			assert.Less(t, p.find("front door").Body.At().X, -7.6)
			assert.True(t, p.solid(geom.V(1, 0.5, -15)))
			p.walk(26, 19, level.Vault.X, level.Vault.Z) // through the hole

			lying := 0
			for _, thing := range p.Things {
				if thing.Kind == "coin" {
					lying++
				}
			}
			assert.Equal(t, level.New(patched).Coins(), p.Coins+lying)
			assert.Equal(t, patched, p.find("mound coin") != nil)
			assert.Equal(t, patched, p.find("crate 3").Body.At().Y > 2, "the crate is on top of the mound")
		})
	}
}

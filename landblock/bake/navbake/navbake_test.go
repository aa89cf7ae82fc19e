package navbake

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

var wide = nav.MapDef{Character: physics.CharacterDef{Radius: 0.8, StepUp: physics.None}, MaxDrop: 2}

// yard is four landblocks of bumpy ground, high up, with crates on it and a pond. Some crates cross the borders.
func yard(t *testing.T, up landblock.Axis) *bake.Scene {
	random, grid := rng.New(1), landblock.Grid{Size: 32, Up: up}
	heights := make([]byte, 2*17*17)
	for i := 0; i < len(heights); i += 2 {
		heights[i] = byte(random.Intn(100))
	}
	file := filepath.Join(t.TempDir(), "yard.raw")
	require.NoError(t, os.WriteFile(file, heights, 0o600))
	scene := &bake.Scene{Grid: grid, Terrain: &bake.Terrain{File: file, HeightReading: bake.HeightReading{Spacing: 4, Scale: 0.01, Offset: 100}}}
	if up == landblock.ZUp {
		scene.Terrain.Position.Y = 64
	}
	for range 40 {
		scene.Instances = append(scene.Instances, bake.Instance{
			Box: geom.V(1, 0.5, 2), Position: grid.Point(random.Range(3, 61), random.Range(3, 61), 0), Rotation: random.Rotation(), OnGround: true,
		})
	}
	scene.Water = []bake.Water{{Position: grid.Point(32, 20, 100), Box: grid.Point(6, 6, 1.5)}}
	return scene
}

// mapOf returns the hash of an agent's mesh over a pack, and the allocations that making its tiles took.
func mapOf(t *testing.T, source *pack.Pack, agent nav.MapDef) (hash, allocations uint64) {
	world := fixture.Must(terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	defer world.Close()
	require.NoError(t, water.Attach(world.Physics()))
	system := fixture.Must(nav.Attach(world, nav.Config{}))
	fixture.Must(world.Streamer().Pin(geom.BoxAround(world.Grid().Point(32, 32, 0), geom.V(60, 60, 60)), landblock.Near))
	require.NoError(t, world.Settle(t.Context()))
	ground := fixture.Must(system.AddMap(agent))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, system.Settle(t.Context()))
	runtime.ReadMemStats(&after)
	return ground.Mesh().Hash(), after.TotalAlloc - before.TotalAlloc
}

func TestBakedTilesGiveTheSameMeshWithoutBeingBuilt(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
		scene, folder := yard(t, up), t.TempDir()
		open := func(name string, workers int, agents ...nav.MapDef) *pack.Pack {
			fixture.Must(Bake(t.Context(), scene, filepath.Join(folder, name), bake.Config{Workers: workers}, agents...))
			source := fixture.Must(pack.Open(filepath.Join(folder, name)))
			t.Cleanup(func() { assert.NoError(t, source.Close()) })
			return source
		}
		bare := open("bare.pack", 1)
		scene.Agents = []bake.Agent{{Radius: 0.8, StepUp: physics.None, MaxDrop: 2}}
		tiled := open("tiled.pack", 1, nav.MapDef{})
		assert.Equal(t, tiled.ContentHash(), open("again.pack", 3, nav.MapDef{}).ContentHash(), "with more workers")
		assert.Equal(t, bare.Fingerprint().Data, tiled.Fingerprint().Data, "a saved game takes it for the same world")
		assert.Len(t, fixture.Must(os.ReadDir(folder)), 3, "no draft is left")

		for _, agent := range []nav.MapDef{{}, wide} {
			want, built := mapOf(t, bare, agent)
			got, read := mapOf(t, tiled, agent)
			assert.Equal(t, want, got)
			assert.Less(t, read, built/4, "bytes allocated")
			t.Log(read, built)
		}
		other := nav.MapDef{Character: physics.CharacterDef{Radius: 0.7}}
		want, _ := mapOf(t, bare, other)
		got, _ := mapOf(t, tiled, other)
		assert.Equal(t, want, got, "an agent that was not baked")

		path := filepath.Join(folder, "twice.pack")
		_, err := FromSource(t.Context(), tiled, path, bake.Config{}, wide, nav.MapDef{})
		assert.NoError(t, err, "new tiles take the place of the old")
	}
}

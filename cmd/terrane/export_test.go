package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/landblock/pack"
)

func TestAnExportBakesBackIntoTheSameWorld(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, line := range []string{"export --at 38400,38400 --radius 100 -o a.obj", "bake a.obj -o a.pack"} {
		var said strings.Builder
		require.Zero(t, execute(strings.Fields(line), &streams{ctx: t.Context(), out: &said, err: &said}), said.String())
	}
	baked := fixture.Must(pack.Open("a.pack"))
	defer baked.Close()
	region := geom.BoxAround(geom.V(38400, 500, 38400), geom.V(99, 0, 99))
	original, again := fixture.Must(loadRegion(demo.New(demoSeed), region.Grow(1))), fixture.Must(loadRegion(baked, region.Grow(1)))
	defer original.Close()
	defer again.Close()
	random, statics := rng.New(1), 0
	for range 20000 {
		from, down := random.In(region), geom.V(0, -1, 0)
		want, got := original.Raycast(from, down, 1000, collision.Filter{}), again.Raycast(from, down, 1000, collision.Filter{})
		require.Equal(t, want.Status, got.Status)
		if static, ok := original.Record(want.Thing.Landblock).Static(want.Thing.Key); ok {
			if statics++; static.Shape.Radius() > 0 {
				require.Greater(t, got.Distance, want.Distance-0.01, "facets lie inside a round shape")
				continue
			}
		}
		require.InDelta(t, want.Distance, got.Distance, 0.01, "from %v", from)
	}
	assert.Greater(t, statics, 20)
}

func TestAnExportHasTheMeshOfItsAgent(t *testing.T) {
	t.Chdir(t.TempDir())
	scene := "landblock_size = 32\n[[instance]]\nbox = [8, 1, 8]\nposition = [16, -1, 16]\n[[instance]]\nbox = [0.7, 1, 0.7]\nposition = [16, 1, 16]\n"
	require.NoError(t, os.WriteFile("a.toml", []byte(scene), 0o600))
	run := func(line string) {
		var said strings.Builder
		require.Zero(t, execute(strings.Fields(line), &streams{ctx: t.Context(), out: &said, err: &said}), said.String())
	}
	export := func(flags string) string {
		run("export a.pack --at 16,16 --radius 12 -o a.obj --kinds navigation,link " + flags)
		return string(fixture.Must(os.ReadFile("a.obj")))
	}
	run("bake a.toml -o a.pack")
	plain := export("")
	assert.Contains(t, plain, "o navigation_0_0\n")
	assert.NotContains(t, plain, "o link")
	assert.NotContains(t, plain, "o static")
	assert.Contains(t, export("--max-drop 3"), "o link_0_0_0\n")
	assert.NotEqual(t, plain, export("--agent-radius 0.8"))
	run("bake a.toml -o a.pack --navigation")
	assert.Equal(t, plain, export(""))
}

func TestExportNamesWhatIsWrongAndWritesNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.obj")
	for _, c := range []struct {
		line   string
		status int
		says   string
	}{
		{"--at 1", 2, "two numbers"},
		{"--at 1,2 --radius 0", 2, "--radius"},
		{"--at 1,2 --kinds trees", 2, "terrain"},
		{"--at 1,2 --radius 1 --kinds link --step-up -1", 2, "--step-up"},
		{"--at 1,2 --radius 1 --kinds navigation --agent-height 0.1", 2, "height"},
		{"--at NaN,2", 1, "finite"},
		{"--at -90000,2", 1, "nothing to write within 96 m"},
		{"empty --at 1,2", 1, "nothing to write"},
	} {
		var said strings.Builder
		assert.Equal(t, c.status, execute(append(strings.Fields("export "+c.line), "-o", file), &streams{ctx: t.Context(), out: &said, err: &said}), c.line)
		assert.Contains(t, said.String(), c.says)
		assert.NoFileExists(t, file)
	}
}

package bake

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

func TestMistakesInWaterAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[[water]]\nposition = [1, 2, 3]":                     "line 2: water: its box must be",
		"[[water]]\nbox = [1, 1, 1]\ndensity = -5":            "line 2: water: the density must be",
		"[[water]]\nbox = [1, 1, 1]\ndry = true\ndensity = 9": "line 2: water: it is dry",
		"[[water]]\nbox = [1e6, 1, 1e6]":                      "or use a sea",
		"[sea]\nlevel = nan":                                  "line 2: sea: the level must be",
		"[sea]\ncurrent = [1, 2]":                             "line 2: sea: current must be a list of 3",
		"[[water]]\nbox = [1, 1, 1]\nrotation = [0, 0, 0, 1]": `unknown key "water.rotation"`,
	} {
		_, err := parseScene("s.toml", strings.NewReader("\n"+text), Reading{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAPlacedLayerIsInTheFarPartTheManifestsAndTheVisitors(t *testing.T) {
	for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
		grid, home, host := landblock.Grid{Size: 32, Up: up}, landblock.ID{I: 2, J: 5}, landblock.ID{I: 3, J: 5}
		fog := landblock.DataLayer{Name: "fog", Encoded: "thick", Bounds: geom.Box{Min: grid.Point(1, 1, 40), Max: grid.Point(40, 9, 50)}}
		scene := Scene{Grid: grid, DataLayers: map[landblock.ID][]landblock.DataLayer{home: {fog}}, Sea: &landblock.Sea{Level: 3}}
		path := filepath.Join(t.TempDir(), "fog.pack")
		fixture.Must(scene.Bake(context.Background(), path, Config{}))
		p := fixture.Must(pack.Open(path))

		assert.Equal(t, scene.Sea, p.Layout().Sea)
		assert.Equal(t, []landblock.DataLayer{fog}, fixture.Must(p.Load(context.Background(), home, landblock.Far)).DataLayers)
		assert.InDelta(t, 50, p.Manifest(host).High, 0.01)
		visitors := fixture.Must(p.Load(context.Background(), host, landblock.Far)).Visitors
		require.Len(t, visitors, 1)
		assert.InDelta(t, 0, visitors[0].Bounds.Max.Sub(grid.Point(8, 9, 50)).Len(), 0.01)
		require.NoError(t, p.Close())
	}
}

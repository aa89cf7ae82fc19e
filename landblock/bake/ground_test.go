package bake

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

func level(height float64) func(_, _ int) float64 { return func(_, _ int) float64 { return height } }

func TestFeetBecomeMetresUnlessTheUserGivesTheScale(t *testing.T) {
	file := folder(t, "a.asc", asc(21, 21, 10, level(100)), "a.prj", `PROJCS["x",UNIT["Foot",0.3048]],VERTCS["y",UNIT["Foot",0.3048]]`)
	for _, c := range []struct {
		reading      HeightReading
		side, height float64
		note         string
	}{
		{HeightReading{}, 60.96, 30.48, "converted to metres"},
		{HeightReading{Scale: 0.3048, Offset: 1}, 60.96, 31.48, "cells are in feet"},
		{HeightReading{Scale: 2}, 60.96, 200, "takes the place of the 0.3048"},
		{HeightReading{Spacing: 3}, 60, 100, "give --height-scale 0.3048 too"},
	} {
		w := bakeScene(t, &Scene{Terrain: &Terrain{File: file, HeightReading: c.reading}})
		assert.InDelta(t, c.side, w.Bounds.Max.X, 1.6, "the rim may lose one quad")
		assert.InDelta(t, c.height, w.Bounds.Max.Y, 1e-4)
		assert.Contains(t, strings.Join(w.Notes, "\n"), c.note)
	}
}

func TestDepthsLieBeneathZero(t *testing.T) {
	for prj, height := range map[string]float64{
		"EPSG:32631+5715": -100, "EPSG:32631+5714": 100,
		`PROJCS["x",UNIT["metre",1]],VERT_CS["y",UNIT["metre",1],AXIS["Depth",DOWN]]`:             -100,
		`PROJCS["x",UNIT["metre",1]],VERTCS["y",PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]`: -30.48,
	} {
		w := bakeScene(t, &Scene{Terrain: &Terrain{File: folder(t, "a.asc", asc(21, 21, 10, level(100)), "a.prj", prj)}})
		assert.InDelta(t, height, w.Bounds.Max.Y, 1e-4, prj)
	}
}

func TestHeightsThatNoGroundHasNeedAScale(t *testing.T) {
	scene := &Scene{Terrain: &Terrain{File: folder(t, "a.asc", asc(2, 2, 8, level(14000)))}}
	_, err := scene.Bake(t.Context(), filepath.Join(t.TempDir(), "w.pack"), Config{})
	assert.ErrorContains(t, err, "a.asc: its heights run from 14000 to 14000 m, which no ground does: they may be in feet")
	assert.ErrorContains(t, err, "--height-scale 1 takes them as they are")

	info, err := DescribeTerrain(scene.Terrain.File, HeightReading{})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(info.Notes, "\n"), "no ground")

	scene.Terrain.Scale = 1
	assert.InDelta(t, 14000, bakeScene(t, scene).Bounds.Max.Y, 0)
}

func TestSeveralHeightMapsBakeAsTheWholeWould(t *testing.T) {
	// part returns the columns of a sloping map from first on, with step times its cell size.
	part := func(first, width, step int) string {
		text := asc(width/step, 12/step, float64(2*step), func(col, row int) float64 { return slope(first+col*step+step/2, row*step+step/2) })
		return strings.Replace(text, "500000", fmt.Sprint(500000+2*first), 1)
	}
	for _, up := range bothAxes {
		grid := landblock.Grid{Size: 16, Up: up}
		want := bakeScene(t, &Scene{Grid: grid, Terrain: &Terrain{File: folder(t, "a.asc", part(0, 21, 1))}})
		for _, step := range []int{1, 3} {
			dir := filepath.Dir(folder(t, "w.asc", part(0, 9, step), "e.asc", part(9, 12, 1), "s.toml", "[terrain]\nfile = ['e.asc', 'w.asc']"))
			for _, inputs := range [][]string{{filepath.Join(dir, "s.toml")}, {filepath.Join(dir, "w.asc"), filepath.Join(dir, "e.asc")}} {
				scene, err := Gather(inputs, Reading{})
				require.NoError(t, err)
				scene.Grid = grid
				got := bakeScene(t, scene)
				require.Len(t, got.blocks, len(want.blocks))
				for id, c := range want.blocks {
					assert.Equal(t, fmt.Sprint(c.Terrain.Heights), fmt.Sprint(got.blocks[id].Terrain.Heights))
				}
			}
		}
	}
}

func TestAThingStandsOnEitherOfTwoMaps(t *testing.T) {
	east := strings.Replace(asc(4, 4, 2, level(7)), "500000", "500008", 1)
	dir := filepath.Dir(folder(t, "w.asc", asc(4, 4, 2, level(3)), "e.asc", east))
	w := bakeScene(t, &Scene{
		Terrain:   &Terrain{Files: []string{filepath.Join(dir, "w.asc"), filepath.Join(dir, "e.asc")}},
		Instances: []Instance{{Box: geom.V(1, 10, 1), Position: geom.V(7, 0, 3), OnGround: true}},
	})
	assert.InDelta(t, 5+10, w.Bounds.Max.Y, 1e-4, "half way up the quad between them")
}

func TestASceneNamesAFaultInItsListOfMaps(t *testing.T) {
	for text, want := range map[string]string{"[]": "it needs a file", "['a.asc', 3]": "a path or a list of paths, not 3", "['a.asc', '']": "list of paths"} {
		_, err := Gather([]string{folder(t, "s.toml", "[terrain]\nfile = "+text)}, Reading{})
		assert.ErrorContains(t, err, "line 1: terrain: ")
		assert.ErrorContains(t, err, want)
	}
}

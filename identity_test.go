package terrane_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/store"
)

// island is acres with an end.
type island struct {
	acres
	from float64
}

func (a island) Layout() landblock.Layout {
	return landblock.Layout{Grid: a.grid, Bounds: geom.Box{Min: geom.V(a.from, -30, 0), Max: geom.V(a.from+500, 30, 500)}}
}

func TestAnotherWorldsStoreIsRefusedByName(t *testing.T) {
	type world struct {
		source landblock.Source
		name   string
	}
	for _, c := range []struct {
		saved, opened world
		says          string
	}{
		{world{demo.New(1), ""}, world{demo.New(2), ""}, `saved by "demo 1" (landblocks of 192 m, y up`},
		{world{savedAcres, "north"}, world{savedAcres, "south"}, `and this is "south"`},
		{world{savedAcres, ""}, world{acres{landblock.Grid{Size: 32}}, ""}, "32 m"},
		{world{savedAcres, ""}, world{acres{landblock.Grid{Size: acreSide, Up: landblock.ZUp}}, ""}, "z up"},
		{world{island{savedAcres, 0}, ""}, world{island{savedAcres, 1600}, ""}, "from [100,0]"},
		{world{island{savedAcres, 0}, ""}, world{island{savedAcres, 160}, ""}, ""},
	} {
		disk := new(store.Memory)
		w := fixture.Must(terrane.Open(c.saved.source, disk, terrane.Config{Name: c.saved.name}))
		require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Close()))
		w, err := terrane.Open(c.opened.source, disk, terrane.Config{Name: c.opened.name})
		if c.says == "" {
			require.NoError(t, errors.Join(err, w.Close()))
			continue
		}
		require.ErrorIs(t, err, terrane.ErrOtherWorld)
		assert.ErrorContains(t, err, c.says)
	}
}

// plan is what a test bakes. Its files have the same names in every world.
type plan struct {
	name string
	// ground gives side × side heights, 8 m apart.
	ground func(col, row float64) float64
	side   int
	things []bake.Instance
	// level is the height of each vertex of a strip of triangles.
	level func(vertex float64) float64
}

func (p plan) bake(t *testing.T) landblock.Source {
	t.Helper()
	dir := t.TempDir()
	scene := bake.Scene{Name: p.name, Grid: landblock.Grid{Size: 64}, Instances: p.things}
	write := func(name string, text *strings.Builder) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o600))
		return filepath.Join(dir, name)
	}
	if side, text := max(p.side, 33), new(strings.Builder); p.ground != nil {
		fmt.Fprintf(text, "ncols %d\nnrows %[1]d\nxllcorner 500000\nyllcorner 500000\ncellsize 8\n", side)
		for i := range side * side {
			fmt.Fprintf(text, "%.3f\n", p.ground(float64(i%side), float64(i/side)))
		}
		scene.Terrain = &bake.Terrain{File: write("ground.asc", text)}
	}
	if text := new(strings.Builder); p.level != nil {
		for i := range 200 {
			if fmt.Fprintf(text, "v %d %.3f %d\n", i/2, p.level(float64(i)), i%2*9); i >= 2 {
				fmt.Fprintln(text, "f -3 -2 -1")
			}
		}
		scene.Instances = append(scene.Instances, bake.Instance{File: write("level.obj", text)})
	}
	fixture.Must(scene.Bake(t.Context(), filepath.Join(dir, "world.pack"), bake.Config{}))
	source := fixture.Must(pack.Open(filepath.Join(dir, "world.pack")))
	t.Cleanup(func() { _ = source.Close() })
	return source
}

func saveIn(t *testing.T, disk store.Store, source landblock.Source, config terrane.Config) error {
	t.Helper()
	w, err := terrane.Open(source, disk, config)
	if err == nil {
		require.NoError(t, errors.Join(w.Saver().Save().Wait(t.Context()), w.Close()))
	}
	return err
}

func TestAStoreTellsAPatchOfItsPackFromAnotherWorld(t *testing.T) {
	type relief = func(col, row float64) float64
	noise := func(seed uint64, col, row float64) float64 {
		dice := rng.New(seed, uint64(col), uint64(row))
		return dice.Range(-1, 1)
	}
	level := func(height float64) relief { return func(_, _ float64) float64 { return height } }
	// An isle stands in a level sea.
	isle := func(seed uint64, radius float64) relief {
		return func(col, row float64) float64 {
			return max(0, 1-math.Hypot(col-16, row-16)/radius) * (40 + 15*noise(seed, col/2, row/2))
		}
	}
	hills := isle(1, 20)
	huts := func(size float64, id uint64, places ...float64) (all []bake.Instance) {
		for i, x := range places {
			all = append(all, bake.Instance{Box: geom.V(size, 2, size), Position: geom.V(x, 2, 100), ID: id * uint64(i+1), OnGround: true})
		}
		return all
	}
	ramp := func(vertex float64) float64 { return noise(3, vertex, 0) }
	for name, c := range map[string]struct {
		saved, opened plan
		same          bool
	}{
		"baked again":            {plan{ground: hills}, plan{ground: hills}, true},
		"raised, with new huts":  {plan{ground: hills, things: huts(2, 0, 50)}, plan{ground: func(c, r float64) float64 { return hills(c, r) + 3 }, things: huts(3, 0, 70)}, true},
		"steeper and weathered":  {plan{ground: hills}, plan{ground: func(c, r float64) float64 { return 1.5*hills(c, r) + noise(2, c, r)/2 }}, true},
		"a third dug away":       {plan{ground: hills}, plan{ground: func(c, r float64) float64 { return hills(c, r) * min(1, math.Floor(c/11)) }}, true},
		"grown fourfold":         {plan{ground: hills}, plan{ground: hills, side: 65}, true},
		"new hills, same huts":   {plan{ground: hills, things: huts(2, 0, 50, 60, 70)}, plan{ground: isle(2, 20), things: huts(2, 0, 50, 60, 90, 99)}, true},
		"a plain's hut moved":    {plan{ground: level(0), things: huts(2, 7, 50)}, plan{ground: level(1), things: huts(2, 7, 70)}, true},
		"a plain's hut resized":  {plan{ground: level(0), things: huts(2, 7, 50)}, plan{ground: level(1), things: huts(3, 7, 50)}, true},
		"a plain's hut removed":  {plan{ground: level(0), things: huts(2, 7, 50)}, plan{ground: level(1)}, true},
		"a level edited":         {plan{level: ramp}, plan{level: func(v float64) float64 { return 5 + ramp(min(v, 170)) }}, true},
		"given a name":           {plan{ground: hills}, plan{name: "isle", ground: hills}, true},
		"named, and all changed": {plan{name: "isle", ground: hills}, plan{name: "isle", level: ramp}, true},

		"another isle":              {plan{ground: hills}, plan{ground: isle(2, 20)}, false},
		"another islet":             {plan{ground: isle(1, 5)}, plan{ground: isle(2, 5)}, false},
		"another isle, same ids":    {plan{ground: hills, things: huts(2, 1, 50, 60)}, plan{ground: isle(2, 20), things: huts(2, 1, 80, 90)}, false},
		"an isle for a plain":       {plan{ground: level(0)}, plan{ground: hills}, false},
		"a plain for an isle":       {plan{ground: hills}, plan{ground: level(0)}, false},
		"a larger plain":            {plan{ground: level(0)}, plan{ground: level(0), side: 41}, false},
		"a plain with other huts":   {plan{ground: level(0), things: huts(2, 1, 50, 60)}, plan{ground: level(0), things: huts(3, 1, 80, 90)}, false},
		"another level":             {plan{level: ramp}, plan{level: func(v float64) float64 { return noise(4, v, 0) }}, false},
		"another world with a name": {plan{ground: hills}, plan{name: "moor", ground: isle(2, 20)}, false},
		"another name":              {plan{name: "isle", ground: hills}, plan{name: "moor", ground: hills}, false},
		"its name taken away":       {plan{name: "isle", ground: hills}, plan{ground: hills}, false},
	} {
		disk, opened := new(store.Memory), c.opened.bake(t)
		require.NoError(t, saveIn(t, disk, c.saved.bake(t), terrane.Config{}))
		if err := saveIn(t, disk, opened, terrane.Config{}); c.same {
			assert.NoError(t, err, name)
		} else if assert.ErrorIs(t, err, terrane.ErrOtherWorld, name) {
			assert.Regexp(t, `saved by .* in world.pack .* this is .* in world.pack .* Config.AdoptStore`, err.Error())
			require.NoError(t, saveIn(t, disk, opened, terrane.Config{AdoptStore: true}), name)
			require.NoError(t, saveIn(t, disk, opened, terrane.Config{}), name)
		}
	}
}

func TestAPackOfVersion1IsKnownByItsBounds(t *testing.T) {
	old := fixture.Must(pack.Open("testdata/v1/hill.pack"))
	defer old.Close()
	boxed := func(bounds geom.Box) landblock.Source {
		path := filepath.Join(t.TempDir(), "new.pack")
		scene := bake.Scene{Grid: old.Layout().Grid, Instances: []bake.Instance{{Box: bounds.Half(), Position: bounds.Centre()}}}
		fixture.Must(scene.Bake(t.Context(), path, bake.Config{}))
		source := fixture.Must(pack.Open(path))
		t.Cleanup(func() { _ = source.Close() })
		return source
	}
	disk, bounds := new(store.Memory), fixture.Must(old.Verify(t.Context())).Bounds
	require.NoError(t, saveIn(t, disk, old, terrane.Config{}))
	require.NoError(t, saveIn(t, disk, old, terrane.Config{}))
	require.ErrorIs(t, saveIn(t, disk, boxed(bounds.Grow(1)), terrane.Config{}), terrane.ErrOtherWorld)
	require.NoError(t, saveIn(t, disk, boxed(bounds), terrane.Config{}))
	require.ErrorContains(t, saveIn(t, disk, acres{landblock.Grid{Size: 32}}, terrane.Config{AdoptStore: true}), "the same landblock size and up axis")
}

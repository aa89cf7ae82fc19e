package bake

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/atomicfile"
	"github.com/terrane/terrane/internal/fingerprint"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Config says how to go about baking. It does not change the pack. The zero value works.
type Config struct {
	// Workers is the number of goroutines. 0 means one for each CPU.
	Workers int
	// Progress, if set, is called often, on the goroutine that called Bake, with how far a stage has come.
	Progress func(stage string, done, total int)
}

// Report says what went into a pack.
type Report struct {
	// Landblocks counts the columns that are not empty, and Shapes the distinct shapes.
	Landblocks, Statics, Shapes, Cells, Portals int
	// Buildings counts the pieces of their shells, which are not among the Statics.
	Buildings int
	// Markers counts the spawn markers and the triggers.
	Markers int
	// Bounds is the least box that holds the content. It is empty if there is none.
	Bounds geom.Box
	Bytes  int64
	// Notes say what was assumed, changed or left out, one line each.
	Notes []string
}

// maxWorkers bounds the memory that compressors take.
const maxWorkers = 256

// Bake reads the scene's files and writes a pack at path. The pack appears whole or not at all: after an error,
// or once ctx ends, whatever was at path is still there.
func (s *Scene) Bake(ctx context.Context, path string, config Config) (Report, error) {
	return s.replace(path, config, func(b *baker) error { return b.bake(ctx) })
}

// replace checks the scene, and has fill write a pack of it in place of the file at path.
func (s *Scene) replace(path string, config Config, fill func(*baker) error) (Report, error) {
	if config.Workers < 0 {
		return Report{}, usage(fmt.Errorf("the number of workers must not be negative, as %d is", config.Workers))
	}
	if KindOf(path) != KindUnknown {
		return Report{}, usage(fmt.Errorf("the output %s has the name of a source file: call it WORLD.pack", path))
	}
	if err := s.validate(); err != nil {
		return Report{}, err
	}
	var report Report
	err := atomicfile.Replace(path, func(file io.WriterAt) (err error) {
		report, err = s.write(file, config, fill)
		return err
	})
	return report, err
}

// write takes a scene that is valid.
func (s *Scene) write(file io.WriterAt, config Config, fill func(*baker) error) (_ Report, err error) {
	b := baker{
		scene: s, grid: s.Grid, workers: min(cmp.Or(config.Workers, runtime.GOMAXPROCS(0)), maxWorkers), progress: config.Progress,
		Report: Report{Bounds: geom.EmptyBox(), Notes: slices.Clone(s.notes)},
		shapes: map[xxh3.Uint128]packfile.Ref{}, columns: map[landblock.ID]*column{}, visits: map[visit]geom.Box{},
		keys: map[landblock.Key]int{}, terrainBounds: geom.EmptyBox(),
	}
	if b.progress == nil {
		b.progress = func(string, int, int) {}
	}
	if b.compressor, err = packfile.NewCompressor(b.workers); err != nil {
		return Report{}, err
	}
	b.out = packfile.NewWriter(file, b.compressor)
	if err := fill(&b); err != nil {
		return Report{}, err
	}
	return b.Report, nil
}

// baker is one run of Bake.
type baker struct {
	Report
	scene      *Scene
	grid       landblock.Grid
	workers    int
	progress   func(stage string, done, total int)
	compressor packfile.Compressor
	out        *packfile.Writer

	palette *palette
	// land is nil if there is no terrain, and sheet unless that comes from a height map.
	land  land
	sheet *terrain.Sheet
	// groundHeights holds how far each instance is raised to stand on the terrain, and then each of the scene's markers.
	groundHeights []float64
	shapes        map[xxh3.Uint128]packfile.Ref
	columns       map[landblock.ID]*column
	visits        map[visit]geom.Box
	interior      interior
	markers       []foundMarker
	// keys has the instance that each belongs to.
	keys map[landblock.Key]int

	sampler fingerprint.Sampler
	// fingerprint, unless it is empty, is kept in place of the sampler's.
	fingerprint string
	// terrainBounds holds the terrain that has been written.
	terrainBounds geom.Box
}

// bake writes shapes, then near parts, then far parts, so that each can refer to what came before.
func (b *baker) bake(ctx context.Context) (err error) {
	if b.palette, err = b.scene.palette(); err != nil {
		return err
	}
	if len(b.scene.Agents) > 0 {
		b.note("the pack has no navigation tiles: bake the scene with package navbake")
	}
	if t := b.scene.Terrain; t != nil {
		source, err := b.openTerrain(ctx, t)
		if err != nil {
			return b.scene.locate("terrain", 0, t.line, err)
		}
		defer source.Close()
		land := &mappedLand{baker: b}
		if b.land = land; t.MaterialMap != "" {
			if land.painter, err = openPainter(t.MaterialMap, b.palette.colours, b.grid, b.sheet.Area()); err != nil {
				return b.terrainError(err)
			}
			defer land.painter.file.Close()
		}
	}
	return b.run(ctx, b.findGround, b.placeFiles, b.placeInteriors, b.placeBuildings, b.placeLayers, b.writeNear, b.writeFar)
}

// run goes through some stages, and finishes the pack.
func (b *baker) run(ctx context.Context, stages ...func(context.Context) error) (err error) {
	for _, stage := range stages {
		if err := cmp.Or(stage(ctx), b.out.Err()); err != nil {
			return err
		}
	}
	if b.Landblocks == 0 && b.scene.Sea == nil {
		b.note("nothing in the input collides, so the pack is empty")
	}
	b.Shapes = len(b.shapes)
	space := b.grid.Space()
	b.out.Name, b.out.Sea, b.out.Fingerprint = b.scene.Name, b.scene.Sea, cmp.Or(b.fingerprint, b.sampler.Finish(space.InBox(b.Bounds), space.InBox(b.terrainBounds)))
	b.Bytes, err = b.out.Finish(b.grid, b.Bounds, b.landmarks())
	return err
}

func (b *baker) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

// store writes a form, unless an equal one has been written.
func (b *baker) store(form *place.Form) packfile.Ref {
	ref, ok := b.shapes[form.Hash]
	if !ok {
		ref = b.out.Put(form.Blob)
		b.shapes[form.Hash] = ref
	}
	return ref
}

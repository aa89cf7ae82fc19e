// Package navbake writes packs that hold navigation tiles. A world on such a pack builds only the tiles that have changed, for the
// kinds of agent that were baked. Its mesh is the same as without them.
package navbake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

// Bake is [bake.Scene.Bake], with tiles for the scene's Agents and for any others. It first writes a pack without them, in the same
// folder, which it then removes.
func Bake(ctx context.Context, scene *bake.Scene, path string, config bake.Config, others ...nav.MapDef) (_ bake.Report, err error) {
	var agents []nav.MapDef
	for _, a := range scene.Agents {
		character := physics.CharacterDef{Radius: a.Radius, Height: a.Height, StepUp: a.StepUp, MaxSlope: a.MaxSlope}
		agents = append(agents, nav.MapDef{Character: character, MaxDrop: a.MaxDrop})
	}
	// A scene with no agents needs no tiles, and Bake refuses an output that has the name of a source file.
	if agents = append(agents, others...); len(agents) == 0 || bake.KindOf(path) != bake.KindUnknown {
		return scene.Bake(ctx, path, config)
	}
	for i, agent := range agents {
		if err := check(scene.Grid, agent); err != nil {
			return bake.Report{}, scene.AgentError(i, err)
		}
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), ".terrane-*.tmp")
	if err != nil {
		return bake.Report{}, fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	draft, bare := filepath.Join(folder, "bare.pack"), *scene
	bare.Agents = nil
	report, err := bare.Bake(ctx, draft, config)
	if err != nil {
		return bake.Report{}, err
	}
	source, err := pack.Open(draft)
	if err != nil {
		return bake.Report{}, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	final, err := FromSource(ctx, source, path, config, agents...)
	report.Bytes = final.Bytes
	return report, err
}

// check says why an agent cannot be mapped on a grid, before any work is done.
func check(grid landblock.Grid, agent nav.MapDef) error {
	baker, err := nav.NewBaker(void{grid}, agent)
	if err != nil {
		return err
	}
	return baker.Close()
}

// void is a source with nothing in it.
type void struct{ grid landblock.Grid }

func (v void) Layout() landblock.Layout { return landblock.Layout{Grid: v.grid} }

func (void) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return landblock.Content{}, nil
}

// FromSource is [bake.FromSource], with tiles for some kinds of agent in place of any that the source has. Each worker holds
// the landblocks around the one that it maps.
func FromSource(ctx context.Context, source landblock.Source, path string, config bake.Config, agents ...nav.MapDef) (_ bake.Report, err error) {
	workers := max(1, min(cmp.Or(config.Workers, runtime.GOMAXPROCS(0)), maxBakers))
	tiled := &tiledSource{Source: source, bakers: make(chan *nav.Baker, workers)}
	for range workers {
		baker, failed := nav.NewBaker(source, agents...)
		if failed != nil {
			return bake.Report{}, failed
		}
		defer func() { err = errors.Join(err, baker.Close()) }()
		tiled.bakers <- baker
	}
	return bake.FromSource(ctx, tiled, path, config)
}

// maxBakers bounds the memory that their landblocks take.
const maxBakers = 32

// tiledSource adds tiles to what another source loads at near detail.
type tiledSource struct {
	landblock.Source
	// bakers has those that are idle.
	bakers chan *nav.Baker
}

func (s *tiledSource) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (landblock.Content, error) {
	content, err := s.Source.Load(ctx, id, detail)
	if err != nil || detail != landblock.Near {
		return content, err
	}
	baker := <-s.bakers
	tiles, err := baker.Layers(ctx, id)
	s.bakers <- baker
	others := slices.DeleteFunc(slices.Clone(content.DataLayers), func(l landblock.DataLayer) bool { return len(tiles) > 0 && l.Name == tiles[0].Name })
	content.DataLayers = append(others, tiles...)
	return content, err
}

func (s *tiledSource) Manifest(id landblock.ID) landblock.Manifest {
	if m, ok := s.Source.(landblock.Manifests); ok {
		return m.Manifest(id)
	}
	return landblock.Manifest{}
}

func (s *tiledSource) Name() string {
	if named, ok := s.Source.(landblock.Named); ok {
		return named.Name()
	}
	return ""
}

func (s *tiledSource) Fingerprint() landblock.Fingerprint {
	if f, ok := s.Source.(landblock.Fingerprinted); ok {
		return f.Fingerprint()
	}
	return landblock.Fingerprint{}
}

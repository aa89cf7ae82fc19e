package nav

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/tile"
	"github.com/terrane/terrane/streamer"
)

// bakedTiles is those of one landblock for one kind of agent, row by row.
//
// A tile has a hash of all that it was built from, and is used only if the world still gives that. So it needs no care after an
// edit or a patch, or beside a landblock that is absent.
type bakedTiles struct {
	// Agent is the hash of the kind, and Cells the number along its tiles.
	Agent uint64       `wire:"agent"`
	Cells int          `wire:"cells"`
	Tiles []*tile.Tile `wire:"tiles"`
}

var bakedLayer = &landblock.LayerDef[[]bakedTiles]{
	Name:   "terrane.navigation",
	Encode: func(kinds []bakedTiles) []byte { return new(wire.Codec).Append(nil, kinds) },
	Decode: decodeBaked,
	Size: func(kinds []bakedTiles) (bytes int) {
		for _, kind := range kinds {
			for _, t := range kind.Tiles {
				bytes += t.Bytes()
			}
		}
		return bytes
	},
}

func decodeBaked(data []byte) (kinds []bakedTiles, err error) {
	reader := new(wire.Codec).Reader(data)
	if reader.Read(&kinds); reader.Err() != nil {
		return nil, reader.Err()
	}
	for _, kind := range kinds {
		for _, t := range kind.Tiles {
			if err := t.Check(kind.Cells); err != nil {
				return nil, err
			}
			t.Index()
		}
	}
	return kinds, nil
}

// bakedTile returns the tile that a landblock came with, or nil.
func bakedTile(world *collision.Searcher, agent *build.Agent, id tile.ID) *tile.Tile {
	home, col, row := agent.Grid.Split(id)
	kinds, _, _ := bakedLayer.Of(world.Record(home)) // what cannot be read is built
	for _, kind := range kinds {
		if n := agent.Grid.Tiles; kind.Agent == agent.Hash && kind.Cells == agent.Grid.Cells && len(kind.Tiles) == n*n {
			return kind.Tiles[row*n+col]
		}
	}
	return nil
}

// Baker builds the tiles of a source's landblocks ahead of time, as layers to put in a pack. A world that has the same kinds of
// agent then builds only the tiles that have changed. It holds a few landblocks at a time, so ask for them in order.
type Baker struct {
	world   *terrane.World
	agents  []*build.Agent
	builder build.Builder
	pin     *streamer.Pin
}

// NewBaker returns a baker for some kinds of agent. Their Within is ignored. It takes the source's water to be attached.
func NewBaker(source landblock.Source, defs ...MapDef) (*Baker, error) {
	if source == nil || len(defs) == 0 {
		return nil, fmt.Errorf("%w: a baker needs a source and a kind of agent", collision.ErrArgument)
	}
	world, err := terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	if err != nil {
		return nil, err
	}
	b := &Baker{world: world}
	for _, def := range defs {
		agent, err := def.agent(world.Root().Space())
		if err != nil {
			return nil, errors.Join(err, b.Close())
		}
		b.agents = append(b.agents, agent)
	}
	return b, nil
}

// Layers returns what to add to a landblock's DataLayers. That is nothing if it has no ground.
func (b *Baker) Layers(ctx context.Context, id landblock.ID) ([]landblock.DataLayer, error) {
	if err := b.load(ctx, id); err != nil {
		return nil, err
	}
	var kinds []bakedTiles
	for _, agent := range b.agents {
		kind := bakedTiles{Agent: agent.Hash, Cells: agent.Grid.Cells}
		for at := range agent.Grid.Of(agent.Grid.Space.InID(id)).All {
			kind.Tiles = append(kind.Tiles, b.builder.Tile(build.Job{Agent: agent, World: b.world.Searcher(), ID: at, Water: true}))
		}
		if slices.ContainsFunc(kind.Tiles, func(t *tile.Tile) bool { return t != agent.Empty }) {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil {
		return nil, nil
	}
	return []landblock.DataLayer{bakedLayer.New(kinds)}, nil
}

// load makes resident all that a landblock's tiles are built from.
func (b *Baker) load(ctx context.Context, id landblock.ID) error {
	grid, margin := b.world.Grid(), b.world.Searcher().Overhang()
	for _, agent := range b.agents {
		margin = max(margin, b.world.Searcher().Overhang()+agent.Margin())
	}
	low := grid.Origin(id)
	pin, err := b.world.Streamer().Pin(geom.Box{Min: low, Max: low.Add(grid.Point(grid.Side(), grid.Side(), 0))}.Grow(margin), landblock.Near)
	if err != nil {
		return err
	}
	if b.pin != nil {
		err = b.pin.Release()
	}
	b.pin = pin
	return errors.Join(err, b.world.Settle(ctx))
}

// Close lets go of the landblocks. It does not close the source.
func (b *Baker) Close() error { return b.world.Close() }

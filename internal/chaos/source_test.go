package chaos

import (
	"context"
	"errors"
	"maps"
	"math"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	side = 32
	// All content, however it is edited, lies between these heights.
	floor, ceiling = -60, 60
	// The country reaches this far each way, if it has bounds.
	extent = 1e6
)

// country is hills with no hole in them, and on those rocks, breakable walls, rooms, and bridges between landblocks.
type country struct {
	grid            landblock.Grid
	bounded, hashed bool
	rocks           []*shape.Shape
	wall, bridge    *shape.Shape
	rink            *shape.Shape
	// raised is how far the middle of a landblock has been changed at the source. The map is never written to.
	raised atomic.Pointer[map[landblock.ID]float64]
	storm  storm
}

var icy = shape.Friction{Material: 5, Coefficient: 0.05}

func newCountry(s *setting) *country {
	r, grid := rng.New(s.seed), landblock.Grid{Size: side, Up: s.up}
	c := &country{
		grid: grid, bounded: s.bounded, hashed: s.hashed, rocks: fixture.Shapes(&r)[:5],
		wall: shape.Box(grid.Point(2, 0.3, 3)), bridge: shape.Box(grid.Point(24, 1, 0.3)),
		rink: shape.Mesh([]geom.Vec3f{{}, grid.Point(4, 0, 0).Narrow(), grid.Point(0, 4, 0).Narrow(), grid.Point(4, 4, 0).Narrow()}, [][3]uint32{{0, 1, 2}, {1, 3, 2}}).
			WithMaterials([]uint16{0, icy.Material}, icy),
	}
	c.raised.Store(&map[landblock.ID]float64{})
	return c
}

func (c *country) Layout() landblock.Layout {
	layout := landblock.Layout{Grid: c.grid, Overhang: 3, Sea: &landblock.Sea{Level: seaLevel}}
	if c.bounded {
		layout.Bounds = geom.Box{Min: c.grid.Point(-extent, -extent, floor), Max: c.grid.Point(extent, extent, ceiling)}
	}
	return layout
}

func (c *country) ContentHash() uint64 {
	if c.hashed {
		return 1
	}
	return 0
}

func (c *country) raise(id landblock.ID, by float64) {
	raised := maps.Clone(*c.raised.Load())
	raised[id] = by
	c.raised.Store(&raised)
}

func (c *country) Load(ctx context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	content := c.content(id, (*c.raised.Load())[id])
	err := c.storm.strike(ctx, id, &content)
	return content, err
}

func hasBridge(id landblock.ID) bool { return id.I&3 == 0 && id.J&1 == 0 }

// wallAt is where each landblock's breakable wall stands, and wallKey its key.
func (c *country) wallAt(id landblock.ID) geom.Vec3 {
	a, b, _ := c.grid.Split(c.grid.Origin(id))
	return c.grid.Point(8, 24, fixture.Hills(a+8, b+24)+2.4)
}

func wallKey(id landblock.ID) landblock.Key {
	return landblock.Key(1<<20 + rng.Hash(uint64(id.I), uint64(id.J))>>20)
}

// content leaves a landblock's borders where they are, so that they always meet its neighbours'.
func (c *country) content(id landblock.ID, raised float64) landblock.Content {
	g, r := c.grid, rng.New(uint64(id.I), uint64(id.J))
	a0, b0, _ := g.Split(g.Origin(id))
	content := landblock.Content{Terrain: fixture.Terrain(g, id, 8, func(a, b float64) float64 {
		return fixture.Hills(a, b) + raised*min(a-a0, a0+side-a, b-b0, b0+side-b)/(side/2)
	})}
	if id.I&1 != 0 {
		content.Terrain.Quads, content.Terrain.Frictions = make([]landblock.Quad, 64), []shape.Friction{icy}
		content.Terrain.Quads[9].Material, content.Terrain.Quads[36].Material = icy.Material, icy.Material
		content.Statics = append(content.Statics, landblock.Static{Shape: c.rink, Position: g.Point(2, 2, fixture.Hills(a0+4, b0+4))})
	}
	for _, rock := range c.rocks[:r.Intn(5)] {
		a, b := r.Range(0, side), r.Range(0, side)
		content.Statics = append(content.Statics, landblock.Static{Shape: rock, Position: g.Point(a, b, fixture.Hills(a0+a, b0+b)), Rotation: r.Rotation()})
	}
	content.Statics = append(content.Statics, landblock.Static{Key: wallKey(id), Shape: c.wall, Position: c.wallAt(id)})
	content.Destructibles = []landblock.Destructible{{Key: wallKey(id), Voxel: 0.3}}
	if r.Intn(3) == 0 {
		content.Cells, content.Portals = fixture.Rooms(g, 9, 4, g.Point(22, 8, 3.5))
	}
	content.DataLayers = c.ponds(id)
	if hasBridge(id) {
		content.Statics = append(content.Statics, landblock.Static{Shape: c.bridge, Position: g.Point(28, 4, 9)})
	}
	if west := (landblock.ID{I: id.I - 1, J: id.J}); hasBridge(west) {
		content.Visitors = []landblock.Visitor{{Home: west, Bounds: geom.Box{Min: g.Point(0, 2, 8), Max: g.Point(21, 6, 10)}}}
	}
	return content
}

// storm is how a source misbehaves.
type storm struct {
	// odds is how many loads in a thousand go wrong.
	odds atomic.Int32
	// slow lets a load take its time, which in synchronous mode would only make the run longer.
	slow  bool
	loads atomic.Uint64
}

var errStorm = errors.New("the storm has cut the line")

func (s *storm) strike(ctx context.Context, id landblock.ID, c *landblock.Content) error {
	r := rng.New(s.loads.Add(1), uint64(id.I), uint64(id.J))
	if r.Intn(1000) >= int(s.odds.Load()) {
		return nil
	}
	switch kind := r.Intn(8); {
	case kind == 0:
		panic(errStorm)
	case kind == 1:
		c.Terrain.Heights = c.Terrain.Heights[1:]
	case kind == 2:
		c.Statics[0].Position.X = math.NaN()
	case kind == 3:
		c.Statics[0].Shape = nil
	case kind == 4 || !s.slow:
		return errStorm
	case kind == 5:
		<-ctx.Done()
		return ctx.Err()
	default:
		time.Sleep(time.Duration(r.Range(0, 1.2) * float64(loadTimeout)))
	}
	return nil
}

package debugdraw

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/landblock"
)

var roleKinds = [...]Kind{landblock.StaticRole: Static, landblock.BuildingRole: Building, landblock.WallsRole: Walls}

// AddRecord draws what one landblock holds, of the given kinds, wherever that reaches. A nil record holds nothing.
// The result depends only on the record's ID and Hash, and any goroutine may ask for it.
func (g *Geometry) AddRecord(record *landblock.Record, kinds Kind) {
	if b := record; b != nil {
		g.space = b.Space()
		g.record(b, geom.Box{}.Grow(math.MaxFloat32), kinds)
	}
}

// AddStatic draws what the resident landblocks hold in a region, of the given kinds: each quad of terrain and each
// other thing whose bounds overlap it, whole. Call it wherever world may be queried; that may be a view. The region
// must be finite, and cover at most a million landblocks.
func (g *Geometry) AddStatic(world *collision.Querier, region geom.Box, kinds Kind) error {
	s := world.Searcher()
	region, err := g.enter(world.Grid().Space(), region)
	if err != nil {
		return err
	}
	s.EachRecord(world.Grid().Space().Under(region), func(b *landblock.Record) {
		local := region.Shift(world.Grid().Space().Origin(b.Square()).Neg())
		if g.record(b, local, kinds); kinds&Water != 0 {
			g.sea(b, s.Sea(), local)
		}
	})
	return nil
}

// record draws what a landblock has in a local box.
func (g *Geometry) record(b *landblock.Record, box geom.Box, kinds Kind) {
	finish := func(kind Kind, key landblock.Key, surface landblock.Surface) {
		g.finish(Item{Kind: kind, Landblock: b.ID(), Key: key, Tag: surface.Tag, Material: surface.Material})
	}
	origin := g.space.Origin(b.Square())
	if kinds&Terrain != 0 && b.Heightfield().Side() > 0 {
		g.terrain(b.Heightfield(), box, origin)
		finish(Terrain, landblock.TerrainKey, b.Heightfield().Surface())
	}
	if kinds&Water != 0 {
		g.water(b, box)
	}
	for p := range b.Parts {
		if kinds&roleKinds[p.Role] != 0 && p.Bounds().Overlaps(box) {
			f := frameOf(&p, origin)
			g.surface(p.Shape, &f)
			finish(roleKinds[p.Role], p.Key, p.Surface())
		}
	}
	for k := range b.Rooms() {
		cell := &b.Rooms()[k]
		if kinds&Cell != 0 && cell.Volume.Bounds().Overlaps(box) {
			g.cell(cell, origin)
			finish(Cell, cell.Volume.Key, cell.Volume.Surface())
		}
		for _, p := range cell.Portals {
			if kinds&Portal != 0 && (p.To == landblock.Outdoors || int(p.To) > k) && p.Bounds.Overlaps(box) {
				g.edges(p.Bounds.Shift(origin), &unplaced)
				finish(Portal, cell.Volume.Key, landblock.Surface{})
			}
		}
	}
}

func frameOf(p *landblock.Part, origin geom.Vec3) shape.Frame {
	f := p.Frame()
	f.Pos = f.Pos.Add(origin)
	return f
}

func (g *Geometry) cell(cell *landblock.Room, origin geom.Vec3) {
	f := frameOf(&cell.Volume, origin)
	g.outline(cell.Volume.Shape, &f)
}

// terrain draws the quads whose bounds overlap a local box.
func (g *Geometry) terrain(ground *landblock.Heightfield, box geom.Box, origin geom.Vec3) {
	col0, col1 := quadsUnder(ground, box.Min.X, box.Max.X)
	row0, row1 := quadsUnder(ground, box.Min.Z, box.Max.Z)
	base, width := uint32(len(g.Vertices)), uint32(col1-col0+1)
	for row := row0; row <= row1; row++ {
		for col := col0; col <= col1; col++ {
			height := ground.Sample(col, row)
			if math.IsNaN(float64(height)) {
				low, _ := ground.Range()
				height = float32(low) // no triangle uses it, but a renderer may take the bounds of the buffer
			}
			g.vertex(origin.Add(geom.V(float64(col)*ground.Step(), float64(height), float64(row)*ground.Step())))
		}
	}
	for row := row0; row < row1; row++ {
		for col := col0; col < col1; col++ {
			quad := ground.Quad(col, row)
			near, far := [2]float32{ground.Sample(col, row), ground.Sample(col+1, row)}, [2]float32{ground.Sample(col, row+1), ground.Sample(col+1, row+1)}
			low, high := min(near[0], near[1], far[0], far[1]), max(near[0], near[1], far[0], far[1])
			if quad.Hole || float64(low) > box.Max.Y || float64(high) < box.Min.Y {
				continue
			}
			if a := base + uint32(row-row0)*width + uint32(col-col0); quad.Flip {
				g.quad(a+1, a, a+width, a+width+1)
			} else {
				g.quad(a, a+width, a+width+1, a+1)
			}
		}
	}
}

// quadsUnder returns the quads along one side, from first up to end, that a range of local coordinates is over.
func quadsUnder(ground *landblock.Heightfield, low, high float64) (first, end int) {
	clamp := func(quad float64) int { return int(max(0, min(quad, float64(ground.Side())))) }
	return clamp(math.Floor(low / ground.Step())), clamp(math.Floor(high/ground.Step()) + 1)
}

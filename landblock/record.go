package landblock

import (
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
)

// Record is one prepared version of a landblock. It is immutable, so any goroutine may read it, and any number
// of worlds on the same grid may install it.
type Record block.Handle

func (r *Record) block() *block.Block { return (*block.Handle)(r).Block() }

// ID returns the landblock that r is a version of.
func (r *Record) ID() ID { return outID(r.block().Space, r.block().ID) }

// Detail returns Near if r is the whole landblock, Far if it is the terrain alone, and Absent if r is nil.
func (r *Record) Detail() Detail {
	switch {
	case r == nil:
		return Absent
	case r.block().Complete:
		return Near
	}
	return Far
}

// Hash identifies r's content and detail, the same in every process.
func (r *Record) Hash() uint64 { return r.block().Hash }

// Leaves returns the number of keyed things that r installs: its terrain, statics, buildings and cells.
func (r *Record) Leaves() int { return len(r.block().Leaves) }

// Bounds returns a box in the world that holds all of r. It is empty if r is.
func (r *Record) Bounds() geom.Box {
	b := r.block()
	bounds := b.Bounds
	if g := &b.Ground; g.N > 0 && g.Low <= g.High {
		bounds = bounds.Union(geom.Box{Min: geom.V(0, float64(g.Low), 0), Max: geom.V(b.Space.Size, float64(g.High), b.Space.Size)})
	}
	return b.Space.OutBox(bounds.Shift(b.Space.Origin(b.ID)))
}

// Bytes returns about how much memory r holds, apart from its shapes.
func (r *Record) Bytes() int {
	b := r.block()
	bytes := int(unsafe.Sizeof(*b)) + sizeOf(b.Parts) + sizeOf(b.Leaves) + sizeOf(b.Cells) + sizeOf(b.Visitors) +
		(len(b.Tree)+len(b.CellTree))*int(unsafe.Sizeof(bvh.Node{})) +
		sizeOf(b.Ground.Heights) + sizeOf(b.Ground.Quads) + sizeOf(b.Ground.Tiles)
	for i := range b.Cells {
		bytes += sizeOf(b.Cells[i].Portals)
	}
	if b.Overlaid != nil {
		bytes += (*Record)(unsafe.Pointer(b.Plain())).Bytes()
	}
	return bytes + sizeOf(b.Destructibles)
}

func sizeOf[T any](s []T) int { return len(s) * int(unsafe.Sizeof(*new(T))) }

// Shapes returns the distinct shapes that r uses.
func (r *Record) Shapes() []*shape.Shape {
	b := r.block()
	var shapes []*shape.Shape
	seen := map[*shape.Shape]bool{}
	add := func(p *block.Part) {
		if s := p.Shape; !seen[s] {
			shapes, seen[s] = append(shapes, s), true
		}
	}
	for i := range b.Parts {
		add(&b.Parts[i])
	}
	for i := range b.Cells {
		add(&b.Cells[i].Volume)
	}
	return shapes
}

// Static returns the static or building with a key.
func (r *Record) Static(key Key) (Static, bool) {
	if p := r.block().FindPart(uint64(key)); p != nil && p.Role != block.Walls {
		return staticOf(r.block().Space, p), true
	}
	return Static{}, false
}

// Content returns a copy of what r holds, in the order of its keys and with every default filled in. Preparing
// it gives a record with the same hash.
func (r *Record) Content() Content {
	b := r.block()
	c := Content{Terrain: terrainOf(b)}
	for i := range b.Parts {
		switch p := &b.Parts[i]; p.Role {
		case block.Static:
			c.Statics = append(c.Statics, staticOf(b.Space, p))
		case block.Building:
			c.Buildings = append(c.Buildings, staticOf(b.Space, p))
		}
	}
	for i := range b.Cells {
		cell := &b.Cells[i]
		s := staticOf(b.Space, &cell.Volume)
		out := Cell{s.Key, Key(cell.Building), s.Shape, nil, s.Position, s.Rotation, s.Scale, s.Surface}
		if walls := b.FindPart(cell.Volume.Key); walls != nil {
			out.Walls = walls.Shape
		}
		c.Cells = append(c.Cells, out)
		for _, p := range cell.Portals {
			if p.To == block.Outside {
				c.Portals = append(c.Portals, Portal{s.Key, Outside, b.Space.OutBox(p.Bounds)})
			} else if int(p.To) > i {
				c.Portals = append(c.Portals, Portal{s.Key, Key(b.Cells[p.To].Volume.Key), b.Space.OutBox(p.Bounds)})
			}
		}
	}
	for _, m := range b.Destructibles {
		c.Destructibles = append(c.Destructibles, Destructible{Key(m.Key), m.Material, m.Voxel})
	}
	for _, v := range b.Visitors {
		c.Visitors = append(c.Visitors, Visitor{outID(b.Space, v.Home), b.Space.OutBox(v.Bounds)})
	}
	return c
}

func staticOf(s block.Space, p *block.Part) Static {
	return Static{Key(p.Key), p.Shape, s.Out(p.Pos.Wide()), p.Rotation(), p.Scale.Wide(), surfaceOf(p.Surface())}
}

func surfaceOf(s block.Surface) Surface {
	if s.Friction == 0 {
		s.Friction = None
	}
	return Surface{s.Tag, s.Material, Layers(s.Layers), s.Friction}
}

func terrainOf(b *block.Block) *Terrain {
	g := &b.Ground
	if g.N == 0 {
		return nil
	}
	t := &Terrain{Heights: slices.Clone(g.Heights), Surface: surfaceOf(g.Surface)}
	for _, q := range g.Quads {
		t.Quads = append(t.Quads, Quad(q))
	}
	if b.Space.ZUp {
		transpose(t.Heights, g.N+1)
		transpose(t.Quads, g.N)
	}
	return t
}

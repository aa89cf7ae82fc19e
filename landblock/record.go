package landblock

import (
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/rng"
)

// Record is one prepared version of a landblock. It is immutable, so any goroutine may read it, and any number
// of worlds on the same grid may install it.
//
// The methods that speak of parts, rooms and squares are for the packages that search records. They give what is
// stored, in the inner axes of a [Space] and relative to the landblock's origin, and none of it may be changed.
type Record struct {
	// What a search reads first is in the first 448 bytes.
	tree      []bvh.Node
	bounds    geom.Box
	square    Square
	recent    *recent
	terrain   Heightfield
	parts     partTable
	footprint footprint
	reach     Rect
	complete  bool
	roomTree  []bvh.Node
	rooms     []Room
	entrances []int32
	// listed is the leaves of the cells and the layers, sorted by key.
	listed []Leaf
	runs   []run
	visits []Visit
	space  Space

	// hash is made from hashSum, which each leaf, mark and visit adds to. bytes is what the base holds.
	hash, hashSum, terrainHash uint64
	leaves, bytes              int

	// base is nil unless there are overlays, and sculpted unless they change the terrain.
	base     *Record
	overlays []Overlaid
	sculpted *sculpted

	destructibles []Destructible
	layers        []DataLayer
	provenance    Provenance
	// These are the edited records whose Content it was prepared from, if any.
	staticsFrom, terrainFrom *Record
}

// ID returns the landblock that r is a version of.
func (r *Record) ID() ID { return r.space.OutID(r.square) }

// Detail returns Near if r is the whole landblock, Far if it is the terrain alone, and Absent if r is nil.
func (r *Record) Detail() Detail {
	switch {
	case r == nil:
		return Absent
	case r.complete:
		return Near
	}
	return Far
}

// Hash identifies r's content and detail, the same in every process.
func (r *Record) Hash() uint64 { return r.hash }

// PlacedHash is a hash of r and where it is, or 0 if r is nil.
func (r *Record) PlacedHash() uint64 {
	if r == nil {
		return 0
	}
	return rng.Hash(r.hash, uint64(uint32(r.square.X))<<32|uint64(uint32(r.square.Z)))
}

// Space returns the axes and the size of landblock that r was prepared for.
func (r *Record) Space() Space { return r.space }

// Square returns r's landblock in the inner axes.
func (r *Record) Square() Square { return r.square }

// Heightfield returns r's terrain, whose Side is 0 if there is none.
func (r *Record) Heightfield() *Heightfield { return &r.terrain }

// Leaves returns the number of keyed things that r installs: its terrain, statics, buildings, cells and layers. r may
// be nil.
func (r *Record) Leaves() int {
	if r == nil {
		return 0
	}
	return r.leaves
}

// Bounds returns a box in the world that holds all of r. It is empty if r is.
func (r *Record) Bounds() geom.Box {
	bounds := r.bounds
	if g := &r.terrain; g.n > 0 && g.low <= g.high {
		bounds = bounds.Union(geom.Box{Min: geom.V(0, float64(g.low), 0), Max: geom.V(r.space.Size, float64(g.high), r.space.Size)})
	}
	return r.space.OutBox(bounds.Shift(r.space.Origin(r.square)))
}

// Bytes returns about how much memory r holds, apart from its shapes. Edits count as they will once they are folded in.
func (r *Record) Bytes() int {
	if r.base == nil {
		return r.bytes
	}
	bytes, statics := r.bytes+int(unsafe.Sizeof(*r)), 0
	for _, o := range r.overlays {
		bytes, statics = bytes+o.Edits.memoBytes+layerBytes(o.Edits.layers), statics+o.Edits.statics.Len()
	}
	if statics >= foldAfter && r.complete {
		bytes += r.leaves * int(unsafe.Sizeof(Part{})+unsafe.Sizeof(bvh.Node{})/4)
	}
	if s := r.sculpted; s != nil {
		bytes += 4*(s.n+1)*(s.n+1)*(2-bit(s.plain())) + s.patches.Len()*int(unsafe.Sizeof(patch{}))
	}
	return bytes
}

// total works out the hash and the size of a record with no edits.
func (r *Record) total() {
	r.hashSum = sumRecord(r)
	r.hash = rng.Hash(r.hashSum)
	r.bytes = int(unsafe.Sizeof(*r)) + r.parts.bytes() + sizeOf(r.listed) + sizeOf(r.runs) + sizeOf(r.rooms) + sizeOf(r.entrances) + sizeOf(r.visits) +
		sizeOf(r.tree) + sizeOf(r.roomTree) + sizeOf(r.destructibles) +
		sizeOf(r.terrain.heights) + sizeOf(r.terrain.quads) + sizeOf(r.terrain.tiles) + sizeOf(r.terrain.frictions)
	for i := range r.rooms {
		r.bytes += sizeOf(r.rooms[i].Portals)
	}
	r.bytes += layerBytes(r.layers)
}

func layerBytes(layers []DataLayer) (bytes int) {
	for i := range layers {
		bytes += len(layers[i].Encoded) + layers[i].size
	}
	return bytes
}

func sizeOf[T any](s []T) int { return len(s) * int(unsafe.Sizeof(*new(T))) }

// Shapes returns the distinct shapes that r uses.
func (r *Record) Shapes() []*shape.Shape {
	if r.recent == nil && len(r.rooms) == 0 {
		return slices.Clone(r.parts.shapes)
	}
	var shapes []*shape.Shape
	seen := map[*shape.Shape]bool{}
	add := func(p *Part) {
		if s := p.Shape; !seen[s] {
			shapes, seen[s] = append(shapes, s), true
		}
	}
	for p := range r.Parts {
		add(&p)
	}
	for i := range r.rooms {
		add(&r.rooms[i].Volume)
	}
	return shapes
}

// Static returns the static or building with a key.
func (r *Record) Static(key Key) (Static, bool) {
	if p := r.FindPart(key); p != nil && p.Role != WallsRole {
		return staticOf(r.space, p), true
	}
	return Static{}, false
}

// Content returns a copy of what r holds, in the order of its keys and with every default filled in. It has
// r's edits in it. Preparing it gives a record with the same hash, unless the terrain is edited.
func (r *Record) Content() Content {
	c := Content{Terrain: terrainOf(r.space, &r.terrain)}
	if r.base != nil {
		if c.from = r; c.Terrain != nil {
			c.Terrain.from = r
		}
	}
	for p := range r.Parts {
		switch p.Role {
		case StaticRole:
			c.Statics = append(c.Statics, staticOf(r.space, &p))
		case BuildingRole:
			c.Buildings = append(c.Buildings, staticOf(r.space, &p))
		case WallsRole: // with their cell, below
		}
	}
	for i := range r.rooms {
		cell := &r.rooms[i]
		s := staticOf(r.space, &cell.Volume)
		out := Cell{s.Key, cell.Building, s.Shape, nil, s.Position, s.Rotation, s.Scale, s.Surface}
		if walls := r.FindPart(cell.Volume.Key); walls != nil {
			out.Walls = walls.Shape
		}
		c.Cells = append(c.Cells, out)
		for _, p := range cell.Portals {
			if p.To == Outdoors {
				c.Portals = append(c.Portals, Portal{s.Key, Outside, r.space.OutBox(p.Bounds)})
			} else if int(p.To) > i {
				c.Portals = append(c.Portals, Portal{s.Key, r.rooms[p.To].Volume.Key, r.space.OutBox(p.Bounds)})
			}
		}
	}
	c.Destructibles, c.DataLayers = slices.Clone(r.Destructibles()), slices.Clone(r.layers)
	for _, v := range r.visits {
		c.Visitors = append(c.Visitors, Visitor{r.space.OutID(v.Home), r.space.OutBox(v.Bounds)})
	}
	return c
}

func staticOf(s Space, p *Part) Static {
	return Static{p.Key, p.Shape, s.Out(p.Pos.Wide()), p.Rotation(), p.Scale.Wide(), unresolved(p.Surface())}
}

func unresolved(s Surface) Surface {
	if s.Friction == 0 {
		s.Friction = None
	}
	return s
}

func terrainOf(space Space, stored *Heightfield) *Terrain {
	if stored.n == 0 {
		return nil
	}
	g := stored.folded()
	t := &Terrain{Heights: slices.Clone(g.heights), Quads: slices.Clone(g.quads), Surface: unresolved(g.surface), Frictions: slices.Clone(g.frictions)}
	if space.ZUp {
		transpose(t.Heights, g.n+1)
		transpose(t.Quads, g.n)
	}
	return t
}

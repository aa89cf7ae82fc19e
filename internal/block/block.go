// Package block is the inside of a landblock record: what queries read. Everything is in the inner axes, where
// Y is up, and relative to the landblock's origin. A Block never changes once it is built.
package block

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/rng"
)

// TerrainKey is the key of a landblock's terrain. It sorts last.
const TerrainKey = math.MaxUint64

// Block is one version of one landblock. What a search reads first is in its first 256 bytes.
type Block struct {
	// Tree has a leaf for each of Parts, which are sorted by key.
	Tree  []bvh.Node
	Parts []Part
	// Bounds holds the parts and the cells.
	Bounds geom.Box
	ID     ID
	Ground Ground
	// Footprint covers the parts.
	Footprint Footprint
	// Reach is the landblocks under Bounds.
	Reach Rect
	// Complete is false if the source left out everything but the terrain.
	Complete bool
	// CellTree has a leaf for each of Cells, which are sorted by key.
	CellTree []bvh.Node
	Cells    []Cell
	// Leaves is the ledger that this block leaves behind once installed, sorted by key.
	Leaves   []Leaf
	Visitors []Visitor
	Space    Space
	Hash     uint64
	// Streamed is the detail at which the source can be asked for this block again, or 0 if it cannot.
	Streamed uint8
	// Destructibles are sorted by key. Overlaid is nil unless an overlay has changed the block.
	Destructibles []Destructible
	Overlaid      *Overlaid
}

// Mark is a hash of the block and where it is, or 0 for none.
func (b *Block) Mark() uint64 {
	if b == nil {
		return 0
	}
	return rng.Hash(b.Hash, uint64(uint32(b.ID.X))<<32|uint64(uint32(b.ID.Z)))
}

// Handle is the underlying type of landblock.Record, which keeps Block out of the public API:
//
//	(*block.Handle)(record).Block()
type Handle struct{ block Block }

// Block returns what the handle wraps, or nil for a nil handle.
func (h *Handle) Block() *Block {
	if h == nil {
		return nil
	}
	return &h.block
}

// Leaf is one line of a ledger.
type Leaf struct{ Key, Hash uint64 }

// Visitor is content of another landblock that reaches into this one.
type Visitor struct {
	Home   ID       `wire:"Home"`
	Bounds geom.Box `wire:"Bounds"`
}

// Surface is what a hit or a contact reports of what it touched.
type Surface struct {
	Tag      uint64  `wire:"Tag"`
	Layers   uint32  `wire:"Layers"`
	Friction float32 `wire:"Friction"`
	Material uint16  `wire:"Material"`
}

// NewSurface checks the fields of a landblock.Surface and fills in their defaults.
func NewSurface(tag uint64, material uint16, layers uint32, friction float32) (Surface, error) {
	const frictionless = -1
	if friction = cmp.Or(friction, 0.5); friction == frictionless {
		friction = 0
	}
	if !(friction >= 0 && friction <= 1e6) {
		return Surface{}, fmt.Errorf("its friction is %g", friction)
	}
	return Surface{tag, cmp.Or(layers, 1), friction, material}, nil
}

// Role says which kind of leaf a part belongs to.
type Role uint8

// The roles of a part.
const (
	Static Role = iota
	Building
	Walls
)

// Part is a placed shape. It repeats the fields of Surface, because nesting it would cost 8 bytes of padding.
type Part struct {
	Shape    *shape.Shape
	Key, Tag uint64
	Pos      geom.Vec3f
	Rot      [4]float32 // in the game's axes, as is Scale
	Scale    geom.Vec3f
	Layers   uint32
	Friction float32
	// Place is where its box is in the block's Tree.
	Place    int32
	Material uint16
	Role     Role
	ZUp      bool
}

// Surface returns how the part feels.
func (p *Part) Surface() Surface { return Surface{p.Tag, p.Layers, p.Friction, p.Material} }

// Rotation returns the part's rotation in the game's axes.
func (p *Part) Rotation() geom.Quat {
	return geom.Quat{X: float64(p.Rot[0]), Y: float64(p.Rot[1]), Z: float64(p.Rot[2]), W: float64(p.Rot[3])}
}

// Unturned reports whether the part is only moved.
func (p *Part) Unturned() bool {
	return p.Rot == [4]float32{3: 1} && p.Scale == geom.Vec3f{X: 1, Y: 1, Z: 1} && !p.ZUp
}

// Frame returns the part's placement in its landblock.
func (p *Part) Frame() (f shape.Frame) {
	p.SetFrame(&f)
	return f
}

// SetFrame writes the part's frame in place.
func (p *Part) SetFrame(f *shape.Frame) {
	f.Place(p.Shape.Kind(), p.Pos.Wide(), p.Rotation(), p.Scale.Wide(), p.ZUp)
}

// Bounds returns a box that holds the part, and every ray that its slack lets hit it.
func (p *Part) Bounds() (b geom.Box) {
	p.SetBounds(&b)
	return b
}

// SetBounds writes the part's bounds in place.
func (p *Part) SetBounds(b *geom.Box) {
	var f shape.Frame
	p.SetFrame(&f)
	low, high := p.Shape.Corners(&f)
	pad := geom.V(2*shape.Slack, 2*shape.Slack, 2*shape.Slack)
	b.Min, b.Max = low.Sub(pad), high.Add(pad)
}

// Outside is the far side of a door.
const Outside = -1

// Portal is an opening in a cell.
type Portal struct {
	Bounds geom.Box
	To     int32 // an index in Cells, or Outside
}

// Cell is a convex indoor volume.
type Cell struct {
	Volume   Part
	Building uint64
	// Bounds holds the volume and the portals.
	Bounds  geom.Box
	Portals []Portal
	// Depth is how far the cell's centre is from the outside, through portals. With no way out it is MaxFloat32.
	Depth float64
}

// CellAt returns the index of the cell with the lowest key that holds a local point, or -1.
func (b *Block) CellAt(p geom.Vec3) int {
	best := -1
	if b.CellTree == nil {
		return best
	}
	var walk bvh.Walk
	walk.AimBox(geom.Box{Min: p, Max: p})
	for i := walk.Next(b.CellTree); i >= 0; i = walk.Next(b.CellTree) {
		if v := &b.Cells[i].Volume; best < 0 || i < best {
			if f := v.Frame(); v.Shape.Contains(f.Local(p)) {
				best = i
			}
		}
	}
	return best
}

// FindPart returns the part with a key, or nil.
func (b *Block) FindPart(key uint64) *Part {
	if i, ok := slices.BinarySearchFunc(b.Parts, key, func(p Part, key uint64) int { return cmp.Compare(p.Key, key) }); ok {
		return &b.Parts[i]
	}
	return nil
}

// FindCell returns the index of the cell with a key, or -1.
func (b *Block) FindCell(key uint64) int {
	if i, ok := slices.BinarySearchFunc(b.Cells, key, func(c Cell, key uint64) int { return cmp.Compare(c.Volume.Key, key) }); ok {
		return i
	}
	return -1
}

// Cursor finds the bounds of a block's leaves, which it is asked for in the order of their keys.
type Cursor struct{ part, cell int }

// AppendBounds appends the box of the part and that of the cell with a key, if there are such.
func (c *Cursor) AppendBounds(boxes []geom.Box, b *Block, key uint64) []geom.Box {
	if c.part = seek(c.part, len(b.Parts), func(i int) bool { return b.Parts[i].Key < key }); c.part < len(b.Parts) && b.Parts[c.part].Key == key {
		boxes = append(boxes, bvh.BoxAt(b.Tree, b.Parts[c.part].Place))
		c.part++
	}
	if c.cell = seek(c.cell, len(b.Cells), func(i int) bool { return b.Cells[i].Volume.Key < key }); c.cell < len(b.Cells) && b.Cells[c.cell].Volume.Key == key {
		boxes = append(boxes, b.Cells[c.cell].Bounds)
		c.cell++
	}
	return boxes
}

// seek returns the first index from start that is not early. That is most often start itself.
func seek(start, end int, early func(int) bool) int {
	if start == end || !early(start) {
		return start
	}
	return start + sort.Search(end-start, func(i int) bool { return !early(start + i) })
}

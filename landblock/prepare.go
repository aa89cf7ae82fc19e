package landblock

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/rng"
)

// MaxReach is the most landblocks that the box around one landblock's content may cover.
const MaxReach = 1 << 16

// maxVisit is the farthest that a visitor's home may be, in landblocks.
const maxVisit = 1024

// Prepare checks a landblock's whole content and builds its record. It keeps the shapes and copies the rest.
// Any goroutine may call it. An error wraps [ErrInvalid], and names the landblock and the fault.
func Prepare(grid Grid, id ID, c Content) (*Record, error) {
	r, err := prepare(grid, id, &c)
	return r, named(id, err)
}

func named(id ID, err error) error {
	if err == nil || errors.Is(err, ErrInvalid) {
		return err
	}
	return fmt.Errorf("%w %v: %w", ErrInvalid, id, err)
}

// PrepareFar is [Prepare] for the far ring: it takes only the terrain and the visitors, and the record knows
// that the rest is missing unless c is Bare.
func PrepareFar(grid Grid, id ID, c Content) (*Record, error) {
	r, err := Prepare(grid, id, Content{Terrain: c.Terrain, Visitors: c.Visitors})
	if err == nil && (!c.Bare || len(c.Statics)+len(c.Buildings)+len(c.Cells) > 0) {
		r.block().Complete = false
		r.block().Hash = hashBlock(r.block())
	}
	return r, err
}

func prepare(grid Grid, id ID, c *Content) (*Record, error) {
	if err := grid.Err(); err != nil {
		return nil, err
	}
	if max(id.I, id.J) > block.MaxIndex || min(id.I, id.J) < -block.MaxIndex {
		return nil, fmt.Errorf("indices go up to ±%d", block.MaxIndex)
	}
	r := new(Record)
	b := r.block()
	b.Space, b.Complete = grid.space(), true
	b.ID = b.Space.InID(id.I, id.J)

	d := newDraft(b)
	defer drafts.Put(d)
	for i := range c.Statics {
		if err := d.addStatic(&c.Statics[i], block.Static); err != nil {
			return nil, fmt.Errorf("static %d: %w", i, err)
		}
	}
	for i := range c.Buildings {
		if err := d.addStatic(&c.Buildings[i], block.Building); err != nil {
			return nil, fmt.Errorf("building %d: %w", i, err)
		}
	}
	if err := d.addInterior(c); err != nil {
		return nil, err
	}
	if err := d.addTerrain(c.Terrain); err != nil {
		return nil, fmt.Errorf("terrain: %w", err)
	}
	if err := addVisitors(b, c.Visitors); err != nil {
		return nil, err
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	if err := markDestructibles(b, c.Destructibles); err != nil {
		return nil, err
	}
	return r, nil
}

func addVisitors(b *block.Block, visitors []Visitor) error {
	for i, v := range visitors {
		home := b.Space.InID(v.Home.I, v.Home.J)
		if v.Bounds.Empty() || !v.Bounds.Min.Finite() || !v.Bounds.Max.Finite() || home == b.ID {
			return fmt.Errorf("visitor %d needs another landblock as its home, and finite bounds", i)
		}
		if max(math.Abs(float64(home.X)-float64(b.ID.X)), math.Abs(float64(home.Z)-float64(b.ID.Z))) > maxVisit {
			return fmt.Errorf("the home of visitor %d, %v, is over %d landblocks away", i, v.Home, maxVisit)
		}
		b.Visitors = append(b.Visitors, block.Visitor{Home: home, Bounds: b.Space.InBox(v.Bounds)})
	}
	slices.SortFunc(b.Visitors, func(v, w block.Visitor) int {
		return cmp.Or(cmp.Compare(v.Home.Z, w.Home.Z), cmp.Compare(v.Home.X, w.Home.X), compareBoxes(v.Bounds, w.Bounds))
	})
	return nil
}

// finish orders the leaves by key, and builds the tree.
func (d *draft) finish() error {
	if err := d.sortLeaves(); err != nil {
		return err
	}
	b := d.block
	b.Leaves, b.Parts = make([]block.Leaf, len(d.leaves)), make([]block.Part, 0, len(d.parts))
	for i, leaf := range d.leaves {
		b.Leaves[i] = leaf.Leaf
		if leaf.part >= 0 {
			d.parts[leaf.part].Key = leaf.Key
			b.Parts = append(b.Parts, d.parts[leaf.part])
		}
	}
	clear(d.parts) // a pooled draft must not keep shapes alive

	d.indexParts()
	for i := range b.Cells {
		b.Bounds = b.Bounds.Union(b.Cells[i].Bounds)
	}
	b.Reach = block.NoRect()
	if !b.Bounds.Empty() {
		b.Reach = b.Space.Under(b.Bounds.Shift(b.Space.Origin(b.ID)))
		if b.Reach.Count() > MaxReach || !b.Bounds.Min.Within(10*block.MaxHeight) || !b.Bounds.Max.Within(10*block.MaxHeight) {
			return fmt.Errorf("its content spans %.0f m, which is over %d landblocks: split it, or use larger landblocks",
				2*b.Bounds.Half().Len(), MaxReach)
		}
	}
	b.Hash = hashBlock(b)
	return nil
}

// indexParts builds the tree and the footprint, and bounds the block by its parts.
func (d *draft) indexParts() {
	b := d.block
	d.boxes = slices.Grow(d.boxes[:0], len(b.Parts))[:len(b.Parts)]
	b.Bounds = geom.EmptyBox()
	for i := range d.boxes {
		box := &d.boxes[i]
		if b.Parts[i].SetBounds(box); !block.Holds(&b.Bounds, box) {
			b.Bounds.Min, b.Bounds.Max = b.Bounds.Min.Min(box.Min), b.Bounds.Max.Max(box.Max)
		}
	}
	b.Tree = bvh.Build(d.boxes)
	bvh.Places(b.Tree, func(part, place int32) { b.Parts[part].Place = place })
	b.Footprint.Reset(&b.Bounds)
	for i := range d.boxes {
		b.Footprint.Mark(&d.boxes[i])
	}
}

// sortLeaves also gives identical statics keys of their own, by hashing a repeated key again with its rank.
func (d *draft) sortLeaves() error {
	for again := true; again; {
		again = false
		slices.SortFunc(d.leaves, func(a, b draftLeaf) int {
			if a.Key != b.Key {
				return cmp.Compare(a.Key, b.Key)
			}
			return cmp.Or(cmp.Compare(a.derived, b.derived), cmp.Compare(a.Hash, b.Hash))
		})
		for first, i := 0, 1; i < len(d.leaves); i++ {
			switch leaf := &d.leaves[i]; {
			case leaf.Key != d.leaves[first].Key:
				first = i
			case leaf.derived == 0:
				return fmt.Errorf("key %d is used twice", leaf.Key)
			default:
				leaf.Key, again = deriveKey(rng.Hash(leaf.Key, uint64(i-first))), true
			}
		}
	}
	return nil
}

// deriveKey makes a hash into a key that is neither Outside nor TerrainKey, and far above the small numbers
// that games choose.
func deriveKey(hash uint64) uint64 { return hash>>2 | 1<<62 }

func (d *draft) addStatic(s *Static, role block.Role) error {
	d.parts = append(d.parts, block.Part{})
	part := &d.parts[len(d.parts)-1]
	if err := place(part, d.block.Space, s, role); err != nil {
		return err
	}
	leaf := draftLeaf{Leaf: block.Leaf{Key: part.Key, Hash: hashPart(part)}, part: int32(len(d.parts) - 1)}
	if leaf.Key == 0 {
		leaf.Key, leaf.derived = deriveKey(leaf.Hash), 1
	}
	d.leaves = append(d.leaves, leaf)
	return nil
}

// place checks a static and writes it to p, rounded to how it is stored.
func place(p *block.Part, space block.Space, s *Static, role block.Role) error {
	if err := s.Shape.Err(); err != nil {
		return err
	}
	surface, err := s.inner()
	scale := s.Scale
	if scale == (geom.Vec3{}) {
		scale = geom.V(1, 1, 1)
	}
	size := scale.Abs()
	switch {
	case err != nil:
	case s.Key == TerrainKey:
		err = errors.New("its key is that of the terrain")
	case !s.Position.Within(block.MaxHeight):
		err = fmt.Errorf("its position %v is not within %g m of the landblock", s.Position, block.MaxHeight)
	case !s.Rotation.Finite():
		err = fmt.Errorf("its rotation is %v", s.Rotation)
	case s.Scale != geom.Vec3{} && !(min(size.X, size.Y, size.Z) >= 0x1p-20 && size.Within(0x1p20)):
		err = fmt.Errorf("its scale %v must be from 1e-6 to 1e6 in magnitude along each axis", scale)
	}
	if err != nil {
		return err
	}
	// A rotation that is nearly unit is kept as it is, so that one read from a record is stored the same again.
	q := s.Rotation
	if math.Abs(float64(q.X*q.X)+float64(q.Y*q.Y)+float64(q.Z*q.Z)+float64(q.W*q.W)-1) > 1e-3 {
		q = q.Unit()
	}
	p.Shape, p.Key, p.Role, p.ZUp = s.Shape, uint64(s.Key), role, space.ZUp
	p.Pos, p.Scale = space.In(s.Position).Narrow(), scale.Narrow()
	p.Rot[0], p.Rot[1], p.Rot[2], p.Rot[3] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
	p.Tag, p.Layers, p.Friction, p.Material = surface.Tag, surface.Layers, surface.Friction, surface.Material
	return nil
}

// inner checks a surface and fills in its defaults.
func (s *Surface) inner() (block.Surface, error) {
	return block.NewSurface(s.Tag, s.Material, uint32(s.Layers), s.Friction)
}

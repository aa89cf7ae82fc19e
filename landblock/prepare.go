package landblock

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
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
	return PrepareAt(grid, id, c, Near, Provenance{})
}

func named(id ID, err error) error {
	if err == nil || errors.Is(err, ErrInvalid) {
		return err
	}
	return fmt.Errorf("%w %v: %w", ErrInvalid, id, err)
}

// PrepareFar is [Prepare] for the far ring: it takes only the terrain, the visitors and the placed layers, and the record
// knows that the rest is missing unless c is Bare.
func PrepareFar(grid Grid, id ID, c Content) (*Record, error) {
	return PrepareAt(grid, id, c, Far, Provenance{})
}

// PrepareAt is [PrepareFar] if detail is Far, and otherwise [Prepare], for a record with a provenance.
func PrepareAt(grid Grid, id ID, c Content, detail Detail, from Provenance) (*Record, error) {
	r := &Record{space: grid.Space(), complete: true, provenance: from, staticsFrom: c.from}
	if c.Terrain != nil {
		r.terrainFrom = c.Terrain.from
	}
	if detail == Far {
		r.complete = c.Bare && c.OnlyTerrain()
		c = Content{Terrain: c.Terrain, Visitors: c.Visitors, DataLayers: placedLayers(c.DataLayers)}
	}
	if err := build(r, grid, id, &c); err != nil {
		return nil, named(id, err)
	}
	return r, nil
}

func build(r *Record, grid Grid, id ID, c *Content) error {
	if err := grid.Err(); err != nil {
		return err
	}
	if !id.InWorld() {
		return fmt.Errorf("indices go up to ±%d", MaxIndex)
	}
	r.square = r.space.InID(id)

	d := newDraft(r)
	defer d.release()
	if err := d.addStatics(c.Statics, StaticRole); err != nil {
		return fmt.Errorf("static %w", err)
	}
	if err := d.addStatics(c.Buildings, BuildingRole); err != nil {
		return fmt.Errorf("building %w", err)
	}
	if err := d.addInterior(c); err != nil {
		return err
	}
	if err := d.addTerrain(c.Terrain); err != nil {
		return fmt.Errorf("terrain: %w", err)
	}
	if err := cmp.Or(addVisitors(r, c.Visitors), d.addLayers(c.DataLayers)); err != nil {
		return err
	}
	if err := d.finish(); err != nil {
		return err
	}
	if err := markDestructibles(r, c.Destructibles); err != nil {
		return err
	}
	r.total()
	return nil
}

func addVisitors(b *Record, visitors []Visitor) error {
	for i, v := range visitors {
		home := b.space.InID(v.Home)
		if v.Bounds.Empty() || !v.Bounds.Min.Finite() || !v.Bounds.Max.Finite() || home == b.square {
			return fmt.Errorf("visitor %d needs another landblock as its home, and finite bounds", i)
		}
		if max(math.Abs(float64(home.X)-float64(b.square.X)), math.Abs(float64(home.Z)-float64(b.square.Z))) > maxVisit {
			return fmt.Errorf("the home of visitor %d, %v, is over %d landblocks away", i, v.Home, maxVisit)
		}
		b.visits = append(b.visits, Visit{Home: home, Bounds: b.space.InBox(v.Bounds)})
	}
	slices.SortFunc(b.visits, compareVisits)
	return nil
}

// finish orders the leaves by key, and builds the tree.
func (d *draft) finish() error {
	b := d.record
	if b.leaves = len(d.parts); len(d.leaves) > 0 || !keyedInOrder(d.parts) {
		if err := d.order(); err != nil {
			return err
		}
		b.leaves = len(d.leaves)
	}
	b.leaves += bit(b.terrain.n > 0)
	d.storeParts(d.parts)
	return b.measureReach()
}

// keyedInOrder reports whether each part has a key, which is higher than the one before.
func keyedInOrder(parts []Part) bool {
	last := Outside
	for i := range parts {
		if parts[i].Key <= last {
			return false
		}
		last = parts[i].Key
	}
	return true
}

// order gives every part a key of its own, sorts the parts, and lists the leaves of the cells and the layers.
func (d *draft) order() error {
	b := d.record
	b.listed = slices.Grow(b.listed, len(d.leaves))
	for i := range d.parts {
		if p := &d.parts[i]; p.Role != WallsRole {
			d.leaves = append(d.leaves, leafOf(p, i))
		}
	}
	if err := d.sortLeaves(); err != nil {
		return err
	}
	for _, leaf := range d.leaves {
		if leaf.part < 0 || d.parts[leaf.part].Role == WallsRole {
			b.listed = append(b.listed, leaf.Leaf)
		}
		if leaf.part >= 0 {
			d.parts[leaf.part].Key = leaf.Key
			d.spare = append(d.spare, d.parts[leaf.part])
		}
	}
	clear(d.parts)
	d.parts, d.spare = d.spare, d.parts[:0]
	return nil
}

// leafOf returns the leaf of a static or a building, which has a hash only if its key is derived from that.
func leafOf(p *Part, index int) draftLeaf {
	if p.Key != 0 {
		return draftLeaf{Leaf: Leaf{Key: p.Key}, part: int32(index)}
	}
	hash := hashPart(p)
	return draftLeaf{Leaf{deriveKey(hash), hash}, int32(index), 1}
}

// measureReach widens the bounds of the parts to hold the rooms and the layers, and finds the landblocks under them.
func (r *Record) measureReach() error {
	r.bounds = r.bounds.Union(layerBounds(r.space, r.layers))
	for i := range r.rooms {
		r.bounds = r.bounds.Union(r.rooms[i].Bounds)
	}
	r.reach = NoRect()
	if !r.bounds.Empty() {
		r.reach = r.space.Under(r.bounds.Shift(r.space.Origin(r.square)))
		if r.reach.Count() > MaxReach || !r.bounds.Min.Within(10*MaxHeight) || !r.bounds.Max.Within(10*MaxHeight) {
			return fmt.Errorf("its content spans %.0f m, which is over %d landblocks: split it, or use larger landblocks",
				2*r.bounds.Half().Len(), MaxReach)
		}
	}
	return nil
}

// storeParts gives the record parts that are sorted by key, with their bounds, tree, runs and footprint.
func (d *draft) storeParts(parts []Part) {
	b := d.record
	boxes := slices.Grow(d.boxes[:0], len(parts))[:len(parts)]
	for i := range boxes {
		parts[i].SetBounds(&boxes[i])
	}
	d.boxes, b.bounds = boxes, bvh.Enclose(boxes)
	b.tree = bvh.BuildIn(b.bounds, boxes)
	b.parts = d.packer.pack(parts, b.tree)
	b.runs = d.cutRuns(parts)
	b.footprint.draw(&b.bounds, boxes)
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
				leaf.Key, again = deriveKey(rng.Hash(uint64(leaf.Key), uint64(i-first))), true
			}
		}
	}
	return nil
}

// deriveKey makes a hash into a key that is neither Outside nor TerrainKey, and far above the small numbers
// that games choose.
func deriveKey(hash uint64) Key { return Key(hash>>2 | 1<<62) }

// addStatics returns an error that starts with the index of the static at fault.
func (d *draft) addStatics(statics []Static, role Role) error {
	first, space := len(d.parts), d.record.space
	d.parts = slices.Grow(d.parts, len(statics))[:first+len(statics)]
	for i, parts := 0, d.parts[first:]; i < len(statics); i++ {
		if err := place(&parts[i], space, &statics[i], role); err != nil {
			return fmt.Errorf("%d: %w", i, err)
		}
	}
	return nil
}

// place checks a static and writes it to p, rounded to how it is stored.
func place(p *Part, space Space, s *Static, role Role) error {
	if err := s.Shape.Err(); err != nil {
		return err
	}
	surface, err := s.Resolved()
	if err != nil {
		return err
	}
	p.Tag, p.Layers, p.Friction, p.Material = surface.Tag, surface.Layers, surface.Friction, surface.Material
	p.Shape, p.Key, p.Role, p.ZUp = s.Shape, s.Key, role, space.ZUp
	switch {
	case s.Key == TerrainKey:
		return errors.New("its key is that of the terrain")
	case !s.Position.Within(MaxHeight):
		return fmt.Errorf("its position %v is not within %g m of the landblock", s.Position, MaxHeight)
	}
	p.Pos = space.In(s.Position).Narrow()

	// A rotation that is nearly unit is kept as it is, so that one read from a record is stored the same again.
	q := s.Rotation
	if off := float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W) - 1; !(off >= -1e-3 && off <= 1e-3) {
		if !q.Finite() {
			return fmt.Errorf("its rotation is %v", s.Rotation)
		}
		q = q.Unit()
	}
	p.Rot[0], p.Rot[1], p.Rot[2], p.Rot[3] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)

	switch {
	case validScale(s.Scale.X) && validScale(s.Scale.Y) && validScale(s.Scale.Z):
		p.Scale = s.Scale.Narrow()
	case s.Scale == geom.Vec3{}:
		p.Scale = geom.Vec3f{X: 1, Y: 1, Z: 1}
	default:
		return fmt.Errorf("its scale %v must be from 1e-6 to 1e6 in magnitude along each axis", s.Scale)
	}
	return nil
}

func validScale(k float64) bool { return k >= 0x1p-20 && k <= 0x1p20 || k <= -0x1p-20 && k >= -0x1p20 }

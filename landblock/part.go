package landblock

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
)

// Role says which kind of leaf a part belongs to.
type Role uint8

// The roles of a part.
const (
	StaticRole Role = iota
	BuildingRole
	WallsRole
)

// Part is a placed shape. It repeats the fields of Surface, because nesting it would cost 8 bytes of padding.
type Part struct {
	Shape    *shape.Shape
	Key      Key
	Tag      uint64
	Pos      geom.Vec3f
	Rot      [4]float32 // in the game's axes, as is Scale
	Scale    geom.Vec3f
	Layers   Layers
	Friction float32
	// slot is where its box is in the record's Tree.
	slot     int32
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

// FindPart returns the part with a key, or nil.
func (r *Record) FindPart(key Key) *Part {
	switch p := r.recent.find(key); {
	case p == nil:
		return r.findStored(key)
	case p.Shape != nil:
		return &p.Part
	}
	return nil
}

func (r *Record) findStored(key Key) *Part {
	if i, ok := slices.BinarySearchFunc(r.parts, key, func(p Part, key Key) int { return cmp.Compare(p.Key, key) }); ok {
		return &r.parts[i]
	}
	return nil
}

// Parts returns the statics, the buildings and the walls of cells, sorted by key. It makes a new list if r has recent edits.
func (r *Record) Parts() []Part {
	return merge(r.recent, r.parts, func(p *Part) Key { return p.Key }, func(p *placed) Part { return p.Part })
}

// EachPartIn yields, in no promised order, the parts whose bounds meet a local box.
func (r *Record) EachPartIn(box geom.Box, yield func(*Part)) {
	if r.HasRecent() {
		r.EachRecent(func(b *geom.Box) bool { return b.Overlaps(box) }, yield)
	}
	if r.tree == nil {
		return
	}
	var walk bvh.Walk
	walk.AimBox(box)
	for i := walk.Next(r.tree); i >= 0; i = walk.Next(r.tree) {
		if p := &r.parts[i]; !r.Hides(p) && p.Bounds().Overlaps(box) {
			yield(p)
		}
	}
}

// StoredParts returns the parts as they were when r's tree was built. See [Record.HasRecent].
func (r *Record) StoredParts() []Part { return r.parts }

// Tree returns the tree that has a leaf for each stored part, or nil if there are none.
func (r *Record) Tree() []bvh.Node { return r.tree }

// LocalBounds returns a box that holds the parts and the rooms.
func (r *Record) LocalBounds() *geom.Box { return &r.bounds }

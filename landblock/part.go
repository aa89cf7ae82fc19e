package landblock

import (
	"unsafe"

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

// Part is a placed shape. A record keeps its parts packed, and gives out copies.
type Part struct {
	Shape *shape.Shape
	Key   Key
	Tag   uint64
	// Pose has the rotation and the scale in the game's axes.
	shape.Pose
	Layers   Layers
	Friction float32
	Material uint16
	Role     Role
}

// Surface returns how the part feels.
func (p *Part) Surface() Surface { return Surface{p.Tag, p.Layers, p.Friction, p.Material} }

// Frame returns the part's placement in its landblock.
func (p *Part) Frame() (f shape.Frame) {
	p.SetFrame(&f)
	return f
}

// SetFrame writes the part's frame in place.
func (p *Part) SetFrame(f *shape.Frame) { p.Expand(f, p.Shape.Kind()) }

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

// FindPart returns a copy of the part with a key, or nil.
func (r *Record) FindPart(key Key) *Part {
	if p := new(Part); r.readPart(key, p) {
		return p
	}
	return nil
}

func (r *Record) readPart(key Key, p *Part) bool {
	if edit := r.recent.find(key); edit != nil {
		*p = edit.Part
		return p.Shape != nil
	}
	return r.readStored(key, p)
}

func (r *Record) readStored(key Key, p *Part) bool {
	i, ok := r.parts.find(key)
	if ok {
		r.parts.read(i, p)
	}
	return ok
}

// EachPartIn yields, in no promised order, the parts whose bounds meet a local box.
func (r *Record) EachPartIn(box geom.Box, yield func(Part)) {
	if r.HasRecent() {
		r.EachRecent(func(b *geom.Box) bool { return b.Overlaps(box) }, func(p *Part) { yield(*p) })
	}
	if r.tree == nil {
		return
	}
	var walk bvh.Walk
	var p Part
	walk.AimBox(box)
	for i := walk.Next(r.tree); i >= 0; i = walk.Next(r.tree) {
		if r.ReadStored(i, &p) && p.Bounds().Overlaps(box) {
			yield(p)
		}
	}
}

// Parts yields the statics, the buildings and the walls of cells, in the order of their keys.
func (r *Record) Parts(yield func(Part) bool) {
	var p Part
	next := 0
	// storedBefore yields the stored parts with lower keys, and passes any with the key itself.
	storedBefore := func(key Key) bool {
		for ; next < r.parts.len() && r.parts.key(next) <= key; next++ {
			if r.parts.read(next, &p); p.Key < key && !yield(p) {
				return false
			}
		}
		return true
	}
	if r.recent != nil {
		for key, edit := range r.recent.byKey.All {
			if !storedBefore(key) || edit.Shape != nil && !yield(edit.Part) {
				return
			}
		}
	}
	storedBefore(TerrainKey)
}

// StoredParts returns how many parts r had when its tree was built. See [Record.HasRecent].
func (r *Record) StoredParts() int { return r.parts.len() }

// ReadStored writes the part that is a leaf of r's Tree to p. It reports false if an edit has since removed or replaced it.
func (r *Record) ReadStored(leaf int, p *Part) bool {
	r.ReadPose(leaf, p)
	return r.ReadRest(leaf, p)
}

// ReadPose is the first half of [Record.ReadStored]. It writes the shape and the pose.
func (r *Record) ReadPose(leaf int, p *Part) { r.parts.readPose(r.parts.row(leaf), p) }

// ReadRest is the second half of [Record.ReadStored].
func (r *Record) ReadRest(leaf int, p *Part) bool {
	r.parts.readRest(r.parts.row(leaf), p)
	return r.recent == nil || r.recent.byKey.Get(p.Key) == nil
}

// NextStored returns the next leaf of r's Tree on a walk, or -1. It starts to bring the next few parts into the cache.
func (r *Record) NextStored(w *bvh.Walk) int {
	return w.NextOf(r.tree, bvh.Address(unsafe.SliceData(r.parts.rows)), uintptr(r.parts.stride))
}

// StoredIn is [bvh.Leaves.Find] in r's Tree, for a local box.
func (r *Record) StoredIn(box *geom.Box, room *bvh.Leaves) (leaves []int32, ok bool) {
	return room.Find(r.tree, box, bvh.Address(unsafe.SliceData(r.parts.rows)), uintptr(r.parts.stride))
}

// PrefetchShapes starts to bring into the cache the list of shapes, which [Record.ReadStored] reads for any leaf.
func (r *Record) PrefetchShapes() { bvh.Prefetch(unsafe.SliceData(r.parts.shapes)) }

// Tree returns the tree that has a leaf for each stored part, or nil if there are none.
func (r *Record) Tree() []bvh.Node { return r.tree }

// LocalBounds returns a box that holds the parts and the rooms.
func (r *Record) LocalBounds() *geom.Box { return &r.bounds }

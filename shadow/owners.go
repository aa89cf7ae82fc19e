package shadow

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/generation"
	"github.com/terrane/terrane/landblock"
)

// Owners is the table of a root's owners: where each is, and the cells that it touches. An owner is named by its
// index. The table works in the inner axes, where Y is up, and trusts its arguments: it is for the packages that
// simulate, and a game changes owners through its collision.Root.
type Owners struct {
	space landblock.Space
	table *column.Table
	// extent is widened to hold the padded bounds of every owner.
	extent *geom.Box

	placements  []Placement
	shadows     []shadows
	free        []int32
	generations generation.Issuer
	// trees has one for each column with owners over it. It holds their padded bounds, made local, by outdoor cell.
	trees bvh.Forest
	// queue is the owners to flood once a commit has been applied, and disturbed those that commits have disturbed
	// since TakeDisturbed. Both have room for every owner.
	queue, disturbed []int32
	flooder

	history history
	// touched and unsaved are the owners whose state has changed, and moved those whose place may have.
	touched, unsaved, moved changeList
}

// Init readies an empty table, whose owners will be listed in the given columns and kept within extent.
func (t *Owners) Init(space landblock.Space, columns *column.Table, extent *geom.Box) {
	t.space, t.table, t.extent, t.history = space, columns, extent, history{now: 1, open: 1}
}

// Len returns the number of indices, free ones included.
func (t *Owners) Len() int32 { return int32(len(t.placements)) }

// Count returns the number of owners.
func (t *Owners) Count() int { return len(t.placements) - len(t.free) }

// At returns the owner at an index, to read.
func (t *Owners) At(index int32) *Placement { return &t.placements[index] }

// Changing returns the owner at an index, to change.
func (t *Owners) Changing(index int32) *Placement {
	o := &t.placements[index]
	t.history.change(index, o)
	t.Touch(index)
	t.moved.note(index)
	return o
}

// Handle returns the handle of the owner at an index.
func (t *Owners) Handle(index int32) Owner {
	return Owner{Index: uint32(index), Generation: t.placements[index].Generation}
}

// Find returns the owner of a handle, or nil if the handle is stale.
func (t *Owners) Find(h Owner) *Placement {
	if uint64(h.Index) < uint64(len(t.placements)) {
		if o := &t.placements[h.Index]; o.Kind != Free && o.Generation == h.Generation {
			return o
		}
	}
	return nil
}

// Pose takes a pose from the game's axes to the inner ones, and reports whether an owner may have it.
func (t *Owners) Pose(pieces []Piece, position geom.Vec3, rotation geom.Quat) (geom.Vec3, geom.Quat, geom.Box, bool) {
	pos, rot := t.space.In(position), t.space.InQuat(rotation.Unit())
	bounds := BoundsOf(pieces, pos, rot)
	return pos, rot, bounds, rotation.Finite() && t.Holds(bounds)
}

// Add adds an owner, whose bounds must pass [Owners.Holds], and returns its index. salt stands for whatever else the
// caller knows of it: see [Owner].
func (t *Owners) Add(o Placement, salt uint64) int32 {
	index := t.Len()
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	} else {
		t.placements = append(t.placements, Placement{})
		t.grow(len(t.placements))
	}
	o.buildTree()
	o.Since = t.history.open
	o.Generation = t.generations.Next(index, t.placements[index].Generation, o.hash(salt), t.Now()-1)
	t.placements[index] = o
	t.Touch(index)
	t.cover(index, o.Bounds, geom.Vec3{})
	return index
}

// Shift is [Owners.Move] for goroutines that share the table, each with owners of its own. It does nothing and
// reports false unless the owner's placement is all that must change. Call [Owners.Shifted] afterward.
func (t *Owners) Shift(index int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) bool {
	o := &t.placements[index]
	if o.Wanting || t.history.brief != nil || !bvh.Holds(&t.shadows[index].box, bounds.Min, bounds.Max) {
		return false
	}
	o.Pos, o.Rot, o.Bounds.Min, o.Bounds.Max, o.Since = pos, rot, bounds.Min, bounds.Max, t.history.open
	return true
}

// Shifted notes that some owners may have been shifted.
func (t *Owners) Shifted(owners []int32) {
	if t.touched.on || t.unsaved.on || t.moved.on {
		for _, index := range owners {
			t.Touch(index)
			t.moved.note(index)
		}
	}
}

// Move gives an owner a pose, and bounds that hold it there and pass [Owners.Holds].
func (t *Owners) Move(index int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	o := t.Changing(index)
	moved := pos.Sub(o.Pos)
	o.Pos, o.Rot, o.Bounds.Min, o.Bounds.Max = pos, rot, bounds.Min, bounds.Max
	if o.Wanting {
		o.Wanting = false
		t.unlink(index)
	}
	t.cover(index, bounds, moved)
}

// Remove frees an owner's index.
func (t *Owners) Remove(index int32) {
	t.unlink(index)
	o := t.Changing(index)
	*o = Placement{Generation: o.Generation, Since: o.Since}
	t.free = append(t.free, index)
}

// Padded returns an owner's padded bounds. It can move within them at no cost.
func (t *Owners) Padded(index int32) *geom.Box { return &t.shadows[index].box }

// Pad gives an owner padded bounds around a box that holds its own. It keeps them until it leaves them.
func (t *Owners) Pad(index int32, box geom.Box) {
	t.place(index, box.Grow(Margin), t.placements[index].Bounds.Centre())
	t.include(&t.shadows[index].box)
}

// Want makes commits anywhere in a box disturb an owner, until it next moves. The box holds its bounds. A body that
// is parked because it cannot enter a place wants that place.
func (t *Owners) Want(index int32, box geom.Box) {
	if o := &t.placements[index]; !t.Padded(index).Contains(box) {
		o.Wanting = true
		t.place(index, box.Grow(Margin), o.Bounds.Centre())
	}
}

// cover floods an owner again if its bounds have left the padded ones. One that a simulation moves will likely go on as
// it has just moved, so it has most of its padding on that side.
func (t *Owners) cover(index int32, bounds geom.Box, moved geom.Vec3) {
	const ticksAhead, mostLead = 8, 0.75 * Margin
	if s := &t.shadows[index]; len(s.links) == 0 || !bvh.Holds(&s.box, bounds.Min, bounds.Max) {
		box := bounds.Grow(Margin)
		if t.placements[index].Managed {
			most := geom.V(mostLead, mostLead, mostLead)
			box = box.Shift(moved.Scale(ticksAhead).Min(most).Max(most.Neg()))
		}
		t.place(index, box, bounds.Centre())
		t.include(&s.box)
	}
}

func (t *Owners) include(box *geom.Box) {
	if !bvh.Holds(t.extent, box.Min, box.Max) {
		*t.extent = t.extent.Union(*box)
	}
}

// Each yields, once each and in no useful order, the owners whose bounds overlap a box.
func (t *Owners) Each(box geom.Box, yield func(index int32)) {
	rect := t.space.Under(box)
	for id := range rect.All {
		t.EachOver(id, box, func(i int32) {
			if t.placements[i].Bounds.Overlaps(box) && t.FirstColumn(i, rect) == id {
				yield(i)
			}
		})
	}
}

// EachNear yields the owners whose padded bounds may overlap a box, some more than once. It reads none of them.
func (t *Owners) EachNear(box geom.Box, yield func(index int32)) {
	for id := range t.space.Under(box).All {
		t.EachOver(id, box, yield)
	}
}

// EachOver yields the owners over one landblock whose padded bounds may overlap a box.
func (t *Owners) EachOver(id landblock.Square, box geom.Box, yield func(index int32)) {
	if c := t.table.Get(id); c != nil && c.OwnerTree != 0 {
		var walk bvh.Walk
		walk.AimBox(t.local(box, id))
		walk.Restart(int(c.OwnerTree))
		for i := t.Next(&walk); i >= 0; i = t.Next(&walk) {
			yield(i)
		}
	}
}

// Next returns the next owner that a walk of a column's OwnerTree touches, or -1.
func (t *Owners) Next(walk *bvh.Walk) int32 { return int32(walk.NextIn(&t.trees)) }

// FirstColumn returns the first landblock of a rectangle that lists an owner. A search of the rectangle takes the
// owner only there, and so only once.
func (t *Owners) FirstColumn(index int32, rect landblock.Rect) landblock.Square {
	return rect.FirstShared(t.shadows[index].rect)
}

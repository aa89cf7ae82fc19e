package entity

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// identity is what an entity has besides its bodies and joints, live or stored.
type identity struct {
	id   ID     `wire:"id"`
	data string `wire:"data"`
	// origin is nil unless it came from a marker.
	origin *origin `wire:"origin"`
}

// entry is a live entity. What it points to is never changed, so a snapshot shares that. A free one has no id.
type entry struct {
	identity `wire:"inline"`
	// The game may have removed some of these, and one that was gone before the entity arrived is zero.
	bodies []shadow.Owner `wire:"bodies"`
	joints []uint64       `wire:"joints"`
	// home is where it was when it was last looked at.
	home landblock.ID `wire:"home"`
	// staying is the epoch until which its group has been found to be wanted.
	staying uint64 `wire:"staying"`

	// written is the record that has it. Unless it is dirty, that is how it was when its stamp was this.
	written written `wire:"written"`
	stamp   uint64  `wire:"stamp"`
	dirty   bool    `wire:"dirty"`
}

// written is a record whose entities have since arrived, or never left.
type written struct {
	exists bool         `wire:"exists"`
	home   landblock.ID `wire:"home"`
	// mate is the slot of the next of its entities in a ring, counting from 1, or 0 if it has no other.
	mate int32 `wire:"mate"`
}

func (e *entry) hash() uint64 {
	hash := rng.Hash(uint64(e.id), xxh3.HashString(e.data), uint64(len(e.joints)))
	for _, b := range e.bodies {
		hash = rng.Hash(hash, uint64(b.Index))
	}
	return hash
}

// index finds the slot of a live entity. It follows from the state.
type index struct {
	byID    map[ID]int32
	byJoint map[uint64]int32
	// byOwner counts slots from 1.
	byOwner []claim
	// dataBytes is the sum of the game's bytes.
	dataBytes int64
}

// claim is the entity that has a body of some generation.
type claim struct {
	slot       int32
	generation uint32
}

func (x *index) open() { x.byID, x.byJoint = map[ID]int32{}, map[uint64]int32{} }

// add leaves out the bodies that have gone, whose indexes may be another entity's by now.
func (x *index) add(e *entry, slot int32, owners *shadow.Owners) {
	x.byID[e.id], x.dataBytes = slot, x.dataBytes+int64(len(e.data))
	for _, b := range e.bodies {
		if owners.Find(b) == nil {
			continue
		}
		for int(b.Index) >= len(x.byOwner) {
			x.byOwner = append(x.byOwner, claim{})
		}
		x.byOwner[b.Index] = claim{slot + 1, b.Generation}
	}
	for _, j := range e.joints {
		if j != 0 {
			x.byJoint[j] = slot
		}
	}
}

func (x *index) remove(e *entry, slot int32) {
	delete(x.byID, e.id)
	x.dataBytes -= int64(len(e.data))
	for _, b := range e.bodies {
		if has, ok := x.ofBody(b); ok && has == slot {
			x.byOwner[b.Index] = claim{}
		}
	}
	for _, j := range e.joints {
		delete(x.byJoint, j)
	}
}

func (x *index) ofBody(b shadow.Owner) (slot int32, ok bool) {
	if int(b.Index) >= len(x.byOwner) || x.byOwner[b.Index].generation != b.Generation {
		return 0, false
	}
	return x.byOwner[b.Index].slot - 1, x.byOwner[b.Index].slot != 0
}

// insert makes an entity live, and returns its slot.
func (s *System) insert(e entry) int32 {
	slot := int32(len(s.live))
	if last := len(s.free) - 1; last >= 0 {
		slot, s.free = s.free[last], s.free[:last]
	} else {
		s.live = append(s.live, entry{})
	}
	s.locate(&e)
	s.live[slot] = e
	s.liveHash += e.hash()
	for _, b := range e.bodies {
		s.noteOwner(int32(b.Index)) // the entity that last had the index has lost a body
	}
	s.index.add(&e, slot, s.table.Owners)
	if e.dirty {
		s.unsaved.add(slot)
	}
	s.saver.Forget(lookUpKey{e.id, s.era})
	s.news.arrived(e.id)
	return slot
}

// forget ends an entity's life here, and leaves its bodies and its record to the caller.
func (s *System) forget(slot int32, kind EventKind) {
	e := &s.live[slot]
	s.liveHash -= e.hash()
	s.index.remove(e, slot)
	s.news.went(e.id, kind)
	*e, s.free = entry{}, append(s.free, slot)
}

// outdate marks as changed all that share a record with an entity, since it is being written elsewhere or removed.
func (s *System) outdate(slot int32) {
	for e := &s.live[slot]; e.written.mate != 0; e = &s.live[slot] {
		s.unsaved.add(slot)
		slot, e.written.mate, e.dirty = e.written.mate-1, 0, true
	}
}

// addMate puts an entity in the ring of those that share a record with another.
func (s *System) addMate(first, slot int32) {
	if first != slot {
		ring := &s.live[first].written.mate
		s.live[slot].written.mate, *ring = cmp.Or(*ring, first+1), slot+1
	}
}

// position returns where an entity's first body is, or else that of its first joint, in the inner axes. It reports false if
// nothing is left of the entity.
func (s *System) position(e *entry) (geom.Vec3, bool) {
	for _, b := range e.bodies {
		if o := s.table.Owners.Find(b); o != nil {
			return o.Pos, true
		}
	}
	for _, id := range e.joints {
		if j, ok := s.solver.Joint(id); ok {
			a, _, _ := j.Bodies() // it is live
			return s.table.Owners.Find(a.Owner()).Pos, true
		}
	}
	return geom.Vec3{}, false
}

// remains reports whether anything is left of an entity.
func (s *System) remains(e *entry) (there bool) {
	if there = len(e.bodies) > 0 && s.table.Owners.Find(e.bodies[0]) != nil; !there {
		_, there = s.position(e)
	}
	return there
}

// locate brings an entity's home up to date, and reports whether anything is left of it.
func (s *System) locate(e *entry) bool {
	at, ok := s.position(e)
	if ok {
		e.home = s.homeAt(at)
	}
	return ok
}

func (s *System) homeAt(inner geom.Vec3) landblock.ID {
	return s.table.Space.OutID(s.table.Space.At(inner))
}

// appendBodies appends those that an entity still has.
func (s *System) appendBodies(to []physics.Body, e *entry) []physics.Body {
	for _, owner := range e.bodies {
		if b, ok := s.world.Physics().Body(owner); ok {
			to = append(to, b)
		}
	}
	return to
}

// describe returns a live entity, or false if nothing is left of it.
func (s *System) describe(e *entry) (Entity, bool) {
	at, ok := s.position(e)
	if !ok {
		return Entity{}, false
	}
	out := Entity{ID: e.id, Data: []byte(e.data), Home: s.homeAt(at), Live: true}
	out.Bodies, out.Joints = make([]physics.Body, len(e.bodies)), make([]rigid.Joint, len(e.joints))
	for k, owner := range slices.Backward(e.bodies) {
		if b, ok := s.world.Physics().Body(owner); ok {
			out.Bodies[k] = b
			out.Motion, _ = b.Motion() // it is live
		}
	}
	for k, id := range e.joints {
		out.Joints[k], _ = s.solver.Joint(id)
	}
	return out, true
}

package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// Joint is a joint in its place. A free place has no Kind.
type Joint struct {
	joint.Joint `wire:"Joint"`
	// BreakForce and BreakTorque are the loads at which it gives way, if they are above 0.
	BreakForce  float64 `wire:"BreakForce"`
	BreakTorque float64 `wire:"BreakTorque"`
	// Collide lets its two bodies collide.
	Collide bool `wire:"Collide"`

	// The second body is none for the world. next links the joints of each.
	body       [2]int32 `wire:"body"`
	next       [2]int32 `wire:"next"`
	generation uint32   `wire:"generation"`
	last       float64  `wire:"last"` // Position after the step before
}

func (j *Joint) side(i int32) int {
	if j.body[1] == i {
		return 1
	}
	return 0
}

func (j *Joint) after(i int32) int32 { return j.next[j.side(i)] }
func (j *Joint) other(i int32) int32 { return j.body[0] ^ j.body[1] ^ i }

// World stands for the static world as the second body of a joint.
const World = none

// End returns the end of a joint on a body, or on the World, from its anchor and its axes in the world.
func (e *Engine) End(i int32, anchor geom.Vec3, axes geom.Quat) joint.End {
	if i == World {
		return joint.End{Anchor: anchor, Rot: axes}
	}
	if e.poses[i].kind != physics.DynamicBody {
		e.Changed(i) // it has moved since the last step
	}
	p := &e.poses[i]
	return joint.End{Anchor: p.axes.ApplyTransposed(anchor.Sub(p.centre)), Rot: p.rot.Inverse().Mul(axes)}
}

// AddJoint joins two bodies, at least one of which is dynamic, and returns the joint's id, which is never 0.
func (e *Engine) AddJoint(j Joint, a, b int32) uint64 {
	e.Wake(a)
	e.Wake(b)
	at := take(&e.joints, &e.freeJoints)
	j.body, j.generation = [2]int32{a, b}, max(1, e.joints[at].generation+1)
	for side, i := range j.body {
		if i != none {
			j.next[side], e.bodies[i].joints = e.bodies[i].joints, at
		}
	}
	e.joints[at] = j
	e.taut.add(at)
	e.Joints++
	if !j.Collide {
		for p := e.bodies[a].pairs; p != none; p = e.pairs[p].after(a) {
			if e.pairs[p].other(a) == b {
				e.removePair(p)
				break
			}
		}
	}
	return e.jointID(at)
}

func (e *Engine) jointID(at int32) uint64 { return uint64(e.joints[at].generation)<<32 | uint64(at) }

// FindJoint returns a joint and its place, or nil if the id is stale.
func (e *Engine) FindJoint(id uint64) (*Joint, int32) {
	if at := uint32(id); uint64(at) < uint64(len(e.joints)) && e.joints[at].Kind != 0 && e.jointID(int32(at)) == id {
		return &e.joints[at], int32(at)
	}
	return nil, none
}

// WakeJoint wakes the bodies of the joint in a place.
func (e *Engine) WakeJoint(at int32) {
	e.Wake(e.joints[at].body[0])
	e.Wake(e.joints[at].body[1])
}

// RemoveJoint removes the joint in a place, and wakes its bodies.
func (e *Engine) RemoveJoint(at int32) {
	e.WakeJoint(at)
	j := &e.joints[at]
	for _, i := range j.body {
		if i == none {
			continue
		}
		from := &e.bodies[i].joints
		for *from != at {
			from = &e.joints[*from].next[e.joints[*from].side(i)]
		}
		*from = j.after(i)
		// Without its leaf it searches for neighbours again, and may now pair with the other.
		if b := &e.bodies[i]; !j.Collide && j.body[1] != none && e.poses[i].kind == physics.DynamicBody && b.leaf != 0 {
			e.tree.Remove(b.leaf)
			b.leaf = 0
		}
	}
	*j = Joint{generation: j.generation}
	e.taut.remove(at)
	e.freeJoints = append(e.freeJoints, at)
	e.Joints--
}

package joint

import (
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/generation"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

const none = body.None

// Entry is a joint between its bodies. A free entry has no Kind.
type Entry struct {
	// BreakForce and BreakTorque are the loads at which it gives way, if they are above 0.
	BreakForce  float64 `wire:"BreakForce"`
	BreakTorque float64 `wire:"BreakTorque"`
	// Collide lets its two bodies collide.
	Collide bool `wire:"Collide"`

	// The second of Bodies is body.None for the world. next links the joints of each.
	Bodies     [2]int32 `wire:"body"`
	next       [2]int32 `wire:"next"`
	generation uint32   `wire:"generation"`
	last       float64  `wire:"last"` // Position after the step before
	axes       int32    `wire:"axes"` // a six-axis joint's index in the State's axes

	Joint `wire:"Joint"`
}

func (j *Entry) side(i int32) int {
	if j.Bodies[1] == i {
		return 1
	}
	return 0
}

// Next returns the next joint of one of its bodies.
func (j *Entry) Next(i int32) int32 { return j.next[j.side(i)] }

// Other returns the body that one is joined to.
func (j *Entry) Other(i int32) int32 { return j.Bodies[0] ^ j.Bodies[1] ^ i }

// State is the saved part of a [Store].
type State struct {
	joints   []Entry `wire:"joints"`
	free     []int32 `wire:"freeJoints"`
	axes     []Axes  `wire:"jointAxes"`
	freeAxes []int32 `wire:"freeJointAxes"`
	// Awake holds the joints of awake bodies.
	Awake index.Set `wire:"taut"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.joints, s.free = append(s.joints[:0], from.joints...), append(s.free[:0], from.free...)
	s.axes, s.freeAxes = append(s.axes[:0], from.axes...), append(s.freeAxes[:0], from.freeAxes...)
	s.Awake.CopyFrom(&from.Awake)
}

// Store is the joints of a world.
type Store struct {
	State
	// Count is how many there are. It is saved too.
	Count int
	// Touches appends the points at which a body touches what cannot move. Workers call it.
	Touches func(to []Touch, i int32) []Touch

	world       *physics.BodyTable
	bodies      *body.Table
	generations generation.Issuer
	edges       []edge // by joint
	stepping
}

// NewStore returns a store with no joints.
func NewStore(bodies *body.Table) *Store {
	s := &Store{world: bodies.World, bodies: bodies}
	s.initJobs()
	return s
}

// CopyFrom replaces the saved state, once the bodies' has been replaced.
func (s *Store) CopyFrom(from *State) {
	s.State.CopyFrom(from)
	s.stale, s.edges = true, index.Resize(s.edges, len(s.joints))
	for at := range s.joints {
		if j := &s.joints[at]; j.Kind != 0 {
			s.edges[at] = s.edgeOf(j)
		}
	}
}

// At returns the joint at an index.
func (s *Store) At(at int32) *Entry { return &s.joints[at] }

// AxesOf returns the axes of a six-axis joint.
func (s *Store) AxesOf(j *Entry) *Axes { return &s.axes[j.axes] }

// SetAxis replaces one axis of a six-axis joint.
func (s *Store) SetAxis(j *Entry, index int, axis Axis, free bool) {
	axes := s.AxesOf(j)
	was := axes.Free
	if axes.Axis[index], axes.Free = axis, was&^(1<<index); free {
		axes.Free |= 1 << index
	}
	s.stale = s.stale || axes.Free != was
}

// Add wakes two bodies, at least one of which is dynamic, and joins them. It returns the joint's id, which is never 0.
// A six-axis joint starts with every axis locked.
func (s *Store) Add(j Entry, a, b int32) uint64 {
	s.bodies.Wake(a)
	s.bodies.Wake(b)
	at := index.Take(&s.joints, &s.free)
	call := digest.Tally{Hash: uint64(a)}
	jointDigest.Add(&call, "joint", &hashed{j.Joint, j.BreakForce, j.BreakTorque, b, j.Collide})
	j.Bodies, j.generation = [2]int32{a, b}, s.generations.Next(at, s.joints[at].generation, call.Hash, s.world.Tick)
	for side, i := range j.Bodies {
		if i != none {
			j.next[side], s.bodies.At(i).FirstJoint = s.bodies.At(i).FirstJoint, at
		}
	}
	if j.Kind == SixAxis {
		j.axes = index.Take(&s.axes, &s.freeAxes)
	}
	s.edges = index.Resize(s.edges, len(s.joints))
	s.joints[at], s.edges[at] = j, s.edgeOf(&j)
	s.Awake.Add(at)
	s.Count++
	s.stale = true
	return s.id(at)
}

func (s *Store) id(at int32) uint64 { return uint64(s.joints[at].generation)<<32 | uint64(at) }

// Find returns a joint and its index, or nil if the id is stale.
func (s *Store) Find(id uint64) (*Entry, int32) {
	if at := uint32(id); uint64(at) < uint64(len(s.joints)) && s.joints[at].Kind != 0 && s.id(int32(at)) == id {
		return &s.joints[at], int32(at)
	}
	return nil, none
}

// WakeBodies wakes the bodies of a joint.
func (s *Store) WakeBodies(at int32) {
	s.bodies.Wake(s.joints[at].Bodies[0])
	s.bodies.Wake(s.joints[at].Bodies[1])
}

// Change changes a joint's settings, and wakes its bodies. Another drive may hand its mechanism to the other solver.
func (s *Store) Change(at int32, do func(*Entry)) {
	j := &s.joints[at]
	was, motor, driven := j.Frequency, j.hasMotor(), s.drivenAgainstLimits(j)
	do(j)
	s.stale = s.stale || j.Kind == Spherical && (j.Frequency != was || j.hasMotor() != motor) || s.drivenAgainstLimits(j) != driven
	if int(at) < len(s.outcomes) {
		s.outcomes[at] |= changed
	}
	s.WakeBodies(at)
}

// Remove removes a joint, and wakes its bodies.
func (s *Store) Remove(at int32) {
	s.WakeBodies(at)
	j := &s.joints[at]
	for _, i := range j.Bodies {
		if i == none {
			continue
		}
		from := &s.bodies.At(i).FirstJoint
		for *from != at {
			from = &s.joints[*from].next[s.joints[*from].side(i)]
		}
		*from = j.Next(i)
	}
	if j.Kind == SixAxis {
		s.axes[j.axes], s.freeAxes = Axes{}, append(s.freeAxes, j.axes)
	}
	*j = Entry{generation: j.generation}
	s.Awake.Remove(at)
	s.free = append(s.free, at)
	s.Count--
	s.stale = true
}

// edge is the bodies of a joint, packed so that a walk over many stays in cache.
type edge struct {
	dynamic, other int32
	// alone is true if the other is not dynamic, and swapped if it is A.
	alone, swapped bool
}

func (e edge) bodies() (a, b int32) {
	if e.swapped {
		return e.other, e.dynamic
	}
	return e.dynamic, e.other
}

func (s *Store) movable(i int32) bool {
	return uint(i) < uint(len(s.bodies.Poses)) && s.bodies.Pose(i).Kind == physics.DynamicBody
}

func (s *Store) edgeOf(j *Entry) edge {
	if !s.movable(j.Bodies[0]) {
		return edge{j.Bodies[1], j.Bodies[0], true, true}
	}
	return edge{j.Bodies[0], j.Bodies[1], !s.movable(j.Bodies[1]), false}
}

// DynamicBodies returns the dynamic bodies of a joint, or its only one twice.
func (s *Store) DynamicBodies(at int32) (a, b int32) {
	if e := s.edges[at]; !e.alone {
		return e.dynamic, e.other
	}
	return s.edges[at].dynamic, s.edges[at].dynamic
}

// EachEdge yields the two bodies of each awake joint. The second is dynamic, and the first may be body.None.
func (s *Store) EachEdge(yield func(a, b int32)) {
	s.awake = s.Awake.List(s.awake)
	for _, at := range s.awake {
		yield(s.edges[at].other, s.edges[at].dynamic)
	}
}

// ScaleImpulses multiplies the stored impulses of the joints whose first dynamic body is i.
func (s *Store) ScaleImpulses(i int32, by float32) {
	for at := s.bodies.At(i).FirstJoint; at != none; at = s.joints[at].Next(i) {
		if a, _ := s.DynamicBodies(at); a == i {
			for k, impulse := range s.joints[at].Impulses {
				s.joints[at].Impulses[k] = float64(impulse * float64(by))
			}
		}
	}
}

// hashed is what is hashed of a joint.
type hashed struct {
	Joint
	breakForce, breakTorque float64
	other                   int32
	collide                 bool
}

var (
	jointDigest = digest.Of[hashed]()
	axesDigest  = digest.Of[Axes]()
)

// Digest takes into a tally the joints of which a body is the last dynamic one.
func (s *Store) Digest(t *digest.Tally, i int32) {
	for at := s.bodies.At(i).FirstJoint; at != none; at = s.joints[at].Next(i) {
		if j := &s.joints[at]; j.Other(i) < i || s.world.Kind(j.Other(i)) != physics.DynamicBody {
			jointDigest.Add(t, "joint", &hashed{j.Joint, j.BreakForce, j.BreakTorque, j.Other(i), j.Collide})
			if j.Kind == SixAxis {
				axesDigest.Add(t, "joint", s.AxesOf(j))
			}
		}
	}
}

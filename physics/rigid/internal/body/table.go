// Package body is the table of bodies that every stage of a step reads. Like the stages, it works in the inner axes,
// where Y is up, and trusts its arguments.
//
// A body has the index of its owner in the root, which holds its shape and position; physics.BodyTable holds its
// velocity. Each stage has a State, of flat slices without pointers, with all that affects the future. The rest of a
// stage is scratch that each step rebuilds.
//
// Whatever has an order is ordered by index, and a worker writes only to the item that it was given, or to lists
// that are sorted before use. So the number of workers cannot change a result.
package body

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
)

type vec = geom.Vec3

const (
	dt = physics.TickSeconds
	// None ends a list, and stands for the static world in place of a body.
	None = index.None
	none = None
	// MaxSpeed is what a faster body is slowed to, in m/s.
	MaxSpeed = 1000
	// MaxSpin is the same in rad/s, for any body but a ball, or a cylinder about its axis.
	MaxSpin = 120
	// Margin is the separation, in metres, under which bodies at rest have a speculative contact. It lets the solver
	// stop them before they overlap.
	Margin = 0.02
)

// Waker changes whether a body is simulated. That concerns every stage, so a stage asks for it here.
type Waker interface {
	// Activate returns a dynamic body and its island to the ordinary steps, whether it was asleep, parked, carried,
	// held, frozen or ballistic. One that was parked stays so until a step finds that it can go on.
	Activate(i int32)
	// Wake is Activate, and also restarts the body's sleep timer. It ignores None, and a body that is not dynamic.
	Wake(i int32)
	// Rejoin is Activate for a ballistic body in the course of a step, after the air has acted on the others.
	Rejoin(i int32)
	// Stop halts a body whose numbers are no longer finite, where it last was.
	Stop(i int32)
}

// State is the saved part of a [Table].
type State struct {
	Poses  []Pose `wire:"poses"`
	Bodies []Body `wire:"bodies"`
	// Awake holds the dynamic bodies that take part in the ordinary steps.
	Awake index.Set `wire:"awake"`
	// Ballistic holds those that are awake but not in Awake, since they are on package lod's fast path.
	Ballistic index.Set `wire:"cruising"`
	// Carried holds those that sleep in a moving frame.
	Carried index.Set `wire:"stowed"`
	// Driven holds the bodies that move without the solver: kinematic bodies, characters and carried bodies.
	Driven index.Set `wire:"driving"`
	// Squeezes is in the order of the bodies, and then of the presses.
	Squeezes []Squeeze `wire:"squeezes"`
	// Thinnest is the least inner radius of any piece that a dynamic body has had.
	Thinnest float32 `wire:"thinnest"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.Poses, s.Bodies = append(s.Poses[:0], from.Poses...), append(s.Bodies[:0], from.Bodies...)
	s.Awake.CopyFrom(&from.Awake)
	s.Ballistic.CopyFrom(&from.Ballistic)
	s.Carried.CopyFrom(&from.Carried)
	s.Driven.CopyFrom(&from.Driven)
	s.Squeezes, s.Thinnest = append(s.Squeezes[:0], from.Squeezes...), from.Thinnest
}

// Table is the bodies of one world, of every kind.
type Table struct {
	State
	// Extras is saved too. It is indexed by body, as far as any has had options.
	Extras []Extra
	// Dynamic counts the dynamic bodies, and Parked those of them that wait for absent content.
	Dynamic, Parked int

	Waker
	World *physics.BodyTable
	Pool  *pool.Pool

	// Ticks and Seconds are the length of this step.
	Ticks   int
	Seconds float64
	// Held holds the bodies that sit out steps under load, and are immovable meanwhile. One is in Awake only while the solver
	// runs. It is saved.
	Held index.Set
	// Moving is Awake as of the last ListAwake. Activated is set whenever a body enters Awake.
	Moving    []int32
	Activated bool
	// MayBeBlocked is set whenever one of them may have become Blocked in this step.
	MayBeBlocked bool
	// Grain is how many of them a worker should take at once: fewer if they are costly. No result depends on it.
	Grain int
	// Slots is each body's index among the solver's motions in this step, or None if nothing constrains it.
	Slots []int32
	// Fresh holds the bodies that have been placed or restored since the solver last read their masses and their levels.
	Fresh index.Set
	// Coarse holds the bodies whose islands get no more sub-steps against sag in this step.
	Coarse index.Set
	// Restless says, by body, that its sleep timer has not run out. It is set as the body is moved, and lasts until that step ends.
	Restless []bool
	// Marks is a flag for each body. Whoever sets any clears them again.
	Marks []bool

	// CoarseSwept follows each pose's Swept.
	CoarseSwept []CoarseBox
	Patches     Patches
	forms       []Form
	sizes       []size
}

// At returns a body's record.
func (t *Table) At(i int32) *Body { return &t.Bodies[i] }

// Pose returns a body's pose.
func (t *Table) Pose(i int32) *Pose { return &t.Poses[i] }

// Fit sizes the scratch for the bodies that there are.
func (t *Table) Fit() {
	t.Marks, t.Slots = index.Resize(t.Marks, len(t.Bodies)), index.Resize(t.Slots, len(t.Bodies))
	t.Restless = index.Resize(t.Restless, len(t.Bodies))
	t.Patches.Of, t.sizes = index.Resize(t.Patches.Of, len(t.Bodies)), index.Resize(t.sizes, len(t.Bodies))
	t.CoarseSwept, t.forms = index.Resize(t.CoarseSwept, len(t.Bodies)), index.Resize(t.forms, len(t.Bodies))
}

// ListAwake brings Moving up to date.
func (t *Table) ListAwake() { t.Moving = t.Awake.List(t.Moving) }

// Unmark clears the marks of some bodies.
func (t *Table) Unmark(bodies []int32) {
	for _, i := range bodies {
		t.Marks[i] = false
	}
}

// Every reports whether this step includes a tick that is a multiple of a period, after an offset.
func (t *Table) Every(period, offset uint64) bool {
	return (t.World.Tick+offset)%period < uint64(t.Ticks)
}

// WakeTouched wakes a body that something has come to touch, or has left. One that is parked counts as blocked until
// its motion is next predicted, so whatever has run into it is parked with it.
func (t *Table) WakeTouched(i int32) {
	if t.Ballistic.Has(i) {
		t.Rejoin(i)
	} else if t.Poses[i].Kind == physics.DynamicBody && !t.Awake.Has(i) {
		t.Bodies[i].Blocked, t.MayBeBlocked = t.World.Bodies[i].State == physics.Parked, true
		t.Wake(i)
	}
}

// MayCollide reports whether one of two bodies is dynamic, and their masks, groups, ignored pairs and joints let them meet.
func (t *Table) MayCollide(i, j int32) bool {
	return (t.World.Bodies[i].Kind == physics.DynamicBody || t.World.Bodies[j].Kind == physics.DynamicBody) && t.World.MayCollide(i, j)
}

// Independent reports whether a body is no vehicle, carries no frame and is in none.
func (t *Table) Independent(i int32) bool {
	return t.Bodies[i].Vehicle == 0 && t.Bodies[i].Frame == 0 && t.World.Bodies[i].Aboard == 0
}

// Sheltered reports whether a body may go on where the static world is absent. Nothing stops a kinematic carrier,
// so a rider that was parked would be left behind, or run through by a wall.
func (t *Table) Sheltered(i int32) bool { return t.Shelter(i) != none }

// Shelter returns the outermost kinematic carrier that shelters a body, or None.
func (t *Table) Shelter(i int32) int32 {
	shelter := int32(none)
	if t.Bodies[i].Ground.FirstContact != none {
		return none
	}
	for i = t.World.Carrier(i); i != none; i = t.World.Carrier(i) {
		if t.World.Kind(i) == physics.KinematicBody && t.World.InMotion(i) {
			shelter = i
		}
	}
	return shelter
}

// Middle returns the point of a body that decides which frame it is in.
func (t *Table) Middle(i int32) vec {
	o := t.World.Owners.At(i)
	if t.World.Kind(i) == physics.CharacterBody {
		return o.Bounds.Centre()
	}
	return o.Pos.Add(o.Rot.Rotate(t.World.Bodies[i].Centre))
}

// Ref returns what queries and events know a body as.
func Ref(i int32) collision.Ref { return collision.Ref{Key: uint64(i), Kind: collision.Owner} }

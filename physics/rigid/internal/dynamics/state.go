package dynamics

import (
	"github.com/terrane/terrane/physics/rigid/internal/broad"
	"github.com/terrane/terrane/physics/rigid/internal/wheel"
)

// none ends a list, and stands for the static world in place of a body.
const none = -1

// State is everything of the solver's that affects the future, in flat slices without pointers.
type State struct {
	// poses and bodies are indexed by owner, as are awake and driving.
	poses  []pose `wire:"poses"`
	bodies []body `wire:"bodies"`
	// awake holds the dynamic bodies that take part in steps, and driving the other bodies that are moving.
	awake   bitset     `wire:"awake"`
	driving bitset     `wire:"driving"`
	tree    broad.Tree `wire:"tree"`
	// cruising holds the awake bodies that are not in awake, since they are in corridors. cruises and courses are indexed by
	// owner, as far as any has been.
	cruising bitset   `wire:"cruising"`
	cruises  []cruise `wire:"cruises"`
	courses  []course `wire:"courses"`
	// buried lists the bodies that terrain may have risen over.
	buried []int32 `wire:"buried"`

	// active holds the pairs with a body in awake or driving.
	pairs  []pair `wire:"pairs"`
	active bitset `wire:"active"`

	// links and contacts run in step. live holds those of awake bodies.
	links    []link    `wire:"links"`
	contacts []contact `wire:"contacts"`
	live     bitset    `wire:"live"`

	// taut holds the joints of awake bodies.
	joints []Joint `wire:"joints"`
	taut   bitset  `wire:"taut"`

	// wheels and treads run in step, and each vehicle has a span of them.
	vehicles []Vehicle     `wire:"vehicles"`
	wheels   []wheel.Wheel `wire:"wheels"`
	treads   []Tread       `wire:"treads"`

	// aboard holds the bodies that are in a frame, and stowed those that sleep in a moving one. riders is indexed by
	// owner, as far as any has been aboard. reseat is true if the game has placed a body since they were seated.
	frames []Frame `wire:"frames"`
	riders []rider `wire:"riders"`
	aboard bitset  `wire:"aboard"`
	stowed bitset  `wire:"stowed"`
	reseat bool    `wire:"reseat"`

	freePairs    []int32 `wire:"freePairs"`
	freeContacts []int32 `wire:"freeContacts"`
	freeJoints   []int32 `wire:"freeJoints"`
	thrift       `wire:"thrift"`
	Tally        `wire:"Tally"`
}

// Tally counts what there is.
type Tally struct {
	Dynamic  int `wire:"Dynamic"`
	Parked   int `wire:"Parked"`
	Joints   int `wire:"Joints"`
	examined int `wire:"examined"`
}

// CopyFrom makes s the same as from. It allocates only if s has never been as large.
func (s *State) CopyFrom(from *State) {
	s.poses, s.bodies = append(s.poses[:0], from.poses...), append(s.bodies[:0], from.bodies...)
	s.cruises, s.courses = append(s.cruises[:0], from.cruises...), append(s.courses[:0], from.courses...)
	s.tree.CopyFrom(&from.tree)
	s.buried, s.pairs = append(s.buried[:0], from.buried...), append(s.pairs[:0], from.pairs...)
	s.links, s.contacts = append(s.links[:0], from.links...), append(s.contacts[:0], from.contacts...)
	s.joints, s.freeJoints = append(s.joints[:0], from.joints...), append(s.freeJoints[:0], from.freeJoints...)
	s.freePairs, s.freeContacts = append(s.freePairs[:0], from.freePairs...), append(s.freeContacts[:0], from.freeContacts...)
	s.vehicles, s.wheels = append(s.vehicles[:0], from.vehicles...), append(s.wheels[:0], from.wheels...)
	s.treads = append(s.treads[:0], from.treads...)
	s.frames, s.riders = append(s.frames[:0], from.frames...), append(s.riders[:0], from.riders...)
	s.awake.copyFrom(&from.awake)
	s.driving.copyFrom(&from.driving)
	s.cruising.copyFrom(&from.cruising)
	s.active.copyFrom(&from.active)
	s.live.copyFrom(&from.live)
	s.taut.copyFrom(&from.taut)
	s.aboard.copyFrom(&from.aboard)
	s.stowed.copyFrom(&from.stowed)
	s.Tally, s.reseat = from.Tally, from.reseat
	s.copyFrom(&from.thrift)
}

// Restore replaces the engine's state. The caller restores the scene and the simulation to the same moment.
func (e *Engine) Restore(from *State) {
	e.CopyFrom(from)
	e.fitScratch()
}

func (e *Engine) fitScratch() {
	n := len(e.bodies)
	e.marks, e.parent, e.taken, e.slot = resize(e.marks, n), resize(e.parent, n), resize(e.taken, n), resize(e.slot, n)
	for i := range e.workers {
		e.workers[i].paired = resize(e.workers[i].paired, n)
	}
}

// take returns the index of a free item, which keeps what it last held.
func take[T any](items *[]T, free *[]int32) int32 {
	if last := len(*free) - 1; last >= 0 {
		i := (*free)[last]
		*free = (*free)[:last]
		return i
	}
	var zero T
	*items = append(*items, zero)
	return int32(len(*items) - 1)
}

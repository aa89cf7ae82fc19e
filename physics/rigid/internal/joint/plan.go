package joint

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// plan is how the awake joints are solved. It follows from the saved state alone, and is kept until that changes it.
type plan struct {
	stale bool
	// solving lists the awake joints, and members their bodies, some more than once.
	solving, members []int32
	// levels is the level of refinement that each member was at.
	levels []uint8
	// mechanisms are solved directly. The other joints are iterated, in the order of their colours.
	mechanisms []mechanism
	iterated   []int32
	colouring  index.Colouring
	// solvable says, by joint, whether the direct solver could take its mechanism, and firm whether it is iterated with
	// the stiffer springs.
	solvable, firm []bool
	// The colouring has a section for each of the groups, and then one for each level. grouped counts the joints of the small
	// mechanisms that are iterated. before is, by joint, how many of those come before its mechanism, or none for any other.
	groups, grouped int
	before          []int32

	awake []int32
	taken index.Taken
	survey
}

// classes is how many forms of joint cannot share a bundle: the firm kinds, the kinds, and each choice of six axes.
const classes = 2*int(SixAxis) + 1<<6

// The small mechanisms at level 0 are shared out among groups. One worker takes a group through all the colours of a pass, so it
// waits for no other, and the bodies stay in its cache. The groups follow from the joints alone, and not from the workers.
const (
	// smallMechanism is the most joints in a mechanism of a group, and groupSize about the most in a group.
	smallMechanism, groupSize = 64, 512
	// leastGrouped is the number of joints under which groups would only leave lanes empty.
	leastGrouped = 256
	mostGroups   = 32
)

// replan brings the plan up to date, given each body's level of refinement.
func (s *Store) replan(levels []uint8) {
	s.awake = s.Awake.List(s.awake)
	if s.stale || !slices.Equal(s.awake, s.solving) {
		s.solving, s.awake, s.stale = s.awake, s.solving, false
		s.routeAll()
	} else if slices.EqualFunc(s.members, s.levels, func(i int32, level uint8) bool { return levels[i] == level }) {
		return
	}
	s.levels = s.levels[:0]
	for _, i := range s.members {
		s.taken[i], s.levels = 0, append(s.levels, levels[i])
	}
	s.colour(levels)
}

func (s *Store) routeAll() {
	s.members, s.iterated, s.mechanisms = s.members[:0], s.iterated[:0], s.mechanisms[:0]
	s.solvable, s.outcomes = index.Resize(s.solvable, len(s.joints)), index.Resize(s.outcomes, len(s.joints))
	s.firm, s.before, s.grouped = index.Resize(s.firm, len(s.joints)), index.Resize(s.before, len(s.joints)), 0
	for _, at := range s.solving {
		if i, _ := s.DynamicBodies(at); s.nodeOf[i] == 0 {
			s.route(i)
		}
	}
	for _, i := range s.members {
		s.nodeOf[i] = 0
	}
	slices.Sort(s.iterated)
	// A power of two is what workers can most often share evenly.
	if s.groups = 0; s.grouped >= leastGrouped {
		s.groups = min(1<<max(1, bits.Len(uint(s.grouped/groupSize))), mostGroups)
	}
}

// route gives the mechanism that a body is part of to one solver or the other.
func (s *Store) route(i int32) {
	solvable := s.explore(i)
	solved := solvable && s.needsDirectSolver()
	firm := solvable && !solved && s.isFirm()
	before := int32(none)
	if !solved && len(s.found) <= smallMechanism {
		before, s.grouped = int32(s.grouped), s.grouped+len(s.found)
	}
	for _, at := range s.found {
		s.solvable[at], s.firm[at], s.before[at] = solvable, firm && s.joints[at].Kind != SixAxis, before
	}
	member := len(s.members)
	for k := range s.nodes {
		s.members = append(s.members, s.nodes[k].body)
	}
	s.members = append(s.members, s.carriers...)
	if !solved {
		s.iterated = append(s.iterated, s.found...)
		return
	}
	s.mechanisms = index.Resize(s.mechanisms, len(s.mechanisms)+1)
	m := &s.mechanisms[len(s.mechanisms)-1]
	m.member = member
	s.assemble(m)
}

func (s *Store) colour(levels []uint8) {
	count := 0
	if len(s.iterated) > 0 {
		count = s.groups + 1 + int(slices.Max(s.levels))
	}
	s.colouring.Begin(len(s.iterated), count, classes)
	for k, at := range s.iterated {
		s.outcomes[at] = changed
		j := &s.joints[at]
		class := int(j.Kind)
		if j.Kind == SixAxis {
			class += int(s.AxesOf(j).Free)
		}
		if !s.firm[at] {
			class += int(SixAxis)
		}
		a, b := s.DynamicBodies(at)
		section := s.groups + int(levels[a])
		if levels[a] == 0 && s.before[at] != none {
			section = int(s.before[at]) * s.groups / s.grouped
		}
		if a == b {
			s.colouring.Set(k, section, s.taken.Alone(a), class)
		} else {
			s.colouring.Set(k, section, s.taken.Between(a, b), class)
		}
	}
	s.colouring.Sort(s.iterated, wide.Lanes, false)
}

// awakeOn yields a body's awake joints. That is all of them, but for those of riders that sleep on it.
func (s *Store) awakeOn(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := s.bodies.At(i).FirstJoint; at != none; at = s.joints[at].Next(i) {
			if s.Awake.Has(at) && !yield(at) {
				return
			}
		}
	}
}

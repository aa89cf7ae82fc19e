package joint

import (
	"iter"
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

	awake []int32
	taken index.Taken
	survey
}

// classes is how many forms of joint cannot share a bundle: the firm kinds, the kinds, and each choice of six axes.
const classes = 2*int(SixAxis) + 1<<6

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
	s.firm = index.Resize(s.firm, len(s.joints))
	for _, at := range s.solving {
		if i, _ := s.DynamicBodies(at); s.nodeOf[i] == 0 {
			s.route(i)
		}
	}
	for _, i := range s.members {
		s.nodeOf[i] = 0
	}
	slices.Sort(s.iterated)
}

// route gives the mechanism that a body is part of to one solver or the other.
func (s *Store) route(i int32) {
	solvable := s.explore(i)
	solved := solvable && s.needsDirectSolver()
	firm := solvable && !solved && s.isFirm()
	for _, at := range s.found {
		s.solvable[at], s.firm[at] = solvable, firm && s.joints[at].Kind != SixAxis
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
		count = 1 + int(slices.Max(s.levels))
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
		if a, b := s.DynamicBodies(at); a == b {
			s.colouring.Set(k, levels[a], s.taken.Alone(a), class)
		} else {
			s.colouring.Set(k, levels[a], s.taken.Between(a, b), class)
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

package solver

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// colours is how many sets of contacts there are in which no movable body appears twice. Contacts that fit in
	// none of them overflow, and are solved one by one.
	colours  = 64
	overflow = colours
	classes  = levels * (colours + 1) * wide.MaxPoints
)

// colouring is the order in which a step solves its contacts.
type colouring struct {
	// taken is, by body, the colours of its contacts. It is not zero for any body with a constraint, and is all zero
	// between steps.
	taken []uint64
	// listed is the awake contacts, and class is each one's colour and number of points.
	listed []int32
	class  []uint16
	// order is those contacts by class. Each of lanes is the part of it in one bundle, and each of stages is the
	// bundles of one colour. Each contact that overflows is a stage of its own.
	order         []int32
	lanes, stages []index.Span
	// levelStages is, for each level of refinement, its part of stages.
	levelStages [levels]index.Span
	unreported  []int32
}

// colour gives each contact the first colour that both its bodies have free. Those with the static world count
// from the other end, so that they are solved last and have the last word.
func (s *Solver) colour() {
	s.class, s.order, s.unreported = index.Resize(s.class, len(s.listed)), index.Resize(s.order, len(s.listed)), s.unreported[:0]
	var count [classes]int32
	for k, at := range s.listed {
		l := s.Contacts.Link(at)
		var colour int
		if l.A == none || s.Bodies.Pose(l.A).Kind == physics.KinematicBody {
			if colour = bits.Len64(^s.taken[l.B]) - 1; colour < 0 {
				colour = overflow
			}
			if l.A != none {
				s.taken[l.A] = 1
			}
		} else {
			colour = bits.TrailingZeros64(^(s.taken[l.A] | s.taken[l.B]))
			s.taken[l.A] |= 1 << (colour & 63)
		}
		s.taken[l.B] |= 1 << (colour & 63)
		class := (int(s.level[l.B])*(colours+1)+colour)*wide.MaxPoints + int(l.Points) - 1
		s.class[k] = uint16(class)
		count[class]++
		if !l.Begun {
			s.unreported = append(s.unreported, at)
		}
	}

	var next [classes]int32
	s.lanes, s.stages = s.lanes[:0], s.stages[:0]
	end := int32(0)
	for level := range levels {
		s.levelStages[level].First = int32(len(s.stages))
		for colour := 0; colour <= colours && s.present>>level&1 != 0; colour++ {
			first, class := end, (level*(colours+1)+colour)*wide.MaxPoints
			for k := class; k < class+wide.MaxPoints; k++ {
				next[k], end = end, end+count[k]
			}
			for ; colour == overflow && first < end; first++ {
				s.addStage(first, first+1)
			}
			s.addStage(first, end)
		}
		s.levelStages[level].End = int32(len(s.stages))
	}
	for k, at := range s.listed {
		s.order[next[s.class[k]]] = at
		next[s.class[k]]++
	}
}

// addStage bundles a part of the order, if it is not empty.
func (c *colouring) addStage(first, end int32) {
	if first == end {
		return
	}
	bundles := int32(len(c.lanes))
	for ; first < end; first += wide.Lanes {
		c.lanes = append(c.lanes, index.Span{First: first, End: min(first+wide.Lanes, end)})
	}
	c.stages = append(c.stages, index.Span{First: bundles, End: int32(len(c.lanes))})
}

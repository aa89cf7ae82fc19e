package solver

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// colouring is the order in which a step solves its contacts.
type colouring struct {
	// taken is, by body, the colours of its contacts. It is not zero for any body with a constraint, and is all zero
	// between steps.
	taken index.Taken
	// listed is the awake contacts. Their classes are their numbers of points.
	listed, unreported []int32
	colours            index.Colouring
}

// colour sorts the contacts into bundles.
func (s *Solver) colour() {
	s.unreported = s.unreported[:0]
	s.colours.Begin(len(s.listed), bits.Len8(s.present), wide.MaxPoints)
	for k, at := range s.listed {
		l := s.Contacts.Link(at)
		if l.A == none || !s.Bodies.Awake.Has(l.A) && s.Bodies.Pose(l.A).Kind == physics.KinematicBody {
			s.colours.Set(k, s.level[l.B], s.taken.Alone(l.B), int(l.Points)-1)
			if l.A != none {
				s.taken[l.A] = 1
			}
		} else {
			s.colours.Set(k, s.level[l.B], s.taken.Between(l.A, l.B), int(l.Points)-1)
		}
		if !l.Begun {
			s.unreported = append(s.unreported, at)
		}
	}
	s.colours.Sort(s.listed, wide.Lanes, true)
}

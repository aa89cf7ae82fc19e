package solver

import "github.com/terrane/terrane/physics/rigid/internal/contact"

// A press that has given way to a body moves differently for that body than for the rest. So it is a member once more for each
// squeeze, and their contacts have no motion to fight.

func (s *Solver) numberPresses() {
	s.firstPress = len(s.members)
	for k := range s.Bodies.Squeezes {
		s.members = append(s.members, s.Bodies.Squeezes[k].Press)
	}
}

// firstSlot returns the member that is the first body of a contact between two.
func (s *Solver) firstSlot(l *contact.Link) int32 {
	if len(s.members) > s.firstPress {
		if at, found := s.Bodies.FindSqueeze(l.B, l.A); found {
			return int32(s.firstPress + at)
		}
	}
	return s.Bodies.Slots[l.A]
}

package solver

import "github.com/terrane/terrane/physics/rigid/internal/contact"

// A press that has given way to a body moves differently for that body than for the rest. So it is a member once more for each
// squeeze, and their contacts have no motion to fight.

func (s *Solver) numberPresses() {
	s.firstPress = len(s.members)
	for _, q := range s.Bodies.Squeezes {
		s.members = append(s.members, q.Press)
		if s.world.InMotion(q.Press) {
			// The impulses with which it was crushed have no limit, and would throw it after a press that draws back.
			s.Contacts.ClearImpulses(q.Body)
		}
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

package lod

import "github.com/terrane/terrane/physics"

// A step starts each contact from the impulse that it had in the last. Those of one body cancel, but for its weight, as long as
// they were all found in one step. With turns they are not: a heavy body that presses on a held one finds an impulse that suits
// its own mass, and nothing on the light one's other side answers it. Started from that, the light one would be shot away.

// mostKick is the speed that a body may get from the impulses that its first sub-step starts from, in m/s.
const mostKick = 2

// balance takes the large impulses from bodies whose impulses do not cancel.
type balance struct {
	*Inputs
	// suspects lists the bodies to look at, which are marked.
	suspects []int32
}

// ofStep balances the awake bodies, given the contacts of the step.
func (s *balance) ofStep(contacts []int32) {
	for _, at := range contacts {
		l, impulse := s.Contacts.Link(at), s.normalImpulse(at)
		for _, i := range [...]int32{l.A, l.B} {
			if s.Bodies.Awake.Has(i) && impulse*s.Bodies.At(i).InvMass > mostKick {
				s.suspect(i)
			}
		}
	}
	s.restore()
}

func (s *balance) suspect(i int32) {
	if i != none && !s.Bodies.Marks[i] && s.Bodies.World.Kind(i) == physics.DynamicBody {
		s.Bodies.Marks[i], s.suspects = true, append(s.suspects, i)
	}
}

// restore balances the suspects, and then the bodies that have lost an impulse with them.
func (s *balance) restore() {
	for k := 0; k < len(s.suspects); k++ {
		i := s.suspects[k]
		if most := mostKick / s.Bodies.At(i).InvMass; s.netImpulse(i).LenSq() > most*most {
			s.Contacts.Each(i, func(at int32) {
				if l := s.Contacts.Link(at); s.normalImpulse(at) > most {
					s.Contacts.At(at).ScaleImpulses(0)
					s.suspect(l.A ^ l.B ^ i)
					s.Bodies.World.Owners.Touch(l.B)
				}
			})
		}
		s.Bodies.Marks[i] = false
	}
	s.suspects = s.suspects[:0]
}

// normalImpulse returns that of one sub-step.
func (s *balance) normalImpulse(at int32) (sum float64) {
	c := s.Contacts.At(at)
	for k := range c.Points[:int(c.Normal.W)] {
		sum += float64(c.Points[k].A.W)
	}
	return sum
}

// netImpulse returns what all a body's contacts give it in one sub-step.
func (s *balance) netImpulse(i int32) (net vec) {
	s.Contacts.Each(i, func(at int32) {
		onB := s.Contacts.At(at).Friction.Vec().AddScaled(s.Contacts.Normal(at), s.normalImpulse(at))
		if s.Contacts.Link(at).A == i {
			onB = onB.Neg()
		}
		net = net.Add(onB)
	})
	return net
}

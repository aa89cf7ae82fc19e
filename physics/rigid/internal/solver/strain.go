package solver

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/physics"
)

// A contact is a spring of a frequency ω, tuned to the masses of its own two bodies. A force F compresses it by
//
//	sag = F·(1/mA + 1/mB)/ω²
//
// so a body that bears a thousand times its weight sinks a thousand times as far, and a small one no less than a large one.
// A contact's strain is the sag that it would have without refinement, over what is allowed.

const (
	// maxSag is the sag allowed at one contact, in metres, and sagShare the same as a share of a body's inner radius.
	maxSag, sagShare = 0.001, 0.04
	// maxDent is how far a blow may compress a contact for a moment.
	maxDent = 0.02
	// An island of more than largeIsland constraints is allowed more in proportion, up to crushShare of the inner radius.
	// In a heap nobody sees a few millimetres, and to take them out would cost several times the step.
	largeIsland, crushShare = 256, 0.4
	// uneven is the ratio of masses from which a load is foreseen.
	uneven = 16
)

// strain has one value for a small island, and one that holds for any.
type strain struct{ sag, crush float32 }

// in returns the strain in an island of some constraints.
func (s strain) in(constraints int32) float32 {
	return max(s.crush, s.sag/max(1, float32(float32(constraints)/largeIsland)))
}

func (s *strain) include(other strain) {
	if other.sag > s.sag {
		s.sag = other.sag
	}
	if other.crush > s.crush {
		s.crush = other.crush
	}
}

func strainOf(sag, inner float64) strain {
	return strain{float32(sag / min(maxSag, sagShare*inner)), float32(sag / (crushShare * inner))}
}

// compliance returns 1/ω² for the springs of a share of the rate.
func (s *Solver) compliance(share float64) float64 {
	omega := float64(2 * math.Pi * share * s.rate)
	return 1 / float64(omega*omega)
}

// borneForce returns the force that a contact bore in the last sub-step.
func (s *Solver) borneForce(at int32) float64 {
	p := &s.Contacts.At(at).Points
	return float64((p[0].A.W+p[1].A.W)+(p[2].A.W+p[3].A.W)) / s.subStepOf(s.Contacts.Link(at).B)
}

// strainUnder returns a contact's strain under a force.
//
// A column of n blocks of side a buckles under its own weight if the lowest sags by 2a/n². Between faces, a third of that
// is allowed. The force, in weights of the heavier body, stands for n.
func (s *Solver) strainUnder(at int32, force float64) strain {
	l := s.Contacts.Link(at)
	b := s.Bodies.At(l.B)
	if !s.dynamic(l.A) {
		return strainOf(force*b.InvMass*s.compliance(groundShare), b.InnerRadius)
	}
	a := s.Bodies.At(l.A)
	sag, inner := force*(a.InvMass+b.InvMass)*s.compliance(contactShare), min(a.InnerRadius, b.InnerRadius)
	under := strainOf(sag, inner)
	if gravity := math.Abs(s.world.Gravity * b.GravityScale); l.Points > 2 && gravity > 0 {
		n := force * min(a.InvMass, b.InvMass) / gravity
		under.include(strain{sag: float32(sag * n * n / (inner * 4 / 3))})
	}
	return under
}

// weighStacks foresees the load in the stacks of the islands that are not very large. From the top down, each body shares
// its weight, and what lies on it, among its supports. A stack that sagged first would spring up when it was made stiff.
func (s *Solver) weighStacks() {
	s.stacked = s.stacked[:0]
	for _, i := range s.Bodies.Moving {
		if s.loads[i].weight = 0; s.loads[i].touches && s.loads[s.forest.Root(i)].constraints <= 8*largeIsland {
			s.stacked = append(s.stacked, stacked{s.Bodies.Pose(i).Centre.Y, i})
		}
	}
	slices.SortFunc(s.stacked, func(a, b stacked) int { return cmp.Or(cmp.Compare(b.height, a.height), cmp.Compare(a.body, b.body)) })
	for _, top := range s.stacked {
		i, b := top.body, s.Bodies.At(top.body)
		s.supports = s.Contacts.AppendSupports(s.supports[:0], i)
		force := (s.loads[i].weight + max(0, s.world.Gravity*b.GravityScale/b.InvMass)) / float64(max(1, len(s.supports)))
		for _, at := range s.supports {
			s.loads[s.forest.Root(i)].coming.include(s.strainUnder(at, force))
			if l := s.Contacts.Link(at); s.dynamic(l.A) {
				s.loads[l.A^l.B^i].weight += force
			}
		}
	}
}

// comingStrain foresees a heavy body pressing a light one against something, which must not wait for a review. With q the
// ratio of their masses, an acceleration a makes the two contacts sag by 2·q·a/ω², and a speed u dents them by u·√q/ω. A
// dent falls only as the root of the stiffness, so its strain is a square.
func (s *Solver) comingStrain(at int32) strain {
	l, toward := s.Contacts.Link(at), s.Contacts.Normal(at)
	heavy, light := l.A, l.B
	if s.Bodies.At(heavy).InvMass > s.Bodies.At(light).InvMass {
		heavy, light, toward = light, heavy, toward.Neg()
	}
	if _, backed := s.Contacts.Beyond(light, toward); !backed {
		return strain{}
	}
	give, inner := s.Bodies.At(light).InvMass/s.Bodies.At(heavy).InvMass*s.compliance(contactShare), s.Bodies.At(light).InnerRadius
	gain, _ := s.Bodies.Gains(heavy, 1)
	coming := strainOf(2*physics.TickRate*max(0, gain.Dot(toward))*give, inner)
	speed := max(0, s.world.PointVelocity(heavy, s.Bodies.Pose(light).Centre).Sub(s.world.Bodies[light].Vel).Dot(toward))
	dent, room := speed*speed*give, crushShare*inner
	coming.include(strain{float32(dent / (maxDent * maxDent)), float32(dent / (room * room))})
	return coming
}

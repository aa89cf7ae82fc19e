package solver

import (
	"math"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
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
	// crushShare is the sag, as a share of the inner radius, at which a body is in danger of being crushed.
	crushShare = 0.4
	// uneven is the ratio of masses from which a load is foreseen.
	uneven = 16
)

// strain is a sag over what looks right, and over what would crush a body.
type strain struct{ sag, crush float32 }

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

// borneStrain returns the strain from the force that a contact bore in the last sub-step. It is for the loads that cannot
// be foreseen, such as that of a press. Stiffening what has already sagged makes it hop, so it is allowed more.
func (s *Solver) borneStrain(at int32) strain {
	const allowance = 4
	p := &s.Contacts.At(at).Points
	force := float64((p[0].A.W+p[1].A.W)+(p[2].A.W+p[3].A.W)) / s.subStepOf(s.Contacts.Link(at).B)
	borne := strainOf(s.sagUnder(at, force))
	return strain{float32(borne.sag / allowance), borne.crush}
}

// sagUnder returns a contact's sag under a force, and the inner radius of its smaller body.
func (s *Solver) sagUnder(at int32, force float64) (sag, inner float64) {
	l := s.Contacts.Link(at)
	b := s.Bodies.At(l.B)
	if !s.dynamic(l.A) {
		return float64(force * b.InvMass * s.compliance(groundShare)), b.InnerRadius
	}
	a := s.Bodies.At(l.A)
	return float64(force * (a.InvMass + b.InvMass) * s.compliance(contactShare)), min(a.InnerRadius, b.InnerRadius)
}

// stackStrain returns a contact's strain under the weight of a stack.
//
// A column of n blocks of side a buckles under its own weight if the lowest sags by 2a/n². Between faces, a third of that
// is allowed. The weight, over that of the heavier body, stands for n.
func (s *Solver) stackStrain(at int32, weight float64) strain {
	l := s.Contacts.Link(at)
	sag, inner := s.sagUnder(at, weight)
	under, b := strainOf(sag, inner), s.Bodies.At(l.B)
	if gravity := s.world.Gravity * b.GravityScale; s.dynamic(l.A) && l.Points > 2 && gravity > 0 {
		n := weight * min(s.Bodies.At(l.A).InvMass, b.InvMass) / gravity
		under.include(strain{sag: float32(sag * n * n / (inner * 4 / 3))})
	}
	return under
}

// weighStacks foresees the load in the stacks of the islands that can afford more sub-steps. From the top down, each body shares
// its weight, and what lies on it, among its supports. A stack that sagged first would spring up when it was made stiff.
func (s *Solver) weighStacks() {
	s.stacked = s.stacked[:0]
	for _, i := range s.Bodies.Moving {
		if l := &s.loads[i]; s.forest[i] == i && l.bodies > 1 {
			sag, _ := l.affords(1)
			l.weighed = sag > 0 || l.level > 0
		}
		if l := &s.loads[i]; s.loads[s.forest.Root(i)].weighed && l.touches {
			l.weighed = true
			s.stacked = append(s.stacked, stackedAt(s.Bodies.Pose(i).Centre.Y-s.Bodies.Pose(s.forest.Root(i)).Centre.Y, i))
		}
	}
	if len(s.stacked) == 0 {
		return
	}
	s.findSupports()
	slices.Sort(s.stacked)
	for _, top := range s.stacked {
		i := int32(top)
		b := s.Bodies.At(i)
		force := (s.loads[i].weight + max(0, s.world.Gravity*b.GravityScale/b.InvMass)) / float64(max(1, s.loads[i].supports))
		for k := s.loads[i].firstSupport; k != 0; k = s.supports[k-1].next {
			at := s.listed[k-1]
			s.loads[s.forest.Root(i)].stacked.include(s.stackStrain(at, force))
			if l := s.Contacts.Link(at); s.dynamic(l.A) {
				s.loads[l.A^l.B^i].weight += force
			}
		}
	}
}

// findSupports lists, for each body of the islands that are weighed, the contacts that it lies on.
func (s *Solver) findSupports() {
	s.supports = index.Resize(s.supports, len(s.listed))
	s.Bodies.Pool.Run(s.jobs.support, len(s.listed), 256)
	for k := range s.supports {
		if own := &s.supports[k]; s.dynamic(own.body) {
			l := &s.loads[own.body]
			own.next, l.firstSupport, l.supports = l.firstSupport, int32(k+1), l.supports+1
		}
	}
}

func (s *Solver) supportJob(_, first, end int) {
	for k := first; k < end; k++ {
		if s.supports[k].body = none; s.loads[s.Contacts.Link(s.listed[k]).B].weighed {
			s.supports[k].body = s.Contacts.Supported(s.listed[k])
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
	// A joint backs what a character stands on, as the next plank of a bridge does.
	if _, backed := s.Contacts.Beyond(light, toward); !backed && (s.dynamic(heavy) || s.Bodies.At(light).FirstJoint == none) {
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

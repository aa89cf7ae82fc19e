package solver

import (
	"math"

	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// Refinement gives each island as many sub-steps as its load needs.
//
// Stiffer springs would not help a contact that sags, since a pass carries a load only one contact further. But the springs'
// frequency grows with the rate of the sub-steps. An island at level n takes 2ⁿ times as many, and sags 4ⁿ times less.

const (
	// levels is how many there are. The finest has 128 times the sub-steps.
	levels = 8
	// Loads are reviewed this often. One that has lasted from one review to the next counts.
	reviewTicks = 8
	// A level goes down only with this much to spare, or a load near the line would shake the island.
	spare = 1.5
)

// Levels bounds a body's Refinement.
const Levels = levels

// stacked is a body that may be part of a stack. Its index is the low half, and the high half sorts from the top down.
type stacked int64

// stackedAt takes the body's height over any one place of its island.
func stackedAt(height float64, body int32) stacked {
	depth := int32(math.Float32bits(float32(-height)))
	return stacked(depth^depth>>31&math.MaxInt32)<<32 | stacked(body)
}

// support is the body that lies on a contact, or none. next is the place of that body's next support, counting from 1.
type support struct{ body, next int32 }

// threat is a strain that is coming to a body.
type threat struct {
	body int32
	strain
}

// refining is the scratch of refinement.
type refining struct {
	// level, wanted and invMass are copies, by body, which last until it is fresh again. present has a bit for each level that an awake body is at.
	level, wanted []uint8
	invMass       []float32
	present       uint8
	// loads is by body, and an island's is at its root. strains has the order of the awake contacts.
	loads   []load
	strains []strain
	threats []threat
	stacked []stacked
	// supports has the order of the awake contacts too.
	supports []support
	fresh    []int32
	// weighed lists the bodies whose level may change in this step.
	weighed []int32
}

// refine gives all the bodies of each island one level. It rises at once for a load that is foreseen, and otherwise
// changes only at a review.
func (s *Solver) refine() {
	review := s.Bodies.Every(reviewTicks, 0)
	placed := s.readBodies()
	if s.present == 1 && (len(s.listed) == 0 || !review && !placed && len(s.threats) == 0) {
		return
	}
	if s.strains = s.strains[:0]; review {
		s.strains = index.Resize(s.strains, len(s.listed))
		s.Bodies.Pool.Run(s.jobs.strain, len(s.listed), 256)
	}
	s.weighIslands(review || placed)
	if review || placed {
		s.weighStacks()
	}
	s.present = 1
	for _, i := range s.weighed {
		// A root is the lowest of its island, and so comes first.
		l := &s.loads[s.forest.Root(i)]
		if l == &s.loads[i] {
			l.decide(review)
		}
		if review && s.wanted[i] != l.wanted {
			s.wanted[i], s.Bodies.At(i).Wanted = l.wanted, l.wanted
		}
		s.setLevel(i, l.level)
	}
}

// readBodies finds the levels that the last step left, and the loads that are coming. It reports whether the game has
// placed a body since.
func (s *Solver) readBodies() (placed bool) {
	s.present, s.threats = 1, s.threats[:0]
	least, most := float32(math.MaxFloat32), float32(0)
	s.fresh = s.Bodies.Fresh.ListBoth(&s.Bodies.Awake, s.fresh)
	for _, i := range s.fresh {
		b := s.Bodies.At(i)
		s.level[i], s.wanted[i], s.invMass[i] = b.Refinement, b.Wanted, float32(b.InvMass)
		placed, b.Placed = placed || b.Placed, false
		s.Bodies.Fresh.Remove(i)
	}
	for _, i := range s.Bodies.Moving {
		s.present |= 1 << s.level[i]
		if s.invMass[i] < least {
			least = s.invMass[i]
		}
		if s.invMass[i] > most {
			most = s.invMass[i]
		}
	}
	if s.foreseeCharacters(); most < uneven*least {
		return placed
	}
	for _, at := range s.paired {
		l := s.Contacts.Link(at)
		if s.Bodies.Awake.Has(l.A) && (s.invMass[l.A] > uneven*s.invMass[l.B] || s.invMass[l.B] > uneven*s.invMass[l.A]) {
			s.foresee(at)
		}
	}
	return placed
}

// foresee lists a contact's coming strain, if that is a threat.
func (s *Solver) foresee(at int32) {
	if coming := s.comingStrain(at); max(coming.sag, coming.crush) > 1 {
		s.threats = append(s.threats, threat{s.Contacts.Link(at).B, coming})
	}
}

func (s *Solver) strainJob(_, first, end int) {
	for k := first; k < end; k++ {
		s.strains[k] = s.borneStrain(s.listed[k])
	}
}

// listWeighed joins the islands that joints and wheels link. It lists and marks the bodies of all, or else only of those that
// are refined or threatened, since the others stay at level 0.
func (s *Solver) listWeighed(all bool) {
	unite := func(a, b int32) {
		if s.Bodies.Awake.Has(a) {
			s.forest.Unite(a, b)
		}
	}
	s.Joints.EachEdge(unite)
	s.Vehicles.EachSupport(unite)
	marks := s.Bodies.Marks
	for _, t := range s.threats {
		marks[s.forest.Root(t.body)] = true
	}
	for _, i := range s.Bodies.Moving {
		if all || s.level[i] > 0 {
			marks[s.forest.Root(i)] = true
		}
	}
	s.weighed = s.weighed[:0]
	for _, i := range s.Bodies.Moving {
		if marks[s.forest.Root(i)] {
			marks[i], s.weighed = true, append(s.weighed, i)
		}
	}
}

// weighIslands finds the most that each island's contacts and bodies ask for.
func (s *Solver) weighIslands(all bool) {
	s.listWeighed(all)
	defer s.Bodies.Unmark(s.weighed)
	for _, i := range s.weighed {
		s.loads[i] = load{bodies: 1, refined: int32(min(s.level[i], 1)), level: s.level[i], wanted: s.wanted[i], coarse: s.Bodies.Coarse.Has(i)}
	}
	edge := func(_, b int32) {
		if s.Bodies.Marks[b] {
			s.loads[b].resting++
			s.loads[b].constraints++
		}
	}
	for k, at := range s.listed {
		l := s.Contacts.Link(at)
		if !s.Bodies.Marks[l.B] {
			continue
		}
		edge(l.A, l.B)
		if l.A != none {
			s.loads[l.A].touches, s.loads[l.B].touches = true, true
		}
		if s.inMotion(l) {
			s.loads[l.B].resting--
		} else if l.Points > 2 {
			s.loads[l.B].faces++
		}
		if k < len(s.strains) {
			s.loads[l.B].borne.include(s.strains[k])
		}
	}
	for _, t := range s.threats {
		s.loads[t.body].threat.include(t.strain)
	}
	s.Joints.EachEdge(edge)
	s.Vehicles.EachSupport(edge)
	for _, i := range s.weighed {
		if root := s.forest.Root(i); root != i {
			s.loads[root].include(&s.loads[i])
		}
	}
}

// inMotion reports whether the bodies of a contact will move against each other by more than a stack's do as it settles.
func (s *Solver) inMotion(l *contact.Link) bool {
	const settling = 0.6 // m/s
	travel := s.Bodies.Pose(l.B).Travel
	if l.A != none {
		travel = travel.Sub(s.Bodies.Pose(l.A).Travel)
	}
	return travel.LenSq() > settling*settling*s.Bodies.Seconds*s.Bodies.Seconds
}

// setLevel also scales the body's stored impulses, which are those of one sub-step.
func (s *Solver) setLevel(i int32, level uint8) {
	s.present |= 1 << level
	if level == s.level[i] {
		return
	}
	by := float32(int(1)<<s.level[i]) / float32(int(1)<<level)
	s.level[i], s.Bodies.At(i).Refinement = level, level
	s.Contacts.Each(i, func(at int32) {
		if s.Contacts.Link(at).B == i {
			s.Contacts.At(at).ScaleImpulses(by)
		}
	})
	s.Joints.ScaleImpulses(i, by)
	s.Vehicles.ScaleImpulses(i, by)
}

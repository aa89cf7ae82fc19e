package lod

import (
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// A long step covers two ticks with the sub-steps of one. It is an ordinary step in a time that runs twice as fast: the
// body's speeds and rates are doubled before it and halved afterward, and its gravity and its contacts' impulses likewise
// by four. Powers of two lose no bit. Its contacts are springs of half the frequency, and so give four times as far.
//
// Bodies that touch must be in the same time, so none takes a long step while it, or one that it touches, is near a body at the full rate.

const (
	longTicks = 2
	// It is for clusters of up to fewBodies, each with under manyPairs. In a heap it would cost as much as two steps, and sag.
	fewBodies, manyPairs = 16, 8
)

// cluster is some bodies whose turn it is, and that touch. It is short if any cannot take a long step.
type cluster struct {
	bodies int32
	short  bool
}

// longSteps is the bodies that are in a long step.
type longSteps struct {
	*Inputs
	set  index.Set
	list []int32
	// clusters is by body, at the roots of the islands' forest. contacts lists those whose impulses are scaled.
	clusters []cluster
	contacts []int32
}

// ticks returns how many a body's step covers.
func (s *longSteps) ticks(i int32) float64 {
	if s.set.Has(i) {
		return longTicks
	}
	return 1
}

// begin puts into a long step those that can take one, of the bodies whose turn it is. contacts is those of the step.
func (s *longSteps) begin(due, contacts []int32) {
	world, forest, marks := s.Bodies.World, s.Islands.Forest, s.Bodies.Marks
	s.clusters = index.Resize(s.clusters, len(marks))
	for _, i := range due {
		forest[i], marks[i], s.clusters[i] = i, true, cluster{1, world.Tick-world.Bodies[i].Moved < longTicks || !s.suits(i)}
	}
	for _, at := range contacts {
		if l := s.Contacts.Link(at); l.A != none && marks[l.A] && marks[l.B] {
			forest.Unite(l.A, l.B)
		}
	}
	s.Bodies.Awake.Each(func(i int32) {
		for at := s.Bodies.At(i).FirstPair; at != none && !marks[i]; at = s.Pairs.At(at).Next(i) {
			s.clusters[s.Pairs.At(at).Other(i)].short = true
		}
	})
	s.Bodies.Unmark(due)
	for _, i := range due {
		if own, all := &s.clusters[i], &s.clusters[forest.Root(i)]; own != all {
			*all = cluster{all.bodies + 1, all.short || own.short}
		}
	}
	for _, i := range due {
		if c := &s.clusters[forest.Root(i)]; !c.short && c.bodies <= fewBodies {
			s.set.Add(i)
			s.list = append(s.list, i)
			s.scale(i, longTicks)
		}
	}
}

// crowded reports whether a body has many neighbours, as one does that is falling with a heap.
func (s *longSteps) crowded(i int32) bool {
	pairs := 0
	for at := s.Bodies.At(i).FirstPair; at != none && pairs < manyPairs; at = s.Pairs.At(at).Next(i) {
		pairs++
	}
	return pairs == manyPairs
}

// suits reports whether a body feels only gravity and contacts, bears no heavy load, is not crowded, and is well under the
// limits on speed.
func (s *longSteps) suits(i int32) bool {
	const most = 0.25 * body.MaxSpeed
	b, world := s.Bodies.At(i), s.Bodies.World
	if extras := s.Bodies.Extras; int(i) < len(extras) && (extras[i].Model != 0 || extras[i].DragArea > 0) {
		return false
	}
	return b.FirstJoint == none && b.Refinement <= 1 && !s.crowded(i) && world.Bodies[i].Vel.LenSq() < most*most &&
		world.Bodies[i].Spin.LenSq() < b.MaxSpin*b.MaxSpin/(longTicks*longTicks) && !world.MayBeWet(*s.Pairs.Tree.Box(i))
}

func (s *longSteps) scale(i int32, by float64) {
	b, shared := s.Bodies.At(i), &s.Bodies.World.Bodies[i]
	shared.Vel, shared.Spin, b.GravityScale = shared.Vel.Scale(by), shared.Spin.Scale(by), float64(b.GravityScale*by*by)
	b.LinearDamping, b.AngularDamping = float64(b.LinearDamping*by), float64(b.AngularDamping*by)
}

// scaleImpulses readies those of some awake contacts that are in a long step for the solver.
func (s *longSteps) scaleImpulses(awake []int32) {
	if len(s.list) == 0 {
		return
	}
	for _, at := range awake {
		if l := s.Contacts.Link(at); s.set.Has(l.B) || l.A != none && s.set.Has(l.A) {
			s.Contacts.At(at).ScaleImpulses(longTicks * longTicks)
			s.contacts = append(s.contacts, at)
		}
	}
}

// end brings everything back to real time.
func (s *longSteps) end() {
	for _, at := range s.contacts {
		c := s.Contacts.At(at)
		c.ScaleImpulses(1.0 / (longTicks * longTicks))
		c.Friction.W = float32(c.Friction.W / longTicks) // the whole step's impulse
	}
	for _, i := range s.list {
		s.scale(i, 1.0/longTicks)
		s.set.Remove(i)
	}
	s.list, s.contacts = s.list[:0], s.contacts[:0]
}

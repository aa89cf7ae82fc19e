package lod

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// A body is calm when it has been slow, and has not gained speed, for calmTicks. If it also lies on something, its
// sleep timer is run out at once. While too many are awake, it need not even wait for its island: it is frozen, which is to
// be held and asleep. It must then lie on the static world or on a frozen body, so a heap freezes from the ground up, and
// thawing a body thaws what depends on it. So none is ever left in the air.

const (
	calmTicks = 8
	// What counts as slow grows as a body loses time by taking turns, since it is seen to move that much less, up to mostCalm.
	mostCalm = 20
	// calmGain is the share of its calm speed that a body may gain meanwhile.
	calmGain = 0.05
	// calmOverlap is the deepest that it may be in anything, as a share of its inner radius.
	calmOverlap = 0.1
	// To freeze, over freezingShare of what bears it must be static or frozen. It thaws if that falls to thawingShare.
	freezingShare, thawingShare = 0.6, 0.4
	// Frozen bodies are thawed when there is room under the cap for one part in spareRoom of it.
	spareRoom = 8
)

// calmSpeeds has the calm speed of an expendable body, as a multiple of its sleep speed, by its relevance. Any other
// body has the first.
var calmSpeeds = [...]float64{physics.Near: 2, physics.Mid: 5, physics.Far: 10, physics.Dormant: mostCalm}

// calm is how long a body has been slow, and its speed when that began.
type calm struct {
	ticks uint8   `wire:"ticks"`
	speed float32 `wire:"speed"`
}

// FreezerState is the saved part of a [Freezer].
type FreezerState struct {
	// Expendable holds the bodies that are given up first. Frozen holds those that sleep without their islands.
	Expendable index.Set `wire:"expendable"`
	Frozen     index.Set `wire:"frozen"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *FreezerState) CopyFrom(from *FreezerState) {
	s.Expendable.CopyFrom(&from.Expendable)
	s.Frozen.CopyFrom(&from.Frozen)
}

// Freezer puts calm bodies to sleep early.
type Freezer struct {
	FreezerState
	*Inputs
	world     *physics.BodyTable
	ballistic *Ballistic
	// candidates lists, by grade, the bodies that this step has left calm.
	candidates [len(calmSpeeds)][]int32
	list       []int32
	// thawed counts the bodies that have left Frozen.
	thawed int
}

// NewFreezer returns a freezer with no bodies.
func NewFreezer(in *Inputs, ballistic *Ballistic) *Freezer {
	return &Freezer{Inputs: in, world: in.Bodies.World, ballistic: ballistic}
}

// Waiting returns how many bodies are held, and awake.
func (s *Freezer) Waiting() (n int) {
	n = s.Bodies.Held.Count()
	for word, frozen := range s.Frozen.EachWord {
		n -= bits.OnesCount64(frozen & s.Bodies.Held.Word(word))
	}
	return n
}

// excess returns how many more bodies are awake than the cap allows. Those at the reduced rate do not count.
func (s *Freezer) excess() int {
	awake := s.Bodies.Awake.Count() + s.Waiting() + s.Bodies.Ballistic.Count() - s.ballistic.Reduced.Count()
	return awake - cmp.Or(s.world.Savings.MaxAwake, math.MaxInt32)
}

// grade returns the relevance that a body is treated by.
func (s *Freezer) grade(i int32) physics.Relevance {
	if s.Expendable.Has(i) {
		return min(s.world.Bodies[i].Relevance, physics.Dormant)
	}
	return physics.Near
}

// watch follows a body that has just stepped. With hurry, it sleeps early even if it is graded near.
func (s *Freezer) watch(i int32, t *turn, hurry bool) {
	b, shared, grade := s.Bodies.At(i), &s.world.Bodies[i], s.grade(i)
	c, slowness := &t.calm, float64(max(1, t.stride/longTicks))
	limit := float64(min(calmSpeeds[grade]*slowness, mostCalm) * b.StillSpeed(true))
	speed := shared.Vel.Len() + float64(shared.Spin.Len()*b.Radius)
	if speed > limit || speed > float64(c.speed)+float64(calmGain*limit) || shared.Wet {
		*c = calm{speed: float32(min(speed, limit))}
		return
	}
	if c.ticks = min(c.ticks+max(1, t.stride), calmTicks); c.ticks < calmTicks || !hurry && grade == physics.Near {
		return
	}
	f := s.footingOf(i)
	if b.StillTicks < body.SleepTicks && (f.borne == 0 || f.overlap > float64(calmOverlap*b.InnerRadius)) {
		return
	}
	if !b.NeverSleep {
		b.StillTicks, s.Bodies.Restless[i] = body.SleepTicks, false
	}
	if b.FirstJoint == none && (!b.NeverSleep || grade >= physics.Far) && f.isFirm(freezingShare) {
		s.candidates[grade] = append(s.candidates[grade], i)
	}
}

// footing is how a body lies.
type footing struct {
	// borne is the impulse that bore it in its last step, and firm how much of that was from the static world or from frozen bodies.
	borne, firm float32
	// overlap is its deepest with anything.
	overlap float64
}

func (f footing) isFirm(share float32) bool { return f.firm > float32(share*f.borne) }

func (s *Freezer) footingOf(i int32) (f footing) {
	s.Contacts.Each(i, func(at int32) {
		impulse, l := s.Contacts.At(at).Friction.W, s.Contacts.Link(at)
		if impulse == 0 {
			return
		}
		normal := s.Contacts.Normal(at)
		f.overlap = max(f.overlap, -s.Contacts.LeastSeparation(at, normal))
		if l.A == i {
			normal = normal.Neg()
		}
		if normal.Y > contact.SupportCosine {
			if f.borne += impulse; l.A == none || s.Frozen.Has(l.A^l.B^i) {
				f.firm += impulse
			}
		}
	})
	return f
}

// freezeExcess freezes as many of this step's calm bodies as the cap needs, the least relevant first.
func (s *Freezer) freezeExcess() {
	excess := s.excess()
	for grade, list := range slices.Backward(s.candidates[:]) {
		for _, i := range list {
			if excess > 0 && s.Bodies.Awake.Has(i) {
				s.freeze(i)
				excess--
			}
		}
		s.candidates[grade] = list[:0]
	}
}

func (s *Freezer) freeze(i int32) {
	shared := &s.world.Bodies[i]
	if s.Expendable.Has(i) {
		s.Bodies.Extras[i].Vel, s.Bodies.Extras[i].Spin = shared.Vel, shared.Spin
	}
	s.Islands.Stop(i)
	s.hold(i)
	s.Frozen.Add(i)
	// No step need pass over what it shares with bodies that will not step either.
	s.Contacts.EachFrom(s.Bodies.At(i).Ground.FirstContact, s.Contacts.Awake.Remove)
	for at := s.Bodies.At(i).FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		if p := s.Pairs.At(at); s.Frozen.Has(p.Other(i)) {
			s.Contacts.EachFrom(p.FirstContact, s.Contacts.Awake.Remove)
			s.Pairs.Active.Remove(at)
		}
	}
}

// thawSpare looks at the frozen bodies that never sleep, and at any from a snapshot of version 1, which froze whole islands in motion. It
// thaws those that the cap has room for, and those that are no longer far.
func (s *Freezer) thawSpare() {
	s.list = s.Frozen.List(s.list)
	room := -s.excess()
	if room*spareRoom < s.world.Savings.MaxAwake {
		room = 0
	}
	s.thawed = 0
	for _, i := range slices.Backward(s.list) {
		if s.Frozen.Has(i) && (s.Bodies.At(i).NeverSleep || !s.Bodies.Held.Has(i)) && (s.thawed < room || s.grade(i) < physics.Far) {
			s.Bodies.Activate(i)
		}
	}
}

// eachUnsupported yields the frozen bodies that have lost their footing with one that has thawed.
func (s *Freezer) eachUnsupported(i int32, yield func(j int32)) {
	s.eachTouching(i, func(j int32) {
		if s.Frozen.Has(j) && !s.footingOf(j).isFirm(thawingShare) {
			yield(j)
		}
	})
}

// Thaw gives a frozen body that is being activated its motion back.
func (s *Freezer) Thaw(i int32) {
	shared := &s.world.Bodies[i]
	shared.Vel, shared.Spin = s.Motion(i)
	s.forget(i)
}

// Motion returns the velocity and the spin that a frozen body will get back. Only an expendable one has any.
func (s *Freezer) Motion(i int32) (vel, spin vec) {
	if !s.Expendable.Has(i) {
		return vel, spin
	}
	return s.Bodies.Extras[i].Vel, s.Bodies.Extras[i].Spin
}

func (s *Freezer) forget(i int32) {
	if s.Expendable.Has(i) {
		o := &s.Bodies.Extras[i]
		o.Vel, o.Spin, o.OldSlow = vec{}, vec{}, false
	}
	s.Frozen.Remove(i)
	s.world.Owners.Touch(i)
	s.thawed++
}

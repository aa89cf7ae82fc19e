package lod

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

const (
	// maxReducedSpin is the spin, in rad/s, from which a body is not eligible for the reduced rate.
	maxReducedSpin = 1
	// singleTurns is the number of bodies, from the first, that take turns one by one.
	singleTurns = 1024
)

// RateState is what is saved of the reduced rate, at which a ballistic body steps once in stride ticks.
type RateState struct {
	// Decimatable holds the bodies that may be at the reduced rate, and Reduced those that are.
	Decimatable index.Set `wire:"decimatable"`
	Reduced     index.Set `wire:"reduced"`
	// tick is the last in which the fast path advanced, and stride is as it was then.
	tick   uint64 `wire:"paced"`
	stride int32  `wire:"stride"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *RateState) CopyFrom(from *RateState) {
	s.Decimatable.CopyFrom(&from.Decimatable)
	s.Reduced.CopyFrom(&from.Reduced)
	s.tick, s.stride = from.tick, from.stride
}

// LastStep returns the tick that a ballistic body's pose is of.
func (s *Ballistic) LastStep(i int32) uint64 { return s.flights[i].tick }

// KeepUp steps a body out of its turn, if it is at the reduced rate.
func (s *Ballistic) KeepUp(i int32) {
	if s.Reduced.Has(i) {
		s.step(i)
	}
}

// turnOf returns a body's index in the schedule. In a crowd, 64 neighbours in memory share one: every fourth body
// would be fetched at nearly the cost of all.
func turnOf(slot int) uint64 {
	if slot < singleTurns {
		return uint64(slot)
	}
	return uint64(slot >> 6)
}

// due returns which of the reduced bodies in one word of the set step in this tick.
func (s *Ballistic) due(word int, stride uint64, changed bool) uint64 {
	// A body is due when (tick + index) % stride is 0.
	var due uint64
	if turn := (s.tick + turnOf(word<<6)) % stride; word < singleTurns>>6 {
		comb := [...]uint64{0, 1<<64 - 1, 0x5555555555555555, 0x9249249249249249, 0x1111111111111111}[stride]
		due = comb << ((stride - turn) % stride)
	} else if turn == 0 {
		due = 1<<64 - 1
	}
	if !changed {
		return due
	}
	// Under the new stride a body's turn may be too far off.
	for set := s.Reduced.Word(word) &^ due; set != 0; set &= set - 1 {
		i := word<<6 | bits.TrailingZeros64(set)
		if wait := stride - (s.tick+turnOf(i))%stride; s.tick+wait-s.flights[i].tick > physics.MaxStride {
			due |= set & -set
		}
	}
	return due
}

// chooseRates puts the bodies that are eligible on the reduced rate, and takes the rest off it.
func (s *Ballistic) chooseRates() {
	s.list = s.Decimatable.ListBoth(&s.bodies.Awake, s.list)
	for _, i := range s.list {
		if s.eligible(i) {
			s.enter(i)
		}
	}
	s.list = s.Decimatable.ListBoth(&s.bodies.Ballistic, s.list)
	for _, i := range s.list {
		switch eligible := s.eligible(i); {
		case s.Reduced.Has(i) == eligible:
		case eligible:
			s.Reduced.Add(i)
			s.world.Owners.Touch(i)
		default:
			s.step(i)
			s.restoreRate(i)
		}
	}
}

func (s *Ballistic) eligible(i int32) bool {
	limit := s.world.Savings.Leave
	if s.Reduced.Has(i) {
		limit = s.world.Savings.Return
	}
	// One that is at the reduced rate has its spin looked at in each of its steps.
	return s.world.Beyond(i, limit) && (s.Reduced.Has(i) || s.turnsSlowly(i)) && s.high(i)
}

// restoreRate takes a body that owes no ticks off the reduced rate.
func (s *Ballistic) restoreRate(i int32) {
	s.Reduced.Remove(i)
	s.world.Owners.Touch(i)
}

func (s *Ballistic) turnsSlowly(i int32) bool {
	return s.world.Bodies[i].Spin.LenSq() < maxReducedSpin*maxReducedSpin
}

// high reports whether a body is far enough above the terrain or, where there is none, above whatever there may be.
func (s *Ballistic) high(i int32) bool {
	centre, least := s.bodies.Pose(i).Centre, s.world.Savings.Altitude
	if centre.Y-s.top(centre) > least {
		return true
	}
	hit, ok := s.world.Search.TerrainAt(centre)
	return ok && hit.Distance > least
}

package lod

import (
	"math/bits"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

const (
	// maxReducedSpin is the spin, in rad/s, from which a body is not eligible for the reduced rate.
	maxReducedSpin = 1
	// singleTurns is the number of bodies, from the first, that take turns one by one.
	singleTurns = 1024
	// A body at the reduced rate has its height looked at in one of heightSteps of its steps.
	heightSteps = 7
)

// RateState is what is saved of the reduced rate, at which a ballistic body steps once in stride ticks.
type RateState struct {
	// Decimatable holds the bodies that may be at the reduced rate, and Reduced those that are.
	Decimatable index.Set `wire:"decimatable"`
	Reduced     index.Set `wire:"reduced"`
	// tick is the last in which the fast path advanced, and stride is as it was then.
	tick   uint64 `wire:"paced"`
	stride int32  `wire:"stride"`
	// renewals is a calendar of how many trajectories of reduced bodies end in each of the next ticks. It is empty until one does.
	renewals []int32 `wire:"renewals"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *RateState) CopyFrom(from *RateState) {
	s.Decimatable.CopyFrom(&from.Decimatable)
	s.Reduced.CopyFrom(&from.Reduced)
	s.tick, s.stride = from.tick, from.stride
	s.renewals = append(s.renewals[:0], from.renewals...)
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

// renewalsIn returns the calendar's count for some ticks from now.
func (s *Ballistic) renewalsIn(ticks uint64) *int32 {
	const span = 2 * maxSteps * reducedLife * physics.MaxStride
	for len(s.renewals) < span {
		s.renewals = append(s.renewals, 0)
	}
	return &s.renewals[(s.tick+ticks)%span]
}

// leastBusy shortens a reduced body's trajectory, so that it ends in a turn that has no more than its share of renewals, or else in the
// least busy. A renewal costs as much as twenty steps, and bodies that fly alike would otherwise all need one at once.
func (s *Ballistic) leastBusy(ticks uint64) uint64 {
	stride := uint64(s.stride)
	ticks = max(minTicks, ticks-ticks%stride)
	best, share := ticks, 1+int32(uint64(s.reducedCount)*9/8/ticks)
	for sooner := ticks; sooner >= max(minTicks, ticks/8) && *s.renewalsIn(best) >= share; sooner -= stride {
		if *s.renewalsIn(sooner) < *s.renewalsIn(best) {
			best = sooner
		}
	}
	return best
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
	s.reducedCount = len(s.list)
	for _, i := range s.list {
		switch eligible := s.eligible(i); {
		case s.Reduced.Has(i) == eligible:
		case eligible:
			s.Reduced.Add(i)
			s.world.Owners.Touch(i)
			if c := &s.flights[i]; c.until >= s.tick+minTicks {
				ticks := s.leastBusy(c.until - s.tick)
				c.until = s.tick + ticks
				*s.renewalsIn(ticks)++
			}
		default:
			s.step(i)
			s.restoreRate(i)
		}
	}
}

// eligible is for a survey. The spin and the height of a body at the reduced rate are looked at as it steps.
func (s *Ballistic) eligible(i int32) bool {
	if s.Reduced.Has(i) {
		return s.world.Beyond(i, s.world.Savings.Return)
	}
	return s.world.Beyond(i, s.world.Savings.Leave) && s.turnsSlowly(i) && s.high(i)
}

// checkHeights takes off the reduced rate those of one word of the set that have come too low. They have just stepped.
func (s *Ballistic) checkHeights(word int, set uint64) {
	for set &= s.Reduced.Word(word); set != 0; set &= set - 1 {
		if i := int32(word<<6 | bits.TrailingZeros64(set)); !s.high(i) {
			s.restoreRate(i)
		}
	}
}

// restoreRate takes a body that owes no ticks off the reduced rate.
func (s *Ballistic) restoreRate(i int32) {
	s.Reduced.Remove(i)
	s.world.Owners.Touch(i)
}

func (s *Ballistic) turnsSlowly(i int32) bool {
	return s.world.Bodies[i].Spin.LenSq() < maxReducedSpin*maxReducedSpin
}

// knownTop is the top of a landblock, as one tick found it.
type knownTop struct {
	id    landblock.Square
	valid bool
	top   float64
}

// high reports whether a body is far enough above the terrain or, where there is none, above whatever there may be.
func (s *Ballistic) high(i int32) bool {
	centre, least := s.bodies.Pose(i).Centre, s.world.Savings.Altitude
	id := s.world.Space.At(centre)
	known := &s.tops[uint32(id.X+17*id.Z)%uint32(len(s.tops))]
	if !known.valid || known.id != id {
		*known = knownTop{id, true, s.top(centre)}
	}
	if centre.Y-known.top > least {
		return true
	}
	hit, ok := s.world.Search.TerrainAt(centre)
	return ok && hit.Distance > least
}

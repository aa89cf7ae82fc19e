package dynamics

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
)

// maxReducedSpin is the spin, in rad/s, from which a body is not eligible for the reduced rate.
const maxReducedSpin = 1

// singleTurns is the number of slots whose bodies take turns one by one.
const singleTurns = 1024

// turnOf returns a body's index in the schedule. In a crowd, 64 neighbours in memory share one: every fourth body
// would be fetched at nearly the cost of all.
func turnOf(slot int) uint64 {
	if slot < singleTurns {
		return uint64(slot)
	}
	return uint64(slot >> 6)
}

// due returns which of the reduced bodies in one word of the set step in this tick.
func (e *Engine) due(word int, stride uint64, changed bool) uint64 {
	// A body is due when (tick + index) % stride is 0.
	var due uint64
	if turn := (e.paced + turnOf(word<<6)) % stride; word < singleTurns>>6 {
		comb := [...]uint64{0, 1<<64 - 1, 0x5555555555555555, 0x9249249249249249, 0x1111111111111111}[stride]
		due = comb << ((stride - turn) % stride)
	} else if turn == 0 {
		due = 1<<64 - 1
	}
	if !changed {
		return due
	}
	// Under the new stride a body's turn may be too far off.
	for set := e.reduced.word(word) &^ due; set != 0; set &= set - 1 {
		i := word<<6 | bits.TrailingZeros64(set)
		if wait := stride - (e.paced+turnOf(i))%stride; e.paced+wait-e.cruises[i].stepped > physics.MaxStride {
			due |= set & -set
		}
	}
	return due
}

// enlist puts the bodies that are eligible on the reduced rate, and takes the rest off it.
func (e *Engine) enlist() {
	e.stack = e.decimatable.both(&e.awake, e.stack)
	for _, i := range e.stack {
		if e.eligible(i) {
			e.startCruise(i)
		}
	}
	e.stack = e.decimatable.both(&e.cruising, e.stack)
	for _, i := range e.stack {
		switch eligible := e.eligible(i); {
		case e.reduced.has(i) == eligible:
		case eligible:
			e.reduced.add(i)
			e.World.Owners.Touch(i)
		default:
			e.steer(i)
			e.restoreRate(i)
		}
	}
}

func (e *Engine) eligible(i int32) bool {
	limit := e.World.Savings.Leave
	if e.reduced.has(i) {
		limit = e.World.Savings.Return
	}
	// One that is at the reduced rate has its spin looked at in each of its steps.
	return e.World.Beyond(i, limit) && (e.reduced.has(i) || e.turnsSlowly(i)) && e.high(i)
}

// restoreRate takes a body that owes no ticks off the reduced rate.
func (e *Engine) restoreRate(i int32) {
	e.reduced.remove(i)
	e.World.Owners.Touch(i)
}

func (e *Engine) turnsSlowly(i int32) bool {
	return e.World.Bodies[i].Spin.LenSq() < maxReducedSpin*maxReducedSpin
}

// high reports whether a body is far enough above the terrain or, where there is none, above whatever there may be.
func (e *Engine) high(i int32) bool {
	centre, least := e.poses[i].centre, e.World.Savings.Altitude
	if centre.Y-e.top(centre) > least {
		return true
	}
	hit, ok := e.World.Search.TerrainAt(centre)
	return ok && hit.Distance > least
}

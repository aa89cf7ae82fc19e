package lod

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// A plan says which bodies take turns, and when. It sorts them into units, which step as one: an island, or in one that is too
// large for a turn, a body with all that is joined to it. Each unit has a rank, and each rank the least stride that keeps
// a step within its work. A rank's units are then dealt out to its turns in equal runs along a Z-order curve over the ground,
// so that neighbours mostly share a turn, and a stack always does.

const (
	// bodyWork is the work of a body. A contact or a joint is 1, and 1 more for each time that it takes the least number of sub-steps.
	bodyWork = 2
	// maxStride is the most steps from one of a body's turns to the next.
	maxStride = 32
	// An island is cut if it has over wholeBodies, and more than one part in wholeShare of a step's work.
	wholeBodies, wholeShare = 64, 8
	// One part in favouredShare of a step's work is for the small islands that move near an observer.
	favouredShare = 4
	// movingSpeed is that from which a body is seen to move, in m/s.
	movingSpeed = 0.5
	// A plan lasts at least briefSteps, unless a step does so much more work than it expected that it overruns.
	briefSteps = 15
	// There are two ranks for each relevance, of which the later is for debris. The later a rank, the sooner it is slowed.
	// The last is for units that are calm, whose slowness can hardly be seen.
	calmRank = 2 * (int(physics.Dormant) + 1)
	ranks    = calmRank + 1
)

// plan is what is remembered of the last one.
type plan struct {
	round uint64 `wire:"round"`
	// allowed is the work that a step could do, expected what one should, and wanted what one would with no savings.
	allowed  int `wire:"allowed"`
	expected int `wire:"expected"`
	wanted   int `wire:"wanted"`
}

// group is a body, or the sum of those of an island or a unit.
type group struct {
	// work and bodies leave out what is frozen.
	work, bodies int32
	relevance    physics.Relevance
	// Each of these is true if it is of any of the bodies. One that is kept is not expendable, and a fixed one must keep the
	// full rate.
	kept, fixed, held, restless, stirring, moving bool
	stride, phase                                 uint8
}

func (g *group) include(other *group) {
	g.work, g.bodies, g.relevance = g.work+other.work, g.bodies+other.bodies, min(g.relevance, other.relevance)
	g.kept, g.fixed, g.held = g.kept || other.kept, g.fixed || other.fixed, g.held || other.held
	g.restless, g.stirring, g.moving = g.restless || other.restless, g.stirring || other.stirring, g.moving || other.moving
}

func (g *group) rank() int {
	switch {
	case !g.stirring:
		return calmRank
	case g.kept:
		return 2 * int(g.relevance)
	}
	return 2*int(g.relevance) + 1
}

// planner is the scratch of a plan.
type planner struct {
	*Turns
	// members lists the bodies in set, which are those that are awake or held.
	set     index.Set
	members []int32
	// These are by body. An island's group is at its root, and a unit's at the body that unitOf gives.
	units, islands []group
	unitOf         []int32
	// order has a unit's place on the curve in the high bits, and its body in the low ones.
	order []uint64
}

// isDue reports whether this step should end with a new plan.
func (s *planner) isDue() bool {
	allowed, last, done := s.world.Savings.MaxWork, &s.last, s.world.Effort.Done
	switch expected := max(last.allowed, last.expected); {
	case last.round == 0 || s.Bodies.Every(physics.SurveyTicks, 0):
		return true
	case allowed == 0:
		return false
	case last.allowed == 0 || 10*allowed < 9*last.allowed && allowed < last.expected:
		return true
	default:
		return 5*done > 7*expected || 4*done > 5*expected && s.round-last.round >= briefSteps
	}
}

func (s *planner) plan() {
	wanted := s.sleepStillIslands()
	allowed := cmp.Or(s.world.Savings.MaxWork, math.MaxInt32)
	s.findUnits(min(allowed, wanted) / wholeShare)
	fixed, work := s.rankUnits(allowed)
	strides, expected := chooseStrides(&work, allowed-fixed)
	s.deal(&work, &strides)
	s.halveDebris()
	s.last = plan{s.round, s.world.Savings.MaxWork, fixed + expected, wanted}
	s.apply()
	s.freezer.thawSpare()
}

// sleepStillIslands finds the islands, and puts to sleep the still ones that could not sleep because some of their bodies are held.
// It returns the work of the rest.
func (s *planner) sleepStillIslands() (wanted int) {
	s.findIslands()
	s.members = slices.DeleteFunc(s.members, func(i int32) bool {
		if island := &s.islands[s.Islands.Root(i)]; island.restless || !island.held {
			wanted += int(s.units[i].work)
			return false
		}
		if s.Bodies.Held.Remove(i); s.freezer.Frozen.Has(i) {
			s.freezer.forget(i)
		} else {
			s.Islands.Stop(i)
		}
		s.turns[i] = turn{}
		s.Islands.Deactivate(i)
		s.balance.suspect(i) // it may wake when there are no turns
		return true
	})
	s.balance.restore()
	return wanted
}

// findIslands leaves each member's own group in units, and in unitOf the first body that it is joined to.
func (s *planner) findIslands() {
	n, forest := len(s.Bodies.Bodies), s.Islands.Forest
	s.units, s.islands, s.unitOf = index.Resize(s.units, n), index.Resize(s.islands, n), index.Resize(s.unitOf, n)
	s.set.CopyFrom(&s.Bodies.Awake)
	s.Bodies.Held.Each(s.set.Add)
	s.members = s.set.List(s.members)
	s.Visits += len(s.members)
	for _, i := range s.members {
		forest[i], s.units[i] = i, group{}
	}
	unite := func(a, b int32) {
		if a != none && s.set.Has(a) {
			forest.Unite(a, b)
		}
	}
	for _, i := range s.members {
		s.eachJoined(i, func(j int32) {
			unite(j, i)
			s.units[i].work++
		})
	}
	for _, i := range s.members {
		s.unitOf[i] = forest.Root(i)
	}
	s.Vehicles.EachSupport(unite)
	s.Contacts.EachLink(func(a, b int32) {
		if !s.set.Has(b) {
			return
		}
		if unite(a, b); a != none && s.freezer.Frozen.Has(b) && s.set.Has(a) {
			b = a
		}
		s.units[b].work++
	})
	for _, i := range s.members {
		own := s.measure(i)
		if s.freezer.Frozen.Has(i) {
			own.work, own.bodies = 0, 0
		}
		if root := forest.Root(i); root == i {
			s.islands[i] = own
		} else {
			s.islands[root].include(&own)
		}
	}
}

// measure fills in a body's own group, whose work so far counts its constraints.
func (s *planner) measure(i int32) group {
	b, shared := s.Bodies.At(i), &s.world.Bodies[i]
	s.units[i] = group{
		work: bodyWork + s.units[i].work*(1+1<<b.Refinement), bodies: 1, relevance: min(shared.Relevance, physics.Dormant),
		kept: !s.freezer.Expendable.Has(i), fixed: s.turns[i].guarded || s.exempt(i), held: s.Bodies.Held.Has(i),
		stirring: s.turns[i].calm.ticks < calmTicks,
		restless: b.StillTicks < body.SleepTicks || shared.State == physics.Parked, moving: shared.Vel.LenSq() > movingSpeed*movingSpeed,
	}
	return s.units[i]
}

// findUnits leaves the frozen bodies out of members, and cuts the islands that have more than some work. Every unit of an
// island has its rank.
func (s *planner) findUnits(whole int) {
	s.members = slices.DeleteFunc(s.members, s.freezer.Frozen.Has)
	for _, i := range s.members {
		island := &s.islands[s.Islands.Root(i)]
		if island.bodies <= wholeBodies || int(island.work) <= whole {
			if island.stride == 0 {
				island.stride, s.unitOf[s.Islands.Root(i)] = 1, i // its root may be frozen
			}
			s.unitOf[i] = s.unitOf[s.Islands.Root(i)]
		}
		own := &s.units[i]
		if own.relevance, own.kept = island.relevance, island.kept; s.unitOf[i] != i {
			s.units[s.unitOf[i]].include(own)
		}
	}
}

// rankUnits orders the units that may take turns. It returns the work of the others, and that of each rank.
func (s *planner) rankUnits(allowed int) (fixed int, work [ranks]int) {
	favoured := allowed / favouredShare
	s.order = s.order[:0]
	for _, i := range s.members {
		u := &s.units[i]
		if s.unitOf[i] != i {
			continue
		}
		if !u.fixed && u.moving && u.rank() == 0 && int(u.work) <= favoured && s.isApart(i) {
			u.fixed, favoured = true, favoured-int(u.work)
		}
		// A turn would not make a step with one of the largest any cheaper.
		if u.fixed || int(u.work) > allowed {
			fixed += int(u.work)
			continue
		}
		work[u.rank()] += int(u.work)
		s.order = append(s.order, zOrder(s.Bodies.Pose(i).Centre)<<32|uint64(i))
	}
	return fixed, work
}

// isApart reports whether a body's island is small, and the body is near no other that is awake.
func (s *planner) isApart(i int32) bool {
	root := s.Islands.Root(i)
	if s.islands[root].bodies > fewBodies {
		return false
	}
	for at := s.Bodies.At(i).FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		if j := s.Pairs.At(at).Other(i); s.set.Has(j) && s.Islands.Root(j) != root {
			return false
		}
	}
	return true
}

// zOrder interleaves the low 16 bits of a place's two coordinates on the ground, in metres.
func zOrder(p vec) uint64 {
	spread := func(coordinate float64) uint64 {
		x := uint64(int64(math.Floor(coordinate))) & 0xffff
		x = (x | x<<8) & 0x00ff00ff
		x = (x | x<<4) & 0x0f0f0f0f
		x = (x | x<<2) & 0x33333333
		return (x | x<<1) & 0x55555555
	}
	return spread(p.X) | spread(p.Z)<<1
}

// chooseStrides returns strides that bring the ranks' work in a step within some room if any can, and that work.
//
// The ranks get a stride of 2 first, the last first, since long steps lose no time by it.
// After that each degree of relevance is slowed twice as much as the one before.
func chooseStrides(work *[ranks]int, room int) (strides [ranks]int, total int) {
	for rank := range strides {
		strides[rank] = 1
	}
	for {
		next, least := -1, math.MaxInt
		total = 0
		for rank, stride := range strides {
			total += work[rank] / stride
			slowness := stride << max(0, int(physics.Dormant)-rank/2)
			if stride == 1 || rank == calmRank && stride < physics.MaxStride {
				slowness = 0
			}
			if work[rank] > 0 && stride < maxStride && slowness <= least {
				next, least = rank, slowness
			}
		}
		if total <= room || next < 0 {
			return strides, total
		}
		strides[next]++
	}
}

// deal gives each unit its rank's stride, and a turn.
func (s *planner) deal(work, strides *[ranks]int) {
	s.order = slices.DeleteFunc(s.order, func(key uint64) bool { return strides[s.units[int32(key)].rank()] == 1 })
	slices.Sort(s.order)
	var dealt [ranks]int
	for _, key := range s.order {
		u := &s.units[int32(key)]
		rank := u.rank()
		turn := int(int64(dealt[rank]+int(u.work)/2) * int64(strides[rank]) / int64(work[rank]))
		u.stride, u.phase = uint8(strides[rank]), uint8((turn+rank)%strides[rank])
		dealt[rank] += int(u.work)
	}
}

// halveDebris gives a stride of 2 under any load to the debris that is not near, where long steps let it lose no time.
func (s *planner) halveDebris() {
	for _, i := range s.members {
		u := &s.units[s.unitOf[i]]
		if u.stride == fullRate && !u.fixed && !u.kept && u.relevance > physics.Near {
			u.fixed = s.islands[s.Islands.Root(i)].bodies > fewBodies || !s.long.suits(i)
		}
	}
	for _, i := range s.members {
		if u := &s.units[i]; s.unitOf[i] == i && u.stride == fullRate && !u.fixed && !u.kept && u.relevance > physics.Near {
			u.stride, u.phase = longTicks, uint8(bits.OnesCount64(zOrder(s.Bodies.Pose(i).Centre)>>6)%longTicks) // a chequerboard of 8 m
			if t := &s.turns[i]; t.stride == longTicks {
				u.phase = t.phase
			}
		}
	}
}

// apply gives each body its unit's turn.
func (s *planner) apply() {
	for _, i := range s.members {
		u, t := &s.units[s.unitOf[i]], &s.turns[i]
		if !t.guarded || t.stride != disturbed {
			t.stride = u.stride
		}
		t.phase, t.guarded = u.phase, false
		s.world.Owners.Touch(i)
		if held := s.Bodies.Held.Has(i); u.stride > 1 && !held {
			s.wait(i)
		} else if u.stride == fullRate && held {
			s.resume(i)
		}
	}
}

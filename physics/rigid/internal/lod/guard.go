package lod

import (
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// Nothing is saved on a player or on what it touches. Any of these may be one: a character, a vehicle, a kinematic body that
// moves, a body in a frame, and a body that is not expendable and that the game is steering.

const (
	// guardedBodies is how many are guarded beyond those that are next to a player, by way of their contacts. So a row of crates
	// is pushed as one.
	guardedBodies = 24
	// strikingSpeed is that from which a body at the full rate brings into the step the held ones that it nears, in m/s.
	// For one that was itself disturbed it is higher, or all of a tumbling heap would soon be.
	strikingSpeed, passingSpeed = 2, 8
)

// guard keeps bodies at the full rate.
type guard struct {
	*Turns
	// rate is the stride that Release gives.
	rate uint8
	// reached lists the bodies that have been guarded in this pass, which are marked.
	reached, players, hits []int32
	before                 index.Set
}

// aroundPlayers guards what is next to each player, and so many more bodies beyond that.
func (s *guard) aroundPlayers(beyond int) {
	s.reached, s.players = s.reached[:0], append(s.Bodies.Driven.List(s.players), s.world.Characters...)
	s.Bodies.Awake.Each(func(i int32) {
		if !s.Bodies.Independent(i) || beyond > 0 && s.steered(i) {
			s.players = append(s.players, i)
		}
	})
	for _, i := range s.players {
		first := len(s.reached)
		s.around(i)
		most := len(s.reached) + beyond
		for k := first; k < len(s.reached) && len(s.reached) < most; k++ {
			s.eachTouching(s.reached[k], s.add)
		}
	}
	s.Bodies.Unmark(s.reached)
}

// steered reports whether the game has pushed or placed a body since its last step, other than by adding it.
func (s *guard) steered(i int32) bool {
	b := s.Bodies.At(i)
	return b.FirstPair != none && (b.Placed || b.Force != vec{} || b.Torque != vec{}) && !s.freezer.Expendable.Has(i)
}

// around guards a player and the bodies that are next to it.
func (s *guard) around(i int32) {
	s.add(i)
	b := s.Bodies.At(i)
	for at := b.FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		s.add(s.Pairs.At(at).Other(i))
	}
	s.eachJoined(i, s.add)
	if b.Vehicle != 0 {
		wheels := s.Contacts.Region(i).Grow(broadphase.MaxPad)
		s.hits = s.Pairs.Tree.Query(&wheels, s.hits[:0])
		slices.Sort(s.hits)
		for _, j := range s.hits {
			s.add(j)
		}
	}
}

// add guards a body, unless it sleeps or flies alone.
func (s *guard) add(i int32) {
	if s.Bodies.Marks[i] || !s.Bodies.Awake.Has(i) && !s.Bodies.Held.Has(i) {
		return
	}
	s.Bodies.Marks[i], s.reached = true, append(s.reached, i)
	s.disturb(i)
	s.turns[i].guarded = true
	s.world.Owners.Touch(i)
}

// disturb gives the full rate to a body that is awake or held.
func (s *guard) disturb(i int32) {
	s.rate = disturbed
	s.Bodies.Activate(i)
	s.rate = fullRate
	s.setFullRate(i, disturbed)
}

// interrupt is [Turns.Interrupt].
func (s *guard) interrupt(arrivals []int32) bool {
	s.before.CopyFrom(&s.Bodies.Awake)
	s.aroundPlayers(0)
	for _, i := range arrivals {
		s.releaseNear(i, 0)
	}
	for _, i := range s.Bodies.Moving {
		stride, speed := s.turns[i].stride, float64(strikingSpeed)
		if stride == disturbed {
			speed = passingSpeed
		}
		square := s.world.Bodies[i].Vel.LenSq()
		struck := stride <= disturbed && square > speed*speed && s.releaseNear(i, speed)
		if struck && stride == fullRate && square > passingSpeed*passingSpeed && !s.freezer.Expendable.Has(i) {
			s.turns[i].guarded = true // a shot goes through a heap at its own speed
		}
	}
	s.hits = s.hits[:0]
	s.Bodies.Awake.Each(func(i int32) {
		if !s.before.Has(i) {
			s.hits = append(s.hits, i)
			s.Bodies.Rejoin(i)
		}
	})
	if len(s.hits) > 0 {
		s.Bodies.Moving = append(s.Bodies.Moving[:0], s.hits...)
	}
	return len(s.hits) > 0
}

// releaseNear disturbs the held bodies next to one that move against it by at least a speed, and reports whether there were any.
// Debris that is not near lands on frozen bodies as on the ground, since thawing one may thaw all the heap above it.
func (s *guard) releaseNear(i int32, speed float64) (found bool) {
	thaws := speed == 0 || s.freezer.grade(i) == physics.Near
	for at := s.Bodies.At(i).FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		j := s.Pairs.At(at).Other(i)
		if s.Bodies.Held.Has(j) && (thaws || !s.freezer.Frozen.Has(j)) && s.world.Bodies[i].Vel.Sub(s.world.Bodies[j].Vel).LenSq() >= speed*speed {
			s.disturb(j)
			found = true
		}
	}
	return found
}

// releaseBlocked is [Turns.ReleaseBlocked].
func (s *guard) releaseBlocked() {
	s.reached = s.reached[:0]
	reach := func(i int32) {
		if !s.Bodies.Marks[i] && (s.Bodies.Awake.Has(i) || s.Bodies.Held.Has(i)) {
			s.Bodies.Marks[i], s.reached = true, append(s.reached, i)
			s.Bodies.Activate(i)
		}
	}
	for _, i := range s.Bodies.Moving {
		if s.Bodies.At(i).Blocked {
			reach(i)
		}
	}
	for k := 0; k < len(s.reached); k++ {
		s.eachTouching(s.reached[k], reach)
		s.eachJoined(s.reached[k], reach)
	}
	s.Bodies.Unmark(s.reached)
	s.Bodies.ListAwake()
}

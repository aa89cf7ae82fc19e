package lod

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/island"
)

const (
	// A far, expendable body is forced to sleep once it has been under slowSpeed, in m/s, at two checks checkTicks apart.
	slowSpeed  = 0.5
	checkTicks = physics.SurveyTicks / 6
)

// FreezerState is the saved part of a [Freezer].
type FreezerState struct {
	// Expendable holds the bodies that may be forced to sleep. Frozen holds those that were, and will get their motion back.
	Expendable index.Set `wire:"expendable"`
	Frozen     index.Set `wire:"frozen"`
	// forcing is true from the first check under load until the load has passed.
	forcing bool `wire:"shedding"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *FreezerState) CopyFrom(from *FreezerState) {
	s.Expendable.CopyFrom(&from.Expendable)
	s.Frozen.CopyFrom(&from.Frozen)
	s.forcing = from.forcing
}

// Freezer forces expendable bodies to sleep when the governor asks.
type Freezer struct {
	FreezerState
	world     *physics.BodyTable
	bodies    *body.Table
	islands   *island.Islands
	ballistic *Ballistic
	list      []int32
}

// NewFreezer returns a freezer with no bodies.
func NewFreezer(bodies *body.Table, islands *island.Islands, ballistic *Ballistic) *Freezer {
	return &Freezer{world: bodies.World, bodies: bodies, islands: islands, ballistic: ballistic}
}

// Sleep puts still islands to sleep. Under load it does the same for islands that hold only expendable bodies, if each is
// far and slow, or is so far that it may be frozen in motion.
func (s *Freezer) Sleep() {
	w := s.world
	if !w.Savings.Shed || !s.bodies.Every(checkTicks, 0) || s.Expendable.Unused() {
		s.islands.Sleep()
		if s.forcing && !w.Savings.Shed {
			s.forcing = false
			s.thawBelow(physics.Dormant + 1)
		}
		return
	}
	s.forcing = true
	freezing := physics.Dormant
	if most := w.Savings.MaxAwake; most > 0 && len(s.bodies.Moving)+s.bodies.Ballistic.Count()-s.ballistic.Reduced.Count()+s.Frozen.Count() > most {
		freezing = physics.Far
	}
	s.list = s.Expendable.ListBoth(&s.bodies.Ballistic, s.list)
	for _, i := range s.list {
		if w.Bodies[i].Relevance >= freezing && !s.ballistic.Reduced.Has(i) {
			s.bodies.Activate(i)
		}
	}
	s.bodies.ListAwake()
	s.islands.Find()
	for _, i := range s.bodies.Moving {
		if !s.Expendable.Has(i) || !s.bodies.Independent(i) || !s.stayedSlow(i) && w.Bodies[i].Relevance < freezing {
			s.islands.Mark(i)
		}
	}
	for _, i := range s.bodies.Moving {
		if !s.islands.Marked(i) && s.bodies.At(i).StillTicks < body.SleepTicks {
			if o, shared := &s.bodies.Extras[i], &w.Bodies[i]; shared.Relevance >= freezing {
				o.Vel, o.Spin = shared.Vel, shared.Spin
				s.Frozen.Add(i)
			}
			s.bodies.At(i).StillTicks, s.bodies.Restless[i] = body.SleepTicks, false
		}
	}
	s.bodies.Unmark(s.bodies.Moving)
	s.islands.Sleep()
	// What a moving kinematic body touches has stayed awake.
	s.list = s.Frozen.ListBoth(&s.bodies.Awake, s.list)
	for _, i := range s.list {
		s.Thaw(i)
		s.bodies.At(i).StillTicks = 0
	}
	s.thawBelow(freezing)
}

// stayedSlow reports whether a far body has been slow, dry and on something, both now and at the last check.
func (s *Freezer) stayedSlow(i int32) bool {
	o, b, shared := &s.bodies.Extras[i], s.bodies.At(i), &s.world.Bodies[i]
	was := o.Slow
	o.Slow = shared.Relevance >= physics.Far && !b.NeverSleep && s.bodies.Slots[i] != none && !shared.Wet &&
		shared.Vel.Len()+float64(shared.Spin.Len()*b.Radius) < slowSpeed
	return was && o.Slow || b.StillTicks >= body.SleepTicks
}

// thawBelow wakes the frozen bodies that are more relevant than a degree.
func (s *Freezer) thawBelow(degree physics.Relevance) {
	s.list = s.Frozen.List(s.list)
	for _, i := range s.list {
		if s.world.Bodies[i].Relevance < degree {
			s.bodies.Activate(i)
		}
	}
}

// Thaw gives a frozen body back its motion.
func (s *Freezer) Thaw(i int32) {
	o, shared := &s.bodies.Extras[i], &s.world.Bodies[i]
	shared.Vel, shared.Spin, o.Vel, o.Spin, o.Slow = o.Vel, o.Spin, vec{}, vec{}, false
	s.Frozen.Remove(i)
	s.world.Owners.Touch(i)
}

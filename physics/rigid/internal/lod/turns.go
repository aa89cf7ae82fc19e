package lod

import (
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/physics"
)

// The strides of a body that steps in every tick. One that was disturbed was given the full rate for another's sake.
const fullRate, disturbed = 0, 1

// turn is what the savings keep for a body. It is zero while there is no load.
type turn struct {
	// With a stride above 1, it steps in the rounds that leave phase when they are divided by that. It is held in between.
	stride uint8 `wire:"stride"`
	phase  uint8 `wire:"phase"`
	// guarded is true if it has been near a player since the last plan.
	guarded bool `wire:"guarded"`
	calm    calm `wire:"calm"`
}

// TurnsState is the saved part of [Turns].
type TurnsState struct {
	// shedding is true from the first step under load until all has been given back. turns is by body meanwhile.
	shedding bool   `wire:"shedding"`
	turns    []turn `wire:"turns"`
	// round counts the steps under load.
	round uint64 `wire:"round"`
	last  plan   `wire:"plan"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *TurnsState) CopyFrom(from *TurnsState) {
	turns := append(s.turns[:0], from.turns...)
	*s = *from
	s.turns = turns
}

// Turns keeps a step within the work that the governor allows, by having bodies take turns. Its methods are in the order in
// which a step calls them. None does anything while there is no load.
type Turns struct {
	TurnsState
	*Inputs
	// Visits counts the bodies that this step has held, resumed or planned for.
	Visits int

	world   *physics.BodyTable
	freezer *Freezer
	idle    idle
	anchors anchors
	balance balance
	long    longSteps
	guard   guard
	planner planner
	// due lists the bodies whose turn it is, and pending those that must be activated with one that has been.
	due, pending, list []int32
}

// NewTurns returns turns that no body takes.
func NewTurns(in *Inputs, freezer *Freezer) *Turns {
	s := &Turns{Inputs: in, world: in.Bodies.World, freezer: freezer, idle: idle{Inputs: in}, anchors: anchors{Inputs: in}, long: longSteps{Inputs: in}}
	s.guard.Turns, s.planner.Turns, s.balance.Inputs = s, s, in
	return s
}

// Begin brings into the step the bodies whose turn it is, and those that are near a player.
func (s *Turns) Begin() {
	s.Visits, s.due = 0, s.due[:0]
	if s.shedding = s.shedding || s.world.Savings.Shed; !s.shedding {
		return
	}
	s.fit()
	s.round++
	s.guard.aroundPlayers(guardedBodies)
	s.Bodies.Held.Each(func(i int32) {
		if t := &s.turns[i]; t.stride > 1 && uint8(s.round%uint64(t.stride)) == t.phase {
			s.due = append(s.due, i)
		}
	})
	for _, i := range s.due {
		s.resume(i)
	}
	s.Visits += len(s.due)
	s.list = s.idle.setAside(s.list)
	if len(s.due) > 0 && s.Bodies.Ticks == 1 {
		s.long.begin(s.due, s.list)
	}
}

func (s *Turns) fit() {
	for len(s.turns) < len(s.Bodies.Bodies) {
		s.turns = append(s.turns, turn{})
	}
}

// Interrupt is for when new pairs have been found. It brings into the step the held bodies that a player, an arrival or a fast
// body has come near. If there are such, it reports true, and leaves them alone in the table's Moving.
func (s *Turns) Interrupt(arrivals []int32) bool {
	return s.shedding && s.guard.interrupt(arrivals)
}

// ReleaseBlocked activates the held bodies of each island that is about to be parked, so that it is parked whole.
func (s *Turns) ReleaseBlocked() {
	if s.shedding && s.Bodies.MayBeBlocked {
		s.guard.releaseBlocked()
	}
}

// Anchor readies the step for the solver.
func (s *Turns) Anchor() {
	if !s.shedding {
		return
	}
	for _, i := range s.Bodies.Moving {
		if t := &s.turns[i]; !t.guarded && (t.stride > 1 || s.freezer.Expendable.Has(i)) {
			s.Bodies.Coarse.Add(i)
		}
	}
	s.list = s.Contacts.Awake.List(s.list)
	s.balance.ofStep(s.list)
	s.long.scaleImpulses(s.list)
	s.anchors.add(s.list, &s.long)
}

// Unanchor is for when the solver has run. It reports the step's effort, given its contacts and the sum of its constraints'
// sub-steps, as a multiple of the least.
func (s *Turns) Unanchor(contacts, subSteps int) {
	effort := &s.world.Effort
	if !s.shedding {
		effort.Done = bodyWork*len(s.Bodies.Moving) + contacts + subSteps
		effort.Wanted = effort.Done
		return
	}
	s.Bodies.Coarse.Each(s.Bodies.Coarse.Remove)
	s.anchors.remove()
	effort.Done = bodyWork*len(s.Bodies.Moving) + contacts + subSteps - s.anchors.shared
	effort.Wanted = max(effort.Done, s.last.wanted)
}

// Finish is for when the bodies have moved.
func (s *Turns) Finish() {
	s.anchors.restoreFollowers()
	s.long.end()
}

// Sleep puts still islands to sleep. Under load it does so sooner, and freezes bodies while too many are awake.
func (s *Turns) Sleep() {
	if !s.world.Savings.Shed {
		s.Islands.Sleep()
		return
	}
	over := s.freezer.excess() > 0
	for _, i := range s.Bodies.Moving {
		if t := &s.turns[i]; !t.guarded && s.Bodies.Independent(i) {
			s.freezer.watch(i, t, over || t.stride > 1)
		} else {
			t.calm = calm{}
		}
	}
	s.Islands.Sleep()
	s.freezer.freezeExcess()
}

// End holds the bodies that have had their turn, and makes a new plan if one is due.
func (s *Turns) End() {
	if !s.shedding {
		return
	}
	s.idle.putBack()
	if !s.world.Savings.Shed {
		s.giveBack()
		return
	}
	for _, i := range s.due {
		if !s.Bodies.Awake.Has(i) || s.exempt(i) {
			s.setFullRate(i, fullRate)
		}
	}
	for _, i := range s.due {
		if s.turns[i].stride > 1 && s.Bodies.Awake.Has(i) {
			s.wait(i)
		}
	}
	if s.planner.isDue() {
		s.planner.plan()
	}
}

// exempt reports whether a body never takes turns: it is a vehicle or has to do with a frame, or it flies with nothing near.
func (s *Turns) exempt(i int32) bool {
	b := s.Bodies.At(i)
	return !s.Bodies.Independent(i) || b.FirstPair == none && b.FirstJoint == none && b.Ground.FirstContact == none
}

// wait holds a body until its next turn, and has its last step drawn over all that time.
func (s *Turns) wait(i int32) {
	s.hold(i)
	s.Visits++
	if shared := &s.world.Bodies[i]; shared.Moved == s.world.Tick {
		t := &s.turns[i]
		stride := uint64(t.stride)
		shared.Skipped = uint8((1+(uint64(t.phase)+stride-(s.round+1)%stride)%stride)*uint64(s.Bodies.Ticks) - 1)
	}
}

// setFullRate has a body that is not held take no more turns, with all that is joined to it.
func (s *Turns) setFullRate(i int32, rate uint8) {
	if s.turns[i].stride <= 1 {
		return
	}
	s.turns[i].stride, s.list = rate, append(s.list[:0], i)
	for k := 0; k < len(s.list); k++ {
		s.world.Owners.Touch(s.list[k])
		s.eachJoined(s.list[k], func(j int32) {
			if s.turns[j].stride > 1 {
				s.turns[j].stride, s.list = rate, append(s.list, j)
			}
		})
	}
}

// giveBack ends all savings.
func (s *Turns) giveBack() {
	s.planner.sleepStillIslands()
	s.Bodies.Held.Each(s.Bodies.Activate)
	s.freezer.Frozen.Each(s.Bodies.Activate)
	s.list = s.Contacts.Awake.List(s.list)
	s.balance.ofStep(s.list)
	for i, t := range s.turns {
		if t != (turn{}) {
			s.world.Owners.Touch(int32(i))
		}
	}
	s.TurnsState = TurnsState{turns: s.turns[:0]}
}

// Release is for a held body that is being activated. Those that cannot stay as they are without it become Pending: what is
// joined to it, and what is frozen and depends on it.
func (s *Turns) Release(i int32) {
	note := func(j int32) { s.pending = append(s.pending, j) }
	s.Bodies.Held.Remove(i)
	s.turns[i] = turn{stride: s.guard.rate, guarded: s.turns[i].guarded}
	s.eachJoined(i, note)
	if s.freezer.Frozen.Has(i) {
		s.freezer.Thaw(i)
		s.freezer.eachUnsupported(i, note)
	}
}

// Pending takes the next body that must be activated, or returns body.None.
func (s *Turns) Pending() int32 {
	last := len(s.pending) - 1
	if last < 0 {
		return none
	}
	i := s.pending[last]
	s.pending = s.pending[:last]
	return i
}

// Remove forgets a body.
func (s *Turns) Remove(i int32) {
	if int(i) < len(s.turns) {
		s.turns[i] = turn{}
	}
}

var turnDigest = digest.Of[turn]()

// Digest takes a body's turn into a tally, if it has one.
func (s *Turns) Digest(t *digest.Tally, i int32) {
	if int(i) < len(s.turns) && s.turns[i] != (turn{}) {
		turnDigest.Add(t, "body", &s.turns[i])
	}
}

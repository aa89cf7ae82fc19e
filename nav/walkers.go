package nav

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/crowd"
	"github.com/terrane/terrane/physics"
)

// Goal is where a character is sent.
type Goal struct {
	// Position is near the ground, as for a [Query].
	Position geom.Vec3
	// Speed is 3 m/s by default.
	Speed float64
	// Radius is how far it may still have to walk when it has arrived, 0.1 m by default. Give many that go to one place enough
	// for all of them to stand.
	Radius float64
}

// Activity is what a character that may have a goal is doing.
type Activity = crowd.Activity

// The activities.
const (
	// Idle has no goal. The system leaves it alone.
	Idle = crowd.Idle
	// Planning waits for its path.
	Planning = crowd.Planning
	Walking  = crowd.Walking
	// Crossing is on a link.
	Crossing = crowd.Crossing
	// Waiting has come as far as is known, and goes on when more ground is there.
	Waiting = crowd.Waiting
	// Blocked has made no headway for six seconds, and is not in a queue that moves; or it has failed three times to cross a link.
	// It goes on trying.
	Blocked = crowd.Blocked
	// Stranded has no path. It looks for one again when the world changes.
	Stranded = crowd.Stranded
)

// EventKind says what happened to a walker.
type EventKind = crowd.EventKind

// The kinds of event.
const (
	// Arrived has come to its goal, and is Idle.
	Arrived = crowd.Arrived
	// Stuck has become Blocked.
	Stuck = crowd.Stuck
	// NoPath has become Stranded.
	NoPath = crowd.NoPath
	// AtLink has come to a link, and is Crossing.
	AtLink = crowd.AtLink
)

// Event is something that happened to a walker.
type Event struct {
	Kind      EventKind
	Character physics.Character
	// For AtLink, these are the link's id and kind, and the end that the walker is going to.
	Link     uint64
	LinkKind LinkKind
	To       geom.Vec3
}

// maxEvents is how many wait for the game to take them. Beyond that the oldest are dropped.
const maxEvents = 1 << 16

// Send gives a character a goal, in place of any that it has. Until it arrives or is stopped, the system calls its Move in each tick.
// The character must fit wherever the map's agent does. It loses its goal when it is removed.
func (m Map) Send(character physics.Character, goal Goal) error {
	state, err := m.changing()
	if err != nil {
		return err
	}
	s := m.system
	if err := s.checkCharacter(character); err != nil {
		return err
	}
	own, mapped := &s.world.Physics().Table().Character(int32(character.Owner().Index)).Params, &state.mesh.Agent.Build
	to := crowd.Goal{Position: s.space.In(goal.Position), Speed: cmp.Or(goal.Speed, 3), Radius: cmp.Or(goal.Radius, 0.1)}
	switch {
	case own.Radius > mapped.Radius || own.Height > mapped.Height || own.StepUp < mapped.StepUp || own.MinUp > mapped.MinUp:
		return fmt.Errorf("%w: the character is wider or taller than the map's agent, or climbs less", collision.ErrArgument)
	case !s.space.Holds(to.Position):
		return errPoint
	case !(to.Speed > 0 && to.Speed <= physics.MaxCharacterSpeed && to.Radius > 0 && to.Radius <= maxCost):
		return fmt.Errorf("%w: a goal's speed must be from 0 to %d m/s, and its radius finite and not negative", collision.ErrArgument, physics.MaxCharacterSpeed)
	}
	s.crowd.Send(character.Owner(), m.id, to)
	return nil
}

func (s *System) checkCharacter(character physics.Character) error {
	if _, err := character.Footing(); err != nil {
		return err
	}
	if character.World() != s.world.Physics() {
		return fmt.Errorf("%w: the character is in another world", collision.ErrArgument)
	}
	return nil
}

// walker returns that of a character, which is nil if it has no goal.
func (s *System) walker(character physics.Character) (*crowd.Walker, error) {
	if err := cmp.Or(s.changing(), s.checkCharacter(character)); err != nil {
		return nil, err
	}
	return s.crowd.Find(character.Owner()), nil
}

// Stop takes away a character's goal, if it has one, and has it stand.
func (s *System) Stop(character physics.Character) error {
	w, err := s.walker(character)
	if w == nil {
		return err
	}
	return s.crowd.Stop(w)
}

// Resume says that the game has taken a character across a Custom link, or has given up. It goes on from wherever it is.
func (s *System) Resume(character physics.Character) error {
	w, err := s.walker(character)
	if w == nil || w.Activity != Crossing {
		return err
	}
	return s.crowd.Resume(w)
}

// Progress is how a character's walk stands.
type Progress struct {
	Activity Activity
	Goal     Goal
	// Ahead is the points of its path that it has yet to pass.
	Ahead []geom.Vec3
}

// Progress returns how a character's walk stands. Its points are appended to a buffer, which may be nil. A character that has no
// goal, or has been removed, is Idle.
func (s *System) Progress(character physics.Character, buffer []geom.Vec3) Progress {
	w := s.crowd.Find(character.Owner())
	if w == nil || s.checkCharacter(character) != nil {
		return Progress{Ahead: buffer}
	}
	if w.Path != nil && len(w.Path.Points) > 0 {
		for _, p := range w.Path.Points[w.Next:] {
			buffer = append(buffer, s.space.Out(p))
		}
	}
	return Progress{w.Activity, Goal{s.space.Out(w.Goal.Position), w.Goal.Speed, w.Goal.Radius}, buffer}
}

// Walkers yields the characters that have a goal.
func (s *System) Walkers(yield func(physics.Character) bool) {
	for i := 0; i < len(s.crowd.Walkers); i++ {
		if w := &s.crowd.Walkers[i]; w.Activity != Idle && s.world.Root().Owners().Find(w.Owner) != nil && !yield(s.crowd.Character(w.Owner)) {
			return
		}
	}
}

// AppendEvents appends, in order, what has happened to walkers since it was last called or a snapshot was restored. Those of
// characters that have since been removed are left out.
func (s *System) AppendEvents(to []Event) []Event {
	for _, e := range s.crowd.Events {
		if character := s.crowd.Character(e.Owner); character.World() != nil {
			to = append(to, Event{e.Kind, character, e.Crossing.Link, e.Crossing.Kind, s.space.Out(e.To)})
		}
	}
	s.crowd.Events = s.crowd.Events[:0]
	return to
}

func (s *System) trimEvents() {
	if n := len(s.crowd.Events); n > maxEvents {
		s.crowd.Events = slices.Delete(s.crowd.Events, 0, n-maxEvents/2)
	}
}

package protocol

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/store"
)

// maxTraced bounds the entries in one reply's trace, and maxWatched those in a world that runs its own frames.
const maxTraced, maxWatched = 1 << 22, 1 << 14

// Step runs ticks, each one frame of streaming and 1/60 s of physics. Its reply is [Stepped]. If it fails partway, the
// ticks that have run stand.
type Step struct {
	Ticks uint32 `json:"ticks" need:""`
	// Trace lists the ids whose [Motion] is wanted after each tick.
	Trace []string `json:"trace"`
	// Events asks for the events of those ticks.
	Events bool `json:"events"`
}

// Stepped is what some ticks did.
type Stepped struct {
	// Tick is how many the world has run in all.
	Tick   uint64              `json:"tick"`
	Trace  map[string][]Motion `json:"trace,omitzero"`
	Events []Event             `json:"events,omitzero"`
	// Moves are the governor's.
	Moves []governor.Move `json:"moves,omitzero"`
}

// Event is something that happened to a body.
type Event struct {
	// Kind is the name of a physics.EventKind, such as "contact began".
	Kind string `json:"kind"`
	Tick uint64 `json:"tick"`
	// ID is the body, and Other the second, if there is one.
	ID      string  `json:"id,omitempty"`
	Other   string  `json:"other,omitempty"`
	Impulse float64 `json:"impulse,omitempty"`
	Speed   float64 `json:"speed,omitempty"`
}

func (c Step) run(s *Session) (Stepped, error) {
	if s.attached {
		return Stepped{}, errRunning
	}
	reply, err := c.begin(s)
	for i := uint32(0); err == nil && i < c.Ticks; i++ {
		if err = s.stream(); err == nil {
			err = s.world.Physics().Step()
			s.warnOfEntities()
		}
		if err == nil {
			reply.Moves = append(reply.Moves, s.world.Governor().TakeMoves()...)
			err = reply.note(s)
		}
	}
	return reply, err
}

// watch leaves the governor's moves to the game, and traces once for each frame that ran any ticks.
func (c Step) watch(s *Session) (func() (Stepped, error), error) {
	reply, err := c.begin(s)
	end := reply.Tick + uint64(c.Ticks)
	return func() (Stepped, error) {
		if s.world.Physics().Tick() != reply.Tick {
			if err := reply.note(s); err != nil {
				return reply, err
			}
		}
		if reply.Tick < end {
			return reply, ErrLater
		}
		return reply, nil
	}, err
}

func (c Step) begin(s *Session) (Stepped, error) {
	reply := Stepped{Tick: s.world.Physics().Tick()}
	traced := slices.Compact(slices.Sorted(slices.Values(c.Trace)))
	most := uint64(maxTraced)
	if s.attached {
		most = maxWatched
	}
	if uint64(len(traced))*uint64(c.Ticks) > most {
		return reply, fmt.Errorf("a trace may have at most %d entries, so step in parts", most)
	}
	if c.Trace != nil {
		reply.Trace = map[string][]Motion{}
	}
	if c.Events {
		reply.Events = []Event{}
	}
	for _, id := range traced {
		if _, err := s.names.body(id); err != nil && !errors.Is(err, errStored) {
			return reply, err
		}
		reply.Trace[id] = make([]Motion, 0, c.Ticks)
	}
	return reply, nil
}

// note adds the tick that has just run.
func (r *Stepped) note(s *Session) error {
	r.Tick = s.world.Physics().Tick()
	for id, trace := range r.Trace {
		motion, err := Get{id}.run(s)
		if errors.Is(err, store.ErrPending) && len(trace) > 0 {
			motion = trace[len(trace)-1] // what is stored stays where it was
			motion.State = "stored"
		} else if err != nil {
			return err
		}
		r.Trace[id] = append(trace, motion)
	}
	if r.Events == nil {
		return nil
	}
	for _, e := range s.world.Events() {
		r.Events = append(r.Events, Event{e.Kind.String(), e.Tick, s.names.of(e.Body.Owner()), s.names.of(e.Other.Owner), e.Impulse, e.Speed})
	}
	if s.attached && len(r.Events) > maxWatched {
		return fmt.Errorf("there were over %d events, so step in parts", maxWatched)
	}
	return nil
}

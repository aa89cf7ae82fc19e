package protocol

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/physics/governor"
)

// maxTraced bounds the entries in one reply's trace.
const maxTraced = 1 << 22

type stepCommand struct {
	named
	Ticks *uint32  `json:"ticks" need:""`
	Trace []string `json:"trace"`
	// Events asks for the events of those ticks.
	Events bool `json:"events"`
}

type stepReply struct {
	Tick   uint64                `json:"tick"`
	Trace  map[string][]getReply `json:"trace,omitzero"`
	Events []eventReply          `json:"events,omitzero"`
	Moves  []governor.Move       `json:"moves,omitzero"`
}

type eventReply struct {
	Kind    string  `json:"kind"`
	Tick    uint64  `json:"tick"`
	ID      string  `json:"id,omitempty"`
	Other   string  `json:"other,omitempty"`
	Impulse float64 `json:"impulse,omitempty"`
}

func (s *Session) step(c *stepCommand) (reply stepReply, err error) {
	traced := slices.Compact(slices.Sorted(slices.Values(c.Trace)))
	if uint64(len(traced))*uint64(*c.Ticks) > maxTraced {
		return reply, fmt.Errorf("a trace may have at most %d entries, so step in parts", maxTraced)
	}
	if c.Trace != nil {
		reply.Trace = map[string][]getReply{}
	}
	if c.Events {
		reply.Events = []eventReply{}
	}
	for _, id := range traced {
		if _, err := s.names.body(id); err != nil {
			return reply, err
		}
		reply.Trace[id] = make([]getReply, 0, *c.Ticks)
	}
	for range *c.Ticks {
		if err := s.tick(traced, &reply); err != nil {
			return reply, err
		}
	}
	reply.Tick = s.world.Physics().Tick()
	return reply, nil
}

func (s *Session) tick(traced []string, reply *stepReply) error {
	if err := s.stream(); err != nil {
		return err
	}
	if err := s.world.Physics().Step(); err != nil {
		return err
	}
	for _, id := range traced {
		state, err := s.get(&idCommand{ID: id})
		if err != nil {
			return err
		}
		reply.Trace[id] = append(reply.Trace[id], state)
	}
	reply.Moves = s.takeMoves(reply.Moves)
	for _, e := range s.world.Events() {
		if reply.Events != nil {
			reply.Events = append(reply.Events, eventReply{e.Kind.String(), e.Tick, s.names.byOwner[e.Body.Owner()], s.names.byOwner[e.Other.Owner], e.Impulse})
		}
	}
	return nil
}

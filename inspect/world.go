package inspect

import (
	"net/http"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

const maxObservers = 256

// worldReply is what the page shows wherever it is looking.
type worldReply struct {
	Name          string  `json:"name"`
	LandblockSize float64 `json:"landblockSize"`
	ZUp           bool    `json:"zUp"`
	// Refusal is why this client may not change the world, or empty.
	Refusal   string            `json:"refusal"`
	Places    []place           `json:"places"`
	Observers []observer        `json:"observers"`
	Stats     protocol.Counters `json:"stats"`
	// Here is the landblock that was asked for as at, if one was.
	Here *loadStatus `json:"here,omitempty"`
	// Mapped is true if there is a navigation map. Store is nil in a world that is not saved.
	Mapped bool     `json:"mapped"`
	Store  *backlog `json:"store,omitempty"`
}

// backlog is part of a store.Stats.
type backlog struct {
	Saves     uint64  `json:"saves"`
	Unsaved   int     `json:"unsaved"`
	WritingMs float64 `json:"writingMs"`
	Error     string  `json:"error,omitempty"`
}

func backlogOf(saver *store.Saver) *backlog {
	if saver.Store() == nil {
		return nil
	}
	stats := saver.Stats()
	b := &backlog{Saves: stats.Saves, Unsaved: stats.Unsaved, WritingMs: milliseconds(stats.Writing)}
	if stats.Err != nil {
		b.Error = stats.Err.Error()
	}
	return b
}

type place struct {
	Name   string       `json:"name"`
	Pos    protocol.Vec `json:"pos"`
	Facing protocol.Vec `json:"facing"`
}

type observer struct {
	ID   string       `json:"id"`
	Pos  protocol.Vec `json:"pos"`
	Near int          `json:"near"`
	Far  int          `json:"far"`
	Deep bool         `json:"deep"`
	// HeldMs is how long it has waited for WaitsFor, if it is held.
	HeldMs   float64     `json:"heldMs,omitempty"`
	WaitsFor *loadStatus `json:"waitsFor,omitempty"`
}

func (in *Inspector) world(r *http.Request) (worldReply, error) {
	reply := worldReply{Name: in.config.Name, Places: []place{}, Observers: []observer{}}
	for _, p := range in.config.Places {
		reply.Places = append(reply.Places, place{p.Name, vecOf(p.Position), vecOf(p.Facing)})
	}
	if err := in.mayChange(r); err != nil {
		reply.Refusal = err.Error()
	}
	err := in.queue.ask(r.Context(), func(s *protocol.Session) (err error) {
		grid := s.World().Grid()
		reply.LandblockSize, reply.ZUp = grid.Side(), grid.Up == landblock.ZUp
		all := s.World().Streamer().Observers()
		for i, o := range all[:min(len(all), maxObservers)] {
			def := o.Def()
			seen := observer{ID: s.ObserverID(i, o), Pos: vecOf(def.Position), Near: max(0, def.Near), Far: max(0, def.Far), Deep: o.Deep()}
			if held, since := o.Held(); held {
				seen.HeldMs, seen.WaitsFor = milliseconds(since), new(loadStatusOf(s.World(), awaited(s.World(), grid.At(def.Position))))
			}
			reply.Observers = append(reply.Observers, seen)
		}
		if id, err := parseID(r.URL.Query().Get("at")); err == nil {
			reply.Here = new(loadStatusOf(s.World(), id))
		}
		reply.Mapped, reply.Store = len(mapsOf(s)) > 0, backlogOf(s.World().Saver())
		reply.Stats, err = protocol.Call(s, protocol.Stats{})
		return err
	})
	return reply, err
}

// awaited returns what keeps a landblock from being ready: itself, the home of something that reaches into it, or a
// neighbour that may overhang it.
func awaited(world *terrane.World, id landblock.ID) landblock.ID {
	needed := []landblock.ID{id}
	if b := world.Record(id); b != nil {
		for _, v := range b.Visits() {
			home := b.Space().OutID(v.Home)
			needed = append(needed, home)
		}
	}
	for k := range int32(9) {
		needed = append(needed, landblock.ID{I: id.I + k%3 - 1, J: id.J + k/3 - 1})
	}
	for _, other := range needed {
		if status, _ := world.Streamer().Status(other); status.Wanted == landblock.Near && status.Resident < landblock.Near {
			return other
		}
	}
	return id
}

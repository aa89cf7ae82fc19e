package entity

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
)

// state is all that a snapshot has of a system. The stored entities are in the snapshot's view of the store.
type state struct {
	live []entry `wire:"live"`
	free []int32 `wire:"free"`
	// serial is that of the next id to be chosen, and savedSerial what the store has.
	serial      uint64 `wire:"serial"`
	savedSerial uint64 `wire:"savedSerial"`
	// liveHash is the sum of the live entities' hashes. storedHash is that of the records which were put, less those which arrived.
	liveHash   uint64 `wire:"liveHash"`
	storedHash uint64 `wire:"storedHash"`

	// near is the near landblocks as the last tick saw them, and reads those whose entities are still to arrive.
	near  landblockSet `wire:"-"`
	reads []read       `wire:"reads"`
	// writes counts the records that have been put or deleted. rewritten has each id's last, while there are reads.
	writes    uint64                   `wire:"writes"`
	rewritten persist.Map[ID, rewrite] `wire:"-"`

	// The patrol is at a slot, and has some more to check. It takes the suspects first.
	patrol    int    `wire:"patrol"`
	unchecked int    `wire:"unchecked"`
	suspects  []ID   `wire:"suspects"`
	epoch     uint64 `wire:"epoch"`

	// of and line say which history it is part of.
	of   *System `wire:"-"`
	line uint64  `wire:"-"`
}

// rewrite is a write, by the count of them, and whether it left no record.
type rewrite struct {
	number  uint64
	deleted bool
}

// copyFrom reuses the memory of s.
func (s *state) copyFrom(from *state) {
	live, free, reads, suspects := s.live[:0], s.free[:0], s.reads[:0], s.suspects[:0]
	clear(s.live[min(len(s.live), len(from.live)):])
	clear(s.reads)
	*s = *from
	s.live, s.free = append(live, from.live...), append(free, from.free...)
	s.reads, s.suspects = append(reads, from.reads...), append(suspects, from.suspects...)
}

func (s *System) hash() uint64 { return s.liveHash + s.storedHash }

func (s *System) save(into *state) {
	into.copyFrom(&s.state)
	into.of, into.line = s, s.history.line
}

func (s *System) load(from *state) {
	same := slices.EqualFunc(s.live, from.live, func(a, b entry) bool {
		return a.id == b.id && slices.Equal(a.bodies, b.bodies) && slices.Equal(a.joints, b.joints)
	})
	if !same {
		for slot := range s.live {
			if e := &s.live[slot]; e.id != 0 {
				s.news.went(e.id, Left)
			}
		}
	}
	s.copyFrom(from)
	s.unsaved.clear() // the next save looks at every entity
	s.serial = max(s.serial, s.firstSerial)
	if !same {
		clear(s.index.byID)
		clear(s.index.byJoint)
	}
	clear(s.index.byOwner) // even the same entities may have lost a body since
	for slot := range s.live {
		if e := &s.live[slot]; e.id != 0 {
			if s.index.add(e, int32(slot), s.table.Owners); !same {
				s.news.arrived(e.id)
			}
		}
	}
	if from.of != s {
		s.restartReads()
	}
	if from.of != s || from.line != s.history.line || s.reader.repeatable() || !s.history.holds(s.world.Physics().Tick()) {
		s.history.forget()
	}
}

// storedState is a state in a file.
type storedState struct {
	state state          `wire:"inline"`
	near  []landblock.ID `wire:"near"`
}

func (s *state) encode() any {
	if len(s.live)+len(s.reads) == 0 && s.writes == 0 && s.serial == 0 {
		return nil
	}
	stored := &storedState{state: *s}
	for key := range s.near.All {
		stored.near = append(stored.near, landblockOf(key))
	}
	return stored
}

func decodeState(read func(into any) error) (*state, error) {
	var stored *storedState
	if err := read(&stored); err != nil {
		return nil, err
	}
	stored = cmp.Or(stored, new(storedState))
	s := &stored.state
	for _, id := range stored.near {
		s.near.Set(keyOf(id), true)
	}
	strayMate := func(e entry) bool { return uint(e.written.mate) > uint(len(s.live)) }
	if s.patrol < 0 || slices.ContainsFunc(s.live, strayMate) || slices.ContainsFunc(s.free, func(slot int32) bool { return uint(slot) >= uint(len(s.live)) || s.live[slot].id != 0 }) {
		return nil, wire.ErrCorrupt
	}
	return s, nil
}

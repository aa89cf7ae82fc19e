package entity

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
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

	transit transit `wire:"-"`
	survey  survey  `wire:"survey"`
	// surveyed is the slots of the survey's walk, and surveyedTo how many it has looked at. They are set only in a snapshot.
	surveyed   []int32 `wire:"surveyed"`
	surveyedTo int     `wire:"surveyedTo"`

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
	s.survey.clip()
	s.transit.parts = slices.Clip(s.transit.parts)
	s.live, s.free = append(live, from.live...), append(free, from.free...)
	s.reads, s.suspects = append(reads, from.reads...), append(suspects, from.suspects...)
}

func (s *System) hash() uint64 {
	return s.liveHash + s.storedHash + uint64(len(s.transit.parts)+s.transit.put)
}

func (s *System) save(into *state) {
	surveyed := append(into.surveyed[:0], s.surveying.slots...)
	into.copyFrom(&s.state)
	into.surveyed, into.surveyedTo = surveyed, s.surveying.next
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
	if !same || from.of != s || from.writes != s.writes || from.storedHash != s.storedHash {
		s.era++
	}
	s.copyFrom(from)
	s.surveying.reset()
	for _, slot := range from.surveyed {
		s.surveying.add(slot)
	}
	s.surveying.next, s.surveyed = min(from.surveyedTo, len(s.surveying.slots)), nil
	s.unsaved.clear() // the next save looks at every entity
	s.serial = max(s.serial, s.firstSerial)
	if !same {
		clear(s.index.byID)
		clear(s.index.byJoint)
	}
	clear(s.index.byOwner) // even the same entities may have lost a body since
	s.index.dataBytes = 0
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
	state   state          `wire:"inline"`
	near    []landblock.ID `wire:"near"`
	transit storedTransit  `wire:"transit"`
}

func (s *state) encode() any {
	if len(s.live)+len(s.reads) == 0 && s.writes == 0 && s.serial == 0 && !s.transit.busy() {
		return nil
	}
	stored := &storedState{state: *s, transit: s.transit.encode()}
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
	straySlot := func(slot int32) bool { return uint(slot) >= uint(len(s.live)) }
	if s.patrol < 0 || s.surveyedTo < 0 || slices.ContainsFunc(s.surveyed, straySlot) || slices.ContainsFunc(s.live, strayMate) ||
		slices.ContainsFunc(s.free, func(slot int32) bool { return straySlot(slot) || s.live[slot].id != 0 }) {
		return nil, wire.ErrCorrupt
	}
	var err error
	s.transit, err = stored.transit.decode()
	return s, err
}

// storedTransit is a transit in a file.
type storedTransit struct {
	transit transit `wire:"inline"`
	// parts has the records of each.
	parts [][]store.Record `wire:"parts"`
}

func (t *transit) encode() storedTransit {
	stored := storedTransit{transit: *t}
	var c codec
	for k := range t.parts {
		records, _ := c.appendRecords(nil, &t.parts[k])
		stored.parts = append(stored.parts, records)
	}
	return stored
}

func (stored *storedTransit) decode() (transit, error) {
	t := stored.transit
	var c codec
	for _, records := range stored.parts {
		g, err := c.readWhole(records)
		if err != nil {
			return transit{}, err
		}
		t.parts = append(t.parts, *g)
	}
	if t.phase > putting || t.put < 0 || t.phase == putting && len(t.parts) == 0 {
		return transit{}, wire.ErrCorrupt
	}
	if t.phase == putting {
		t.merge()
	}
	return t, nil
}

// readWhole undoes appendRecords.
func (c *codec) readWhole(records []store.Record) (*group, error) {
	if len(records) == 0 {
		return nil, wire.ErrCorrupt
	}
	_, body, err := unseal(&records[0])
	if err != nil {
		return nil, err
	}
	g, err := c.readGroup(&records[0], body)
	if err != nil || len(g.members) != len(records) {
		return nil, cmp.Or(err, wire.ErrCorrupt)
	}
	g.hash, g.homes = 0, make([]landblock.ID, len(records))
	for k := range records {
		g.homes[k] = records[k].Home
	}
	return g, nil
}

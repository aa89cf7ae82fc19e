package entity

import (
	"maps"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	// Arrived is an entity becoming live: it has been kept or spawned, or has come back with new handles.
	Arrived EventKind = iota + 1
	// Left is a live entity being stored, and Removed its going for good.
	Left
	Removed
	// Failed is a landblock or a record that could not be read, a marker that could not be spawned, or a group that could not
	// come or go. Nothing has been lost or overwritten.
	Failed
)

func (k EventKind) String() string {
	return [...]string{"none", "arrived", "left", "removed", "failed"}[min(k, Failed)]
}

// Event is something that happened to an entity.
type Event struct {
	Kind EventKind
	// Entity is whole for Arrived. Otherwise it has only the ID, which is 0 for a landblock that Failed, and a failure's Home.
	Entity
	Err error
}

// maxFailures is how many wait to be taken. Later ones are only counted.
const maxFailures = 256

// news is how the live entities differ from what the game has been told. It is no part of a snapshot, so the game also hears
// what a restore changes. However seldom it is taken, it is no larger than the entities that are live now and were then.
type news struct {
	told map[ID]handles
	// changed has how each entity last went, or Arrived.
	changed  map[ID]EventKind
	failures []Event
}

type handles struct {
	bodies []shadow.Owner
	joints []uint64
}

func (n *news) arrived(id ID) {
	if n.changed == nil {
		n.changed = map[ID]EventKind{}
	}
	if n.changed[id] == 0 {
		n.changed[id] = Arrived
	}
}

func (n *news) went(id ID, kind EventKind) {
	if _, told := n.told[id]; !told {
		delete(n.changed, id)
		return
	}
	n.arrived(id)
	n.changed[id] = kind
}

func (s *System) fail(id ID, home landblock.ID, err error) {
	if s.stats.Failures++; len(s.news.failures) < maxFailures {
		s.news.failures = append(s.news.failures, Event{Kind: Failed, Entity: Entity{ID: id, Home: home}, Err: err})
	}
}

// AppendEvents appends what has changed since it was last called, by ticks, calls or a restore: first what has gone, then what has
// arrived, each in the order of the ids, and then the failures. An entity that came and went in between has no event. One that went
// and came has both.
func (s *System) AppendEvents(to []Event) []Event {
	n := &s.news
	if len(n.changed) > 0 {
		to = s.appendChanges(to)
	}
	to, n.failures = append(to, n.failures...), nil
	return to
}

func (s *System) appendChanges(to []Event) []Event {
	n := &s.news
	if n.told == nil {
		n.told = map[ID]handles{}
	}
	var arrivals []Event
	for _, id := range slices.Sorted(maps.Keys(n.changed)) {
		was, told := n.told[id]
		var now entry
		if slot, ok := s.index.byID[id]; ok {
			now = s.live[slot]
		}
		if told && now.id != 0 && slices.Equal(was.bodies, now.bodies) && slices.Equal(was.joints, now.joints) {
			continue
		}
		if delete(n.told, id); told {
			to = append(to, Event{Kind: max(Left, n.changed[id]), Entity: Entity{ID: id}})
		}
		if e, ok := s.describe(&now); ok {
			n.told[id], arrivals = handles{now.bodies, now.joints}, append(arrivals, Event{Kind: Arrived, Entity: e})
		}
	}
	n.changed = nil
	return append(to, arrivals...)
}

package streamer

import (
	"maps"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
)

// NearEvent says that a landblock has come near, or is near no longer. It comes near when it is whole, and in a near
// ring or a pin at Near. It stays so until it is two landblocks outside every near ring, or is unloaded.
type NearEvent struct {
	ID      landblock.ID
	Entered bool
}

// AppendNearEvents appends what has changed since it was last called, those that left first. The events wait to be
// taken, through any number of calls of Update and Settle. A landblock that came and went in between has none.
func (s *Streamer) AppendNearEvents(to []NearEvent) []NearEvent {
	if len(s.nearChanges) == 0 {
		return to
	}
	ids := slices.SortedFunc(maps.Keys(s.nearChanges), compareIDs)
	for _, entered := range [...]bool{false, true} {
		for _, id := range ids {
			if s.nearChanges[id] == entered {
				to = append(to, NearEvent{s.space.OutID(id), entered})
			}
		}
	}
	s.nearChanges = map[landblock.Square]bool{}
	return to
}

// WatchNear is for a system, which must leave the near events to the game. It calls tell for each landblock that is near now, and
// from then on whenever one comes near or is near no longer, by a restore too. tell may not call the world.
func (s *Streamer) WatchNear(tell func(id landblock.ID, near bool)) {
	s.nearWatchers = append(s.nearWatchers, func(id landblock.Square, near bool) { tell(s.space.OutID(id), near) })
	for id, e := range s.entries {
		if e.notedNear {
			tell(s.space.OutID(id), true)
		}
	}
}

// Mode returns the Synchronous and the Lockstep of the configuration.
func (s *Streamer) Mode() (synchronous bool, lockstep int) {
	return s.config.Synchronous, s.config.Lockstep
}

// checkNear notes whether an entry has come near, or is near no longer.
func (t *table) checkNear(e *entry) {
	inRing := e.Claims[interest.NearRing] > 0 || e.near && e.Claims[interest.KeepNear] > 0
	e.near = inRing && e.resident.record.Detail() == landblock.Near
	if e.near == e.notedNear {
		return
	}
	e.notedNear = e.near
	for _, tell := range t.nearWatchers {
		tell(e.id, e.near)
	}
	if _, untaken := t.nearChanges[e.id]; untaken {
		delete(t.nearChanges, e.id)
	} else {
		t.nearChanges[e.id] = e.near
	}
}

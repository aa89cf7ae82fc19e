package streamer

import (
	"maps"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
)

type auditor struct{ *Streamer }

// audit checks the entries and counters against the root and a recount, and that no landblock is overlooked.
func audit(streamer *Streamer) {
	s := auditor{streamer}
	s.auditBytes()
	s.auditCounts()
	s.auditClaims()
	for _, e := range s.entries {
		s.auditEntry(e)
	}
}

func (s auditor) auditBytes() {
	users, bytes := map[*shape.Shape]int{}, 0
	for record := range s.root.Records() {
		bytes += record.Bytes() + int(s.memory.Charges[record.Square()])
		for _, solid := range record.Base().Shapes() {
			if users[solid]++; users[solid] == 1 {
				bytes += solid.Bytes()
			}
		}
	}
	invariants.Recount("resident bytes", s.memory.Bytes, int64(bytes))
	if !maps.Equal(s.memory.Users, users) {
		invariants.Broken("the users of shapes are miscounted")
	}
}

func (s auditor) auditCounts() {
	type counts struct{ resident, near, wanted, loaded, nearBacklog, farBacklog, deferred, failed, starved, retiring, held int }
	var c counts
	count := func(counter *int, is bool) {
		if is {
			*counter++
		}
	}
	deferredBytes := int64(0)
	for _, e := range s.entries {
		have, wanted := e.resident.record.Detail(), e.put || e.Claims[interest.NearRing]+e.Claims[interest.FarRing] > 0
		count(&c.resident, have > landblock.Absent)
		count(&c.near, have == landblock.Near)
		count(&c.wanted, wanted)
		count(&c.loaded, wanted && have > landblock.Absent)
		count(&c.failed, e.retryAt != 0)
		count(&c.starved, e.starvedBytes != 0)
		count(&c.retiring, e.retiring)
		if j := e.job; j != nil && j.stage == deferred {
			c.deferred, deferredBytes = c.deferred+1, deferredBytes+j.size
		} else if j != nil && j.stage == loading {
			count(&c.nearBacklog, j.detail == landblock.Near)
			count(&c.farBacklog, j.detail == landblock.Far)
		}
	}
	for _, o := range s.watch.observers {
		count(&c.held, o.held)
	}
	t := &s.stats
	invariants.Recount("the streamer's counts", counts{
		s.root.Resident(), t.ResidentNear, t.Wanted, t.Loaded, t.NearBacklog, t.FarBacklog, t.DeferredCompletions,
		s.retries.Len(), s.starved.Len(), len(s.retirements.Items()), s.watch.held,
	}, c)
	invariants.Recount("deferred bytes", t.DeferredBytes, deferredBytes)
}

func (s auditor) auditClaims() {
	all := map[landblock.Square]interest.Claims{}
	add := func(id landblock.Square, c interest.Claim, n int32) {
		counts := all[id]
		counts[c] += n
		if all[id] = counts; counts == (interest.Claims{}) {
			delete(all, id)
		}
	}
	addTile := func(tile *interest.Tile, rects *interest.Rects, n int32) {
		for id := range tile.Rect().All {
			for c, rect := range rects {
				if rect.Has(id) {
					add(id, interest.Claim(c), n)
				}
			}
		}
	}
	for w := range s.watch.windows {
		for c, rect := range w.Rects {
			for id := range rect.All {
				add(id, interest.Claim(c), 1)
			}
		}
		for _, tile := range w.Pending {
			addTile(&tile, &w.Rects, -1)
			addTile(&tile, &tile.Applied, 1)
		}
	}
	for _, tile := range s.watch.left.Items() {
		addTile(&tile, &tile.Applied, 1)
	}
	for _, e := range s.entries {
		for _, v := range e.visitors {
			add(v.Home, interest.Reaching, 1)
		}
	}
	for id, e := range s.entries {
		invariants.Recount("a landblock's claims", e.Claims, all[id])
		delete(all, id)
	}
	invariants.Recount("claimed landblocks with no entry", 0, len(all))
}

func (s auditor) auditEntry(e *entry) {
	_, keep := e.detail()
	next, waits := e.next(), e.retryAt != 0 || e.starvedBytes != 0
	var fault string
	switch {
	case e.resident.record != s.root.Record(s.space.OutID(e.id)):
		fault = "is not the record that the root has"
	case next != landblock.Absent && s.loader != nil && e.job == nil && !waits:
		fault = "is wanted, and nothing will load it"
	case e.job != nil && (e.job.detail != next || waits), next == landblock.Absent && waits:
		fault = "has a load or a wait that it should not"
	case e.asRetry.Filed() != (e.retryAt != 0), e.asStarved.Filed() != (e.starvedBytes != 0),
		e.asVictim.Filed() != (e.resident.record != nil && e.evictionRank() > 0):
		fault = "is in the wrong heaps"
	case s.config.Lockstep > 0 && s.loader != nil && next != landblock.Absent && (e.due <= s.stats.Frames || !e.listed):
		fault = "is wanted, and is not due"
	case keep == landblock.Absent && !e.retiring && (e.resident.record != nil || e.Claims == interest.Claims{} && e.hung == 0):
		fault = "is kept for no reason"
	default:
		return
	}
	invariants.Broken("landblock %v %s: %+v", s.space.OutID(e.id), fault, *e)
}

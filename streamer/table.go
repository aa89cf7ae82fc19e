package streamer

import (
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer/internal/budget"
	"github.com/terrane/terrane/streamer/internal/interest"
	"github.com/terrane/terrane/streamer/internal/loader"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// table is the state of every landblock that is claimed, resident or loading, and the queues in which they wait. It
// decides what to load and unload. The Streamer makes the commits.
type table struct {
	world    interest.World
	config   Config
	feed     atomic.Pointer[feed]
	loader   *loader.Loader[*job] // nil without a source
	overlays atomic.Pointer[Overlays]

	entries map[landblock.Square]*entry
	// version identifies the state of the entries, and versions is the highest so far.
	version, versions uint64
	// order counts the jobs that have been queued or have finished.
	order uint64
	// reloaded has the landblocks whose content is known to change at the source.
	reloaded map[landblock.Square]bool

	collected   []*loader.Job[*job] // scratch space
	lanes       [2]lane
	retirements queue.FIFO[*entry]
	// retries have failed, and the soonest is first. starved did not fit under MaxBytes, and the nearest is first. victims
	// may be evicted, and the farthest is first.
	retries, starved, victims queue.Heap[*entry]
	// scheduled have a frame set for their commit, in lockstep, and due are those of the next frame.
	scheduled, due []*entry

	folder folder
	memory budget.Memory
	// roomMade is true if a starved landblock may now fit.
	roomMade bool

	// now is the time of this frame, from the start. In synchronous mode it is counted in frames.
	now   time.Duration
	stats Stats
	// gathering is the events of the Update that is under way, or of the next one.
	gathering []Event
	// nearChanges has the near events that the game has not taken: true for those that entered.
	nearChanges map[landblock.Square]bool
	// nearWatchers are told of each at once.
	nearWatchers []func(landblock.Square, bool)
	// listeners are told of commits, unless the world is restoring.
	listeners []Listener
	restoring bool
}

func (t *table) entry(id landblock.Square) *entry {
	e := t.entries[id]
	if e == nil {
		e = &entry{id: id, entryState: unclaimed}
		t.entries[id] = e
	}
	return e
}

// review starts or cancels an entry's load, or queues its unloading, as its claims now require. It deletes an entry
// that has no claim and no content. Call it after any change to an entry.
func (t *table) review(e *entry) {
	t.changed()
	t.count(e)
	t.claimVisitors(e)
	next := e.next()
	if t.config.Lockstep > 0 && t.loader != nil && (next != e.dueDetail || e.due == 0) {
		if e.due, e.dueDetail = 0, next; next != landblock.Absent {
			t.setDue(e, t.stats.Frames+uint64(t.config.Lockstep))
		}
	}
	if e.job != nil && e.job.detail != next {
		t.cancelJob(e)
	}
	if next == landblock.Absent {
		e.stopWaiting()
	} else if e.job == nil && e.retryAt == 0 && e.starvedBytes == 0 && t.loader != nil {
		t.request(e, next)
	}
	t.file(e)
	if _, keep := e.detail(); keep == landblock.Absent && !e.retiring && e.resident.record != nil {
		e.retiring = true
		t.retirements.Push(e)
	}
	t.dropIfUnused(e)
}

// dropIfUnused forgets an entry that nothing wants, holds or waits for.
func (t *table) dropIfUnused(e *entry) {
	if e.Claims != (interest.Claims{}) || e.retiring || e.resident.record != nil || e.hung > 0 {
		return
	}
	if _, keep := e.detail(); keep == landblock.Absent && t.entries[e.id] == e {
		delete(t.entries, e.id)
	}
}

// file puts an entry in the heaps that it belongs in. Ties go by id, so the order does not depend on history.
func (t *table) file(e *entry) {
	id, rank := int64(e.id.Z)<<32+int64(e.id.X), e.evictionRank()
	t.retries.File(&e.asRetry, e, queue.Key{int64(e.retryTime()), id}, e.retryAt != 0)
	t.starved.File(&e.asStarved, e, queue.Key{int64(e.Rank), id}, e.starvedBytes != 0)
	t.victims.File(&e.asVictim, e, queue.Key{-int64(rank), -id}, rank > 0 && e.resident.record != nil)
}

// changed notes that an entry has changed, so the next snapshot must copy the entries. No version is used twice.
func (t *table) changed() {
	t.versions++
	t.version = t.versions
}

func (t *table) count(e *entry) {
	set := func(flag *bool, counter *int, value bool) {
		if value && !*flag {
			*counter++
		} else if *flag && !value {
			*counter--
		}
		*flag = value
	}
	set(&e.wanted, &t.stats.Wanted, e.put || e.Claims[interest.NearRing]+e.Claims[interest.FarRing] > 0)
	set(&e.loaded, &t.stats.Loaded, e.wanted && e.resident.record != nil)
	t.checkNear(e)
}

// claimVisitors claims the homes of what reaches into a landblock of a near ring, for as long as it is kept near.
func (t *table) claimVisitors(e *entry) {
	var visitors []landblock.Visit
	if e.resident.record != nil && (e.Claims[interest.NearRing] > 0 || e.visitors != nil && e.Claims[interest.KeepNear] > 0) {
		visitors = e.resident.record.Visits()
	}
	if len(visitors) == len(e.visitors) && (len(visitors) == 0 || &visitors[0] == &e.visitors[0]) {
		return
	}
	old := e.visitors
	e.visitors = visitors
	for _, v := range visitors {
		home := t.entry(v.Home)
		home.Claims[interest.Reaching]++
		home.Rank, home.Urgent = min(home.Rank, e.Rank), home.Urgent || e.Urgent
		t.review(home)
		t.requeue(home)
	}
	for _, v := range old {
		home := t.entries[v.Home]
		home.Claims[interest.Reaching]--
		t.review(home)
	}
}

// book records a commit in its entry and the counters, and adds its event.
func (t *table) book(e *entry, now content, work staging.Result, spent time.Duration) {
	event := Event{
		Kind: Loaded, ID: t.world.Space.OutID(e.id), Detail: now.record.Detail(), Was: e.resident.record.Detail(),
		Payload: now.payload, OldPayload: e.resident.payload, Work: work, Time: spent,
	}
	if now.record == nil {
		event.Kind = Unloaded
	}
	if now.orphans != nil {
		event.Err, now.orphans = &OrphanError{event.ID, now.orphans}, nil
	}
	t.gathering = append(t.gathering, event)
	t.stats.SealedLeaves += uint64(work.Visited)
	t.stats.AppliedLeaves += uint64(work.Installed + work.Removed)
	t.stats.Refloods += uint64(work.Reflooded)
	if now.record != nil && now.record.Base() == e.resident.record.Base() {
		t.memory.Bytes += now.bytes - e.resident.bytes // the shapes are the same
		t.roomMade = t.roomMade || now.bytes < e.resident.bytes
	} else {
		t.account(&now, 1)
		t.account(&e.resident, -1)
	}
	if len(t.memory.Charges) > 0 && now.record.Detail() != landblock.Near {
		t.charge(e.id, 0)
	}
	t.tellCommitted(e.resident.record, now.record)
	e.resident, e.last, e.err = now, CommitCost{Frame: t.stats.Frames, Work: work, Time: spent}, nil
	t.folder.note(e)
}

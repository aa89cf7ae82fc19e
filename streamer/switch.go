package streamer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer/internal/loader"
)

// Switch is a change to another version of the source. Workers compare each resident landblock with the next source's, and
// prepare those that differ, while the world plays on. Commit then installs them all at once, so nothing ever sees parts of
// both versions. Its methods belong to the goroutine that may change the world.
type Switch struct {
	streamer    *Streamer
	from, to    *feed
	loader      *loader.Loader[*comparison]
	comparisons map[landblock.Square]*comparison
	// running counts the comparisons that have not come back, and err is the first failure among those that have.
	running int
	err     error
}

var errSwitchOver = fmt.Errorf("%w: the switch has been committed or cancelled", collision.ErrStale)

// comparison loads a resident landblock from the next source, unless that is known to have the same.
type comparison struct {
	loader.Job[*comparison]
	load job
	from *feed
	// base is the resident record without its edits. Payloads cannot be compared, so one counts as a difference.
	base       *landblock.Record
	hadPayload bool
	same       bool
}

// Fetch runs off the frame.
func (c *comparison) Fetch(ctx context.Context) error {
	// What was reloaded need not be what the old source has now.
	if c.same = c.load.repeatable && c.load.feed.same(ctx, c.from, c.ID, c.load.detail); c.same {
		return nil
	}
	return c.load.Fetch(ctx)
}

// Prepare runs off the frame.
func (c *comparison) Prepare() error {
	if c.same {
		return nil
	}
	err := c.load.Prepare()
	if c.same = err == nil && c.load.record.Base().Hash() == c.base.Hash() && c.load.payload == nil && !c.hadPayload; c.same {
		c.load.content = content{}
	}
	return err
}

// BeginSwitch starts a switch to a source with the same grid and overhang, and cancels any that is under way. A terrane.World
// has its own, which also checks the store.
func (s *Streamer) BeginSwitch(next landblock.Source) (*Switch, error) {
	if err := s.enter(guard.Change); err != nil {
		return nil, err
	}
	defer s.guard.Leave()
	if next == nil || s.loader == nil {
		return nil, fmt.Errorf("%w: a switch needs a world that has a source, and another source", collision.ErrArgument)
	}
	manifests, _ := next.(landblock.Manifests)
	promises, err := s.root.PromisesOf(next.Layout(), manifests)
	if err == nil {
		err = s.endSwitch()
	}
	if err != nil {
		return nil, err
	}
	s.switching = &Switch{
		streamer: s, from: s.feed.Load(), to: newFeed(next, promises), comparisons: map[landblock.Square]*comparison{},
		loader: loader.New[*comparison](s.config.workers(), math.MaxInt32, s.config.LoadTimeout),
	}
	s.switching.compareResident()
	return s.switching, nil
}

// WatchSwitches is for a system. It calls tell after each switch, with the landblocks that it replaced. tell may not change the world.
func (s *Streamer) WatchSwitches(tell func(replaced []landblock.ID)) {
	s.switchWatchers = append(s.switchWatchers, tell)
}

// Ready reports whether Commit would return without waiting. Call it once a frame: it also starts on the landblocks that have
// arrived since it was last called.
func (w *Switch) Ready() bool {
	s := w.streamer
	if err := s.enter(guard.Change); err != nil {
		return errors.Is(err, collision.ErrClosed)
	}
	defer s.guard.Leave()
	return s.switching != w || w.advance()
}

// Commit waits for what is not yet prepared, and makes the switch. It returns the landblocks that it replaced. On an error
// the world is as it was, and the switch is cancelled.
func (w *Switch) Commit(ctx context.Context) (replaced []landblock.ID, err error) {
	s := w.streamer
	if err := s.enter(guard.Change); err != nil {
		return nil, err
	}
	defer s.guard.Leave()
	if s.switching != w {
		return nil, errSwitchOver
	}
	for !w.advance() {
		if w.err = ctx.Err(); !s.config.Synchronous {
			time.Sleep(settlePause)
		}
	}
	if err = cmp.Or(w.err, s.root.Guard().Check(guard.Commit)); err == nil {
		replaced, err = w.commit()
	}
	if closing := s.endSwitch(); err != nil {
		return nil, errors.Join(err, closing)
	}
	return replaced, nil
}

// Cancel gives up a switch that has not been committed.
func (w *Switch) Cancel() error {
	s := w.streamer
	if err := s.guard.Enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	if s.switching != w {
		return nil
	}
	return s.endSwitch()
}

func (s *Streamer) endSwitch() error {
	w := s.switching
	if w == nil {
		return nil
	}
	s.switching, w.comparisons = nil, nil
	return w.loader.Close()
}

// advance reports whether every resident landblock has been compared, or one has failed.
func (w *Switch) advance() bool {
	if w.collect(); w.running == 0 && w.err == nil {
		w.compareResident()
	}
	return w.running == 0 || w.err != nil
}

func (w *Switch) collect() {
	var done, late []*loader.Job[*comparison]
	if config := &w.streamer.config; config.Synchronous {
		for range min(w.running, config.Budget.Completions) {
			done = append(done, w.loader.RunNext())
		}
	} else {
		done, late = w.loader.Collect(nil, nil, math.MaxInt32)
	}
	for _, j := range late {
		w.err = cmp.Or(w.err, fmt.Errorf("landblock %v: no answer in %v: %w", j.ID, w.streamer.config.LoadTimeout, context.DeadlineExceeded))
	}
	for _, j := range done {
		w.running, w.err = w.running-1, cmp.Or(w.err, j.Err)
	}
}

// compareResident starts on each landblock of the source that has not been compared as it is now, and forgets those that have gone.
func (w *Switch) compareResident() {
	s := w.streamer
	maps.DeleteFunc(w.comparisons, func(id landblock.Square, c *comparison) bool {
		e := s.entries[id]
		return e == nil || e.put || e.resident.record.Base() != c.base || e.switchDetail() > c.load.detail
	})
	var fresh []*entry
	for id, e := range s.entries {
		if e.resident.record != nil && !e.put && w.comparisons[id] == nil {
			fresh = append(fresh, e)
		}
	}
	slices.SortFunc(fresh, func(a, b *entry) int { return compareIDs(a.id, b.id) })
	for _, e := range fresh {
		c := &comparison{from: w.from, base: e.resident.record.Base(), hadPayload: e.resident.payload != nil}
		c.ID, c.Task = s.space.OutID(e.id), c
		c.load.ID, c.load.table, c.load.feed, c.load.detail, c.load.repeatable = c.ID, &s.table, w.to, e.switchDetail(), !s.reloaded[e.id]
		w.comparisons[e.id] = c
		w.running++
		w.loader.Push(&c.Job, 0, false)
	}
	if !s.config.Synchronous {
		w.loader.Start()
	}
}

// switchDetail returns the detail at which the next source's landblock leaves nothing unknown that is known and kept now.
func (e *entry) switchDetail() landblock.Detail {
	_, keep := e.detail()
	return max(e.resident.asked, min(keep, e.resident.record.Detail()))
}

// differing returns the loads that differ from what is resident, in the order of their ids, with the edits as they are now.
func (w *Switch) differing() (loads []*job, _ error) {
	s := w.streamer
	for _, id := range slices.SortedFunc(maps.Keys(w.comparisons), compareIDs) {
		c := w.comparisons[id]
		if c.same {
			continue
		}
		if err := c.load.compose(s.Overlays()); err != nil {
			return nil, err
		}
		c.load.entry, loads = s.entries[id], append(loads, &c.load)
	}
	return loads, nil
}

func (w *Switch) commit() (replaced []landblock.ID, _ error) {
	s := w.streamer
	loads, err := w.differing()
	if err != nil {
		return nil, err
	}
	var records []*landblock.Record
	for _, j := range loads {
		records, replaced = append(records, j.record), append(replaced, j.ID)
	}
	// A recording could not replay these commits on the old source. It is given the whole state afterwards.
	journal := s.root.Journal()
	s.root.SetJournal(nil)
	s.meter.begin(0)
	work, err := staging.Publish(s.root, records...)
	if s.root.SetJournal(journal); err != nil {
		return nil, err
	}
	s.root.SetPromises(w.to.promises)
	s.feed.Store(w.to)
	s.stats.Switches++
	s.bookSwitch(loads, work)
	for _, tell := range s.switchWatchers {
		tell(replaced)
	}
	if journal != nil {
		journal.Restored()
	}
	return replaced, nil
}

// bookSwitch enters the commits in the books, and starts again every load that was under way or had failed.
func (s *Streamer) bookSwitch(loads []*job, work staging.Result) {
	spent := s.meter.charge(Committing, 0)
	for _, j := range loads {
		j.entry.stale = false
		s.book(j.entry, j.content, work, spent)
		work, spent = staging.Result{}, 0
	}
	for _, j := range loads {
		if err := s.checkVisitors(j); err != nil {
			s.report(j.entry.id, err)
		}
	}
	s.history.serial++
	s.history.reset()

	var unsettled []*entry
	for _, j := range loads {
		unsettled = append(unsettled, j.entry)
	}
	for _, e := range s.entries {
		if e.job != nil || e.retryAt != 0 {
			unsettled = append(unsettled, e)
		}
	}
	slices.SortFunc(unsettled, func(a, b *entry) int { return compareIDs(a.id, b.id) })
	for _, e := range unsettled {
		if e.job != nil {
			s.cancelJob(e)
		}
		e.stopWaiting()
		e.failures = 0
	}
	for _, e := range unsettled {
		s.review(e)
	}
}

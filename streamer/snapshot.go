package streamer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/terrane/terrane/edit"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer/internal/interest"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// Snapshot is a streamer's part of a terrane.Snapshot. The zero value is empty.
type Snapshot struct {
	// of is the streamer that was saved, or nil if this was read from a file.
	of *Streamer `wire:"-"`
	// feed is nil likewise, and content is its hash.
	feed    *feed  `wire:"-"`
	content uint64 `wire:"source"`
	// version is that of entries, which are copied only if it has changed.
	version uint64       `wire:"-"`
	entries []savedEntry `wire:"entries"`

	// overlays is nil if this was read from a file. Then the systems bring back their own.
	overlays *Overlays `wire:"-"`
	edits    edit.Set  `wire:"edits"`

	observers []savedObserver `wire:"observers"`
	pins      []savedPin      `wire:"pins"`
	// These say whether another streamer would go on the same way.
	synchronous bool `wire:"synchronous"`
	lockstep    int  `wire:"lockstep"`

	now         time.Duration      `wire:"now"`
	frames      uint64             `wire:"frames"`
	order       uint64             `wire:"order"`
	serial      uint64             `wire:"serial"`
	turn        int                `wire:"turn"`
	loaderTurn  int                `wire:"given"`
	left        []interest.Tile    `wire:"left"`
	retirements []landblock.Square `wire:"retirements"`
	// Version 1 files have these two lists. The entries say the same.
	retries  []landblock.Square `wire:"retries"` //nolint:unused // package wire reads it
	starved  []landblock.Square `wire:"starved"` //nolint:unused // likewise
	roomMade bool               `wire:"roomMade"`
	// sealed is the work done on each lane's publication.
	sealed [2]int `wire:"sealed"`
}

type savedEntry struct {
	id         landblock.Square `wire:"id"`
	entryState `wire:"standing"`
	// rankedBy is an index in observers and then pins, or -1.
	rankedBy       int              `wire:"rankedBy"`
	claimsVisitors bool             `wire:"invites"`
	asked          landblock.Detail `wire:"asked"`
	resident       content          `wire:"-"`
	// job has no detail if there is none.
	job jobState `wire:"job"`
}

type savedObserver struct {
	observer      *Observer `wire:"-"`
	observerState `wire:"sight"`
}

type savedPin struct {
	pin      *Pin `wire:"-"`
	pinState `wire:"region"`
}

var errNoSnapshot = fmt.Errorf("%w: the snapshot is nil", collision.ErrArgument)

// Source returns the source that was being streamed, or nil if there was none or the snapshot was read from a file.
func (s *Snapshot) Source() landblock.Source {
	if s.feed == nil {
		return nil
	}
	return s.feed.source
}

// isOf reports whether a snapshot's landblocks are those of a feed.
func (s *Snapshot) isOf(f *feed) bool {
	if s.content != 0 && f.content != 0 {
		return s.content == f.content
	}
	// A file stores all the landblocks of a source that has no hash, and is taken on trust.
	source := reflect.ValueOf(f.source)
	return s.feed == nil || s.feed == f || source.Comparable() && s.feed.source == f.source
}

// Save fills a snapshot. Into one that has been as large before, it does not allocate. It is for a game that
// wires the packages itself: the Save of a terrane.World includes it.
func (s *Streamer) Save(to *Snapshot) error {
	if to == nil {
		return errNoSnapshot
	}
	if err := s.enter(guard.Snapshot); err != nil {
		return err
	}
	defer s.guard.Leave()
	s.history.remembering = !s.config.Synchronous && s.config.Lockstep == 0
	to.synchronous, to.lockstep, to.now, to.frames = s.config.Synchronous, s.config.Lockstep, s.now, s.stats.Frames
	to.order, to.serial, to.turn, to.roomMade = s.order, s.history.serial, s.watch.turn, s.roomMade
	to.feed = s.feed.Load()
	to.content = to.feed.content
	to.overlays, to.edits = s.Overlays(), s.Edits()
	to.observers, to.pins = to.observers[:0], to.pins[:0]
	for i, o := range s.watch.observers {
		o.rings.Window.Index, to.observers = i, append(to.observers, savedObserver{o, o.observerState})
	}
	for i, p := range s.watch.pins {
		p.window.Index, to.pins = len(s.watch.observers)+i, append(to.pins, savedPin{p, p.pinState})
	}
	to.left, to.retirements = append(to.left[:0], s.watch.left.Items()...), to.retirements[:0]
	for _, e := range s.retirements.Items() {
		to.retirements = append(to.retirements, e.id)
	}
	for i := range s.lanes {
		to.sealed[i] = s.lanes[i].publication.Progress().Units
	}
	if s.loader != nil && s.config.Synchronous {
		to.loaderTurn = s.loader.Turn
	}
	if to.of != s || to.version != s.version {
		clear(to.entries)
		to.of, to.version, to.entries = s, s.version, to.entries[:0]
		for _, e := range s.entries {
			to.entries = append(to.entries, e.saved())
		}
	}
	return nil
}

func (e *entry) saved() savedEntry {
	saved := savedEntry{id: e.id, entryState: e.entryState, rankedBy: -1, claimsVisitors: e.visitors != nil, asked: e.resident.asked, resident: e.resident}
	if e.RankedBy != nil {
		saved.rankedBy = e.RankedBy.Index
	}
	if e.job != nil {
		saved.job = e.job.jobState
	}
	return saved
}

// Restore calls restoreRoot, which takes the root back to the moment of a snapshot, and makes the streamer match. The
// Restore of a terrane.World includes it.
func (s *Streamer) Restore(from *Snapshot, restoreRoot func() error) error {
	if from == nil {
		return errNoSnapshot
	}
	if err := s.enter(guard.Snapshot); err != nil {
		return err
	}
	defer s.guard.Leave()
	if s.stats.Switches > 0 && !from.isOf(s.feed.Load()) {
		return fmt.Errorf("%w: the snapshot is of another version of the source: switch back to that first", collision.ErrArgument)
	}
	repeatable := s.config.Synchronous || s.config.Lockstep > 0
	if repeatable && (from.lockstep != s.config.Lockstep || from.lockstep == 0 && !from.synchronous) {
		return fmt.Errorf("%w: the snapshot is of a world that streams in another mode", collision.ErrArgument)
	}
	s.restoring = true
	defer func() { s.restoring = false }()
	left, overlays := s.root.Owners().Now(), s.Overlays()
	if from.of == s {
		s.overlays.Store(from.overlays)
	} else {
		s.overlays.Store(overlays.withEdits(from.edits))
	}
	if err := restoreRoot(); err != nil {
		s.overlays.Store(overlays)
		return err
	}
	s.meter.begin(0)
	if invariants.On {
		defer audit(s)
	}
	if from.of == s && !repeatable {
		s.rebook(from)
		s.history.rewind(from.serial, left, s.root.Owners().Now())
		return nil
	}
	s.history.reset()
	s.restoreWatch(from)
	if from.of != s || from.version != s.version {
		s.restoreEntries(from)
	}
	if from.of != s {
		if err := s.composeRestored(); err != nil {
			return err
		}
	}
	return s.restoreLanes(from)
}

// composeRestored gives the records of another world's snapshot the edits of this one's overlays. Mostly those are the
// same, but know what they were worked out from. The records of a version 1 file are read without their damage.
func (s *Streamer) composeRestored() error {
	var changed []*landblock.Record
	for _, resident := range slices.SortedFunc(s.root.Records(), func(a, b *landblock.Record) int { return compareIDs(a.Square(), b.Square()) }) {
		record, err := s.Overlays().compose(resident)
		if err != nil {
			return err
		}
		if record.Hash() != resident.Hash() {
			changed = append(changed, record)
		} else if err := s.exchange(s.entry(record.Square()), record); err != nil {
			return err
		}
	}
	return s.replace(changed)
}

// rebook updates the entries of the landblocks that the restore changed in the root, and leaves the others.
func (s *Streamer) rebook(from *Snapshot) {
	if len(s.root.Restored()) == 0 {
		return
	}
	was := make(map[landblock.Square]*savedEntry, len(s.root.Restored()))
	for _, id := range s.root.Restored() {
		was[id] = &savedEntry{}
	}
	for i := range from.entries {
		if saved := &from.entries[i]; was[saved.id] != nil {
			was[saved.id] = saved
		}
	}
	for _, id := range s.root.Restored() {
		e := s.entry(id)
		e.put, e.stale = was[id].put, e.stale || was[id].stale // the source does not go back
		s.book(e, was[id].resident, staging.Result{}, 0)
		s.review(e)
	}
}

// restoreWatch puts back the observers, the pins and the clock. Claims come back with the entries.
func (s *Streamer) restoreWatch(from *Snapshot) {
	for _, o := range s.watch.observers {
		o.streamer = nil
	}
	for _, p := range s.watch.pins {
		p.streamer = nil
	}
	s.watch.observers, s.watch.pins, s.watch.held, s.watch.pinning = s.watch.observers[:0], s.watch.pins[:0], 0, 0
	s.watch.left.DropLast(len(s.watch.left.Items()))
	for _, tile := range from.left {
		s.watch.left.Push(tile)
	}
	for _, saved := range from.observers {
		o := saved.observer
		if from.of != s {
			o, saved.follow = new(Observer), nil
		}
		if o.streamer, o.observerState, o.commits = s, saved.observerState, s.root.Commits()-1; o.held {
			s.watch.held++
		}
		s.watch.observers = append(s.watch.observers, o)
	}
	for _, saved := range from.pins {
		p := saved.pin
		if from.of != s {
			p = new(Pin)
		}
		if p.streamer, p.pinState = s, saved.pinState; len(p.window.Pending) > 0 {
			s.watch.pinning++
		}
		s.watch.pins = append(s.watch.pins, p)
	}
	s.stats.Frames, s.watch.turn, s.roomMade = from.frames, from.turn, from.roomMade
	if s.config.Synchronous {
		s.now = from.now
	}
}

func (s *Streamer) restoreEntries(from *Snapshot) {
	saved := slices.SortedFunc(slices.Values(from.entries), func(a, b savedEntry) int {
		return cmp.Or(cmp.Compare(a.job.order, b.job.order), compareIDs(a.id, b.id))
	})
	s.forgetEntries(saved)
	for i := range saved {
		s.restoreEntry(&saved[i], from)
	}
	for _, id := range from.retirements {
		s.retirements.Push(s.entry(id))
	}
	if s.changed(); from.of == s && s.config.Synchronous {
		s.version = from.version
	}
	s.order = max(s.order, from.order)
}

// forgetEntries empties the lists that entries wait in, and drops the entries that were not saved.
func (t *table) forgetEntries(saved []savedEntry) {
	kept := make(map[landblock.Square]bool, len(saved))
	for i := range saved {
		kept[saved[i].id] = true
	}
	var gone []*entry
	for _, e := range t.entries {
		if e.job != nil && (t.config.Lockstep == 0 || !kept[e.id]) {
			t.cancelJob(e)
		}
		if !kept[e.id] {
			gone = append(gone, e)
		}
	}
	slices.SortFunc(gone, func(a, b *entry) int { return compareIDs(a.id, b.id) })
	for _, e := range gone {
		if e.resident.record != nil {
			t.book(e, content{}, staging.Result{}, 0)
		}
		e.entryState, e.visitors = unclaimed, nil
		t.count(e)
		t.file(e)
		t.dropIfUnused(e)
	}
	t.retirements = queue.FIFO[*entry]{}
	for i := range t.lanes {
		t.lanes[i].finished = queue.FIFO[*job]{}
	}
}

func (s *Streamer) restoreEntry(saved *savedEntry, from *Snapshot) {
	e := s.entry(saved.id)
	undone, record := e.resident, s.root.Record(s.space.OutID(e.id))
	if record != undone.record {
		now := saved.resident
		if from.of != s && record != nil {
			now = contentOf(record, nil)
			now.asked = saved.asked
		}
		s.book(e, now, staging.Result{}, 0)
	}
	e.entryState, e.visitors, e.RankedBy = saved.entryState, nil, nil
	if saved.claimsVisitors {
		e.visitors = record.Visits()
	}
	if i := saved.rankedBy; i >= len(s.watch.observers) {
		e.RankedBy = &s.watch.pins[i-len(s.watch.observers)].window
	} else if i >= 0 {
		e.RankedBy = &s.watch.observers[i].rings.Window
	}
	if e.retryAt != 0 {
		e.retryAt = max(1, e.retryAt-from.now+s.now)
	}
	s.count(e)
	s.file(e)
	s.setDue(e, e.due)
	if e.job != nil && e.job.detail != saved.job.detail {
		s.cancelJob(e)
	}
	if e.job == nil && saved.job.detail != landblock.Absent && s.loader != nil {
		s.resume(e, saved.job, undone)
	}
	s.dropIfUnused(e) // it may have been kept only for a load that hung, and has since returned
}

// resume asks for a load again, and takes it as far as it had got. undone is what the restore took away.
func (t *table) resume(e *entry, was jobState, undone content) {
	j := t.newJob(e, was)
	switch b := undone.record; {
	case t.config.Lockstep > 0 && undone.record != e.resident.record && b != nil && b.Base().Provenance().Streamed == j.detail:
		j.content = undone // so that rolling back never waits for what has been here
	case was.stage != loading && t.config.Synchronous:
		t.loader.Run(&j.Job)
	default:
		t.loader.Push(&j.Job, j.rank, j.urgent)
		return
	}
	t.receive(j)
	j.order, j.finishedAt, j.wasSealing = was.order, was.finishedAt, was.stage == publishing
}

// restoreLanes seals again as much as had been sealed.
func (s *Streamer) restoreLanes(from *Snapshot) error {
	if s.config.Synchronous && s.loader != nil {
		s.loader.Turn = from.loaderTurn
	}
	for i := range s.lanes {
		l := &s.lanes[i]
		if waiting := l.finished.Items(); len(waiting) > 0 && waiting[0].wasSealing {
			l.current, _ = l.finished.Pop()
			l.current.wasSealing = false
			s.advance(l.current, publishing)
			if err := l.publication.Admit(s.root, l.current.record); err != nil {
				return err
			}
			if _, err := l.publication.Seal(from.sealed[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

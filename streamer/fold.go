package streamer

import (
	"sync"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// An edit leaves a record's tree as it is, and adds to a small one beside it. Once the edits pause, a goroutine folds them
// into the large one. A folded record gives the same answers and counts as the same bytes, so when that lands changes
// nothing but the speed of queries.

// A landblock is folded once it has had no edit for foldQuiet frames, has waited foldLatest, or has very many.
const foldQuiet, foldLatest = 8, 120

// folder folds one record at a time.
type folder struct {
	waiting queue.FIFO[*entry]
	// frame counts the calls of Update, which go on through a restore.
	frame uint64
	// done is nil unless a fold is under way.
	done    chan *landblock.Record
	running sync.WaitGroup
}

// foldTimes are the frames of an entry's first and last edits since it was folded.
type foldTimes struct {
	first, last uint64
	waits       bool
}

// note is told of each new record of an entry.
func (f *folder) note(e *entry) {
	if !e.resident.record.Unfolded() {
		return
	}
	if e.fold.last = f.frame; !e.fold.waits {
		e.fold.first, e.fold.waits = f.frame, true
		f.waiting.Push(e)
	}
}

// next returns a record to fold, or nil. Unless it is in a hurry, it passes over one that is still being edited.
func (f *folder) next(hurry bool) *landblock.Record {
	for range len(f.waiting.Items()) {
		e, _ := f.waiting.Pop()
		if r := e.resident.record; r.Unfolded() && !hurry && !r.Overgrown() && f.frame < e.fold.last+foldQuiet && f.frame < e.fold.first+foldLatest {
			f.waiting.Push(e)
			return nil
		}
		if e.fold.waits = false; e.resident.record.Unfolded() {
			return e.resident.record
		}
	}
	return nil
}

// fold lands the fold that is under way if it has finished, and starts the next.
func (s *Streamer) fold() error {
	f := &s.folder
	f.frame++
	if f.done != nil {
		select {
		case folded := <-f.done:
			f.done = nil
			return s.landFold(folded)
		default:
			return nil
		}
	}
	record := f.next(false)
	switch {
	case record == nil:
	case s.config.Synchronous:
		return s.landFold(record.Folded())
	default:
		done := make(chan *landblock.Record, 1)
		f.done = done
		f.running.Go(func() { done <- record.Folded() })
	}
	return nil
}

// foldAll folds every record that needs it, now.
func (s *Streamer) foldAll() (err error) {
	f := &s.folder
	if done := f.done; done != nil {
		f.done = nil
		err = s.landFold(<-done)
	}
	for n := len(f.waiting.Items()); n > 0 && err == nil; n-- {
		if record := f.next(true); record != nil {
			err = s.landFold(record.Folded())
		}
	}
	return err
}

// landFold puts a folded record in place of the one that is resident, with the edits that have been made meanwhile.
func (s *Streamer) landFold(folded *landblock.Record) error {
	e := s.entries[folded.Square()]
	if e == nil || e.resident.record.Base() != folded.Base() {
		return nil
	}
	defer s.folder.note(e)
	if s.root.Changing(e.id) {
		return nil // a commit now would supersede that publication
	}
	return s.exchange(e, folded.WithOverlays(e.resident.record.Overlays()))
}

// exchange puts a record in place of one with the same hash. That is no event.
func (s *Streamer) exchange(e *entry, record *landblock.Record) error {
	if record == e.resident.record {
		return nil
	}
	_, err := s.publishNow([]*landblock.Record{record})
	if err == nil {
		now := e.resident.with(record)
		s.memory.Bytes += now.bytes - e.resident.bytes
		e.resident = now
		s.changed()
	}
	return err
}

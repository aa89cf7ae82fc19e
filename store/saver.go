package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/terrane/terrane/landblock"
)

// ErrNoStore is the error of a save in a world that has no store.
var ErrNoStore = errors.New("the world has no store")

// Share returns what one part of a world writes in a save. It is called once, on any goroutine, so it may read only what
// was copied for it or is immutable. Its changes come after those of Put and Delete, and every later view has them.
type Share func() []Change

// Saver is a world's way to its records. Unless they say otherwise, its methods belong to the goroutine that may change
// the world, and none waits for the store.
type Saver struct {
	now   View
	parts []func() Share
	gate  func(home landblock.ID) error
	// writer is nil if there is no store.
	writer *writer
	closed bool
	ahead  ahead
	noWait context.Context //nolint:containedctx // it only names the saver

	interval, sinceSave time.Duration
	events              []Event
}

// NewSaver returns the saver of a store. With nil, the records stay in memory. A terrane.World has its own.
func NewSaver(s Store) *Saver {
	saver := new(Saver)
	saver.noWait = context.WithValue(context.Background(), saverKey{}, saver)
	if s != nil {
		b := newBase(s)
		saver.now, saver.writer = View{under: b.root}, &writer{base: b}
	}
	return saver
}

// Store returns the store, or nil. Writing to it behind the saver's back changes what views read.
func (s *Saver) Store() Store {
	if s.writer == nil {
		return nil
	}
	return s.writer.base.store
}

// Put adds a record, in place of any with its Kind and ID, and keeps its Data. The next save makes it durable.
func (s *Saver) Put(r Record) error {
	if s.gate != nil && r.Home != Nowhere && !strings.HasPrefix(string(r.Kind), "terrane.") {
		if err := s.gate(r.Home); err != nil {
			return err
		}
	}
	return s.change(&Change{Record: r})
}

// SetGate sets a function that says why Put must refuse one of the game's own records in a landblock. Package zones sets it.
func (s *Saver) SetGate(gate func(home landblock.ID) error) { s.gate = gate }

// Delete removes a record, if it is there.
func (s *Saver) Delete(kind Kind, id uint64) error {
	return s.change(&Change{Record: Record{Kind: kind, ID: id}, Delete: true})
}

func (s *Saver) change(c *Change) error {
	if s.closed {
		return ErrClosed
	}
	if err := c.Err(); err != nil {
		return err
	}
	s.now.top = s.now.top.with(c, s.now.under == nil)
	return nil
}

// View returns the records as they are now. It does not allocate.
func (s *Saver) View() View { return s.now }

// Restore takes the records back to a view, and the next save takes the store there. The view may be another saver's,
// whose store must then stay open until that save. The Restore of a terrane.World includes this.
func (s *Saver) Restore(v View) { s.now = v }

// AddPart adds a function that each save calls, between ticks, for a part's share. That may be nil.
func (s *Saver) AddPart(cut func() Share) { s.parts = append(s.parts, cut) }

// cut ends the current version, with the share of every part.
func (s *Saver) cut(b *base) *version {
	var shares []Share
	for _, part := range s.parts {
		if share := part(); share != nil {
			shares = append(shares, share)
		}
	}
	v := &version{base: b, parent: s.now.under, layer: s.now.top, shares: shares}
	v.unencoded.Store(len(shares) > 0)
	s.now = View{under: v}
	return v
}

// Save begins a save of the world as it is now, which must be between ticks. It is written behind the frame, in one
// transaction. If it fails, the store has an earlier save or this one, and the next save writes all that this would have.
func (s *Saver) Save() *Save {
	switch {
	case s.closed:
		return failed(ErrClosed)
	case s.writer == nil:
		return failed(ErrNoStore)
	}
	s.sinceSave = 0
	return s.writer.queue(s.cut(s.writer.base))
}

// SetInterval makes the world save itself whenever so much time has passed since the last save, and that has ended. With
// 0, as at first, it saves only when it is told to.
func (s *Saver) SetInterval(interval time.Duration) { s.interval = interval }

// Update makes the calls of Soon, gathers the events, and saves if the interval has passed. A terrane.World calls it after each frame's ticks.
func (s *Saver) Update(elapsed time.Duration) {
	if s.ahead.update(elapsed); s.writer == nil || s.closed {
		return
	}
	s.events = s.writer.takeEvents(s.events[:0])
	if s.sinceSave += elapsed; s.interval > 0 && s.sinceSave >= s.interval && !s.writer.busy.Load() {
		s.Save()
	}
}

// Events returns what had become of saves by the last Update, in order. The next one reuses the slice.
func (s *Saver) Events() []Event { return s.events }

// Stats returns the counts. It does not lock or allocate.
func (s *Saver) Stats() (stats Stats) {
	if s.writer != nil {
		stats = s.writer.counts()
	}
	stats.Unsaved = s.now.top.len()
	return stats
}

// Close waits for the saves that have begun, and returns the error of the last if it failed. With an interval, it saves
// once more first. It leaves the store open. The Close of a terrane.World includes this.
func (s *Saver) Close() error {
	if s.ahead.finish(); s.closed || s.writer == nil {
		s.closed = true
		return nil
	}
	if s.interval > 0 {
		s.Save()
	}
	s.closed = true
	s.writer.running.Wait()
	return s.writer.counts().Err
}

// Save is a save that has begun. Any goroutine may use it.
type Save struct {
	done chan struct{}
	err  error
}

func failed(err error) *Save {
	s := &Save{done: make(chan struct{}), err: err}
	close(s.done)
	return s
}

// Done is closed once the save is durable or has failed.
func (s *Save) Done() <-chan struct{} { return s.done }

// Wait returns nil once the save is durable. If the context ends first, the save goes on.
func (s *Save) Wait(ctx context.Context) error {
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

package store

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// slowSave is how long a commit takes before it is reported as slow.
const slowSave = 2 * time.Second

// EventKind says what has become of a save.
type EventKind uint8

// The kinds of event.
const (
	// Saved is for a save that is durable.
	Saved EventKind = iota + 1
	// Failed is for one that the store did not acknowledge.
	Failed
	// Slow is for one that has taken two seconds, and goes on.
	Slow
)

// Event is news of a save. Saves that had to wait for the same earlier one are written together, and have one event.
type Event struct {
	Kind EventKind
	// Save is the one that [Saver.Save] returned.
	Save *Save
	Took time.Duration
	Err  error
}

// Stats counts what a saver has done.
type Stats struct {
	// Saves, Failures and SlowSaves count the events. Records and Bytes are what has been made durable.
	Saves, Failures, SlowSaves, Records, Bytes uint64
	// Unsaved is the records that have been put or deleted since the last save began.
	Unsaved int
	// Writing is how long the save that is being written has taken, or 0, and LastTook how long the one before took.
	Writing, LastTook time.Duration
	// Err is why the last save failed, or nil if it did not.
	Err error
}

// writer commits versions, on a goroutine that runs only while there are any.
type writer struct {
	base    *base
	running sync.WaitGroup
	// busy is true while the goroutine runs, and news while there are events.
	busy, news atomic.Bool

	// progress is what counts reads, without the lock. It is nil until a save has begun.
	progress atomic.Pointer[progress]

	mutex sync.Mutex
	// next waits for the commit in hand. A later version takes its place.
	next     *version
	nextSave *Save
	started  time.Time
	events   []Event
	stats    Stats
}

// progress is the counts, and when the commit in hand began.
type progress struct {
	stats   Stats
	started time.Time
}

func (w *writer) queue(v *version) *Save {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.next = v; w.nextSave == nil {
		w.nextSave = &Save{done: make(chan struct{})}
	}
	if !w.busy.Swap(true) {
		w.running.Go(w.run)
	}
	return w.nextSave
}

func (w *writer) run() {
	for v, save := w.take(); v != nil; v, save = w.take() {
		slow := time.AfterFunc(slowSave, func() { w.report(Event{Kind: Slow, Save: save}, nil) })
		written, err := w.base.commit(context.Background(), v)
		slow.Stop()
		if save.err = cmp.Or(err, v.err); save.err == nil {
			w.report(Event{Kind: Saved, Save: save}, written)
		} else {
			w.report(Event{Kind: Failed, Save: save, Err: save.err}, nil)
		}
		close(save.done)
	}
}

func (w *writer) take() (*version, *Save) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	v, save := w.next, w.nextSave
	if w.next, w.nextSave = nil, nil; v != nil {
		w.started = time.Now()
		w.progress.Store(&progress{w.stats, w.started})
	}
	w.busy.Store(v != nil)
	return v, save
}

func (w *writer) report(e Event, written []Change) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.started.IsZero() {
		return // the save ended as it became slow
	}
	e.Took = time.Since(w.started)
	switch e.Kind {
	case Saved:
		w.stats.Saves++
	case Failed:
		w.stats.Failures++
	case Slow:
		w.stats.SlowSaves++
	}
	if e.Kind != Slow {
		w.stats.LastTook, w.stats.Err, w.started = e.Took, e.Err, time.Time{}
	}
	for i := range written {
		w.stats.Records, w.stats.Bytes = w.stats.Records+1, w.stats.Bytes+uint64(len(written[i].Data))
	}
	w.progress.Store(&progress{w.stats, w.started})
	w.events = append(w.events, e)
	w.news.Store(true)
}

// takeEvents locks only if there are any.
func (w *writer) takeEvents(into []Event) []Event {
	if !w.news.Swap(false) {
		return into
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	into, w.events = append(into, w.events...), nil
	return into
}

func (w *writer) counts() (stats Stats) {
	if p := w.progress.Load(); p != nil {
		if stats = p.stats; !p.started.IsZero() {
			stats.Writing = time.Since(p.started)
		}
	}
	return stats
}

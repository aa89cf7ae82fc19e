package streamer

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"

	"github.com/terrane/terrane/landblock"
)

// Streamer streams one source into one root. While it does, publish to that root only through it.
type Streamer struct {
	root      *collision.Root
	residency *collision.Residency
	space     landblock.Space
	overlays  atomic.Pointer[Overlays]
	config    Config
	guard     guard.Guard
	closed    bool
	loader    *loader // nil without a source

	watch
	entries map[landblock.Square]*entry
	// version is that of the entries, and order counts the jobs that have been queued or have finished.
	version, versions, order uint64
	// reloaded has the landblocks whose content is known to change at the source.
	reloaded map[landblock.Square]bool
	retries  []*entry
	schedule
	rewinder
	publisher
	memory

	meter meter
	// now is the time of this frame, from the start. In synchronous mode it is counted in frames.
	now     time.Duration
	started time.Time
	stats   Stats
	// events is the last Update's, and gathering the next one's.
	events, gathering []Event
}

// New returns a streamer with no observers. The root must have the source's layout. With a nil source nothing
// streams, and the root has only what is put.
func New(root *collision.Root, source landblock.Source, config Config) (*Streamer, error) {
	if root == nil {
		return nil, fmt.Errorf("%w: there is no root to stream into", collision.ErrArgument)
	}
	config, err := config.filled()
	if err != nil {
		return nil, err
	}
	s := &Streamer{
		root: root, residency: &root.Searcher().Residency, space: root.Space(), config: config,
		entries: map[landblock.Square]*entry{}, reloaded: map[landblock.Square]bool{}, started: time.Now(),
	}
	if !config.Synchronous {
		if s.meter.clock = config.Clock; config.Clock == nil {
			s.meter.clock = func() time.Duration { return time.Since(s.started) }
		}
	}
	if source != nil {
		s.loader = newLoader(source, root, &s.overlays, config)
	}
	return s, nil
}

// enter begins a call that changes something. Unless it fails, the caller leaves the guard.
func (s *Streamer) enter(op guard.Op) error {
	if err := s.guard.Enter(op); err != nil {
		return err
	}
	if s.closed {
		s.guard.Leave()
		return collision.ErrClosed
	}
	return nil
}

// Update does one frame of streaming. With nothing to do it does not allocate or lock. A load that fails is an
// event, not an error. In lockstep the ticks do the streaming, and Update only hands over their events.
func (s *Streamer) Update() error {
	if err := s.enter(guard.Update); err != nil {
		return err
	}
	defer s.guard.Leave()
	if s.config.Synchronous {
		s.now += virtualFrame
	} else {
		s.now = time.Since(s.started)
	}
	s.meter.begin(s.config.Budget.Time)
	defer s.endFrame()
	if s.config.Lockstep > 0 {
		return nil
	}
	s.stats.Frames++
	s.forgetOldCommits()
	s.followObservers()
	s.retryFailures()
	s.feedStarved()
	s.collect()
	s.meter.charge(Planning, 0)
	if s.redoing() {
		return nil // ticks that were undone are being run again, and must find what they did
	}
	_, err := s.makeRoom(nil, 0)
	if err == nil {
		err = s.publish()
	}
	s.checkObservers()
	return err
}

func (s *Streamer) endFrame() {
	s.meter.charge(Planning, 0)
	frame := s.meter.frame
	if s.stats.LastFrame = frame; frame.Time > frame.Budget {
		s.stats.Overruns++
	}
	if frame.SlowestTime > s.stats.SlowestFrame.SlowestTime {
		s.stats.SlowestFrame = frame
	}
	clear(s.events)
	s.events, s.gathering = s.gathering, s.events[:0]
	if invariants.On {
		s.audit()
	}
}

// Budget returns the budget, with its defaults filled in, and the cap on resident bytes.
func (s *Streamer) Budget() (Budget, int64) { return s.config.Budget, s.config.MaxBytes }

// SetBudget changes the budget and the cap on resident bytes, from the next Update.
func (s *Streamer) SetBudget(budget Budget, maxBytes int64) error {
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	config := s.config
	config.Budget, config.MaxBytes = budget, maxBytes
	config, err := config.filled()
	if err == nil {
		s.config, s.roomMade = config, true
	}
	return err
}

// Close stops the workers and waits for them. The root keeps what is resident, and the source stays open. If a
// load ignores its context, Close gives up on it after two seconds and returns an error that names it.
func (s *Streamer) Close() error {
	if err := s.guard.Enter(guard.Close); err != nil {
		return err
	}
	defer s.guard.Leave()
	if s.closed {
		return nil
	}
	s.closed = true
	err := errors.Join(s.lanes[0].publication.Cancel(), s.lanes[1].publication.Cancel())
	if s.loader != nil {
		err = errors.Join(err, s.loader.close())
	}
	return err
}

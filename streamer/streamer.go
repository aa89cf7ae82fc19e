package streamer

import (
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer/internal/interest"
	"github.com/terrane/terrane/streamer/internal/loader"

	"github.com/terrane/terrane/landblock"
)

// Streamer streams one source into one root. While it does, publish to that root only through it.
type Streamer struct {
	root  *collision.Root
	space landblock.Space
	table
	watch   watch
	history history
	meter   meter
	gate    Gate
	// immediate is for what is sealed and committed in one go.
	immediate staging.Publication
	// switching is the switch that is under way, or nil.
	switching      *Switch
	switchWatchers []func([]landblock.ID)

	guard   guard.Guard
	closed  bool
	started time.Time
	events  []Event // of the last Update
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
	s := &Streamer{root: root, space: root.Space(), started: time.Now()}
	s.world, s.config = interest.World{Space: s.space, Residency: &root.Searcher().Residency}, config
	s.feed.Store(newFeed(source, root.Promises()))
	s.entries, s.reloaded = map[landblock.Square]*entry{}, map[landblock.Square]bool{}
	s.overlays.Store(&Overlays{space: s.space})
	s.nearChanges = map[landblock.Square]bool{}
	s.watch = watch{root: root, table: &s.table, meter: &s.meter}
	if !config.Synchronous {
		if s.meter.Clock = config.Clock; config.Clock == nil {
			s.meter.Clock = func() time.Duration { return time.Since(s.started) }
		}
	}
	if source != nil {
		s.loader = loader.New[*job](config.workers(), framesAhead*config.Budget.Completions, config.LoadTimeout)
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

// enterWatch begins a call that changes an observer or a pin. A tick reads those, so it keeps ticks out too. Unless it
// fails, the caller calls leaveWatch.
func (s *Streamer) enterWatch() error {
	err := s.enter(guard.Change)
	if err == nil {
		if err = s.root.Guard().Enter(guard.Change); err != nil {
			s.guard.Leave()
		}
	}
	return err
}

func (s *Streamer) leaveWatch() {
	s.root.Guard().Leave()
	s.guard.Leave()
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
	s.reportManifest()
	if err := s.fold(); err != nil || s.config.Lockstep > 0 {
		return err
	}
	s.stats.Frames++
	s.history.forgetOld(s.root.Owners().Now())
	s.watch.follow()
	s.retryFailures()
	s.retryStarved()
	s.collect()
	s.meter.charge(Planning, 0)
	if s.history.redoing(s.root.Owners().Now(), s.now) {
		return nil // ticks that were undone are being run again, and must see the same landblocks as before
	}
	err := s.shrink()
	if err == nil {
		err = s.publish()
	}
	s.watch.check()
	return err
}

func (s *Streamer) endFrame() {
	s.startLoads()
	s.meter.charge(Planning, 0)
	frame := s.meter.frame
	frame.Time, frame.Budget = s.meter.Spent, s.meter.Limit
	if s.stats.LastFrame = frame; frame.Time > frame.Budget {
		s.stats.Overruns++
	}
	if frame.SlowestTime > s.stats.SlowestFrame.SlowestTime {
		s.stats.SlowestFrame = frame
	}
	clear(s.events)
	s.events, s.gathering = s.gathering, s.events[:0]
	if invariants.On {
		audit(s)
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
	s.folder.running.Wait()
	err := errors.Join(s.lanes[0].publication.Cancel(), s.lanes[1].publication.Cancel(), s.endSwitch())
	if s.loader != nil {
		err = errors.Join(err, s.loader.Close())
	}
	return err
}

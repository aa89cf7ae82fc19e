package streamer

import (
	"slices"
	"time"

	"github.com/terrane/terrane/landblock"
)

// With real workers and no lockstep, when a landblock is committed is an accident of timing. So that a rollback
// runs the same again, and does not undo streaming for ever, the streamer remembers its last commits and makes
// them again before the same ticks.

// redoTicks is how long a commit is remembered.
const redoTicks = 120

// redoPatience is how long new commits wait for undone ticks while none is run.
const redoPatience = time.Second

// streamed is a commit that the streamer made of its own accord.
type streamed struct {
	serial, tick uint64
	id           landblock.Square
	content      content // with no record for a retirement
}

// rewinder is what rollback needs of a streamer whose timing is not repeatable.
type rewinder struct {
	// remembering is true once a snapshot has been taken.
	remembering bool
	// serial counts the commits up to now, and goes back with a restore.
	serial uint64
	recent fifo[streamed]
	// redo is those that a restore has undone, in order.
	redo []streamed
	// reached is the tick that was next before any was undone.
	reached uint64
	// waitTick is the tick that new commits have been waiting for since waitStart, or 0.
	waitTick  uint64
	waitStart time.Duration
}

func (s *Streamer) remember(e *entry) {
	s.serial++
	if !s.remembering || s.config.Synchronous || s.config.Lockstep > 0 {
		return
	}
	s.recent.push(streamed{s.serial, s.root.Owners().Now(), e.id, e.resident})
}

func (s *Streamer) forgetOldCommits() {
	for w := s.recent.waiting(); len(w) > 0 && w[0].tick+redoTicks < s.root.Owners().Now(); w = s.recent.waiting() {
		s.recent.pop()
	}
}

// planRedo leaves in redo the commits after a serial number, for a restore that has left a tick. If some are
// forgotten, streaming starts afresh.
func (s *Streamer) planRedo(serial, left uint64) {
	s.reached, s.waitTick = max(s.reached, left), 0
	if s.reached > s.root.Owners().Now()+redoTicks {
		s.reached = 0
	}
	switch recent := s.recent.waiting(); {
	case serial <= s.serial && s.serial-serial <= uint64(len(recent)):
		undone := int(s.serial - serial)
		s.redo = slices.Insert(s.redo, 0, recent[len(recent)-undone:]...)
		s.recent.dropLast(undone)
	case serial > s.serial && serial-s.serial <= uint64(len(s.redo)):
		for _, c := range s.redo[:serial-s.serial] {
			s.recent.push(c)
		}
		s.redo = slices.Delete(s.redo, 0, int(serial-s.serial))
	default:
		s.startAfresh()
	}
	s.serial = serial
}

func (s *Streamer) startAfresh() { s.redo, s.recent, s.reached = nil, fifo[streamed]{}, 0 }

// redoing reports whether undone ticks are still to be run again. A game that has stopped ticking, as on a loading
// screen, is not waited for.
func (s *Streamer) redoing() bool {
	now := s.root.Owners().Now()
	if len(s.redo) == 0 && now >= s.reached {
		return false
	}
	if s.waitTick != now {
		s.waitTick, s.waitStart = now, s.now
	}
	if s.now-s.waitStart > redoPatience {
		s.startAfresh()
		return false
	}
	return true
}

// redoCommits makes again those that came before the next tick, except where the game has since put something.
func (s *Streamer) redoCommits() error {
	s.meter.begin(0)
	for len(s.redo) > 0 && s.redo[0].tick <= s.root.Owners().Now() {
		c := s.redo[0]
		s.redo[0], s.redo = streamed{}, s.redo[1:]
		var err error
		switch e := s.entry(c.id); {
		case e.put:
		case c.content.record != nil:
			e.stale = false
			err = s.commitNow(e, c.content)
		case e.resident.record != nil:
			err = s.retire(e)
		default:
			s.review(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

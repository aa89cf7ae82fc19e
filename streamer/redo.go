package streamer

import (
	"slices"

	"github.com/terrane/terrane/internal/block"
)

// With real workers and no lockstep, when a landblock is committed is an accident of timing. So that a rollback
// runs the same again, and does not undo streaming for ever, the streamer remembers its last commits and makes
// them again before the same ticks.

// redoTicks is how long a commit is remembered.
const redoTicks = 120

// streamed is a commit that the streamer made of its own accord.
type streamed struct {
	serial, tick uint64
	id           block.ID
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
}

func (s *Streamer) remember(e *entry) {
	s.serial++
	if !s.remembering || s.config.Synchronous || s.config.Lockstep > 0 {
		return
	}
	s.recent.push(streamed{s.serial, s.scene.History.Now, e.id, e.resident})
}

func (s *Streamer) forgetOldCommits() {
	for w := s.recent.waiting(); len(w) > 0 && w[0].tick+redoTicks < s.scene.History.Now; w = s.recent.waiting() {
		s.recent.pop()
	}
}

// planRedo moves the commits after a serial number to redo. If some are forgotten, streaming starts afresh.
func (s *Streamer) planRedo(serial uint64) {
	recent := s.recent.waiting()
	if undone := s.serial - serial; serial <= s.serial && undone <= uint64(len(recent)) {
		s.redo = slices.Insert(s.redo, 0, recent[len(recent)-int(undone):]...)
		s.recent.dropLast(int(undone))
	} else {
		s.redo, s.recent = nil, fifo[streamed]{}
	}
	s.serial = serial
}

// redoCommits makes again those that came before the next tick, except where the game has since put something.
func (s *Streamer) redoCommits() error {
	s.meter.begin(0)
	for len(s.redo) > 0 && s.redo[0].tick <= s.scene.History.Now {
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

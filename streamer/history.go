package streamer

import (
	"slices"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// With real workers and no lockstep, when a landblock is committed is an accident of timing. So that a rollback
// runs the same again, and does not undo streaming for ever, the streamer remembers its last commits and makes
// them again before the same ticks.

// redoTicks is how long a commit is remembered.
const redoTicks = 120

// redoPatience is how long new commits wait if the game stops running the undone ticks.
const redoPatience = time.Second

// streamed is a commit that the streamer made of its own accord.
type streamed struct {
	serial, tick uint64
	id           landblock.Square
	content      content // with no record for a retirement
}

// history is the streamer's recent commits.
type history struct {
	// remembering is true once a snapshot has been taken, if the timing of commits is not repeatable.
	remembering bool
	// serial counts the commits up to now, and goes back with a restore.
	serial uint64
	recent queue.FIFO[streamed]
	// redo is the commits that a restore has undone, in order.
	redo []streamed
	// reached is the highest tick that a restore has left. New commits wait until it comes again.
	reached uint64
	// waitTick is the tick that new commits have been waiting for since waitStart, or 0.
	waitTick  uint64
	waitStart time.Duration
}

func (h *history) add(tick uint64, id landblock.Square, c content) {
	h.serial++
	if h.remembering {
		h.recent.Push(streamed{h.serial, tick, id, c})
	}
}

func (h *history) forgetOld(tick uint64) {
	for w := h.recent.Items(); len(w) > 0 && w[0].tick+redoTicks < tick; w = h.recent.Items() {
		h.recent.Pop()
	}
}

// rewind follows a restore from the tick left to another. It moves the commits after a serial number to redo. If some of
// them are forgotten, none is repeated.
func (h *history) rewind(serial, left, tick uint64) {
	h.reached, h.waitTick = max(h.reached, left), 0
	if h.reached > tick+redoTicks {
		h.reached = 0
	}
	switch recent := h.recent.Items(); {
	case serial <= h.serial && h.serial-serial <= uint64(len(recent)):
		undone := int(h.serial - serial)
		h.redo = slices.Insert(h.redo, 0, recent[len(recent)-undone:]...)
		h.recent.DropLast(undone)
	case serial > h.serial && serial-h.serial <= uint64(len(h.redo)):
		for _, c := range h.redo[:serial-h.serial] {
			h.recent.Push(c)
		}
		h.redo = slices.Delete(h.redo, 0, int(serial-h.serial))
	default:
		h.reset()
	}
	h.serial = serial
}

func (h *history) reset() { h.redo, h.recent, h.reached = nil, queue.FIFO[streamed]{}, 0 }

// redoing reports whether undone ticks are still to be run again. A game that has stopped ticking, as on a loading
// screen, is not waited for.
func (h *history) redoing(tick uint64, now time.Duration) bool {
	if len(h.redo) == 0 && tick >= h.reached {
		return false
	}
	if h.waitTick != tick {
		h.waitTick, h.waitStart = tick, now
	}
	if now-h.waitStart > redoPatience {
		h.reset()
		return false
	}
	return true
}

// redoCommits repeats the undone commits that came before the next tick, except where the game has since put something.
func (s *Streamer) redoCommits() error {
	h := &s.history
	s.meter.begin(0)
	for len(h.redo) > 0 && h.redo[0].tick <= s.root.Owners().Now() {
		c := h.redo[0]
		h.redo[0], h.redo = streamed{}, h.redo[1:]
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

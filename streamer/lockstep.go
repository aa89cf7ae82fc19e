package streamer

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// In lockstep, each tick is one frame of streaming, and nothing that depends on time or budgets reaches the root.
// A load is due a fixed number of frames after it is first asked for, a retirement at once, and those of one frame
// are committed in the order of their ids.

func compareIDs(a, b landblock.Square) int {
	return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X))
}

// BeforeTick makes the commits that belong to the next tick: in lockstep all of them, and after a restore those that
// were undone. It reports false if the tick must wait for a landblock. A terrane.World calls it before each tick.
func (s *Streamer) BeforeTick() (bool, error) {
	if s.config.Lockstep == 0 && len(s.history.redo) == 0 {
		return true, nil
	}
	if err := s.enter(guard.Update); errors.Is(err, collision.ErrClosed) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	defer s.guard.Leave()
	if s.config.Lockstep == 0 {
		return true, s.redoCommits()
	}
	s.meter.begin(math.MaxInt64 / 8)
	if s.stats.Waiting = !s.gatherDue(); s.stats.Waiting {
		return false, nil
	}
	s.stats.Frames++
	for _, e := range s.due {
		if j := e.job; j != nil && e.due == s.stats.Frames {
			if !s.accepts(j) {
				s.setDue(e, s.stats.Frames+1)
				continue
			}
			s.advance(j, ended)
			e.stale, e.failures, e.due = false, 0, 0
			if err := s.commitNow(e, j.content); err != nil {
				return false, err
			}
		}
	}
	s.watch.check()
	s.watch.follow()
	s.startLoads()
	for {
		if more, err := s.retireNext(); !more || err != nil {
			return err == nil, err
		}
	}
}

// gatherDue lists the loads of the next frame, and reports whether they have all finished.
func (t *table) gatherDue() bool {
	t.retryFailures()
	t.collect()
	t.due = t.due[:0]
	t.scheduled = slices.DeleteFunc(t.scheduled, func(e *entry) bool {
		if e.due == t.stats.Frames+1 {
			t.due = append(t.due, e)
		}
		e.listed = e.due != 0
		return !e.listed
	})
	slices.SortFunc(t.due, func(a, b *entry) int { return compareIDs(a.id, b.id) })
	return !slices.ContainsFunc(t.due, func(e *entry) bool { return e.job == nil || e.job.stage != deferred })
}

func (t *table) setDue(e *entry, frame uint64) {
	if e.due = frame; !e.listed && frame != 0 {
		e.listed, t.scheduled = true, append(t.scheduled, e)
	}
}

// commitNow publishes content from the source, whatever the budget.
func (s *Streamer) commitNow(e *entry, c content) error {
	record, err := s.Overlays().composeNow(c.record)
	if err != nil {
		return err
	}
	c = c.with(record)
	if err := s.immediate.Admit(s.root, c.record); err != nil {
		return err
	}
	work, err := s.immediate.Finish()
	if err == nil {
		s.committed(e, c, work, s.meter.chargeTo(s.space.OutID(e.id), Committing, stageCost))
	}
	return err
}

package streamer

import (
	"math"
	"time"

	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer/internal/queue"
)

const (
	urgentLane = iota
	normalLane
)

// maxRestarts is how often edits may make a seal start again. It is then finished whatever the budget, since an edit in
// every frame would otherwise keep it from ever ending.
const maxRestarts = 3

// lane publishes finished loads one after another. A seal may take it several frames.
type lane struct {
	finished    queue.FIFO[*job]
	current     *job
	publication staging.Publication
	spent       time.Duration // on current
}

// publish spends the frame. A teleport's destination goes first, with three quarters of it. Then the other loads
// and the retirements take turns, and the destination gets any time that they leave.
func (s *Streamer) publish() error {
	for _, turn := range [...]struct{ lane, quarters int }{{urgentLane, 3}, {normalLane, 4}, {urgentLane, 4}} {
		for more, first := true, true; more && (s.meter.HasTime(turn.quarters) || first && s.meter.Loads == 0); first = false {
			var err error
			if more, err = s.publishSome(&s.lanes[turn.lane], turn.quarters); err != nil {
				return err
			}
			if turn.lane == normalLane {
				retired, err := s.retireNext()
				if err != nil {
					return err
				}
				more = more || retired
			}
		}
	}
	return nil
}

// publishSome takes a lane one step on, and reports whether it had one to take.
func (s *Streamer) publishSome(l *lane, quarters int) (bool, error) {
	if j := l.current; j != nil && l.publication.State() == staging.Superseded {
		s.cancelJob(j.entry)
		s.review(j.entry)
	}
	if l.current == nil {
		if admitted, err := s.admitNext(l, quarters); !admitted || l.current == nil {
			return admitted, err
		}
	}
	s.changed()
	if err := s.recompose(l); err != nil || l.current == nil {
		return err == nil, err
	}
	before := l.publication.Progress().Units
	units := sealBatch
	if l.current.restarts == maxRestarts {
		units = math.MaxInt
	}
	sealed, err := l.publication.Seal(units)
	l.spent += s.meter.chargeTo(l.current.ID, Sealing, unitCost*time.Duration(l.publication.Progress().Units-before))
	if !sealed {
		return err == nil, err
	}
	if !s.accepts(l.current) {
		return true, nil
	}
	work, err := l.publication.Commit()
	if err != nil {
		return false, err
	}
	j := l.current
	l.current = nil
	s.advance(j, ended)
	j.entry.stale, j.entry.failures = false, 0
	s.committed(j.entry, j.content, work, l.spent+s.meter.chargeTo(j.ID, Committing, stageCost))
	j.entry.last.Loading, j.entry.last.Deferred = max(0, j.finishedAt-j.askedAt), s.now-j.finishedAt
	return true, nil
}

// admitNext takes up the next finished load, and reports whether there was one that the budget allowed.
func (s *Streamer) admitNext(l *lane, quarters int) (bool, error) {
	for waiting := l.finished.Items(); len(waiting) > 0; waiting = l.finished.Items() {
		j := waiting[0]
		if j.entry.job != j || !s.composeOrFail(j) {
			l.finished.Pop()
			continue
		}
		bytes := s.memory.Growth(j.bytes, j.shapes)
		if !s.meter.Admits(bytes, quarters, s.config.Budget.Completions, s.config.Budget.Bytes) {
			break
		}
		room, err := s.makeRoom(j.entry, bytes-j.entry.resident.bytes, quarters)
		if room == notYet {
			return false, err
		}
		if room == fits && j.entry.job == j {
			err = l.publication.Admit(s.root, j.record)
		}
		if err != nil {
			return false, err
		}
		l.finished.Pop()
		s.meter.Loads++
		if j.entry.job != j {
			return true, nil
		}
		if room == fits {
			l.current = j
			s.advance(j, publishing)
			s.meter.Bytes += bytes
		} else {
			s.advance(j, ended)
			s.starve(j.entry, bytes)
		}
		l.spent = s.meter.chargeTo(j.ID, Admitting, stageCost)
		return true, nil
	}
	return false, nil
}

// retireNext unloads the next landblock that is not kept, and reports whether there was one.
func (s *Streamer) retireNext() (bool, error) {
	if s.watch.pinning > 0 {
		return false, nil // the next may be one that a new pin is about to claim
	}
	e, ok := s.retirements.Pop()
	if !ok {
		return false, nil
	}
	e.retiring = false
	if _, keep := e.detail(); keep > 0 || e.resident.record == nil {
		s.review(e)
		return true, nil
	}
	err := s.retire(e)
	if err != nil {
		s.review(e)
	}
	return true, err
}

// retire unloads a landblock now.
func (s *Streamer) retire(e *entry) error {
	if e.job != nil {
		s.cancelJob(e)
	}
	if err := s.immediate.Retire(s.root, s.space.OutID(e.id)); err != nil {
		return err
	}
	work, err := s.immediate.Finish()
	if err == nil {
		e.put, e.stale = false, false
		s.committed(e, content{}, work, s.meter.chargeTo(s.space.OutID(e.id), Committing, stageCost+unitCost*time.Duration(work.Units)))
	}
	return err
}

// committed records a commit that the streamer made, and not the game.
func (s *Streamer) committed(e *entry, now content, work staging.Result, spent time.Duration) {
	s.book(e, now, work, spent)
	s.history.add(s.root.Owners().Now(), e.id, e.resident)
	s.review(e)
	e.Urgent = e.Urgent && e.job != nil
}

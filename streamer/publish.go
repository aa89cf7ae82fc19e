package streamer

import (
	"time"

	"github.com/terrane/terrane/staging"
)

const (
	urgentLane = iota
	normalLane
)

// lane publishes finished loads one after another. A seal may take it several frames.
type lane struct {
	finished    fifo[*job]
	current     *job
	publication staging.Publication
	spent       time.Duration // on current
}

// publisher is the work that waits for the frame's budget.
type publisher struct {
	lanes       [2]lane
	retirements fifo[*entry]
	// immediate is for what is sealed and committed in one go.
	immediate staging.Publication
	collected []*job
}

// publish spends the frame. A teleport's destination goes first, with three quarters of it. The rest is shared
// by the other loads and the retirements, and what they leave goes back.
func (s *Streamer) publish() error {
	for _, turn := range [...]struct{ lane, quarters int }{{urgentLane, 3}, {normalLane, 4}, {urgentLane, 4}} {
		for more, first := true, true; more && (s.meter.hasTime(turn.quarters) || first && s.meter.completions == 0); first = false {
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
	sealed, err := l.publication.Seal(sealBatch)
	l.spent += s.meter.chargeTo(l.current.id, Sealing, unitCost*time.Duration(l.publication.Progress().Units-before))
	if !sealed {
		return err == nil, err
	}
	work, err := l.publication.Commit()
	if err != nil {
		return false, err
	}
	j := l.current
	l.current = nil
	s.advance(j, ended)
	j.entry.stale, j.entry.failures = false, 0
	s.committed(j.entry, j.content, work, l.spent+s.meter.chargeTo(j.id, Committing, stageCost))
	j.entry.last.Loading, j.entry.last.Deferred = max(0, j.finishedAt-j.askedAt), s.now-j.finishedAt
	return true, nil
}

// admitNext takes up the next finished load, and reports whether there was one that the budget allowed.
func (s *Streamer) admitNext(l *lane, quarters int) (bool, error) {
	for waiting := l.finished.waiting(); len(waiting) > 0; waiting = l.finished.waiting() {
		j := waiting[0]
		if j.entry.job != j {
			l.finished.pop()
			continue
		}
		if !s.composeJob(j) {
			continue
		}
		bytes := s.growth(&j.content)
		if !s.meter.mayAdopt(&s.config.Budget, quarters, bytes) {
			break
		}
		room, err := s.makeRoom(j.entry, bytes-j.entry.resident.bytes)
		if room && j.entry.job == j {
			err = l.publication.Admit(s.root, j.record)
		}
		if err != nil {
			return false, err
		}
		l.finished.pop()
		s.meter.completions++
		if j.entry.job != j {
			return true, nil
		}
		if room {
			l.current = j
			s.advance(j, publishing)
			s.meter.bytes += bytes
		} else {
			s.advance(j, ended)
			s.starve(j.entry, bytes)
		}
		l.spent = s.meter.chargeTo(j.id, Admitting, stageCost)
		return true, nil
	}
	return false, nil
}

// retireNext unloads the next landblock that is not kept, and reports whether there was one.
func (s *Streamer) retireNext() (bool, error) {
	e, ok := s.retirements.pop()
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

// committed follows up one of the streamer's own commits.
func (s *Streamer) committed(e *entry, now content, work staging.Result, spent time.Duration) {
	s.book(e, now, work, spent)
	s.remember(e)
	s.review(e)
	e.urgent = e.urgent && e.job != nil
}

// book brings the books up to date with a commit, and reports it.
func (s *Streamer) book(e *entry, now content, work staging.Result, spent time.Duration) {
	event := Event{
		Kind: Loaded, ID: s.space.OutID(e.id), Detail: now.record.Detail(), Was: e.resident.record.Detail(),
		Payload: now.payload, OldPayload: e.resident.payload, Work: work, Time: spent,
	}
	if now.record == nil {
		event.Kind = Unloaded
	}
	s.gathering = append(s.gathering, event)
	s.stats.SealedLeaves += uint64(work.Visited)
	s.stats.AppliedLeaves += uint64(work.Installed + work.Removed)
	s.stats.Refloods += uint64(work.Reflooded)
	s.account(&now, 1)
	s.account(&e.resident, -1)
	e.resident, e.last, e.err = now, CommitCost{Frame: s.stats.Frames, Work: work, Time: spent}, nil
}

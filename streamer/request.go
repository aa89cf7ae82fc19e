package streamer

import (
	"context"
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
)

// request starts a load for an entry that has none.
func (s *Streamer) request(e *entry, detail landblock.Detail) {
	s.changed()
	s.order++
	e.job = &job{id: s.space.OutID(e.id), entry: e, repeatable: !s.reloaded[e.id], askedAt: s.now}
	e.job.ticket = ticket{detail: detail, rank: e.rank, urgent: e.urgent, order: s.order}
	s.tally(e.job, 1)
	s.loader.push(e.job, e.rank, e.urgent)
}

// requeue moves an entry's load in the queue if the entry has become more pressing, or less.
func (s *Streamer) requeue(e *entry) {
	if j := e.job; j != nil && j.stage == loading && (e.rank != j.rank || e.urgent != j.urgent) {
		s.order++
		j.rank, j.urgent, j.order = e.rank, e.urgent, s.order
		s.loader.push(j, e.rank, e.urgent)
	}
}

// tally adds a job to the counter of its stage, or takes it away.
func (s *Streamer) tally(j *job, n int) {
	switch {
	case j.stage == deferred:
		s.stats.DeferredCompletions += n
		s.stats.DeferredBytes += int64(n) * j.adopts
	case j.stage != loading:
	case j.detail == landblock.Near:
		s.stats.NearBacklog += n
	default:
		s.stats.FarBacklog += n
	}
}

func (s *Streamer) advance(j *job, stage jobStage) {
	s.changed()
	s.tally(j, -1)
	j.stage = stage
	s.tally(j, 1)
	if stage == ended {
		j.entry.job = nil
	}
}

// cancelJob drops an entry's load, however far it has got.
func (s *Streamer) cancelJob(e *entry) {
	j := e.job
	if j.stage == loading {
		s.loader.cancel(j)
	}
	for i := range s.lanes {
		if l := &s.lanes[i]; l.current == j {
			l.current = nil
			_ = l.publication.Cancel() // it fails only on misuse of the root, which the next admission reports
		}
	}
	s.advance(j, ended)
}

// collect takes in the loads that have finished or run out of time. In synchronous mode it runs them.
func (s *Streamer) collect() {
	l := s.loader
	if l == nil || s.stats.NearBacklog+s.stats.FarBacklog == 0 && l.outstanding.Load() == 0 {
		return
	}
	limit := s.config.Budget.Completions
	if s.config.Lockstep > 0 {
		limit = math.MaxInt32 / framesAhead // whatever is due must be loaded, however much that is
	}
	if s.config.Synchronous {
		for n := limit - s.stats.DeferredCompletions; n > 0; n-- {
			j := l.queue.pop()
			if j == nil {
				break
			}
			l.runNow(j)
			s.receive(j)
		}
		return
	}
	var late []*job
	s.collected, late = l.collect(s.collected[:0], nil, s.stats.DeferredCompletions, limit)
	for _, j := range late {
		// The entry may have been forgotten since, so count the stuck goroutine on the present one.
		s.entry(j.entry.id).hung++
		if e := j.entry; e.job == j {
			s.advance(j, ended)
			s.fail(e, fmt.Errorf("landblock %v: no answer in %v: %w", j.id, s.config.LoadTimeout, context.DeadlineExceeded))
		}
	}
	for _, j := range s.collected {
		if j.late {
			e := s.entries[j.entry.id]
			e.hung--
			s.review(e)
		}
		s.receive(j)
	}
	clear(s.collected)
}

func (s *Streamer) receive(j *job) {
	switch e := j.entry; {
	case e.job != j:
	case j.err != nil:
		s.advance(j, ended)
		s.fail(e, j.err)
	default:
		s.advance(j, deferred)
		s.order++
		if j.finishedAt, j.order = s.now, s.order; s.config.Lockstep > 0 {
			return
		}
		if j.urgent {
			s.lanes[urgentLane].finished.push(j)
		} else {
			s.lanes[normalLane].finished.push(j)
		}
	}
}

package streamer

import (
	"context"
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/loader"
)

// Workers rest while this many frames' worth of finished loads wait to be published.
const framesAhead = 4

// request starts a load for an entry that has none.
func (t *table) request(e *entry, detail landblock.Detail) {
	t.changed()
	t.order++
	j := t.newJob(e, jobState{detail: detail, rank: e.Rank, urgent: e.Urgent, order: t.order})
	t.loader.Push(&j.Job, e.Rank, e.Urgent)
}

// startLoads starts what has been requested since the loader last looked.
func (t *table) startLoads() {
	if t.loader != nil {
		t.loader.Start()
	}
}

// requeue moves an entry's load in the queue if the entry has a new rank or urgency.
func (t *table) requeue(e *entry) {
	if j := e.job; j != nil && j.stage == loading && (e.Rank != j.rank || e.Urgent != j.urgent) {
		t.order++
		j.rank, j.urgent, j.order = e.Rank, e.Urgent, t.order
		t.loader.Push(&j.Job, e.Rank, e.Urgent)
	}
}

// tally adds a job to the counter of its stage, or takes it away.
func (t *table) tally(j *job, n int) {
	switch {
	case j.stage == deferred:
		t.stats.DeferredCompletions += n
		t.stats.DeferredBytes += int64(n) * j.size
	case j.stage != loading:
	case j.detail == landblock.Near:
		t.stats.NearBacklog += n
	default:
		t.stats.FarBacklog += n
	}
}

func (t *table) advance(j *job, stage jobStage) {
	t.changed()
	t.tally(j, -1)
	j.stage = stage
	t.tally(j, 1)
	if stage == ended {
		j.entry.job = nil
	}
}

// cancelJob drops an entry's load, however far it has got.
func (t *table) cancelJob(e *entry) {
	j := e.job
	if j.stage == loading {
		t.loader.Cancel(&j.Job)
	}
	for i := range t.lanes {
		if l := &t.lanes[i]; l.current == j {
			l.current = nil
			_ = l.publication.Cancel() // it fails only on misuse of the root, which the next admission reports
		}
	}
	t.advance(j, ended)
}

// collect takes in the loads that have finished or run out of time. In synchronous mode it runs them.
func (t *table) collect() {
	l := t.loader
	if l == nil || t.stats.NearBacklog+t.stats.FarBacklog == 0 && l.Idle() {
		return
	}
	limit := t.config.Budget.Completions
	if t.config.Lockstep > 0 {
		limit = math.MaxInt32 / framesAhead // whatever is due must be loaded, however much that is
	}
	if t.config.Synchronous {
		for n := limit - t.stats.DeferredCompletions; n > 0; n-- {
			j := l.RunNext()
			if j == nil {
				break
			}
			t.receive(j.Task)
		}
		return
	}
	var late []*loader.Job[*job]
	t.collected, late = l.Collect(t.collected[:0], nil, framesAhead*limit-t.stats.DeferredCompletions)
	for _, j := range late {
		j := j.Task
		// The entry may have been forgotten since, so count the stuck goroutine on the present one.
		present := t.entry(j.entry.id)
		present.hung++
		t.file(present)
		if e := j.entry; e.job == j {
			t.advance(j, ended)
			t.fail(e, fmt.Errorf("landblock %v: no answer in %v: %w", j.ID, t.config.LoadTimeout, context.DeadlineExceeded))
		}
	}
	for _, j := range t.collected {
		j := j.Task
		if j.Late {
			e := t.entries[j.entry.id]
			e.hung--
			t.review(e)
		}
		t.receive(j)
	}
	clear(t.collected)
}

func (t *table) receive(j *job) {
	switch e := j.entry; {
	case e.job != j:
	case j.Err != nil:
		t.advance(j, ended)
		t.fail(e, j.Err)
	default:
		t.advance(j, deferred)
		t.order++
		if j.finishedAt, j.order = t.now, t.order; t.config.Lockstep > 0 {
			return
		}
		if j.urgent {
			t.lanes[urgentLane].finished.Push(j)
		} else {
			t.lanes[normalLane].finished.Push(j)
		}
	}
}

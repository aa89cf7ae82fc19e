package streamer

import (
	"context"
	"fmt"
	"time"

	"github.com/terrane/terrane/landblock"
)

// ticket is what the update thread knows of a load. Workers read only its detail, which never changes.
type ticket struct {
	detail landblock.Detail `wire:"detail"`
	rank   uint8            `wire:"rank"`
	urgent bool             `wire:"urgent"`
	stage  jobStage         `wire:"stage"`
	// order is when it was last queued, or finished.
	order      uint64        `wire:"order"`
	finishedAt time.Duration `wire:"finishedAt"`
}

// job is one load.
type job struct {
	id landblock.ID
	ticket
	entry *entry
	// repeatable is true if the source would give the same again, so a recording need not keep it.
	repeatable bool
	askedAt    time.Duration
	wasSealing bool // when the snapshot that brought it back was taken

	// These are under the loader's lock.
	moves                int // within the queue
	taken, stalled, late bool
	started              time.Time
	ctx                  context.Context
	cancel               context.CancelFunc

	// These are the worker's until it is done.
	content
	adopts int64 // bytes, with the shapes
	// composed is the overlays that the content has.
	composed *Overlays
	err      error
}

type jobStage uint8

const (
	loading jobStage = iota
	deferred
	publishing
	ended
)

// run loads and prepares. It turns a panic in the source into an error.
func (j *job) run(l *loader) {
	defer func() {
		if p := recover(); p != nil {
			j.err = fmt.Errorf("landblock %v: the source panicked: %v", j.id, p)
		}
	}()
	record, payload, err := l.residency.Load(j.ctx, l.source, j.id, j.detail, j.repeatable)
	if j.err = err; err != nil {
		return
	}
	j.content = contentOf(record, payload)
	if payload == nil && record.Far() == record {
		j.asked = landblock.Far // there would be nothing to gain by loading it again for the far ring
	} else {
		j.asked = j.detail
	}
	j.err = j.compose(l.overlays.Load())
	j.adopts = j.bytes
	for _, s := range j.shapes {
		j.adopts += int64(s.Bytes())
	}
}

func contentOf(record *landblock.Record, payload any) content {
	return content{record, record.Detail(), record.Shapes(), int64(record.Bytes()), payload}
}

// jobQueue gives out jobs by rank. While there are both, three of every four are urgent ones.
type jobQueue struct {
	// Urgent jobs are in the first half. A job that has moved is skipped where it was.
	places [2 * (lastRank + 1)]fifo[queued]
	first  [2]int // no job of each half has a lower rank
	given  int
}

type queued struct {
	*job
	move int
}

func (q *jobQueue) push(j *job, rank uint8, urgent bool) {
	half := 1
	if urgent {
		half = 0
	}
	j.moves++
	q.first[half] = min(q.first[half], int(rank))
	q.places[half*(lastRank+1)+int(rank)].push(queued{j, j.moves})
}

func (q *jobQueue) pop() *job {
	order := [2]int{0, 1}
	if q.given%4 == 3 {
		order = [2]int{1, 0}
	}
	for _, half := range order {
		for ; q.first[half] <= lastRank; q.first[half]++ {
			place := half*(lastRank+1) + q.first[half]
			for j, ok := q.places[place].pop(); ok; j, ok = q.places[place].pop() {
				if !j.taken && j.move == j.moves {
					j.taken = true
					q.given++
					return j.job
				}
			}
		}
	}
	return nil
}

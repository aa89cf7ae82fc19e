package streamer

import (
	"context"
	"fmt"
	"time"

	"github.com/terrane/terrane/landblock"
)

// job is one load.
type job struct {
	id     landblock.ID
	detail landblock.Detail

	// These belong to the update thread.
	entry      *entry
	rank       uint8
	urgent     bool
	stage      jobStage
	finishedAt time.Duration

	// These are under the loader's lock.
	place                int // in the queue
	taken, stalled, late bool
	started              time.Time
	ctx                  context.Context
	cancel               context.CancelFunc

	// These are the worker's until it is done.
	content
	adopts int64 // bytes, with the shapes
	err    error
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
	c := landblock.Content{Bare: true}
	if low, high := l.scene.Heights(l.scene.Space.InID(j.id.I, j.id.J)); low <= high {
		var err error
		if c, err = l.source.Load(j.ctx, j.id, j.detail); err != nil {
			j.err = fmt.Errorf("landblock %v: %w", j.id, err)
			return
		}
	}
	prepare := landblock.Prepare
	if j.detail == landblock.Far {
		prepare = landblock.PrepareFar
	}
	record, err := prepare(l.grid, j.id, c)
	if j.err = err; err != nil {
		return
	}
	j.content = contentOf(record, c.Payload)
	if c.Payload == nil && record.Far() == record {
		j.asked = landblock.Far // there would be nothing to gain by loading it again for the far ring
	} else {
		j.asked = j.detail
	}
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
	places [2 * (lastRank + 1)]fifo[*job]
	first  [2]int // no job of each half has a lower rank
	given  int
}

func (q *jobQueue) push(j *job, rank uint8, urgent bool) {
	half := 1
	if urgent {
		half = 0
	}
	j.place, q.first[half] = half*(lastRank+1)+int(rank), min(q.first[half], int(rank))
	q.places[j.place].push(j)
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
				if !j.taken && j.place == place {
					j.taken = true
					q.given++
					return j
				}
			}
		}
	}
	return nil
}

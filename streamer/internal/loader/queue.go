package loader

import (
	"math"

	"github.com/terrane/terrane/streamer/internal/queue"
)

// jobQueue gives out jobs by rank, and those of one rank in the order in which they came.
type jobQueue[T any] struct {
	// ranks has the urgent jobs, and then the others. A job that has moved is skipped where it was.
	ranks [2][math.MaxUint8 + 1]queue.FIFO[queued[T]]
	first [2]int // no job of each kind has a lower rank
}

type queued[T any] struct {
	*Job[T]
	move int
}

func (q *jobQueue[T]) push(j *Job[T], rank uint8, urgent bool) {
	kind := 1
	if urgent {
		kind = 0
	}
	j.moves++
	q.first[kind] = min(q.first[kind], int(rank))
	q.ranks[kind][rank].Push(queued[T]{j, j.moves})
}

// pop returns the next job, or nil. While there are both kinds, three turns of every four go to urgent jobs.
func (q *jobQueue[T]) pop(turn *int) *Job[T] {
	order := [2]int{0, 1}
	if *turn%4 == 3 {
		order = [2]int{1, 0}
	}
	for _, kind := range order {
		for ; q.first[kind] <= math.MaxUint8; q.first[kind]++ {
			jobs := &q.ranks[kind][q.first[kind]]
			for j, ok := jobs.Pop(); ok; j, ok = jobs.Pop() {
				if !j.taken && j.move == j.moves {
					j.taken = true
					*turn++
					return j.Job
				}
			}
		}
	}
	return nil
}

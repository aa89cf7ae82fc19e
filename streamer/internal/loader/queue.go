package loader

import "math"

// jobQueue gives out jobs by rank, and those of one rank in the order in which they came. The jobs are their own
// links, so one that moves or is cancelled leaves nothing behind.
type jobQueue[T any] struct {
	// ranks has the urgent jobs, and then the others.
	ranks [2][math.MaxUint8 + 1]jobList[T]
	first [2]int // no job of each kind has a lower rank
	count int
}

type jobList[T any] struct{ head, tail *Job[T] }

type links[T any] struct {
	list           *jobList[T] // nil unless the job is queued
	previous, next *Job[T]
}

func (q *jobQueue[T]) push(j *Job[T], rank uint8, urgent bool) {
	q.remove(j)
	kind := 1
	if urgent {
		kind = 0
	}
	q.first[kind] = min(q.first[kind], int(rank))
	list := &q.ranks[kind][rank]
	j.links = links[T]{list: list, previous: list.tail}
	if list.tail == nil {
		list.head = j
	} else {
		list.tail.next = j
	}
	list.tail = j
	q.count++
}

// remove takes a job out of the queue, if it is there.
func (q *jobQueue[T]) remove(j *Job[T]) {
	if j.list == nil {
		return
	}
	if j.previous == nil {
		j.list.head = j.next
	} else {
		j.previous.next = j.next
	}
	if j.next == nil {
		j.list.tail = j.previous
	} else {
		j.next.previous = j.previous
	}
	j.links = links[T]{}
	q.count--
}

// pop returns the next job, or nil. While there are both kinds, three turns of every four go to urgent jobs.
func (q *jobQueue[T]) pop(turn *int) *Job[T] {
	order := [2]int{0, 1}
	if *turn%4 == 3 {
		order = [2]int{1, 0}
	}
	for _, kind := range order {
		for ; q.first[kind] <= math.MaxUint8; q.first[kind]++ {
			if j := q.ranks[kind][q.first[kind]].head; j != nil {
				q.remove(j)
				j.taken = true
				*turn++
				return j
			}
		}
	}
	return nil
}

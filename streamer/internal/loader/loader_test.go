package loader

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type task func(context.Context)

func (run task) Fetch(ctx context.Context) error { run(ctx); return ctx.Err() }

func (task) Prepare() error { return nil }

func open(t *testing.T, workers int, timeout time.Duration) *Loader[task] {
	l := New[task](workers, 1000, timeout)
	t.Cleanup(func() { assert.NoError(t, l.Close()) })
	return l
}

// collectUntil collects until something holds. The deadline only stops a hang.
func collectUntil(t *testing.T, l *Loader[task], holds func(done, late []*Job[task]) bool) (done, late []*Job[task]) {
	for deadline := time.Now().Add(time.Minute); !holds(done, late); time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline))
		done, late = l.Collect(done, late, 1000)
	}
	return done, late
}

func TestJobsGoByRankAndUrgentOnesGetThreeTurnsInFour(t *testing.T) {
	l, order := open(t, 0, time.Minute), ""
	push := func(name string, rank uint8, urgent bool) *Job[task] {
		j := &Job[task]{Task: func(context.Context) { order += name }}
		l.Push(j, rank, urgent)
		return j
	}
	push("b", 2, false)
	push("c", 2, false)
	l.Push(push("a", 9, false), 1, false)
	l.Cancel(push("x", 0, false))
	for i, name := range []string{"D", "C", "B", "A"} {
		push(name, uint8(20-i), true)
	}
	for j := l.RunNext(); j != nil; j = l.RunNext() {
		assert.True(t, l.Started(j))
	}
	assert.Equal(t, "ABCaDbc", order)
}

func TestALoadThatPanicsExitsOrHangsHoldsUpNoOther(t *testing.T) {
	l, release := open(t, 1, time.Second/2), make(chan struct{})
	defer close(release)
	jobs := []*Job[task]{
		{Task: func(context.Context) { panic("oops") }}, {Task: func(context.Context) { runtime.Goexit() }},
		{Task: func(context.Context) { <-release }}, {Task: func(context.Context) {}},
	}
	for _, j := range jobs {
		l.Push(j, 0, false)
	}
	_, late := collectUntil(t, l, func(done, _ []*Job[task]) bool { return len(done) == 3 && jobs[2].Late })
	assert.ErrorContains(t, jobs[0].Err, "panicked: oops")
	assert.ErrorContains(t, jobs[1].Err, "ended its goroutine")
	assert.Contains(t, late, jobs[2])
	assert.False(t, l.Idle())
}

func TestTheRetryDelayDoublesToHalfAMinute(t *testing.T) {
	assert.Equal(t, []time.Duration{time.Second / 4, time.Second, 30 * time.Second}, []time.Duration{RetryDelay(0), RetryDelay(2), RetryDelay(99)})
}

func TestACancelledJobLeavesTheQueue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, jobs := New[task](0, 1000, time.Minute), make([]Job[task], 6)
		type place struct {
			job  *Job[task]
			rank uint8
		}
		var want []place
		for range 20 {
			j := &jobs[rapid.IntRange(0, len(jobs)-1).Draw(t, "job")]
			want = slices.DeleteFunc(want, func(p place) bool { return p.job == j })
			if rank := rapid.Uint8Range(0, 3).Draw(t, "rank"); rank == 3 {
				l.Cancel(j)
			} else if !j.taken {
				l.Push(j, rank, false)
				want = append(want, place{j, rank})
			}
			require.Equal(t, len(want), l.queue.count)
		}
		slices.SortStableFunc(want, func(a, b place) int { return int(a.rank) - int(b.rank) })
		for _, p := range want {
			require.Same(t, p.job, l.queue.pop(&l.Turn))
		}
		require.Nil(t, l.queue.pop(&l.Turn))
	})
}

func TestLoadsThatWaitOverlapAndLoadsThatComputeDoNot(t *testing.T) {
	assert.Equal(t, 2, pressure{fetching: 2, slow: 2, busy: 2, cpus: 3}.limit(2))
	assert.Equal(t, 4, pressure{fetching: 4, slow: 4, stuck: 4, busy: 4, cpus: 3}.limit(2))
	assert.Equal(t, 2, pressure{fetching: 1, slow: 1, busy: 3, cpus: 8}.limit(1), "the game's goroutines hide the wait")

	l, release := open(t, 1, time.Minute), make(chan struct{})
	defer close(release)
	var waiting atomic.Int32
	for range 2 * MaxLoads {
		l.Push(&Job[task]{Task: func(context.Context) { waiting.Add(1); <-release }}, 0, false)
	}
	collectUntil(t, l, func(_, _ []*Job[task]) bool { return waiting.Load() >= MaxLoads })
	l.Collect(nil, nil, 1000)
	assert.Len(t, l.running, MaxLoads)
}

func TestLoadsThatIgnoreTheirContextAreBoundedAndThenFailTheRest(t *testing.T) {
	l, release := open(t, MaxLoads, time.Nanosecond), make(chan struct{})
	for range maxAbandoned + 2*MaxLoads {
		l.Push(&Job[task]{Task: func(context.Context) { <-release }}, 0, false)
	}
	done, _ := collectUntil(t, l, func(done, _ []*Job[task]) bool { return len(done) > 0 })
	assert.ErrorContains(t, done[0].Err, "ignore their context")
	assert.LessOrEqual(t, len(l.running), maxAbandoned+MaxLoads)
	close(release)

	collectUntil(t, l, func(_, _ []*Job[task]) bool { return l.Idle() })
	ran := make(chan struct{})
	l.Push(&Job[task]{Task: func(context.Context) { close(ran) }}, 0, false)
	l.Start()
	<-ran
}

package loader

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type task = func(context.Context)

func open(t *testing.T, workers int, timeout time.Duration) *Loader[task] {
	l := New(func(ctx context.Context, run task) error { run(ctx); return ctx.Err() }, workers, 1000, timeout)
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
	l, release := open(t, 1, 200*time.Millisecond), make(chan struct{})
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

package soak

import "time"

// lap is where the time of one frame went.
type lap struct {
	// The thread ran for cpu, of which game was in EachFrame. It slept, or waited for a lock or I/O, for blocked. It
	// could have run, but had no core, for queued.
	cpu, game, blocked, queued time.Duration
}

// scheduling is what the system has counted for a thread.
type scheduling struct {
	queued time.Duration
	// sleeps is how often the thread gave up its core of its own accord.
	sleeps int64
	// known is false on a system that does not say.
	known bool
}

// stopwatch times frames on the thread that the goroutine is locked to.
type stopwatch struct {
	// testClock, if it is set, gives the CPU time, and then no other time passes.
	testClock func() time.Duration

	before    scheduling
	wallStart time.Time
	cpuStart  time.Duration
}

func (w *stopwatch) cpu() time.Duration {
	if w.testClock != nil {
		return w.testClock()
	}
	return threadTime()
}

// start and stop read the scheduler's counts outside the wall time, so that a wait for a core between two readings is
// never taken for being blocked.
func (w *stopwatch) start() {
	if w.testClock == nil {
		w.before, w.wallStart = threadScheduling(), time.Now()
	}
	w.cpuStart = w.cpu()
}

func (w *stopwatch) stop() lap {
	cpu := w.cpu() - w.cpuStart
	if w.testClock != nil {
		return lap{cpu: cpu}
	}
	wall := time.Since(w.wallStart)
	return splitTime(wall, cpu, w.before, threadScheduling())
}

// splitTime accounts for the part of a frame in which the thread did not run.
func splitTime(wall, cpu time.Duration, before, after scheduling) lap {
	absent := max(0, wall-cpu)
	switch {
	case !before.known || !after.known:
		return lap{cpu: cpu, blocked: absent}
	case after.sleeps == before.sleeps:
		// It never blocked. This also covers the time that a hypervisor took, which the run queue does not count.
		return lap{cpu: cpu, queued: absent}
	}
	queued := min(absent, after.queued-before.queued)
	return lap{cpu: cpu, blocked: absent - queued, queued: queued}
}

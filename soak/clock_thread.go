//go:build linux || darwin || freebsd

package soak

import (
	"time"

	"golang.org/x/sys/unix"
)

const clockName = "thread-cpu"

// threadTime returns the CPU time of the calling thread, to which the goroutine must be locked.
func threadTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) // it fails only for a clock that these systems all have
	return time.Duration(t.Nano())
}

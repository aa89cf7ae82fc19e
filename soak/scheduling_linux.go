package soak

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// threadScheduling reads the calling thread's counts. Some sandboxes have none.
func threadScheduling() (s scheduling) {
	var usage unix.Rusage
	text, err := os.ReadFile("/proc/thread-self/schedstat")
	if err != nil || unix.Getrusage(unix.RUSAGE_THREAD, &usage) != nil {
		return s
	}
	var running int64
	_, err = fmt.Sscan(string(text), &running, &s.queued) // both in ns
	s.sleeps, s.known = int64(usage.Nvcsw), err == nil    //nolint:unconvert // it has 32 bits on some CPUs
	return s
}

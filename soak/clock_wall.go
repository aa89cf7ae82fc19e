//go:build !(linux || darwin || freebsd)

package soak

import "time"

// Windows counts a thread's time in steps of 15.6 ms, which cannot measure a 2 ms budget, and wasm does not count
// it. The wall clock never reads less than the thread's would.
const clockName = "wall"

var clockStart = time.Now()

func threadTime() time.Duration { return time.Since(clockStart) }

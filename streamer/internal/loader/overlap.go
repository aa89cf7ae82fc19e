package loader

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// A source that waits for a disk or a network should be asked for many landblocks at once. One that computes should
// not, since its goroutines would take the CPUs from the game. The loader tells them apart by asking Go's scheduler
// how many goroutines want a CPU: any loads beyond that number must be waiting.

const (
	// A load that has been in the source for slowAfter may be waiting, though the game's own goroutines hide it.
	slowAfter = 5 * time.Millisecond
	// One that has been there for stuckAfter no longer holds up the others, whatever it is doing.
	stuckAfter = 250 * time.Millisecond
)

// pressure is what the loads and the CPUs are doing at one moment.
type pressure struct {
	// fetching counts the loads that are in the source. Some of them are slow, and some of those stuck.
	fetching, slow, stuck int
	// busy counts the goroutines that have or want a CPU, apart from the one that asks.
	busy, cpus int
}

// limit returns how many loads may run at once. Each that waits makes room for two, so the limit doubles with every
// frame for as long as they all wait.
func (p pressure) limit(workers int) int {
	waiting := max(0, p.fetching-p.busy)
	spareCPUs := max(0, p.cpus-1-p.busy)
	return min(MaxLoads, workers+2*waiting+min(p.slow, spareCPUs)+min(p.stuck, workers))
}

// scheduler reads the state of Go's scheduler.
type scheduler [2]metrics.Sample

func (s *scheduler) read(p *pressure) {
	s[0].Name, s[1].Name = "/sched/goroutines/running:goroutines", "/sched/goroutines/runnable:goroutines"
	metrics.Read(s[:])
	p.busy, p.cpus = max(0, int(s[0].Value.Uint64()+s[1].Value.Uint64())-1), runtime.GOMAXPROCS(0)
}

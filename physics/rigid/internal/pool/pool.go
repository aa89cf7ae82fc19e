// Package pool runs the loops of a step on several goroutines.
//
// Waking a goroutine costs about 20 µs, and a step has hundreds of short loops. So helpers are woken once, and
// spin between loops until the step ends. The caller works too and takes over what helpers have not claimed, so
// a helper that the system does not schedule delays nothing but the chunk it holds.
package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Job does the items from first up to end. worker is below [Pool.Size], and no two calls at once share it.
type Job func(worker, first, end int)

// spinsPerYield is how often an idle worker looks for work before it lets another goroutine run.
const spinsPerYield = 2000

// share is the chunks that one worker takes first, so that from loop to loop it meets the same data. The next is
// in the low half and the end in the high half. It fills a pair of cache lines.
type share struct {
	span atomic.Uint64
	_    [120]byte
}

// Pool is a caller and its helpers. Its methods belong to one goroutine.
type Pool struct {
	shares []share
	wake   chan struct{}
	exited sync.WaitGroup
	active atomic.Bool
	// These describe the current loop. A worker reads them only while it holds a chunk.
	job          Job
	items, grain int
	_            [64]byte
	unfinished   atomic.Int64
}

// New returns a pool of size workers, counting the caller. Below 2 it starts no goroutine.
func New(size int) *Pool {
	p := &Pool{shares: make([]share, max(size, 1))}
	if size > 1 {
		wake := make(chan struct{}, size-1)
		p.wake = wake
		for worker := 1; worker < size; worker++ {
			p.exited.Go(func() { p.help(worker, wake) })
		}
	}
	return p
}

// Size returns the number of workers.
func (p *Pool) Size() int { return len(p.shares) }

// Run calls job on chunks of grain items that together cover count, and returns when all are done.
func (p *Pool) Run(job Job, count, grain int) {
	if p.wake == nil || count <= grain {
		if count > 0 {
			job(0, 0, count)
		}
		return
	}
	chunks, size := (count+grain-1)/grain, len(p.shares)
	p.job, p.items, p.grain = job, count, grain
	p.unfinished.Store(int64(chunks))
	for w := range p.shares {
		p.shares[w].span.Store(uint64(chunks*(w+1)/size)<<32 | uint64(chunks*w/size))
	}
	if !p.active.Load() {
		p.active.Store(true)
		for len(p.wake) < cap(p.wake) {
			p.wake <- struct{}{}
		}
	}
	p.work(0)
	for spins := 1; p.unfinished.Load() != 0; spins++ {
		if spins%(16*spinsPerYield) == 0 {
			runtime.Gosched()
		}
	}
}

// Rest lets the helpers sleep until the next Run.
func (p *Pool) Rest() { p.active.Store(false) }

// Close ends the helpers. The pool still works, on the caller alone.
func (p *Pool) Close() {
	if p.wake != nil {
		p.Rest()
		close(p.wake)
		p.exited.Wait()
		p.wake = nil
	}
}

func (p *Pool) help(worker int, wake <-chan struct{}) {
	for range wake {
		for spins := 1; p.active.Load(); spins++ {
			if p.work(worker) {
				spins = 0
			} else if spins%spinsPerYield == 0 {
				runtime.Gosched()
			}
		}
	}
}

// work takes chunks from the front of the worker's own share, then from the back of the others'.
func (p *Pool) work(worker int) bool {
	done := int64(0)
	for i := range p.shares {
		span := &p.shares[(worker+i)%len(p.shares)].span
		for {
			old := span.Load()
			next, end := int(uint32(old)), int(old>>32)
			if next >= end {
				break
			}
			chunk, rest := next, old+1
			if i > 0 {
				chunk, rest = end-1, old-1<<32
			}
			if span.CompareAndSwap(old, rest) {
				p.job(worker, chunk*p.grain, min((chunk+1)*p.grain, p.items))
				done++
			}
		}
	}
	if done > 0 {
		p.unfinished.Add(-done)
	}
	return done > 0
}

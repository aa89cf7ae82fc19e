package nav

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/tile"
)

// batch is tiles that are built from one view, and published together. Snapshots share it, so it is built only once however often
// it is published.
type batch struct {
	jobs []job
	// view is nil once they are built.
	view *collision.Querier
	wet  bool
	// renews is true if the tiles were out of date, and inline if no goroutine builds them.
	renews, inline bool

	// taken counts the jobs that have been started, and finished those that are done. done is closed after the last.
	taken, finished atomic.Int64
	done            chan struct{}
	// built counts the jobs for which no tile at hand would do.
	built atomic.Uint64

	key, started uint64
	// waited is the last tick that found it unfinished.
	waited uint64
}

// job is one tile of a batch.
type job struct {
	mapID      uint64
	id         tile.ID
	agent      *build.Agent
	volumes    []*build.Volume
	was, built *tile.Tile
}

// readyAt reports whether a tick may publish the batch. A tick that is run again after a restore is told the same.
func (b *batch) readyAt(tick uint64) bool {
	select {
	case <-b.done:
		return tick > b.waited
	default:
		b.waited = max(b.waited, tick)
		return false
	}
}

// builders runs batches.
type builders struct {
	running sync.WaitGroup
	stopped atomic.Bool
	// idle has builders, whose scratch space is let go while nothing is being built.
	idle sync.Pool
}

func (w *builders) start(b *batch, workers int) {
	b.done = make(chan struct{})
	for i := 0; i < min(workers, len(b.jobs)) && !b.inline; i++ {
		w.running.Go(func() { w.work(b, math.MaxInt) })
	}
}

// work builds up to some of a batch's tiles.
func (w *builders) work(b *batch, most int) {
	builder, ok := w.idle.Get().(*build.Builder)
	if !ok {
		builder = new(build.Builder)
	}
	defer w.idle.Put(builder)
	for ; most > 0 && !w.stopped.Load(); most-- {
		i := int(b.taken.Add(1)) - 1
		if i >= len(b.jobs) {
			return
		}
		j, world := &b.jobs[i], b.view.Searcher()
		known := []*tile.Tile{j.was, bakedTile(world, j.agent, j.id), j.agent.Empty}
		j.built = builder.Tile(build.Job{Agent: j.agent, World: world, ID: j.id, Volumes: j.volumes, Water: b.wet}, known...)
		if !slices.Contains(known, j.built) {
			b.built.Add(1)
		}
		if j.was = nil; int(b.finished.Add(1)) == len(b.jobs) {
			b.view = nil
			close(b.done)
		}
	}
}

// await helps with a batch until it is done.
func (w *builders) await(ctx context.Context, b *batch) error {
	for int(b.taken.Load()) < len(b.jobs) && ctx.Err() == nil && !w.stopped.Load() {
		w.work(b, 1)
	}
	select {
	case <-b.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stop has the goroutines end after the tiles in hand, and waits for them.
func (w *builders) stop() {
	w.stopped.Store(true)
	w.running.Wait()
}

// keptTicks is how many ticks can be run again alike after a restore: just over two seconds', as for the streamer's commits.
const keptTicks = 128

// history has the batches of the last ticks, once the game has taken a snapshot. A tick that is run again starts the same one.
type history struct {
	on      bool
	batches []*batch
}

func (h *history) find(key uint64) *batch {
	if i := slices.IndexFunc(h.batches, func(b *batch) bool { return b.key == key }); i >= 0 {
		return h.batches[i]
	}
	return nil
}

func (h *history) keep(b *batch) {
	if h.on {
		h.batches = append(h.batches, b)
	}
}

// forgetBefore drops the batches that started too long before a tick, or after it.
func (h *history) forgetBefore(tick uint64) {
	h.batches = slices.DeleteFunc(h.batches, func(b *batch) bool { return b.started+keptTicks < tick || b.started > tick+keptTicks })
}

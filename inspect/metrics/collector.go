package metrics

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/terrane/terrane"
)

// Collector is a prometheus.Collector for one world at a time. Make one with [New]. It has no series until it has
// observed a frame. Observe belongs to the goroutine that updates the world, and any may call the rest.
type Collector struct {
	// These belong to Observe. earlier is the totals of the worlds before this one.
	world   *terrane.World
	earlier Totals
	census  census
	latest  sample

	exchange exchange
}

// sample is all that a scrape reports.
type sample struct {
	Stats
	frame, streaming histogram
}

// New returns a collector to register.
func New() *Collector {
	c := &Collector{exchange: exchange{reading: 1}}
	c.exchange.waiting.Store(2)
	return c
}

// Observe takes a world's figures. Call it after each Update, on the same goroutine, with how long that took. It
// does not lock, wait or allocate.
//
// When the game opens its next world, it may go on with the same collector.
func (c *Collector) Observe(world *terrane.World, took time.Duration) {
	s, stream := &c.latest, world.Streamer().Stats()
	if c.world != world {
		c.world, c.earlier, c.census = world, s.Totals, census{}
	}
	c.earlier.Frames++
	s.Totals = c.earlier.plus(world, &stream)
	s.read(world, &stream)
	c.census.advance(world.Physics().Table().Bodies, &s.Bodies)
	s.frame.add(took)
	s.streaming.add(stream.LastFrame.Time)
	c.exchange.put(s)
}

// Stats returns a copy of the figures of the last frame that was observed. Any goroutine may call it, at any time.
func (c *Collector) Stats() Stats { return c.exchange.get().Stats }

// Describe is for a registry to call.
func (c *Collector) Describe(descs chan<- *prometheus.Desc) {
	new(sample).each(func(m prometheus.Metric) { descs <- m.Desc() })
}

// Collect is for a registry to call. All its series are of the same frame.
func (c *Collector) Collect(metrics chan<- prometheus.Metric) {
	if s := c.exchange.get(); s.Totals.Frames > 0 {
		s.each(func(m prometheus.Metric) { metrics <- m })
	}
}

// exchange hands samples from one writer to any readers. There are three: one being written, one being read, and the
// newest finished one, which each side swaps its own for. Only the readers take the lock.
type exchange struct {
	samples [3]sample
	writing uint32
	// waiting is the index of the third, with the bit fresh if no reader has had it.
	waiting atomic.Uint32
	readers sync.Mutex
	reading uint32
}

const fresh = 4

func (e *exchange) put(s *sample) {
	e.samples[e.writing] = *s
	e.writing = e.waiting.Swap(e.writing|fresh) &^ fresh
}

func (e *exchange) get() sample {
	e.readers.Lock()
	defer e.readers.Unlock()
	if e.waiting.Load()&fresh != 0 {
		e.reading = e.waiting.Swap(e.reading) &^ fresh
	}
	return e.samples[e.reading]
}

package soak

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

const (
	// The two worlds have squares of landblocks with these sides resident.
	smallSide, largeSide = 4, 25
	// Each publication counts at its least time in flatnessRounds.
	flatnessRounds = 40
	// In the large world it may take flatnessRatio times as long as in the small one, and flatnessSlack more, which is
	// about what reading the clock costs.
	flatnessRatio, flatnessSlack = 1.5, time.Microsecond
	// probePause is how long the workers are left alone to load the probe, and probeTimeout when that has failed.
	probePause, probeTimeout = 50 * time.Microsecond, 30 * time.Second
)

// probeSteps are the publications that are timed, in order.
var probeSteps = [...]string{"retiring", "installing", "replacing"}

// probeTimes has a time for each of probeSteps.
type probeTimes [len(probeSteps)]time.Duration

// flatnessGate times the same publications in a world with 16 landblocks resident and in one with 625, in turns. It
// trusts none of the streamer's counters. What is published is one crate, so that anything which grows with the world
// stands out.
func flatnessGate(ctx context.Context, source landblock.Source, home landblock.ID, clock func() time.Duration) (g Gate, err error) {
	var probes [2]*probe
	for i, side := range [...]int32{smallSide, largeSide} {
		if probes[i], err = newProbe(source, home, clock); err != nil {
			return g, err
		}
		defer func() { err = errors.Join(err, probes[i].world.Close()) }()
		if err := probes[i].fill(ctx, side); err != nil {
			return g, err
		}
	}
	small, large := probes[0], probes[1]
	for run := 1; run <= 1+reruns && !g.Passed; run++ {
		for range flatnessRounds {
			if err := errors.Join(small.round(ctx), large.round(ctx)); err != nil {
				return g, err
			}
		}
		g = judgeFlatness(small.least, large.least, small.world.Root().Resident(), large.world.Root().Resident())
		g.Detail += fmt.Sprintf(" (the best of %d)", run*flatnessRounds)
	}
	return g, nil
}

// judgeFlatness describes the publication that is nearest to its limit, or farthest over it.
func judgeFlatness(small, large probeTimes, few, many int) Gate {
	excess := func(step int) float64 {
		return float64(large[step]) / (flatnessRatio*float64(small[step]) + float64(flatnessSlack))
	}
	worst := 0
	for step := range probeSteps {
		if excess(step) > excess(worst) {
			worst = step
		}
	}
	return gate("flatness", excess(worst) <= 1, fmt.Sprintf("%.2f×", float64(large[worst])/float64(max(1, small[worst]))),
		"%s a landblock of one crate takes %.1f µs with %d resident and %.1f µs with %d; the limit is %v times as long, and %v",
		probeSteps[worst], microseconds(small[worst]), few, microseconds(large[worst]), many, flatnessRatio, flatnessSlack)
}

// probe is a world in which one landblock is published over and over, and the source of that world.
type probe struct {
	inner  landblock.Source
	layout landblock.Layout
	home   landblock.ID
	crate  *shape.Shape
	raised atomic.Bool

	world *terrane.World
	clock func() time.Duration
	least probeTimes
}

func newProbe(source landblock.Source, home landblock.ID, clock func() time.Duration) (p *probe, err error) {
	p = &probe{inner: source, layout: source.Layout(), home: home, clock: clock}
	half := p.layout.Grid.Side() / 8
	p.crate = shape.Box(geom.V(half, half, half))
	for step := range p.least {
		p.least[step] = math.MaxInt64
	}
	// With this budget a publication is never spread over frames.
	p.world, err = terrane.New(p, terrane.Config{Streaming: streamer.Config{Budget: streamer.Budget{Time: time.Second}}})
	return p, err
}

// Layout has no bounds, so that even a small world has 625 landblocks.
func (p *probe) Layout() landblock.Layout {
	layout := p.layout
	layout.Bounds = geom.Box{}
	return layout
}

func (p *probe) Load(ctx context.Context, id landblock.ID, detail landblock.Detail) (c landblock.Content, _ error) {
	grid := p.layout.Grid
	if p.layout.Bounds == (geom.Box{}) || under(grid, p.layout.Bounds).has(id) {
		// A landblock that fails is left empty here. The stops report it.
		if loaded, err := p.inner.Load(ctx, id, detail); err == nil {
			c = loaded
		}
	}
	if id == p.home {
		at := grid.Point(grid.Side()/2, grid.Side()/2, 0)
		if p.raised.Load() {
			at = at.Add(grid.Point(0, 0, lift))
		}
		c = landblock.Content{Statics: []landblock.Static{{Key: crateKey, Shape: p.crate, Position: at}}, Visitors: c.Visitors}
	}
	return c, nil
}

// fill loads a square around home, with as much of it near as an observer's would have.
func (p *probe) fill(ctx context.Context, side int32) error {
	pin := func(side int32, detail landblock.Detail) error {
		low := landblock.ID{I: p.home.I - side/2, J: p.home.J - side/2}
		high := landblock.ID{I: low.I + side - 1, J: low.J + side - 1}
		_, err := p.world.Streamer().Pin(geom.Box{Min: middle(p.layout.Grid, low, 0), Max: middle(p.layout.Grid, high, 0)}, detail)
		return err
	}
	// What may overhang the near landblocks is loaded with them.
	overhang := int32(math.Ceil(p.layout.Overhang / p.layout.Grid.Side()))
	if err := errors.Join(pin(side, landblock.Far), pin(max(1, min(side-2*overhang, 2*streamer.DefaultNear+1)), landblock.Near)); err != nil {
		return err
	}
	_ = p.world.Settle(ctx) // the gate says how many are resident
	return ctx.Err()
}

// round retires the landblock, lets it stream in again, and replaces it.
func (p *probe) round(ctx context.Context) error {
	s, started := p.world.Streamer(), p.clock()
	_, err := s.Retire(p.home)
	retiring := p.clock() - started
	if err != nil {
		return err
	}
	installing, err := p.awaitCommit(ctx)
	if err != nil {
		return err
	}
	p.raised.Store(!p.raised.Load())
	if err := s.Reload(p.home); err != nil {
		return err
	}
	replacing, err := p.awaitCommit(ctx)
	for step, took := range (probeTimes{retiring, installing, replacing}) {
		p.least[step] = min(p.least[step], took)
	}
	return err
}

// awaitCommit returns the time of the Update that publishes the landblock.
func (p *probe) awaitCommit(ctx context.Context) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	s, before := p.world.Streamer(), p.world.Record(p.home)
	for ; ctx.Err() == nil; time.Sleep(probePause) {
		started := p.clock()
		err := s.Update()
		took := p.clock() - started
		if err != nil || p.world.Record(p.home) != before {
			return took, err
		}
		for _, event := range s.Events() {
			if event.ID == p.home && event.Err != nil {
				return 0, event.Err
			}
		}
	}
	return 0, fmt.Errorf("landblock %v was not published: %w", p.home, ctx.Err())
}

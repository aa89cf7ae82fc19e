package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// Config sets up a soak. The zero value works.
type Config struct {
	// Route is the stops to visit. If it is empty, nine are chosen from the source.
	Route []Stop
	// Limits is what a frame may take.
	Limits Limits
	// EachFrame, if it is set, is the game's own part of a frame. It is called before each Update, always with the same
	// world. It may change that world, and its time counts. An error ends the soak.
	EachFrame func(*terrane.World) error
	// Seed decides where the crowd stands and walks. The stops do not depend on it.
	Seed uint64
	// Streaming is the game's own settings. The soak replaces their Clock with the thread's CPU time. If they are
	// Synchronous, frames are not paced, and loading counts toward each frame's time.
	Streaming streamer.Config
	// Near and Far are the observer's rings, as in a streamer.ObserverDef.
	Near, Far int
	// Characters is the size of the crowd, 300 by default. There is a prop for every eight of them. A place with
	// too little room gets fewer.
	Characters int
	// Wander gives the crowd no goals, for a game that has no use for navigation. Then nothing is mapped, and there is no gate on arrival.
	Wander bool
	// Against, if it is set, is built and run in turns with this soak, and each stop must keep to its p99 CPU time.
	Against *Commit
	// Baseline is for the same gate without Against: a report that was made earlier on the same machine.
	Baseline *Report
	// WorkBaseline, if it is set, is a report from any machine, whose counted work each stop must match.
	WorkBaseline *Report
	// Record, if it is set, is where the first run of each stop is recorded to, under the name World. Play that on a
	// [ReplaySource].
	Record io.Writer
	World  string
	// Progress, if it is set, is given each checkpoint as it is taken. A timed gate that fails there may yet pass when
	// the stop is run again.
	Progress func(Checkpoint)
	// AfterFrame, if it is set, is called after each frame with the CPU time that it took, to which its own is not added.
	// It may read the world, and must not change it. The world is another once it has been reopened. What it keeps counts
	// toward the heap.
	AfterFrame func(world *terrane.World, cpu time.Duration)

	// Tests set these: to count time their own way, to run frames back to back, to break the world before one, to end
	// the tour after so many stops, and to stand in for the program that Against builds.
	stops       int
	unpaced     bool
	clock       func() time.Duration
	tamper      func(s *session, frame int)
	runBaseline func(context.Context) (*Report, error)
}

// Limits is what the frames of each stop may take. Each field that is 0 takes its default.
type Limits struct {
	// P99 bounds the 99th percentile of a frame's CPU time. It is 12.5 ms by default.
	P99 time.Duration
	// Worst bounds every frame's CPU time and blocked time together. It is twice P99 by default.
	Worst time.Duration
	// Blocked bounds the mean time that a frame spends asleep or waiting for a lock or I/O. It is 0.5 ms by default.
	Blocked time.Duration
}

const (
	defaultCharacters          = 300
	defaultP99, defaultBlocked = 12500 * time.Microsecond, 500 * time.Microsecond
)

func (c Config) filled() (Config, error) {
	if err := c.check(); err != nil {
		return c, err
	}
	l := &c.Limits
	l.P99, l.Blocked = cmp.Or(l.P99, defaultP99), cmp.Or(l.Blocked, defaultBlocked)
	l.Worst = cmp.Or(l.Worst, 2*l.P99)
	c.Characters = cmp.Or(c.Characters, defaultCharacters)
	if c.Streaming.Clock = c.clock; c.clock == nil {
		c.Streaming.Clock = threadTime
	}
	c.unpaced = c.unpaced || c.Streaming.Synchronous
	return c, nil
}

func (c Config) check() error {
	switch l := c.Limits; {
	case c.Characters < 0:
		return fmt.Errorf("a crowd cannot have %d characters", c.Characters)
	case min(l.P99, l.Worst, l.Blocked) < 0:
		return fmt.Errorf("no limit may be negative: %+v", l)
	case c.Against != nil && c.Baseline != nil:
		return errors.New("the baseline is either a commit or a report, not both")
	case len(c.Route) > maxStops:
		return fmt.Errorf("a route has at most %d stops, not %d", maxStops, len(c.Route))
	}
	for i, stop := range c.Route {
		if err := stop.check(); err != nil {
			return fmt.Errorf("stop %d: %w", i+1, err)
		}
	}
	return cmp.Or(c.checkBaseline(c.Baseline), c.checkBaseline(c.WorkBaseline))
}

// checkBaseline says why a report, if there is one, cannot be compared with this soak's.
func (c Config) checkBaseline(r *Report) error {
	if r == nil {
		return nil
	}
	if err := r.usable(); err != nil {
		return fmt.Errorf("baseline: %w", err)
	}
	if stops := cmp.Or(len(c.Route), stopCount); len(r.Checkpoints) != stops {
		return fmt.Errorf("baseline: it has %d checkpoints, and the route has %d stops", len(r.Checkpoints), stops)
	}
	for i, stop := range c.Route {
		if was := r.Checkpoints[i].Name; was != stop.name() {
			return fmt.Errorf("baseline: its stop %d is %q, and the route's is %q", i+1, was, stop.name())
		}
	}
	return nil
}

// farRadius is the radius of the far ring, with the defaults that streamer.ObserverDef describes.
func (c Config) farRadius() int32 {
	return int32(max(0, cmp.Or(c.Far, max(c.Near, streamer.DefaultFar))))
}

// Run soaks a source, which takes under a minute with the default route. A gate that fails is in the report, and is no
// error: an error means that the soak could not be run. It measures the heap of the whole process, so run nothing else
// meanwhile.
func Run(ctx context.Context, source landblock.Source, config Config) (_ *Report, err error) {
	if source == nil {
		return nil, errors.New("a world with no source streams nothing, so it cannot be soaked")
	}
	if config, err = config.filled(); err != nil {
		return nil, err
	}
	started := time.Now()
	edited := newEditedSource(source)
	route, err := planRoute(ctx, source, edited.layout, config)
	if err != nil {
		return nil, err
	}
	if config.Against != nil {
		dir, failed := os.MkdirTemp("", "terrane-baseline-")
		if failed != nil {
			return nil, failed
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		if config.runBaseline, err = config.Against.build(ctx, dir); err != nil {
			return nil, err
		}
	}
	if config.runBaseline != nil {
		if config.Baseline, err = config.freshBaseline(ctx); err != nil {
			return nil, err
		}
	}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	report := &Report{Version: reportVersion, Kernel: kernel.Name(), Clock: clockName, Seed: config.Seed}
	if err := withSession(edited, config, func(s *session) error { return s.soak(ctx, route[:cmp.Or(config.stops, len(route))], report) }); err != nil {
		return nil, err
	}
	config.EachFrame = nil // its handles are of the world that was closed
	if err := withSession(edited, config, func(s *session) error { return s.reopen(ctx, route[0].place, report) }); err != nil {
		return nil, fmt.Errorf("after reopening: %w", err)
	}
	if config.Baseline != nil {
		report.compare(config.Baseline)
	}
	report.conclude()
	report.Seconds = time.Since(started).Seconds()
	return report, nil
}

// withSession opens a world, uses it, and closes it.
func withSession(source *editedSource, config Config, use func(*session) error) (err error) {
	world, err := terrane.New(source, terrane.Config{Streaming: config.Streaming})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	return use(&session{config: config, source: source, world: world, watch: stopwatch{testClock: config.clock}})
}

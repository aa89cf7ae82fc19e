package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// Config sets up a soak. The zero value works.
type Config struct {
	// Seed decides where the crowd stands and walks. The stops depend on the source alone.
	Seed uint64
	// Streaming is the game's own settings. The soak replaces their Clock with the thread's CPU time. If they are
	// Synchronous, frames are not paced, and loading counts toward each frame's CPU time.
	Streaming streamer.Config
	// Near and Far are the observer's rings, as in a streamer.ObserverDef.
	Near, Far int
	// Characters is the size of the crowd, 300 by default. There is a prop for every eight of them. A place with
	// too little room gets fewer.
	Characters int
	// Baseline, if it is set, is a report from the same machine, whose p99 CPU time each stop must keep to.
	Baseline *Report
	// WorkBaseline, if it is set, is a report from any machine, whose counted work each stop must match.
	WorkBaseline *Report
	// Record, if it is set, is where the nine stops are recorded to, under the name World. Play that on a
	// [ReplaySource].
	Record io.Writer
	World  string
	// Progress, if it is set, is given each checkpoint as it is taken.
	Progress func(Checkpoint)
	// AfterFrame, if it is set, is called after each frame with the CPU time that it took, to which its own is not added.
	// It may read the world, and must not change it. The world is another after the ninth stop. What it keeps counts
	// toward the heap.
	AfterFrame func(world *terrane.World, cpu time.Duration)

	// Tests set these: to count time their own way, to run frames back to back, to break the world before one, and
	// to end the tour after so many stops.
	stops   int
	unpaced bool
	clock   func() time.Duration
	tamper  func(s *session, frame int)
}

const defaultCharacters = 300

func (c Config) filled() (Config, error) {
	if c.Characters < 0 {
		return c, fmt.Errorf("a crowd cannot have %d characters", c.Characters)
	}
	for _, baseline := range []*Report{c.Baseline, c.WorkBaseline} {
		if baseline != nil {
			if err := baseline.usable(); err != nil {
				return c, fmt.Errorf("baseline: %w", err)
			}
		}
	}
	c.Characters = cmp.Or(c.Characters, defaultCharacters)
	if c.clock == nil {
		c.clock = threadTime
	}
	c.Streaming.Clock, c.unpaced = c.clock, c.unpaced || c.Streaming.Synchronous
	return c, nil
}

// farRadius is the radius of the far ring, with the defaults that streamer.ObserverDef describes.
func (c Config) farRadius() int32 {
	return int32(max(0, cmp.Or(c.Far, max(c.Near, streamer.DefaultFar))))
}

// Run soaks a source, which takes about 40 s. A gate that fails is in the report, and is no error: an error means
// that the soak could not be run. It measures the heap of the whole process, so run nothing else meanwhile.
func Run(ctx context.Context, source landblock.Source, config Config) (*Report, error) {
	if source == nil {
		return nil, errors.New("a world with no source streams nothing, so it cannot be soaked")
	}
	config, err := config.filled()
	if err != nil {
		return nil, err
	}
	started := time.Now()
	edited := newEditedSource(source)
	route, err := planRoute(ctx, source, edited.layout, config)
	if err != nil {
		return nil, err
	}

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	report := &Report{Version: reportVersion, Failures: []string{}, Kernel: kernel.Name(), Clock: clockName, Seed: config.Seed}
	if err := withSession(edited, config, func(s *session) error { return s.tour(ctx, route[:cmp.Or(config.stops, stopCount)], report) }); err != nil {
		return nil, err
	}
	config.Record = nil
	if err := withSession(edited, config, func(s *session) error { return s.reopen(ctx, route[0].place, report) }); err != nil {
		return nil, fmt.Errorf("after reopening: %w", err)
	}
	if config.Baseline != nil {
		report.compare(config.Baseline)
	}
	report.Passed, report.Seconds = len(report.Failures) == 0, time.Since(started).Seconds()
	return report, nil
}

// withSession opens a world, uses it, and closes it.
func withSession(source *editedSource, config Config, use func(*session) error) (err error) {
	world, err := terrane.New(source, terrane.Config{Streaming: config.Streaming})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	if config.Record != nil {
		recorder, failed := replay.Record(world, config.Record, replay.Config{World: config.World})
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}
	crowd, err := newCrowd(world, config.Seed)
	if err != nil {
		return err
	}
	return use(&session{config: config, source: source, world: world, crowd: crowd})
}

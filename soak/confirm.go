package soak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// reruns is how often a stop is run again before the failure of a timed gate stands.
	reruns = 3
	// leadInFrames lets a crowd land.
	leadInFrames = 20
)

// confirm runs again the stops whose timed gates are in doubt. They take turns, so that one busy spell of the machine
// spoils few runs of any of them.
func (s *session) confirm(ctx context.Context, trials []*trial, report *Report) error {
	for range reruns {
		if err := s.rerunDoubtful(ctx, trials, report); err != nil {
			return err
		}
	}
	if s.config.runBaseline == nil || !slices.ContainsFunc(trials, func(t *trial) bool { return slices.Contains(t.doubtful(), baselineGate) }) {
		return nil
	}
	// The machine may have slowed since the baseline ran, so that has another turn, and then the stops have a last one.
	again, err := s.config.freshBaseline(ctx)
	if err != nil {
		return err
	}
	for i, t := range trials {
		if cpu := again.Checkpoints[i].CPU; slices.Contains(t.doubtful(), baselineGate) {
			t.baseline.P50, t.baseline.P99 = max(t.baseline.P50, cpu.P50), max(t.baseline.P99, cpu.P99)
			t.judge(&report.Checkpoints[i])
		}
	}
	return s.rerunDoubtful(ctx, trials, report)
}

func (s *session) rerunDoubtful(ctx context.Context, trials []*trial, report *Report) error {
	stall := sync.OnceValue(func() time.Duration { return longestStall(threadTime) })
	for i, t := range trials {
		if len(t.doubtful()) == 0 {
			continue
		}
		if s.config.clock == nil {
			t.stall = max(t.stall, microseconds(stall()))
		}
		var before *place
		if i > 0 {
			before = trials[i-1].place
		}
		if err := s.leadIn(ctx, before); err != nil {
			return fmt.Errorf("before running %v again: %w", t.stop, err)
		}
		v, err := s.visit(ctx, t.stop, &publications{})
		if err = errors.Join(err, s.dismissGuide()); err != nil {
			return err
		}
		c := &report.Checkpoints[i]
		t.runs = append(t.runs, v.trace)
		t.judge(c)
		c.Safety.FallThroughs += v.falls.count
		c.Safety.ShadowMismatches += v.mismatches.count
		for _, g := range v.safetyGates() {
			if !g.Passed && c.gate(g.Name).Passed {
				g.Detail += fmt.Sprintf(" (in run %d)", c.Runs)
				c.setGates(g)
			}
		}
	}
	return nil
}

// leadIn leaves the world as a stop first found it: with the rings and the crowd of the place before, or else empty.
func (s *session) leadIn(ctx context.Context, before *place) error {
	s.crowd.previousCount = len(s.crowd.members)
	err := s.crowd.removePrevious()
	if before == nil {
		err, s.observer = errors.Join(err, s.observer.Remove()), nil
	} else {
		err = errors.Join(err, s.moveObserver(before.end()), s.crowd.arrive(before.spots[1:]))
	}
	for frame := 0; err == nil && frame < dwellFrames && (frame < leadInFrames || !s.world.Streamer().Stats().Idle()); frame++ {
		_, err = s.update(ctx, func() error { return nil })
	}
	return err
}

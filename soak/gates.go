package soak

import (
	"fmt"
	"math"
	"time"
)

const (
	waitCueAfter = 2 * time.Second
	// maxFrameCPU bounds the p99 of a frame, and baselineSlack is the rise over a baseline that is always allowed.
	// Both are in µs.
	maxFrameCPU, baselineSlack = 12500, 250
	// Less than this share of frames may go over the streaming budget.
	overrunShare = 0.01
	// tolerance is how far CPU time, counted work and the heap may be from what they are compared with.
	tolerance = 0.1
)

func gate(name string, passed bool, format string, args ...any) Gate {
	return Gate{name, passed, fmt.Sprintf(format, args...)}
}

// gate passes if there is no fault.
func (f faults) gate(name, what string) Gate {
	if f.count == 0 {
		return gate(name, true, "no %s", what)
	}
	return gate(name, false, "%s: %d; the first: %s", what, f.count, f.first)
}

func within(got, want float64) bool { return math.Abs(got-want) <= tolerance*want }

// streamingGates are those that say whether the world is whole and right.
func (v *visit) streamingGates(c *Checkpoint) []Gate {
	w := c.Streaming
	return []Gate{
		gate("backlog", w.DeferredCompletions+w.NearBacklog+w.FarBacklog+w.PendingPublications == 0 && w.DeferredBytes == 0 && w.OldestDeferredMs == 0,
			"%d near and %d far loads, %d pending publications, and %d deferred completions of %d bytes, the oldest for %.0f ms",
			w.NearBacklog, w.FarBacklog, w.PendingPublications, w.DeferredCompletions, w.DeferredBytes, w.OldestDeferredMs),
		gate("loaded", c.LoadedLandblocks == c.ExpectedLandblocks && v.missing == 0,
			"%d landblocks loaded; %d expected, of which the root lacks %d", c.LoadedLandblocks, c.ExpectedLandblocks, v.missing),
		v.loadFailures.gate("source", "failed loads"),
		v.overreach.gate("publication", "publications that visited more leaves than were staged and held"),
		gate("wait cue", !c.WaitCueShown, "the player was held for %v; the limit is %v", v.longestHold.Round(time.Millisecond), waitCueAfter),
		v.falls.gate("fall-through", "owners that fell through"),
		v.mismatches.gate("shadows", "owners whose shadows differ from a brute-force flood"),
	}
}

// costGates are those on time, work and memory. earlier is the checkpoints before c.
func (v *visit) costGates(c *Checkpoint, config Config, earlier []Checkpoint) []Gate {
	gates := []Gate{
		gate("frame CPU", c.CPU.P99 < maxFrameCPU, "p99 is %.0f µs; the limit is %d", c.CPU.P99, maxFrameCPU),
		gate("budget", float64(c.OverrunFrames) < overrunShare*float64(c.Frames),
			"%d of %d frames went over the streaming budget; the slowest stage was %v, at %v",
			c.OverrunFrames, c.Frames, v.slowest.SlowestStage, v.slowest.SlowestTime.Round(time.Microsecond)),
	}
	if config.Baseline != nil {
		was := config.Baseline.Checkpoints[len(earlier)].CPU.P99
		gates = append(gates, gate("baseline CPU", c.CPU.P99 <= was+max(tolerance*was, baselineSlack),
			"p99 is %.0f µs, and %.0f in the baseline", c.CPU.P99, was))
	}
	if config.WorkBaseline != nil {
		now, was := c.Work, config.WorkBaseline.Checkpoints[len(earlier)].Work
		gates = append(gates, gate("counted work",
			within(float64(now.Publications), float64(was.Publications)) &&
				within(float64(now.SealLeaves), float64(was.SealLeaves)) && within(float64(now.ApplyLeaves), float64(was.ApplyLeaves)),
			"%d publications sealed %d leaves and applied %d; in the baseline, %d sealed %d and applied %d",
			now.Publications, now.SealLeaves, now.ApplyLeaves, was.Publications, was.SealLeaves, was.ApplyLeaves))
	}
	if len(earlier) == stopCount-1 {
		was := earlier[heapReferenceStop].HeapBytes
		gates = append(gates, gate("heap", within(float64(c.HeapBytes), float64(was)),
			"%d bytes, and %d at stop %d", c.HeapBytes, was, heapReferenceStop+1))
	}
	return gates
}

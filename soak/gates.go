package soak

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

const (
	waitCueAfter = 2 * time.Second
	// tolerance is how far CPU time, counted work and the heap may be from what they are compared with.
	tolerance = 0.1
)

func gate(name string, passed bool, figure, format string, args ...any) Gate {
	return Gate{Name: name, Passed: passed, Figure: figure, Detail: fmt.Sprintf(format, args...)}
}

// gate passes if there is no fault.
func (f faults) gate(name, what string) Gate {
	if f.count == 0 {
		return gate(name, true, "0", "no %s", what)
	}
	return gate(name, false, strconv.Itoa(f.count), "%s: %d; the first: %s", what, f.count, f.first)
}

func within(got, want float64) bool { return math.Abs(got-want) <= tolerance*want }

func inMilliseconds(microseconds float64) string { return fmt.Sprintf("%.2f ms", microseconds/1000) }

// streamingGates are those that say whether the world is whole and right.
func (v *visit) streamingGates(c *Checkpoint, config Config) []Gate {
	w := c.Streaming
	waiting := w.DeferredCompletions + w.NearBacklog + w.FarBacklog + w.PendingPublications
	wanted := c.ExpectedLandblocks
	if config.EachFrame != nil {
		wanted = v.wanted // the game may have observers, pins and edits of its own
	}
	return append([]Gate{
		gate("backlog", waiting == 0 && w.DeferredBytes == 0 && w.OldestDeferredMs == 0, strconv.Itoa(waiting),
			"%d near and %d far loads, %d pending publications, and %d deferred completions of %d bytes, the oldest for %.0f ms",
			w.NearBacklog, w.FarBacklog, w.PendingPublications, w.DeferredCompletions, w.DeferredBytes, w.OldestDeferredMs),
		gate("loaded", c.LoadedLandblocks == wanted && v.missing == 0, fmt.Sprintf("%d/%d", c.LoadedLandblocks, wanted),
			"%d landblocks loaded; %d expected, of which the root lacks %d", c.LoadedLandblocks, wanted, v.missing),
		v.loadFailures.gate("source", "failed loads"),
		v.excessSeals.gate("publication", "publications that visited more leaves than were staged and held"),
		gate("wait cue", !c.WaitCueShown, fmt.Sprintf("%.2f s", v.longestHold.Seconds()),
			"the player was held for %v; the limit is %v", v.longestHold.Round(time.Millisecond), waitCueAfter),
	}, v.safetyGates()...)
}

// safetyGates are those that no lack of time excuses.
func (a *auditor) safetyGates() []Gate {
	return []Gate{
		a.falls.gate("fall-through", "owners that fell through"),
		a.mismatches.gate("shadows", "owners whose shadows differ from a brute-force flood"),
		a.stuck.gate("resume", "owners that stayed parked after their ground came"),
	}
}

// costGates are those on work and memory. earlier is the checkpoints before c.
func (v *visit) costGates(c *Checkpoint, config Config, earlier []Checkpoint) (gates []Gate) {
	if config.WorkBaseline != nil {
		gates = append(gates, c.Work.gate(config.WorkBaseline.Checkpoints[v.number-1].Work))
	}
	if v.heapOf > 0 {
		was := earlier[v.heapOf-1].HeapBytes
		gates = append(gates, gate("heap", within(float64(c.HeapBytes), float64(was)), fmt.Sprintf("%+.1f%%", 100*(float64(c.HeapBytes)/float64(was)-1)),
			"%d bytes, and %d at stop %d", c.HeapBytes, was, v.heapOf))
	}
	return gates
}

// gate compares counted work with a baseline's. Its figure is the count that is farthest from that.
func (w Work) gate(was Work) Gate {
	type count struct {
		name     string
		now, was float64
	}
	apart := func(c count) float64 { return math.Abs(c.now-c.was) / max(c.was, 1) }
	worst := slices.MaxFunc([]count{
		{"sealed", float64(w.SealLeaves), float64(was.SealLeaves)},
		{"applied", float64(w.ApplyLeaves), float64(was.ApplyLeaves)},
		{"published", float64(w.Publications), float64(was.Publications)},
	}, func(a, b count) int { return cmp.Compare(apart(a), apart(b)) })
	g := gate("counted work", within(worst.now, worst.was), fmt.Sprintf("%.0f %s", worst.now, worst.name),
		"%d publications sealed %d leaves and applied %d; in the baseline, %d sealed %d and applied %d",
		w.Publications, w.SealLeaves, w.ApplyLeaves, was.Publications, was.SealLeaves, was.ApplyLeaves)
	g.Baseline = fmt.Sprintf("%.0f %s", worst.was, worst.name)
	return g
}

// compare gives each gate that has no baseline of its own the figure that it had in an earlier report.
func (r *Report) compare(baseline *Report) {
	earlier := baseline.stops()
	for i, c := range r.stops() {
		for k := range c.Gates {
			if g := &c.Gates[k]; g.Baseline == "" {
				g.Baseline = earlier[i].gate(g.Name).Figure
			}
		}
	}
}

// gate returns the gate with a name, or the zero Gate.
func (c *Checkpoint) gate(name string) Gate {
	for _, g := range c.Gates {
		if g.Name == name {
			return g
		}
	}
	return Gate{}
}

// setGates adds gates, in place of any with the same names. A copy of the checkpoint keeps those that it had.
func (c *Checkpoint) setGates(gates ...Gate) {
	c.Gates = slices.Clone(c.Gates)
	for _, g := range gates {
		if at := slices.IndexFunc(c.Gates, func(old Gate) bool { return old.Name == g.Name }); at >= 0 {
			c.Gates[at] = g
		} else {
			c.Gates = append(c.Gates, g)
		}
	}
}

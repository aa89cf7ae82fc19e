package soak

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// Less than this share of frames may go over the streaming budget.
	overrunShare = 0.01
	// baselineSlack is the rise over a baseline that is always allowed, in µs.
	baselineSlack = 250
	// beyondNoise is how many times its limit a figure must be for a busy machine not to explain it.
	beyondNoise = 2

	baselineGate = "baseline CPU"
)

// trial is every run of one stop, and judges its timed gates. A busy machine only ever adds time, so a gate fails only
// if it does in all of them.
type trial struct {
	stop
	limits Limits
	runs   []trace
	// baseline is the stop's CPU time in the baseline, or nil.
	baseline *Percentiles
	// stall is the longest that the machine itself was seen to hold up a thread, in µs. It is 0 until the stop is run again.
	stall float32
}

// timedGate is a gate with its figure as a multiple of its limit.
type timedGate struct {
	Gate
	excess float64
}

// limitGate passes if a figure is under its limit.
func limitGate(name string, excess float64, figure, format string, args ...any) timedGate {
	return timedGate{gate(name, excess < 1, figure, format, args...), excess}
}

func newTrial(first *visit, config Config) *trial {
	t := &trial{stop: first.stop, limits: config.Limits, runs: []trace{first.trace}}
	if config.Baseline != nil {
		t.baseline = new(config.Baseline.Checkpoints[t.number-1].CPU)
	}
	return t
}

// judge gives a checkpoint its timed gates.
func (t *trial) judge(c *Checkpoint) {
	c.Runs, c.trace.limitP99 = len(t.runs), float64(microseconds(t.limits.P99))
	if t.baseline != nil {
		c.trace.baselineP99 = t.baseline.P99
	}
	for _, g := range t.gates() {
		if c.Runs > 1 {
			g.Detail += fmt.Sprintf(" (the best of %d runs, on a machine that stalls for up to %s)", c.Runs, inMilliseconds(float64(t.stall)))
		}
		c.setGates(g.Gate)
	}
}

// doubtful returns the gates that fail, and that another run could clear.
func (t *trial) doubtful() (names []string) {
	for _, g := range t.gates() {
		if !g.Passed && (len(t.runs) == 1 || g.excess < beyondNoise) {
			names = append(names, g.Name)
		}
	}
	return names
}

// least returns a run in which each frame takes its least time in any run.
func (t *trial) least() *trace {
	least := &trace{frames: slices.Clone(t.runs[0].frames)}
	for _, run := range t.runs[1:] {
		for i, f := range run.frames {
			if was := &least.frames[i]; f.cpu+f.blocked < was.cpu+was.blocked {
				*was = f
			}
		}
	}
	return least
}

// excused returns the runs without what the machine's stalls can explain. A frame may lose one stall, but never goes
// under its least time. So a hitch that falls in the same frame of each run counts in full, and one that wanders
// counts by how much longer it is than a stall.
func (t *trial) excused() []trace {
	least, runs := t.least(), slices.Clone(t.runs)
	for r := range runs {
		runs[r].frames = slices.Clone(runs[r].frames)
		for i := range runs[r].frames {
			f := &runs[r].frames[i]
			f.cpu = max(min(f.cpu, least.frames[i].cpu), f.cpu-t.stall)
		}
	}
	return runs
}

// gates judges each limit by the run that kept to it best.
func (t *trial) gates() (gates []timedGate) {
	runs := t.excused()
	for _, judge := range []func(*trace, Limits) timedGate{frameCPUGate, worstFrameGate, blockedGate, budgetGate} {
		best := judge(&runs[0], t.limits)
		for i := range runs[1:] {
			if g := judge(&runs[1+i], t.limits); g.excess < best.excess {
				best = g
			}
		}
		gates = append(gates, best)
	}
	if t.baseline != nil {
		gates = append(gates, t.baselineGate(runs))
	}
	return gates
}

func frameCPUGate(run *trace, limits Limits) timedGate {
	p99, limit := run.percentiles(cpuOf).P99, float64(microseconds(limits.P99))
	return limitGate("frame CPU", p99/limit, inMilliseconds(p99), "p99 is %s; the limit is %v", inMilliseconds(p99), limits.P99)
}

func worstFrameGate(run *trace, limits Limits) timedGate {
	length := func(f frameTrace) float64 { return float64(f.cpu + f.blocked) }
	worst := slices.MaxFunc(run.frames, func(a, b frameTrace) int { return cmp.Compare(length(a), length(b)) })
	return limitGate("worst frame", length(worst)/float64(microseconds(limits.Worst)), inMilliseconds(length(worst)),
		"frame %d took %s: %.2f streaming, %.2f in EachFrame, %.2f in the tick and the crowd, and %.2f blocked; the limit is %v",
		slices.Index(run.frames, worst), inMilliseconds(length(worst)),
		worst.streaming/1000, worst.game/1000, max(0, worst.cpu-worst.streaming-worst.game)/1000, worst.blocked/1000, limits.Worst)
}

func blockedGate(run *trace, limits Limits) timedGate {
	var blocked, queued float64
	longest := 0
	for i, f := range run.frames {
		blocked, queued = blocked+float64(f.blocked), queued+float64(f.queued)
		if f.blocked > run.frames[longest].blocked {
			longest = i
		}
	}
	mean := blocked / float64(len(run.frames))
	return limitGate("blocked", mean/float64(microseconds(limits.Blocked)), inMilliseconds(mean),
		"the thread slept or waited for a lock or I/O for %s a frame, and longest in frame %d, for %s; the limit is %v; "+
			"%s a frame of waiting for a core is not counted",
		inMilliseconds(mean), longest, inMilliseconds(float64(run.frames[longest].blocked)), limits.Blocked,
		inMilliseconds(queued/float64(len(run.frames))))
}

func budgetGate(run *trace, _ Limits) timedGate {
	frames := len(run.frames)
	return limitGate("budget", float64(run.overruns)/(overrunShare*float64(frames)), fmt.Sprintf("%d/%d", run.overruns, frames),
		"%d of %d frames went over the streaming budget; the slowest stage was %v, at %s",
		run.overruns, frames, run.slowest.SlowestStage, inMilliseconds(float64(microseconds(run.slowest.SlowestTime))))
}

// baselineGate allows the p99 to rise by a tenth. The p99 of one run is its third-worst frame, which three interruptions
// decide, so each frame counts at its least time in any run. That leaves two ways to miss a real rise, which are
// checked too. The baseline's own noise could hide work that was added to every frame, but the median shows it. And
// hitches that fall in other frames each time are in no frame's least time, but they are in each run's own p99.
func (t *trial) baselineGate(runs []trace) timedGate {
	best := runs[0].percentiles(cpuOf)
	for _, run := range runs[1:] {
		own := run.percentiles(cpuOf)
		best.P50, best.P99 = min(best.P50, own.P50), min(best.P99, own.P99)
	}
	was, p99 := t.baseline, t.least().percentiles(cpuOf).P99
	rise := max(tolerance*was.P99, baselineSlack)
	if best.P99 > beyondNoise*(was.P99+rise) {
		p99 = best.P99
	}
	medianRise := max(tolerance*min(was.P99, beyondNoise*was.P50), baselineSlack)
	excess := max(p99/(was.P99+rise), best.P50/(was.P50+medianRise))
	g := gate(baselineGate, excess <= 1, inMilliseconds(p99), "p99 is %s and the median %s; in the baseline they are %s and %s, and may rise by %s and %s",
		inMilliseconds(p99), inMilliseconds(best.P50), inMilliseconds(was.P99), inMilliseconds(was.P50), inMilliseconds(rise), inMilliseconds(medianRise))
	g.Baseline = inMilliseconds(was.P99)
	return timedGate{g, excess}
}

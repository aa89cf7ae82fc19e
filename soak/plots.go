package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terrane/terrane/soak/internal/chart"
)

// The sizes of plots, in pixels: across the page, half of it, and a third.
const wholeWidth, halfWidth, thirdWidth = 1100, 540, 350

// series returns a point for each frame, counting from first.
func (t *trace) series(first int, value func(frameTrace) float32) []chart.Point {
	points := make([]chart.Point, len(t.frames))
	for i, f := range t.frames {
		points[i] = chart.Point{X: float64(first + i), Y: float64(value(f))}
	}
	return points
}

// tourPlot is the landblocks in every frame of the stops.
func tourPlot(stops []Checkpoint) *chart.Plot {
	var wanted, loaded, resident []chart.Point
	most := 0.0
	for i := range stops {
		t := &stops[i].trace
		wanted = append(wanted, t.series(len(wanted), func(f frameTrace) float32 { return float32(f.wanted) })...)
		loaded = append(loaded, t.series(len(loaded), func(f frameTrace) float32 { return float32(f.loaded) })...)
		resident = append(resident, t.series(len(resident), func(f frameTrace) float32 { return float32(f.resident) })...)
	}
	for i := range wanted {
		most = max(most, wanted[i].Y, resident[i].Y)
	}
	p := chart.New(wholeWidth, 220, chart.Axis{High: float64(len(wanted))}, chart.Linear("landblocks", most, 1))
	first := 0
	for _, c := range stops {
		p.Under(float64(first+c.Frames/2), c.Label())
		first += c.Frames
	}
	p.Area("missing", wanted...)
	p.Area("loaded", loaded...)
	p.Line("resident", resident...)
	return p
}

// ringShades is how many colours tell early arrivals from late ones.
const ringShades = 6

// ringMap is a stop's first ring from above, with a square for each landblock.
type ringMap struct {
	Side  int
	Paths []chart.Path
}

// framesPerShade returns how many frames must share a colour for the latest arrival of any stop to have one.
func framesPerShade(stops []Checkpoint) int {
	latest := 1
	for _, c := range stops {
		latest = max(latest, int(slices.Max(c.trace.arrived)))
	}
	return (latest + ringShades - 1) / ringShades
}

func (t *trace) ringMap(perShade int) ringMap {
	m := ringMap{Side: int(t.ring.high.I-t.ring.low.I) + 1}
	shade := func(i int) int { return (int(t.arrived[i]) + perShade - 1) / perShade }
	var shades [ringShades + 1]strings.Builder
	for i := 0; i < len(t.arrived); {
		run := 1
		for (i+run)%m.Side != 0 && shade(i+run) == shade(i) {
			run++
		}
		fmt.Fprintf(&shades[shade(i)], "M%d %dh%dv1h-%[3]dz", i%m.Side, i/m.Side, run)
		i += run
	}
	for i := range shades {
		m.Paths = append(m.Paths, chart.Path{Class: fmt.Sprint("shade", i), Data: shades[i].String()})
	}
	return m
}

// framePlot is scaled to the stop's p99, so that one long frame does not flatten the rest.
func (t *trace) framePlot(p99 float64) *chart.Plot {
	y := chart.Linear("ms", 1.1*max(p99, t.baselineP99)/1000, 0.01)
	frames := float64(len(t.frames))
	x := chart.Axis{Title: "frame", High: frames, Ticks: []float64{0, arrivalFrames, frames - closingFrames, frames}}
	p := chart.New(thirdWidth, 190, x, y)
	streaming := t.series(0, func(f frameTrace) float32 { return f.streaming / 1000 })
	p.Area("cpu", t.series(0, func(f frameTrace) float32 { return f.cpu / 1000 })...)
	p.Area("streaming", streaming...)
	p.Level("budget", float64(t.frames[len(t.frames)-1].budget)/1000)
	if p.Level("limit", t.limitP99/1000); t.baselineP99 > 0 {
		p.Level("baseline", t.baselineP99/1000)
	}
	var overruns []chart.Point
	for i, f := range t.frames {
		if f.streaming > f.budget {
			overruns = append(overruns, streaming[i])
		}
	}
	p.Dots("overrun", overruns...)
	return p
}

// classes is the sorts of install: three by leaves, and one for those that disturbed owners.
const classes = 4

// class lets like be compared with like.
func (l install) class() int {
	if l.reflooded {
		return classes - 1
	}
	class, _ := slices.BinarySearch([]int32{1, 99}, l.leaves)
	return class
}

// costPlots are the time of each install, against what was resident and against its leaves.
func costPlots(installs []install) (byResidency, byLeaves *chart.Plot) {
	const fastest = 0.1 // µs
	var residency, leaves [classes][]chart.Point
	least, most := install{time: 1e9}, install{leaves: 1, time: fastest}
	for _, l := range installs {
		class := l.class()
		residency[class] = append(residency[class], chart.Point{X: float64(l.resident), Y: float64(l.time)})
		leaves[class] = append(leaves[class], chart.Point{X: float64(l.leaves), Y: float64(l.time)})
		least.time, most = min(least.time, l.time), install{max(most.resident, l.resident), max(most.leaves, l.leaves), max(most.time, l.time), false}
	}
	y := chart.Log("µs on the update thread", float64(max(fastest, min(least.time, most.time))), float64(most.time))
	byResidency = chart.New(halfWidth, 320, chart.Linear("landblocks resident", float64(most.resident), 1), y)
	byLeaves = chart.New(halfWidth, 320, chart.Log("leaves staged and replaced", 1, float64(most.leaves)), y)
	for class := range classes {
		byResidency.Dots(fmt.Sprint("class", class), residency[class]...)
		byLeaves.Dots(fmt.Sprint("class", class), leaves[class]...)
	}
	// Those that disturbed owners are of every size, so their median would say nothing.
	for class := range classes - 1 {
		line := medians(residency[class], float64(most.resident+1)/8)
		byResidency.Line("halo", line...)
		byResidency.Line(fmt.Sprint("median class", class), line...)
	}
	return byResidency, byLeaves
}

// medians returns the median point of each band of X that has enough points to have a steady one.
func medians(points []chart.Point, width float64) (line []chart.Point) {
	const enough = 9
	xs, ys := map[int][]float64{}, map[int][]float64{}
	for _, p := range points {
		band := int(p.X / width)
		xs[band], ys[band] = append(xs[band], p.X), append(ys[band], p.Y)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for _, band := range slices.Sorted(maps.Keys(xs)) {
		if len(xs[band]) >= enough {
			line = append(line, chart.Point{X: median(xs[band]), Y: median(ys[band])})
		}
	}
	return line
}

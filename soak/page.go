package soak

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"

	"github.com/terrane/terrane/soak/internal/chart"
)

//go:embed report.html
var pageSource string

// gateLegends say what each gate's figure is, in the order of the page.
var gateLegends = [][2]string{
	{"backlog", "work still waiting"},
	{"loaded", "of those expected"},
	{"source", "failed loads"},
	{"publication", "that visited too much"},
	{"wait cue", "longest hold"},
	{"fall-through", "owners"},
	{"shadows", "owners that mismatch"},
	{"resume", "owners left parked"},
	{"arrival", "of the walkers sent"},
	{"drive", "with all aboard"},
	{"frame CPU", "p99"},
	{"worst frame", "running or blocked"},
	{"blocked", "in the mean frame"},
	{"budget", "frames over it"},
	{"baseline CPU", "p99"},
	{"flatness", "625 resident against 16"},
	{"counted work", "the farthest of three"},
	{"heap", "since the last visit"},
}

// page is what report.html shows.
type page struct {
	*Report
	Table [][]string
	Stops []stopView
	Gates []gateRow
	// Checks counts the gates of all stops, and Compared says that some have a baseline.
	Checks   int
	Compared bool
	// WorstP99 and SlowestFill are over the stops.
	WorstP99, SlowestFill string

	// These are empty for a report that was read from a file. Shades names the frames of each colour of a ring.
	Tour, ByResidency, ByLeaves *chart.Plot
	Shades                      []string
}

type stopView struct {
	Checkpoint
	Failed bool
	Ring   ringMap
	Times  *chart.Plot
}

// gateRow is one gate at every stop. It is the zero Gate at those that lack it.
type gateRow struct {
	Name, Legend string
	Cells        []Gate
}

func (r *Report) writePage(w io.Writer) error {
	layout, err := template.New("report").Funcs(template.FuncMap{"ms": inMilliseconds, "inc": func(i int) int { return i + 1 }}).Parse(pageSource)
	if err != nil {
		return err
	}
	p, stops := page{Report: r, Table: r.table()}, r.stops()
	p.addStops(stops)
	p.addGates(stops)
	if !slices.ContainsFunc(stops, func(c Checkpoint) bool { return c.trace.frames == nil }) {
		p.addPlots(stops)
	}
	return layout.Execute(w, p)
}

func (p *page) addStops(stops []Checkpoint) {
	p99, fill, filled := 0.0, 0, true
	for _, c := range stops {
		p.Stops = append(p.Stops, stopView{Checkpoint: c, Failed: slices.ContainsFunc(c.Gates, func(g Gate) bool { return !g.Passed })})
		fill, filled = max(fill, c.RingFillFrames), filled && c.RingFillFrames > 0
	}
	for _, c := range p.Checkpoints {
		p99 = max(p99, c.CPU.P99)
	}
	if p.WorstP99, p.SlowestFill = inMilliseconds(p99), "never"; filled {
		p.SlowestFill = fmt.Sprint(fill, " frames")
	}
}

func (p *page) addGates(stops []Checkpoint) {
	for _, legend := range gateLegends {
		row, before := gateRow{Name: legend[0], Legend: legend[1]}, p.Checks
		for _, c := range stops {
			g := c.gate(row.Name)
			if row.Cells = append(row.Cells, g); g.Name != "" {
				p.Checks, p.Compared = p.Checks+1, p.Compared || g.Baseline != ""
			}
		}
		if p.Checks > before {
			p.Gates = append(p.Gates, row)
		}
	}
}

func (p *page) addPlots(stops []Checkpoint) {
	perShade := framesPerShade(stops)
	for i := range stops {
		if p.Stops[i].Ring = stops[i].trace.ringMap(perShade); i < len(p.Checkpoints) {
			p.Stops[i].Times = stops[i].trace.framePlot(stops[i].CPU.P99)
		}
	}
	for shade := range ringShades {
		p.Shades = append(p.Shades, strconv.Itoa((shade+1)*perShade))
	}
	p.Tour = tourPlot(p.Checkpoints)
	p.ByResidency, p.ByLeaves = costPlots(p.installs)
}

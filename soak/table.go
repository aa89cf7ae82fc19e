package soak

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// String returns a table of the stops, the failures, and the verdict.
func (r *Report) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range r.table() {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a Builder takes everything
	p := r.Publications
	fmt.Fprintf(&text, "\n%d publications: median %.0f leaves, most %.0f; median %.1f µs, p99 %.1f µs\n",
		p.Count, p.SealLeaves.P50, p.SealLeaves.Max, p.Time.P50, p.Time.P99)
	fmt.Fprintf(&text, "%d fall-throughs, %d shadow mismatches\n", r.Safety.FallThroughs, r.Safety.ShadowMismatches)
	for _, failure := range r.Failures {
		fmt.Fprintln(&text, failure)
	}
	verdict := "FAILED"
	if r.Passed {
		verdict = "passed"
	}
	fmt.Fprintf(&text, "%s in %.1f s (%s kernel, %s clock)\n", verdict, r.Seconds, r.Kernel, r.Clock)
	return text.String()
}

func (r *Report) stops() []Checkpoint { return slices.Concat(r.Checkpoints, []Checkpoint{r.Reopened}) }

// table returns the headings and then a row for each stop.
func (r *Report) table() [][]string {
	rows := [][]string{{"stop", "landblock", "loaded", "fill frames", "owners", "publications", "p50 ms", "p99 ms", "most ms", "overruns", "heap MiB", "runs", "gates"}}
	for _, c := range r.stops() {
		var failed []string
		for _, g := range c.Gates {
			if !g.Passed {
				failed = append(failed, g.Name)
			}
		}
		fill := "never"
		if c.RingFillFrames > 0 {
			fill = strconv.Itoa(c.RingFillFrames)
		}
		rows = append(rows, []string{
			c.Label(), fmt.Sprintf("[%d,%d]", c.Landblock[0], c.Landblock[1]), fmt.Sprintf("%d/%d", c.LoadedLandblocks, c.ExpectedLandblocks),
			fill, strconv.Itoa(c.Characters + c.Bodies), strconv.Itoa(c.Work.Publications),
			fmt.Sprintf("%.2f", c.CPU.P50/1000), fmt.Sprintf("%.2f", c.CPU.P99/1000), fmt.Sprintf("%.2f", c.CPU.Max/1000), strconv.Itoa(c.OverrunFrames),
			fmt.Sprintf("%.1f", float64(c.HeapBytes)/(1<<20)), strconv.Itoa(c.Runs), cmp.Or(strings.Join(failed, ", "), "ok"),
		})
	}
	return rows
}

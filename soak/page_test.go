package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/soak/internal/chart"
)

func pageOf(t *testing.T, report *Report) string {
	dir := t.TempDir()
	require.NoError(t, report.Save(dir))
	return string(fixture.Must(os.ReadFile(filepath.Join(dir, "report.html"))))
}

func TestThePageStandsAloneAndShowsEveryGateBesideTheBaseline(t *testing.T) {
	config := quick()
	config.Baseline, config.WorkBaseline, config.Far = plainReport(t), plainReport(t), 3
	report := mustRun(t, &plain{}, config)
	page, cells := pageOf(t, report), map[bool]int{}
	for _, c := range report.stops() {
		for _, g := range c.Gates {
			cells[g.Passed]++
			assert.NotEmpty(t, g.Baseline, g.Name)
		}
	}
	assert.Equal(t, cells, map[bool]int{true: strings.Count(page, `<td class="passed"`), false: strings.Count(page, `<td class="failed"`)})
	assert.Contains(t, page, fmt.Sprintf("%d of %d checks failed", cells[false], cells[false]+cells[true]))
	assert.Contains(t, page, ">49/49<small>25/25</small>")
	assert.Equal(t, 10+1+9+2, strings.Count(page, "<svg"), "rings, the tour, frame times and costs")
	assert.NotRegexp(t, `NaN|Inf|ZgotmplZ|<script|href=|src=|url\(|@import`, page)
}

func TestWhatComesFromFilesStaysText(t *testing.T) {
	const markup = `"><b id=x>`
	baseline := *plainReport(t)
	baseline.Checkpoints = slices.Clone(baseline.Checkpoints)
	baseline.Checkpoints[0].Gates = []Gate{{Name: "loaded", Figure: markup}}
	config, broken := upTo(1), false
	config.Baseline, config.tamper = &baseline, during(1, func(_ *session, frame int) { broken = frame == 0 })
	report := mustRun(t, &plain{alter: func(landblock.ID, *landblock.Content) error {
		if broken {
			return errors.New(markup)
		}
		return nil
	}}, config)
	report.World = markup
	page := pageOf(t, report)
	assert.NotContains(t, page, "<b id=x>")
	assert.Equal(t, 4, strings.Count(page, "&#34;&gt;&lt;b id=x&gt;"), "the name, the failure, its cell and the baseline")
}

func TestTheTraceFollowsTheRingAndResidency(t *testing.T) {
	config := upTo(2)
	config.Far, config.Streaming.Budget.Completions = 4, 1
	report := mustRun(t, &plain{}, config)
	trace := report.Checkpoints[0].trace
	assert.InDelta(t, 5, trace.arrived[len(trace.arrived)/2], 4, "the middle nine come first")
	for frame, f := range trace.frames[:arrivalFrames] {
		by := slices.DeleteFunc(slices.Clone(trace.arrived), func(at uint8) bool { return at == 0 || int(at) > frame+1 })
		require.Len(t, by, int(f.loaded))
		require.EqualValues(t, frame, report.installs[frame].resident)
	}
	assert.Zero(t, trace.arrived[0], "a corner is not among the first 72 of 81")
	for _, i := range report.installs {
		assert.GreaterOrEqual(t, i.resident, int32(0))
	}
}

func TestARingIsDrawnInRunsOfOneShade(t *testing.T) {
	ring := trace{ring: around(landblock.ID{}, 1), arrived: []uint8{0, 3, 4, 4, 1, 2, 2, 2, 2}}
	assert.Equal(t, []chart.Path{
		{Class: "shade0", Data: "M0 0h1v1h-1z"}, {Class: "shade1", Data: "M1 1h2v1h-2zM0 2h3v1h-3z"}, {Class: "shade2", Data: "M1 0h2v1h-2zM0 1h1v1h-1z"},
	}, ring.ringMap(2).Paths[:3])
}

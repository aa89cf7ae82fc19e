package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/terrane/terrane/destruction/ladder"
)

type ladderCmd struct {
	JSON      bool    `help:"Print JSON, not a table." name:"json"`
	Buildings []int   `help:"The offices on each rung: 2,4,9,16,25 by default, or 25 for the spree." placeholder:"N"`
	Ticks     *uint16 `help:"How many ticks to time, from the first blast: 480 by default, or all of the spree." placeholder:"N"`
	Workers   uint8   `help:"Goroutines that step rigid bodies." placeholder:"N"`
	Each      bool    `help:"Also measure each saving alone, on the top rung."`
	Whole     bool    `help:"Run every tick, even of a rung that is slower than real time."`
	OnlyOn    bool    `help:"Leave out the runs without savings."`
	Spree     bool    `help:"Run only the spree: 12 charges for every five offices, until all is still. It has two workers by default."`
}

type ladderReport struct {
	Rungs          []ladder.Rung `json:"rungs"`
	WithoutSavings []ladder.Rung `json:"withoutSavings"`
	EachSaving     []ladder.Rung `json:"eachSaving,omitempty"`
	// These are the buildings on the first rung that was over a gate.
	FirstOver               *int `json:"firstOver"`
	FirstOverWithoutSavings *int `json:"firstOverWithoutSavings"`
}

func (c *ladderCmd) Run(s *streams) error {
	counts, ticks := slices.Compact(slices.Sorted(slices.Values(c.Buildings))), 0
	if c.Ticks != nil {
		ticks = int(*c.Ticks)
	}
	switch {
	case c.Buildings != nil && len(counts) == 0 || c.Ticks != nil && ticks == 0:
		return usageError{errors.New("--buildings takes at least one number, and --ticks one above 0")}
	case c.Spree && (c.Each || len(counts) > 1):
		return usageError{errors.New("--spree is one run, so it takes one number of --buildings, and no --each")}
	}
	for _, count := range counts {
		if err := (ladder.Config{Buildings: count}).Err(); err != nil {
			return usageError{fmt.Errorf("--buildings: %w", err)}
		}
	}
	if c.Spree {
		return c.spree(s, counts, ticks)
	}
	if len(counts) == 0 {
		counts = []int{2, 4, 9, 16, 25}
	}
	var err error
	climb := func(counts []int, savings ladder.Savings) []ladder.Rung {
		rungs := make([]ladder.Rung, len(counts))
		for i := 0; i < len(counts) && err == nil; i++ {
			rungs[i], err = ladder.Measure(s.ctx, ladder.Config{Buildings: counts[i], Savings: savings, Ticks: ticks, Workers: int(c.Workers), Whole: c.Whole})
		}
		return rungs
	}
	report := ladderReport{Rungs: climb(counts, ladder.Savings{Detail: true, Cap: true, Vaporise: true}), WithoutSavings: []ladder.Rung{}}
	if !c.OnlyOn {
		report.WithoutSavings = climb(counts, ladder.Savings{})
	}
	for _, alone := range []ladder.Savings{{Detail: true}, {Cap: true}, {Vaporise: true}, {Limit: true}} {
		if c.Each {
			report.EachSaving = append(report.EachSaving, climb(counts[len(counts)-1:], alone)...)
		}
	}
	if err != nil {
		return err
	}
	if report.FirstOver, report.FirstOverWithoutSavings = firstOver(report.Rungs), firstOver(report.WithoutSavings); c.JSON {
		return json.NewEncoder(s.out).Encode(report)
	}
	return report.print(s.out)
}

func (c *ladderCmd) spree(s *streams, buildings []int, ticks int) error {
	config := ladder.Spree()
	if len(buildings) > 0 {
		config.Buildings, config.Charges = buildings[0], config.Charges*buildings[0]/config.Buildings
	}
	config.Ticks, config.Workers = ticks, cmp.Or(int(c.Workers), config.Workers)
	rung, err := ladder.Measure(s.ctx, config)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return json.NewEncoder(s.out).Encode(map[string]ladder.Rung{"spree": rung})
	}
	return printRungs(s.out, rung)
}

func firstOver(rungs []ladder.Rung) *int {
	if i := slices.IndexFunc(rungs, func(r ladder.Rung) bool { return !r.Held }); i >= 0 {
		return &rungs[i].Buildings
	}
	return nil
}

func printRungs(out io.Writer, rungs ...ladder.Rung) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "savings\toffices\tstep p50\tstep p95\tframe p95\tframe max\tpieces\tawake\trubble\tsettled\tstand-ins\tdown\tleast\tvaporised\tgates\t")
	names := map[ladder.Savings]string{{}: "off", {Detail: true}: "detail", {Cap: true}: "cap", {Vaporise: true}: "vaporise", {Limit: true}: "limit"}
	for _, rung := range rungs {
		name, verdict := cmp.Or(names[rung.Savings], "on"), "over"
		if rung.Held {
			verdict = "held"
		} else if rung.CutShort {
			verdict = fmt.Sprint("cut at ", rung.Ticks)
		}
		fmt.Fprintf(table, "%s\t%d\t%.2f\t%.2f\t%.2f\t%.1f\t%d\t%d\t%d\t%d\t%d\t%.0f%%\t%.0f%%\t%.0f%%\t%s\t\n", name, rung.Buildings, rung.StepMs.P50, rung.StepMs.P95,
			rung.FrameMs.P95, rung.FrameMs.Max, rung.Pieces, rung.Awake, rung.Rubble, rung.Settled, rung.StandIns, 100*rung.Down, 100*rung.LeastDown, 100*rung.Vaporised, verdict)
	}
	fmt.Fprintf(table, "\nTimes are in ms. The gates are %v a step and %v a frame, at p95.\n", ladder.StepGate, ladder.FrameGate)
	fmt.Fprintln(table, "Each piece of rubble either settled as a body, or was swept to the ground as a stand-in.")
	return table.Flush()
}

func (r *ladderReport) print(out io.Writer) error {
	over := func(first *int) string {
		if first == nil {
			return "none"
		}
		return fmt.Sprint(*first, " offices")
	}
	summary := fmt.Sprintf("First rung over them, with savings: %s.\n", over(r.FirstOver))
	if len(r.WithoutSavings) > 0 {
		summary += fmt.Sprintf("Without: %s.\n", over(r.FirstOverWithoutSavings))
	}
	err := printRungs(out, slices.Concat(r.Rungs, r.WithoutSavings, r.EachSaving)...)
	if err == nil {
		_, err = io.WriteString(out, summary)
	}
	return err
}

package main

import (
	"fmt"
	"io"

	"github.com/terrane/terrane/bench/internal/judge"
)

// result is one row against one peer.
type result struct {
	Name   string  `json:"name"`
	Peer   string  `json:"peer"`
	Ours   float64 `json:"ours"`
	Theirs float64 `json:"theirs"`
	Unit   string  `json:"unit"`
	// Ratio is Theirs ÷ Ours, or 0 if the row is void.
	Ratio  float64 `json:"ratio"`
	Target float64 `json:"target"`
	// Layout is the best of the peer's Layouts.
	Layout  string             `json:"layout"`
	Layouts map[string]float64 `json:"layouts"`
	judge.Verdict
}

const columns = "%-15s %-17s %10s %10s %7s %7s  %s\n"

func printHeading(w io.Writer) {
	_, _ = fmt.Fprintf(w, columns, "row", "peer", "ours", "theirs", "ratio", "target", "answers")
}

func (r *result) print(w io.Writer) {
	ratio, note := fmt.Sprintf("%.2f", r.Ratio), fmt.Sprintf("%d of %d differ", r.Differing, r.Compared)
	if a, b := r.OurQuality, r.TheirQuality; a != nil {
		note = fmt.Sprintf("penetration %.2f mm against %.2f, drift %.2f mm against %.2f",
			1e3*a.Penetration, 1e3*b.Penetration, 1e3*a.Drift, 1e3*b.Drift)
		if a.Gap+b.Gap > 0 {
			note += fmt.Sprintf(", joint gap %.2f mm against %.2f", 1e3*a.Gap, 1e3*b.Gap)
		}
		if r.Worse {
			note += ": ours is worse"
		}
	}
	if r.Lengths > 0 {
		note += fmt.Sprintf(", and the %d paths of both are %.3f times as long", r.Hits, r.Lengths)
	} else if r.Headway > 0 && r.Peer == "jolt" {
		note += fmt.Sprintf(", and the walkers got %.3f times as far", r.Headway)
	} else if r.Headway > 0 {
		note = fmt.Sprintf("the walkers got %.3f times as far", r.Headway)
	}
	if r.Void != "" {
		ratio, note = "void", r.Void
	}
	_, _ = fmt.Fprintf(w, columns, r.Name, r.Peer+" "+r.Layout, amount(r.Ours, r.Unit), amount(r.Theirs, r.Unit), ratio, fmt.Sprint(r.Target), note)
}

func amount(value float64, unit string) string {
	switch {
	case unit == "bytes":
		return fmt.Sprintf("%.1f KB", value/1e3)
	case value >= 1e6:
		return fmt.Sprintf("%.2f ms", value/1e6)
	case value >= 1e4:
		return fmt.Sprintf("%.1f µs", value/1e3)
	default:
		return fmt.Sprintf("%.0f ns", value)
	}
}

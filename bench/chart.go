package main

import (
	"bytes"
	"fmt"
	"math"
)

// The chart's layout, in pixels. Ratios lie on a scale of doublings, on which a tie is at parity.
const (
	chartWidth, chartTop, barPitch = 720, 56, 22
	parity, doubling               = 250.0, 84.0
	leastRatio, greatestRatio      = 0.4, 32
)

// chart draws the ratios to Jolt as an SVG image, with a tick at each target.
func chart(results []result) []byte {
	x := func(ratio float64) float64 {
		return parity + doubling*math.Log2(min(max(ratio, leastRatio), greatestRatio))
	}
	var bars, svg bytes.Buffer
	y := chartTop
	for _, r := range results {
		if r.Peer != "jolt" || r.Void != "" {
			continue
		}
		colour, end := "#1f7a8c", x(r.Ratio)
		if r.Ratio < 1 {
			colour = "#c8553d"
		}
		fmt.Fprintf(&bars, `<text x="16" y="%d">%s</text><rect x="%.1f" y="%d" width="%.1f" height="14" fill="%s"/>`,
			y+12, r.Name, min(parity, end), y, math.Abs(end-parity), colour)
		fmt.Fprintf(&bars, `<path d="M%.1f %dv20" stroke="#e0a100" stroke-width="2"/><text x="%.1f" y="%d">%.3g×</text>`+"\n",
			x(r.Target), y-3, max(parity, end, x(r.Target))+6, y+12, math.Round(r.Ratio*100)/100)
		y += barPitch
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">`+"\n",
		chartWidth, y+28)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/><text x="16" y="24" font-size="15" font-weight="bold">Jolt's cost ÷ terrane's</text>` +
		`<text x="16" y="42" fill="#666">To the right of 1, terrane is ahead. The yellow ticks are our targets.</text>` + "\n")
	for ratio := 0.5; ratio <= greatestRatio; ratio *= 2 {
		fmt.Fprintf(&svg, `<path d="M%.1[1]f %dV%d" stroke="#ddd"/><text x="%.1[1]f" y="%[4]d" text-anchor="middle" fill="#666">%g</text>`+"\n",
			x(ratio), chartTop-4, y, y+16, ratio)
	}
	return append(append(svg.Bytes(), bars.Bytes()...), "</svg>\n"...)
}

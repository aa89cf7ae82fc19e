// Package chart lays out small plots as SVG. It writes only numbers; a template gives them tags and text, and a
// style sheet their look.
package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The margins around a plot's frame, in pixels.
const left, right, top, bottom = 46, 20, 22, 36

// Axis is a range of values, with the ones to mark.
type Axis struct {
	Title     string
	Low, High float64
	Ticks     []float64
	log       bool
}

// Linear returns an axis from 0 that holds most, with at most six round ticks, which are no closer than least.
func Linear(title string, most, least float64) Axis {
	step := max(least, math.Pow(10, math.Floor(math.Log10(most/5))))
	for _, factor := range []float64{2, 2.5, 2} {
		if most > 5*step {
			step *= factor
		}
	}
	a := Axis{Title: title, High: step * max(1, math.Ceil(most/step))}
	for i := 0.0; i*step <= a.High; i++ {
		a.Ticks = append(a.Ticks, i*step)
	}
	return a
}

// Log returns an axis of whole powers of ten that holds least and most, which are above 0.
func Log(title string, least, most float64) Axis {
	low := math.Floor(math.Log10(least))
	high := max(low+1, math.Ceil(math.Log10(most)))
	a := Axis{Title: title, Low: math.Pow(10, low), High: math.Pow(10, high), log: true}
	for power := low; power <= high; power++ {
		a.Ticks = append(a.Ticks, math.Pow(10, power))
	}
	return a
}

// share returns how far along a value is. One that is off the axis is at its end.
func (a Axis) share(v float64) float64 {
	if v = max(a.Low, min(v, a.High)); a.log {
		return math.Log(v/a.Low) / math.Log(a.High/a.Low)
	}
	return (v - a.Low) / (a.High - a.Low)
}

// Point is a pair of values.
type Point struct{ X, Y float64 }

// Path is an SVG path's data, with its classes.
type Path struct{ Class, Data string }

// Label is text at a place in pixels. Its class says how it is anchored.
type Label struct {
	Class, Text string
	X, Y        int
}

// Plot is a picture of Width by Height pixels.
type Plot struct {
	Width, Height int
	Paths         []Path
	Labels        []Label
	x, y          Axis
}

// New returns a plot with its grid and its axes' labels.
func New(width, height int, x, y Axis) *Plot {
	p := &Plot{Width: width, Height: height, x: x, y: y}
	p.Labels = []Label{{"start", y.Title, 0, 11}, {"middle", x.Title, (left + width - right) / 2, height - 3}}
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }
	for _, tick := range y.Ticks {
		p.Level("grid", tick)
		p.Labels = append(p.Labels, Label{"end", number(tick), left - 6, int(p.pixel(Point{Y: tick}).Y) + 4})
	}
	for _, tick := range x.Ticks {
		p.Line("grid", Point{tick, y.Low}, Point{tick, y.High})
		p.Under(tick, number(tick))
	}
	return p
}

func (p *Plot) pixel(at Point) Point {
	return Point{left + p.x.share(at.X)*float64(p.Width-left-right), float64(p.Height-bottom) - p.y.share(at.Y)*float64(p.Height-top-bottom)}
}

// Under writes beneath the frame.
func (p *Plot) Under(x float64, text string) {
	p.Labels = append(p.Labels, Label{"middle", text, int(p.pixel(Point{X: x}).X), p.Height - bottom + 15})
}

// Line joins points.
func (p *Plot) Line(class string, points ...Point) {
	var data strings.Builder
	command := 'M'
	for _, at := range points {
		at = p.pixel(at)
		fmt.Fprintf(&data, "%c%.1f %.1f", command, at.X, at.Y)
		command = 'L'
	}
	p.Paths = append(p.Paths, Path{class, data.String()})
}

// Area is the shape under a line.
func (p *Plot) Area(class string, points ...Point) {
	if len(points) > 0 {
		p.Line("area "+class, append(append([]Point{{points[0].X, p.y.Low}}, points...), Point{points[len(points)-1].X, p.y.Low})...)
	}
}

// Level draws a line across, if its height is on the axis.
func (p *Plot) Level(class string, y float64) {
	if y <= p.y.High {
		p.Line(class, Point{p.x.Low, y}, Point{p.x.High, y})
	}
}

// Dots draws one dot on each pixel that has a point.
func (p *Plot) Dots(class string, points ...Point) {
	var data strings.Builder
	drawn := map[Point]bool{}
	for _, at := range points {
		at = p.pixel(at)
		if at = (Point{math.Round(at.X), math.Round(at.Y)}); !drawn[at] {
			drawn[at] = true
			fmt.Fprintf(&data, "M%g %gh0", at.X, at.Y)
		}
	}
	p.Paths = append(p.Paths, Path{Class: "dots " + class, Data: data.String()})
}

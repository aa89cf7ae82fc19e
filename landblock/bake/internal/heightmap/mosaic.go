package heightmap

import (
	"math"
	"slices"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// snap is the share of a step within which a place is taken to be a sample, so that rounding loses none.
const snap = 1e-3

// layer is the maps whose samples lie on one grid. They are joined sample for sample, and only then interpolated, so
// that their borders leave no trace. Where they overlap, the later counts unless it has no data.
type layer struct {
	axes   [2]georef.Axis
	pieces []*piece
}

// piece is a map in a layer.
type piece struct {
	*Map
	// first is the layer's column and row of the map's first sample.
	first [2]int
	// reach is the coordinates, along each axis, that the map gives heights for.
	reach [2]span
}

func (l *layer) fits(m *Map) bool {
	for axis, a := range m.grid.Axes {
		own := l.axes[axis]
		first, last := own.Index(a.First), own.Index(a.Last())
		whole := math.Round(first)
		if max(math.Abs(first-whole), math.Abs(last-whole-float64(a.Count-1)), math.Abs(a.Step/own.Step-1)) > slack || math.Abs(whole) > MaxSide {
			return false
		}
	}
	return true
}

// enclose makes the layer's axes span its pieces.
func (l *layer) enclose() {
	for axis, a := range l.axes {
		low, high := 0, 0
		for _, p := range l.pieces {
			own := p.grid.Axes[axis]
			p.first[axis] = int(math.Round(a.Index(own.First)))
			low, high = min(low, p.first[axis]), max(high, p.first[axis]+own.Count)
		}
		for _, p := range l.pieces {
			p.first[axis] -= low
		}
		l.axes[axis] = georef.Axis{First: a.At(float64(low)), Step: a.Step, Count: high - low}
	}
}

// layerRows is one pass over a layer.
type layerRows struct {
	*layer
	// unit is the metres in a value of the rows.
	unit float64
	// window holds the last rows that were read, each at its number modulo their count. next is the one to come.
	window  [5][]float64
	next    int
	scratch []float64
}

// mosaicRows begins a pass over a map that is laid out from layers. Each sample comes from the first that has it.
func (m *Map) mosaicRows(layers []*layer) (rowReader, error) {
	if err := m.Close(); err != nil { // the parts may be anywhere in an earlier pass
		return nil, err
	}
	readers := make([]layerRows, len(layers))
	for i, l := range layers {
		readers[i] = layerRows{layer: l, unit: m.Unit}
	}
	return func(row int, dst []float64) error {
		fillWithNaN(dst)
		for i := range readers {
			if err := readers[i].fill(dst, m.grid.Axes, row); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func fillWithNaN(row []float64) {
	for i := range row {
		row[i] = math.NaN()
	}
}

// fill gives heights to the samples of a row of the whole map that have none yet.
func (r *layerRows) fill(dst []float64, whole [2]georef.Axis, row int) error {
	v := snapped(r.axes[1].Index(whole[1].At(float64(row))))
	for ; r.next < r.axes[1].Count && float64(r.next) <= v+2; r.next++ {
		if err := r.readRow(); err != nil {
			return err
		}
	}
	for _, p := range r.pieces {
		if top, bottom := p.samplesOf(whole, 1); row < top || row > bottom {
			continue
		}
		left, right := p.samplesOf(whole, 0)
		for col := left; col <= right; col++ {
			if math.IsNaN(dst[col]) {
				dst[col] = r.height(p, snapped(r.axes[0].Index(whole[0].At(float64(col)))), v)
			}
		}
	}
	return nil
}

func snapped(x float64) float64 {
	if whole := math.Round(x); math.Abs(x-whole) < snap {
		return whole
	}
	return x
}

// samplesOf returns the first and last columns, or rows, of the whole map that the piece reaches.
func (p *piece) samplesOf(whole [2]georef.Axis, axis int) (first, last int) {
	a := whole[axis]
	reachFrom, reachTo := samplesIn(a, p.reach[axis], 0)
	coverFrom, coverTo := samplesIn(a, p.cover(axis), slack)
	return int(max(0, min(reachFrom, coverFrom))), int(min(float64(a.Count-1), max(reachTo, coverTo)))
}

// readRow joins the pieces' parts of the next row. A piece is open only from its first row to its last.
func (r *layerRows) readRow() error {
	dst := &r.window[r.next%len(r.window)]
	if *dst == nil {
		*dst = make([]float64, r.axes[0].Count)
	}
	fillWithNaN(*dst)
	for _, p := range r.pieces {
		row := r.next - p.first[1]
		if row < 0 || row >= p.Height {
			continue
		}
		r.scratch = slices.Grow(r.scratch[:0], p.Width)[:p.Width]
		_, err := p.ReadRows(r.scratch)
		if err == nil && row == p.Height-1 {
			err = p.Close()
		}
		if err != nil {
			return err
		}
		part, scale := (*dst)[p.first[0]:], p.Unit/r.unit
		for i, h := range r.scratch {
			if !math.IsNaN(h) {
				part[i] = h * scale
			}
		}
	}
	return nil
}

// height returns the height at a place within a piece's reach, given as the layer's column and row. Beyond the last
// samples, where the layer has no more, the ground keeps its slope.
func (r *layerRows) height(p *piece, u, v float64) float64 {
	if h := r.at(u, v); !math.IsNaN(h) {
		return h
	}
	edgeU := max(float64(p.first[0]), min(u, float64(p.first[0]+p.Width-1)))
	edgeV := max(float64(p.first[1]), min(v, float64(p.first[1]+p.Height-1)))
	if !math.IsNaN(r.at(u, edgeV)) { // the layer goes on, in the next piece
		edgeU = u
	} else if !math.IsNaN(r.at(edgeU, v)) {
		edgeV = v
	}
	edge := r.at(edgeU, edgeV)
	rise := func(beyond, inner float64) float64 {
		if math.IsNaN(inner) {
			return 0
		}
		return float64(math.Abs(beyond) * (edge - inner))
	}
	du, dv := u-edgeU, v-edgeV
	return edge + rise(du, r.at(edgeU-math.Copysign(1, du), edgeV)) + rise(dv, r.at(edgeU, edgeV-math.Copysign(1, dv)))
}

// at interpolates among the rows of the window, and returns NaN beyond them.
func (r *layerRows) at(u, v float64) float64 {
	if u < 0 || u > float64(r.axes[0].Count-1) || v < float64(max(0, r.next-len(r.window))) || v > float64(r.next-1) {
		return math.NaN()
	}
	left, right := int(u), int(math.Ceil(u))
	top, bottom := r.window[int(v)%len(r.window)], r.window[int(math.Ceil(v))%len(r.window)]
	return Interpolate(top[left], top[right], bottom[left], bottom[right], u-math.Floor(u), v-math.Floor(v))
}

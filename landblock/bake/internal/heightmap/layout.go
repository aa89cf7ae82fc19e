package heightmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

const (
	// slack is the share of a step by which a sample may miss a grid and still lie on it. Headers round their numbers.
	slack = 0.05
	// Maps that are far apart, or of very different resolutions, make far more samples than they hold. They may make
	// freeSamples, and maxGrowth more for each of their own.
	freeSamples, maxGrowth = 1 << 28, 256
	// maxLayerColumns bounds the memory of the rows that the layers hold.
	maxLayerColumns = 1 << 22
)

// layOut returns the map that several make together. It has the grid of the finest, and spans them all.
func layOut(maps []*Map) (*Map, error) {
	system, err := commonSystem(maps)
	if err != nil {
		return nil, err
	}
	if system.Degrees {
		joinAcrossDateLine(maps, 360/system.Unit)
	}
	for i, part := range maps {
		if twin := part.twinIn(maps[:i]); twin != nil {
			part.note("it covers the same ground as %s, which shows only where this one has no data", twin.Name)
		}
	}
	layers, err := layersOf(maps)
	if err != nil {
		return nil, err
	}
	grid, err := commonGrid(maps, layers)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOf(maps), err)
	}
	m, err := newMap(int64(grid.Axes[0].Count), int64(grid.Axes[1].Count))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOf(maps), err)
	}
	m.Name, m.Notes, m.parts, m.grid, m.Unitless, m.bare = nameOf(maps), notesOf(maps), maps, grid, maps[0].Unitless, true
	if m.system = system; !slices.ContainsFunc(maps, func(part *Map) bool { return part.system.Unit != 0 }) {
		m.system = georef.System{} // it was a guess, which the spacing's note must say
	}
	m.measure()
	m.Unit, m.UnitNote = maps[0].Unit, maps[0].UnitNote
	if slices.ContainsFunc(maps, func(part *Map) bool { return part.Unit != m.Unit }) {
		m.Unit, m.UnitNote = 1, ""
		m.note("%s: their heights are in different units, and were all converted to metres", m.Name)
	}
	if len(layers) > 1 {
		m.note("%s: they do not share one grid, so the others were interpolated to that of the finest", m.Name)
	}
	m.start = func() (rowReader, error) { return m.mosaicRows(layers) }
	return m, nil
}

// twinIn returns a map that has the same samples of the ground as m, or nil.
func (m *Map) twinIn(maps []*Map) *Map {
	if i := slices.IndexFunc(maps, func(other *Map) bool { return m.grid.Placed && other.grid == m.grid }); i >= 0 {
		return maps[i]
	}
	return nil
}

// commonSystem makes sure that the maps can be laid out together. One that states no system gets that of the others.
func commonSystem(maps []*Map) (georef.System, error) {
	first := maps[max(0, slices.IndexFunc(maps, func(m *Map) bool { return m.system.Unit != 0 }))]
	common := first.system.Or(first.grid.Guess())
	for i, m := range maps {
		if !m.grid.Placed {
			return common, fmt.Errorf("%s: it does not say where it lies, with north up, so it cannot be laid out with other height maps: "+
				"give it a georeference, or join them first", m.Name)
		}
		if m.system.Unit == 0 && m.grid.Guess().Degrees == common.Degrees {
			m.system = m.system.Or(first.system)
			m.measure()
		}
		// A system may be known by a code in one file and by its parameters in another, so each pair is compared.
		own := m.system.Or(m.grid.Guess())
		for _, other := range maps[:i] {
			if theirs := other.system.Or(other.grid.Guess()); !own.Matches(theirs) {
				return common, fmt.Errorf("%s: its coordinates are in %v, and those of %s in %v: reproject one with gdalwarp", m.Name, own, other.Name, theirs)
			}
		}
		if m.Unitless != maps[0].Unitless {
			return common, fmt.Errorf("%s and %s: only one has a unit of height, so they cannot be laid out together", maps[0].Name, m.Name)
		}
	}
	return common, nil
}

// joinAcrossDateLine moves the maps of the western hemisphere a turn east, if that brings them all closer together.
func joinAcrossDateLine(maps []*Map, turn float64) {
	shift := func(m *Map) float64 {
		if m.grid.Axes[0].Middle() < 0 {
			return turn
		}
		return 0
	}
	given, moved := emptySpan(), emptySpan()
	for _, m := range maps {
		x := m.grid.Axes[0]
		given, moved = given.with(x.First).with(x.Last()), moved.with(x.First+shift(m)).with(x.Last()+shift(m))
	}
	if moved.high-moved.low < given.high-given.low-turn/360 {
		for _, m := range maps {
			m.grid.Axes[0].First += shift(m)
		}
	}
}

// layersOf groups the maps by their grids. The finest comes first and, of equals, the later.
func layersOf(maps []*Map) ([]*layer, error) {
	var layers []*layer
	for _, m := range maps {
		i := slices.IndexFunc(layers, func(l *layer) bool { return l.fits(m) })
		if i < 0 {
			i, layers = len(layers), append(layers, &layer{axes: m.grid.Axes})
		}
		layers[i].pieces = append(layers[i].pieces, &piece{Map: m, reach: reachOf(m, maps)})
	}
	columns := 0
	for _, l := range layers {
		if l.enclose(); l.axes[0].Count > maxLayerColumns-columns {
			return nil, fmt.Errorf("%s: their grids have over the limit of %d columns between them: %s", nameOf(maps), maxLayerColumns, checkPlaces)
		}
		columns += l.axes[0].Count
	}
	slices.Reverse(layers)
	slices.SortStableFunc(layers, func(a, b *layer) int {
		return cmp.Compare(float32(a.axes[0].Step*a.axes[1].Step), float32(b.axes[0].Step*b.axes[1].Step))
	})
	return layers, nil
}

const checkPlaces = "check that they are neighbours, or resample the finest with gdalwarp -tr"

// cover returns the coordinates that a map spans along an axis.
func (m *Map) cover(axis int) span {
	a := m.grid.Axes[axis]
	if m.grid.Cells {
		return span{a.At(-0.5), a.At(float64(a.Count) - 0.5)}
	}
	return span{a.First, a.Last()}
}

// reachOf returns the cells around a map's samples, extended to any neighbour that is within a step, so that no gap is
// left between them. It stops short of where its own next sample would be.
func reachOf(m *Map, maps []*Map) (reach [2]span) {
	for axis, a := range m.grid.Axes {
		own, side := m.cover(axis), m.cover(1-axis)
		reach[axis] = own.with(a.At(2*snap - 0.5)).with(a.At(float64(a.Count) - 0.5 - 2*snap))
		for _, other := range maps {
			theirs, theirSide, near := other.cover(axis), other.cover(1-axis), float64(a.Step*(1+slack))
			switch {
			case theirSide.low > side.high || theirSide.high < side.low:
			case theirs.low > own.high && theirs.low-own.high <= near:
				reach[axis] = reach[axis].with(min(theirs.low, a.At(float64(a.Count)-2*snap)))
			case theirs.high < own.low && own.low-theirs.high <= near:
				reach[axis] = reach[axis].with(max(theirs.high, a.At(2*snap-1)))
			}
		}
	}
	return reach
}

// commonGrid has the finest step along each axis. Of equals, it goes through the samples of the first from the north-west.
func commonGrid(maps []*Map, layers []*layer) (georef.Grid, error) {
	g := georef.Grid{Placed: true}
	var counts [2]float64
	for axis := range g.Axes {
		finest := slices.MinFunc(layers, func(a, b *layer) int {
			return cmp.Or(cmp.Compare(float32(a.axes[axis].Step), float32(b.axes[axis].Step)), cmp.Compare(a.axes[axis].First, b.axes[axis].First))
		}).axes[axis]
		all := emptySpan()
		for _, m := range maps {
			all = all.with(m.cover(axis).low).with(m.cover(axis).high)
		}
		first, last := samplesIn(finest, all, slack)
		counts[axis] = last - first + 1
		g.Axes[axis] = georef.Axis{First: finest.At(first), Step: finest.Step, Count: int(min(counts[axis], math.MaxInt32))}
	}
	limit := int64(freeSamples)
	for _, m := range maps {
		limit += maxGrowth * int64(m.Width) * int64(m.Height)
	}
	if counts[0]*counts[1] > float64(limit) || max(counts[0], counts[1]) > MaxSide {
		return g, fmt.Errorf("at the finest spacing they span %.0f x %.0f samples, over the limit of %d a side and, for maps of their size, %d in all: %s",
			counts[0], counts[1], MaxSide, limit, checkPlaces)
	}
	return g, nil
}

// samplesIn returns the first and last places of an axis that are in a span, or within a share of a step of it.
func samplesIn(a georef.Axis, s span, share float64) (first, last float64) {
	return math.Ceil(a.Index(s.low) - share), math.Floor(a.Index(s.high) + share)
}

// Package terrain cuts a height map into landblocks, holding only the rows that one band of them needs.
//
// A map's rows run north to south. That is toward +z where Y is up, and so toward -y where Z is, since a turn
// between the two must not mirror. A band is a row of landblocks, numbered in the order of the map's rows.
package terrain

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/heightmap"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

const (
	// MaxLandblocks is the most that one height map may cover, and maxSide the most along one side.
	MaxLandblocks = 1 << 28
	maxSide       = 1 << 20
	// maxOversampled is the most quads along a landblock for which resampling doubles the map's resolution.
	maxOversampled = 256
	// maxRefined is the most quads in all that a map may be divided into, so as to keep its samples.
	maxRefined = 1 << 23
)

// Placement says where a map's samples lie.
type Placement struct {
	// Column and Row are the metres between samples.
	Column, Row float64
	// Position is where sample (0, 0) would lie with a value of 0.
	Position geom.Vec3
	Scale    float64
}

// Sheet is a height map laid on a grid.
type Sheet struct {
	// Quads is the number along a landblock's side.
	Quads int
	// Exact is set if every sample is a corner of those quads.
	Exact bool

	source        *heightmap.Map
	grid          landblock.Grid
	across, down  axis
	scale, offset float64

	// window holds the map's rows from first on. next is the row that the source will give.
	window      [][]float32
	first, next int
	scratch     []float64
}

// axis relates the landblocks' samples, numbered from the world's origin, to the map's.
type axis struct {
	origin, spacing, step float64
	count                 int
}

// locate returns the map's coordinate of a sample. It depends on the sample's number alone, so the landblocks on
// both sides of a border agree.
func (a *axis) locate(sample int64) float64 {
	u := (float64(float64(sample)*a.step) - a.origin) / a.spacing
	if whole := math.Round(u); math.Abs(u-whole) < 1e-6 {
		return whole
	}
	return u
}

func (a *axis) end() float64 { return a.origin + float64(float64(a.count-1)*a.spacing) }

// blocks returns the first and last landblocks under the map.
func (a *axis) blocks(side float64) (first, last int32) {
	return int32(math.Floor(a.origin / side)), int32(math.Floor(a.end() / side))
}

// New lays a map on a grid. Errors, here and later, name the map.
func New(m *heightmap.Map, grid landblock.Grid, at Placement) (*Sheet, error) {
	a, b, height := grid.Split(at.Position)
	s := &Sheet{source: m, grid: grid, scale: at.Scale, offset: height}
	s.across, s.down = axis{origin: a, spacing: at.Column, count: m.Width}, axis{origin: s.southward(b), spacing: at.Row, count: m.Height}
	if err := s.fit(); err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name, err)
	}
	s.across.step = grid.Side() / float64(s.Quads)
	s.down.step = s.across.step
	s.scratch = make([]float64, m.Width)
	return s, nil
}

// southward converts a coordinate along J to one along the map's rows, and back.
func (s *Sheet) southward(x float64) float64 {
	if s.grid.Up == landblock.ZUp {
		return -x
	}
	return x
}

// Band converts a landblock's J to its band, and back.
func Band(grid landblock.Grid, j int32) int32 {
	if grid.Up == landblock.ZUp {
		return -1 - j
	}
	return j
}

// Area returns the box that the map covers, at height 0.
func (s *Sheet) Area() geom.Box {
	corner := s.grid.Point(s.across.origin, s.southward(s.down.origin), 0)
	return geom.Box{Min: corner, Max: corner}.Include(s.grid.Point(s.across.end(), s.southward(s.down.end()), 0))
}

// fit chooses the number of quads.
func (s *Sheet) fit() error {
	side, finest := s.grid.Side(), min(s.across.spacing, s.down.spacing)
	if s.across.count < 2 || s.down.count < 2 {
		return fmt.Errorf("%d x %d samples make no quad: terrain needs at least 2 x 2", s.across.count, s.down.count)
	}
	if err := place.Check(s.grid, s.Area()); err != nil {
		return err
	}
	wide, long := (s.across.end()-s.across.origin)/side, (s.down.end()-s.down.origin)/side
	if wide*long > MaxLandblocks || max(wide, long) > maxSide {
		return fmt.Errorf("it covers %.0f x %.0f landblocks, over the limit of %d a side and %d in all: check --spacing, or use larger landblocks",
			wide, long, maxSide, MaxLandblocks)
	}
	quads := side / finest
	if quads > landblock.MaxTerrainQuads+1e-6 {
		return fmt.Errorf("samples %g m apart are %.0f quads along a landblock of %g m, over the limit of %d: use --landblock-size %g or less",
			finest, quads, side, landblock.MaxTerrainQuads, float64(finest*landblock.MaxTerrainQuads))
	}
	s.Quads = int(max(1, math.Ceil(quads-1e-6), min(math.Ceil(float64(2*quads)), maxOversampled)))
	if exact := s.commonGrid(); exact > 0 {
		s.Quads, s.Exact = exact, true
	}
	return nil
}

// commonGrid returns the fewest quads along a landblock that have every sample for a corner, or 0 if they would be
// too many. Each of the map's quads is then a square of them, on the same diagonal, so the surface is the same.
func (s *Sheet) commonGrid() int {
	spacing, side := s.across.spacing, s.grid.Side()
	if spacing != s.down.spacing {
		return 0
	}
	count := float64(float64(s.across.count-1) * float64(s.down.count-1))
	for parts := 1.0; ; parts++ {
		step := spacing / parts
		quads := side / step
		if quads > float64(s.Quads)+0.5 && (quads > maxOversampled+0.5 || count*parts*parts > maxRefined) || parts > maxSide {
			return 0
		}
		if quads > 0.5 && isWhole(quads) && isWhole(s.across.origin/step) && isWhole(s.down.origin/step) {
			return int(math.Round(quads))
		}
	}
}

func isWhole(x float64) bool { return math.Abs(x-math.Round(x)) <= 1e-12*max(1, math.Abs(x)) }

// Columns returns the first and last I under the map.
func (s *Sheet) Columns() (first, last int32) { return s.across.blocks(s.grid.Side()) }

// Bands returns the first and last bands under the map.
func (s *Sheet) Bands() (first, last int32) { return s.down.blocks(s.grid.Side()) }

// Advance reads the rows that a band needs. Bands must come in rising order, until Rewind.
func (s *Sheet) Advance(band int32) error {
	row := func(band int64) float64 {
		return max(0, min(s.down.locate(band*int64(s.Quads)), float64(s.down.count-1)))
	}
	return s.hold(int(row(int64(band))), int(math.Ceil(row(int64(band)+1))))
}

// Drain reads the rest of the map, in which damage may yet show.
func (s *Sheet) Drain() error { return s.hold(s.down.count-1, s.down.count-1) }

// Rewind goes back to before the first band.
func (s *Sheet) Rewind() {
	s.source.Rewind()
	s.window, s.first, s.next = nil, 0, 0
}

func (s *Sheet) hold(first, last int) error {
	stale := min(max(0, first-s.first), len(s.window))
	spare := s.window[:stale:stale]
	s.window, s.first = append([][]float32(nil), s.window[stale:]...), first
	for ; s.next <= last; s.next++ {
		if _, err := s.source.ReadRows(s.scratch); err != nil {
			return err
		}
		if s.next < first {
			continue
		}
		var row []float32
		if len(spare) > 0 {
			row, spare = spare[0], spare[1:]
		} else {
			row = make([]float32, len(s.scratch))
		}
		for col, value := range s.scratch {
			height := float64(value*s.scale) + s.offset
			if math.Abs(height) > place.MaxHeight {
				return fmt.Errorf("%s: column %d, row %d is %g m high, over the limit of %g: check --height-scale and the no-data value",
					s.source.Name, col, s.next, height, place.MaxHeight)
			}
			row[col] = float32(height)
		}
		s.window = append(s.window, row)
	}
	return nil
}

// sample returns the height at the map's coordinates, or NaN in a hole or beyond the map.
func (s *Sheet) sample(u, v float64) float32 {
	if !(u >= 0 && v >= 0 && u <= float64(s.across.count-1) && v <= float64(s.down.count-1)) {
		return float32(math.NaN())
	}
	col, right, top, bottom := int(u), int(math.Ceil(u)), s.window[int(v)-s.first], s.window[int(math.Ceil(v))-s.first]
	return float32(heightmap.Interpolate(top[col], top[right], bottom[col], bottom[right], u-math.Floor(u), v-math.Floor(v)))
}

// BandAt returns the band under a point of the world.
func (s *Sheet) BandAt(p geom.Vec3) int32 {
	_, b, _ := s.grid.Split(p)
	return int32(math.Floor(s.southward(b) / s.grid.Side()))
}

// Height returns the height of the baked terrain, before holes are cut, at a point of the current band. It is NaN
// where there is no data.
func (s *Sheet) Height(p geom.Vec3) float64 {
	a, b, _ := s.grid.Split(p)
	top := float64(float64(s.BandAt(p)) * float64(s.Quads))
	x, z := a/s.across.step, max(top, min(s.southward(b)/s.down.step, top+float64(s.Quads)))
	corner := func(x, z float64) float32 { return s.sample(s.across.locate(int64(x)), s.down.locate(int64(z))) }
	x0, x1, z0, z1 := math.Floor(x), math.Ceil(x), math.Floor(z), math.Ceil(z)
	return heightmap.Interpolate(corner(x0, z0), corner(x1, z0), corner(x0, z1), corner(x1, z1), x-x0, z-z0)
}

package landblock

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// Terrain is edited at the points of one lattice that covers the world, and the change is linear between them. Both
// landblocks at a border hold the points on it, so they change alike, whatever their own spacings.

const (
	// A landblock has a lattice square for each metre along a side, within these bounds.
	fewestSquares, mostSquares = 16, 256
	latticeTileSide            = 8

	// RiseUnit is that of a point's Rise, in metres. It is counted in whole units so that lowering undoes raising.
	RiseUnit = 0x1p-16
	// MaxRise bounds a point's Rise, up and down.
	MaxRise int64 = MaxHeight / RiseUnit
	// FullLevel is the Level at which the source's height no longer counts.
	FullLevel = 1 << 30
)

// HoleEdit says what is done to a square of the lattice.
type HoleEdit uint8

// The edits of a square. One is filled only where it has heights.
const (
	Untouched HoleEdit = iota
	Cut
	Filled
)

// LatticePoint takes the height h to h·(1 - Level/FullLevel) + Rise·RiseUnit. The zero value changes nothing.
type LatticePoint struct {
	Rise  int64
	Level uint32
	// Hole is for the square of which this is the lowest corner.
	Hole HoleEdit
}

// LatticeSquares returns the number of lattice squares along a landblock's side.
func (g Grid) LatticeSquares() int {
	return int(max(fewestSquares, min(mostSquares, math.Round(g.Side()))))
}

// LatticeSpacing returns the metres between the points at which terrain is edited: about one.
func (g Grid) LatticeSpacing() float64 { return g.Side() / float64(g.LatticeSquares()) }

// tileKey is a tile's row above its column.
type tileKey uint64

func tileAt(col, row int) tileKey       { return tileKey(row<<16 | col) }
func (k tileKey) split() (col, row int) { return int(k & 0xffff), int(k >> 16) }

type latticeTile struct {
	points [latticeTileSide * latticeTileSide]LatticePoint
	hash   uint64
}

var blankTile latticeTile

func (t *latticeTile) read() *latticeTile {
	if t == nil {
		return &blankTile
	}
	return t
}

func locate(col, row int) (tile tileKey, point int) {
	const side = latticeTileSide
	return tileAt(col/side, row/side), row%side*side + col%side
}

// Sculptor changes the lattice of one landblock's edits. It copies each tile once, however often that is changed.
type Sculptor struct {
	edits *Edits
	zUp   bool
	tiles map[tileKey]*latticeTile
	// last is the tile of the last point, which is mostly that of the next.
	last    *latticeTile
	lastKey tileKey
}

// Sculpt starts to change the lattice.
func (e *Edits) Sculpt(space Space) *Sculptor {
	return &Sculptor{edits: e.read(), zUp: space.ZUp, tiles: map[tileKey]*latticeTile{}}
}

// At returns a point to change. i and j count along the axes of I and J, from 0 to the grid's LatticeSquares.
func (s *Sculptor) At(i, j int) *LatticePoint {
	if s.zUp {
		i, j = j, i
	}
	key, point := locate(i, j)
	if s.last == nil || key != s.lastKey {
		s.last, s.lastKey = s.tile(key), key
	}
	return &s.last.points[point]
}

func (s *Sculptor) tile(key tileKey) *latticeTile {
	if s.tiles[key] == nil {
		s.tiles[key] = new(*s.edits.lattice.Get(key).read())
	}
	return s.tiles[key]
}

// Edits ends the sculpting, and returns the result. It keeps each point within its limits.
func (s *Sculptor) Edits() *Edits {
	next, changed := s.edits.draft(), false
	for key, t := range s.tiles { // the order changes nothing
		var ranges geom.Box
		t.hash = 0
		for i := range t.points {
			if p := &t.points[i]; *p != (LatticePoint{}) {
				*p = LatticePoint{max(-MaxRise, min(p.Rise, MaxRise)), min(p.Level, FullLevel), min(p.Hole, Filled)}
				t.hash += rng.Hash(uint64(key)<<8|uint64(i), uint64(p.Rise), uint64(p.Level)<<8|uint64(p.Hole))
				at := geom.V(float64(p.Level), float64(p.Rise), float64(p.Hole))
				ranges.Min, ranges.Max = ranges.Min.Min(at), ranges.Max.Max(at)
			}
		}
		if was := next.lattice.Get(key).read(); was.points != t.points {
			if next.latticeHash += t.hash - was.hash; t.points == blankTile.points {
				t = nil
			}
			next.lattice.Place(key, t, ranges)
			changed = true
		}
	}
	if s.tiles, s.last = nil, nil; !changed {
		return s.edits.orNil()
	}
	return next.orNil()
}

// Sculpted reports whether the terrain is edited at all.
func (e *Edits) Sculpted() bool { return e.read().lattice.Len() > 0 }

// Rises returns the most that the edits lower and raise the terrain, in metres, and whether they also level any of it,
// which first takes it toward height 0.
func (e *Edits) Rises() (sunk, raised float64, levelled bool) {
	if !e.Sculpted() {
		return 0, 0, false
	}
	ranges := e.lattice.Bounds()
	return float64((0 - ranges.Min.Y) * RiseUnit), float64(ranges.Max.Y * RiseUnit), ranges.Max.X > 0
}

// Fills reports whether the edits close any hole.
func (e *Edits) Fills() bool { return e.read().lattice.Bounds().Max.Z == float64(Filled) }

// SourceHoles reports whether some, and whether all, of a lattice square is a hole in r's terrain without edits. i and j
// are as in [Sculptor.At].
func (r *Record) SourceHoles(i, j int) (some, all bool) {
	g, squares := &r.Base().terrain, r.space.Grid().LatticeSquares()
	if r.space.ZUp {
		i, j = j, i
	}
	all = g.n > 0
	for row := j * g.n / squares; row*squares < (j+1)*g.n; row++ {
		for col := i * g.n / squares; col*squares < (i+1)*g.n; col++ {
			hole := g.Quad(col, row).Hole
			some, all = some || hole, all && hole
		}
	}
	return some, all
}

// latticeRect is a rectangle of lattice points that includes both corners.
type latticeRect = Rect

// latticeSince yields, for each tile that has changed from earlier edits, the points that have.
func (e *Edits) latticeSince(earlier *Edits, yield func(latticeRect)) {
	e.read().lattice.Since(earlier.read().lattice, func(key tileKey, was, now *latticeTile) {
		if was, now = was.read(), now.read(); was.hash == now.hash {
			return
		}
		col, row := key.split()
		low, high := Square{latticeTileSide, latticeTileSide}, Square{}
		for i := range int32(len(now.points)) {
			if was.points[i] != now.points[i] {
				x, z := i%latticeTileSide, i/latticeTileSide
				low, high = Square{min(low.X, x), min(low.Z, z)}, Square{max(high.X, x), z}
			}
		}
		x, z := int32(col*latticeTileSide), int32(row*latticeTileSide)
		yield(latticeRect{Square{x + low.X, z + low.Z}, Square{x + high.X, z + high.Z}})
	})
}

// packLattice writes, for each tile that has changed, its key and a bit for each point that has. For each of those it
// writes the change of Rise less that of the point before, and the bits of Level and Hole that differ. All are varints.
func (e *Edits) packLattice(earlier *Edits) (packed []byte) {
	e.read().lattice.Since(earlier.read().lattice, func(key tileKey, was, now *latticeTile) {
		var changed uint64
		var last int64
		var points []byte
		for i, p := range &now.read().points {
			if q := was.read().points[i]; p != q {
				points = binary.AppendVarint(points, p.Rise-q.Rise-last)
				points = binary.AppendUvarint(points, uint64(p.Level^q.Level)<<2|uint64(p.Hole^q.Hole))
				changed, last = changed|1<<i, p.Rise-q.Rise
			}
		}
		if changed != 0 {
			packed = append(binary.AppendUvarint(binary.AppendUvarint(packed, uint64(key)), changed), points...)
		}
	})
	return packed
}

var errLattice = errors.New("its terrain edits are damaged")

func (e *Edits) unpackLattice(space Space, packed []byte) (*Edits, error) {
	if len(packed) == 0 {
		return e, nil
	}
	s, in, tiles := e.Sculpt(space), bytes.NewReader(packed), space.Grid().LatticeSquares()/latticeTileSide
	var failed bool
	next := func() uint64 {
		value, err := binary.ReadUvarint(in)
		failed = failed || err != nil
		return value
	}
	for in.Len() > 0 && !failed {
		key, changed := tileKey(next()), next()
		if col, _ := key.split(); col > tiles || key > tileAt(tiles, tiles) {
			return nil, errLattice
		}
		for t, rise := s.tile(key), int64(0); changed != 0; changed &= changed - 1 {
			p, zigzag, flipped := &t.points[bits.TrailingZeros64(changed)], next(), next()
			rise += int64(zigzag>>1) ^ -int64(zigzag&1)
			*p = LatticePoint{p.Rise + rise, p.Level ^ uint32(flipped>>2), p.Hole ^ HoleEdit(flipped&3)}
		}
	}
	if failed {
		return nil, errLattice
	}
	return s.Edits(), nil
}

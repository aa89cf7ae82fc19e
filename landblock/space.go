package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// CellsPerSide is the number of outdoor cells along a landblock's side.
const CellsPerSide = 8

// MaxIndex bounds the indices of a landblock, with room left in an int32 for rings and overhangs.
const MaxIndex = 1<<31 - 1<<16

// MaxHeight bounds heights, and positions within a landblock, in metres.
const MaxHeight = 1e7

// Square addresses a landblock in the inner axes.
type Square struct {
	X int32 `wire:"X"`
	Z int32 `wire:"Z"`
}

// Less orders ids by row and then by column.
func (a Square) Less(b Square) bool { return a.Z < b.Z || a.Z == b.Z && a.X < b.X }

// Rect is a rectangle of landblocks that includes both corners.
type Rect struct {
	Min Square `wire:"Min"`
	Max Square `wire:"Max"`
}

// NoRect holds no landblock.
func NoRect() Rect { return Rect{Min: Square{1, 1}} }

// Has reports whether id is in r.
func (r Rect) Has(id Square) bool {
	return r.Min.X <= id.X && id.X <= r.Max.X && r.Min.Z <= id.Z && id.Z <= r.Max.Z
}

// Count returns the number of landblocks in r. It saturates.
func (r Rect) Count() int {
	w, h := int64(r.Max.X)-int64(r.Min.X)+1, int64(r.Max.Z)-int64(r.Min.Z)+1
	return int(min(max(0, min(w, math.MaxInt32))*max(0, min(h, math.MaxInt32)), math.MaxInt32))
}

// At returns landblock i of r, counting row by row.
func (r Rect) At(i int) Square {
	width := r.Max.X - r.Min.X + 1
	return Square{r.Min.X + int32(i)%width, r.Min.Z + int32(i)/width}
}

// All yields the landblocks of r, row by row.
func (r Rect) All(yield func(Square) bool) {
	for z := r.Min.Z; z <= r.Max.Z; z++ {
		for x := r.Min.X; x <= r.Max.X; x++ {
			if !yield(Square{x, z}) {
				return
			}
		}
	}
}

// FirstShared returns the first landblock of two rectangles that overlap. Something listed in every landblock
// of one is visited once by a search of the other, if the search takes it only there.
func (r Rect) FirstShared(s Rect) Square { return Square{max(r.Min.X, s.Min.X), max(r.Min.Z, s.Min.Z)} }

// Space relates the game's axes to the inner ones, in which Y is up, and positions to landblocks. A Z-up world
// is turned by cycling its axes, which is exact and keeps handedness.
type Space struct {
	Size float64 `wire:"Size"`
	ZUp  bool    `wire:"ZUp"`
}

// In takes a vector from the game's axes to the inner ones.
func (s Space) In(v geom.Vec3) geom.Vec3 {
	if s.ZUp {
		return geom.Vec3{X: v.Y, Y: v.Z, Z: v.X}
	}
	return v
}

// Out undoes In.
func (s Space) Out(v geom.Vec3) geom.Vec3 {
	if s.ZUp {
		return geom.Vec3{X: v.Z, Y: v.X, Z: v.Y}
	}
	return v
}

// InBox is In for a box.
func (s Space) InBox(b geom.Box) geom.Box { return geom.Box{Min: s.In(b.Min), Max: s.In(b.Max)} }

// OutBox is Out for a box.
func (s Space) OutBox(b geom.Box) geom.Box { return geom.Box{Min: s.Out(b.Min), Max: s.Out(b.Max)} }

// InID takes a landblock's id to the inner axes.
func (s Space) InID(id ID) Square {
	if s.ZUp {
		return Square{id.J, id.I}
	}
	return Square{id.I, id.J}
}

// OutID undoes InID.
func (s Space) OutID(square Square) ID {
	if s.ZUp {
		return ID{square.Z, square.X}
	}
	return ID{square.X, square.Z}
}

// Grid undoes [Grid.Space].
func (s Space) Grid() Grid {
	if s.ZUp {
		return Grid{Size: s.Size, Up: ZUp}
	}
	return Grid{Size: s.Size}
}

// Holds reports whether an inner position is finite and within the addressable world.
func (s Space) Holds(p geom.Vec3) bool {
	limit := float64(s.Size * MaxIndex)
	return math.Abs(p.X) <= limit && math.Abs(p.Z) <= limit && math.Abs(p.Y) <= 1e9
}

// Index returns the landblock index of a coordinate, clamped to the addressable world.
func (s Space) Index(x float64) int32 {
	i := math.Floor(x / s.Size)
	// The quotient is rounded, and the borders are where Origin says.
	switch {
	case !(math.Abs(i) < MaxIndex):
		i = math.Copysign(MaxIndex, i)
	case x < i*s.Size:
		i--
	case x >= (i+1)*s.Size:
		i++
	}
	return int32(i)
}

// At returns the landblock under a position.
func (s Space) At(p geom.Vec3) Square {
	// Most positions are well within a landblock, and rounding cannot matter.
	x, z := p.X/s.Size, p.Z/s.Size
	i, j := math.Floor(x), math.Floor(z)
	if math.Abs(x-i-0.5) < 0.5-0x1p-20 && math.Abs(z-j-0.5) < 0.5-0x1p-20 && math.Abs(i)+math.Abs(j) < 1<<30 {
		return Square{int32(i), int32(j)}
	}
	return Square{s.Index(p.X), s.Index(p.Z)}
}

// Under returns the landblocks under a box.
func (s Space) Under(b geom.Box) Rect { return s.Between(b.Min, b.Max) }

// Between is Under for a box's corners.
func (s Space) Between(low, high geom.Vec3) Rect {
	r := Rect{Min: s.At(low)}
	if r.Max = r.Min; !(low.X <= high.X && high.X < (float64(r.Min.X)+1)*s.Size) {
		r.Max.X = s.Index(high.X)
	}
	if !(low.Z <= high.Z && high.Z < (float64(r.Min.Z)+1)*s.Size) {
		r.Max.Z = s.Index(high.Z)
	}
	return r
}

// Origin returns the low corner of a landblock, at height 0.
func (s Space) Origin(id Square) geom.Vec3 {
	return geom.Vec3{X: float64(float64(id.X) * s.Size), Z: float64(float64(id.Z) * s.Size)}
}

// Cell returns the index along one side of the outdoor cell at a local coordinate, clamped to the landblock.
func (s Space) Cell(x float64) uint {
	switch c := x * CellsPerSide / s.Size; {
	case c >= CellsPerSide:
		return CellsPerSide - 1
	case c > 0:
		return uint(c)
	}
	return 0
}

// Cells returns a bit, at 8·row + column, for each outdoor cell under a local box that overlaps the landblock.
func (s Space) Cells(b geom.Box) uint64 {
	x0, x1, z0, z1 := s.Cell(b.Min.X), s.Cell(b.Max.X), s.Cell(b.Min.Z), s.Cell(b.Max.Z)
	row := uint64(2)<<(x1&7) - uint64(1)<<(x0&7)
	return row * 0x0101010101010101 & (math.MaxUint64 << (8 * z0 & 63)) & (math.MaxUint64 >> ((56 - 8*z1) & 63))
}

// With returns the least rectangle that holds r and id.
func (r Rect) With(id Square) Rect {
	if r.Count() == 0 {
		return Rect{id, id}
	}
	return Rect{Square{min(r.Min.X, id.X), min(r.Min.Z, id.Z)}, Square{max(r.Max.X, id.X), max(r.Max.Z, id.Z)}}
}

// InQuat takes the rotation of a body from the game's axes to the inner ones.
func (s Space) InQuat(q geom.Quat) geom.Quat {
	v := s.In(geom.V(q.X, q.Y, q.Z))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: q.W}
}

// OutQuat undoes InQuat.
func (s Space) OutQuat(q geom.Quat) geom.Quat {
	v := s.Out(geom.V(q.X, q.Y, q.Z))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: q.W}
}

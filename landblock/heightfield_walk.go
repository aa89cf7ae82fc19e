package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Walk visits, once each and roughly in order, the quads that are not holes and whose boxes may be touched by
// a box of the given half size at origin + t·dir, for t from near to *far. visit may lower *far.
func (g *Heightfield) Walk(origin, dir, half geom.Vec3, near float64, far *float64, visit func(col, row int)) {
	w := terrainWalk{
		x: lane{origin: float64(origin.X * g.perStep), rate: float64(dir.X * g.perStep), half: float64(half.X * g.perStep)},
		z: lane{origin: float64(origin.Z * g.perStep), rate: float64(dir.Z * g.perStep), half: float64(half.Z * g.perStep)},
		y: lane{origin: origin.Y, rate: dir.Y, half: half.Y},
	}
	if g.n == 0 || near > *far || !w.y.meets(near, *far, g.heightRange) {
		return
	}
	col0, col1 := w.x.cover(near, *far, 0, g.n-1)
	row0, row1 := w.z.cover(near, *far, 0, g.n-1)
	if (col1-col0)+(row1-row0) <= 2 {
		// So few quads that ordering them would cost more than it saves.
		for row := row0; row <= row1; row++ {
			for col := col0; col <= col1; col++ {
				if g.reaches(&w.y, col, row, near, *far) {
					visit(col, row)
				}
			}
		}
		return
	}
	w.x.per, w.z.per = 1/w.x.rate, 1/w.z.rate
	shift := 0
	if g.n > tileQuads {
		shift = 3 // log₂ tileQuads
	}
	w.squares(g, shift, col0, col1, row0, row1, near, *far, far, visit)
}

// lane is the motion along one axis; along X and Z it is in quads.
type lane struct{ origin, rate, half, per float64 }

// reach returns the least and greatest coordinate that the box has between two times.
func (l *lane) reach(t0, t1 float64) (low, high float64) {
	low, high = l.origin+float64(l.rate*t0), l.origin+float64(l.rate*t1)
	if l.rate < 0 {
		low, high = high, low
	}
	return low - l.half, high + l.half
}

func (l *lane) meets(t0, t1 float64, s heightRange) bool {
	low, high := l.reach(t0, t1)
	return low <= float64(s.high) && high >= float64(s.low)
}

// cover returns those of the quads from first to last that the box passes over between two times.
func (l *lane) cover(t0, t1 float64, first, last int) (int, int) {
	low, high := l.reach(t0, t1)
	if low >= float64(last+1) || high < float64(first) {
		return first, first - 1
	}
	if low > float64(first) {
		first = int(low)
	}
	if high < float64(last) {
		last = int(high)
	}
	return first, last
}

// during narrows two times to when the box is over the quads from first to last.
func (l *lane) during(t0, t1 float64, first, last int) (float64, float64) {
	if math.IsInf(l.per, 0) {
		return t0, t1
	}
	in, out := float64((float64(first)-l.half-l.origin)*l.per), float64((float64(last+1)+l.half-l.origin)*l.per)
	if l.rate < 0 {
		in, out = out, in
	}
	if in > t0 {
		t0 = in
	}
	if out < t1 {
		t1 = out
	}
	return t0, t1
}

// order returns the start, the end and the step of a loop over squares, in the direction of travel.
func (l *lane) order(first, last, shift int) (int, int, int) {
	if first > last {
		return 0, 0, 1
	}
	if l.rate < 0 {
		return last >> shift, first>>shift - 1, -1
	}
	return first >> shift, last>>shift + 1, 1
}

type terrainWalk struct{ x, y, z lane }

// squares goes through the squares of 2^shift quads a side within a rectangle of quads: tiles, then quads.
func (w *terrainWalk) squares(g *Heightfield, shift, col0, col1, row0, row1 int, t0, t1 float64, far *float64, visit func(col, row int)) {
	for i, iEnd, iStep := w.x.order(col0, col1, shift); i != iEnd; i += iStep {
		left, right := max(col0, i<<shift), min(col1, (i+1)<<shift-1)
		in, out := w.x.during(t0, t1, left, right)
		if in > *far {
			return
		}
		first, last := w.z.cover(in, out, row0, row1)
		for j, jEnd, jStep := w.z.order(first, last, shift); j != jEnd; j += jStep {
			top, bottom := max(first, j<<shift), min(last, (j+1)<<shift-1)
			from, to := w.z.during(in, out, top, bottom)
			if from > *far {
				break
			}
			if shift == 0 {
				if g.reaches(&w.y, i, j, from, to) {
					visit(i, j)
				}
			} else if w.y.meets(from, to, g.tileRange(i, j)) {
				w.squares(g, 0, left, right, top, bottom, from, to, far, visit)
			}
		}
	}
}

// reaches reports whether a quad is solid and shares a height with the box between two times.
func (g *Heightfield) reaches(y *lane, col, row int, t0, t1 float64) bool {
	low, high := y.reach(t0, t1)
	h00, h10, h01, h11 := g.corners(col, row)
	return (low <= h00 || low <= h10 || low <= h01 || low <= h11) &&
		(high >= h00 || high >= h10 || high >= h01 || high >= h11) && !g.Quad(col, row).Hole
}

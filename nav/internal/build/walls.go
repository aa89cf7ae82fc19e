package build

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Most triangles of a mesh are too steep to walk on. Such a wall matters only where it covers a floor, is a ceiling near one, or
// is the side of a low bank. So walls are added last, and only to the columns that have a floor near them.

// isWall reports whether a triangle is too steep to walk on.
func (f *field) isWall(t *[3]geom.Vec3) bool {
	normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
	return normal.Y*normal.Y < f.Build.MinUp*f.Build.MinUp*normal.LenSq()
}

// lowBank returns the most that a bank may be above the floor that it covers, and still be stepped on.
func (f *field) lowBank() float64 { return f.Build.StepUp + float64(2*f.maxRise) }

// addWall adds the spans of a triangle that is too steep to walk on.
func (f *field) addWall(corners *[3]geom.Vec3, area uint16) {
	t := facet{surface: surface{area: area}}
	t.set(corners, 0, f.reach)
	cells, lowest, highest := f.cellsIn(t.bounds), f.beneath(t.bounds.Min.Y), t.bounds.Max.Y-f.reach+tie
	// The capsule may be lifted a step above a bank, or may fall from a ledge.
	deepest := lowest - f.lowBank() - max(f.Build.StepUp, f.MaxDrop)
	if !f.anyFloor(cells, deepest, highest) {
		return
	}
	t.raise(&t.dome, f.reach)
	var under dome
	f.eachRow(&t.dome, &t.bounds, cells, func(x0, x1, z int) {
		for x := x0; x < x1; x++ {
			if f.floorBetween(column(x, z), deepest, highest) {
				f.addWallTo(column(x, z), f.centre(x), f.centre(z), &t, &under)
			}
		}
	})
}

func (f *field) anyFloor(cells cellRect, low, high float64) bool {
	for z := cells.z0; z < cells.z1; z++ {
		for x := cells.x0; x < cells.x1; x++ {
			if f.floorBetween(column(x, z), low, high) {
				return true
			}
		}
	}
	return false
}

// floorBetween reports whether a column has a top between two heights that the agent might yet stand on.
func (f *field) floorBetween(col int, low, high float64) bool {
	for s := &f.spans[f.lowest[col]]; s.low <= high; s = &f.spans[s.next] {
		if s.support < onWall && s.high >= low && s.high <= high {
			return true
		}
	}
	return false
}

func (f *field) addWallTo(col int, x, z float64, t *facet, under *dome) {
	filled := -math.MaxFloat64
	if s := f.spanAt(col, f.beneath(t.bounds.Min.Y)); s != nil {
		filled = s.high
	}
	var r rest
	if !t.drop(x, z, filled+f.reach-tie, &r) {
		return
	}
	var over top
	f.topOf(t, &r, &over)
	low := f.beneath(r.centre)
	if low > filled {
		low = f.bottom(t, under, x, z, low)
	}
	foot := -math.MaxFloat64
	if s := f.floorUnder(col, over.high+tie); s != nil && s.high >= low && s.support < onWall {
		if foot = s.contact; s.covered {
			foot = s.foot
		}
	}
	if over.contact-foot > f.lowBank() {
		over.support = onWall
	}
	if s := f.add(col, low, &over); s.top == over {
		s.foot, s.covered = foot, true
	}
}

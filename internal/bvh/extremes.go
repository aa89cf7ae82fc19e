package bvh

import (
	"math"

	"github.com/terrane/terrane/internal/kernel"
)

// extremes is the least and the greatest of some numbers of entries. A kernel writes whole rows.
type extremes struct{ least, most [Width]uint32 }

// enclose makes b the box around some entries, of which there is at least one.
func (b *gridBox) enclose(entries []entry) {
	var e extremes
	if kernel.SIMD {
		cornersSIMD(&e, &entries[0], &entries[len(entries)-1])
	} else {
		e.ofCorners(entries)
	}
	b.lo[0], b.lo[1], b.lo[2] = uint16(e.least[0]), uint16(e.least[1]), uint16(e.least[2])
	b.hi[0], b.hi[1], b.hi[2] = uint16(e.most[3]), uint16(e.most[4]), uint16(e.most[5])
}

// ofCorners finds the least of the low corners, in lanes 0 to 2, and the greatest of the high ones, in lanes 3 to 5.
func (e *extremes) ofCorners(entries []entry) {
	var x0, y0, z0, x1, y1, z1 uint32 = lastLine, lastLine, lastLine, 0, 0, 0
	for i := range entries {
		b := &entries[i]
		x0, y0, z0 = min(x0, uint32(b.lo[0])), min(y0, uint32(b.lo[1])), min(z0, uint32(b.lo[2]))
		x1, y1, z1 = max(x1, uint32(b.hi[0])), max(y1, uint32(b.hi[1])), max(z1, uint32(b.hi[2]))
	}
	e.least[0], e.least[1], e.least[2], e.most[3], e.most[4], e.most[5] = x0, y0, z0, x1, y1, z1
}

// widest returns the axis on which some centres are most spread, the least of them there, and their range.
func (p *packer) widest(entries []entry) (axis int, low, width uint32) {
	var e extremes
	if kernel.SIMD {
		centresSIMD(&e, &entries[0], &entries[len(entries)-1])
	} else {
		e.ofCentres(entries)
	}
	spread := func(axis int) float32 { return float32(e.most[axis]-e.least[axis]) * p.grid.step[axis] }
	switch x, y, z := spread(0), spread(1), spread(2); {
	case x >= y && x >= z:
		axis = 0
	case z >= y:
		axis = 2
	default:
		axis = 1
	}
	return axis, e.least[axis], e.most[axis] - e.least[axis]
}

// ofCentres finds the least and the greatest of the centres, in lanes 0 to 2.
func (e *extremes) ofCentres(entries []entry) {
	var x0, y0, z0, x1, y1, z1 uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32, 0, 0, 0
	for i := range entries {
		x, y, z := entries[i].centre(0), entries[i].centre(1), entries[i].centre(2)
		x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), max(x1, x), max(y1, y), max(z1, z)
	}
	e.least[0], e.least[1], e.least[2], e.most[0], e.most[1], e.most[2] = x0, y0, z0, x1, y1, z1
}

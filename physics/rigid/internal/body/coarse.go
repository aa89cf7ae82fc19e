package body

import "github.com/terrane/terrane/geom"

// CoarseBox is a box in 16 bytes, so that those of many bodies stay in cache. Each word holds three coordinates, in
// 1/256 m and modulo 4,096 m. Above each is a spare bit to borrow from, so one subtraction compares all three.
type CoarseBox struct{ low, high uint64 }

const (
	coarseUnits = 256 // in a metre
	coarseBits  = 20
	coarseLanes = 1 | 1<<(coarseBits+1) | 1<<(2*coarseBits+2)
	// coarseSize is the longest side, in metres, for which differences cannot wrap. A longer box has the vast bit.
	coarseSize, vast = 1 << (coarseBits - 3) / coarseUnits, 1 << 63
)

// Coarsen returns a coarse box that holds b.
func Coarsen(b *geom.Box) CoarseBox {
	if size := b.Max.Sub(b.Min); !(size.X+size.Y+size.Z < coarseSize) {
		return CoarseBox{vast, vast}
	}
	pack := func(v vec, outward int64) uint64 {
		lane := func(x float64) uint64 { return uint64(int64(x*coarseUnits)+outward) & (1<<coarseBits - 1) }
		return lane(v.X) | lane(v.Y)<<(coarseBits+1) | lane(v.Z)<<(2*coarseBits+2)
	}
	return CoarseBox{pack(b.Min, -1), pack(b.Max, 1)}
}

// MayOverlap returns 1 if the boxes that two coarse ones hold may overlap, and otherwise 0. It takes no branch.
func (a CoarseBox) MayOverlap(b CoarseBox) int {
	const borrows, signs = coarseLanes << coarseBits, coarseLanes << (coarseBits - 1)
	apart := ((a.high | borrows - b.low) | (b.high | borrows - a.low)) & signs
	return int((apart - 1 | a.low | b.low) >> 63)
}

package voxel

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Gap is how far apart two things may be, in metres, and still touch.
const Gap = 0.03

// graze is the least width of a face that two things can share.
const graze = 1e-4

// Touch reports whether voxels of two chunks overlap or meet along faces. An edge or a corner is not enough.
// fa and fb place the two lattices in one space.
func Touch(a *Chunk, ofA *Bits, fa *Frame, b *Chunk, ofB *Bits, fb *Frame) bool {
	// Each test takes the other's boxes by their bounds, which overstates a turned one. Both together seldom do.
	gap := Gap
	if a.Lattice == b.Lattice {
		gap = 2 * graze // so that voxels smaller than the gap can be parted
	}
	return b.reachedBy(ofB, a, ofA, fa.Within(fb), gap) && a.reachedBy(ofA, b, ofB, fb.Within(fa), gap)
}

func (c *Chunk) reachedBy(own *Bits, other *Chunk, theirs *Bits, placed Frame, gap float64) bool {
	step := array(c.Step)
	for r := range theirs.Boxes {
		box := placed.Box(other.Local(r))
		low, high := array(box.Min), array(box.Max)
		// span is the voxels along an axis that the box covers, once it is grown by a margin.
		span := func(k int, margin float64) (int, int) {
			return c.clamp(k, math.Floor((low[k]-margin)/step[k])), c.clamp(k, math.Ceil((high[k]+margin)/step[k]))
		}
		var inner Range
		for k := range 3 {
			inner.Low[k], inner.High[k] = span(k, -graze)
		}
		for k := range 3 {
			grown := inner
			grown.Low[k], grown.High[k] = span(k, gap)
			if grown.Low[0] < grown.High[0] && grown.Low[2] < grown.High[2] && own.meets(grown) {
				return true
			}
		}
	}
	return false
}

// Covered returns the chunk's voxels that meet a box in the lattice's frame.
func (c *Chunk) Covered(box geom.Box) (r Range) {
	low, high, step := array(box.Min), array(box.Max), array(c.Step)
	for k := range 3 {
		r.Low[k] = c.clamp(k, math.Floor(low[k]/step[k]))
		r.High[k] = max(r.Low[k], c.clamp(k, math.Ceil(high[k]/step[k])))
	}
	return r
}

// clamp takes a whole number of the lattice's voxels along an axis to the nearest in the chunk.
func (c *Chunk) clamp(axis int, at float64) int {
	return int(max(0, min(float64(c.Size[axis]), at-float64(c.At[axis]))))
}

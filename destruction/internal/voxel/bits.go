// Package voxel cuts solids into chunks of voxels, and carves, splits, meshes and compares those.
package voxel

import "math/bits"

// Side is the most voxels along a chunk.
const Side = 8

// Bits is the voxels of a chunk: a word for each layer along y, with a bit at 8z + x.
type Bits [Side]uint64

// everyRow has the first bit of each row.
const everyRow = 0x0101010101010101

// Range is a box of a chunk's voxels, which includes Low and not High.
type Range struct{ Low, High [3]int }

// Count returns the number of voxels in r.
func (r Range) Count() int {
	return (r.High[0] - r.Low[0]) * (r.High[1] - r.Low[1]) * (r.High[2] - r.Low[2])
}

// layer returns the bits of one of r's layers.
func (r Range) layer() uint64 {
	row := uint64(1)<<r.High[0] - uint64(1)<<r.Low[0]
	return row * everyRow & (uint64(1)<<(Side*r.High[2]) - uint64(1)<<(Side*r.Low[2]))
}

// Bits returns the voxels in r.
func (r Range) Bits() (b Bits) {
	for y, layer := r.Low[1], r.layer(); y < r.High[1]; y++ {
		b[y] = layer
	}
	return b
}

// Empty reports whether b has no voxel.
func (b *Bits) Empty() bool { return *b == Bits{} }

// Has reports whether b has a voxel. It has none outside the chunk.
func (b *Bits) Has(x, y, z int) bool { return uint(x|y|z) < Side && b[y]>>(Side*z+x)&1 != 0 }

// Count returns the number of voxels.
func (b *Bits) Count() (n int) {
	for _, layer := range b {
		n += bits.OnesCount64(layer)
	}
	return n
}

// And returns the voxels that are in both.
func (b *Bits) And(c Bits) Bits {
	for y := range c {
		c[y] &= b[y]
	}
	return c
}

// Without returns the voxels of b that are not in c.
func (b *Bits) Without(c Bits) Bits {
	for y := range c {
		c[y] = b[y] &^ c[y]
	}
	return c
}

// Bounds returns the least range that holds b, which must not be empty.
func (b *Bits) Bounds() (r Range) {
	var all uint64
	r.Low[1] = Side
	for y, layer := range b {
		if all |= layer; layer != 0 {
			r.Low[1], r.High[1] = min(r.Low[1], y), y+1
		}
	}
	r.Low[2], r.High[2] = bits.TrailingZeros64(all)/Side, (bits.Len64(all)+Side-1)/Side
	all |= all >> 32
	all |= all >> 16
	row := uint8(all | all>>8)
	r.Low[0], r.High[0] = bits.TrailingZeros8(row), bits.Len8(row)
	return r
}

// first returns the lowest voxel of b, which must not be empty.
func (b *Bits) first() Range {
	y := 0
	for b[y] == 0 {
		y++
	}
	bit := bits.TrailingZeros64(b[y])
	return Range{[3]int{bit % Side, y, bit / Side}, [3]int{bit%Side + 1, y + 1, bit/Side + 1}}
}

// Islands yields the sets of voxels that are joined by faces.
func (b *Bits) Islands(yield func(Bits) bool) {
	if b.Empty() {
		return
	}
	if b.Bounds().Count() == b.Count() {
		yield(*b)
		return
	}
	for left := *b; !left.Empty(); {
		island := left.first().Bits()
		for before := (Bits{}); island != before; {
			before = island
			for y, layer := range before {
				grown := layer | layer<<1&^everyRow | layer&^everyRow>>1 | layer<<Side | layer>>Side
				island[y] = (grown | before[max(0, y-1)] | before[min(Side-1, y+1)]) & left[y]
			}
		}
		if left = left.Without(island); !yield(island) {
			return
		}
	}
}

// Boxes yields ranges that do not overlap and together are b.
func (b *Bits) Boxes(yield func(Range) bool) {
	if b.Empty() {
		return
	}
	if r := b.Bounds(); r.Count() == b.Count() {
		yield(r)
		return
	}
	for left := *b; !left.Empty(); {
		r := left.first()
		for _, axis := range [...]int{0, 2, 1} {
			for wider := r; wider.High[axis] < Side; r = wider {
				if wider.High[axis]++; !left.fills(wider) {
					break
				}
			}
		}
		if left = left.Without(r.Bits()); !yield(r) {
			return
		}
	}
}

func (b *Bits) fills(r Range) bool {
	want := r.layer()
	for _, layer := range b[r.Low[1]:r.High[1]] {
		if layer&want != want {
			return false
		}
	}
	return true
}

func (b *Bits) meets(r Range) bool {
	want := r.layer()
	for y := r.Low[1]; y < r.High[1]; y++ {
		if b[y]&want != 0 {
			return true
		}
	}
	return false
}

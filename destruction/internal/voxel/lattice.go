package voxel

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Lattice is the voxels of one solid. They are stretched to fit its bounds exactly, so a box loses nothing by it.
type Lattice struct {
	// Frame has the lattice's low corner at its origin.
	Frame
	Step geom.Vec3
	Size [3]int
	// snaps moves the corners by the surface of a mesh onto it. It is nil for a box.
	snaps map[[3]int]geom.Vec3
}

// Chunk is a box of up to Side voxels each way.
type Chunk struct {
	*Lattice
	// At is its first voxel in the lattice, and Size how many it has.
	At, Size [3]int
	// Whole is its voxels before any damage.
	Whole Bits
}

func along(length, voxel float64) float64 { return max(1, math.Ceil(length/voxel-1e-6)) }

// ChunksIn returns the most chunks that a solid of a size is cut into.
func ChunksIn(size geom.Vec3, voxel float64) float64 {
	count := 1.0
	for _, length := range array(size) {
		count = float64(count * math.Ceil(along(length, voxel)/Side))
	}
	return count
}

// NewLattice fits voxels of at most a size to a box in a frame.
func NewLattice(frame *Frame, bounds geom.Box, voxel float64) *Lattice {
	size := bounds.Max.Sub(bounds.Min)
	n := geom.V(along(size.X, voxel), along(size.Y, voxel), along(size.Z, voxel))
	return &Lattice{
		Frame: Frame{frame.Rot, frame.Point(bounds.Min)}, Step: geom.V(size.X/n.X, size.Y/n.Y, size.Z/n.Z),
		Size: [3]int{int(n.X), int(n.Y), int(n.Z)},
	}
}

// Voxel returns the volume of one voxel.
func (l *Lattice) Voxel() float64 { return Volume(geom.Box{Max: l.Step}) }

// Fill cuts the lattice into full chunks of nearly equal sizes.
func (l *Lattice) Fill() (chunks []Chunk) {
	var n [3]int
	for k := range n {
		n[k] = (l.Size[k] + Side - 1) / Side
	}
	for i := range n[0] * n[1] * n[2] {
		c := Chunk{Lattice: l}
		for k, index := range [...]int{i % n[0], i / n[0] % n[1], i / n[0] / n[1]} {
			c.At[k] = int(int64(index) * int64(l.Size[k]) / int64(n[k]))
			c.Size[k] = int(int64(index+1)*int64(l.Size[k])/int64(n[k])) - c.At[k]
		}
		c.Whole = Range{High: c.Size}.Bits()
		chunks = append(chunks, c)
	}
	return chunks
}

// corner returns a point that is given in the chunk's voxels, in the lattice's frame.
func (c *Chunk) corner(p geom.Vec3) geom.Vec3 { return p.Add(vec(c.At)).Mul(c.Step) }

// Local returns a range of the chunk, in the lattice's frame.
func (c *Chunk) Local(r Range) geom.Box {
	return geom.Box{Min: c.corner(vec(r.Low)), Max: c.corner(vec(r.High))}
}

// Bounds returns a box around some of the chunk's voxels, outside the lattice's frame.
func (c *Chunk) Bounds(b *Bits) geom.Box { return c.Box(c.Local(b.Bounds())) }

// Ball returns the voxels whose centres are within a radius of a point outside the lattice's frame.
func (c *Chunk) Ball(centre geom.Vec3, radius float64) (ball Bits) {
	from, step := array(c.corner(geom.V(0.5, 0.5, 0.5)).Sub(c.Frame.Local(centre))), array(c.Step)
	var squares [3][Side]float64
	for k := range squares {
		for i := range c.Size[k] {
			d := from[k] + float64(float64(i)*step[k])
			squares[k][i] = float64(d * d)
		}
	}
	for y := range c.Size[1] {
		for z := range c.Size[2] {
			left := float64(radius*radius) - squares[1][y] - squares[2][z]
			for x := 0; x < c.Size[0] && left >= 0; x++ {
				if squares[0][x] <= left {
					ball[y] |= 1 << (Side*z + x)
				}
			}
		}
	}
	return ball
}

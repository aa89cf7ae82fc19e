package voxel

import "github.com/terrane/terrane/geom"

// Mesh is triangles that wind anticlockwise seen from outside.
type Mesh struct {
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
}

// Append adds another mesh.
func (m *Mesh) Append(other *Mesh) {
	base := uint32(len(m.Vertices))
	m.Vertices = append(m.Vertices, other.Vertices...)
	for _, t := range other.Triangles {
		m.Triangles = append(m.Triangles, [3]uint32{t[0] + base, t[1] + base, t[2] + base})
	}
}

// Outward returns a closed mesh, or if that is inside out a copy that is not.
func (m *Mesh) Outward() *Mesh {
	var volume float64
	turned := &Mesh{Vertices: m.Vertices}
	for _, t := range m.Triangles {
		volume += m.Vertices[t[0]].Wide().Dot(m.Vertices[t[1]].Wide().Cross(m.Vertices[t[2]].Wide()))
		turned.Triangles = append(turned.Triangles, [3]uint32{t[0], t[2], t[1]})
	}
	if volume < 0 {
		return turned
	}
	return m
}

// faces lists, for each side of a cube, its corners in order. A corner has a bit for each axis, x lowest.
var faces = [6][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}

func (m *Mesh) quad(a, b, c, d uint32) {
	m.Triangles = append(m.Triangles, [3]uint32{a, b, c}, [3]uint32{a, c, d})
}

// AppendBox adds the twelve triangles of a box in a frame.
func (m *Mesh) AppendBox(f *Frame, b geom.Box) {
	base, ends := uint32(len(m.Vertices)), [2]geom.Vec3{b.Min, b.Max}
	for corner := range 8 {
		m.Vertices = append(m.Vertices, f.Point(geom.V(ends[corner&1].X, ends[corner>>1&1].Y, ends[corner>>2].Z)).Narrow())
	}
	for _, face := range faces {
		m.quad(base+uint32(face[0]), base+uint32(face[1]), base+uint32(face[2]), base+uint32(face[3]))
	}
}

// IsBox reports whether some voxels are the whole of a chunk that is a plain box.
func (c *Chunk) IsBox(b *Bits) bool { return c.snaps == nil && *b == c.Whole }

// Net returns a closed surface around some of a chunk's voxels, outside the lattice's frame. It is a surface net: a
// quad for each face between a voxel and the air, and a vertex for each corner of those, at the mean of where the
// surface crosses between the eight voxels around it. A vertex on a side of the chunk stays in that plane. So what
// has not been broken keeps its flat faces and sharp edges, and a chunk meets its neighbours without knowing them.
func (c *Chunk) Net(b *Bits) (m Mesh) {
	if c.IsBox(b) {
		m.AppendBox(&c.Frame, c.Local(Range{High: c.Size}))
		return m
	}
	var numbers [Side + 1][Side + 1][Side + 1]uint32 // one more than each corner's index
	for x := range c.Size[0] {
		for y := range c.Size[1] {
			for z := range c.Size[2] {
				for side := 0; side < len(faces) && b.Has(x, y, z); side++ {
					beyond := [3]int{x, y, z}
					if beyond[side/2] += side%2*2 - 1; b.Has(beyond[0], beyond[1], beyond[2]) {
						continue
					}
					var q [4]uint32
					for i, corner := range faces[side] {
						at := [3]int{x + corner&1, y + corner>>1&1, z + corner>>2}
						number := &numbers[at[0]][at[1]][at[2]]
						if *number == 0 {
							m.Vertices = append(m.Vertices, c.Point(c.vertex(b, at)).Narrow())
							*number = uint32(len(m.Vertices))
						}
						q[i] = *number - 1
					}
					m.quad(q[0], q[1], q[2], q[3])
				}
			}
		}
	}
	return m
}

// around returns a bit for each of the eight voxels at a corner.
func (b *Bits) around(at [3]int) (solid uint) {
	for i := range 8 {
		if b.Has(at[0]-1+i&1, at[1]-1+i>>1&1, at[2]-1+i>>2) {
			solid |= 1 << i
		}
	}
	return solid
}

func (c *Chunk) vertex(b *Bits, at [3]int) geom.Vec3 {
	solid := b.around(at)
	if c.snaps != nil && solid == c.Whole.around(at) {
		if p, ok := c.snaps[[3]int{c.At[0] + at[0], c.At[1] + at[1], c.At[2] + at[2]}]; ok {
			return p
		}
	}
	var sum [3]int // in half voxels
	crossings := 0
	for i := range 8 {
		for k := range 3 {
			if i>>k&1 == 0 && solid>>i&1 != solid>>(i|1<<k)&1 {
				u, v := (k+1)%3, (k+2)%3
				sum[u], sum[v], crossings = sum[u]+i>>u&1*2-1, sum[v]+i>>v&1*2-1, crossings+1
			}
		}
	}
	var p [3]float64
	for k := range p {
		if p[k] = float64(at[k]); at[k] != 0 && at[k] != c.Size[k] {
			p[k] += float64(sum[k]) / float64(2*crossings)
		}
	}
	return c.corner(geom.V(p[0], p[1], p[2]))
}

package voxel

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

// crossing is where a line of voxels along y meets the surface, and whether it goes in or out there.
type crossing struct {
	y    float64
	turn int
}

// Enclose returns the chunks of the voxels whose centres are inside a closed mesh in the lattice's frame.
func (l *Lattice) Enclose(vertices []geom.Vec3, triangles [][3]uint32) []Chunk {
	lines := make([][]crossing, l.Size[0]*l.Size[2])
	for _, t := range triangles {
		l.cross(lines, vertices[t[0]], vertices[t[1]], vertices[t[2]])
	}
	for _, line := range lines {
		slices.SortFunc(line, func(a, b crossing) int { return cmp.Or(cmp.Compare(a.y, b.y), a.turn-b.turn) })
	}
	inside := func(x, y, z int) bool {
		if x < 0 || z < 0 || x >= l.Size[0] || z >= l.Size[2] {
			return false
		}
		winding, height := 0, float64((float64(y)+0.5)*l.Step.Y)
		for _, c := range lines[z*l.Size[0]+x] {
			if c.y > height {
				break
			}
			winding += c.turn
		}
		return winding != 0
	}
	l.snaps = map[[3]int]geom.Vec3{}
	for _, t := range triangles {
		l.snap(inside, vertices[t[0]], vertices[t[1]], vertices[t[2]])
	}
	chunks := l.Fill()
	for i := range chunks {
		c := &chunks[i]
		for n := range Side * Side * Side {
			if x, z, y := n%Side, n/Side%Side, n/Side/Side; c.Whole.Has(x, y, z) && !inside(c.At[0]+x, c.At[1]+y, c.At[2]+z) {
				c.Whole[y] &^= 1 << (Side*z + x)
			}
		}
	}
	return slices.DeleteFunc(chunks, func(c Chunk) bool { return c.Whole.Empty() })
}

// cover returns the lattice's corners within a voxel of a triangle's bounds.
func (l *Lattice) cover(a, b, c geom.Vec3) (r Range) {
	low, high, step := array(a.Min(b).Min(c)), array(a.Max(b).Max(c)), array(l.Step)
	for k := range 3 {
		r.Low[k] = int(max(0, math.Floor(low[k]/step[k])-1))
		r.High[k] = int(min(float64(l.Size[k]), math.Ceil(high[k]/step[k])+1)) + 1
	}
	return r
}

// side returns twice the signed area from p to an edge, seen along y, and its sign. Both triangles of an edge get
// exactly opposite answers, and never 0, so a line through an edge or a vertex is counted once.
func side(a, b geom.Vec3, x, z float64) (area float64, sign int) {
	if cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) > 0 {
		area, sign = side(b, a, x, z)
		return -area, -sign
	}
	area = float64((a.X-x)*(b.Z-z)) - float64((a.Z-z)*(b.X-x))
	return area, cmp.Or(cmp.Compare(area, 0), cmp.Compare(a.Z, b.Z), cmp.Compare(b.X, a.X))
}

func (l *Lattice) cross(lines [][]crossing, a, b, c geom.Vec3) {
	r := l.cover(a, b, c)
	for k := r.Low[2]; k < min(r.High[2], l.Size[2]); k++ {
		for i := r.Low[0]; i < min(r.High[0], l.Size[0]); i++ {
			x, z := float64((float64(i)+0.5)*l.Step.X), float64((float64(k)+0.5)*l.Step.Z)
			u, signU := side(b, c, x, z)
			v, signV := side(c, a, x, z)
			w, signW := side(a, b, x, z)
			if total := u + v + w; signU == signV && signV == signW && total != 0 {
				line := &lines[k*l.Size[0]+i]
				*line = append(*line, crossing{geom.V(u, v, w).Dot(geom.V(a.Y, b.Y, c.Y)) / total, signU})
			}
		}
	}
}

// snap offers a triangle's nearest point to each corner by it that has voxels both inside and out.
func (l *Lattice) snap(inside func(x, y, z int) bool, a, b, c geom.Vec3) {
	r, normal := l.cover(a, b, c), b.Sub(a).Cross(c.Sub(a)).Unit()
	if normal == (geom.Vec3{}) {
		return
	}
	reach := l.Step.Len()
	for x := r.Low[0]; x < r.High[0]; x++ {
		for y := r.Low[1]; y < r.High[1]; y++ {
			for z := r.Low[2]; z < r.High[2]; z++ {
				at := [3]int{x, y, z}
				corner := vec(at).Mul(l.Step)
				if math.Abs(normal.Dot(corner.Sub(a))) > reach {
					continue
				}
				solid := 0
				for i := range 8 {
					if inside(x-1+i&1, y-1+i>>1&1, z-1+i>>2) {
						solid++
					}
				}
				if solid%8 == 0 {
					continue
				}
				p := nearest(corner, normal, [3]geom.Vec3{a, b, c})
				if best, ok := l.snaps[at]; !ok || p.Sub(corner).LenSq() < best.Sub(corner).LenSq() {
					l.snaps[at] = p
				}
			}
		}
	}
}

// nearest returns the point of a triangle that is nearest to p.
func nearest(p, normal geom.Vec3, t [3]geom.Vec3) geom.Vec3 {
	best, least := p.AddScaled(normal, -normal.Dot(p.Sub(t[0]))), math.MaxFloat64
	for k, from := range t {
		if edge := t[(k+1)%3].Sub(from); edge.Cross(p.Sub(from)).Dot(normal) < 0 {
			q := from.AddScaled(edge, max(0, min(1, p.Sub(from).Dot(edge)/edge.LenSq())))
			if d := q.Sub(p).LenSq(); d < least {
				best, least = q, d
			}
		}
	}
	return best
}

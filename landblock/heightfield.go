package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// tileQuads is the side, in quads, of the tiles whose height ranges let a walk skip them.
const tileQuads = 8

// heightRange is a range of heights. It is empty if Low is above High.
type heightRange struct{ low, high float32 }

var noHeights = heightRange{math.MaxFloat32, -math.MaxFloat32}

// include widens the range to hold a height, unless that is NaN.
func (r *heightRange) include(h float32) {
	if h < r.low {
		r.low = h
	}
	if h > r.high {
		r.high = h
	}
}

// Heightfield is a landblock's terrain: N×N quads, in rows along Z. With N = 0 there is none.
//
// A quad is two triangles. Number 0 has the quad's edge of least Z, and number 1 the opposite one.
type Heightfield struct {
	heights []float32 // (N+1)²; NaN only where every quad around is a hole
	quads   []Quad    // nil if all are plain
	// sculpted, if it is set, stands in for heights, quads and tiles.
	sculpted *sculpted
	n        int
	heightRange
	step, perStep float64       // a quad's side, and its reciprocal
	tiles         []heightRange // nil if one tile covers it
	surface       Surface
	plain         bool             // no quad is special
	rise          float32          // the greatest range of a tile, if there are tiles
	frictions     []shape.Friction // sorted; only those that differ from the surface's
}

// index works out the height ranges, once the heights and quads are in place.
func (g *Heightfield) index() {
	side := g.tilesPerSide()
	if g.heightRange = noHeights; side > 1 {
		g.tiles = make([]heightRange, side*side)
	}
	for tile := range side * side {
		span, col0, row0 := noHeights, tile%side*tileQuads, tile/side*tileQuads
		for row := row0; row <= min(g.n, row0+tileQuads); row++ {
			for _, h := range g.heights[row*(g.n+1):][col0 : min(g.n, col0+tileQuads)+1] {
				span.include(h)
			}
		}
		g.heightRange = heightRange{min(g.low, span.low), max(g.high, span.high)}
		if side > 1 {
			g.tiles[tile], g.rise = span, max(g.rise, span.high-span.low)
		}
	}
}

func (g *Heightfield) tilesPerSide() int { return (g.n + tileQuads - 1) / tileQuads }

// Quad returns the quad at a column and row.
func (g *Heightfield) Quad(col, row int) Quad {
	if g.plain {
		return Quad{Material: g.surface.Material}
	}
	return g.specialQuad(col, row)
}

func (g *Heightfield) specialQuad(col, row int) Quad {
	if g.sculpted != nil {
		return g.sculpted.quad(col, row)
	}
	return g.quads[row*g.n+col]
}

func (g *Heightfield) tileRange(col, row int) heightRange {
	if g.sculpted != nil {
		return g.sculpted.tileRange(col, row)
	}
	return g.tiles[row*g.tilesPerSide()+col]
}

// corners returns a quad's heights; the digits are the steps along X and Z.
func (g *Heightfield) corners(col, row int) (h00, h10, h01, h11 float64) {
	if g.sculpted != nil {
		return g.sculpted.corners(col, row)
	}
	i := row*(g.n+1) + col
	return float64(g.heights[i]), float64(g.heights[i+1]), float64(g.heights[i+g.n+1]), float64(g.heights[i+g.n+2])
}

// Sample returns the height at a corner of the quads. It is NaN where there is no data.
func (g *Heightfield) Sample(col, row int) float32 {
	c, r := min(col, g.n-1), min(row, g.n-1)
	h00, h10, h01, h11 := g.corners(c, r)
	return float32([...]float64{h00, h10, h01, h11}[col-c+2*(row-r)])
}

// Triangles returns the two triangles of a quad that is not a hole, anticlockwise from above.
func (g *Heightfield) Triangles(col, row int) (t [2][3]geom.Vec3) {
	g.SetTriangles(&t, col, row, geom.Vec3{})
	return t
}

// SetTriangles writes a quad's triangles in place, moved by an offset.
func (g *Heightfield) SetTriangles(t *[2][3]geom.Vec3, col, row int, offset geom.Vec3) {
	h00, h10, h01, h11 := g.corners(col, row)
	x0, x1, z0, z1 := float64(float64(col)*g.step), float64(float64(col+1)*g.step), float64(float64(row)*g.step), float64(float64(row+1)*g.step)
	a, b, c, d := geom.V(x0, h00, z0).Add(offset), geom.V(x1, h10, z0).Add(offset), geom.V(x0, h01, z1).Add(offset), geom.V(x1, h11, z1).Add(offset)
	t[0][0], t[0][1], t[0][2], t[1][0], t[1][1], t[1][2] = a, d, b, a, c, d
	if g.Quad(col, row).Flip {
		t[0][1], t[1][0] = c, b
	}
}

// Halves returns a bit for each triangle of a quad that a local box may be over.
func (g *Heightfield) Halves(col, row int, box *geom.Box) (halves uint) {
	u0, u1 := float64(box.Min.X*g.perStep)-float64(col), float64(box.Max.X*g.perStep)-float64(col)
	v0, v1 := float64(box.Min.Z*g.perStep)-float64(row), float64(box.Max.Z*g.perStep)-float64(row)
	flip := g.Quad(col, row).Flip
	if flip {
		u0, u1 = u1, u0
	}
	const margin = 1e-6
	if side(u1, v0, flip) >= -margin {
		halves = 1
	}
	if side(u0, v1, flip) <= margin {
		halves |= 2
	}
	return halves
}

// TriangleNumber returns the number by which the game knows one half of a quad.
func (g *Heightfield) TriangleNumber(col, row, half int, zUp bool) int32 {
	if zUp {
		if !g.Quad(col, row).Flip {
			half ^= 1
		}
		col, row = row, col
	}
	return int32(2*(row*g.n+col) + half)
}

// facet is the plane of a triangle: at (u, v) within its quad, the height is base + u·du + v·dv.
type facet struct{ base, du, dv float64 }

// facet returns that of one half of a quad. It does not branch, since queries come in no order. Each half has an
// edge along X and one along Z, which meet at its square corner (x, z).
func (g *Heightfield) facet(col, row, half int, flip bool) facet {
	x, z := (half^bit(flip)^1)&1, half&1
	var h [2][2]float64
	h[0][0], h[0][1], h[1][0], h[1][1] = g.corners(col, row)
	du, dv := h[z][1]-h[z][0], h[1][x]-h[0][x]
	return facet{h[z][x] - float64(float64(x)*du) - float64(float64(z)*dv), du, dv}
}

// side is positive in triangle 0 and negative in triangle 1.
func side(u, v float64, flip bool) float64 {
	if flip {
		return 1 - u - v
	}
	return u - v
}

// TerrainHit is a point of the terrain.
type TerrainHit struct {
	Distance       float64
	Normal         geom.Vec3 // points up, and has any length
	Col, Row, Half int
}

func (g *Heightfield) normal(f facet) geom.Vec3 {
	return geom.V(float64(-f.du*g.perStep), 1, float64(-f.dv*g.perStep))
}

// Height returns the height at a local position, as the hit's Distance. The rim of a hole is ground.
func (g *Heightfield) Height(x, z float64) (TerrainHit, bool) {
	u, v, e := float64(x*g.perStep), float64(z*g.perStep), float64(shape.Slack*g.perStep)
	for _, d := range [...][2]float64{{0, 0}, {-e, -e}, {e, -e}, {-e, e}, {e, e}} {
		col, row := math.Floor(u+d[0]), math.Floor(v+d[1])
		if !(col >= 0 && row >= 0 && col < float64(g.n) && row < float64(g.n)) {
			continue
		}
		hit := TerrainHit{Col: int(col), Row: int(row)}
		if quad := g.Quad(hit.Col, hit.Row); !quad.Hole {
			hit.Half = bit(side(u-col, v-row, quad.Flip) < 0)
			f := g.facet(hit.Col, hit.Row, hit.Half, quad.Flip)
			hit.Distance, hit.Normal = f.base+float64((u-col)*f.du)+float64((v-row)*f.dv), g.normal(f)
			return hit, true
		}
	}
	return TerrainHit{}, false
}

// Side returns the number of quads along a side, or 0 if there is no terrain.
func (g *Heightfield) Side() int { return g.n }

// Step returns the length of a quad's side.
func (g *Heightfield) Step() float64 { return g.step }

// Stored returns the samples, in rows along Z, for prefetching. It is nil while edits have yet to be folded in.
func (g *Heightfield) Stored() []float32 { return g.heights }

// SameQuad reports whether a quad, its heights and its friction are the same in another terrain of the same side.
func (g *Heightfield) SameQuad(other *Heightfield, col, row int) bool {
	bits := func(h00, h10, h01, h11 float64) [4]uint64 {
		return [4]uint64{math.Float64bits(h00), math.Float64bits(h10), math.Float64bits(h01), math.Float64bits(h11)}
	}
	_, friction := g.Material(col, row)
	_, otherFriction := other.Material(col, row)
	return bits(g.corners(col, row)) == bits(other.corners(col, row)) && g.Quad(col, row) == other.Quad(col, row) && friction == otherFriction
}

// Range returns the least and the greatest height. If there is none, low is above high.
func (g *Heightfield) Range() (low, high float64) { return float64(g.low), float64(g.high) }

// Surface returns that of the terrain, apart from the materials of its quads.
func (g *Heightfield) Surface() Surface { return g.surface }

// Plain reports whether every quad has the surface of the terrain, with no hole or flip.
func (g *Heightfield) Plain() bool { return g.plain }

// Material returns that of a quad, and its friction.
func (g *Heightfield) Material(col, row int) (material uint16, friction float32) {
	material = g.Quad(col, row).Material
	return material, shape.FrictionOf(g.frictions, material, g.surface.Friction)
}

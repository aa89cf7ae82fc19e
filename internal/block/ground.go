package block

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/solid"
)

// tileQuads is the side, in quads, of the tiles whose height ranges let a walk skip them.
const tileQuads = 8

// Quad is what one square of terrain has besides heights.
type Quad struct {
	Hole, Flip bool
	Material   uint16
}

// Span is a range of heights. It is empty if Low is above High.
type Span struct{ Low, High float32 }

// Ground is a landblock's terrain: N×N quads, in rows along Z. With N = 0 there is none.
//
// A quad is two triangles. Number 0 has the quad's edge of least Z, and number 1 the opposite one.
type Ground struct {
	Heights []float32 // (N+1)²; NaN only where every quad around is a hole
	Quads   []Quad    // nil if all are plain
	N       int
	Span
	Step, PerStep float64 // a quad's side, and its reciprocal
	Tiles         []Span  // nil if one tile covers it
	Surface
}

// Index works out the height ranges, once the heights and quads are in place.
func (g *Ground) Index() {
	none := Span{math.MaxFloat32, -math.MaxFloat32}
	side := g.tilesPerSide()
	if g.Span = none; side > 1 {
		g.Tiles = make([]Span, side*side)
	}
	for tile := range side * side {
		span, col0, row0 := none, tile%side*tileQuads, tile/side*tileQuads
		for row := row0; row <= min(g.N, row0+tileQuads); row++ {
			for _, h := range g.Heights[row*(g.N+1):][col0 : min(g.N, col0+tileQuads)+1] {
				if h < span.Low {
					span.Low = h
				}
				if h > span.High {
					span.High = h
				}
			}
		}
		g.Span = Span{min(g.Low, span.Low), max(g.High, span.High)}
		if side > 1 {
			g.Tiles[tile] = span
		}
	}
}

func (g *Ground) tilesPerSide() int { return (g.N + tileQuads - 1) / tileQuads }

// Quad returns the quad at a column and row.
func (g *Ground) Quad(col, row int) Quad {
	if g.Quads == nil {
		return Quad{Material: g.Material}
	}
	return g.Quads[row*g.N+col]
}

// corners returns a quad's heights; the digits are the steps along X and Z.
func (g *Ground) corners(col, row int) (h00, h10, h01, h11 float64) {
	i := row*(g.N+1) + col
	return float64(g.Heights[i]), float64(g.Heights[i+1]), float64(g.Heights[i+g.N+1]), float64(g.Heights[i+g.N+2])
}

// Triangles returns the two triangles of a quad that is not a hole, anticlockwise from above.
func (g *Ground) Triangles(col, row int) [2][3]geom.Vec3 {
	h00, h10, h01, h11 := g.corners(col, row)
	x0, x1, z0, z1 := float64(float64(col)*g.Step), float64(float64(col+1)*g.Step), float64(float64(row)*g.Step), float64(float64(row+1)*g.Step)
	a, b, c, d := geom.V(x0, h00, z0), geom.V(x1, h10, z0), geom.V(x0, h01, z1), geom.V(x1, h11, z1)
	if g.Quad(col, row).Flip {
		return [2][3]geom.Vec3{{a, c, b}, {b, c, d}}
	}
	return [2][3]geom.Vec3{{a, d, b}, {a, c, d}}
}

// TriangleNumber returns the number by which the game knows one half of a quad.
func (g *Ground) TriangleNumber(col, row, half int, zUp bool) int32 {
	if zUp {
		if !g.Quad(col, row).Flip {
			half ^= 1
		}
		col, row = row, col
	}
	return int32(2*(row*g.N+col) + half)
}

// facet is the plane of a triangle: at (u, v) within its quad, the height is base + u·du + v·dv.
type facet struct{ base, du, dv float64 }

func (g *Ground) facets(col, row int, flip bool) [2]facet {
	h00, h10, h01, h11 := g.corners(col, row)
	if flip {
		return [2]facet{{h00, h10 - h00, h01 - h00}, {h10 + h01 - h11, h11 - h01, h11 - h10}}
	}
	return [2]facet{{h00, h10 - h00, h11 - h10}, {h00, h11 - h01, h01 - h00}}
}

// side is positive in triangle 0 and negative in triangle 1.
func side(u, v float64, flip bool) float64 {
	if flip {
		return 1 - u - v
	}
	return u - v
}

// GroundHit is a point of the terrain.
type GroundHit struct {
	Distance       float64
	Normal         geom.Vec3 // points up, and has any length
	Col, Row, Half int
}

func (g *Ground) normal(f *facet) geom.Vec3 {
	return geom.V(float64(-f.du*g.PerStep), 1, float64(-f.dv*g.PerStep))
}

// Height returns the height at a local position, as the hit's Distance. The rim of a hole is ground.
func (g *Ground) Height(x, z float64) (GroundHit, bool) {
	u, v, e := float64(x*g.PerStep), float64(z*g.PerStep), float64(solid.Slack*g.PerStep)
	for _, d := range [...][2]float64{{0, 0}, {-e, -e}, {e, -e}, {-e, e}, {e, e}} {
		col, row := math.Floor(u+d[0]), math.Floor(v+d[1])
		if !(col >= 0 && row >= 0 && col < float64(g.N) && row < float64(g.N)) {
			continue
		}
		hit := GroundHit{Col: int(col), Row: int(row)}
		if quad := g.Quad(hit.Col, hit.Row); !quad.Hole {
			if side(u-col, v-row, quad.Flip) < 0 {
				hit.Half = 1
			}
			f := g.facets(hit.Col, hit.Row, quad.Flip)[hit.Half]
			hit.Distance, hit.Normal = f.base+float64((u-col)*f.du)+float64((v-row)*f.dv), g.normal(&f)
			return hit, true
		}
	}
	return GroundHit{}, false
}

// Raycast finds the first hit, from above or below, between r.Near and the lesser of r.Far and limit.
func (g *Ground) Raycast(r *solid.Ray, limit float64, hit *GroundHit) bool {
	found := false
	far := min(r.Far, limit)
	g.Walk(r.Origin, r.Dir, geom.V(solid.Slack, solid.Slack, solid.Slack), r.Near, &far, func(col, row int) {
		if g.RayQuad(r, col, row, limit, hit) && (!found || hit.Distance < limit) {
			found, limit = true, hit.Distance
			far = min(far, limit)
		}
	})
	return found
}

// RayQuad tests one quad that is not a hole, and writes hit only if the ray meets it within limit.
func (g *Ground) RayQuad(r *solid.Ray, col, row int, limit float64, hit *GroundHit) bool {
	flip := g.Quad(col, row).Flip
	u0, v0 := float64(r.Origin.X*g.PerStep)-float64(col), float64(r.Origin.Z*g.PerStep)-float64(row)
	du, dv, e := float64(r.Dir.X*g.PerStep), float64(r.Dir.Z*g.PerStep), float64(solid.Slack*g.PerStep)
	found := false
	facets := g.facets(col, row, flip)
	for half := range facets {
		f := &facets[half]
		t := (f.base + float64(u0*f.du) + float64(v0*f.dv) - r.Origin.Y) / (r.Dir.Y - float64(du*f.du) - float64(dv*f.dv))
		if !(t >= -1e-9 && t <= limit) {
			continue
		}
		u, v := u0+float64(t*du), v0+float64(t*dv)
		if u >= -e && v >= -e && u <= 1+e && v <= 1+e && side(u, v, flip)*float64(1-2*half) >= -e {
			limit, found = max(t, 0), true
			*hit = GroundHit{limit, g.normal(f), col, row, half}
		}
	}
	return found
}

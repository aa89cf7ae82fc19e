package landblock

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// terrainRay is a ray as terrain sees it: at time t it is at height y + t·dy, over (u + t·du, v + t·dv) in quads.
type terrainRay struct {
	u, v, y, du, dv, dy float64
	// slack is [shape.Slack] in quads.
	slack float64
}

func (g *Heightfield) aim(ray *terrainRay, r *shape.Ray) {
	ray.u, ray.v, ray.y = float64(r.Origin.X*g.perStep), float64(r.Origin.Z*g.perStep), r.Origin.Y
	ray.du, ray.dv, ray.dy = float64(r.Dir.X*g.perStep), float64(r.Dir.Z*g.perStep), r.Dir.Y
	ray.slack = float64(shape.Slack * g.perStep)
}

// meets returns when the ray is in the plane of a facet, from (u, v) within the facet's quad.
func (r *terrainRay) meets(f facet, u, v float64) float64 {
	return (f.base + float64(u*f.du) + float64(v*f.dv) - r.y) / (r.dy - float64(r.du*f.du) - float64(r.dv*f.dv))
}

// Raycast finds the first hit, from above or below, between r.Near and the lesser of r.Far and limit.
func (g *Heightfield) Raycast(r *shape.Ray, limit float64, hit *TerrainHit) bool {
	var t Trace
	return g.Begin(&t, r, limit, hit) || t.pending && g.Continue(&t, r, t.far, hit)
}

// Trace is a [Heightfield.Raycast] that is taken a stretch at a time, so that it can be dropped once something else is
// hit. How it is cut into stretches changes no bit of the hit. The zero Trace has ended.
type Trace struct {
	ray terrainRay
	// Nothing is hit before near.
	near, far, limit float64
	// well is the least height over the terrain that rounding and the slack cannot account for.
	well    float64
	pending bool
}

// MayHitBy reports whether the terrain may yet be hit at or before a time.
func (t *Trace) MayHitBy(time float64) bool { return t.pending && t.near-shape.Slack <= time }

// End drops what is left of a trace.
func (t *Trace) End() { t.pending = false }

// Begin starts a trace that has ended. It reports whether that has already found the hit.
func (g *Heightfield) Begin(t *Trace, r *shape.Ray, limit float64, hit *TerrainHit) bool {
	near, far := r.Near, min(r.Far, limit)
	if g.n == 0 || near > far {
		return false
	}
	if above := float64(g.high) + shape.Slack - r.Origin.Y; r.Dir.Y*near > above && r.Dir.Y*far > above {
		return false
	}
	g.aim(&t.ray, r)
	if found, ok := g.rayWithin(&t.ray, near, far, hit); ok {
		return found
	}
	t.near, t.far, t.limit = near, far, limit
	if t.well, t.pending = g.wellAbove(&t.ray, near, far); t.pending {
		return false
	}
	return g.rayQuads(t, r, hit)
}

// Continue goes on with a trace of the same ray, at least up to a time. It reports whether it has found the hit.
func (g *Heightfield) Continue(t *Trace, r *shape.Ray, time float64, hit *TerrainHit) bool {
	for t.MayHitBy(time) {
		// Looking at the tiles would not save a ray that one skim finishes.
		if g.n > tileQuads && (math.Abs(t.ray.du)+math.Abs(t.ray.dv))*(t.far-t.near) > skimLanes {
			if t.near, t.pending = g.skipTiles(t); !t.MayHitBy(time) {
				break
			}
		}
		safe, doubt := g.skim(t)
		if t.near, t.pending = safe, safe != t.far && doubt > t.far; doubt <= t.far {
			return g.rayCrossing(&t.ray, safe, doubt, hit) || g.rayQuads(t, r, hit)
		}
	}
	return false
}

// wellAbove returns a trace's well. It reports false if the ray leaves the terrain's square, where it cannot be skimmed.
func (g *Heightfield) wellAbove(r *terrainRay, near, far float64) (well float64, within bool) {
	// A position is out by at most blur quads, and no quad rises by more than its tile does.
	rise := g.rise
	if g.tiles == nil {
		rise = g.high - g.low
	}
	middle := float64(float64(g.n) / 2)
	blur := float64(4*r.slack) + float64(0x1p-19*middle)
	inside := func(origin, rate float64) bool {
		return math.Abs(origin+float64(rate*near)-middle) < middle+blur && math.Abs(origin+float64(rate*far)-middle) < middle+blur
	}
	heights := math.Abs(r.y+float64(r.dy*near)) + math.Abs(float64(2*r.dy*(far-near))) + math.Abs(float64(g.low)) + math.Abs(float64(g.high))
	return float64(2*blur*float64(rise)) + float64(0x1p-20*heights) + shape.Slack, inside(r.u, r.du) && inside(r.v, r.dv)
}

// skipTiles returns when the ray comes to the first tile that it is neither well above nor well below, if there is one.
func (g *Heightfield) skipTiles(t *Trace) (time float64, found bool) {
	r, last := &t.ray, g.tilesPerSide()-1
	// Along one axis: the tile that the ray is over, the step to the next, when it gets there, and how long each takes.
	start := func(origin, rate float64) (tile, step int, next, period float64) {
		at, ahead := origin+float64(rate*t.near), bit(rate >= 0)
		tile, period = min(int(at)/tileQuads, last), 1/(math.Abs(rate)+0x1p-400)
		return tile, 2*ahead - 1, t.near + float64((math.Abs(float64((tile+ahead)*tileQuads)-at)+0x1p-200)*period), float64(period * tileQuads)
	}
	var tile, step [2]int
	var next, period [2]float64
	tile[0], step[0], next[0], period[0] = start(r.u, r.du)
	tile[1], step[1], next[1], period[1] = start(r.v, r.dv)
	for time = t.near; ; {
		axis := bit(next[1] < next[0]) & 1
		out, heights := next[axis], heightRange{}
		if out > t.far {
			out = t.far
		}
		if g.sculpted == nil { // tileRange, which is too long to be inlined
			heights = g.tiles[tile[1]*(last+1)+tile[0]]
		} else {
			heights = g.sculpted.tileRange(tile[0], tile[1])
		}
		half := float64(r.dy * (out - time) / 2)
		if y, reach := r.y+float64(r.dy*time)+half, math.Abs(half)+t.well; y-reach <= float64(heights.high) && y+reach >= float64(heights.low) {
			return time, true
		}
		if out == t.far {
			return out, false
		}
		time, tile[axis], next[axis] = out, max(0, min(tile[axis]+step[axis], last)), next[axis]+period[axis]
	}
}

// rayQuads tests each quad along the rest of a trace. It is for a ray that passes close to an edge, or over a hole.
func (g *Heightfield) rayQuads(t *Trace, r *shape.Ray, hit *TerrainHit) (found bool) {
	far, limit := t.far, t.limit
	g.Walk(r.Origin, r.Dir, geom.V(shape.Slack, shape.Slack, shape.Slack), t.near, &far, func(col, row int) {
		if g.rayQuad(&t.ray, col, row, limit, hit) && (!found || hit.Distance < limit) {
			found, limit = true, hit.Distance
			far = min(far, limit)
		}
	})
	return found
}

// under finds the triangle that the ray is over at a time, if it is farther than a margin from its edges, along both
// axes together. The quad may be a hole.
func (g *Heightfield) under(r *terrainRay, t, margin float64) (col, row, half int, ok bool) {
	u, v, n := r.u+float64(r.du*t), r.v+float64(r.dv*t), float64(g.n)
	if !(u > 0 && v > 0 && u < n && v < n) {
		return 0, 0, 0, false
	}
	col, row = int(u), int(v)
	if u, v = u-float64(col), v-float64(row); !(u > margin && v > margin && u < 1-margin && v < 1-margin) {
		return 0, 0, 0, false
	}
	s := side(u, v, g.Quad(col, row).Flip)
	return col, row, int(math.Float64bits(s) >> 63), math.Abs(s) > margin
}

// rayFacet finds where the ray meets the plane of a triangle, if that is between two times and it is not a hole.
func (g *Heightfield) rayFacet(r *terrainRay, col, row, half int, near, far float64, hit *TerrainHit) bool {
	quad := g.Quad(col, row)
	f := g.facet(col, row, half, quad.Flip)
	t := r.meets(f, r.u-float64(col), r.v-float64(row))
	if quad.Hole || !(t >= near-1e-9 && t <= far) {
		return false
	}
	hit.Distance, hit.Normal, hit.Col, hit.Row, hit.Half = max(t, 0), g.normal(f), col, row, half
	return true
}

// rayWithin answers for a ray that stays well within one triangle, as most short ones do.
func (g *Heightfield) rayWithin(r *terrainRay, near, far float64, hit *TerrainHit) (found, ok bool) {
	reach := float64((math.Abs(r.du) + math.Abs(r.dv)) * (far - near))
	if reach > 0.5 {
		return false, false
	}
	col, row, half, ok := g.under(r, near, reach+float64(2*r.slack))
	return ok && g.rayFacet(r, col, row, half, near, far, hit), ok
}

// rayCrossing finds the hit between two times that a skim gave, if it is well within the one triangle there.
func (g *Heightfield) rayCrossing(r *terrainRay, safe, doubt float64, hit *TerrainHit) bool {
	var found TerrainHit
	col, row, half, ok := g.under(r, float64((safe+doubt)/2), r.slack)
	if !ok || safe == doubt || !g.rayFacet(r, col, row, half, safe, doubt, &found) {
		return false
	}
	if c, w, h, ok := g.under(r, found.Distance, 2*r.slack); !ok || c != col || w != row || h != half {
		return false
	}
	hit.Distance, hit.Normal, hit.Col, hit.Row, hit.Half = found.Distance, found.Normal, col, row, half
	return true
}

// rayQuad tests one quad that is not a hole, and writes hit only if the ray meets it within limit.
func (g *Heightfield) rayQuad(r *terrainRay, col, row int, limit float64, hit *TerrainHit) bool {
	flip := g.Quad(col, row).Flip
	u, v := r.u-float64(col), r.v-float64(row)
	var f [2]facet
	var t [2]float64
	h00, h10, h01, h11 := g.corners(col, row)
	if f[0], f[1] = (facet{h00, h10 - h00, h11 - h10}), (facet{h00, h11 - h01, h01 - h00}); flip {
		f[0].dv, f[1].dv, f[1].base = h01-h00, h11-h10, h11-(h11-h01)-(h11-h10)
	}
	t[0], t[1] = r.meets(f[0], u, v), r.meets(f[1], u, v)
	// Which triangle is hit cannot be predicted, so both are tested to the end, into bits.
	within := func(t, sign float64) int {
		u, v := u+float64(t*r.du), v+float64(t*r.dv)
		return bit(t >= -1e-9) & bit(t <= limit) & bit(math.Abs(u-0.5) <= 0.5+r.slack) & bit(math.Abs(v-0.5) <= 0.5+r.slack) &
			bit(side(u, v, flip)*sign >= -r.slack)
	}
	met := within(t[0], 1) | within(t[1], -1)<<1
	if met == 0 {
		return false
	}
	half := met >> 1 & 1
	if met == 3 && t[1] > max(t[0], 0) {
		half = 0
	}
	hit.Distance, hit.Normal, hit.Col, hit.Row, hit.Half = max(t[half], 0), g.normal(f[half]), col, row, half
	return true
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

package block

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/solid"
)

// groundRay is a ray as terrain sees it: at time t it is at height y + t·dy, over (u + t·du, v + t·dv) in quads.
type groundRay struct {
	u, v, y, du, dv, dy float64
	// slack is [solid.Slack] in quads.
	slack float64
}

func (g *Ground) aim(ray *groundRay, r *solid.Ray) {
	ray.u, ray.v, ray.y = float64(r.Origin.X*g.PerStep), float64(r.Origin.Z*g.PerStep), r.Origin.Y
	ray.du, ray.dv, ray.dy = float64(r.Dir.X*g.PerStep), float64(r.Dir.Z*g.PerStep), r.Dir.Y
	ray.slack = float64(solid.Slack * g.PerStep)
}

// meets returns when the ray is in the plane of a facet, from (u, v) within the facet's quad.
func (r *groundRay) meets(f facet, u, v float64) float64 {
	return (f.base + float64(u*f.du) + float64(v*f.dv) - r.y) / (r.dy - float64(r.du*f.du) - float64(r.dv*f.dv))
}

// Raycast finds the first hit, from above or below, between r.Near and the lesser of r.Far and limit.
func (g *Ground) Raycast(r *solid.Ray, limit float64, hit *GroundHit) bool {
	near, far := r.Near, min(r.Far, limit)
	if g.N == 0 || near > far {
		return false
	}
	if above := float64(g.High) + solid.Slack - r.Origin.Y; r.Dir.Y*near > above && r.Dir.Y*far > above {
		return false
	}
	var ray groundRay
	g.aim(&ray, r)
	if found, ok := g.rayTriangle(&ray, near, far, hit); ok {
		return found
	}
	if found, ok := g.march(&ray, near, far, limit, hit); ok {
		return found
	}
	found := false
	g.Walk(r.Origin, r.Dir, geom.V(solid.Slack, solid.Slack, solid.Slack), near, &far, func(col, row int) {
		if g.rayQuad(&ray, col, row, limit, hit) && (!found || hit.Distance < limit) {
			found, limit = true, hit.Distance
			far = min(far, limit)
		}
	})
	return found
}

// rayTriangle answers for a ray that stays well within one triangle, as most short ones do.
func (g *Ground) rayTriangle(r *groundRay, near, far float64, hit *GroundHit) (found, ok bool) {
	u, v, n := r.u+float64(r.du*near), r.v+float64(r.dv*near), float64(g.N)
	if !(u > 0 && v > 0 && u < n && v < n) {
		return false, false
	}
	col, row := int(u), int(v)
	u, v = u-float64(col), v-float64(row)
	// The stretch is no farther than this from its start, along both axes together.
	margin := float64((math.Abs(r.du)+math.Abs(r.dv))*(far-near)) + float64(2*r.slack)
	if !(u > margin && v > margin && u < 1-margin && v < 1-margin) {
		return false, false
	}
	quad := g.Quad(col, row)
	s := side(u, v, quad.Flip)
	if quad.Hole || math.Abs(s) <= margin {
		return false, quad.Hole
	}
	half := int(math.Float64bits(s) >> 63)
	f := g.facet(col, row, half, quad.Flip)
	t := r.meets(f, r.u-float64(col), r.v-float64(row))
	if !(t >= near-1e-9 && t <= far) {
		return false, true
	}
	hit.Distance, hit.Normal, hit.Col, hit.Row, hit.Half = max(t, 0), g.normal(f), col, row, half
	return true, true
}

// longestMarch is the most quads that a ray is marched over. A longer one gains more from skipping tiles.
const longestMarch = 2 * tileQuads

// course is a ray's progress along X or Z, in quads.
type course struct {
	origin, rate float64
	// next is when it leaves the quad that it is at, and period how long it takes to cross one.
	next, period float64
	at, step     int
}

// begin reports whether the ray is over the terrain at both times.
func (c *course) begin(origin, rate, near, far, margin float64, quads int) bool {
	first, last, end := origin+float64(rate*near), origin+float64(rate*far), float64(quads)+margin
	if !(first >= -margin && last >= -margin && first <= end && last <= end) {
		return false
	}
	ahead := int(^math.Float64bits(rate) >> 63)
	c.origin, c.rate, c.at, c.step = origin, rate, min(int(first), quads-1), 2*ahead-1
	c.period = 1 / (math.Abs(rate) + 0x1p-200)
	c.next = near + float64(math.Abs(float64(c.at+ahead)-first)*c.period)
	return true
}

// clear reports whether the ray is, at time t, more than a margin from the quads on either side.
func (c *course) clear(t, margin float64, quads int) bool {
	u := c.origin + float64(c.rate*t) - float64(c.at)
	return (bit(u > margin)|bit(c.at == 0))&(bit(u < 1-margin)|bit(c.at == quads-1)) != 0
}

// march steps from quad to quad. It gives up, and the ray must be walked, if the slack might reach a quad that the
// ray itself does not: by a corner, or along an edge.
func (g *Ground) march(r *groundRay, near, far, limit float64, hit *GroundHit) (found, ok bool) {
	var axes [2]course
	x, z, margin := &axes[0], &axes[1], float64(2*r.slack)
	if !x.begin(r.u, r.du, near, far, margin, g.N) || !z.begin(r.v, r.dv, near, far, margin, g.N) ||
		(math.Abs(r.du)+math.Abs(r.dv))*(far-near) > longestMarch || !x.clear(near, margin, g.N) || !z.clear(near, margin, g.N) {
		return false, false
	}
	// Within corner of each other, two crossings are by a corner. The slack takes no longer to cross an edge.
	corner := float64(margin * (x.period + z.period))
	for in := max(-1e-9, near-corner); ; {
		first := bit(z.next < x.next) & 1
		crossed, other := &axes[first], &axes[first^1]
		lag := float64(margin * crossed.period)
		if quad := g.Quad(x.at, z.at); !quad.Hole && !g.passes(r, x.at, z.at, quad.Flip, in, min(crossed.next+lag, limit)) &&
			g.rayQuad(r, x.at, z.at, limit, hit) {
			found, limit, far = true, hit.Distance, min(far, hit.Distance)
		}
		if crossed.next >= far {
			return found, x.clear(far, margin, g.N) && z.clear(far, margin, g.N)
		}
		if other.next-crossed.next <= corner {
			return false, false
		}
		if crossed.at += crossed.step; uint(crossed.at) >= uint(g.N) {
			// It ends on the rim, but for rounding; unless it runs along it.
			return found, (far-crossed.next)*math.Abs(other.rate) < margin/4
		}
		in, crossed.next = crossed.next-lag, crossed.next+crossed.period
	}
}

// passes reports, without dividing, that the ray stays well above a quad between two times, or well below it.
//
// Half 1 is the plane of half 0 plus fold·side. So the ray's height over the quad is straight in time but for one
// bend, at the diagonal, and is least at an end or there.
func (g *Ground) passes(r *groundRay, col, row int, flip bool, from, to float64) bool {
	h00, h10, h01, h11 := g.corners(col, row)
	u, v := r.u-float64(col), r.v-float64(row)
	du, dv, fold, s, ds := h10-h00, h11-h10, (h11-h10)-(h01-h00), u-v, r.du-r.dv
	if flip {
		dv, fold, s, ds = h01-h00, -fold, 1-u-v, -r.du-r.dv
	}
	over, rate := r.y-h00-float64(u*du)-float64(v*dv), r.dy-float64(r.du*du)-float64(r.dv*dv)
	over0, over1 := over+float64(rate*from), over+float64(rate*to)
	s0, s1 := s+float64(ds*from), s+float64(ds*to)
	w0, w1, half := math.Abs(s0), math.Abs(s1), float64(fold/2)
	a, b := over0-float64(half*(s0-w0)), over1-float64(half*(s1-w1))
	bend, well := float64(over0*w1)+float64(over1*w0), float64(math.Abs(fold)*r.slack)+solid.Slack
	if a < 0 {
		a, b, bend = -a, -b, -bend
	}
	return a > well && b > well && (bend > well*(w0+w1) || s0*s1 > 0)
}

// rayQuad tests one quad that is not a hole, and writes hit only if the ray meets it within limit.
func (g *Ground) rayQuad(r *groundRay, col, row int, limit float64, hit *GroundHit) bool {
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

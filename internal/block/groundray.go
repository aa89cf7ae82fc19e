package block

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/solid"
)

// Raycast finds the first hit, from above or below, between r.Near and the lesser of r.Far and limit.
func (g *Ground) Raycast(r *solid.Ray, limit float64, hit *GroundHit) bool {
	far := min(r.Far, limit)
	if g.N == 0 || r.Near > far {
		return false
	}
	start, end := r.Origin.AddScaled(r.Dir, r.Near), r.Origin.AddScaled(r.Dir, far)
	if above := float64(g.High) + solid.Slack; start.Y > above && end.Y > above {
		return false
	}
	if col, row, ok := g.onlyQuad(start, end); ok {
		return !g.Quad(col, row).Hole && g.RayQuad(r, col, row, limit, hit)
	}
	if found, ok := g.march(r, far, limit, hit); ok {
		return found
	}
	found := false
	g.Walk(r.Origin, r.Dir, geom.V(solid.Slack, solid.Slack, solid.Slack), r.Near, &far, func(col, row int) {
		if g.RayQuad(r, col, row, limit, hit) && (!found || hit.Distance < limit) {
			found, limit = true, hit.Distance
			far = min(far, limit)
		}
	})
	return found
}

// onlyQuad returns the quad that two points are both well within, if there is one.
func (g *Ground) onlyQuad(a, b geom.Vec3) (col, row int, ok bool) {
	u, v, n := float64(a.X*g.PerStep), float64(a.Z*g.PerStep), float64(g.N)
	if !(u > 0 && v > 0 && u < n && v < n) {
		return 0, 0, false
	}
	col, row = int(u), int(v)
	x, z, half := float64(col)+0.5, float64(row)+0.5, 0.5-float64(2*solid.Slack*g.PerStep)
	return col, row, math.Abs(float64(b.X*g.PerStep)-x) < half && math.Abs(float64(b.Z*g.PerStep)-z) < half && math.Abs(u-x) < half && math.Abs(v-z) < half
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
	first, last, middle := origin+float64(rate*near), origin+float64(rate*far), float64(float64(quads)/2)
	if !(math.Abs(first-middle) <= middle+margin && math.Abs(last-middle) <= middle+margin) {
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
func (g *Ground) march(r *solid.Ray, far, limit float64, hit *GroundHit) (found, ok bool) {
	var axes [2]course
	x, z, margin := &axes[0], &axes[1], float64(2*solid.Slack*g.PerStep)
	if !x.begin(float64(r.Origin.X*g.PerStep), float64(r.Dir.X*g.PerStep), r.Near, far, margin, g.N) ||
		!z.begin(float64(r.Origin.Z*g.PerStep), float64(r.Dir.Z*g.PerStep), r.Near, far, margin, g.N) ||
		(math.Abs(x.rate)+math.Abs(z.rate))*(far-r.Near) > longestMarch || !x.clear(r.Near, margin, g.N) || !z.clear(r.Near, margin, g.N) {
		return false, false
	}
	for {
		if !g.Quad(x.at, z.at).Hole && g.RayQuad(r, x.at, z.at, limit, hit) {
			found, limit, far = true, hit.Distance, min(far, hit.Distance)
		}
		first := bit(z.next < x.next) & 1
		crossed, other := &axes[first], &axes[first^1]
		if crossed.next >= far {
			return found, x.clear(far, margin, g.N) && z.clear(far, margin, g.N)
		}
		if !other.clear(crossed.next, margin, g.N) {
			return false, false
		}
		if crossed.at += crossed.step; uint(crossed.at) >= uint(g.N) {
			// It ends on the rim, but for rounding; unless it runs along it.
			return found, (far-crossed.next)*math.Abs(other.rate) < margin/4
		}
		crossed.next += crossed.period
	}
}

// RayQuad tests one quad that is not a hole, and writes hit only if the ray meets it within limit.
func (g *Ground) RayQuad(r *solid.Ray, col, row int, limit float64, hit *GroundHit) bool {
	flip := g.Quad(col, row).Flip
	u0, v0 := float64(r.Origin.X*g.PerStep)-float64(col), float64(r.Origin.Z*g.PerStep)-float64(row)
	du, dv, e := float64(r.Dir.X*g.PerStep), float64(r.Dir.Z*g.PerStep), float64(solid.Slack*g.PerStep)
	var f [2]facet
	var t [2]float64
	f[0], f[1] = g.facets(col, row, flip)
	// Which triangle is hit cannot be predicted, so both are tested to the end, into bits.
	met := 0
	for half, sign := 0, 1.0; half < 2; half, sign = half+1, -1 {
		f := &f[half]
		at := (f.base + float64(u0*f.du) + float64(v0*f.dv) - r.Origin.Y) / (r.Dir.Y - float64(du*f.du) - float64(dv*f.dv))
		u, v := u0+float64(at*du), v0+float64(at*dv)
		t[half] = at
		met |= (bit(at >= -1e-9) & bit(at <= limit) & bit(u >= -e) & bit(v >= -e) & bit(u <= 1+e) & bit(v <= 1+e) &
			bit(side(u, v, flip)*sign >= -e)) << half
	}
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

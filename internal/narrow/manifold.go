package narrow

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

// maxPoints is how many points a manifold may have.
const maxPoints = 4

// ManifoldPoint is where the body meets a feature.
type ManifoldPoint struct {
	// OnBody is on the body's core: its surface, less its radius.
	OnBody geom.Vec3
	// Separation is the distance between the surfaces along the manifold's normal, and negative in overlap.
	Separation float64
	// OnFeature is where, on the feature's core, the point will arrive. It is set only in a manifold.
	OnFeature geom.Vec3
}

// Manifold is up to four contact points that share a normal, which points from the feature to the body.
type Manifold struct {
	Normal           geom.Vec3
	Feature          int
	Count            int
	Points           [maxPoints]ManifoldPoint
	RadiusA, RadiusB float64 // the feature's and the body's
}

const (
	// samePoint is the distance under which two points are one.
	samePoint = 1e-4
	// spreadWeight is the depth, in metres, that a point is credited for each metre from the middle.
	spreadWeight = 0.02
)

// depthWeight prefers the points that touch to those that only might. It is given a point's height over the deepest.
func depthWeight(height float64) float64 { return 1 / (1 + float64(height*25)) }

// reduce gives the manifold the points that hold the body best: a deep one far from the middle, the farthest from
// that, and those that add most area on either side.
func (p *Manifold) reduce(points []ManifoldPoint) {
	if len(points) == 1 {
		p.Points[0], p.Count = points[0], 1
		return
	}
	if len(points) == 2 {
		first := bit(points[1].Separation < points[0].Separation)
		p.Points[0] = points[first]
		p.Points[1] = points[1-first]
		p.Count = 1 + bit(points[0].OnBody.Sub(points[1].OnBody).LenSq() > samePoint*samePoint)
		return
	}
	middle, deepest := geom.Vec3{}, math.MaxFloat64
	for i := range points {
		middle, deepest = middle.Add(points[i].OnBody), min(deepest, points[i].Separation)
	}
	middle = middle.Scale(1 / float64(len(points)))
	weight := func(q *ManifoldPoint) float64 { return depthWeight(q.Separation - deepest) }

	first, most := 0, -math.MaxFloat64
	for i := range points {
		if score := float64(spreadWeight*points[i].OnBody.Sub(middle).Len()) - points[i].Separation; score > most {
			first, most = i, score
		}
	}
	origin := points[first].OnBody
	p.Points[0], p.Count = points[first], 1

	second, most := -1, 0.0
	for i := range points {
		if d := points[i].OnBody.Sub(origin).LenSq(); d > samePoint*samePoint && d*weight(&points[i]) > most {
			second, most = i, float64(d*weight(&points[i]))
		}
	}
	if second < 0 {
		return
	}
	p.Points[1], p.Count = points[second], 2

	// The third is the farthest from the line of the first two, and the fourth the farthest outside all three.
	var sides [3]geom.Vec3
	sides[0] = points[second].OnBody.Sub(origin).Cross(p.Normal)
	least := float64(samePoint * sides[0].Len())
	third, most := -1, 0.0
	for i := range points {
		if d := math.Abs(sides[0].Dot(points[i].OnBody.Sub(origin))); d > least && d*weight(&points[i]) > most {
			third, most = i, float64(d*weight(&points[i]))
		}
	}
	if third < 0 {
		return
	}
	p.Points[2], p.Count = points[third], 3
	apex, up := points[third].OnBody, p.Normal
	if sides[0].Dot(apex.Sub(origin)) > 0 {
		sides[0], up = sides[0].Neg(), up.Neg()
	}
	sides[1], sides[2] = apex.Sub(points[second].OnBody).Cross(up), origin.Sub(apex).Cross(up)
	most = 0
	for i := range points {
		at := points[i].OnBody
		if d := max(sides[0].Dot(at.Sub(origin)), sides[1].Dot(at.Sub(apex)), sides[2].Dot(at.Sub(apex))); d > least && d*weight(&points[i]) > most {
			p.Points[3], p.Count, most = points[i], 4, float64(d*weight(&points[i]))
		}
	}
}

// takeOutline is reduce for the corners of a convex outline, in order. It reports false unless there are three or four, and
// all are worth having.
func (p *Manifold) takeOutline(points []ManifoldPoint) bool {
	// least is twice the area, in m², that each corner must add.
	const least = 1e-4
	count := len(points)
	if count != 3 && count != maxPoints {
		return false
	}
	// Of three, the last counts twice. A corner adds the area between its two neighbours and itself.
	a, b, c, d := &points[0], &points[1], &points[2], &points[count-1]
	first, second := c.OnBody.Sub(a.OnBody).Cross(p.Normal), d.OnBody.Sub(b.OnBody).Cross(p.Normal)
	ab, cd := b.OnBody.Sub(a.OnBody), d.OnBody.Sub(c.OnBody)
	if math.Abs(first.Dot(ab)) < least || count == maxPoints && (math.Abs(first.Dot(cd)) < least || math.Abs(second.Dot(ab)) < least || math.Abs(second.Dot(cd)) < least) {
		return false
	}
	early, late := bit(b.Separation < a.Separation), 2+bit(d.Separation < c.Separation)
	deepest := early + (late-early)*bit(points[late].Separation < points[early].Separation)
	// The deepest comes first, and then the one opposite.
	for k, step := range []int{0, 2, 1, 3}[:count] {
		p.Points[k] = points[deepest+step-count*bit(deepest+step >= count)]
	}
	p.Count = count
	return true
}

// protects reports whether q is redundant: it cannot penetrate unless one of the manifold's own points does.
func (p *Manifold) protects(q ManifoldPoint) bool {
	// minBump is the height of a bump that counts.
	const minBump = 0.0002
	for i := range p.Points[:p.Count] {
		if own := &p.Points[i]; q.Separation >= own.Separation-minBump && q.OnBody.Sub(own.OnBody).LenSq() < seamWidth*seamWidth {
			return true
		}
	}
	return q.Separation >= max(p.separationAt(q.OnBody, 2), p.separationAt(q.OnBody, max(2, p.Count-1)))-minBump
}

// separationAt interpolates the separation at a place from the manifold's first two points and, if it has it, the
// point numbered third.
func (p *Manifold) separationAt(place geom.Vec3, third int) float64 {
	origin := &p.Points[0]
	if p.Count == 1 {
		return origin.Separation
	}
	to, u := place.Sub(origin.OnBody), p.Points[1].OnBody.Sub(origin.OnBody)
	slope := u.Scale((p.Points[1].Separation - origin.Separation) / u.LenSq())
	if third < p.Count {
		v, across := p.Points[third].OnBody.Sub(origin.OnBody), u.Cross(p.Normal)
		if width := v.Dot(across); width != 0 {
			slope = slope.AddScaled(across, (p.Points[third].Separation-origin.Separation-slope.Dot(v))/width)
		}
	}
	return origin.Separation + slope.Dot(to)
}

// merge joins the manifolds of a group that lie in one plane, so that a box on a flat mesh has four points. A body
// that touches very many features makes do with a rougher plane, but not one that its travel would tell from the true one.
func (f *Finder) merge(travel geom.Vec3) {
	parallel := 0.9999
	if len(f.Manifolds) > 16 {
		parallel = 0.996
	}
	f.bumps = f.bumps[:0]
	for i := 0; i < len(f.Manifolds); i++ {
		first, kept := &f.Manifolds[i], i+1
		for j := i + 1; j < len(f.Manifolds); j++ {
			p := &f.Manifolds[j]
			if p.Normal.Dot(first.Normal) > parallel && f.Features[p.Feature].Group == f.Features[first.Feature].Group && p.mayTake(first.Normal, travel) {
				if kept == j {
					f.points = append(f.points[:0], first.Points[:first.Count]...)
				}
				f.points = append(f.points, p.Points[:p.Count]...)
				continue
			}
			if kept < j {
				f.Manifolds[kept] = *p
			}
			kept++
		}
		if kept < len(f.Manifolds) {
			first.reduce(f.points)
			f.keepBumps(*first)
			f.Manifolds = f.Manifolds[:kept]
		}
	}
	f.Manifolds = append(f.Manifolds, f.bumps...)
}

// mayTake reports whether another normal would change little where the manifold stops a body's travel.
func (p *Manifold) mayTake(normal, travel geom.Vec3) bool {
	rate := p.Normal.Dot(travel)
	change := math.Abs(normal.Dot(travel) - rate)
	for i := 0; i < p.Count && change > arrival; i++ {
		if p.Points[i].Separation+rate < change {
			return false
		}
	}
	return true
}

// keepBumps makes further manifolds from those of f.points that stand higher than p's own. On triangles that are only
// nearly in one plane, a body may rest on a ridge between its four outermost points.
func (f *Finder) keepBumps(p Manifold) {
	for range maxBumps {
		if f.points = slices.DeleteFunc(f.points, p.protects); len(f.points) == 0 {
			return
		}
		p.reduce(f.points)
		f.bumps = append(f.bumps, p)
	}
}

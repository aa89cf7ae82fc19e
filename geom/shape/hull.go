package shape

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

// Hull returns the convex hull of the points, which must not lie in one plane. If it would have more than 1,024
// vertices, it keeps the 1,024 that matter most.
func Hull(points []geom.Vec3f) *Shape {
	if len(points) < 4 {
		return invalid(KindHull, "a hull needs at least 4 points, not %d", len(points))
	}
	if i := firstBad(points); i >= 0 {
		return invalid(KindHull, "point %d of a hull is %v", i, points[i])
	}
	polytope, triangles, err := newPolytope(points)
	if err != nil {
		return invalid(KindHull, "%v", err)
	}
	s := Shape{kind: KindHull, polytope: polytope, triangles: triangles, bounds: geom.EmptyBox()}
	for _, v := range polytope.Vertices {
		s.vertices, s.bounds = append(s.vertices, v.Narrow()), s.bounds.Include(v)
	}
	polytope.outerRadius = s.CoreReach(s.bounds.Centre().Neg())
	s.cylinder = fitCylinder(s.bounds, slices.Values(polytope.Vertices))
	polytope.innerCentre, polytope.innerRadius = hull{&s}.fitInnerSphere()
	return finish(s)
}

type hull struct{ *Shape }

// support compares integers that order as the floats do, so that the loop has no branch to mispredict.
func (h hull) support(dir geom.Vec3) geom.Vec3 {
	points, best, most := h.polytope.Vertices, 0, int64(math.MinInt64)
	for i := range points {
		bits := int64(math.Float64bits(points[i].Dot(dir)))
		if bits ^= bits >> 63 & math.MaxInt64; bits > most {
			best, most = i, bits
		}
	}
	return points[best]
}

func (h hull) contains(p geom.Vec3) bool {
	for i := range h.polytope.Planes {
		if plane := &h.polytope.Planes[i]; plane.Normal.Dot(p)-plane.Offset > Slack {
			return false
		}
	}
	return true
}

func (h hull) raycast(o, d geom.Vec3, slack float64) (float64, geom.Vec3) {
	c, planes := newClipper(), h.polytope.Planes
	for i := range planes {
		if p := &planes[i]; !c.cut(i, p.Normal.Dot(o)-p.Offset, p.Normal.Dot(d), slack) {
			return miss, geom.Vec3{}
		}
	}
	t, entered := c.result()
	if !entered {
		return t, geom.Vec3{}
	}
	return t, planes[c.face].Normal
}

// mass sums the tetrahedra from an inner point to each triangle. One with corners 0, a, b and c has the second
// moment ∫xxᵀ = V/20·(aaᵀ + bbᵀ + ccᵀ + ssᵀ), where s = a + b + c; inertia is linear in that.
func (h hull) mass() MassProperties {
	var p MassProperties
	v, inside := h.polytope.Vertices, h.polytope.Centre
	for _, t := range h.triangles {
		a, b, c := v[t[0]].Sub(inside), v[t[1]].Sub(inside), v[t[2]].Sub(inside)
		volume, sum := float64(a.Dot(b.Cross(c))/6), a.Add(b).Add(c)
		p.Mass += volume
		p.Centre = p.Centre.AddScaled(sum, float64(volume/4))
		p.Inertia = p.Inertia.Add(pointInertia(a).Add(pointInertia(b)).Add(pointInertia(c)).Add(pointInertia(sum)).Scale(volume / 20))
	}
	p.Centre = p.Centre.Scale(1 / p.Mass)
	return MassProperties{p.Mass, p.Centre.Add(inside), p.Inertia.Add(pointInertia(p.Centre).Scale(-p.Mass))}
}

func (h hull) innerSphere() (geom.Vec3, float64) {
	return h.polytope.innerCentre, h.polytope.innerRadius
}

func (h hull) fitInnerSphere() (geom.Vec3, float64) {
	centre, radius := h.mass().Centre, math.MaxFloat64
	for _, plane := range h.polytope.Planes {
		radius = min(radius, plane.Offset-plane.Normal.Dot(centre))
	}
	return centre, radius
}

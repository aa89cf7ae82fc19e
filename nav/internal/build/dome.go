package build

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// dome is where the centre of a ball comes to rest when it is dropped on a triangle: the upper surface of the triangle grown by
// the ball's radius. The dome of the triangle's mirror image gives where the ball stops when it rises from below.
type dome struct {
	// edges have the triangle on their left, seen with X to the right and Z up.
	edges  [3]edge
	radius float64
	// normal is the unit one that points up. An upright triangle has no face to rest on.
	normal  geom.Vec3
	hasFace bool
	// On the face, the centre is at base + slopeX·x + slopeZ·z.
	base, slopeX, slopeZ float64
}

// edge runs from a corner along the horizontal unit direction (dirX, dirZ), for a length in plan.
type edge struct {
	from               geom.Vec3
	dirX, dirZ, length float64
	// slope is its rise over run, and sine that of its angle with the horizontal.
	slope, sine float64
	// highest is the height of its higher end.
	highest float64
	// A ball that rests on the face's plane touches it on the inner side of the edge if its centre is this far to the left.
	inside float64
}

// rest is how a ball rests on a dome.
type rest struct {
	centre float64
	// The centre is at (x, z) from the point of the triangle that it touches, whose height is contact.
	x, z, contact float64
	onFace        bool
}

func (d *dome) set(a, b, c geom.Vec3, radius float64) {
	normal := c.Sub(a).Cross(b.Sub(a))
	if normal.Y < 0 {
		b, c, normal = c, b, normal.Neg()
	}
	d.radius, d.normal = radius, geom.Vec3{}
	if length := normal.Len(); length > 0 {
		d.normal = normal.Scale(1 / length)
	}
	if d.hasFace = d.normal.Y > 1e-3; d.hasFace {
		d.slopeX, d.slopeZ = -d.normal.X/d.normal.Y, -d.normal.Z/d.normal.Y
		d.base = a.Y + radius/d.normal.Y - float64(d.slopeX*a.X) - float64(d.slopeZ*a.Z)
	}
	d.setEdge(&d.edges[0], a, b)
	d.setEdge(&d.edges[1], b, c)
	d.setEdge(&d.edges[2], c, a)
}

func (d *dome) setEdge(e *edge, from, to geom.Vec3) {
	const upright = 1e-9
	span := to.Sub(from)
	runSq := float64(span.X*span.X) + float64(span.Z*span.Z)
	if runSq < upright*upright {
		span.X, span.Z, runSq = upright, 0, upright*upright
	}
	e.from, e.length = from, math.Sqrt(runSq)
	perRun := 1 / e.length
	e.dirX, e.dirZ, e.slope = float64(span.X*perRun), float64(span.Z*perRun), float64(span.Y*perRun)
	e.sine = span.Y / math.Sqrt(runSq+float64(span.Y*span.Y))
	e.highest, e.inside = max(from.Y, to.Y), math.MaxFloat64
	if d.hasFace {
		e.inside = float64(d.radius * (float64(e.dirX*d.normal.Z) - float64(e.dirZ*d.normal.X)))
	}
}

// left returns how far a place is to the left of the edge's line.
func (e *edge) left(x, z float64) float64 {
	return float64(e.dirX*(z-e.from.Z)) - float64(e.dirZ*(x-e.from.X))
}

// row narrows a range of x to where a ball at some z may touch the triangle.
func (d *dome) row(z, low, high float64) (float64, float64) {
	for i := range d.edges {
		// The centre must be no more than a radius to the right of each edge.
		if e := &d.edges[i]; math.Abs(e.dirZ) > 1e-6 && e.length > 1e-6 {
			if limit := e.from.X + (float64(e.dirX*(z-e.from.Z))+d.radius)/e.dirZ; e.dirZ > 0 {
				high = min(high, limit)
			} else {
				low = max(low, limit)
			}
		}
	}
	return low, high
}

// plane returns the height of the centre of a ball that rests on the face's plane. The dome is never higher.
func (d *dome) plane(x, z float64) float64 { return d.base + float64(d.slopeX*x) + float64(d.slopeZ*z) }

// drop finds how a ball over a place rests, and reports false if it misses, or if its centre would be below some least height.
//
// The height of the centre is concave in the point touched. So if the best point of the plane is outside the triangle, the best
// of the triangle is on an edge that it is outside of.
func (d *dome) drop(x, z, least float64, r *rest) bool {
	r.centre, r.onFace = least, true
	for i := range d.edges {
		e := &d.edges[i]
		left := e.left(x, z)
		if left >= e.inside {
			continue
		}
		// The upright plane of the edge cuts the ball in a circle, which touches the edge's line uphill of its centre.
		r.onFace = false
		circleSq := float64(d.radius*d.radius) - float64(left*left)
		if short := r.centre - e.highest; circleSq <= 0 || short > 0 && circleSq <= short*short {
			continue
		}
		along := float64(e.dirX*(x-e.from.X)) + float64(e.dirZ*(z-e.from.Z))
		touched := along
		if e.sine != 0 {
			touched += float64(math.Sqrt(circleSq) * e.sine)
		}
		if touched < 0 {
			touched = 0
		} else if touched > e.length {
			touched = e.length
		}
		past := along - touched
		if aboveSq := circleSq - float64(past*past); aboveSq > 0 {
			contact := e.from.Y + float64(e.slope*touched)
			if centre := contact + math.Sqrt(aboveSq); centre > r.centre {
				r.centre, r.contact, r.x, r.z = centre, contact, float64(past*e.dirX)-float64(left*e.dirZ), float64(past*e.dirZ)+float64(left*e.dirX)
			}
		}
	}
	if r.onFace {
		r.centre, r.x, r.z = d.plane(x, z), float64(d.radius*d.normal.X), float64(d.radius*d.normal.Z)
		r.contact = r.centre - float64(d.radius*d.normal.Y)
	}
	return r.centre > least
}

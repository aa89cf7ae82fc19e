package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	// tolerance is the separation, in metres, at which a sweep counts as in contact. A shorter vector has no trusted
	// direction.
	tolerance = 1e-9
	// maxSweep caps a sweep, which keeps infinities out of its arithmetic.
	maxSweep  = 1e12
	unlimited = math.MaxFloat64
)

// Contact is where two shapes, a and b, meet or come nearest.
type Contact struct {
	// Point is on b. Normal has unit length and points from b to a.
	Point, Normal geom.Vec3
	// Distance is the separation for [Closest], where Point + Distance·Normal is on a, and the travel for [Sweep].
	Distance float64
}

// set writes a contact if it is finite and no farther than limit.
func (c *Contact) set(point, normal geom.Vec3, distance, limit float64) bool {
	if !(distance <= limit && math.Abs(distance+point.Dot(normal)) <= unlimited) {
		return false
	}
	c.Point, c.Normal, c.Distance = point, normal, distance
	return true
}

// Closest reports whether the separation between a and b is at most within. If they overlap, the separation is minus
// the length of the shortest move that parts them, which is a's along the normal.
func Closest(a, b *Convex, within float64, out *Contact) bool {
	switch {
	case a.kind == capsule:
		return closestCapsule(a, b, within, out)
	case b.kind == capsule && a.kind <= box:
		var c Contact
		return closestCapsule(b, a, within, &c) && out.set(c.Point.AddScaled(c.Normal, c.Distance), c.Normal.Neg(), c.Distance, within)
	}
	return closestByGJK(a, b, within, out)
}

func closestCapsule(a, b *Convex, within float64, out *Contact) bool {
	switch b.kind {
	case triangle:
		return capsuleTriangle(a.v[0], a.v[1], a.radius, &b.v, within, out)
	case box:
		return capsuleBox(a, b, within, out)
	case capsule:
		return capsuleCapsule(a.v[0], a.v[1], a.radius, b.v[0], b.v[1], b.radius, within, out)
	case cylinder, general, ellipsoid:
	}
	return closestByGJK(a, b, within, out)
}

// Sweep reports whether a meets b within limit as it moves along dir, which has unit length. If they start
// overlapping or within a nanometre, whichever way a moves, the contact is that of [Closest] with Distance 0.
func Sweep(a, b *Convex, dir geom.Vec3, limit float64, out *Contact) bool {
	if limit > maxSweep {
		limit = maxSweep
	}
	switch {
	case a.kind == capsule:
		return sweepCapsule(a, b, dir, limit, out)
	case b.kind == capsule && a.kind <= box:
		var c Contact
		if !sweepCapsule(b, a, dir.Neg(), limit, &c) {
			return false
		}
		if c.Distance == 0 {
			return startsInContact(a, b, limit, out)
		}
		return out.set(c.Point.AddScaled(dir, c.Distance), c.Normal.Neg(), c.Distance, limit)
	}
	return sweepByGJK(a, b, dir, limit, out)
}

func sweepCapsule(a, b *Convex, dir geom.Vec3, limit float64, out *Contact) bool {
	switch b.kind {
	case triangle:
		return sweepCapsuleTriangle(a.v[0], a.v[1], a.radius, &b.v, dir, limit, out)
	case box:
		return sweepCapsuleBox(a, b, dir, limit, out)
	case capsule:
		return sweepCapsuleCapsule(a.v[0], a.v[1], a.radius, b.v[0], b.v[1], b.radius, dir, limit, out)
	case cylinder, general, ellipsoid:
	}
	return sweepByGJK(a, b, dir, limit, out)
}

// ClosestTriangle is [Closest] for a triangle that is not yet a Convex.
func ClosestTriangle(a *Convex, tri *[3]geom.Vec3, within float64, out *Contact) bool {
	if a.kind == capsule {
		return capsuleTriangle(a.v[0], a.v[1], a.radius, tri, within, out)
	}
	var b Convex
	b.SetTriangle(tri[0], tri[1], tri[2])
	return Closest(a, &b, within, out)
}

// SweepTriangle is [Sweep] for a triangle that is not yet a Convex.
func SweepTriangle(a *Convex, tri *[3]geom.Vec3, dir geom.Vec3, limit float64, out *Contact) bool {
	if a.kind == capsule {
		return sweepCapsuleTriangle(a.v[0], a.v[1], a.radius, tri, dir, limit, out)
	}
	var b Convex
	b.SetTriangle(tri[0], tri[1], tri[2])
	return Sweep(a, &b, dir, limit, out)
}

// startsInContact gives the result of a sweep that is known not to get anywhere.
func startsInContact(a, b *Convex, limit float64, out *Contact) bool {
	var c Contact
	return Closest(a, b, unlimited, &c) && out.set(c.Point, c.Normal, 0, limit)
}

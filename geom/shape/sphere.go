package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// A sphere is a capsule of no length, and shares its methods.

// Sphere returns a sphere about the origin.
func Sphere(radius float64) *Shape {
	if !isSize(radius) {
		return invalid(KindSphere, "a sphere's radius must be above 0 and at most %g, not %g", MaxSize, radius)
	}
	return finish(Shape{kind: KindSphere, radius: radius, bounds: geom.Box{}.Grow(radius)})
}

// enterSphere returns the distance at which a ray from outside enters a sphere about the origin, or miss. It works
// back from the ray's nearest point to the centre, which stays accurate far away.
func enterSphere(o, d geom.Vec3, radius float64) float64 {
	toward, dd := -o.Dot(d), d.LenSq()
	if toward <= 0 || dd == 0 {
		return miss
	}
	nearest := toward / dd
	inside := float64(radius*radius) - o.AddScaled(d, nearest).LenSq()
	if inside < 0 {
		return miss
	}
	return max(0, nearest-math.Sqrt(inside/dd))
}

package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Slack is how far, in metres, a ray may pass beside a flat face and still hit it. Positions are stored in
// single precision, so pieces that were authored to meet can lie this far apart.
const Slack = 0x1p-14

// Ray is a line with a unit direction. Only the stretch from Near to Far is searched in a mesh.
type Ray struct {
	Origin, Dir geom.Vec3
	Near, Far   float64
}

// length returns that of the stretch from Near to the lesser of Far and a limit, or 0.
func (r *Ray) length(limit float64) float64 {
	// Numbers that are not negative are in the order of their bits, and integers cost less to compare without a branch.
	bits := func(x float64) int64 { return int64(math.Float64bits(x)) }
	return math.Float64frombits(uint64(max(0, min(bits(r.Far-r.Near), bits(limit-r.Near)))))
}

// RayHit is where a ray meets a shape.
type RayHit struct {
	Distance float64
	// Normal is in the shape's axes, of any length and either sign. It is zero for a ray that starts inside.
	Normal   geom.Vec3
	Triangle int32 // -1 unless it hits a triangle of a mesh
}

// Facing returns the unit normal outside the frame, turned against dir.
func (h *RayHit) Facing(f *Frame, dir geom.Vec3) geom.Vec3 {
	if h.Normal == (geom.Vec3{}) {
		return dir.Neg()
	}
	n := f.Normal(h.Normal)
	if n.Dot(dir) > 0 {
		return n.Neg()
	}
	return n
}

// unscaled returns a ray's origin and direction, and the slack, in the axes of a shape whose scales have the reciprocals k.
func unscaled(o, d, k geom.Vec3) (origin, dir geom.Vec3, slack float64) {
	return o.Mul(k), d.Mul(k), float64(Slack * min(math.Abs(k.X), math.Abs(k.Y), math.Abs(k.Z)))
}

// miss is the distance of a ray that hits nothing. It is beyond every limit.
const miss = math.MaxFloat64

// clipper cuts a ray by half-spaces, each moved out by a slack. The slack decides whether the ray hits; the
// distance is that of the true plane.
type clipper struct {
	enter, exit, distance float64
	face                  int
}

// cut takes the origin's height over a plane and the rate at which the ray climbs. It reports whether any of
// the ray is left.
func (c *clipper) cut(face int, height, climb, slack float64) bool {
	if climb == 0 {
		return height <= slack
	}
	per := -1 / climb
	t := float64((height - slack) * per)
	if climb > 0 {
		c.exit = min(c.exit, t)
		// A ray that starts just off a face and plainly leaves it has missed.
		return c.enter <= c.exit && (height <= 0 || climb < 1e-3)
	}
	if t > c.enter {
		c.enter, c.distance, c.face = t, float64(height*per), face
	}
	return c.enter <= c.exit
}

func newClipper() clipper { return clipper{enter: -miss, exit: miss, distance: -1} }

// result returns the distance, and whether the ray came in through c.face.
func (c *clipper) result() (float64, bool) {
	if c.exit < 0 {
		return miss, false
	}
	return max(0, min(c.distance, c.exit)), c.distance >= 0
}

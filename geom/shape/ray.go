package shape

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Slack is how far, in metres, a ray may pass beside a flat face and still hit it. Positions are stored in
// single precision, so pieces that were authored to meet can lie this far apart.
const Slack = 0x1p-14

// Ray is a line with a unit direction. Only the stretch from Near to Far is searched in a mesh.
type Ray struct {
	Origin, Dir geom.Vec3
	Near, Far   float64
}

// RayHit is where a ray meets a solid.
type RayHit struct {
	Distance float64
	// Normal is in the solid's axes, of any length and either sign. It is zero for a ray that starts inside.
	Normal   geom.Vec3
	Triangle int32 // -1 unless the solid is a mesh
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

// Raycast finds the first hit on the placed solid that is no farther than limit. Convex shapes are solid, so
// a ray that starts inside one hits at 0. Of two triangles at one distance, the lower index wins.
func (s *Shape) Raycast(f *Frame, r *Ray, limit float64, hit *RayHit) bool {
	o, d := f.Rot.ApplyTransposed(r.Origin.Sub(f.Pos)), f.Rot.ApplyTransposed(r.Dir)
	k, slack := geom.V(1, 1, 1), Slack
	if f.Scale != k {
		k = f.InverseScale()
		o, d, slack = o.Mul(k), d.Mul(k), float64(Slack*min(math.Abs(k.X), math.Abs(k.Y), math.Abs(k.Z)))
	}
	var t float64
	var normal geom.Vec3
	switch s.kind {
	case KindMesh:
		return s.rayMesh(o, d, slack, r.Near, r.Far, limit, hit)
	case KindBox:
		t, normal = rayBox(o, d, s.half, k.Abs().Scale(Slack))
	case KindHull:
		t, normal = rayHull(o, d, s.polytope.Planes, slack)
	default:
		t, normal = RayCapsule(o, d, s.half.Y, s.radius)
	}
	if t > limit {
		return false
	}
	hit.Distance, hit.Normal, hit.Triangle = t, normal, -1
	return true
}

// RaycastMesh is Raycast for a mesh that is only moved, to a place, as most levels are. It also makes the normal face
// the ray, with unit length.
func (s *Shape) RaycastMesh(place geom.Vec3, r *Ray, limit float64, hit *RayHit) bool {
	if !s.rayMesh(r.Origin.Sub(place), r.Dir, Slack, r.Near, r.Far, limit, hit) {
		return false
	}
	hit.Normal = hit.Normal.Scale(math.Copysign(1/hit.Normal.Len(), 0-hit.Normal.Dot(r.Dir)))
	return true
}

// Miss is the distance of a ray that hits nothing. It is beyond every limit.
const Miss = math.MaxFloat64

// RayCapsule returns the distance, in lengths of d, and the outward normal at which a ray enters a capsule
// along Y, or [Miss]. With half 0 that is a sphere.
func RayCapsule(o, d geom.Vec3, half, radius float64) (float64, geom.Vec3) {
	end := geom.V(0, max(-half, min(half, o.Y)), 0)
	if o.Sub(end).LenSq() <= radius*radius {
		return 0, geom.Vec3{}
	}
	if flat := geom.V(o.X, 0, o.Z); half > 0 && flat.LenSq() > radius*radius {
		t := enterBall(flat, geom.V(d.X, 0, d.Z), radius)
		if t == Miss {
			return Miss, geom.Vec3{}
		}
		p := o.AddScaled(d, t)
		if math.Abs(p.Y) <= half {
			return t, geom.V(p.X, 0, p.Z)
		}
		end.Y = math.Copysign(half, p.Y)
	}
	t := enterBall(o.Sub(end), d, radius)
	if t == Miss {
		return Miss, geom.Vec3{}
	}
	return t, o.Sub(end).AddScaled(d, t)
}

// enterBall works back from the ray's nearest point to the centre, which stays accurate far away.
func enterBall(o, d geom.Vec3, radius float64) float64 {
	toward, dd := -o.Dot(d), d.LenSq()
	if toward <= 0 || dd == 0 {
		return Miss
	}
	nearest := toward / dd
	inside := float64(radius*radius) - o.AddScaled(d, nearest).LenSq()
	if inside < 0 {
		return Miss
	}
	return max(0, nearest-math.Sqrt(inside/dd))
}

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

func newClipper() clipper { return clipper{enter: -Miss, exit: Miss, distance: -1} }

// result returns the distance, and whether the ray came in through c.face.
func (c *clipper) result() (float64, bool) {
	if c.exit < 0 {
		return Miss, false
	}
	return max(0, min(c.distance, c.exit)), c.distance >= 0
}

func rayBox(o, d, half, slack geom.Vec3) (float64, geom.Vec3) {
	c := newClipper()
	if !c.cut(0, o.X-half.X, d.X, slack.X) || !c.cut(0, -o.X-half.X, -d.X, slack.X) ||
		!c.cut(2, o.Z-half.Z, d.Z, slack.Z) || !c.cut(2, -o.Z-half.Z, -d.Z, slack.Z) ||
		!c.cut(1, o.Y-half.Y, d.Y, slack.Y) || !c.cut(1, -o.Y-half.Y, -d.Y, slack.Y) {
		return Miss, geom.Vec3{}
	}
	t, entered := c.result()
	var n [3]float64
	if entered {
		n[c.face] = 1
	}
	return t, geom.V(n[0], n[1], n[2])
}

func rayHull(o, d geom.Vec3, planes []Plane, slack float64) (float64, geom.Vec3) {
	c := newClipper()
	for i := range planes {
		if p := &planes[i]; !c.cut(i, p.Normal.Dot(o)-p.Offset, p.Normal.Dot(d), slack) {
			return Miss, geom.Vec3{}
		}
	}
	t, entered := c.result()
	if !entered {
		return t, geom.Vec3{}
	}
	return t, planes[c.face].Normal
}

func (s *Shape) rayMesh(o, d geom.Vec3, slack, near, far, limit float64, hit *RayHit) bool {
	if s.nodes == nil {
		return false
	}
	var walk bvh.Walk
	walk.AimRay(o.AddScaled(d, near), d, slack, max(0, min(far, limit)-near))
	found := false
	for {
		crossings := walk.Cross(s.nodes, s.packets)
		for i := len(crossings) - 1; i >= 0; i-- {
			crossing := &crossings[i]
			p := &s.packets[crossing.Packet]
			for lanes := crossing.Lanes; lanes != 0; lanes &= lanes - 1 {
				lane := bits.TrailingZeros32(lanes) & (bvh.Width - 1)
				if !walk.Reaches(crossing.Earliest[lane]) {
					continue
				}
				a, b, c := p.Corner(0, lane), p.Corner(1, lane), p.Corner(2, lane)
				normal := b.Sub(a).Cross(c.Sub(b))
				t := normal.Dot(a.Sub(o)) / normal.Dot(d)
				if !(t >= -1e-9 && t <= limit) {
					continue
				}
				if t = max(t, 0); crossing.Inside>>lane&1 == 0 {
					t, _ = RayTriangle(o, d, p.Corner(0, lane), p.Corner(1, lane), p.Corner(2, lane), slack, limit)
				}
				if index := int32(p.Triangle[lane]); t < limit || t == limit && (!found || index < hit.Triangle) {
					hit.Distance, hit.Normal, hit.Triangle, limit, found = t, normal, index, t, true
				}
			}
		}
		if walk.Ended() {
			return found
		}
		walk.Limit(max(0, limit-near))
	}
}

// RayTriangle returns the distance, in lengths of d, at which a ray meets either face of a triangle within
// limit, and the triangle's normal of any length; or [Miss].
func RayTriangle(o, d, a, b, c geom.Vec3, slack, limit float64) (float64, geom.Vec3) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	n := ab.Cross(bc)
	t := n.Dot(a.Sub(o)) / n.Dot(d)
	if !(t >= -1e-9 && t <= limit) {
		return Miss, n
	}
	p := o.AddScaled(d, t)
	pa, pb, pc := p.Sub(a), p.Sub(b), p.Sub(c)
	u, v, w := ab.Cross(pa).Dot(n), bc.Cross(pb).Dot(n), ca.Cross(pc).Dot(n)
	if u >= 0 && v >= 0 && w >= 0 ||
		u < 0 && nearEdge(pa, ab, slack) || v < 0 && nearEdge(pb, bc, slack) || w < 0 && nearEdge(pc, ca, slack) {
		return max(t, 0), n
	}
	return Miss, n
}

func nearEdge(p, edge geom.Vec3, slack float64) bool {
	along := max(0, min(1, p.Dot(edge)/edge.LenSq()))
	return p.AddScaled(edge, -along).LenSq() <= slack*slack
}

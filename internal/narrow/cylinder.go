package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// A cylinder is stored like a box, as unit axes and half sizes. It runs along v[1], and is elliptic if half.X and
// half.Z differ. Its Collider has the two caps as planes, and no vertices.

// onCap is the cosine between a normal and the axis from which a cylinder presents a cap to it, and not its side.
const onCap = math.Sqrt2 / 2

func (c *Collider) isCylinder() bool { return c.convex.kind == cylinder }

// isRound reports whether c is a cylinder that is not elliptic.
func (c *Collider) isRound() bool { return c.isCylinder() && c.convex.half.X == c.convex.half.Z }

// isElliptic reports whether c is an ellipsoid or an elliptic cylinder, which only GJK can test.
func (c *Collider) isElliptic() bool { return c.smooth() && !c.isRound() }

func (c *Collider) setCylinder() {
	up, half := c.convex.v[1], c.convex.half.Y
	c.faces, c.edges = nil, nil
	c.vertices, c.planes = c.vertices[:0], resize(c.planes, 2)
	at := up.Dot(c.centre)
	c.planes[0], c.planes[1] = shape.Plane{Normal: up, Offset: half + at}, shape.Plane{Normal: up.Neg(), Offset: half - at}
}

func (c *Collider) capCentre(face int) geom.Vec3 {
	return c.centre.AddScaled(c.planes[face].Normal, c.convex.half.Y)
}

// rimPoint returns the point of a cylinder that is farthest along d. Both are in its own axes.
func rimPoint(half, d geom.Vec3) geom.Vec3 {
	p := geom.V(float64(d.X*half.X), 0, float64(d.Z*half.Z)).Unit()
	p.Y = math.Copysign(1, d.Y)
	return p.Mul(half)
}

// cylinderReach returns how far a cylinder reaches from its centre along n.
func (c *Convex) cylinderReach(n geom.Vec3) float64 {
	d := c.along(n).Mul(c.half)
	return math.Abs(d.Y) + math.Sqrt(float64(d.X*d.X)+float64(d.Z*d.Z))
}

// cylinderNormal is FaceNormal for a cylinder, whose side counts as a face.
func (c *Convex) cylinderNormal(point, normal geom.Vec3) geom.Vec3 {
	p := c.along(point.Sub(c.origin))
	if math.Abs(p.Y) < c.half.Y-shape.Slack {
		return normal
	}
	top := c.v[1].Scale(math.Copysign(1, p.Y))
	across := geom.V(p.X/c.half.X, 0, p.Z/c.half.Z)
	side := c.combine(geom.V(across.X/c.half.X, 0, across.Z/c.half.Z)).Unit()
	if across.Len() >= 1-shape.Slack/min(c.half.X, c.half.Z) && side.Dot(normal) > top.Dot(normal) {
		return side
	}
	return top
}

// presentsCap reports whether c is a cylinder that meets a surface of normal n with a cap.
func (c *Collider) presentsCap(n geom.Vec3) bool {
	return c.isCylinder() && math.Abs(n.Dot(c.convex.v[1])) > onCap
}

// lowestLine returns the line of a cylinder's side that is farthest back along n.
func (c *Collider) lowestLine(n geom.Vec3) [2]geom.Vec3 {
	p := rimPoint(c.convex.half, c.convex.along(n.Neg()))
	out := c.convex.v[0].Scale(p.X).AddScaled(c.convex.v[2], p.Z)
	return [2]geom.Vec3{c.capCentre(0).Add(out), c.capCentre(1).Add(out)}
}

// cylinderFace is incidentFace for a cylinder: a line of its side, or four points of a rim.
func (c *Collider) cylinderFace(n geom.Vec3, out []geom.Vec3) []geom.Vec3 {
	if !c.presentsCap(n) {
		line := c.lowestLine(n)
		return append(out, line[:]...)
	}
	d := c.lowestCap(n)
	corners := d.corners(n)
	return append(out, corners[:]...)
}

// fromAxis returns the way to p from a cylinder's axis, in lengths of its radii.
func (c *Collider) fromAxis(p geom.Vec3) geom.Vec3 {
	p = p.Sub(c.centre)
	return geom.V(c.convex.v[0].Dot(p)/c.convex.half.X, 0, c.convex.v[2].Dot(p)/c.convex.half.Z)
}

// overCap is overFace for a cylinder.
func (c *Collider) overCap(p geom.Vec3, slack float64) bool {
	return c.fromAxis(p).Len() <= 1+slack/max(c.convex.half.X, c.convex.half.Z)
}

// nearestOnCap returns the point of a cap that is nearest to p. On an elliptic one it is only near.
func (c *Collider) nearestOnCap(face int, p geom.Vec3) geom.Vec3 {
	out := c.fromAxis(p)
	return c.capCentre(face).Add(c.convex.combine(out.Scale(1 / max(1, out.Len())).Mul(c.convex.half)))
}

// fenceSide adds four fences around a cylinder's side.
func (f *Finder) fenceSide(body *Collider, travel geom.Vec3) {
	x, z := body.convex.v[0], body.convex.v[2]
	for _, n := range [...]geom.Vec3{x, z, x.Neg(), z.Neg()} {
		*f.fences.at(f.fences.count) = shape.Plane{Normal: n, Offset: f.margin - body.minAlong(n.Neg()) + max(0, n.Dot(travel))}
		f.fences.count++
	}
}

// nearsRidge reports whether a body that has fences may touch a ridge of a facet.
func (f *Finder) nearsRidge(t *facet) bool {
	for k := range t.sides {
		if t.sides[k].nearRidge() && f.polytopeNearsRim(t, k) {
			return true
		}
	}
	return false
}

// steadyCylinders gives each manifold of a round cylinder points that hold it steady as it rolls, slides or rocks.
func (f *Finder) steadyCylinders(body *Collider) {
	for i := range f.Manifolds {
		m := &f.Manifolds[i]
		feature := &f.Features[m.Feature].Collider
		if feature.isRound() {
			f.flattenRim(m, feature, body, 1)
		}
		switch {
		case !body.isRound():
		case !body.presentsCap(m.Normal):
			body.moveToAxis(m)
		default:
			if len(f.Features) > 1 {
				f.moveToCorners(body, m)
			}
			f.flattenRim(m, body, feature, 0)
		}
	}
}

// moveToAxis turns the points at which a cylinder lies on its side into points of its axis, with a radius, as a
// capsule's are. They then stay under it as it rolls, where points of its surface would turn with it.
func (c *Collider) moveToAxis(m *Manifold) {
	up, radius := c.convex.v[1], c.convex.half.X
	lean := m.Normal.Dot(up)
	m.RadiusB = radius / math.Sqrt(1-float64(lean*lean))
	for i := range m.Points[:m.Count] {
		p := &m.Points[i].OnBody
		*p = p.AddScaled(m.Normal, m.RadiusB)
		// The points of a merged manifold were found along normals that differ a little.
		if on := c.centre.AddScaled(up, up.Dot(p.Sub(c.centre))); on.Sub(*p).LenSq() < radius*radius/100 {
			*p = on
		}
	}
}

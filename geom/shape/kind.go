package shape

import (
	"github.com/terrane/terrane/geom"
)

// Kind tells the shapes apart.
type Kind uint8

// The kinds of shape. Packs and recordings store these numbers, so a new kind goes last.
const (
	KindSphere Kind = iota + 1
	KindCapsule
	KindBox
	KindHull
	KindMesh
	KindCylinder
)

// upright reports whether a kind's Y axis follows the world's up axis.
func (k Kind) upright() bool {
	switch k {
	case KindCapsule, KindCylinder:
		return true
	case KindSphere, KindBox, KindHull, KindMesh:
	}
	return false
}

// Def is the numbers that make a shape of any kind, as the methods of [Shape] with the same names return them. It
// is for code that stores shapes.
type Def struct {
	Kind      Kind
	Radius    float64
	Half      geom.Vec3
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
	// Materials is what [PackMaterials] makes of a mesh's. For a solid mesh it is a mark that says so.
	Materials string
}

// Def returns the numbers that make s. Its slices belong to s and must not be changed.
func (s *Shape) Def() Def {
	d := Def{s.kind, s.radius, s.half, s.vertices, s.triangles, PackMaterials(s.Materials())}
	if s.solid {
		d.Materials = packedSolid
	}
	return d
}

// Build calls the constructor of d's kind with the fields that it needs.
func (d Def) Build() *Shape {
	switch d.Kind {
	case KindSphere:
		return Sphere(d.Radius)
	case KindCapsule:
		return Capsule(d.Radius, d.Half.Y)
	case KindCylinder:
		return Cylinder(d.Half.X, d.Half.Y)
	case KindBox:
		return Box(d.Half)
	case KindHull:
		return Hull(d.Vertices)
	case KindMesh:
		return Mesh(d.Vertices, d.Triangles).withPacked(d.Materials)
	}
	return invalid(d.Kind, "kind %d is not known", d.Kind)
}

// The methods below hand each question to the file of the shape's kind. Points and directions are in the shape's own
// axes, unless a frame is given. A hull that could not be built has no polytope.

// Support returns a point of a convex shape that is farthest along dir.
func (s *Shape) Support(dir geom.Vec3) geom.Vec3 {
	switch s.kind {
	case KindSphere, KindCapsule:
		return capsule{s}.support(dir)
	case KindCylinder:
		return cylinder{s}.support(dir)
	case KindBox:
		return box{s}.support(dir)
	case KindHull:
		if s.polytope != nil {
			return hull{s}.support(dir)
		}
	case KindMesh:
	}
	return geom.Vec3{}
}

// Contains reports whether s holds a point, to within [Slack]. A mesh holds none unless it is solid, and then has no slack.
func (s *Shape) Contains(p geom.Vec3) bool {
	switch s.kind {
	case KindSphere, KindCapsule:
		return capsule{s}.contains(p)
	case KindCylinder:
		return cylinder{s}.contains(p)
	case KindBox:
		return box{s}.contains(p)
	case KindHull:
		if s.polytope != nil {
			return hull{s}.contains(p)
		}
	case KindMesh:
		return s.solid && s.encloses(p)
	}
	return false
}

// MassProperties returns those of a convex shape of density 1. A mesh has no mass.
func (s *Shape) MassProperties() MassProperties {
	switch s.kind {
	case KindSphere, KindCapsule:
		return capsule{s}.mass()
	case KindCylinder:
		return cylinder{s}.mass()
	case KindBox:
		return box{s}.mass()
	case KindHull:
		if s.polytope != nil {
			return hull{s}.mass()
		}
	case KindMesh:
	}
	return MassProperties{}
}

// InnerSphere returns the largest sphere about the centre of mass that fits in a convex shape.
func (s *Shape) InnerSphere() (centre geom.Vec3, radius float64) {
	switch s.kind {
	case KindSphere, KindCapsule:
		return capsule{s}.innerSphere()
	case KindCylinder:
		return cylinder{s}.innerSphere()
	case KindBox:
		return box{s}.innerSphere()
	case KindHull:
		if s.polytope != nil {
			return hull{s}.innerSphere()
		}
	case KindMesh:
	}
	return centre, 0
}

// Raycast finds the first hit on the placed shape that is no farther than limit. A ray that starts inside
// a convex shape or a solid mesh hits at 0. Of two triangles at one distance, the lower index wins.
func (s *Shape) Raycast(f *Frame, r *Ray, limit float64, hit *RayHit) bool {
	o, d := f.Rot.ApplyTransposed(r.Origin.Sub(f.Pos)), f.Rot.ApplyTransposed(r.Dir)
	k, slack := geom.V(1, 1, 1), Slack
	if f.Scale != k {
		k = f.InverseScale()
		o, d, slack = unscaled(o, d, k)
	}
	// Each kind gives the distance in lengths of d, or miss, and a normal as in RayHit.
	t, normal := miss, geom.Vec3{}
	switch s.kind {
	case KindSphere, KindCapsule:
		t, normal = capsule{s}.raycast(o, d)
	case KindCylinder:
		t, normal = cylinder{s}.raycast(o, d, slack)
	case KindBox:
		t, normal = box{s}.raycast(o, d, k.Abs().Scale(Slack))
	case KindHull:
		if s.polytope != nil {
			t, normal = hull{s}.raycast(o, d, slack)
		}
	case KindMesh:
		return s.rayMesh(o, d, slack, r, limit, hit)
	}
	if t > limit {
		return false
	}
	hit.Distance, hit.Normal, hit.Triangle = t, normal, -1
	return true
}

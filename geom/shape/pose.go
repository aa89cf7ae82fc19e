package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Pose is a [Frame] as a landblock stores it, in single precision. Its fields are the arguments of [Place].
type Pose struct {
	Pos   geom.Vec3f
	Rot   [4]float32
	Scale geom.Vec3f
	ZUp   bool
}

// Rotation returns Rot as a quaternion.
func (p *Pose) Rotation() geom.Quat {
	return geom.Quat{X: float64(p.Rot[0]), Y: float64(p.Rot[1]), Z: float64(p.Rot[2]), W: float64(p.Rot[3])}
}

// Expand writes the frame that the pose gives a shape of some kind.
func (p *Pose) Expand(f *Frame, kind Kind) {
	f.Rot.X, f.Rot.Y, f.Rot.Z = axes(p.Rotation())
	if f.Pos, f.Scale = p.Pos.Wide(), p.Scale.Wide(); p.ZUp {
		f.turnZUp(kind)
	}
}

// onlyMoves reports whether the pose neither turns nor scales. Comparing bits takes one branch for all seven numbers.
func (p *Pose) onlyMoves() bool {
	const one = 0x3f800000
	bits := math.Float32bits
	return (bits(p.Rot[0])|bits(p.Rot[1])|bits(p.Rot[2]))<<1|(bits(p.Rot[3])^one)|
		(bits(p.Scale.X)^one)|(bits(p.Scale.Y)^one)|(bits(p.Scale.Z)^one) == 0 && !p.ZUp
}

// RaycastAt is [Shape.Raycast] for a shape at a pose. The hit's Normal is that of [RayHit.Facing].
func (s *Shape) RaycastAt(p *Pose, r *Ray, limit float64, hit *RayHit) bool {
	switch {
	case s.kind != KindMesh:
		var f Frame
		p.Expand(&f, s.kind)
		if !s.Raycast(&f, r, limit, hit) {
			return false
		}
		hit.Normal = hit.Facing(&f, r.Dir)
		return true
	case !p.onlyMoves():
		return s.rayTurnedMesh(p, r, limit, hit)
	case !s.rayMesh(r.Origin.Sub(p.Pos.Wide()), r.Dir, Slack, r, limit, hit):
		return false
	case hit.Triangle < 0:
		hit.Normal = r.Dir.Neg()
	default:
		hit.Normal = hit.Normal.Scale(math.Copysign(1/hit.Normal.Len(), 0-hit.Normal.Dot(r.Dir)))
	}
	return true
}

// rayTurnedMesh gives the bits that Raycast would. A ray misses most of the meshes whose boxes it meets, so this takes it to
// the mesh's axes in registers, and makes a Frame only for a hit.
func (s *Shape) rayTurnedMesh(p *Pose, r *Ray, limit float64, hit *RayHit) bool {
	x, y, z := axes(p.Rotation())
	if p.ZUp {
		x, y, z = inner(x), inner(y), inner(z)
	}
	from := r.Origin.Sub(p.Pos.Wide())
	o, d := geom.V(x.Dot(from), y.Dot(from), z.Dot(from)), geom.V(x.Dot(r.Dir), y.Dot(r.Dir), z.Dot(r.Dir))
	var slack float64
	if scale := &p.Scale; scale.X == scale.Y && scale.X == scale.Z {
		k := 1 / float64(scale.X)
		o, d, slack = o.Scale(k), d.Scale(k), float64(Slack*math.Abs(k))
	} else {
		o, d, slack = unscaled(o, d, geom.V(1/float64(scale.X), 1/float64(scale.Y), 1/float64(scale.Z)))
	}
	if !s.rayMesh(o, d, slack, r, limit, hit) {
		return false
	}
	var f Frame
	f.Rot.X, f.Rot.Y, f.Rot.Z, f.Scale = x, y, z, p.Scale.Wide()
	hit.Normal = hit.Facing(&f, r.Dir)
	return true
}

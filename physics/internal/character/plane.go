package character

import (
	"github.com/terrane/terrane/geom"
)

// planeLanes is how many triangles the kernel takes at once.
const planeLanes = 4

// planeBundle is the triangles that are to be given their bounds and first separating planes. Package wide of the solver says
// what a kernel may contain.
type planeBundle struct {
	corners   [planeLanes]*[3]geom.Vec3
	obstacles [planeLanes]*obstacle
	lanes     int32
}

//wide:kernel enclose
func (b *planeBundle) encloseLane(p *Params, l int32) {
	o, corners := b.obstacles[l], b.corners[l]
	o.bounds.Min, o.bounds.Max = corners[0].Min(corners[1]).Min(corners[2]), corners[0].Max(corners[1]).Max(corners[2])
	o.planeNormal, o.planeOffset = p.separatingPlane(corners)
}

// separatingPlane returns a plane that a triangle lies behind, and that faces the capsule at the origin. That is far cheaper than
// finding the closest points. The triangle's own plane is best under the feet, and one square to the way to its middle is best
// for one that is small or off to the side.
func (b *Params) separatingPlane(corners *[3]geom.Vec3) (normal geom.Vec3, offset float64) {
	away := corners[0].Add(corners[1]).Add(corners[2]).Scale(-1.0 / 3)
	away.Y += min(max(-away.Y, b.Radius), b.Height-b.Radius)
	if normal, offset = b.planeAlong(away, corners); offset < -gatherMargin {
		return normal, offset
	}
	face := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	if face.Dot(away) < 0 {
		face = face.Neg()
	}
	if faceNormal, faceOffset := b.planeAlong(face, corners); faceOffset < offset {
		normal, offset = faceNormal, faceOffset
	}
	return normal, offset
}

// planeAlong returns the plane that a triangle lies behind, for a direction of any length.
func (b *Params) planeAlong(dir geom.Vec3, corners *[3]geom.Vec3) (normal geom.Vec3, offset float64) {
	normal, end := dir.Scale(1/(dir.Len()+1e-30)), b.Radius
	if normal.Y < 0 {
		end = b.Height - end
	}
	reach := corners[0].Dot(normal)
	for k := 1; k < len(corners); k++ {
		if other := corners[k].Dot(normal); other > reach {
			reach = other
		}
	}
	return normal, reach + b.Radius - float64(end*normal.Y)
}

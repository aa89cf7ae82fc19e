package ragdoll

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// normalised gives a pose a unit rotation, which the functions below need. The zero rotation becomes the identity.
func normalised(p physics.Pose) physics.Pose {
	return physics.Pose{Position: p.Position, Rotation: p.Rotation.Unit()}
}

// compose returns where a pose that is in a parent's axes is.
func compose(parent, local physics.Pose) physics.Pose {
	return physics.Pose{Position: parent.Position.Add(parent.Rotation.Rotate(local.Position)), Rotation: parent.Rotation.Mul(local.Rotation)}
}

// relative undoes compose.
func relative(parent, p physics.Pose) physics.Pose {
	inverse := parent.Rotation.Inverse()
	return physics.Pose{Position: inverse.Rotate(p.Position.Sub(parent.Position)), Rotation: inverse.Mul(p.Rotation)}
}

// shortestTurn returns the least rotation that takes one direction to another. If either is zero, that is the identity.
func shortestTurn(from, to geom.Vec3) geom.Quat {
	from, to = from.Unit(), to.Unit()
	axis, w := from.Cross(to), 1+from.Dot(to)
	if w < 1e-12 { // they are opposite, and any axis across them will do
		if axis = from.Cross(geom.V(1, 0, 0)); axis.LenSq() < 0.5 {
			axis = from.Cross(geom.V(0, 1, 0))
		}
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: w}.Unit()
}

// turnBetween returns the least rotation vector, in the world's axes, that takes one rotation to another.
func turnBetween(from, to geom.Quat) geom.Vec3 {
	q := to.Mul(from.Inverse())
	axis := geom.V(q.X, q.Y, q.Z)
	if q.W < 0 {
		axis, q.W = axis.Neg(), -q.W
	}
	return axis.Unit().Scale(float64(2 * geom.Atan2(axis.Len(), q.W)))
}

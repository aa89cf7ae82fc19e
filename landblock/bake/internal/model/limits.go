package model

import "math"

// Limits on one file.
const (
	MaxVertices        = 100_000_000   // stored, over all meshes
	MaxTriangles       = 100_000_000   // stored, over all meshes
	MaxInstances       = 4_000_000     // colliders placed
	MaxPlacedTriangles = 2_000_000_000 // counting each instance's
	// MaxCoordinate bounds coordinates and the entries of transforms, so that no product of them overflows.
	MaxCoordinate = 1e15
)

// InRange reports whether every coordinate is a number within MaxCoordinate.
func (v Vec3) InRange() bool {
	return math.Abs(v[0]) <= MaxCoordinate && math.Abs(v[1]) <= MaxCoordinate && math.Abs(v[2]) <= MaxCoordinate
}

// InRange reports whether every entry is a number within MaxCoordinate.
func (a Affine) InRange() bool {
	return a.X.InRange() && a.Y.InRange() && a.Z.InRange() && a.Origin.InRange()
}

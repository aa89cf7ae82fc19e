package model

// Limits on one file.
const (
	MaxVertices        = 100_000_000   // stored, over all meshes
	MaxTriangles       = 100_000_000   // stored, over all meshes
	MaxInstances       = 4_000_000     // colliders placed
	MaxPlacedTriangles = 2_000_000_000 // counting each instance's
	// MaxCoordinate bounds coordinates and the entries of transforms, so that no product of them overflows.
	MaxCoordinate = 1e15
)

// InRange reports whether every entry is a number within MaxCoordinate.
func (a Affine) InRange() bool {
	return a.X.Within(MaxCoordinate) && a.Y.Within(MaxCoordinate) && a.Z.Within(MaxCoordinate) && a.Origin.Within(MaxCoordinate)
}

package body

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/shadow"
)

// Sphere holds a piece. Between pieces that are turned, it rules out much that their boxes cannot.
type Sphere struct {
	Centre vec
	Radius float64
}

// SphereOf returns that of a shape in a frame that does not stretch it.
func SphereOf(s *shape.Shape, frame *shape.Frame) Sphere {
	centre, radius := s.OuterSphere()
	return Sphere{frame.Rot.Apply(centre.Mul(frame.Scale)).Add(frame.Pos), radius}
}

// BoundsOf returns the box of a piece in a frame, cut down to that of its sphere.
func BoundsOf(s *shape.Shape, frame *shape.Frame) (box geom.Box, sphere Sphere) {
	sphere = SphereOf(s, frame)
	low, high := s.Corners(frame)
	half := geom.V(sphere.Radius, sphere.Radius, sphere.Radius)
	box.Min, box.Max = low.Max(sphere.Centre.Sub(half)), high.Min(sphere.Centre.Add(half))
	return box, sphere
}

// boundPieces writes the bounds of a compound at a pose. It goes from the two ends of the list inward, and passes over the
// pieces whose spheres are already held.
func boundPieces(pieces []shadow.Piece, axes *geom.Mat3, pos vec, bounds *geom.Box) {
	*bounds = geom.EmptyBox()
	for n := range pieces {
		piece := &pieces[n/2]
		if n%2 == 1 {
			piece = &pieces[len(pieces)-1-n/2]
		}
		own := SphereOf(piece.Shape, &piece.Frame)
		centre, half := axes.Apply(own.Centre).Add(pos), geom.V(own.Radius, own.Radius, own.Radius)
		if !bvh.Holds(bounds, centre.Sub(half), centre.Add(half)) {
			frame := piece.Placed(axes, pos)
			low, high := piece.Shape.Corners(&frame)
			bounds.Min, bounds.Max = bounds.Min.Min(low.Max(centre.Sub(half))), bounds.Max.Max(high.Min(centre.Add(half)))
		}
	}
}

package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// Triangle is a triangle of terrain or of a mesh. Both its faces collide. One of terrain winds anticlockwise
// seen from above.
type Triangle struct {
	Corners [3]geom.Vec3
	Feature
}

// PlacedShape is a placed sphere, capsule, box or hull.
type PlacedShape struct {
	Shape *shape.Shape
	Frame shape.Frame
	Feature
}

// Gathered is a piece of the world, relative to an origin. Reuse one, and gathering stops allocating.
type Gathered struct {
	Triangles []Triangle
	Shapes    []PlacedShape

	parts []*landblock.Part
}

// Gather fills p with what q accepts and may overlap a box, which is relative to origin. It says nothing
// of what is absent: ask Known. The order depends only on what is there, and a feature of one version of a leaf
// always has the same Ref and Number.
func (s *Searcher) Gather(p *Gathered, q *Search, origin geom.Vec3, box geom.Box) {
	p.Triangles, p.Shapes = p.Triangles[:0], p.Shapes[:0]
	b := boxCast{origin: origin, centre: box.Centre(), half: box.Half()}
	b.onTriangle = func(corners [3]geom.Vec3, f Feature) {
		if triangleMayOverlap(&corners, &box) {
			p.Triangles = append(p.Triangles, Triangle{corners, f})
		}
	}
	b.onConvex = func(s *shape.Shape, frame shape.Frame, f Feature) {
		p.Shapes = append(p.Shapes, PlacedShape{s, frame, f})
	}
	inWorld := box.Shift(origin)
	s.castIn(&b, q, s.space.Under(inWorld), &inWorld, &p.parts)
	if q.Kinds&^Fixed != 0 {
		// Owners are listed in the order in which they came to a column.
		slices.SortFunc(p.Shapes, func(a, b PlacedShape) int { return cmp.Or(a.Compare(b.Ref), cmp.Compare(a.Number, b.Number)) })
	}
}

// triangleMayOverlap reports whether a triangle's bounds and its plane both overlap a box.
func triangleMayOverlap(t *[3]geom.Vec3, box *geom.Box) bool {
	apart := func(a, b, c, low, high float64) bool {
		return a < low && b < low && c < low || a > high && b > high && c > high
	}
	if apart(t[0].Y, t[1].Y, t[2].Y, box.Min.Y, box.Max.Y) || apart(t[0].X, t[1].X, t[2].X, box.Min.X, box.Max.X) ||
		apart(t[0].Z, t[1].Z, t[2].Z, box.Min.Z, box.Max.Z) {
		return false
	}
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
	return math.Abs(n.Dot(box.Centre().Sub(t[0]))) <= n.Abs().Dot(box.Half())*(1+1e-9)
}

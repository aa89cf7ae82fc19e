package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// Triangle is a triangle of terrain or of a mesh. Both its faces collide. One of terrain winds anticlockwise
// seen from above.
type Triangle struct {
	Corners [3]geom.Vec3
	Feature
}

// Convex is a placed sphere, capsule, box or hull.
type Convex struct {
	Shape *shape.Shape
	Frame shape.Frame
	Feature
}

// Patch is a piece of the world, relative to an origin. Reuse one, and gathering stops allocating.
type Patch struct {
	Triangles []Triangle
	Convexes  []Convex
}

// Gather fills a patch with what q accepts and may overlap a box, which is relative to origin. It says nothing
// of what is absent: ask Known. The order depends only on what is there, and a feature of one version of a leaf
// always has the same Thing and Number.
func (s *Scene) Gather(p *Patch, q *Query, origin geom.Vec3, box geom.Box) {
	p.Triangles, p.Convexes = p.Triangles[:0], p.Convexes[:0]
	b := beam{origin: origin, centre: box.Centre(), half: box.Half()}
	b.triangle = func(corners [3]geom.Vec3, f Feature) {
		if meets(&corners, &box) {
			p.Triangles = append(p.Triangles, Triangle{corners, f})
		}
	}
	b.convex = func(s *shape.Shape, frame shape.Frame, f Feature) {
		p.Convexes = append(p.Convexes, Convex{s, frame, f})
	}
	s.shine(&b, q, box.Shift(origin))
	if q.Kinds&^FixedKinds != 0 {
		// Owners are listed in the order in which they came to a column.
		slices.SortFunc(p.Convexes, func(a, b Convex) int { return cmp.Or(a.Compare(b.Thing), cmp.Compare(a.Number, b.Number)) })
	}
}

// meets reports whether a triangle's bounds and its plane both meet a box.
func meets(t *[3]geom.Vec3, box *geom.Box) bool {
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

// Fingerprint hashes the static geometry and surfaces that may overlap a box of the world. It changes when they
// do, and not for an edit elsewhere in the same landblock or mesh, nor if the same content goes and comes back.
func (s *Scene) Fingerprint(box geom.Box, layers landblock.Layers) uint64 {
	var sum uint64
	add := func(seed uint64, f *landblock.Surface, points ...geom.Vec3) {
		for _, p := range points {
			seed = rng.Hash(seed, math.Float64bits(p.X), math.Float64bits(p.Y), math.Float64bits(p.Z))
		}
		sum += rng.Hash(seed, uint64(math.Float32bits(f.Friction)))
	}
	b := beam{origin: box.Centre(), half: box.Half()}
	near := geom.BoxAround(geom.Vec3{}, b.half)
	b.triangle = func(t [3]geom.Vec3, f Feature) {
		if meets(&t, &near) {
			add(0, &f.Surface, t[0], t[1], t[2])
		}
	}
	b.convex = func(s *shape.Shape, frame shape.Frame, f Feature) {
		add(s.Hash(), &f.Surface, frame.Pos, frame.Scale, frame.Rot.X, frame.Rot.Y)
	}
	s.shine(&b, &Query{Kinds: FixedKinds, Layers: layers}, box)
	return sum
}

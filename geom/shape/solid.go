package shape

import (
	"cmp"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// packedSolid stands in a [Def] for the materials of a solid mesh, which has none. It is a count of frictions that is
// one too many.
const packedSolid = "\x81\x80\x04"

// Solid returns a mesh like s that has an inside, so that a query which starts there hits it. Bodies and characters still
// collide with its triangles. The mesh must be closed and have no materials. Its shells may overlap if they are wound
// the same way. Any other kind is solid already, and is returned as it is.
func (s *Shape) Solid() *Shape {
	switch {
	case s.Err() != nil || s.kind != KindMesh || s.solid:
		return s
	case s.materials != nil:
		return invalid(KindMesh, "a mesh with materials cannot be solid")
	}
	filled := *s
	filled.solid, filled.hash = true, xxh3.HashStringSeed(packedSolid, s.hash)
	return &filled
}

// IsSolidMesh reports whether s is a mesh from [Shape.Solid].
func (s *Shape) IsSolidMesh() bool { return s.solid }

// encloses reports whether a point's winding number is not 0. That is the triangles straight above it that face up,
// less those that face down.
func (s *Shape) encloses(p geom.Vec3) bool {
	if s.nodes == nil || !s.bounds.Contains(geom.Box{Min: p, Max: p}) {
		return false
	}
	var walk bvh.Walk
	walk.AimBox(geom.Box{Min: p, Max: geom.V(p.X, s.bounds.Max.Y, p.Z)})
	for winding := 0; ; {
		packet, lanes := walk.NextTouched(s.nodes, s.packets)
		if packet == nil {
			return winding != 0
		}
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) & (bvh.Width - 1)
			a, b, c := packet.Corner(0, lane).Sub(p), packet.Corner(1, lane).Sub(p), packet.Corner(2, lane).Sub(p)
			if turn := turnAbout(a, b); turn == turnAbout(b, c) && turn == turnAbout(c, a) && cmp.Compare(a.Dot(b.Cross(c)), 0) == turn {
				winding += turn
			}
		}
	}
}

// turnAbout returns the way that an edge passes the Y axis, as 1 or -1. One that meets the axis is taken to pass just
// beside it, so that of the triangles around an edge or a corner exactly one is crossed.
func turnAbout(from, to geom.Vec3) int {
	return cmp.Or(cmp.Compare(float64(from.Z*to.X), float64(from.X*to.Z)), cmp.Compare(to.Z, from.Z), cmp.Compare(from.X, to.X))
}

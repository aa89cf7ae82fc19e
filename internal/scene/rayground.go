package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/solid"
)

// rayGround tests a block's terrain against a stretch of the ray, unless that is nil.
func (s *Scene) rayGround(q *Query, r *raySearch, b *block.Block, ray *solid.Ray) {
	g := &b.Ground
	var found block.GroundHit
	if ray != nil && q.Kinds&TerrainKind != 0 && g.Raycast(ray, q.limit, &found) && q.accepts(terrainThing(b), g.Surface) {
		// The normal points up, so it faces the ray once it is scaled by the sign opposite to their product.
		normal := found.Normal.Scale(math.Copysign(1/found.Normal.Len(), 0-found.Normal.Dot(r.dir)))
		surface, triangle := s.groundFeature(b, &found)
		q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), normal, terrainThing(b), surface, triangle)
	}
}

func (s *Scene) groundFeature(b *block.Block, found *block.GroundHit) (surface block.Surface, triangle int32) {
	g := &b.Ground
	surface = g.Surface
	surface.Material = g.Quad(found.Col, found.Row).Material
	return surface, g.TriangleNumber(found.Col, found.Row, found.Half, s.Space.ZUp)
}

func (s *Scene) groundHit(b *block.Block, found *block.GroundHit) Hit {
	surface, triangle := s.groundFeature(b, found)
	return Hit{Distance: found.Distance, Normal: found.Normal.Scale(1 / found.Normal.Len()), Thing: terrainThing(b), Surface: surface, Triangle: triangle}
}

// raySeam closes the slivers between two terrains of different resolution. They agree at the ends of their
// border and not between, so a ray can cross it above one and below the other.
func (s *Scene) raySeam(q *Query, r *raySearch, from, to block.ID) {
	a, b := s.Block(from), s.Block(to)
	if a == nil || b == nil || a.Ground.N == b.Ground.N || q.Kinds&TerrainKind == 0 || from.X != to.X && from.Z != to.Z {
		return
	}
	heights := func(p geom.Vec3) (ha, hb block.GroundHit, ok bool) {
		pa, pb := p.Sub(s.Space.Origin(from)), p.Sub(s.Space.Origin(to))
		ha, okA := a.Ground.Height(pa.X, pa.Z)
		hb, okB := b.Ground.Height(pb.X, pb.Z)
		return ha, hb, okA && okB
	}
	p := r.origin.AddScaled(r.dir, r.far)
	ha, hb, ok := heights(p)
	if !ok || (p.Y > ha.Distance) == (p.Y > hb.Distance) || r.far > q.limit {
		return
	}
	border := intersect(s.square(from), s.square(to))
	for _, end := range [...]geom.Vec3{border.Min, border.Max} {
		if ea, eb, ok := heights(end); ok && math.Abs(ea.Distance-eb.Distance) > 0.01 {
			return // two separate sheets
		}
	}
	if hb.Distance > ha.Distance {
		a, ha = b, hb
	}
	if q.accepts(terrainThing(a), a.Ground.Surface) {
		surface, triangle := s.groundFeature(a, &ha)
		q.offer(r.far, p, geom.V(float64(from.X-to.X), 0, float64(from.Z-to.Z)), terrainThing(a), surface, triangle)
	}
}

package scene

import (
	"math"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// rayGround tests a block's terrain against a stretch of the ray, unless that is nil.
func (s *Scene) rayGround(q *Query, r *raySearch, b *landblock.Record, ray *shape.Ray) {
	if ray != nil && b.Heightfield().Side() > 0 {
		s.rayTerrain(q, r, b, ray)
	}
}

func (s *Scene) rayTerrain(q *Query, r *raySearch, b *landblock.Record, ray *shape.Ray) {
	g := b.Heightfield()
	var found landblock.TerrainHit
	if q.Kinds&TerrainKind != 0 && g.Raycast(ray, q.limit, &found) && q.accepts(terrainThing(b), g.Surface()) {
		// The normal points up, so it faces the ray once it is scaled by the sign opposite to their product.
		normal := found.Normal.Scale(math.Copysign(1/found.Normal.Len(), 0-found.Normal.Dot(r.dir)))
		surface, triangle := s.groundFeature(b, &found)
		q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), normal, terrainThing(b), surface, triangle)
	}
}

func (s *Scene) groundFeature(b *landblock.Record, found *landblock.TerrainHit) (surface landblock.Surface, triangle int32) {
	g := b.Heightfield()
	surface = g.Surface()
	surface.Material = g.Quad(found.Col, found.Row).Material
	return surface, g.TriangleNumber(found.Col, found.Row, found.Half, s.Space.ZUp)
}

func (s *Scene) groundHit(b *landblock.Record, found *landblock.TerrainHit) Hit {
	surface, triangle := s.groundFeature(b, found)
	return Hit{Distance: found.Distance, Normal: found.Normal.Scale(1 / found.Normal.Len()), Thing: terrainThing(b), Surface: surface, Triangle: triangle}
}

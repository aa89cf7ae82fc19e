package collision

import (
	"math"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// rayGround tests a record's terrain against a segment of the ray, unless that is nil.
func (s *Searcher) rayGround(q *Search, r *raySearch, b *landblock.Record, ray *shape.Ray) {
	if ray != nil && b.Heightfield().Side() > 0 {
		s.rayTerrain(q, r, b, ray)
	}
}

func (s *Searcher) rayTerrain(q *Search, r *raySearch, b *landblock.Record, ray *shape.Ray) {
	g := b.Heightfield()
	var found landblock.TerrainHit
	if q.Kinds&Terrain != 0 && g.Raycast(ray, q.limit, &found) && q.accepts(terrainRef(b), g.Surface()) {
		// The normal points up, so it faces the ray once it is scaled by the sign opposite to their product.
		normal := found.Normal.Scale(math.Copysign(1/found.Normal.Len(), 0-found.Normal.Dot(r.dir)))
		surface, triangle := s.groundFeature(b, &found)
		q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), normal, terrainRef(b), surface, triangle)
	}
}

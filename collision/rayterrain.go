package collision

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// rayGround tests a record's terrain against a segment of the ray.
func (s *Searcher) rayGround(q *Search, r *raySearch, b *landblock.Record, ray *shape.Ray) {
	var found landblock.TerrainHit
	if q.Kinds&Terrain != 0 && b.Heightfield().Raycast(ray, q.limit, &found) {
		s.offerGround(q, r, b, &found)
	}
}

// beginGround starts rayGround for the present column, to be taken a stretch at a time.
func (s *Searcher) beginGround(q *Search, r *raySearch, b *landblock.Record) {
	var found landblock.TerrainHit
	if q.Kinds&Terrain != 0 && b.Heightfield().Begin(&r.ground, &r.Ray, q.limit, &found) {
		s.offerGround(q, r, b, &found)
	}
}

// continueGround goes on at least up to a distance.
func (s *Searcher) continueGround(q *Search, r *raySearch, b *landblock.Record, distance float64) {
	var found landblock.TerrainHit
	if b.Heightfield().Continue(&r.ground, &r.Ray, distance, &found) && found.Distance <= q.limit {
		s.offerGround(q, r, b, &found)
	}
}

func (s *Searcher) offerGround(q *Search, r *raySearch, b *landblock.Record, found *landblock.TerrainHit) {
	if q.accepts(terrainRef(b), b.Heightfield().Surface()) {
		// The normal points up, so it faces the ray once it is scaled by the sign opposite to their product.
		normal := found.Normal.Scale(math.Copysign(1/found.Normal.Len(), 0-found.Normal.Dot(r.Dir)))
		surface, triangle := s.groundFeature(b, found)
		q.offer(found.Distance, r.at(found.Distance), normal, terrainRef(b), surface, triangle)
	}
}

// rayBorders tests the terrain of each landblock that meets at a point of the ray. A ray that runs along a border,
// passes a corner, or starts or ends on a border touches columns that it never enters.
func (s *Searcher) rayBorders(q *Search, r *raySearch, t float64) {
	p := r.at(t)
	var ray shape.Ray
	for id := range s.space.Under(geom.Box{Min: p, Max: p}.Grow(4 * shape.Slack)).All {
		if b := s.Record(id); b != nil {
			r.localRay(&ray, s.space.Origin(id), 0, min(q.limit, maxDistance))
			s.rayGround(q, r, b, &ray)
		}
	}
}

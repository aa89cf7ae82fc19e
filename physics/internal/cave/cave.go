// Package cave tells a character or a body that is rightly beneath the terrain from one that must be put on top of it.
package cave

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Holds reports whether something at a point, a depth under the terrain, is meant to be there. A floor shows that, unless the
// terrain came afterward or the point is within a solid, such as a buried rock: then it takes a roof too. Only what is on the
// layers of the mask counts.
func Holds(search *collision.Searcher, at geom.Vec3, depth float64, mask landblock.Layers, terrainCameLater bool) bool {
	if !HasFloor(search, at, mask) {
		return false
	}
	return !terrainCameLater && mayHitApart(search, at, -1, collision.Never, mask) || mayHitApart(search, at, 1, depth, mask)
}

// HasFloor reports whether there is, or may yet be, something other than terrain below a point.
func HasFloor(search *collision.Searcher, at geom.Vec3, mask landblock.Layers) bool {
	q := collision.Search{Kinds: collision.Parts, Layers: mask, Any: true}
	search.Raycast(&q, at, geom.Vec3{Y: -1}, collision.Never)
	return q.Found || q.Unknown != collision.Never
}

// mayHitApart passes over the solids that a ray starts in, which it hits whichever way it goes.
func mayHitApart(search *collision.Searcher, from geom.Vec3, up, distance float64, mask landblock.Layers) bool {
	found := false
	q := collision.Search{Kinds: collision.Parts, Layers: mask, Each: func(hit collision.SearchHit) float64 {
		if found = found || hit.Distance > 0; found {
			return 0
		}
		return distance
	}}
	search.Raycast(&q, from, geom.Vec3{Y: up}, distance)
	return found || q.Unknown != collision.Never
}

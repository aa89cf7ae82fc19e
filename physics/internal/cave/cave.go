// Package cave tells a character or a body that is rightly beneath the terrain from one that must be put on top of it.
package cave

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Holds reports whether something at a point, a depth under the terrain, is meant to be there. A floor shows that, unless the
// terrain came afterward: then it takes a roof too. Only what is on the layers of the mask counts.
func Holds(search *collision.Searcher, at geom.Vec3, depth float64, mask landblock.Layers, terrainCameLater bool) bool {
	return HasFloor(search, at, mask) && (!terrainCameLater || mayHit(search, at, 1, depth, mask))
}

// HasFloor reports whether there is, or may yet be, something other than terrain below a point.
func HasFloor(search *collision.Searcher, at geom.Vec3, mask landblock.Layers) bool {
	return mayHit(search, at, -1, collision.Never, mask)
}

func mayHit(search *collision.Searcher, from geom.Vec3, up, distance float64, mask landblock.Layers) bool {
	q := collision.Search{Kinds: collision.Parts, Layers: mask, Any: true}
	search.Raycast(&q, from, geom.Vec3{Y: up}, distance)
	return q.Found || q.Unknown != collision.Never
}

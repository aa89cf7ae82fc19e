package demo

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/landblock"
)

// quantiles is a distribution: the count at each share of the population, from 0 to 1, and straight between.
type quantiles []struct{ share, count float64 }

func objectCounts() quantiles {
	return quantiles{{0, 4}, {0.5, 32}, {0.75, 110}, {0.9, 379}, {0.998, 704}, {1, 704}}
}

func cellCounts() quantiles {
	return quantiles{{0, 72}, {0.5, 126}, {0.75, 280}, {0.9, 644}, {1, 1993}}
}

func (q quantiles) at(share float64) int {
	for len(q) > 2 && share > q[1].share {
		q = q[1:]
	}
	return int(math.Round(lerp(q[0].count, q[1].count, (share-q[0].share)/(q[1].share-q[0].share))))
}

// census returns how many statics and buildings a landblock has, and whether it is a town. Districts of 2×2
// landblocks share a decile, so that woods and towns are wider than one. Half of the top decile is town.
func (w *Source) census(id landblock.ID) (objects int, town bool) {
	district := int(20 * w.noise(streamDistricts, id.I>>1, id.J>>1))
	objects = objectCounts().at(float64((float64(district>>1) + w.noise(streamDensity, id.I, id.J)) / 10))
	r := w.regionOf(id)
	return objects, district == 19 && id != r.dungeon.home && !r.bridge.crosses(id)
}

// Landmarks lie from innerFirst to innerLast on both axes.
const (
	innerFirst, innerLast = 30, 224
	landmarksOfAKind      = 24
)

// Landmarks returns the 24 densest towns and then the homes of the 24 largest dungeons, each greatest first,
// among landblocks 30 to 224 of both axes. The first dungeon has 1,993 cells.
func (w *Source) Landmarks() []landblock.ID {
	type place struct {
		id    landblock.ID
		count int
	}
	var towns, dungeons []place
	for j := int32(innerFirst); j <= innerLast; j++ {
		for i := int32(innerFirst); i <= innerLast; i++ {
			id := landblock.ID{I: i, J: j}
			if objects, town := w.census(id); town {
				towns = append(towns, place{id, objects})
			} else if d := &w.regionOf(id).dungeon; d.home == id {
				dungeons = append(dungeons, place{id, d.cells})
			}
		}
	}
	var ids []landblock.ID
	for _, places := range [][]place{towns, dungeons} {
		slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.count, a.count) })
		for _, p := range places[:min(len(places), landmarksOfAKind)] {
			ids = append(ids, p.id)
		}
	}
	return ids
}

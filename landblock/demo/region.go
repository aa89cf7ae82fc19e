package demo

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	regionSide     = 7
	regionsPerSide = (last - first + 1) / regionSide
)

// region is a square of landblocks with one dungeon and one bridge. Neither leaves it, so a landblock finds its
// visitors without a search.
type region struct {
	dungeon dungeon
	bridge  bridge
}

func regionIndex(id landblock.ID) int {
	return int(id.J-first)/regionSide*regionsPerSide + int(id.I-first)/regionSide
}

func (w *Source) regionOf(id landblock.ID) *region { return &w.regions[regionIndex(id)] }

// planRegions deals the dungeons' sizes like cards, so that every seed has the same distribution.
func (w *Source) planRegions() {
	const count = regionsPerSide * regionsPerSide
	chance := rng.New(w.seeds[streamRegions])
	ranks := make([]int, count)
	for i := range count - 1 {
		j := chance.Intn(i + 1)
		ranks[i], ranks[j] = ranks[j], i
	}
	// The largest goes where it will be a landmark.
	inner := func() int32 { return int32(innerFirst + regionSide + chance.Intn(innerLast-innerFirst-2*regionSide)) }
	largest := regionIndex(landblock.ID{I: inner(), J: inner()})
	ranks[count-1], ranks[largest] = ranks[largest], count-1

	w.regions = make([]region, count)
	for i, rank := range ranks {
		corner := landblock.ID{I: int32(first + i%regionsPerSide*regionSide), J: int32(first + i/regionsPerSide*regionSide)}
		w.regions[i] = region{w.planDungeon(corner, cellCounts().at(float64(float64(rank)/(count-1))), &chance), w.planBridge(corner, &chance)}
	}
}

func (r *region) visitors(id landblock.ID) []landblock.Visitor {
	var visitors []landblock.Visitor
	for _, v := range [...]landblock.Visitor{{Home: r.dungeon.home, Bounds: r.dungeon.bounds}, {Home: r.bridge.home, Bounds: r.bridge.bounds}} {
		if here := column(id); v.Home != id && v.Bounds.Overlaps(here) {
			v.Bounds = geom.Box{Min: v.Bounds.Min.Max(here.Min), Max: v.Bounds.Max.Min(here.Max)}.Shift(origin(id).Neg())
			visitors = append(visitors, v)
		}
	}
	return visitors
}

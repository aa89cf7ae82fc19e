package destruction

import (
	"maps"
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// freeze makes rubble of the pieces that have settled.
func (j *job) freeze() {
	lying := map[place][]*lump{}
	for _, l := range j.settled {
		at := placeOf(j.system.grid.At(l.Position))
		if j.gate.Check(at.id()) == nil && j.opens(at.id()) {
			lying[at] = append(lying[at], l)
		} else {
			j.vaporise(l.Object, burst{l.Position, l.Volume, l.Material.Debris})
		}
	}
	for _, at := range slices.Sorted(maps.Keys(lying)) {
		j.changeRubble(at, func(*lump) bool { return false }, lying[at])
		j.out.Changed = append(j.out.Changed, at.id())
	}
}

// disturbRubble vaporises the rubble in the game's blasts. It thaws what they push, what lay on anything that has
// gone, and what lay on that.
func (j *job) disturbRubble() {
	boxes := slices.Clone(j.emptied)
	for i := range j.work.Strikes {
		if b := &j.work.Strikes[i]; b.Speed > 0 || !b.Secondary {
			boxes = append(boxes, b.bounds(pushReach))
		}
	}
	places, rubble := j.rubbleAround(boxes)
	if len(rubble) == 0 {
		return
	}
	gone := map[*lump]bool{}
	boxes = slices.Clone(j.emptied)
	for _, l := range rubble {
		boxes = append(boxes, l.bounds)
	}
	for _, k := range j.shift(rubble, voxel.Pairs(boxes, voxel.Gap)) {
		l := rubble[k]
		if gone[l] = true; j.cleared(l) || len(j.out.Loose) == j.room() {
			j.vaporise(l.Object, burst{l.Position, l.Volume, l.Material.Debris})
		} else {
			j.out.Loose = append(j.out.Loose, loose{Lump: l})
		}
	}
	for _, id := range places {
		before := j.site(placeOf(id)).hash
		if j.changeRubble(placeOf(id), func(l *lump) bool { return gone[l] }, nil); j.site(placeOf(id)).hash != before {
			j.out.Changed = append(j.out.Changed, id)
		}
	}
}

// rubbleAround returns the rubble of the landblocks under some boxes, and of their neighbours.
func (j *job) rubbleAround(boxes []geom.Box) (places []landblock.ID, rubble []*lump) {
	if j.sites.Len() == 0 {
		return nil, nil
	}
	grid, seen := j.system.grid, map[[2]landblock.ID]bool{}
	for _, box := range boxes {
		box = box.Grow(grid.Side())
		if corners := [2]landblock.ID{grid.At(box.Min), grid.At(box.Max)}; !seen[corners] {
			places, seen[corners] = slices.AppendSeq(places, under(grid, box)), true
		}
	}
	places = slices.DeleteFunc(sortedIDs(places), func(id landblock.ID) bool {
		return j.gate.Check(id) != nil || j.site(placeOf(id)).bounds.Empty() || !j.opens(id)
	})
	for _, id := range places {
		rubble = append(rubble, j.site(placeOf(id)).rubble...)
	}
	return places, rubble
}

func (j *job) cleared(l *lump) bool {
	return slices.ContainsFunc(j.work.Strikes, func(b strike) bool { return !b.Secondary && l.clearedBy(&b.Blast, l.Position) })
}

// shift returns the indices of the rubble that cannot stay. pairs is of the emptied boxes and then the rubble.
func (j *job) shift(rubble []*lump, pairs [][2]int32) (shifted []int32) {
	first, listed, above := int32(len(j.emptied)), make([]bool, len(rubble)), make([][]int32, len(rubble))
	list := func(k int32) {
		if !listed[k] && (!j.buried(rubble[k]) || j.cleared(rubble[k])) {
			shifted = append(shifted, k)
		}
		listed[k] = true
	}
	for k, l := range rubble {
		pushed := func(b strike) bool {
			return b.Speed > 0 && b.Position.Max(l.bounds.Min).Min(l.bounds.Max).Sub(b.Position).Len() < pushReach*b.Radius
		}
		if j.cleared(l) || slices.ContainsFunc(j.work.Strikes, pushed) {
			list(int32(k))
		}
	}
	height := j.system.height
	for _, pair := range pairs {
		switch a, b := pair[0]-first, pair[1]-first; {
		case b < 0:
		case a < 0:
			if height(j.emptied[pair[0]].Min) < height(rubble[b].Position) {
				list(b)
			}
		case height(rubble[a].Position) < height(rubble[b].Position):
			above[a] = append(above[a], b)
		default:
			above[b] = append(above[b], a)
		}
	}
	for i := 0; i < len(shifted); i++ {
		for _, k := range above[shifted[i]] {
			list(k)
		}
	}
	return shifted
}

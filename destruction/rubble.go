package destruction

import (
	"maps"
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/landblock"
)

// touchGap is how far apart rubble and what it lies on may be, in metres.
const touchGap = 2 * voxel.Gap

// freeze makes rubble of the pieces that have settled.
func (j *job) freeze() {
	j.heap(slices.DeleteFunc(slices.Clone(j.settled), func(l *lump) bool {
		lost := !j.mayHeap(l)
		if lost {
			j.vaporise(l.Object, burst{l.Position, l.Volume, l.Material.Debris})
		}
		return lost
	}))
}

// mayHeap reports whether the landblock that a lump is in can be given rubble.
func (j *job) mayHeap(l *lump) bool {
	id := j.system.grid.At(l.Position)
	return j.gate.Check(id) == nil && j.opens(id)
}

// heap makes rubble of some lumps, which mayHeap allows.
func (j *job) heap(lumps []*lump) {
	lying := map[place][]*lump{}
	for _, l := range lumps {
		at := placeOf(j.system.grid.At(l.Position))
		lying[at] = append(lying[at], l)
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
	j.unheaped = map[landblock.Key]bool{}
	var changed []landblock.ID
	for _, l := range j.shift(j.rubbleAround(boxes)) {
		j.unheaped[rubbleKey(l.ID)], changed = true, append(changed, j.system.grid.At(l.Position))
		if j.cleared(l) {
			j.vaporise(l.Object, burst{l.Position, l.Volume, l.Material.Debris})
		} else {
			j.out.Loose = append(j.out.Loose, loose{Lump: l})
		}
	}
	for _, id := range sortedIDs(changed) {
		j.changeRubble(placeOf(id), func(l *lump) bool { return j.unheaped[rubbleKey(l.ID)] }, nil)
		j.out.Changed = append(j.out.Changed, id)
	}
}

// rubbleAround returns the rubble of the landblocks under some boxes, and of their neighbours.
func (j *job) rubbleAround(boxes []geom.Box) (rubble []*lump) {
	if j.sites.Len() == 0 {
		return nil
	}
	var places []landblock.ID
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
	return rubble
}

func (j *job) cleared(l *lump) bool {
	return slices.ContainsFunc(j.work.Strikes, func(b strike) bool { return !b.Secondary && l.clearedBy(&b.Blast, l.Position) })
}

// shift returns those of some rubble that cannot stay. It overwrites the slice.
func (j *job) shift(rubble lumps) (shifted []*lump) {
	var boxes []geom.Box
	for i := range j.work.Strikes {
		boxes = append(boxes, j.work.Strikes[i].bounds(pushReach))
	}
	loose := func(l *lump) bool { return !j.buried(l) || j.cleared(l) }
	shifted = rubble.take(boxes, func(i int32, l *lump) bool {
		b := &j.work.Strikes[i]
		pushed := b.Speed > 0 && b.Position.Max(l.bounds.Min).Min(l.bounds.Max).Sub(b.Position).Len() < pushReach*b.Radius
		return (pushed || !b.Secondary && l.clearedBy(&b.Blast, l.Position)) && loose(l)
	})
	shifted = append(shifted, rubble.take(j.emptied, func(i int32, l *lump) bool {
		box := narrow.BoxConvex(j.emptied[i].Shift(l.Position.Neg()))
		return j.system.liesOn(l, &box, j.emptied[i].Min) && loose(l)
	})...)
	for gone := shifted; len(gone) > 0; shifted = append(shifted, gone...) {
		gone = j.system.takeAbove(&rubble, gone, loose)
	}
	return shifted
}

// lumps is rubble that is being sorted out.
type lumps []*lump

// take removes and returns those that are beside any of some boxes, and are disturbed by it.
func (all *lumps) take(boxes []geom.Box, disturbed func(box int32, l *lump) bool) (taken []*lump) {
	if len(boxes) == 0 || len(*all) == 0 {
		return nil
	}
	near := voxel.NewNeighbours(boxes, touchGap)
	*all = slices.DeleteFunc(*all, func(l *lump) bool {
		goes := near.Any(&l.bounds, func(box int32) bool { return disturbed(box, l) })
		if goes {
			taken = append(taken, l)
		}
		return goes
	})
	return taken
}

// takeAbove removes from some rubble, and returns, what lies on some lumps and is free to go.
func (s *System) takeAbove(rubble *lumps, gone []*lump, free func(*lump) bool) []*lump {
	boxes := make([]geom.Box, len(gone))
	for i, l := range gone {
		boxes[i] = l.bounds
	}
	return rubble.take(boxes, func(i int32, l *lump) bool {
		return s.liesOn(l, new(gone[i].convex(l.Position)), gone[i].Position) && free(l)
	})
}

// liesOn reports whether rubble may be borne by a shape, which is placed relative to it. It may if it is inside that, or if they
// touch beneath it, or side by side while it is wedged or its middle is higher than a point.
func (s *System) liesOn(l *lump, other *narrow.Convex, point geom.Vec3) bool {
	var c narrow.Contact
	if !narrow.Closest(new(l.convex(l.Position)), other, touchGap, &c) {
		return false
	}
	up := s.height(c.Normal)
	return c.Distance < -touchGap || up >= leastBearing || up > -mostProp && (c.Distance < -leastGrip || s.height(l.Position) > s.height(point))
}

// convex returns the lump's shape, relative to an origin.
func (l *lump) convex(origin geom.Vec3) (c narrow.Convex) {
	c.Set(l.shape, new(shape.Place(l.shape.Kind(), l.Position.Sub(origin), l.Rotation, geom.V(1, 1, 1), false)))
	return c
}

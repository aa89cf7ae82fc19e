package rigid

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// Split divides an assembly among some parts, and keeps the order of the bodies and joints within each. partOf has the part of each
// body. No joint, ignored pair or character's platform may be cut. It also returns, for each body and each joint, its
// place in its part, counting from 1.
func (a *Assembly) Split(partOf []int32, parts int) (split []Assembly, bodyPlaces, jointPlaces []int32) {
	split, bodyPlaces = make([]Assembly, parts), make([]int32, len(a.bodies))
	for k := range a.bodies {
		part := &split[partOf[k]]
		part.bodies = append(part.bodies, a.bodies[k])
		bodyPlaces[k] = int32(len(part.bodies))
	}
	renumber := func(places ...*int32) {
		for _, place := range places {
			if *place != 0 {
				*place = bodyPlaces[*place-1]
			}
		}
	}
	// An island that is cut is named in each other part by its first body there.
	firsts := map[[2]int32]int32{}
	for k := range a.bodies {
		b := &split[partOf[k]].bodies[bodyPlaces[k]-1]
		if b.island != 0 && partOf[b.island-1] != partOf[k] {
			cut := [2]int32{partOf[k], b.island}
			firsts[cut] = cmp.Or(firsts[cut], int32(k+1))
			b.island = firsts[cut]
		}
		renumber(&b.island, &b.platform)
	}
	if a.links == nil {
		return split, bodyPlaces, nil
	}
	linksOf := func(place int32) *savedLinks {
		part := &split[partOf[place-1]]
		if part.links == nil {
			part.links = new(savedLinks)
		}
		return part.links
	}
	for _, j := range a.links.joints {
		links := linksOf(j.bodies[0])
		renumber(&j.bodies[0], &j.bodies[1])
		links.joints = append(links.joints, j)
		jointPlaces = append(jointPlaces, int32(len(links.joints)))
	}
	for _, pair := range a.links.ignored {
		links := linksOf(pair[0])
		renumber(&pair[0], &pair[1])
		links.ignored = append(links.ignored, pair)
	}
	return split, bodyPlaces, jointPlaces
}

// JointBody returns the index of a joint's first body.
func (a *Assembly) JointBody(joint int) int32 { return a.links.joints[joint].bodies[0] - 1 }

// stillSpeed is the speed under which a body may come some ticks before or after its neighbours, in m/s and in rad/s.
const stillSpeed = 0.05

// Tiers shares an assembly's bodies among parts of about some size, for [Assembly.Split]. Those can be added in order, in different ticks:
// what is at rest comes from the ground up. If anything moves, all that is awake is in the last. together has more pairs of bodies
// that may not be parted.
func (a *Assembly) Tiers(together [][2]int32, size int) (partOf []int32, parts int) {
	units := a.units(together)
	moves := slices.ContainsFunc(a.bodies, func(b savedBody) bool { return !b.Vel.Within(stillSpeed) || !b.Spin.Within(stillSpeed) })
	// A unit comes when its highest body would.
	heights, order := slices.Repeat([]float64{math.Inf(-1)}, len(a.bodies)), make([]int32, len(a.bodies))
	for k := range a.bodies {
		unit := units.Root(int32(k))
		heights[unit], order[k] = max(heights[unit], a.bodies[k].turn(moves)), int32(k)
	}
	slices.SortStableFunc(order, func(i, j int32) int {
		return cmp.Or(cmp.Compare(heights[units.Root(i)], heights[units.Root(j)]), cmp.Compare(units.Root(i), units.Root(j)))
	})
	partOf = make([]int32, len(a.bodies))
	filled, last := size, int32(-1)
	for _, k := range order {
		unit := units.Root(k)
		if filled >= size && unit != last && (last < 0 || !math.IsInf(heights[last], 1)) {
			parts, filled = parts+1, 0
		}
		partOf[k], filled, last = int32(parts-1), filled+1, unit
	}
	return partOf, parts
}

// turn orders the bodies of an assembly by when they come.
func (b *savedBody) turn(anyMoves bool) float64 {
	switch kinematic := b.build.Kind == physics.KinematicBody; {
	case kinematic && b.Vel.LenSq()+b.Spin.LenSq() == 0:
		return -math.MaxFloat64
	case kinematic || anyMoves && b.island == 0:
		return math.Inf(1)
	}
	return b.Pos.Y
}

// units joins the bodies that must be in the same part.
func (a *Assembly) units(together [][2]int32) index.Forest {
	units := make(index.Forest, len(a.bodies))
	for k := range units {
		units[k] = int32(k)
	}
	for _, pair := range together {
		units.Unite(pair[0], pair[1])
	}
	unite := func(places [2]int32) {
		if places[1] != 0 {
			units.Unite(places[0]-1, places[1]-1)
		}
	}
	for k := range a.bodies {
		unite([2]int32{int32(k + 1), a.bodies[k].platform})
	}
	if a.links != nil {
		for _, j := range a.links.joints {
			unite(j.bodies)
		}
		for _, pair := range a.links.ignored {
			unite(pair)
		}
	}
	return units
}

// Merge returns one assembly with the bodies and joints of several, in order. Its sleepers are one island until their first step.
func Merge(parts []*Assembly) *Assembly {
	var all Assembly
	var links savedLinks
	var island int32
	for _, a := range parts {
		shift := func(places ...*int32) {
			for _, place := range places {
				if *place != 0 {
					*place += int32(len(all.bodies))
				}
			}
		}
		for k := 0; a.links != nil && k < len(a.links.joints); k++ {
			j := a.links.joints[k]
			shift(&j.bodies[0], &j.bodies[1])
			links.joints = append(links.joints, j)
		}
		for k := 0; a.links != nil && k < len(a.links.ignored); k++ {
			pair := a.links.ignored[k]
			shift(&pair[0], &pair[1])
			links.ignored = append(links.ignored, pair)
		}
		bodies := slices.Clone(a.bodies)
		for k := range bodies {
			if shift(&bodies[k].platform); bodies[k].island != 0 {
				island = cmp.Or(island, int32(len(all.bodies)+k+1))
				bodies[k].island = island
			}
		}
		all.bodies = append(all.bodies, bodies...)
	}
	if links.joints != nil || links.ignored != nil {
		all.links = &links
	}
	return &all
}

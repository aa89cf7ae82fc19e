package entity

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
)

// tierBodies is about how many bodies of a large group arrive together.
const tierBodies = 12

// divide returns the tiers of a group that has been read, or nil if it is small. They all have its home.
func (g *group) divide() []group {
	if bodies, _ := g.assembly.Len(); bodies <= largeGroup {
		return nil
	}
	// Each member goes with one of its bodies, or with one that its joints are on.
	anchors, together := make([]int32, len(g.members)), [][2]int32{}
	for k, m := range g.members {
		anchors[k] = -1
		tie := func(body int32) {
			if anchors[k] >= 0 {
				together = append(together, [2]int32{anchors[k], body})
			}
			anchors[k] = body
		}
		eachPlace(m.bodies, tie)
		eachPlace(m.joints, func(joint int32) { tie(g.assembly.JointBody(int(joint))) })
	}
	partOf, parts := g.assembly.Tiers(together, tierBodies)
	assemblies, bodyPlaces, jointPlaces := g.assembly.Split(partOf, parts)
	tiers := make([]group, parts)
	for k, m := range g.members {
		part := partOf[max(0, anchors[k])]
		t := &tiers[part]
		t.assembly, t.home, t.homes = &assemblies[part], g.home, append(t.homes, g.home)
		t.members = append(t.members, member{m.identity, renumbered(m.bodies, bodyPlaces), renumbered(m.joints, jointPlaces)})
	}
	return tiers
}

// eachPlace yields the indices that some places stand for.
func eachPlace(places []int32, yield func(int32)) {
	for _, place := range places {
		if place != 0 {
			yield(place - 1)
		}
	}
}

func renumbered(places, by []int32) []int32 {
	places = slices.Clone(places)
	for k, place := range places {
		if place != 0 {
			places[k] = by[place-1]
		}
	}
	return places
}

// merged makes one group of several. With oneHome, all its records have the home of the first.
func merged(parts []group, oneHome bool) *group {
	type housed struct {
		member
		home landblock.ID
	}
	var all []housed
	var assemblies []*rigid.Assembly
	var bodies, joints int
	for _, part := range parts {
		for k, m := range part.members {
			all = append(all, housed{member{m.identity, shifted(m.bodies, bodies), shifted(m.joints, joints)}, part.homes[k]})
		}
		moreBodies, moreJoints := part.assembly.Len()
		assemblies, bodies, joints = append(assemblies, part.assembly), bodies+moreBodies, joints+moreJoints
	}
	slices.SortFunc(all, func(a, b housed) int { return cmp.Compare(a.id, b.id) })
	g := &group{assembly: rigid.Merge(assemblies), home: all[0].home}
	for _, m := range all {
		if oneHome {
			m.home = g.home
		}
		g.members, g.homes = append(g.members, m.member), append(g.homes, m.home)
	}
	return g
}

func shifted(places []int32, by int) []int32 {
	places = slices.Clone(places)
	for k, place := range places {
		if place != 0 {
			places[k] += int32(by)
		}
	}
	return places
}

// goOnArriving brings as many tiers as there is time for. The record that had them will not do for them any more.
func (s *System) goOnArriving() {
	t := &s.transit
	for ; len(t.parts) > 0; t.parts = t.parts[1:] {
		tier := &t.parts[0]
		if bodies, joints := tier.assembly.Len(); !s.meter.take(time.Duration(bodies+joints) * tierBodyCost) {
			return
		}
		if err := s.bring(tier); err != nil {
			s.fail(tier.id(), tier.home, cmp.Or(s.store(tier), err))
			continue
		}
		for k := range tier.members {
			slot := s.index.byID[tier.members[k].id]
			s.live[slot].dirty = true
			s.unsaved.add(slot)
		}
	}
	*t = transit{}
}

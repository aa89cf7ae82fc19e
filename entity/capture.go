package entity

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// captured is a plain copy of some live entities, which is all that the update thread makes. Any goroutine can then sort it into
// groups and encode them.
type captured struct {
	entities []capturedEntity
	// The assembly has all their bodies, in their order. owners and joints have what those were in the world.
	assembly rigid.Assembly
	owners   []shadow.Owner
	joints   []rigid.Joint
}

type capturedEntity struct {
	identity
	bodies []shadow.Owner
	joints []uint64
	home   landblock.ID
	slot   int32
	// next is the next of its group, or -1. The first has the lowest id.
	next  int32
	first bool
	// withheld is set in the first of a group that is not to be written.
	withheld bool
}

// capture copies some entities, of which something is left, and reuses c's memory. leaderOf gives the same for all of a group: the
// place among the slots of the one with the lowest id. It lists their bodies, and leaves copying those to the caller.
func (s *System) capture(c *captured, slots []int32, leaderOf func(place int32) int32) {
	c.entities, c.owners = slices.Grow(c.entities[:0], len(slots))[:len(slots)], slices.Grow(c.owners[:0], len(slots))
	for k, slot := range slots {
		e, to := &s.live[slot], &c.entities[k]
		at, _ := s.position(e)
		to.identity, to.bodies, to.joints, to.home, to.slot, to.next, to.withheld = e.identity, e.bodies, e.joints, s.homeAt(at), slot, -1, false
		for _, owner := range e.bodies {
			if s.table.Owners.Find(owner) != nil {
				c.owners = append(c.owners, owner)
			}
		}
	}
	for k := range c.entities {
		e, leader := &c.entities[k], &c.entities[leaderOf(int32(k))]
		if e.first = e == leader; e.first {
			continue
		}
		e.next, leader.next = leader.next, int32(k)
		// Nothing is written to another server's landblock, unless the whole group goes there.
		if !s.allows(e.home) || !s.allows(leader.home) {
			e.home = leader.home
		}
	}
}

// groups returns those that are to be written.
func (c *captured) groups() []group {
	var members [][]int32
	groupOf := make([]int32, len(c.entities))
	for first := range c.entities {
		if c.entities[first].first {
			var all []int32
			for k := int32(first); k >= 0; k = c.entities[k].next {
				all, groupOf[k] = append(all, k), int32(len(members))
			}
			slices.SortFunc(all, func(a, b int32) int { return cmp.Compare(c.entities[a].id, c.entities[b].id) })
			members = append(members, all)
		}
	}
	assemblies, described := c.split(groupOf, len(members))
	groups := make([]group, 0, len(members))
	for n, all := range members {
		if c.entities[all[0]].withheld {
			continue
		}
		g := group{assembly: &assemblies[n], home: c.entities[all[0]].home}
		for _, k := range all {
			g.members, g.homes = append(g.members, described[k]), append(g.homes, c.entities[k].home)
		}
		groups = append(groups, g)
	}
	return groups
}

// split returns the assembly of each group, and each entity as a member of its group.
func (c *captured) split(groupOf []int32, groups int) ([]rigid.Assembly, []member) {
	members, partOf := make([]member, len(c.entities)), make([]int32, 0, len(c.owners))
	for k := range c.entities {
		e := &c.entities[k]
		members[k] = member{e.identity, make([]int32, len(e.bodies)), make([]int32, len(e.joints))}
		for n, owner := range e.bodies {
			if len(partOf) < len(c.owners) && c.owners[len(partOf)] == owner {
				partOf = append(partOf, groupOf[k])
				members[k].bodies[n] = int32(len(partOf))
			}
		}
	}
	assemblies, bodyPlaces, jointPlaces := c.assembly.Split(partOf, groups)
	placeOfJoint := make(map[uint64]int32, len(c.joints))
	for k, j := range c.joints {
		placeOfJoint[j.ID()] = jointPlaces[k]
	}
	for k := range members {
		members[k].bodies = renumbered(members[k].bodies, bodyPlaces)
		for n, id := range c.entities[k].joints {
			members[k].joints[n] = placeOfJoint[id]
		}
	}
	return assemblies, members
}

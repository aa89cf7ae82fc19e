package route

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// DropCost is that of a metre of a drop that was found in the mesh, so that a stair beside it is taken instead.
const DropCost = 2

// hop is a link or a drop that a sweep can take from a tile.
type hop struct {
	from spot
	to   geom.Vec3
	// cost is that of the whole hop, in cells.
	cost float64
	// link is 0 for a drop.
	link uint64
	kind LinkKind
}

// listHops finds those that start in a tile.
func (s *Search) listHops(index int32) {
	first := int32(len(s.hops))
	for _, l := range s.visits[index].marks.links {
		if !s.backward || !l.OneWay {
			s.addHop(index, l.From, l.To, l.Cost, hop{link: l.ID, kind: l.Kind})
		}
		if s.backward || !l.OneWay {
			s.addHop(index, l.To, l.From, l.Cost, hop{link: l.ID, kind: l.Kind})
		}
	}
	if s.mesh.Agent.MaxDrop > 0 {
		s.listDrops(index, index)
		for side := tile.Side(0); side < tile.Sides && s.backward; side++ {
			// A drop may land here from the next tile, or from what is absent.
			if t := s.visits[index].Tile; t.Ledges>>side&1 != 0 || len(t.Unknown) > 0 {
				next := s.beside(index, side)
				s.open = s.open || s.visits[next].State != Fresh || len(t.Unknown) > 0
				s.listDrops(index, next)
			}
		}
	}
	s.visits[index].hops = [2]int32{first, int32(len(s.hops))}
}

// listDrops adds those of one tile's drops that a sweep takes from another, or from itself.
func (s *Search) listDrops(index, owner int32) {
	if t := s.visits[owner].Tile; t != nil {
		origin := s.grid.Origin(s.visits[owner].id)
		for _, d := range t.Drops {
			from, to := origin.Add(d.From.Wide()), origin.Add(d.To.Wide())
			if s.backward {
				from, to = to, from
			}
			s.addHop(index, from, to, DropCost, hop{kind: Drop})
		}
	}
}

func (s *Search) addHop(index int32, from, to geom.Vec3, cost float64, h hop) {
	if start := s.locate(from, s.mesh.Snap()); start.found && start.visit == index && !blocked(cost) {
		h.from, h.to, h.cost = start.spot, to, cost*to.Sub(from).Len()/s.grid.Cell
		s.hops = append(s.hops, h)
	}
}

// takeHops goes on along those that start in a node's rectangle.
func (s *Search) takeHops(n *node, index int32) {
	hops := s.visits[n.visit].hops
	for i := hops[0]; i < hops[1]; i++ {
		h := s.hops[i]
		if s.key(n.visit, h.from.rect) != s.key(n.visit, n.rect) {
			continue
		}
		spent, end := n.costTo(h.from.point, n.rate), s.locate(h.to, s.mesh.Snap())
		s.open = s.open || end.unsure
		switch at := end.point; {
		case end.found && (!s.confined || s.visits[end.visit].inCorridor):
			rate := s.visits[end.visit].cost(end.rect)
			s.push(&node{funnel: funnel{at, at, at, spent + h.cost}, left: at, right: at, spot: end.spot, spent: spent + h.cost, rate: rate, parent: index, hop: i + 1})
		case !end.found && end.unsure && s.toFrontier:
			s.push(&node{left: h.from.point, right: h.from.point, spot: h.from, spent: spent, rate: n.rate, parent: index, frontier: true})
		}
	}
}

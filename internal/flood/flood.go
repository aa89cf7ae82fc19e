package flood

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// flooder is the scratch space of a flood, with room for the largest interior that has been expected.
type flooder struct {
	reached []bool
	order   []int32
}

// Expect makes room to flood a block.
func (f *flooder) Expect(b *landblock.Record) {
	if n := len(b.Rooms()); n > len(f.reached) {
		f.reached, f.order = make([]bool, n), make([]int32, 0, n)
	}
}

// flood finds an owner's shadows from scratch. It does not allocate.
func (x *Index) flood(s *Shadow) {
	s.Indoor = s.Indoor[:0]
	var home *landblock.Record
	start, interiors := -1, false
	x.interiors(s, func(b *landblock.Record) {
		interiors = true
		if home == nil || b.Square().Less(home.Square()) {
			if i := b.RoomAt(s.Centre.Sub(x.Space.Origin(b.Square()))); i >= 0 {
				home, start = b, i
			}
		}
	})
	outside := home == nil || x.floodBlock(s, home, start)
	if outside && interiors {
		x.interiors(s, func(b *landblock.Record) {
			if b != home {
				x.floodBlock(s, b, landblock.Outdoors)
			}
		})
	}
	for i := range s.Links {
		l := &s.Links[i]
		if l.Outdoor = 0; outside && l.Column.Record != nil {
			l.Outdoor = x.Space.Cells(x.local(s.Box, l.Column.ID))
		}
	}
}

// interiors yields the installed blocks with cells in an owner's columns.
func (x *Index) interiors(s *Shadow, yield func(*landblock.Record)) {
	for _, l := range s.Links {
		l.Column.Records(s.Rect, func(b *landblock.Record) {
			if b.RoomTree() != nil {
				yield(b)
			}
		})
	}
}

// floodBlock floods one block from a cell or from the outside, and reports whether the outside was reached.
func (x *Index) floodBlock(s *Shadow, b *landblock.Record, start int) bool {
	box := x.local(s.Box, b.Square())
	outside := start == landblock.Outdoors
	if !outside {
		x.reach(int32(start))
		outside = x.spread(b, box, 0)
	}
	if outside {
		done := len(x.order)
		x.cellsUnder(s, b, func(i int) {
			for _, p := range b.Rooms()[i].Portals {
				if p.To == landblock.Outdoors && p.Bounds.Overlaps(box) {
					x.reach(int32(i))
				}
			}
		})
		x.spread(b, box, done)
	}
	for _, i := range x.order {
		s.Indoor = append(s.Indoor, Indoor{b.Square(), b.Rooms()[i].Volume.Key})
		x.reached[i] = false
	}
	x.order = x.order[:0]
	return outside
}

func (f *flooder) reach(cell int32) {
	if !f.reached[cell] {
		f.reached[cell], f.order = true, append(f.order, cell)
	}
}

// spread goes breadth first from the cells after the first done, and reports whether it met a door.
func (f *flooder) spread(b *landblock.Record, box geom.Box, done int) (door bool) {
	for ; done < len(f.order); done++ {
		for _, p := range b.Rooms()[f.order[done]].Portals {
			switch {
			case !p.Bounds.Overlaps(box):
			case p.To == landblock.Outdoors:
				door = true
			default:
				f.reach(p.To)
			}
		}
	}
	return door
}

package shadow

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// flooder is the scratch space of a flood, with room for the largest interior that has been expected.
type flooder struct {
	reached []bool
	order   []int32
}

// expect makes room to flood a record.
func (f *flooder) expect(b *landblock.Record) {
	if n := len(b.Rooms()); n > len(f.reached) {
		f.reached, f.order = make([]bool, n), make([]int32, 0, n)
	}
}

// flood finds an owner's shadows from scratch. It does not allocate.
func (t *Owners) flood(s *shadows) {
	s.indoor = s.indoor[:0]
	var home *landblock.Record
	start, interiors := -1, false
	t.interiors(s, func(b *landblock.Record) {
		interiors = true
		if home == nil || b.Square().Less(home.Square()) {
			if i := b.RoomAt(s.centre.Sub(t.space.Origin(b.Square()))); i >= 0 {
				home, start = b, i
			}
		}
	})
	outside := home == nil || t.floodRecord(s, home, start)
	if outside && interiors {
		t.interiors(s, func(b *landblock.Record) {
			if b != home {
				t.floodRecord(s, b, landblock.Outdoors)
			}
		})
	}
	s.outside = outside
	for i := range s.links {
		l := &s.links[i]
		if l.outdoor = 0; outside && l.column.Record != nil {
			l.outdoor = t.space.Cells(t.local(s.box, l.column.ID))
		}
	}
}

// interiors yields the installed records with cells in an owner's columns.
func (t *Owners) interiors(s *shadows, yield func(*landblock.Record)) {
	for _, l := range s.links {
		l.column.Records(s.rect, func(b *landblock.Record) {
			if b.RoomTree() != nil {
				yield(b)
			}
		})
	}
}

// floodRecord floods one record from a cell or from the outside, and reports whether the outside was reached.
func (t *Owners) floodRecord(s *shadows, b *landblock.Record, start int) bool {
	box := t.local(s.box, b.Square())
	outside := start == landblock.Outdoors
	if !outside {
		t.reach(int32(start))
		outside = t.spread(b, box, 0)
	}
	if outside {
		done := len(t.order)
		t.cellsUnder(s, b, func(i int) {
			for _, p := range b.Rooms()[i].Portals {
				if p.To == landblock.Outdoors && p.Bounds.Overlaps(box) {
					t.reach(int32(i))
				}
			}
		})
		t.spread(b, box, done)
	}
	for _, i := range t.order {
		s.indoor = append(s.indoor, indoorCell{b.Square(), b.Rooms()[i].Volume.Key})
		t.reached[i] = false
	}
	t.order = t.order[:0]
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

package flood

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
)

// flooder is the scratch space of a flood, with room for the largest interior that has been expected.
type flooder struct {
	reached []bool
	order   []int32
}

// Expect makes room to flood a block.
func (f *flooder) Expect(b *block.Block) {
	if n := len(b.Cells); n > len(f.reached) {
		f.reached, f.order = make([]bool, n), make([]int32, 0, n)
	}
}

// flood finds an owner's shadows from scratch. It does not allocate.
func (x *Index) flood(s *Shadow) {
	s.Indoor = s.Indoor[:0]
	var home *block.Block
	start, interiors := -1, false
	x.interiors(s, func(b *block.Block) {
		interiors = true
		if home == nil || b.ID.Less(home.ID) {
			if i := b.CellAt(s.Centre.Sub(x.Space.Origin(b.ID))); i >= 0 {
				home, start = b, i
			}
		}
	})
	outside := home == nil || x.floodBlock(s, home, start)
	if outside && interiors {
		x.interiors(s, func(b *block.Block) {
			if b != home {
				x.floodBlock(s, b, block.Outside)
			}
		})
	}
	for i := range s.Links {
		l := &s.Links[i]
		if l.Outdoor = 0; outside && l.Column.Block != nil {
			l.Outdoor = x.Space.Cells(x.local(s.Box, l.Column.ID))
		}
	}
}

// interiors yields the installed blocks with cells in an owner's columns.
func (x *Index) interiors(s *Shadow, yield func(*block.Block)) {
	for _, l := range s.Links {
		l.Column.Blocks(s.Rect, func(b *block.Block) {
			if b.CellTree != nil {
				yield(b)
			}
		})
	}
}

// floodBlock floods one block from a cell or from the outside, and reports whether the outside was reached.
func (x *Index) floodBlock(s *Shadow, b *block.Block, start int) bool {
	box := x.local(s.Box, b.ID)
	outside := start == block.Outside
	if !outside {
		x.reach(int32(start))
		outside = x.spread(b, box, 0)
	}
	if outside {
		done := len(x.order)
		x.cellsUnder(s, b, func(i int) {
			for _, p := range b.Cells[i].Portals {
				if p.To == block.Outside && p.Bounds.Overlaps(box) {
					x.reach(int32(i))
				}
			}
		})
		x.spread(b, box, done)
	}
	for _, i := range x.order {
		s.Indoor = append(s.Indoor, Indoor{b.ID, b.Cells[i].Volume.Key})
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
func (f *flooder) spread(b *block.Block, box geom.Box, done int) (door bool) {
	for ; done < len(f.order); done++ {
		for _, p := range b.Cells[f.order[done]].Portals {
			switch {
			case !p.Bounds.Overlaps(box):
			case p.To == block.Outside:
				door = true
			default:
				f.reach(p.To)
			}
		}
	}
	return door
}

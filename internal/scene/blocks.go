package scene

import (
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/column"
)

// EachBlock yields, once each, the blocks that are installed in a rectangle or reach into it.
func (s *Scene) EachBlock(rect block.Rect, yield func(*block.Block)) {
	for id := range rect.All {
		c := s.column(id)
		if c == nil {
			continue
		}
		if c.Block != nil {
			yield(c.Block)
		}
		for i := range c.Guests {
			if guest := c.Guests[i].Block; column.Takes(rect, id, guest) {
				yield(guest)
			}
		}
	}
}

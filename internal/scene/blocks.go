package scene

import (
	"github.com/terrane/terrane/internal/block"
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
			if g := &c.Guests[i]; g.Takes(rect, id) {
				yield(g.Block)
			}
		}
	}
}

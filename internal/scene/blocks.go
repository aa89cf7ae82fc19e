package scene

import (
	"github.com/terrane/terrane/landblock"
)

// EachRecord yields, once each, the blocks that are installed in a rectangle or reach into it.
func (s *Scene) EachRecord(rect landblock.Rect, yield func(*landblock.Record)) {
	for id := range rect.All {
		c := s.column(id)
		if c == nil {
			continue
		}
		if c.Record != nil {
			yield(c.Record)
		}
		for i := range c.Guests {
			if g := &c.Guests[i]; g.Takes(rect, id) {
				yield(g.Record)
			}
		}
	}
}

package scene

import (
	"slices"

	"github.com/terrane/terrane/geom"
)

// former is an owner as it was from its Since until before the tick until.
type former struct {
	Owner
	index int32
	until uint64
}

// History is how the owners were in the last ticks. It costs what moved.
type History struct {
	// Now is the tick that a change belongs to: the one that is running, or else the next.
	Now uint64
	// brief has a list for each tick that is kept, and one more, of what held for that tick alone. lasting is
	// what held for longer, in the order in which it ended.
	brief   [][]former
	lasting []former
	// oldest is the first tick that is known.
	oldest uint64
}

// Keep starts keeping some ticks before the last.
func (h *History) Keep(ticks int) {
	if ticks > 0 {
		h.brief = make([][]former, ticks+2)
	}
}

// Ago returns how many ticks before the last are known.
func (h *History) Ago() uint64 {
	if h.brief == nil {
		return 0
	}
	return min(uint64(len(h.brief)-2), h.Now-1-h.oldest)
}

// change is called before an owner changes.
func (h *History) change(index int32, o *Owner) {
	if h.brief != nil && o.Since < h.Now {
		if was := (former{*o, index, h.Now}); o.Since == h.Now-1 {
			list := &h.brief[o.Since%uint64(len(h.brief))]
			*list = append(*list, was)
		} else {
			h.lasting = append(h.lasting, was)
		}
	}
	o.Since = h.Now
}

// EndTick moves on, and forgets what has become too old.
func (h *History) EndTick() {
	if h.Now++; h.brief == nil {
		return
	}
	list := &h.brief[(h.Now-1)%uint64(len(h.brief))]
	*list = (*list)[:0]
	if old := h.Now - 1 - h.Ago(); len(h.lasting) > 0 && h.lasting[0].until <= old {
		h.lasting = slices.DeleteFunc(h.lasting, func(f former) bool { return f.until <= old })
	}
}

// rewind takes the history to just after a tick, which the owners have been restored to. What came before is kept
// only if that tick is in the scene's own past.
func (s *Scene) rewind(tick uint64, own bool) {
	h := &s.History
	if h.oldest = h.Now - 1 - h.Ago(); !own || tick < h.oldest || tick >= h.Now {
		h.oldest = tick
	}
	h.Now = tick + 1
	undone := func(f former) bool {
		return h.oldest == tick || f.until > h.Now || f.until == h.Now && (int(f.index) >= len(s.Owners) || s.Owners[f.index].Since != h.Now)
	}
	for i := range h.brief {
		h.brief[i] = slices.DeleteFunc(h.brief[i], undone)
	}
	h.lasting = slices.DeleteFunc(h.lasting, undone)
}

// then returns the tick whose end a query looks at.
func (s *Scene) then(q *Query) uint64 { return s.History.Now - 1 - q.Ago }

// current reports whether an owner is now as it was when a query looks.
func (s *Scene) current(q *Query, o *Owner) bool { return q.Ago == 0 || o.Since <= s.then(q) }

// eachFormer yields the owners that a query looks at and that have changed since, if they were in a box.
func (s *Scene) eachFormer(q *Query, box geom.Box, yield func(index int32, o *Owner)) {
	then, h := s.then(q), &s.History
	for _, list := range [...][]former{h.brief[then%uint64(len(h.brief))], h.lasting} {
		for i := range list {
			if f := &list[i]; f.Since <= then && then < f.until && f.Bounds.Overlaps(box) {
				yield(f.index, &f.Owner)
			}
		}
	}
}

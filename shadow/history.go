package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
)

// pastPlacement is an owner as it was from its Since until before the tick until.
type pastPlacement struct {
	Placement
	index int32
	until uint64
}

// history is where the owners were in the last ticks. It costs what moved.
type history struct {
	// now is the tick whose bodies are moving, or else the next. open is the tick that a change belongs to: the same,
	// except from EndTick until Settle, when it is the one before.
	now, open uint64
	// brief has a list for each tick that is kept, and one more, of the placements that held for that tick alone.
	// lasting has those that held for longer, in the order in which they ended.
	brief   [][]pastPlacement
	lasting []pastPlacement
	// oldest is the first tick that is known.
	oldest uint64
}

// Now returns the tick whose bodies are moving, or else the next.
func (t *Owners) Now() uint64 { return t.history.now }

// KeepHistory starts keeping where the owners were in some ticks before the last.
func (t *Owners) KeepHistory(ticks int) {
	if ticks > 0 {
		t.history.brief = make([][]pastPlacement, ticks+2)
	}
}

// HistoryTicks returns how many ticks before the last are known.
func (t *Owners) HistoryTicks() uint64 {
	h := &t.history
	if h.brief == nil {
		return 0
	}
	return min(uint64(len(h.brief)-2), h.now-1-h.oldest)
}

// change is called before an owner changes.
func (h *history) change(index int32, o *Placement) {
	if h.brief != nil && o.Since < h.open {
		if was := (pastPlacement{*o, index, h.open}); o.Since == h.open-1 {
			list := &h.brief[o.Since%uint64(len(h.brief))]
			*list = append(*list, was)
		} else {
			h.lasting = append(h.lasting, was)
		}
	}
	o.Since = h.open
}

// EndTick moves on to the next tick, and forgets the history that has become too old. Changes still belong to
// the tick that has ended, whose systems have yet to step, until [Owners.Settle].
func (t *Owners) EndTick() {
	h := &t.history
	h.now++
	if h.brief == nil {
		return
	}
	list := &h.brief[(h.now-1)%uint64(len(h.brief))]
	*list = (*list)[:0]
	if old := h.now - 1 - t.HistoryTicks(); len(h.lasting) > 0 && h.lasting[0].until <= old {
		h.lasting = slices.DeleteFunc(h.lasting, func(p pastPlacement) bool { return p.until <= old })
	}
}

// Settle makes the owners as they are now the outcome of the last tick. Later changes belong to the next.
func (t *Owners) Settle() { t.history.open = t.history.now }

// rewind takes the history to just after a tick, which the owners have been restored to. What came before is kept
// only if that tick is in this table's own past.
func (t *Owners) rewind(tick uint64, own bool) {
	h := &t.history
	h.oldest = h.now - 1 - t.HistoryTicks()
	if !own || tick < h.oldest || tick >= h.now {
		h.oldest = tick
	}
	h.now, h.open = tick+1, tick+1
	undone := func(p pastPlacement) bool {
		return h.oldest == tick || p.index >= t.Len() || t.At(p.index).Since < p.until
	}
	for i := range h.brief {
		h.brief[i] = slices.DeleteFunc(h.brief[i], undone)
	}
	h.lasting = slices.DeleteFunc(h.lasting, undone)
}

// Unchanged reports whether an owner is still as it was some ticks before the last. With 0 it always is.
func (t *Owners) Unchanged(o *Placement, ago uint64) bool {
	return ago == 0 || o.Since <= t.history.now-1-ago
}

// Past returns an owner as it was some ticks before the last. The history must go back that far.
func (t *Owners) Past(index int32, ago uint64) *Placement {
	if o := t.At(index); t.Unchanged(o, ago) {
		return o
	}
	h := &t.history
	then := h.now - 1 - ago
	for _, list := range [...][]pastPlacement{h.brief[then%uint64(len(h.brief))], h.lasting} {
		for i := range list {
			if p := &list[i]; p.index == index && p.Since <= then && then < p.until {
				return &p.Placement
			}
		}
	}
	return &unborn
}

// unborn is an owner before its index was first used.
var unborn Placement

// EachPast yields the owners that were in a box some ticks before the last and have changed since, as they were then.
func (t *Owners) EachPast(ago uint64, box geom.Box, yield func(index int32, o *Placement)) {
	h := &t.history
	then := h.now - 1 - ago
	for _, list := range [...][]pastPlacement{h.brief[then%uint64(len(h.brief))], h.lasting} {
		for i := range list {
			if p := &list[i]; p.Since <= then && then < p.until && p.Bounds.Overlaps(box) {
				yield(p.index, &p.Placement)
			}
		}
	}
}

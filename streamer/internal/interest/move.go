package interest

import "github.com/terrane/terrane/landblock"

// Move is a change of one window. Call Begin, then Consider with every window, and then Apply for All its landblocks.
type Move struct {
	window *Window
	from   Rects
	// others are the windows that may become the nearest to a landblock that this one leaves.
	others []*Window
}

// Begin gives a window new rectangles.
func (m *Move) Begin(w *Window, to Rects) {
	clear(m.others)
	m.window, m.from, m.others, w.Rects = w, w.Rects, m.others[:0], to
}

// Consider notes another window, if it overlaps the one that moves.
func (m *Move) Consider(other *Window) {
	a, b := &other.Rects[KeepFar], &m.from[KeepFar]
	if other != m.window && a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z {
		m.others = append(m.others, other)
	}
}

// Size returns the number of landblocks before the move, plus the number after it.
func (m *Move) Size() int { return m.from[KeepFar].Count() + m.window.Rects[KeepFar].Count() }

// All yields the landblocks that the window covers, and then those that it has left.
func (m *Move) All(yield func(landblock.Square) bool) {
	covered := m.window.Rects[KeepFar]
	for id := range covered.All {
		if !yield(id) {
			return
		}
	}
	for id := range m.from[KeepFar].All {
		if !covered.Has(id) && !yield(id) {
			return
		}
	}
}

// Apply updates a landblock's claims and rank, and reports whether the window still covers it.
func (m *Move) Apply(id landblock.Square, d *Demand) (covered bool) {
	w := m.window
	for c := range w.Rects {
		if has, had := w.Rects[c].Has(id), m.from[c].Has(id); has && !had {
			d.Claims[c]++
		} else if had && !has {
			d.Claims[c]--
		}
	}
	if !w.Rects[KeepFar].Has(id) {
		if d.RankedBy == w {
			d.Rank, d.RankedBy, d.Urgent = LastRank, nil, false
			m.rankByOthers(id, d)
		}
		return false
	}
	if rank := w.rank(id); rank < d.Rank || d.RankedBy == nil {
		d.Rank, d.RankedBy = rank, w
	} else if rank > d.Rank && d.RankedBy == w {
		d.Rank = rank
		m.rankByOthers(id, d)
	}
	return true
}

func (m *Move) rankByOthers(id landblock.Square, d *Demand) {
	for _, w := range m.others {
		if w.Rects[KeepFar].Has(id) {
			if rank := w.rank(id); rank < d.Rank {
				d.Rank, d.RankedBy = rank, w
			}
		}
	}
}

package interest

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// A window may cover tens of thousands of landblocks, so a move reaches their demands one tile at a time.
const (
	tileShift = 3
	tileSide  = 1 << tileShift
)

// Tile is a square of landblocks whose demands have not yet heard of a window's last move.
type Tile struct {
	// At counts in tiles.
	At landblock.Square `wire:"at"`
	// Applied is the window as the demands know it.
	Applied Rects `wire:"applied"`
	// Teleport is true if one of the moves that they have missed was a teleport.
	Teleport bool `wire:"teleport"`
}

// Rect returns the tile's landblocks.
func (t *Tile) Rect() landblock.Rect {
	low := landblock.Square{X: t.At.X << tileShift, Z: t.At.Z << tileShift}
	return landblock.Rect{Min: low, Max: landblock.Square{X: low.X + tileSide - 1, Z: low.Z + tileSide - 1}}
}

func tilesOver(r landblock.Rect) landblock.Rect {
	if r.Count() == 0 {
		return r
	}
	tile := func(id landblock.Square) landblock.Square {
		return landblock.Square{X: id.X >> tileShift, Z: id.Z >> tileShift}
	}
	return landblock.Rect{Min: tile(r.Min), Max: tile(r.Max)}
}

func overlap(a, b landblock.Rect) bool {
	return max(a.Min.X, b.Min.X) <= min(a.Max.X, b.Max.X) && max(a.Min.Z, b.Min.Z) <= min(a.Max.Z, b.Max.Z)
}

// Covers reports whether the window claims any landblock of a tile.
func (w *Window) Covers(t *Tile) bool { return overlap(w.Rects[KeepFar], t.Rect()) }

// Move gives a window new rectangles, and makes every tile that they cover pending. It calls left with each tile that
// the window no longer covers and still has claims in, which the caller must sweep.
func (w *Window) Move(to Rects, teleport bool, left func(Tile)) {
	from, covered := tilesOver(w.Rects[KeepFar]), tilesOver(to[KeepFar])
	missed := make(map[landblock.Square]*Tile, len(w.Pending))
	for i := range w.Pending {
		missed[w.Pending[i].At] = &w.Pending[i]
	}
	tileAt := func(at landblock.Square) Tile {
		if t := missed[at]; t != nil {
			return Tile{at, t.Applied, t.Teleport || teleport}
		}
		return Tile{at, w.Rects, teleport}
	}
	for at := range from.All {
		if t := tileAt(at); !covered.Has(at) && overlap(t.Applied[KeepFar], t.Rect()) {
			left(t)
		}
	}
	order := w.nearestFirst(covered, to[Essential])
	pending := make([]Tile, len(order))
	for i, at := range order {
		pending[i] = tileAt(at)
	}
	w.Rects, w.Pending = to, pending
}

// nearestFirst orders tiles by their distance from the focus. Those with essential landblocks come before all others.
func (w *Window) nearestFirst(tiles, essential landblock.Rect) []landblock.Square {
	type ranked struct {
		distance float64
		index    int
	}
	first, all := tilesOver(essential), make([]ranked, tiles.Count())
	for i := range all {
		at := tiles.At(i)
		centre := geom.V(float64(at.X)+0.5, 0, float64(at.Z)+0.5).Scale(tileSide)
		if all[i] = (ranked{geom.V(centre.X-w.Focus.X, 0, centre.Z-w.Focus.Z).Len(), i}); first.Has(at) {
			all[i].distance = -1 / (1 + all[i].distance)
		}
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.distance, b.distance), a.index-b.index) })
	order := make([]landblock.Square, len(all))
	for i, r := range all {
		order[i] = tiles.At(r.index)
	}
	return order
}

// Sweep brings the demands of one tile up to date. Call Begin, then Consider with every window, and then Apply for
// All its landblocks.
type Sweep struct {
	tile   Tile
	window *Window
	// covering are the windows that may be the nearest to a landblock of the tile.
	covering []*Window
}

// nowhere stands in for the window of a tile that has been left.
var nowhere = Window{Rects: NoRects()}

// Begin starts on a tile of a window, or with nil on one that its window has left.
func (s *Sweep) Begin(t Tile, w *Window) {
	clear(s.covering)
	s.tile, s.window, s.covering = t, cmp.Or(w, &nowhere), s.covering[:0]
}

// Consider notes a window, if it covers the tile.
func (s *Sweep) Consider(w *Window) {
	if w.Covers(&s.tile) {
		s.covering = append(s.covering, w)
	}
}

// All yields the tile's landblocks that the window covers, or did.
func (s *Sweep) All(yield func(landblock.Square) bool) {
	for id := range s.tile.Rect().All {
		if (s.window.Rects[KeepFar].Has(id) || s.tile.Applied[KeepFar].Has(id)) && !yield(id) {
			return
		}
	}
}

// Apply updates a landblock's claims and rank. It reports whether the landblock is in the near part of a teleport's
// destination.
func (s *Sweep) Apply(id landblock.Square, d *Demand) (destination bool) {
	w := s.window
	for c := range w.Rects {
		if has, had := w.Rects[c].Has(id), s.tile.Applied[c].Has(id); has && !had {
			d.Claims[c]++
		} else if had && !has {
			d.Claims[c]--
		}
	}
	switch covers := w.Rects[KeepFar].Has(id); {
	case d.RankedBy == nil || !d.RankedBy.Rects[KeepFar].Has(id):
		d.Urgent = d.Urgent && covers
		s.rank(id, d)
	case !covers:
	default:
		if rank := w.rank(id); rank < d.Rank {
			d.Rank, d.RankedBy = rank, w
		} else if rank > d.Rank && d.RankedBy == w {
			s.rank(id, d)
		}
	}
	return s.tile.Teleport && w.Rects[Reaching].Has(id)
}

// rank finds the nearest window to a landblock.
func (s *Sweep) rank(id landblock.Square, d *Demand) {
	d.Rank, d.RankedBy = LastRank, nil
	for _, w := range s.covering {
		if w.Rects[KeepFar].Has(id) {
			if rank := w.rank(id); rank < d.Rank || d.RankedBy == nil {
				d.Rank, d.RankedBy = rank, w
			}
		}
	}
}

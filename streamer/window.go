package streamer

import (
	"math"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// hysteresis is how many landblocks beyond a ring something stays before it is unloaded.
const hysteresis = 2

const lastRank = math.MaxUint8

// window is the claims of one observer or pin.
type window struct {
	rects [claims]landblock.Rect `wire:"rects"`
	// focus is where landblocks are ranked from, in landblocks.
	focus geom.Vec3 `wire:"focus"`
	// index is its place in the last snapshot.
	index int `wire:"index"`
}

func noRects() (rects [claims]landblock.Rect) {
	for c := range rects {
		rects[c] = landblock.NoRect()
	}
	return rects
}

func grow(r landblock.Rect, by int32) landblock.Rect {
	if r.Count() == 0 {
		return r
	}
	return landblock.Rect{Min: landblock.Square{X: r.Min.X - by, Z: r.Min.Z - by}, Max: landblock.Square{X: r.Max.X + by, Z: r.Max.Z + by}}
}

// rectsFor returns the claims of a near and a far rectangle, the first within the second, with a margin in which
// things are kept. That of keepFar holds all the rest.
func (s *Streamer) rectsFor(near, far, core landblock.Rect, margin int32) (rects [claims]landblock.Rect) {
	overhang := int32(math.Ceil(s.residency.Overhang() / s.space.Size))
	rects[nearRing], rects[farRing] = near, far
	rects[reaching], rects[keepNear] = grow(near, overhang), grow(near, max(margin, overhang))
	rects[keepFar], rects[essential] = grow(far, margin), grow(core, overhang)
	if kept := rects[keepNear]; kept.Count() > 0 {
		rects[keepFar] = rects[keepFar].With(kept.Min).With(kept.Max)
	}
	return rects
}

// moveWindow changes a window's claims, and ranks what it covers again. The near part of a teleport is urgent.
func (s *Streamer) moveWindow(w *window, rects [claims]landblock.Rect, teleport bool) {
	if s.loader != nil {
		s.loader.pause(true)
		defer s.loader.pause(false)
	}
	old := w.rects
	w.rects = rects
	apply := func(id landblock.Square) *entry {
		e := s.entry(id)
		for c := range rects {
			if has := rects[c].Has(id); has && !old[c].Has(id) {
				e.claims[c]++
			} else if !has && old[c].Has(id) {
				e.claims[c]--
			}
		}
		return e
	}
	s.findRivals(w, old[keepFar])
	for id := range rects[keepFar].All {
		e := apply(id)
		if rank := w.rank(id); rank < e.rank || e.rankedBy == nil {
			e.rank, e.rankedBy = rank, w
		} else if rank > e.rank && e.rankedBy == w {
			e.rank = rank
			s.offerToRivals(e)
		}
		e.urgent = e.urgent || teleport && rects[reaching].Has(id) && e.resident.record.Detail() < e.next()
		if e.starvedBytes != 0 && (e.rank < e.starvedRank || e.claims[essential] > 0) {
			s.stopWaiting(e)
		}
		s.review(e)
		s.requeue(e)
	}
	for id := range old[keepFar].All {
		if !rects[keepFar].Has(id) {
			e := apply(id)
			if e.rankedBy == w {
				e.rank, e.rankedBy, e.urgent = lastRank, nil, false
				s.offerToRivals(e)
			}
			s.review(e)
		}
	}
	s.meter.work += windowCost * time.Duration(old[keepFar].Count()+rects[keepFar].Count())
}

// findRivals lists the other windows that cover some of a rectangle.
func (s *Streamer) findRivals(w *window, r landblock.Rect) {
	clear(s.rivals)
	s.rivals = s.rivals[:0]
	note := func(other *window) {
		o := other.rects[keepFar]
		if other != w && o.Min.X <= r.Max.X && r.Min.X <= o.Max.X && o.Min.Z <= r.Max.Z && r.Min.Z <= o.Max.Z {
			s.rivals = append(s.rivals, other)
		}
	}
	for _, o := range s.observers {
		note(&o.window)
	}
	for _, p := range s.pins {
		note(&p.window)
	}
}

// offerToRivals ranks an entry by the nearest window that covers it, when the one that ranked it has drawn away.
func (s *Streamer) offerToRivals(e *entry) {
	for _, w := range s.rivals {
		if w.rects[keepFar].Has(e.id) {
			if rank := w.rank(e.id); rank < e.rank {
				e.rank, e.rankedBy = rank, w
			}
		}
	}
}

func (w *window) rank(id landblock.Square) uint8 {
	if w.rects[essential].Has(id) {
		return 0
	}
	distance := geom.V(float64(id.X)+0.5-w.focus.X, 0, float64(id.Z)+0.5-w.focus.Z).Len()
	return uint8(min(lastRank, 1+float64(2*distance)))
}

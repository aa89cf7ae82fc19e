package destruction

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/landblock"
)

// delta takes one damage to another. A file is the delta from none.
type delta struct {
	// From and To are the hashes of the two.
	From   uint64         `wire:"From"`
	To     uint64         `wire:"To"`
	Grid   landblock.Grid `wire:"Grid"`
	Wounds []woundDelta   `wire:"Wounds"`
	Sites  []siteDelta    `wire:"Sites"`
	// Dust has the new totals.
	Dust  []dust  `wire:"Dust"`
	Loose []loose `wire:"Loose"`
	// UnderWay is only in a file. It is encoded apart, so that a delta need not describe it.
	UnderWay string `wire:"UnderWay"`
}

type woundDelta struct {
	Object ID `wire:"Object"`
	// Afresh drops the scars that the object had. Scars take the place of those of the same chunks.
	Afresh bool   `wire:"Afresh"`
	Layout uint64 `wire:"Layout"`
	Scars  []scar `wire:"Scars"`
}

type siteDelta struct {
	At landblock.ID `wire:"At"`
	// Gone is the ids of rubble.
	Gone   []uint64 `wire:"Gone"`
	Rubble []*lump  `wire:"Rubble"`
	// Kept is how many craters stay, before Craters.
	Kept    uint32          `wire:"Kept"`
	Craters []crater.Crater `wire:"Craters"`
}

// between may wait for the store.
func between(from, to damage) (*delta, error) {
	if err := cmp.Or(from.openSince(context.Background(), &to), to.openSince(context.Background(), &from)); err != nil {
		return nil, err
	}
	d := &delta{From: from.hash, To: to.hash}
	to.wounds.Since(from.wounds, func(id ID, was, now *wound) {
		if was.mark() != now.mark() {
			d.Wounds = append(d.Wounds, woundBetween(id, was, now))
		}
	})
	to.sites.Since(from.sites, func(at place, _, _ *site) {
		if was, now := from.site(at), to.site(at); was.hash != now.hash {
			d.Sites = append(d.Sites, siteBetween(at, &was, &now))
		}
	})
	to.dust.Since(from.dust, func(id ID, _, now float64) { d.Dust = append(d.Dust, dust{id, now}) })
	return d, nil
}

func findScar(scars []scar, chunk int32) (int, bool) {
	return slices.BinarySearchFunc(scars, chunk, func(s scar, chunk int32) int { return cmp.Compare(s.Chunk, chunk) })
}

func woundBetween(id ID, was, now *wound) woundDelta {
	if now == nil {
		return woundDelta{Object: id, Afresh: true}
	}
	healed := func(s scar) bool { _, ok := findScar(now.Scars, s.Chunk); return !ok }
	if was == nil || was.Layout != now.Layout || slices.ContainsFunc(was.Scars, healed) {
		return woundDelta{id, true, now.Layout, now.Scars}
	}
	return woundDelta{id, false, now.Layout, slices.DeleteFunc(slices.Clone(now.Scars), func(s scar) bool {
		i, ok := findScar(was.Scars, s.Chunk)
		return ok && was.Scars[i] == s
	})}
}

func siteBetween(at place, was, now *site) siteDelta {
	gone, added := now.rubbleSince(was)
	d := siteDelta{At: at.id(), Rubble: added}
	for _, l := range gone {
		d.Gone = append(d.Gone, l.ID)
	}
	d.Kept = uint32(sharedCraters(was, now))
	d.Craters = now.craters[d.Kept:]
	return d
}

// open makes whole the parts of some damage that the delta changes.
func (d *delta) open(ctx context.Context, to *damage) error {
	var unread firstError
	for _, w := range d.Wounds {
		if !w.Afresh {
			unread.note(to.openWound(ctx, w.Object))
		}
	}
	for _, s := range d.Sites {
		unread.note(to.openSite(ctx, placeOf(s.At)))
	}
	return unread.error
}

// applyTo changes a copy of some damage, which is not to be used after an error.
func (d *delta) applyTo(to *damage) error {
	if to.hash != d.From {
		return fmt.Errorf("%w: it needs the overlay with the hash %016x, and this one has %016x", ErrOutOfStep, d.From, to.hash)
	}
	d.change(to)
	if to.hash != d.To {
		return fmt.Errorf("%w: it does not give the damage that it names", ErrFormat)
	}
	return nil
}

// change is applyTo without the checks of the hashes.
func (d *delta) change(to *damage) {
	for _, w := range d.Wounds {
		scars := slices.Clone(w.Scars)
		if was := to.wounds.Get(w.Object); was != nil && !w.Afresh {
			scars = append(scars, was.Scars...)
		}
		slices.SortStableFunc(scars, func(a, b scar) int { return cmp.Compare(a.Chunk, b.Chunk) })
		to.setWound(w.Object, w.Layout, slices.CompactFunc(scars, func(a, b scar) bool { return a.Chunk == b.Chunk }))
	}
	for _, s := range d.Sites {
		at := placeOf(s.At)
		to.changeRubble(at, func(l *lump) bool { _, gone := slices.BinarySearch(s.Gone, l.ID); return gone }, s.Rubble)
		now := to.site(at)
		to.setSite(at, now.rubble, slices.Concat(now.craters[:min(uint64(s.Kept), uint64(len(now.craters)))], s.Craters))
	}
	for _, total := range d.Dust {
		to.dust.Set(total.Object, 0)
		to.addDust(total.Object, total.Volume)
	}
}

// check is for a delta that was read, and finishes its lumps.
func (d *delta) check() error {
	for _, s := range d.Sites {
		for _, l := range s.Rubble {
			if err := l.check(); err != nil {
				return err
			}
		}
	}
	return checkLoose(d.Loose)
}

func checkLoose(all []loose) error {
	for _, each := range all {
		if err := each.Lump.check(); err != nil {
			return err
		}
	}
	return nil
}

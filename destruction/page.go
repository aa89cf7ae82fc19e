package destruction

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"weak"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Once a wound or a site has been saved, the damage has only its outline. The whole of it is read when it is needed, and stays in memory
// while something else holds it, as the edits of a resident landblock do.

// page stands for a whole wound or site that is in the store.
type page[T any] struct {
	// lost is true if its outline was damaged.
	lost bool

	mutex sync.Mutex
	whole weak.Pointer[T]
}

// keep returns the one that is in memory. If there is none, that which it is given becomes it.
func (p *page[T]) keep(whole *T) *T {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if kept := p.whole.Value(); kept != nil || whole == nil {
		return kept
	}
	p.whole = weak.Make(whole)
	return whole
}

// read returns the whole, which take picks out of damage that has just the record. That is nil unless it matches the outline.
func (p *page[T]) read(ctx context.Context, from store.Reader, kind store.Kind, id uint64, take func(*damage) *T) (*T, error) {
	if whole := p.keep(nil); whole != nil {
		return whole, nil
	}
	if p.lost {
		return nil, fmt.Errorf("%w: its outline cannot be read", store.ErrDamaged)
	}
	return store.Read(ctx, p, func(ctx context.Context) (*T, error) {
		records, err := from.Find(ctx, kind, id)
		if err != nil {
			return nil, err
		}
		var alone damage
		for _, r := range records {
			part, err := readPart(r)
			if err != nil {
				return nil, err
			}
			part.Delta.change(&alone)
		}
		if whole := take(&alone); whole != nil {
			return p.keep(whole), nil
		}
		return nil, fmt.Errorf("%w: its record is missing, or is not the one that its outline names", store.ErrDamaged)
	})
}

// readWound returns an object's whole wound, or nil if it has none.
func (d *damage) readWound(ctx context.Context, id ID) (*wound, error) {
	w := d.wounds.Get(id)
	if w == nil || w.page == nil {
		return w, nil
	}
	whole, err := w.page.read(ctx, d.records, objectKind, uint64(id), func(alone *damage) *wound {
		if whole := alone.wounds.Get(id); whole.mark() == w.hash {
			return whole
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the damage to object %d: %w", id, err)
	}
	return whole, nil
}

// readSite returns a landblock's whole site, which may be empty.
func (d *damage) readSite(ctx context.Context, at place) (*site, error) {
	s := d.sites.Get(at)
	switch {
	case s == nil:
		return noSite, nil
	case s.page == nil:
		return s, nil
	}
	whole, err := s.page.read(ctx, d.records, siteKind, uint64(at), func(alone *damage) *site {
		if alone.site(at).hash == s.hash {
			return alone.sites.Get(at)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the rubble and craters of landblock %v: %w", at.id(), err)
	}
	return whole, nil
}

// openWound and openSite put the whole in place of an outline, so that it can be changed.
func (d *damage) openWound(ctx context.Context, id ID) error {
	whole, err := d.readWound(ctx, id)
	if err == nil && whole != d.wounds.Get(id) {
		d.wounds.Set(id, whole)
	}
	return err
}

func (d *damage) openSite(ctx context.Context, at place) error {
	whole, err := d.readSite(ctx, at)
	if err == nil && d.site(at).page != nil {
		d.sites.Set(at, whole)
	}
	return err
}

// openSince opens all that is not the same in other damage.
func (d *damage) openSince(ctx context.Context, other *damage) error {
	var errs firstError
	d.wounds.Since(other.wounds, func(id ID, was, now *wound) {
		if was.mark() != now.mark() {
			errs.note(d.openWound(ctx, id))
		}
	})
	d.sites.Since(other.sites, func(at place, _, _ *site) {
		if d.site(at).hash != other.site(at).hash {
			errs.note(d.openSite(ctx, at))
		}
	})
	return errs.error
}

// firstError lets a call go on past a read that is pending, so that it asks at once for all that it needs.
type firstError struct{ error }

func (f *firstError) note(err error) {
	if f.error == nil {
		f.error = err
	}
}

// outlined returns the damage with only the outline of everything. base is damage that has only outlines, and most of the same ones.
func (d *damage) outlined(base *damage) damage {
	next := *d
	d.wounds.Since(base.wounds, func(id ID, _, w *wound) {
		if w != nil && w.page == nil {
			next.wounds.Set(id, &wound{Layout: w.Layout, hash: w.hash, page: &page[wound]{whole: weak.Make(w)}})
		}
	})
	d.sites.Since(base.sites, func(at place, _, s *site) {
		if s != nil && s.page == nil {
			outline := *s
			outline.rubble, outline.craters, outline.heaps, outline.page = nil, nil, s.sumRubble(), &page[site]{whole: weak.Make(s)}
			next.sites.Set(at, &outline)
		}
	})
	return next
}

// heap is one object's rubble in a site.
type heap struct {
	Object ID
	Pieces uint64
	Volume float64
}

// sumRubble returns a site's heaps, in the order of their objects.
func (s *site) sumRubble() (heaps []heap) {
	if s.page != nil {
		return s.heaps
	}
	for _, l := range s.rubble {
		i, had := findHeap(heaps, l.Object)
		if !had {
			heaps = slices.Insert(heaps, i, heap{Object: l.Object})
		}
		heaps[i].Pieces, heaps[i].Volume = heaps[i].Pieces+1, heaps[i].Volume+l.Volume
	}
	return heaps
}

func findHeap(heaps []heap, id ID) (int, bool) {
	return slices.BinarySearchFunc(heaps, id, func(h heap, id ID) int { return cmp.Compare(h.Object, id) })
}

// The record of an outline is the fields of one of these, and then a site's heaps, all in eight bytes with the least significant
// first. It is sealed by [store.Seal].
type (
	woundOutline struct {
		Hash, Layout uint64
		Dust         float64
	}
	siteOutline struct {
		Hash, Ground uint64
		Bounds       geom.Box
		Sunk, Raised float64
	}
)

func (d *damage) encodeWoundOutline(id ID) []byte {
	o := woundOutline{Dust: d.dust.Get(id)}
	if w := d.wounds.Get(id); w != nil {
		o.Hash, o.Layout = w.hash, w.Layout
	}
	data, _ := binary.Append(nil, binary.LittleEndian, o) // its size is fixed
	return store.Seal(uint64(id), data)
}

func (s *site) encodeOutline(at place) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, siteOutline{s.hash, s.ground, s.bounds, s.sunk, s.raised}) // the sizes are fixed
	data, _ = binary.Append(data, binary.LittleEndian, s.sumRubble())
	return store.Seal(uint64(at), data)
}

// addWoundOutline is for damage that is being opened. data is nil if the record is damaged.
func (d *damage) addWoundOutline(id ID, data []byte) {
	var o woundOutline
	w := &wound{hash: 1, page: &page[wound]{lost: true}}
	if _, err := binary.Decode(data, binary.LittleEndian, &o); err == nil {
		w.hash, w.Layout, w.page.lost = o.Hash, o.Layout, false
		d.addDust(id, o.Dust)
	}
	if d.hash += w.hash; w.hash != 0 {
		d.wounds.Fill(id, w)
	}
}

// addSiteOutline is likewise. Where the record is damaged, anything may be anywhere in the landblock.
func (d *damage) addSiteOutline(grid landblock.Grid, at place, data []byte) {
	var o siteOutline
	s := &site{page: new(page[site])}
	size, err := binary.Decode(data, binary.LittleEndian, &o)
	if s.page.lost = err != nil; s.page.lost {
		const high = landblock.MaxHeight / 2
		column := geom.Box{Min: grid.Point(0, 0, -high), Max: grid.Point(grid.Side(), grid.Side(), high)}
		o = siteOutline{1, 1, column.Shift(grid.Origin(at.id())).Grow(-2 * boundsMargin), high, high}
	} else {
		s.heaps = make([]heap, len(data[size:])/binary.Size(heap{}))
		_, _ = binary.Decode(data[size:], binary.LittleEndian, s.heaps) // they fit
	}
	s.hash, s.ground, s.bounds, s.sunk, s.raised = o.Hash, o.Ground, o.Bounds, o.Sunk, o.Raised
	d.hash += s.hash
	d.sites.Fill(at, s)
}

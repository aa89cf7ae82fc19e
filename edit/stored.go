package edit

import (
	"context"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// In a store, each edited landblock has two records, whose id is its place. A world reads all the outlines when it opens,
// and a landblock's edits when it needs them. The visits between landblocks follow from the outlines, so a save writes
// only the landblocks that were edited.
const outlineKind, editsKind store.Kind = "terrane.land.outline", "terrane.land.edits"

// Open returns the edits that a saver's records have. It reads only where they are. A landblock whose outline is damaged is unknown, and
// its edits cannot be read. A terrane.World does this, and [Set.Save] and [Set.PageOut], for its own store.
func Open(ctx context.Context, saver *store.Saver, grid landblock.Grid) (Set, error) {
	s := Set{space: grid.Space(), records: saver.View(), saver: saver}
	visits := map[place]*landblock.Edits{}
	err := store.ScanSealed(ctx, s.records, outlineKind, func(id uint64, data []byte) {
		home := place(id).id()
		if !home.InWorld() {
			return
		}
		p := newPage(string(data), nil)
		o, _ := p.decode()
		if p.hash == 0 || !o.Reaching.Empty() && s.space.Under(o.Reaching).Count() > landblock.MaxReach {
			p, o.Reaching = newPage(lostOutline(s.space), nil), geom.EmptyBox()
		}
		s.setPage(place(id), p)
		s.space.EachVisit(s.space.InID(home), geom.EmptyBox(), o.Reaching, func(column landblock.Square, v landblock.Visit) {
			host := placeOf(s.space.OutID(column))
			visits[host] = visits[host].WithVisit(v)
		})
	})
	if err != nil {
		return Set{}, err
	}
	for at, visited := range visits {
		var outline string
		if p := s.pages.Get(at); p != nil {
			outline = p.outline
		}
		s.setPage(at, newPage(outline, visited.Visits()))
	}
	return s, nil
}

// setPage is for a set that is being opened.
func (s *Set) setPage(at place, p *page) {
	s.hash += share(at, p.hash) - share(at, s.hashOf(at))
	s.pages.Fill(at, p)
}

// Saved is some edits as a store has them. It holds only their outlines. The zero value is no edits.
type Saved struct {
	pages persist.Map[place, *page]
}

// Saved returns the part of a set that is in its store, which after [Open] is all of it.
func (s Set) Saved() Saved { return Saved{s.pages} }

// Save returns the changes that take a store from the last set that was saved in it to this one, which must follow from
// that, and what the store then has. Any goroutine may call it.
func (s Set) Save(last Saved) ([]store.Change, Saved) {
	next := s.pages
	for at, edits := range s.blocks.All {
		p := last.pages.Get(at)
		if p == nil || p.hash != edits.Hash() || p.keep(edits) != edits {
			p = newPage(encodeOutline(s.space, edits), edits.Visits())
			p.keep(edits)
		}
		next.Set(at, p)
	}
	var changes []store.Change
	next.Since(last.pages, func(at place, was, now *page) {
		if was.ownOutline() == now.ownOutline() {
			return
		}
		outline := store.Change{Record: store.Record{Kind: outlineKind, ID: uint64(at), Home: at.id()}, Delete: now.ownOutline() == ""}
		edits := outline
		if edits.Kind = editsKind; !outline.Delete {
			outline.Data, edits.Data = store.Seal(uint64(at), []byte(now.outline)), encodeEdits(s.space, at.id(), s.Of(at.id()))
		}
		changes = append(changes, outline, edits)
	})
	return changes, Saved{next}
}

func (p *page) ownOutline() string {
	if p == nil {
		return ""
	}
	return p.outline
}

// PageOut returns the same edits, but lets go of those that have not changed since an earlier set was saved. It reads them
// from records instead, which must have that save. It costs what has changed since.
func (s Set) PageOut(earlier Set, saved Saved, records store.Reader) Set {
	next := Set{space: s.space, hash: s.hash, pages: saved.pages, records: records, saver: s.saver}
	s.blocks.Since(earlier.blocks, func(at place, _, now *landblock.Edits) {
		next.blocks.Set(at, now)
		next.pages.Set(at, nil)
	})
	s.pages.Since(earlier.pages, func(at place, _, now *page) { next.pages.Set(at, now) })
	return next
}

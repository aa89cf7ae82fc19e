package edit

import (
	"context"
	"fmt"
	"iter"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// Set is the edits of a world at one moment. The zero value has none. That of a world with a store reads from there, so it
// can be used only while the store is open.
type Set struct {
	space landblock.Space
	// A landblock's edits are in blocks, or if they are in a store's records it has a page. records is nil with no store.
	blocks  persist.Map[place, *landblock.Edits]
	pages   persist.Map[place, *page]
	records store.Reader
	saver   *store.Saver
	// shapes counts the statics of each shape, by its hash, unless there is a store. A delta need not describe those again.
	shapes persist.Map[uint64, shapeUse]
	hash   uint64
}

type shapeUse struct {
	shape   *shape.Shape
	statics int
}

// place is a landblock's id as a key.
type place uint64

func placeOf(id landblock.ID) place { return place(uint32(id.J))<<32 | place(uint32(id.I)) }
func (p place) id() landblock.ID    { return landblock.ID{I: int32(p), J: int32(p >> 32)} }

// Hash identifies the edits, the same in every process and however they came about. With none it is 0.
func (s Set) Hash() uint64 { return s.hash }

// Landblocks yields those that are edited, or that an edit reaches into.
func (s Set) Landblocks() iter.Seq[landblock.ID] {
	return func(yield func(landblock.ID) bool) {
		more := true
		s.blocks.All(func(at place, _ *landblock.Edits) bool { more = yield(at.id()); return more })
		s.pages.All(func(at place, _ *page) bool { return more && yield(at.id()) })
	}
}

// Of is [Set.Read] for edits that are not in a store. It is nil if they are, and cannot be read.
func (s Set) Of(id landblock.ID) *landblock.Edits {
	edits, _ := s.Read(context.Background(), id)
	return edits
}

// Read returns one landblock's edits, as a record takes them, or nil if there are none. It waits for the store if they are
// there and are not resident, unless the context is [Set.NoWait].
func (s Set) Read(ctx context.Context, id landblock.ID) (*landblock.Edits, error) {
	p := s.pages.Get(placeOf(id))
	if p == nil {
		return s.blocks.Get(placeOf(id)), nil
	}
	edits, err := p.read(ctx, s.records, s.space, placeOf(id))
	if err != nil {
		return nil, &ReadError{id, err}
	}
	return edits, nil
}

// ReadError is the error for a landblock whose edits cannot be read from the store.
type ReadError struct {
	Landblock landblock.ID
	Err       error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("the edits of landblock %v: %v", e.Landblock, e.Err)
}
func (e *ReadError) Unwrap() error { return e.Err }

// NoWait returns the context for reading on the goroutine that may change the set's world. See [store.Read].
func (s Set) NoWait() context.Context {
	if s.saver == nil {
		return context.Background()
	}
	return s.saver.NoWait()
}

// Outline returns that of one landblock's edits. It never waits.
func (s Set) Outline(id landblock.ID) landblock.Outline {
	if p := s.pages.Get(placeOf(id)); p != nil {
		outline, _ := p.decode()
		return outline
	}
	return s.blocks.Get(placeOf(id)).Outline(s.space)
}

// Stored reports whether the set reads from a store.
func (s Set) Stored() bool { return s.records != nil }

func (s Set) hashOf(at place) uint64 {
	if p := s.pages.Get(at); p != nil {
		return p.hash
	}
	return s.blocks.Get(at).Hash()
}

// AppendChanged appends the landblocks whose edits are not those of an earlier set. It costs only those, and any that a
// save has since written.
func (s Set) AppendChanged(ids []landblock.ID, earlier Set) []landblock.ID {
	s.blocks.Since(earlier.blocks, func(at place, was, now *landblock.Edits) {
		if was != nil && now != nil || s.hashOf(at) != earlier.hashOf(at) {
			ids = append(ids, at.id())
		}
	})
	s.pages.Since(earlier.pages, func(at place, _, _ *page) {
		if s.blocks.Get(at) == nil && earlier.blocks.Get(at) == nil && s.hashOf(at) != earlier.hashOf(at) {
			ids = append(ids, at.id())
		}
	})
	return ids
}

// put gives a landblock new edits, and tells the landblocks that its statics reach into, or did.
func (s *Set) put(id landblock.ID, now *landblock.Edits) error {
	was, err := s.Read(s.NoWait(), id)
	if was == now || err != nil {
		return err
	}
	now.EachShapeSince(was, s.countShape)
	s.store(id, now)
	s.space.EachVisit(s.space.InID(id), was.Reaching(), now.Reaching(), s.visit)
	return nil
}

// visit tells a landblock what reaches into it. It does not read the store, where another server may have changed that.
func (s *Set) visit(column landblock.Square, v landblock.Visit) {
	host := s.space.OutID(column)
	at := placeOf(host)
	p := s.pages.Get(at)
	if p == nil {
		s.store(host, s.blocks.Get(at).WithVisit(v))
	} else if edits := p.keep(nil); edits != nil || p.outline == "" {
		s.store(host, edits.WithVisits(p.visits).WithVisit(v))
	} else {
		next := newPage(p.outline, edits.WithVisits(p.visits).WithVisit(v).Visits())
		s.hash += share(at, next.hash) - share(at, p.hash)
		s.pages.Set(at, next)
	}
}

func (s *Set) store(id landblock.ID, now *landblock.Edits) {
	at := placeOf(id)
	if s.blocks.Get(at) != now || s.pages.Get(at) != nil {
		s.hash += share(at, now.Hash()) - share(at, s.hashOf(at))
		s.blocks.Set(at, now)
		s.pages.Set(at, nil)
	}
}

// share is what a landblock's edits, with some hash, add to that of a set.
func share(at place, hash uint64) uint64 {
	if hash == 0 {
		return 0
	}
	return rng.Hash(uint64(at), hash)
}

// shape returns one that a static has, by its hash, or nil.
func (s Set) shape(hash uint64) (found *shape.Shape, _ error) {
	if s.records == nil || hash == 0 {
		return s.shapes.Get(hash).shape, nil
	}
	for id := range s.Landblocks() {
		if p := s.pages.Get(placeOf(id)); p != nil && !p.hasShape(hash) {
			continue
		}
		edits, err := s.Read(s.NoWait(), id)
		if err != nil {
			return nil, err
		}
		edits.EachShapeSince(nil, func(_, now *shape.Shape) {
			if now != nil && now.Hash() == hash {
				found = now
			}
		})
		if found != nil {
			break
		}
	}
	return found, nil
}

func (s *Set) countShape(was, now *shape.Shape) {
	add := func(form *shape.Shape, n int) {
		if form == nil || s.records != nil {
			return
		}
		use := shapeUse{form, s.shapes.Get(form.Hash()).statics + n}
		if use.statics == 0 {
			use.shape = nil
		}
		s.shapes.Set(form.Hash(), use)
	}
	if was != now {
		add(was, -1)
		add(now, 1)
	}
}

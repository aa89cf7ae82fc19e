package edit

import (
	"iter"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// Set is the edits of a world at one moment. The zero value has none.
type Set struct {
	space  landblock.Space
	blocks persist.Map[place, *landblock.Edits]
	// shapes counts the statics of each shape, by its hash. A delta need not describe those again.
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
		s.blocks.All(func(at place, _ *landblock.Edits) bool { return yield(at.id()) })
	}
}

// Of returns one landblock's edits, as a record takes them. It is nil if there are none.
func (s Set) Of(id landblock.ID) *landblock.Edits { return s.blocks.Get(placeOf(id)) }

// AppendChanged appends the landblocks whose edits are not those of an earlier set. It costs only those.
func (s Set) AppendChanged(ids []landblock.ID, earlier Set) []landblock.ID {
	s.blocks.Since(earlier.blocks, func(at place, _, _ *landblock.Edits) { ids = append(ids, at.id()) })
	return ids
}

// put gives a landblock new edits, and tells the landblocks that its statics reach into, or did.
func (s *Set) put(id landblock.ID, now *landblock.Edits) {
	was := s.Of(id)
	if was == now {
		return
	}
	now.EachShapeSince(was, s.countShape)
	s.store(id, now)
	s.space.EachVisit(s.space.InID(id), was.Reaching(), now.Reaching(), func(column landblock.Square, v landblock.Visit) {
		host := s.space.OutID(column)
		s.store(host, s.Of(host).WithVisit(v))
	})
}

func (s *Set) store(id landblock.ID, now *landblock.Edits) {
	at := placeOf(id)
	share := func(e *landblock.Edits) uint64 {
		if e == nil {
			return 0
		}
		return rng.Hash(uint64(at), e.Hash())
	}
	if was := s.blocks.Get(at); was != now {
		s.hash += share(now) - share(was)
		s.blocks.Set(at, now)
	}
}

func (s *Set) countShape(was, now *shape.Shape) {
	add := func(form *shape.Shape, n int) {
		if form == nil {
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

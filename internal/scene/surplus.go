package scene

import (
	"math"
	"slices"

	"github.com/benbjohnson/immutable"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/flood"
	"github.com/terrane/terrane/landblock"
)

// Surplus is what an overlay puts in a column, of which the source's bounds and manifest know nothing. It is unknown
// while it is absent. Once a scene has it, it is immutable.
type Surplus struct {
	ID landblock.Square `wire:"ID"`
	// Parts has a box of the world for each home of statics that reach into the column. The column's own holds all its
	// statics, wherever they reach.
	Parts []landblock.Visit `wire:"Parts"`
	// The terrain is at most Sunk lower than the source's, and Raised higher.
	Sunk   float64 `wire:"Sunk"`
	Raised float64 `wire:"Raised"`
}

// surpluses is nil until there has been one.
type surpluses = *immutable.Map[landblock.Square, *Surplus]

func (u *Surplus) equal(to *Surplus) bool {
	return u.Sunk == to.Sunk && u.Raised == to.Raised && slices.Equal(u.Parts, to.Parts)
}

var noSurplus Surplus

func (s *Scene) surplusOf(id landblock.Square) *Surplus {
	if s.surplus != nil {
		if u, ok := s.surplus.Get(id); ok {
			return u
		}
	}
	return &noSurplus
}

// SetSurplus replaces a column's, and reports whether that changed it.
func (s *Scene) SetSurplus(u Surplus) bool {
	if u.equal(s.surplusOf(u.ID)) {
		return false
	}
	if s.putSurplus(&u); !s.Whole(u.ID) {
		s.disturbIn(s.square(u.ID), flood.Content)
	}
	return true
}

func (s *Scene) putSurplus(u *Surplus) {
	if s.surplus == nil {
		s.surplus = immutable.NewMap[landblock.Square, *Surplus](idHasher{})
	}
	if u.equal(&noSurplus) {
		s.surplus = s.surplus.Delete(u.ID)
		return
	}
	s.surplus = s.surplus.Set(u.ID, u)
	s.includeSurplus(u)
}

func (s *Scene) includeSurplus(u *Surplus) {
	for _, p := range u.Parts {
		s.include(p.Bounds.Grow(shape.Slack))
	}
	if ground := s.movedGround(u); !ground.Empty() {
		s.include(ground)
	}
}

// movedGround returns a box that holds a column's terrain, or an empty one if that is the source's.
func (s *Scene) movedGround(u *Surplus) geom.Box {
	if u.Sunk+u.Raised == 0 {
		return geom.EmptyBox()
	}
	low, high := s.Heights(u.ID)
	if low > high {
		return geom.EmptyBox()
	}
	ground, pad := s.square(u.ID), float64(0x1p-23*(u.Sunk+u.Raised))
	ground.Min.Y, ground.Max.Y = low-u.Sunk-pad, high+u.Raised+pad
	return ground
}

// eachAbsentSurplus is eachUnknown for the surplus of a column that is not whole. A whole one lists it as visitors.
func (s *Scene) eachAbsentSurplus(id landblock.Square, box geom.Box, kinds Kind, yield func(geom.Box)) {
	u := s.surplusOf(id)
	if kinds&TerrainKind != 0 && s.Record(id) == nil {
		if ground := s.movedGround(u); !ground.Empty() && ground.Overlaps(box) {
			yield(ground)
		}
	}
	for i := 0; i < len(u.Parts) && kinds&PartKinds != 0; i++ {
		p := &u.Parts[i]
		// A static's place is rounded to single precision.
		pad := 0x1p-10 + float64(0x1p-22*(math.Abs(p.Bounds.Min.Y)+math.Abs(p.Bounds.Max.Y)))
		if absent := intersect(p.Bounds, s.square(id)).Grow(pad); !absent.Empty() && absent.Overlaps(box) && !s.Whole(p.Home) {
			yield(absent)
		}
	}
}

// disturbSurplus finds the owners that may wait, in any column, for the surplus of a landblock that comes or goes.
func (s *Scene) disturbSurplus(id landblock.Square) {
	for _, p := range s.surplusOf(id).Parts {
		if p.Home == id {
			s.disturbIn(p.Bounds.Grow(1), flood.Content)
		}
	}
}

// savedSurplus is a scene's in a State. Only the list is in a file.
type savedSurplus struct {
	List []Surplus `wire:"List"`
	all  surpluses `wire:"-"`
}

func (to *savedSurplus) save(all surpluses) {
	if all != nil && to.all == all {
		return
	}
	if to.all, to.List = all, to.List[:0]; all == nil {
		return
	}
	for each := all.Iterator(); !each.Done(); {
		_, u, _ := each.Next()
		to.List = append(to.List, *u)
	}
}

func (s *Scene) restoreSurplus(from *savedSurplus) {
	if from.all != nil && from.all == s.surplus {
		return
	}
	s.surplus = from.all
	for i := range from.List {
		if from.all != nil {
			s.includeSurplus(&from.List[i]) // it may be another scene's
		} else {
			s.putSurplus(new(from.List[i]))
		}
	}
}

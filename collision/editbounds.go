package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// EditBounds holds what edits have put in a column, of which the source's bounds and manifest know nothing. That space
// is unknown while the edits' landblock is absent. It is in the inner axes, and immutable once a root has it.
type EditBounds struct {
	ID landblock.Square `wire:"ID"`
	// Parts has a box of the world for each home of statics that reach into the column. The column's own holds all its
	// statics, wherever they reach.
	Parts []landblock.Visit `wire:"Parts"`
	// The terrain is at most Sunk lower than the source's, and Raised higher. If it is Levelled, those count from
	// anywhere between the source's and height 0.
	Sunk     float64 `wire:"Sunk"`
	Raised   float64 `wire:"Raised"`
	Levelled bool    `wire:"Levelled"`
	// Filled is true if holes have been closed. A manifest says nothing of the heights in those.
	Filled bool `wire:"Filled"`
	// Layers is a box of the world around the placed layers, or zero if there are none.
	Layers geom.Box `wire:"Layers"`
}

// Include widens the bounds to hold some of the column's edits too.
func (u *EditBounds) Include(space landblock.Space, edits *landblock.Edits) {
	u.IncludeOutline(space, edits.Outline(space))
}

// IncludeOutline is Include for edits that may be in a store.
func (u *EditBounds) IncludeOutline(space landblock.Space, edits landblock.Outline) {
	origin := space.Origin(u.ID)
	if !edits.Bounds.Empty() {
		u.IncludeParts(u.ID, edits.Bounds.Shift(origin))
	}
	for _, v := range edits.Visits {
		u.IncludeParts(v.Home, v.Bounds.Shift(origin))
	}
	if !edits.LayerBounds.Empty() {
		layers := edits.LayerBounds.Shift(origin)
		u.Layers = layers.Union(cmp.Or(u.Layers, layers))
	}
	u.Sunk, u.Raised = u.Sunk+edits.Sunk, u.Raised+edits.Raised
	u.Levelled, u.Filled = u.Levelled || edits.Levelled, u.Filled || edits.Fills
}

// IncludeParts widens the bounds to hold statics of some landblock, within a box of the world.
func (u *EditBounds) IncludeParts(home landblock.Square, box geom.Box) {
	if i := slices.IndexFunc(u.Parts, func(p landblock.Visit) bool { return p.Home == home }); i >= 0 {
		u.Parts[i].Bounds = u.Parts[i].Bounds.Union(box)
	} else {
		u.Parts = append(u.Parts, landblock.Visit{Home: home, Bounds: box})
	}
}

// editBoundsMap is by editKey. A world with a store has an entry for every landblock that was ever edited, so the commonest
// is kept small: one that has only the column's own statics is ownStatics, with their box as the entry's.
type editBoundsMap = persist.Map[uint64, *EditBounds]

var ownStatics = new(EditBounds)

func editKey(id landblock.Square) uint64 { return uint64(uint32(id.Z))<<32 | uint64(uint32(id.X)) }

func (u *EditBounds) equal(to *EditBounds) bool {
	return u.Sunk == to.Sunk && u.Raised == to.Raised && u.Levelled == to.Levelled && u.Filled == to.Filled &&
		u.Layers == to.Layers && slices.Equal(u.Parts, to.Parts)
}

// editBounds returns a column's, whose Parts may be in the room that it is given.
func (s *Residency) editBounds(id landblock.Square, room *[1]landblock.Visit) EditBounds {
	switch u, box := s.edits.Find(editKey(id)); u {
	case nil:
		return EditBounds{}
	case ownStatics:
		room[0] = landblock.Visit{Home: id, Bounds: *box}
		return EditBounds{ID: id, Parts: room[:]}
	default:
		return *u
	}
}

func (s *Residency) putEditBounds(u EditBounds) {
	switch key := editKey(u.ID); {
	case u.equal(&EditBounds{}):
		s.edits.Set(key, nil)
	case len(u.Parts) == 1 && u.Parts[0].Home == u.ID && u.equal(&EditBounds{Parts: u.Parts}):
		s.edits.Place(key, ownStatics, u.Parts[0].Bounds)
	default:
		s.edits.Set(key, new(u))
	}
	s.includeEdits(&u)
}

func (s *Residency) includeEdits(u *EditBounds) {
	for _, p := range u.Parts {
		s.include(p.Bounds.Grow(shape.Slack))
	}
	if ground := s.movedGround(u); !ground.Empty() {
		s.include(ground)
	}
	if u.Layers != (geom.Box{}) {
		s.include(u.Layers)
	}
}

// movedGround returns a box that holds a column's terrain, or an empty one if that is the source's.
func (s *Residency) movedGround(u *EditBounds) geom.Box {
	if u.Sunk+u.Raised == 0 && !u.Levelled && !u.Filled {
		return geom.EmptyBox()
	}
	low, high := s.Heights(u.ID)
	if low > high {
		return geom.EmptyBox()
	}
	if u.Filled {
		low, high = -landblock.MaxHeight, landblock.MaxHeight
	} else if u.Levelled {
		low, high = min(low, 0), max(high, 0)
	}
	ground, pad := s.square(u.ID), float64(0x1p-23*(u.Sunk+u.Raised))
	ground.Min.Y, ground.Max.Y = low-u.Sunk-pad, high+u.Raised+pad
	return ground
}

// eachAbsentEdit is eachUnknown for the edits of a column that is not whole. A whole one lists it as visitors.
func (s *Residency) eachAbsentEdit(id landblock.Square, box geom.Box, kinds Kind, yield func(geom.Box)) {
	u := s.editBounds(id, new([1]landblock.Visit))
	if kinds&Terrain != 0 && s.Record(id) == nil {
		if ground := s.movedGround(&u); !ground.Empty() && ground.Overlaps(box) {
			yield(ground)
		}
	}
	if u.Layers != (geom.Box{}) && s.Record(id) == nil && u.Layers.Overlaps(box) {
		yield(u.Layers)
	}
	for i := 0; i < len(u.Parts) && kinds&Parts != 0; i++ {
		p := &u.Parts[i]
		// A static's place is rounded to single precision.
		pad := 0x1p-10 + float64(0x1p-22*(math.Abs(p.Bounds.Min.Y)+math.Abs(p.Bounds.Max.Y)))
		if absent := intersect(p.Bounds, s.square(id)).Grow(pad); !absent.Empty() && absent.Overlaps(box) && !s.Whole(p.Home) {
			yield(absent)
		}
	}
}

// savedEditBounds is a root's in a Snapshot. Only the list is in a file.
type savedEditBounds struct {
	List []EditBounds  `wire:"List"`
	all  editBoundsMap `wire:"-"`
	// own has the Parts of those that are ownStatics.
	own [][1]landblock.Visit `wire:"-"`
}

func (to *savedEditBounds) save(from *Residency) {
	if from.edits.Len() > 0 && to.all == from.edits {
		return
	}
	to.all, to.List, to.own = from.edits, to.List[:0], slices.Grow(to.own[:0], from.edits.Len())[:from.edits.Len()]
	for key := range from.edits.All {
		to.List = append(to.List, from.editBounds(landblock.Square{X: int32(key), Z: int32(key >> 32)}, &to.own[len(to.List)]))
	}
}

func (s *Residency) restoreEditBounds(from *savedEditBounds) {
	if from.all.Len() > 0 && from.all == s.edits {
		return
	}
	s.edits = from.all
	for _, u := range from.List {
		if from.all.Len() > 0 {
			s.includeEdits(&u) // it may be another root's
		} else {
			s.putEditBounds(u)
		}
	}
}

// SetEditBounds replaces a column's.
func (r *Root) SetEditBounds(bounds EditBounds) error {
	if was := r.search.editBounds(bounds.ID, new([1]landblock.Visit)); bounds.equal(&was) {
		return nil
	}
	return Apply(r, setEditBounds{r, bounds})
}

type setEditBounds struct {
	root   *Root      `wire:"root"`
	bounds EditBounds `wire:"bounds"`
}

func (setEditBounds) Name() string { return "collision.Root.SetEditBounds" }

func (c setEditBounds) Run() error {
	s, id := &c.root.search, c.bounds.ID
	s.putEditBounds(c.bounds)
	if !s.Whole(id) {
		c.root.disturb(s.square(id), shadow.ContentChanged)
	}
	return nil
}

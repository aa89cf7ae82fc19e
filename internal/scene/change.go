package scene

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/flood"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Change replaces one landblock's block. It is opened, reserved a step at a time, and then applied or dropped.
//
// An installed block holds its own column, those in its reach, and the homes of its visitors. Reserving takes
// those holds for the new block, and applying gives up the old one's.
type Change struct {
	// Old is what is installed and New what will be. Either may be nil.
	Old, New *landblock.Record
	// Edited holds, locally, the leaves that differ. Ground holds the terrain that differs, or is empty.
	Edited []geom.Box
	Ground geom.Box

	home     *column.Column
	reached  []*column.Column // so far
	watched  int              // visitors so far
	roomIn   int              // index in reached of the column whose owners are being given room
	roomLeft int32            // its slots still to do, or -1 before it is begun
}

// Open starts a change, and supersedes any that is open for the landblock.
func (s *Scene) Open(c *Change, id landblock.Square, next *landblock.Record, owner interface{ Supersede() }) {
	s.views.trim(&s.table, s.Resident)
	home := s.table.Hold(id)
	s.table.FetchAround(home)
	if home.Pending != nil {
		home.Pending.Supersede()
	}
	home.Pending = owner
	s.journal.open++
	s.journal.reserve()
	if invariants.On {
		s.opened = append(s.opened, c)
	}
	*c = Change{Old: home.Record, New: next, Edited: c.Edited[:0], Ground: geom.EmptyBox(), home: home, reached: c.reached[:0], roomLeft: -1}
}

// Wholesale reports whether the landblock comes, goes or changes in detail, so that all of it counts as edited.
func (c *Change) Wholesale() bool {
	return c.Old == nil || c.New == nil || c.Old.Detail() != c.New.Detail()
}

// Reserve makes room in one column or for one owner. It reports false, and does nothing, once all is reserved.
func (s *Scene) Reserve(c *Change) bool {
	b := c.New
	switch {
	case b == nil:
		return false
	case len(c.reached) < b.Reach().Count():
		s.reserveColumn(c, b.Reach().At(len(c.reached)))
	case c.watched < len(b.Visits()):
		s.table.Hold(b.Visits()[c.watched].Home)
		c.watched++
	case b.RoomTree() != nil && c.roomIn < len(c.reached):
		s.reserveOwner(c)
	default:
		return false
	}
	return true
}

func (s *Scene) reserveColumn(c *Change, id landblock.Square) {
	col := s.table.Hold(id)
	if col != c.home {
		col.Promise()
	}
	if c.New.RoomTree() != nil {
		s.Shadows.Expect(c.New)
		col.Expected = append(col.Expected, c.New)
	}
	c.reached = append(c.reached, col)
}

// reserveOwner goes down a column's slots. An owner that is added or moves meanwhile reserves for itself, since
// the block is already expected; and a removal moves only the last owner down, so none is skipped.
func (s *Scene) reserveOwner(c *Change) {
	col := c.reached[c.roomIn]
	if c.roomLeft < 0 || c.roomLeft > col.Owners {
		c.roomLeft = col.Owners
	}
	if c.roomLeft--; c.roomLeft < 0 {
		c.roomIn++
		return
	}
	s.Shadows.Reserve(col.Owner(c.roomLeft))
}

func (c *Change) unexpect(col *column.Column) {
	if c.New.RoomTree() != nil {
		i := slices.Index(col.Expected, c.New)
		col.Expected = slices.Delete(col.Expected, i, i+1)
	}
}

// Drop gives up a change and all that it reserved.
func (s *Scene) Drop(c *Change) {
	for _, col := range c.reached {
		if col != c.home {
			col.Unpromise()
		}
		c.unexpect(col)
		s.table.Release(col)
	}
	for i := range c.watched {
		s.table.Release(s.table.Get(c.New.Visits()[i].Home))
	}
	c.home.Pending = nil
	s.journal.open--
	s.table.Release(c.home)
	s.close(c)
}

func (s *Scene) close(c *Change) {
	s.unlist(c)
	clear(c.reached)
	c.Old, c.New, c.home = nil, nil, nil
}

// Apply installs a change that is wholly reserved, and marks the owners that it disturbs. It does not allocate.
func (s *Scene) Apply(c *Change) {
	home := c.home
	if len(s.Owners) > len(s.free) {
		s.disturb(c)
	}
	whole := home.Whole
	if home.Install(c.New); home.Whole != whole && s.countsAround() {
		s.table.CountAround(home)
	}
	home.Pending = nil
	s.views.note(&s.table, home)
	if c.Old != nil {
		s.uninstall(c.Old, home)
	}
	if c.New != nil {
		s.install(c)
	} else {
		s.table.Release(home)
	}
	s.Commits++
	s.installed(c.Old, c.New)
	if s.journal.open--; s.journal.to != nil {
		s.journal.commits = append(s.journal.commits, commit{home.ID, c.New})
	}
	s.close(c)
}

// countsAround reports whether columns keep count of their whole neighbours.
func (s *Scene) countsAround() bool { return s.Overhang > 0 && s.Overhang < s.Space.Size/2 }

func (s *Scene) uninstall(b *landblock.Record, home *column.Column) {
	for id := range b.Reach().All {
		col := s.table.Get(id)
		if col != home {
			col.RemoveGuest(b)
			s.views.note(&s.table, col)
		}
		s.table.Release(col)
	}
	for i := range b.Visits() {
		s.table.Release(s.table.Get(b.Visits()[i].Home))
	}
	s.table.Release(home)
	s.Resident--
}

func (s *Scene) install(c *Change) {
	b := c.New
	for _, col := range c.reached {
		if col != c.home {
			col.AddGuest(b)
			s.views.note(&s.table, col)
		}
		c.unexpect(col)
	}
	for i := range b.Visits() {
		w := &s.table.Get(b.Visits()[i].Home).Watchers
		*w = w.With(b.Square())
	}
	if s.extent != everywhere {
		square := s.square(b.Square())
		square.Min.Y, square.Max.Y = b.Heightfield().Range()
		s.include(square.Union(b.LocalBounds().Shift(s.Space.Origin(b.Square()))))
	}
	s.Resident++
}

// disturb finds the owners through the columns that the change touches, and looks at no others.
func (s *Scene) disturb(c *Change) {
	id := c.home.ID
	origin := s.Space.Origin(id)
	if !c.Ground.Empty() {
		s.disturbIn(c.Ground.Shift(origin), flood.Content|flood.Terrain)
	}
	if len(c.Edited) > 0 && (s.owned(c.Old.Reach()) || s.owned(c.New.Reach())) {
		for _, box := range c.Edited {
			s.disturbIn(box.Shift(origin), flood.Content)
		}
	}
	if !c.Wholesale() {
		if !slices.Equal(c.Old.Visits(), c.New.Visits()) {
			s.disturbIn(s.square(id), flood.Content)
		}
		return
	}
	s.disturbIn(s.square(id).Grow(s.Overhang), flood.Content)
	s.disturbSurplus(id)
	for _, b := range [...]*landblock.Record{c.Old, c.New} {
		if b != nil && !b.LocalBounds().Empty() {
			s.disturbIn(b.LocalBounds().Shift(origin), flood.Content)
		}
	}
	for watcher := range c.home.Watchers.All {
		if col := s.table.Get(watcher); col != nil && col.Owners > 0 && col.Record != nil {
			for _, v := range col.Record.Visits() {
				if v.Home == id {
					s.Shadows.Disturb(col, v.Bounds.Shift(s.Space.Origin(watcher)), flood.Content)
				}
			}
		}
	}
}

// owned reports whether any owner is in a block's reach.
func (s *Scene) owned(reach landblock.Rect) bool {
	for id := range reach.All {
		if s.table.Get(id).Owners > 0 {
			return true
		}
	}
	return false
}

func (s *Scene) disturbIn(box geom.Box, cause flood.Cause) {
	for id := range s.Space.Under(box).All {
		if col := s.table.Get(id); col != nil && col.Owners > 0 {
			s.Shadows.Disturb(col, box, cause)
		}
	}
}

// WholeGround is the Ground of a change whose terrain cannot be compared quad by quad.
func (s *Scene) WholeGround() geom.Box {
	return geom.Box{Min: geom.V(0, -math.MaxInt32, 0), Max: geom.V(s.Space.Size, math.MaxInt32, s.Space.Size)}
}

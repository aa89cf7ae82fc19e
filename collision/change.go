package collision

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"

	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Change replaces one landblock's record. It is opened, reserved a step at a time, and then applied or dropped, all
// within the root's guard. A game uses package staging, which is built on it.
//
// An installed record holds its own column, those in its reach, and the homes of its visitors. Reserving takes
// those holds for the new record, and applying gives up the old one's.
type Change struct {
	// Old is what is installed and New what will be. Either may be nil.
	Old, New *landblock.Record
	// Edited holds, locally, the leaves that differ. Ground holds the terrain that differs, whatever its height.
	Edited, Ground []geom.Box

	firstGround [1]geom.Box // so that retiring does not allocate

	root    *Root
	home    *column.Column
	reached []*column.Column // so far
	watched int              // visitors so far
	// crowd is the owners that are still to be given room for their shadows, from the first crowded columns reached.
	crowd   []int32
	crowded int
	// logged is the room that it has reserved in the log of changes.
	logged int
}

// Open starts a change, and supersedes any that is open for the landblock.
func (c *Change) Open(r *Root, id landblock.Square, next *landblock.Record, owner interface{ Supersede() }) {
	s := &r.search
	r.views.trim(&s.table, r.resident)
	home := s.table.Hold(id)
	s.table.FetchAround(home)
	if home.Pending != nil {
		home.Pending.Supersede()
	}
	home.Pending = owner
	r.journal.open++
	r.journal.reserve()
	if invariants.On {
		r.opened = append(r.opened, c)
	}
	*c = Change{Old: home.Record, New: next, Edited: c.Edited[:0], Ground: c.Ground[:0], root: r, home: home, reached: c.reached[:0], crowd: c.crowd[:0]}
	if c.Ground == nil {
		c.Ground = c.firstGround[:0]
	}
}

// ReplacesAll reports whether the landblock comes, goes or changes in detail, so that all of it counts as edited.
func (c *Change) ReplacesAll() bool {
	return c.Old == nil || c.New == nil || c.Old.Detail() != c.New.Detail()
}

// OnlyEdits reports whether the two records differ only in their edits, if at all.
func (c *Change) OnlyEdits() bool { return c.New != nil && c.Old.Base() == c.New.Base() }

// Changing reports whether a change to a landblock is open.
func (r *Root) Changing(id landblock.Square) bool {
	c := r.search.table.Get(id)
	return c != nil && c.Pending != nil
}

// Reserve makes room in one column or for one owner. It reports false, and does nothing, once all is reserved.
func (c *Change) Reserve() bool {
	b := c.New
	switch {
	case c.root.changes.on && c.logged == 0:
		c.reserveLog()
	case b == nil:
		return false
	case len(c.reached) < b.Reach().Count():
		c.reserveColumn(b.Reach().At(len(c.reached)))
	case c.watched < len(b.Visits()):
		c.root.search.table.Hold(b.Visits()[c.watched].Home)
		c.watched++
	case len(c.crowd) > 0:
		c.root.Owners().Reserve(c.crowd[len(c.crowd)-1])
		c.crowd = c.crowd[:len(c.crowd)-1]
	case b.RoomTree() != nil && !c.OnlyEdits() && c.crowded < len(c.reached):
		// An owner that is added or moves from now on reserves for itself, since the record is already expected.
		bounds := b.LocalBounds().Shift(b.Space().Origin(b.Square()))
		c.root.Owners().EachOver(c.reached[c.crowded].ID, bounds, func(owner int32) { c.crowd = append(c.crowd, owner) })
		c.crowded++
	default:
		return false
	}
	return true
}

func (c *Change) reserveColumn(id landblock.Square) {
	s := &c.root.search
	col := s.table.Hold(id)
	if col != c.home {
		col.Promise()
	}
	if c.New.RoomTree() != nil {
		s.owners.Expect(c.New)
		col.Expected = append(col.Expected, c.New)
	}
	c.reached = append(c.reached, col)
}

func (c *Change) unexpect(col *column.Column) {
	if c.New.RoomTree() != nil {
		i := slices.Index(col.Expected, c.New)
		col.Expected = slices.Delete(col.Expected, i, i+1)
	}
}

// Drop gives up a change and all that it reserved.
func (c *Change) Drop() {
	r, s := c.root, &c.root.search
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
	r.journal.open--
	s.table.Release(c.home)
	c.close()
}

func (c *Change) close() {
	c.root.unlist(c)
	c.root.changes.promised -= c.logged
	clear(c.reached)
	c.Old, c.New, c.home = nil, nil, nil
}

// Apply installs a change that is wholly reserved, and marks the owners that it disturbs. It does not allocate.
func (c *Change) Apply() {
	r, s, home := c.root, &c.root.search, c.home
	if r.changes.on && c.ReplacesAll() {
		r.changes.list = append(r.changes.list, Changed{Bounds: geom.EmptyBox(), Landblock: home.ID, Detail: c.New.Detail()})
	}
	if s.owners.Count() > 0 || r.changes.on {
		c.disturbOwners()
	}
	whole := home.Whole
	home.Install(c.New)
	if home.Whole != whole && s.countsAround() {
		s.table.CountAround(home)
	}
	home.Pending = nil
	r.views.note(&s.table, home)
	if c.Old != nil {
		c.uninstall()
	}
	if c.New != nil {
		c.install()
	} else {
		s.table.Release(home)
	}
	r.commits++
	r.hash += c.New.PlacedHash() - c.Old.PlacedHash()
	r.newVersion()
	r.journal.committed(s.space.OutID(home.ID), c.New)
	c.close()
}

// countsAround reports whether columns keep count of their whole neighbours.
func (s *Residency) countsAround() bool { return s.overhang > 0 && s.overhang < s.space.Size/2 }

func (c *Change) uninstall() {
	r, s, b, home := c.root, &c.root.search, c.Old, c.home
	for id := range b.Reach().All {
		col := s.table.Get(id)
		if col != home {
			col.RemoveGuest(b)
			r.views.note(&s.table, col)
		}
		s.table.Release(col)
	}
	for i := range b.Visits() {
		s.table.Release(s.table.Get(b.Visits()[i].Home))
	}
	s.table.Release(home)
	s.placed -= int(bit(b.HasPlacedLayers()))
	r.resident--
}

func (c *Change) install() {
	r, s, b := c.root, &c.root.search, c.New
	for _, col := range c.reached {
		if col != c.home {
			col.AddGuest(b)
			r.views.note(&s.table, col)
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
		s.include(square.Union(b.LocalBounds().Shift(s.space.Origin(b.Square()))))
	}
	s.placed += int(bit(b.HasPlacedLayers()))
	r.resident++
}

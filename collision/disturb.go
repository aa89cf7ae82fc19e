package collision

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// disturbOwners finds the owners through the columns that the change touches, and looks at no others. It logs where it looks.
func (c *Change) disturbOwners() {
	r, s, id := c.root, &c.root.search, c.home.ID
	origin := s.space.Origin(id)
	for _, box := range c.Ground {
		box.Min.Y, box.Max.Y = -math.MaxInt32, math.MaxInt32
		r.disturb(box.Shift(origin), shadow.ContentChanged|shadow.TerrainChanged)
	}
	if len(c.Edited) > 0 && (r.changes.on || r.hasOwners(c.Old.Reach()) || r.hasOwners(c.New.Reach())) {
		for _, box := range c.Edited {
			r.disturb(box.Shift(origin), shadow.ContentChanged)
		}
	}
	if !c.ReplacesAll() {
		c.disturbLayers(c.Old, c.New)
		c.disturbLayers(c.New, c.Old)
		if !slices.Equal(c.Old.Visits(), c.New.Visits()) {
			c.disturbVisited(c.Old.Visits(), c.New.Visits())
			c.disturbVisited(c.New.Visits(), c.Old.Visits())
		}
		return
	}
	r.disturb(s.square(id).Grow(s.overhang), shadow.ContentChanged)
	for _, p := range s.editBounds(id, new([1]landblock.Visit)).Parts {
		if p.Home == id { // owners in any column may be waiting for these
			r.disturb(p.Bounds.Grow(1), shadow.ContentChanged)
		}
	}
	for _, b := range [...]*landblock.Record{c.Old, c.New} {
		if b != nil && !b.LocalBounds().Empty() {
			r.disturb(b.LocalBounds().Shift(origin), shadow.ContentChanged)
		}
	}
	for watcher := range c.home.Watchers.All {
		if col := s.table.Get(watcher); col != nil && (col.OwnerTree != 0 || r.changes.on) && col.Record != nil {
			for _, v := range col.Record.Visits() {
				if v.Home == id {
					r.disturbVisit(watcher, &v)
				}
			}
		}
	}
}

// disturbLayers finds the owners in those placed layers of one record that another does not have.
func (c *Change) disturbLayers(b, other *landblock.Record) {
	space, layers := b.Space(), b.DataLayers()
	for i := range layers {
		l := &layers[i]
		if twin := other.DataLayer(l.Name); l.Placed() && (twin == nil || !twin.Same(l)) {
			c.root.disturb(space.InBox(l.Bounds).Shift(space.Origin(b.Square())), shadow.ContentChanged)
		}
	}
}

// disturbVisited finds the owners in space that is unknown with one list of visitors, and may not be with another.
func (c *Change) disturbVisited(visits, others []landblock.Visit) {
	s := &c.root.search
	for _, v := range visits {
		if !s.Whole(v.Home) && !slices.Contains(others, v) {
			c.root.disturbVisit(c.home.ID, &v)
		}
	}
}

// hasOwners reports whether any owner is in a record's reach.
func (r *Root) hasOwners(reach landblock.Rect) bool {
	for id := range reach.All {
		if r.search.table.Get(id).OwnerTree != 0 {
			return true
		}
	}
	return false
}

// disturbVisit finds the owners over a landblock that are in one of its visitors.
func (r *Root) disturbVisit(host landblock.Square, v *landblock.Visit) {
	box := v.Bounds.Shift(r.Space().Origin(host))
	r.changes.note(intersect(box, r.search.square(host)))
	r.Owners().Disturb(host, box, shadow.ContentChanged)
}

func (r *Root) disturb(box geom.Box, cause shadow.Cause) {
	if r.changes.note(box); r.Owners().Count() == 0 {
		return
	}
	for id := range r.Space().Under(box).All {
		r.Owners().Disturb(id, box, cause)
	}
}

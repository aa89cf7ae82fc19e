package destruction

import (
	"errors"
	"slices"

	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// A source knows nothing of added objects, rubble and craters. So the root is told where they are in each column, and
// answers unknown there while they are absent.

// heap is the rubble of one landblock, as far as it lies in some column.
type heap struct {
	home   landblock.ID
	bounds geom.Box
}

// spread brings the heaps of some landblocks up to date with their rubble. It returns the landblocks, in order, with
// the others that this changes.
func (s *System) spread(in *scenery, homes []landblock.ID) []landblock.ID {
	homes = sortedIDs(homes)
	changed := slices.Clone(homes)
	for _, home := range homes {
		mine := func(h heap) bool { return h.home == home }
		now, columns := s.heapsOf(in, home), []landblock.ID{home}
		own := in.heaps.get(placeOf(home))
		if i := slices.IndexFunc(own, mine); i >= 0 {
			columns = slices.AppendSeq(columns, under(s.grid, own[i].bounds))
		}
		if all, ok := now[home]; ok {
			columns = slices.AppendSeq(columns, under(s.grid, all))
		}
		for _, id := range sortedIDs(columns) {
			was := in.heaps.get(placeOf(id))
			heaps := slices.DeleteFunc(slices.Clone(was), mine)
			if bounds, ok := now[id]; ok {
				heaps = append(heaps, heap{home, bounds})
				slices.SortFunc(heaps, func(a, b heap) int { return compareIDs(a.home, b.home) })
			}
			if !slices.Equal(was, heaps) {
				in.heaps.set(placeOf(id), heaps, len(heaps) > 0)
				changed = append(changed, id)
			}
		}
	}
	return sortedIDs(changed)
}

// heapsOf returns the bounds of a landblock's rubble in each column that it reaches. Its own has those of it all.
func (s *System) heapsOf(in *scenery, home landblock.ID) map[landblock.ID]geom.Box {
	heaps := map[landblock.ID]geom.Box{}
	include := func(id landblock.ID, box geom.Box) {
		if was, ok := heaps[id]; ok {
			box = box.Union(was)
		}
		heaps[id] = box
	}
	for _, l := range in.site(placeOf(home)).rubble {
		if s.holds(l.bounds) {
			include(home, l.bounds)
			for id := range under(s.grid, l.bounds) {
				include(id, l.bounds)
			}
		}
	}
	return heaps
}

// declare tells the root what the scenery that is shown has in some columns.
func (s *System) declare(columns []landblock.ID) (err error) {
	in := s.shown.Load()
	for _, id := range columns {
		u := collision.EditBounds{ID: s.space.InID(id)}
		include := func(from landblock.ID, bounds geom.Box) {
			v := landblock.Visit{Home: s.space.InID(from), Bounds: s.space.InBox(bounds)}
			if i := slices.IndexFunc(u.Parts, func(p landblock.Visit) bool { return p.Home == v.Home }); i >= 0 {
				u.Parts[i].Bounds = u.Parts[i].Bounds.Union(v.Bounds)
			} else {
				u.Parts = append(u.Parts, v)
			}
		}
		for _, o := range in.over.get(placeOf(id)) {
			include(o.home, o.bounds)
		}
		for _, h := range in.heaps.get(placeOf(id)) {
			include(h.home, h.bounds)
		}
		for _, c := range in.site(placeOf(id)).craters {
			if c.Depth > 0 {
				u.Sunk += c.Most()
			} else {
				u.Raised += c.Most()
			}
		}
		err = errors.Join(err, s.world.Root().SetEditBounds(u))
	}
	return err
}

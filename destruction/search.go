package destruction

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// candidate is an object that may not have been built yet.
type candidate struct {
	bounds geom.Box
	object *object
	record *landblock.Record
	mark   *landblock.Destructible
}

// within returns the objects whose bounds meet a box.
func (j *job) within(box geom.Box) (found []*target) {
	overhang := j.system.world.Physics().Table().Search.Overhang()
	var homes []landblock.ID
	for id := range under(j.system.grid, box.Grow(overhang)) {
		homes = append(homes, id)
		visits := j.visits.Get(placeOf(id)).Visits()
		if record := j.view.Record(id); record != nil {
			visits = slices.Concat(visits, record.Visits())
		}
		for _, v := range visits {
			homes = append(homes, j.system.space.OutID(v.Home))
		}
	}
	for _, id := range sortedIDs(homes) {
		for _, c := range j.candidates(id) {
			if c.bounds.Overlaps(box) {
				if t := j.open(c); t != nil && !slices.Contains(found, t) {
					found = append(found, t)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b *target) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

func (j *job) candidates(id landblock.ID) []*candidate {
	all, ok := j.nearby[id]
	if ok {
		return all
	}
	for _, o := range j.homes.Get(placeOf(id)).All {
		all = append(all, &candidate{bounds: o.bounds, object: o})
	}
	if record := j.view.Record(id); record != nil {
		marks := record.Base().Destructibles()
		for i := range marks {
			if static, ok := record.StaticUnder(systemName, marks[i].Key); ok {
				frame := shape.Place(static.Shape.Kind(), j.system.grid.Origin(id).Add(static.Position), static.Rotation, static.Scale, false)
				all = append(all, &candidate{bounds: static.Shape.BoundsIn(&frame).Grow(2 * shape.Slack), record: record, mark: &marks[i]})
			}
		}
	}
	j.nearby[id] = all
	return all
}

// open returns nil for a marked static that cannot break, and for an object whose damage cannot be read.
func (j *job) open(c *candidate) *target {
	if c.object == nil {
		var err error
		if c.object, err = j.system.marked(c.record, c.mark); err != nil {
			j.out.unbreakable = err
			return nil
		}
	}
	o := c.object
	t := j.targets[o.ID]
	if t == nil {
		if !j.read(j.openWound(j.system.open, o.ID)) {
			return nil
		}
		t = &target{object: o, left: o.Model.voxels(j.wounds.Get(o.ID)), foreign: j.gate.Check(o.home) != nil}
		j.targets[o.ID], j.opened = t, append(j.opened, t)
	}
	if t.hash != o.hash {
		j.out.unbreakable = fmt.Errorf("two objects have the id %d", o.ID)
		return nil
	}
	return t
}

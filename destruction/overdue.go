package destruction

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// catchUp works out what has been undermined, and what has waited for the landblocks that have arrived.
func (j *job) catchUp() {
	for _, box := range j.work.Shaken {
		j.shake(box, func(*target) bool { return true })
	}
	for i := range j.work.Overdue {
		d := &j.work.Overdue[i]
		record := j.view.Record(d.Home)
		for _, b := range d.Blasts {
			j.carveLate(record, b)
		}
		j.dropUnborne(j.shakeUndermined(record, d))
	}
}

// carveLate carves the marked statics of a landblock, and of those that reach into it.
func (j *job) carveLate(record *landblock.Record, b lateBlast) {
	missed := func(t *target) bool {
		home := record.Space().InID(t.home)
		near := home == record.Square() || slices.ContainsFunc(record.Visits(), func(v landblock.Visit) bool { return v.Home == home })
		return !near || j.objects.Get(t.ID) != nil || slices.Contains(b.Spared, t.ID)
	}
	j.carveOf(slices.DeleteFunc(j.within(j.system.reachOf(b)), missed), &strike{Blast: Blast{Position: b.Position, Radius: b.Radius}})
}

// shake has support worked out for the chosen objects beside a box.
func (j *job) shake(box geom.Box, chosen func(*target) bool) {
	for _, t := range j.within(box.Grow(voxel.Gap)) {
		if chosen(t) {
			t.shaken, t.urgent = true, true
		}
	}
}

// shakeUndermined has support worked out for the objects that may have lost theirs. It returns where rubble may have.
func (j *job) shakeUndermined(record *landblock.Record, d *deferred) (voids []geom.Box) {
	for _, box := range d.Voids {
		j.shake(box, func(*target) bool { return true })
		voids = append(voids, box)
	}
	for _, key := range d.Keys {
		if box, ok := boundsOf(record.Base(), key); ok {
			j.shake(box, func(t *target) bool { return t.ID != ID(key) })
			voids, j.work.Removed = append(voids, box), withBoxes(j.work.Removed, box)
		}
	}
	for _, each := range d.Sculpted {
		ground := each.before(record)
		j.shake(ground.bounds(), func(t *target) bool { return ground.sankUnder(t.bounds, record) })
		voids, j.work.Removed = append(voids, ground.bounds()), ground.appendUnder(slices.Clip(j.work.Removed), ground.bounds())
	}
	if d.Bed != (geom.Box{}) {
		voids = append(voids, d.Bed)
	}
	if !d.Patched {
		return voids
	}
	// What has a wound was held up when it got that.
	for _, c := range j.candidates(d.Home) {
		if id := c.id(); j.wounds.Get(id) != nil || slices.Contains(d.Resting, id) {
			j.shake(c.bounds, func(t *target) bool { return t.ID == id })
		}
	}
	if rubble := j.site(placeOf(d.Home)).bounds; !rubble.Empty() {
		voids = append(voids, rubble)
	}
	return voids
}

func (c *candidate) id() ID {
	if c.mark != nil {
		return ID(c.mark.Key)
	}
	return c.object.ID
}

// dropUnborne thaws the rubble in some boxes that lies on nothing. Other rubble there may have come since they were emptied.
func (j *job) dropUnborne(voids []geom.Box) {
	up, hits := j.system.grid.Point(0, 0, 1), make([]collision.Answer, 32)
	for _, l := range j.rubbleAround(voids) {
		if !slices.ContainsFunc(voids, l.bounds.Grow(voxel.Gap).Overlaps) {
			continue
		}
		lowered := collision.Probe{Shape: l.shape, Position: l.Position.AddScaled(up, -voxel.Gap), Rotation: l.Rotation}
		touched := j.view.OverlapAll(lowered, collision.Filter{Only: collision.Fixed}, hits)
		bears := func(hit collision.Answer) bool {
			return hit.Thing.Key != rubbleKey(l.ID) && hit.Normal.Dot(up) >= leastBearing
		}
		if !slices.ContainsFunc(touched.Hits, bears) && j.view.Searcher().Known(j.system.space.InBox(l.bounds), collision.Fixed) {
			j.emptied = append(j.emptied, l.bounds)
		}
	}
}

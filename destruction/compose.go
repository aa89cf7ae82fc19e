package destruction

import (
	"cmp"
	"context"
	"slices"

	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
)

// overlay is some scenery, as the streamer applies it.
type overlay struct {
	system  *System
	scenery *scenery
}

// composed is what one landblock's edits were worked out from, so that the next cost only what has changed since.
type composed struct {
	// base is the hash of the record without edits, and under that of the edits which come before damage.
	base, under uint64
	objects     persist.Map[ID, *object]
	wounds      persist.Map[ID, *wound]
	// site is whole.
	site *site
	// standing has the statics of each wounded object, and marked the ids of the source's marked statics that have a wound.
	standing persist.Map[ID, *standing]
	marked   persist.Map[ID, bool]
	// bytes is that of the shapes that were made for it.
	bytes int
}

// composedIn returns nil for a record that has no edits from this package.
func composedIn(record *landblock.Record) *composed {
	c, _ := record.Edits(systemName).Memo().(*composed)
	return c
}

// standing is the keys that an object's edits have, when it has some hash.
type standing struct {
	hash uint64
	// wound is whole, and so stays in memory.
	wound *wound
	keys  []landblock.Key
	bytes int
}

// composer takes one landblock's edits from some scenery to another.
type composer struct {
	overlay
	composed
	record *landblock.Record
	edits  *landblock.Edits
	ctx    context.Context //nolint:containedctx // a composer lasts for one call
	unread firstError
}

// Fetch implements streamer.StoredOverlay.
func (o overlay) Fetch(ctx context.Context, id landblock.ID, detail landblock.Detail, content *landblock.Content) (any, error) {
	d, at := o.scenery.damage, placeOf(id)
	if d.records == nil || detail != landblock.Near && d.site(at).ground == 0 {
		return nil, nil //nolint:nilnil // there is nothing to hold
	}
	err := d.openSite(ctx, at)
	if detail == landblock.Near {
		for id := range o.scenery.homes.Get(at).All {
			err = cmp.Or(err, d.openWound(ctx, id))
		}
		for _, mark := range content.Destructibles {
			err = cmp.Or(err, d.openWound(ctx, ID(mark.Key)))
		}
	}
	return [...]any{d.wounds, d.sites}, err
}

// Edits implements streamer.Overlay.
func (o overlay) Edits(ctx context.Context, record *landblock.Record, was *landblock.Edits) (*landblock.Edits, error) {
	c := composer{overlay: o, record: record, ctx: ctx, composed: composed{base: record.Base().Hash(), site: noSite}}
	if last, ok := was.Memo().(*composed); ok && last.base == c.base {
		c.composed, c.edits = *last, was
	}
	at, near, site := placeOf(record.ID()), record.Detail() == landblock.Near, c.site
	if outline := o.scenery.site(at); outline.ground != site.ground || near && outline.hash != site.hash {
		var err error
		if site, err = o.scenery.readSite(ctx, at); err != nil {
			return nil, err
		}
	}
	c.dig(site)
	c.edits = c.edits.WithVisits(o.scenery.visits.Get(at).Visits())
	if near {
		c.heap(site)
		c.furnish(o.scenery.homes.Get(at))
	}
	if c.site = site; c.edits == was || c.unread.error != nil {
		return was, c.unread.error
	}
	return c.edits.WithMemo(new(c.composed), c.bytes), nil
}

func (c *composer) dig(now *site) {
	if now.ground == c.site.ground || c.record.Heightfield().Side() == 0 {
		return
	}
	kept := sharedCraters(c.site, now)
	if kept < len(c.site.craters) {
		c.edits, kept = c.edits.WithoutTerrain(), 0
	}
	sculptor := c.edits.Sculpt(c.system.space)
	for _, each := range now.craters[kept:] {
		each.Sculpt(sculptor, c.system.grid, c.record.ID())
	}
	c.edits = sculptor.Edits()
}

// put adds a static, or with no shape takes one away. Objects and rubble were checked when they were made, so none is
// refused.
func (c *composer) put(static landblock.Static) {
	c.edits, _ = c.edits.With(c.system.space, landblock.StaticEdit{Static: static})
}

func (c *composer) heap(now *site) {
	if now.hash-now.ground == c.site.hash-c.site.ground {
		return
	}
	gone, added := now.rubbleSince(c.site)
	for _, l := range gone {
		c.edits, c.bytes = c.edits.Without(rubbleKey(l.ID)), c.bytes-l.shape.Bytes()
	}
	origin := c.system.grid.Origin(c.record.ID())
	for _, l := range added {
		c.put(landblock.Static{Key: rubbleKey(l.ID), Shape: l.shape, Position: l.Position.Sub(origin), Rotation: l.Rotation, Surface: l.Surface})
		c.bytes += l.shape.Bytes()
	}
}

// furnish brings up to date the objects that have been added or removed, wounded or healed, or edited by the game.
func (c *composer) furnish(objects persist.Map[ID, *object]) {
	objectsWere, woundsWere, marks := c.objects, c.wounds, c.record.Base().Destructibles()
	c.objects, c.wounds = objects, c.scenery.wounds
	objects.Since(objectsWere, func(id ID, _, _ *object) { c.refresh(id) })
	if woundsWere.Len() == 0 && c.wounds.Len() > len(marks)+objects.Len() {
		// The world has more wounds than this landblock has objects.
		for id := range objects.All {
			c.refresh(id)
		}
		for i := range marks {
			c.refresh(ID(marks[i].Key))
		}
	} else {
		c.wounds.Since(woundsWere, func(id ID, _, _ *wound) { c.refresh(id) })
	}
	var under uint64
	for _, o := range c.record.Overlays() {
		if o.Name < systemName {
			under += o.Edits.Hash()
		}
	}
	if under != c.under {
		c.under = under
		for id := range c.marked.All {
			c.refresh(id)
		}
	}
}

// refresh puts in the statics of the object with an id, if it is in this landblock. A marked static stays as the source
// has it until it is wounded.
func (c *composer) refresh(id ID) {
	o, w := c.objects.Get(id), c.wounds.Get(id)
	mark := c.record.Base().Destructible(landblock.Key(id))
	if c.marked.Set(id, o == nil && mark != nil && w != nil); c.marked.Get(id) {
		if o, _ = c.system.marked(c.record, mark); o != nil && !w.fits(o.Model) {
			o = nil
		}
	}
	// An intact object is one static, whose key follows from its id.
	if o != nil && !w.fits(o.Model) {
		c.put(c.intactStatic(o))
		o = nil
	} else {
		c.edits = c.edits.Without(chunkKey(id, intactChunk))
	}
	was := c.standing.Get(id)
	if was == nil && o == nil || was != nil && o != nil && was.hash == o.hash+w.mark() {
		return
	}
	var now *standing
	if o != nil {
		whole, err := c.scenery.readWound(c.ctx, id)
		if c.unread.note(err); err != nil {
			return
		}
		now = c.stand(o, whole)
	}
	if c.standing.Set(id, now); was == nil {
		return
	}
	c.bytes -= was.bytes
	for _, key := range was.keys {
		if now == nil || !now.has(key) {
			c.edits = c.edits.Without(key)
		}
	}
}

func (s *standing) has(key landblock.Key) bool {
	_, ok := slices.BinarySearch(s.keys, key)
	return ok
}

func (c *composer) stand(o *object, w *wound) *standing {
	now, statics := &standing{hash: o.hash + w.mark(), wound: w}, c.system.statics(o, w)
	if c.marked.Get(o.ID) {
		statics = append(statics, landblock.Static{Key: landblock.Key(o.ID)})
	}
	for _, static := range statics {
		c.put(static)
		if now.keys = append(now.keys, static.Key); static.Shape != nil && static.Shape != cube {
			now.bytes += static.Shape.Bytes()
		}
	}
	slices.Sort(now.keys)
	c.bytes += now.bytes
	return now
}

func (c *composer) intactStatic(o *object) landblock.Static {
	p := &o.Model.intact
	return landblock.Static{
		Key: chunkKey(o.ID, intactChunk), Shape: p.Shape, Position: o.frame.Point(p.Position).Sub(c.system.grid.Origin(o.home)),
		Rotation: o.Rotation.Unit().Mul(p.Rotation.Unit()), Scale: p.Scale, Surface: o.Surface,
	}
}

// statics returns those of a wounded object.
func (s *System) statics(o *object, w *wound) (statics []landblock.Static) {
	origin, rotation := s.grid.Origin(o.home), o.Rotation.Unit()
	for _, section := range s.meshes.of(o, w).sections {
		for _, each := range section.colliders {
			statics = append(statics, landblock.Static{
				Key: chunkKey(o.ID, each.chunk), Shape: each.shape, Position: o.frame.Point(each.position).Sub(origin),
				Rotation: rotation.Mul(each.rotation), Scale: each.scale, Surface: o.Surface,
			})
		}
	}
	return statics
}

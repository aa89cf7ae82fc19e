package destruction

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// stamp is a hash of all that the scenery changes in a landblock, or 0 if that is nothing.
func (in *scenery) stamp(base *landblock.Record) uint64 {
	id := base.ID()
	site := in.site(placeOf(id))
	sum := site.ground
	if base.Detail() == landblock.Near {
		sum = site.hash
	}
	for _, o := range in.over.get(placeOf(id)) {
		if o.home != id {
			sum += o.hash
		} else if base.Detail() == landblock.Near {
			sum += o.hash + in.wounds.get(o.ID).mark()
		}
	}
	for _, h := range in.heaps.get(placeOf(id)) {
		if h.home != id {
			sum += rng.Hash(uint64(placeOf(h.home)), hashPose(h.bounds.Min, geom.Quat{}), hashPose(h.bounds.Max, geom.Quat{}))
		}
	}
	for i := 0; i < len(base.Destructibles()) && in.wounds.len() > 0; i++ {
		sum += in.wounds.get(ID(base.Destructibles()[i].Key)).mark()
	}
	if sum == 0 {
		return 0
	}
	return rng.Hash(sum, base.Hash()) | 1
}

// overlay is some scenery, as the streamer applies it.
type overlay struct {
	system  *System
	scenery *scenery
}

func (o overlay) Stamp(base *landblock.Record) uint64 { return o.scenery.stamp(base) }

func (o overlay) Apply(base *landblock.Record, content *landblock.Content) {
	s, in, id := o.system, o.scenery, base.ID()
	if craters := in.site(placeOf(id)).craters; craters != nil && content.Terrain != nil {
		content.Terrain = crater.Apply(s.grid, id, content.Terrain, craters)
	}
	visit := func(home landblock.ID, bounds geom.Box) {
		if home != id {
			content.Visitors = append(content.Visitors, landblock.Visitor{Home: home, Bounds: bounds.Shift(s.grid.Origin(id).Neg())})
		}
	}
	for _, o := range in.over.get(placeOf(id)) {
		visit(o.home, o.bounds)
	}
	for _, h := range in.heaps.get(placeOf(id)) {
		visit(h.home, h.bounds)
	}
	if base.Detail() == landblock.Near {
		s.furnish(in, base, content)
	}
}

// furnish adds the objects and the rubble of a landblock to its content, and takes out the marked statics that are
// damaged.
func (s *System) furnish(in *scenery, base *landblock.Record, content *landblock.Content) {
	id := base.ID()
	origin := s.grid.Origin(id)
	var added []landblock.Static
	replaced := map[landblock.Key]bool{}
	for i := range base.Destructibles() {
		mark := &base.Destructibles()[i]
		if w := in.wounds.get(ID(mark.Key)); w != nil {
			if o, _ := s.marked(base, mark); o != nil && w.fits(o.Model) {
				added, replaced[landblock.Key(mark.Key)] = s.appendStatics(added, o, w), true
			}
		}
	}
	for _, o := range in.over.get(placeOf(id)) {
		if o.home == id {
			added = s.appendStatics(added, o, in.wounds.get(o.ID))
		}
	}
	for _, l := range in.site(placeOf(id)).rubble {
		added = append(added, landblock.Static{Key: rubbleKey(l.ID), Shape: l.shape, Position: l.Position.Sub(origin), Rotation: l.Rotation, Surface: l.Surface})
	}
	for _, static := range added {
		if base.FindPart(static.Key) != nil { // the game copied it from a record that was composed
			replaced[static.Key] = true
		}
	}
	content.Statics = append(added, slices.DeleteFunc(content.Statics, func(static landblock.Static) bool { return replaced[static.Key] })...)
	content.Destructibles = slices.DeleteFunc(content.Destructibles, func(mark landblock.Destructible) bool { return replaced[mark.Key] })
}

func (s *System) appendStatics(statics []landblock.Static, o *object, w *wound) []landblock.Static {
	origin, rotation := s.grid.Origin(o.home), o.Rotation.Unit()
	if !w.fits(o.Model) {
		p := &o.Model.intact
		return append(statics, landblock.Static{
			Key: chunkKey(o.ID, intactChunk), Shape: p.Shape, Position: o.frame.Point(p.Position).Sub(origin),
			Rotation: rotation.Mul(p.Rotation.Unit()), Scale: p.Scale, Surface: o.Surface,
		})
	}
	sections, count := s.meshes.of(o, w).sections, 0
	for _, section := range sections {
		count += len(section.colliders)
	}
	if count > cap(statics)-len(statics) {
		statics = slices.Grow(statics, count+len(statics))
	}
	for _, section := range sections {
		for _, c := range section.colliders {
			statics = append(statics, landblock.Static{
				Key: chunkKey(o.ID, c.chunk), Shape: c.shape, Position: o.frame.Point(c.position).Sub(origin),
				Rotation: rotation.Mul(c.rotation), Scale: c.scale, Surface: o.Surface,
			})
		}
	}
	return statics
}

// show makes some scenery the world's, and commits as one the landblocks that it changes, which must be among ids.
// prepared has records that may already be composed for it.
func (s *System) show(next *scenery, ids []landblock.ID, prepared []*landblock.Record) error {
	ids = s.spread(next, ids)
	if err := s.world.Streamer().SetOverlay(systemName, overlay{s, next}, ids, prepared); err != nil {
		return err
	}
	s.shown.Store(next)
	return s.declare(ids)
}

// showEverywhere is show for a change to any damage, and to the objects of some landblocks.
func (s *System) showEverywhere(next *scenery, ids ...landblock.ID) error {
	differences(s.shown.Load().sites, next.sites, func(at place, _, _ *site) { ids = append(ids, at.id()) })
	was := s.shown.Load().wounds
	differences(was, next.wounds, func(id ID, _, _ *wound) {
		if o := next.objects.get(id); o != nil {
			ids = append(ids, o.home)
		}
	})
	changed := func(mark landblock.Destructible) bool { return was.get(ID(mark.Key)) != next.wounds.get(ID(mark.Key)) }
	for record := range s.world.Root().Records() {
		if slices.ContainsFunc(record.Base().Destructibles(), changed) {
			ids = append(ids, record.ID())
		}
	}
	return s.show(next, ids, nil)
}

func compareIDs(a, b landblock.ID) int { return cmp.Compare(placeOf(a), placeOf(b)) }

// sortedIDs sorts ids in place, and drops those that repeat.
func sortedIDs(ids []landblock.ID) []landblock.ID {
	slices.SortFunc(ids, compareIDs)
	return slices.Compact(ids)
}

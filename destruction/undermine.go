package destruction

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// listener finds what edits and new content take from under objects and rubble. It is a streamer.Listener.
type listener struct {
	*System
	// These are scratch space.
	diff landblock.Diff
	lost []landblock.Key
}

// Committed implements streamer.Listener.
func (l *listener) Committed(was, now *landblock.Record) {
	switch wasWhole, whole := was.Detail() == landblock.Near, now.Detail() == landblock.Near; {
	case l.closed:
	case wasWhole && whole:
		l.replaced(was, now)
	case wasWhole:
		l.departed(was)
	case whole:
		l.arrived(now)
	}
}

func (l *listener) replaced(was, now *landblock.Record) {
	l.noteVersion(now)
	// A batch has already looked at what its own damage undermines, unless it was another server's.
	if onlyDamageDiffers(was, now) && l.gate().Check(now.ID()) == nil {
		return
	}
	l.lost = l.diff.AppendLost(l.lost[:0], was, now)
	for _, key := range l.lost {
		if box, ok := boundsOf(was, key); ok {
			if shook := l.undermine(box, func(p *standingPart) bool { return p.object != objectKey(key) }); shook {
				l.work.Removed = append(l.work.Removed, box)
			}
		} else if key == landblock.TerrainKey {
			l.resculpted(was, now)
		}
	}
	if was.Base() != now.Base() || now.MarksChanged(was.Edits(""), now.Edits("")) {
		l.noteOutdatedMarks(now)
	}
}

func onlyDamageDiffers(was, now *landblock.Record) bool {
	differs := func(o landblock.Overlaid) bool {
		return o.Name != systemName && was.Edits(o.Name).Hash() != now.Edits(o.Name).Hash()
	}
	return was.Base().Hash() == now.Base().Hash() && !slices.ContainsFunc(was.Overlays(), differs) && !slices.ContainsFunc(now.Overlays(), differs)
}

func (s *System) resculpted(was, now *landblock.Record) {
	areas := []geom.Box{wholeArea(s.space)}
	if was.Base() == now.Base() {
		areas = now.AppendResculpted(areas[:0], was)
	}
	for _, area := range areas {
		ground := groundOf(was, area)
		if shook := s.undermine(ground.bounds(), func(p *standingPart) bool { return ground.sankUnder(p.bounds, now) }); shook {
			s.work.Removed = ground.appendUnder(s.work.Removed, ground.bounds())
		}
	}
}

// boundsOf returns a box of the world around the part with a key.
func boundsOf(record *landblock.Record, key landblock.Key) (geom.Box, bool) {
	p, space := record.FindPart(key), record.Space()
	if p == nil {
		return geom.Box{}, false
	}
	return space.OutBox(p.Bounds().Shift(space.Origin(record.Square()))), true
}

// standingPart is a static that needs support: rubble, or all or part of an object.
type standingPart struct {
	home   landblock.ID
	key    landblock.Key
	object landblock.Key
	bounds geom.Box
	rubble bool
}

// objectKey is the same for all the statics of one object, and for the marked static that it was.
func objectKey(key landblock.Key) landblock.Key {
	if key>>keyShift != standingKeys {
		key = chunkKey(ID(key), 0)
	}
	return key >> chunkBits
}

// undermine has the next batch look at the chosen parts beside a box, from which something has gone. It reports whether
// any is of an object.
func (s *System) undermine(void geom.Box, chosen func(*standingPart) bool) bool {
	s.deferVoid(void)
	if void = void.Grow(voxel.Gap); s.batch != nil { // it has the land as it was, and may lay rubble there
		s.doubtRubble(s.grid.At(void.Centre()), void)
	}
	var last landblock.Key
	for _, p := range s.partsIn(void) {
		switch box := common(p.bounds, void); {
		case !chosen(&p):
		case s.gate().Check(p.home) != nil:
			s.addVoid(p.home, box)
		case p.rubble:
			s.work.Unheaped = append(s.work.Unheaped, box)
		case p.object != last: // one box is enough for the whole object
			s.work.Shaken, last = append(s.work.Shaken, box), p.object
		}
	}
	return last != 0
}

// partsIn returns those that are resident and whose bounds meet a box, in order.
func (s *System) partsIn(box geom.Box) (found []standingPart) {
	inner := s.space.InBox(box)
	s.search().EachRecord(s.space.Under(inner), func(record *landblock.Record) {
		if record.Edits(systemName) == nil && len(record.Base().Destructibles()) == 0 {
			return
		}
		origin := s.space.Origin(record.Square())
		record.EachPartIn(inner.Shift(origin.Neg()), func(p landblock.Part) {
			if added := madeHere(record, p.Key); added || record.Base().Destructible(p.Key) != nil {
				bounds := s.space.OutBox(p.Bounds().Shift(origin))
				found = append(found, standingPart{record.ID(), p.Key, objectKey(p.Key), bounds, added && p.Key>>keyShift == rubbleKeys})
			}
		})
	})
	slices.SortFunc(found, func(a, b standingPart) int { return cmp.Or(compareIDs(a.home, b.home), cmp.Compare(a.key, b.key)) })
	return found
}

// EditedAbsent implements streamer.Listener.
func (l *listener) EditedAbsent(id landblock.ID, wasSet, nowSet edit.Set) {
	before, after := wasSet.Outline(id), nowSet.Outline(id)
	if l.closed || l.gate().Check(id) != nil || before.Parts == after.Parts && before.Terrain == after.Terrain {
		return
	}
	origin, d := l.space.Origin(l.space.InID(id)), l.backlog.of(id)
	was, unread := wasSet.Read(wasSet.NoWait(), id)
	now, nowUnread := nowSet.Read(nowSet.NoWait(), id)
	var voids []geom.Box
	keys, area := now.Differences(l.space, was)
	if cmp.Or(unread, nowUnread) != nil { // so any of what there was may have gone
		voids, area = append(voids, before.Bounds), wholeArea(l.space)
	}
	var ofSource []landblock.Key
	for _, key := range keys {
		if _, box, had := was.Static(l.space, key); had {
			voids = append(voids, box)
		} else if put, _, _ := now.Static(l.space, key); !put.Added {
			ofSource = append(ofSource, key)
		}
	}
	if d.Keys = union(d.Keys, ofSource); before.Terrain != after.Terrain && !area.Empty() {
		d.addSculpting(sculpting{area, before.Raised + l.shown.Load().site(placeOf(id)).raised, before.Levelled})
	}
	l.backlog.set(d)
	for _, box := range voids {
		if !box.Empty() {
			l.undermine(l.space.OutBox(box.Shift(origin)), func(*standingPart) bool { return true })
		}
	}
}

// arrived is for a landblock that has become resident, or that was when the damage was loaded.
func (s *System) arrived(record *landblock.Record) {
	if d := s.backlog.of(record.ID()); d.Version != 0 {
		if d.Patched = d.Patched || d.Version != record.Base().Hash(); !d.Patched {
			d.Resting = nil
		}
		s.backlog.set(d)
	}
	s.noteVersion(record)
	s.noteOutdatedMarks(record)
	s.call(record.ID())
}

// noteVersion remembers the content of a resident landblock that has rubble, since the source may be patched before that is next loaded.
func (s *System) noteVersion(record *landblock.Record) {
	var version uint64
	if c := composedIn(record); c != nil && (!c.site.bounds.Empty() || c.standing.Len() > 0) {
		version = record.Base().Hash()
	}
	if d := s.backlog.of(record.ID()); d.Version != version {
		d.Version = version
		s.backlog.set(d)
	}
}

// departed remembers which of a landblock's added objects are not in the air, in case it comes back with other content.
func (s *System) departed(record *landblock.Record) {
	c := composedIn(record)
	if c == nil {
		return
	}
	var resting []ID
	origin, ground := s.space.Origin(record.Square()), groundOf(record, wholeArea(s.space))
	for id, o := range c.objects.All {
		rests := ground.sankUnder(o.bounds, nil)
		if !rests {
			record.EachPartIn(s.space.InBox(o.bounds).Shift(origin.Neg()).Grow(voxel.Gap), func(p landblock.Part) { rests = rests || !madeHere(record, p.Key) })
		}
		if rests {
			resting = append(resting, id)
		}
	}
	if d := s.backlog.of(record.ID()); resting != nil {
		d.Version, d.Resting = record.Base().Hash(), union(d.Resting, resting)
		s.backlog.set(d)
	}
}

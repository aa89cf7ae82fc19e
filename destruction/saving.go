package destruction

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// In a store, the damage is a record for each site, whose id is its place; one for each object that has a wound, by its id; and one,
// with the id 0, for all that was under way but the backlog, which underway.go describes. Each is a part, in the envelope of an overlay's file. Each site, and each object that has
// lost anything, also has the record of its outline, which page.go describes. A system reads only those when it is attached.
const (
	siteKind, siteOutlineKind    store.Kind = "terrane.land.site", "terrane.land.site.outline"
	objectKind, woundOutlineKind store.Kind = "terrane.land.wound", "terrane.land.wound.outline"
	underWayKind                 store.Kind = "terrane.land.blasts"
)

// part is one record. Its delta is from no damage, and names no hashes.
type part struct {
	Delta  delta   `wire:"Delta"`
	Work   work    `wire:"Work"`
	Doubts []doubt `wire:"Doubts"`
}

func (p *part) change(kind store.Kind, id uint64, home landblock.ID, empty bool) store.Change {
	c := store.Change{Record: store.Record{Kind: kind, ID: id, Home: home}, Delete: empty}
	if !empty {
		c.Data = seal(p)
	}
	return c
}

// saved is what the world's records have. It goes back with them in a restore.
type saved struct {
	damage   damage
	backlog  backlog
	underWay bool
	// unfinished has, in a shared store, the pieces and strains that went into the backlog of each landblock that was held.
	unfinished []deferred
	// outlines is the damage of the last save that the system has let go of. outlining is nil unless there has been a later one, and
	// gets the outlines of that once it has been encoded.
	outlines  damage
	outlining *atomic.Pointer[damage]
}

// noteSaved notes the damage that a save has. It returns what to call when that has been encoded.
func (s *System) noteSaved(now damage) (encoded func()) {
	base, outlining := s.saved.outlines, new(atomic.Pointer[damage])
	s.saved.damage, s.saved.outlining = now, outlining
	return func() { outlining.Store(new(now.outlined(&base))) }
}

// pageOut lets go of the damage that the last save has encoded. That changes only where it is read from. There must be no batch.
func (s *System) pageOut() {
	if s.saved.outlining == nil || s.saved.outlining.Load() == nil {
		return
	}
	outlines, next := *s.saved.outlining.Load(), *s.shown.Load()
	outlines.records = s.world.Saver().View()
	now := next.damage
	next.wounds, next.sites, next.records = outlines.wounds, outlines.sites, outlines.records
	now.wounds.Since(s.saved.damage.wounds, func(id ID, _, w *wound) { next.wounds.Set(id, w) })
	now.sites.Since(s.saved.damage.sites, func(at place, _, site *site) { next.sites.Set(at, site) })
	s.saved.damage, s.saved.outlines, s.saved.outlining = outlines, outlines, nil
	if s.drawn == now.wounds {
		s.drawn = next.wounds
	}
	s.shown.Store(&next)
	s.world.Streamer().RestoreOverlay(systemName, overlay{s, &next})
}

// moving is a piece at the moment of a save.
type moving struct {
	lump   *lump
	motion physics.Motion
	gone   bool
}

// cut copies the pieces that are bodies and the work that is not yet published. The damage itself is immutable.
func (s *System) cut() store.Share {
	if s.isShared() {
		return s.cutShared()
	}
	now, was := s.shown.Load().damage, s.saved
	pieces := make([]moving, len(s.pieces))
	for i := range s.pieces {
		motion, err := s.body(&s.pieces[i]).Motion()
		pieces[i] = moving{s.pieces[i].Lump, motion, err != nil}
	}
	waiting := s.underWay()
	underWay := part{Work: waiting.work, Doubts: waiting.doubts}
	busy := len(pieces)+len(s.doubts) > 0 || !underWay.Work.empty()
	s.saved.underWay, s.saved.backlog = busy, waiting.backlog
	encoded := s.noteSaved(now)
	return func() []store.Change {
		defer encoded()
		changes := append(now.siteChanges(&was.damage), waiting.backlog.changes(&was.backlog)...)
		for _, id := range now.objectsSince(&was.damage) {
			changes = now.appendObject(changes, &was.damage, id, store.Nowhere, false)
		}
		for _, p := range pieces {
			if p.gone {
				underWay.Delta.Dust = append(underWay.Delta.Dust, dust{p.lump.Object, p.lump.Volume})
			} else {
				underWay.Delta.Loose = append(underWay.Delta.Loose, loose{p.lump.moved(p.motion.Pose), p.motion.Velocity, p.motion.Spin})
			}
		}
		if busy || was.underWay {
			changes = append(changes, underWay.change(underWayKind, 0, store.Nowhere, !busy))
		}
		return changes
	}
}

func (w *work) add(more *work) {
	w.Strikes, w.Craters = append(w.Strikes, more.Strikes...), append(w.Craters, more.Craters...)
	w.Rechecks, w.Unheaped = append(w.Rechecks, more.Rechecks...), append(w.Unheaped, more.Unheaped...)
	w.Shaken, w.Arrived = append(w.Shaken, more.Shaken...), append(w.Arrived, more.Arrived...)
	w.Overdue, w.Outdated = append(w.Overdue, more.Overdue...), append(w.Outdated, more.Outdated...)
	w.Removed, w.Strains = append(w.Removed, more.Removed...), append(w.Strains, more.Strains...)
}

// siteChanges returns the records of the sites that differ from earlier damage.
func (d *damage) siteChanges(earlier *damage) (changes []store.Change) {
	d.sites.Since(earlier.sites, func(at place, _, _ *site) {
		if now := d.site(at); now.hash != earlier.site(at).hash {
			p, gone := part{Delta: delta{Sites: []siteDelta{siteBetween(at, noSite, &now)}}}, d.sites.Get(at) == nil
			outline := store.Record{Kind: siteOutlineKind, ID: uint64(at), Home: at.id(), Data: now.encodeOutline(at)}
			changes = append(changes, p.change(siteKind, uint64(at), at.id(), gone), store.Change{Record: outline, Delete: gone})
		}
	})
	return changes
}

// objectsSince returns those that have lost something else than in earlier damage.
func (d *damage) objectsSince(earlier *damage) (objects []ID) {
	d.wounds.Since(earlier.wounds, func(id ID, was, now *wound) {
		if was.mark() != now.mark() {
			objects = append(objects, id)
		}
	})
	d.dust.Since(earlier.dust, func(id ID, _, _ float64) { objects = append(objects, id) })
	slices.Sort(objects)
	return slices.Compact(objects)
}

// appendObject appends an object's records. Unless they are lasting, it deletes those that would say nothing.
func (d *damage) appendObject(changes []store.Change, earlier *damage, id ID, home landblock.ID, lasting bool) []store.Change {
	w := d.wounds.Get(id)
	if w.mark() != earlier.wounds.Get(id).mark() {
		p := part{Delta: delta{Wounds: []woundDelta{woundBetween(id, nil, w)}}}
		changes = append(changes, p.change(objectKind, uint64(id), home, w == nil && !lasting))
	} else if w != nil && w.page != nil && w.page.lost {
		return changes
	}
	outline := store.Record{Kind: woundOutlineKind, ID: uint64(id), Home: home, Data: d.encodeWoundOutline(id)}
	return append(changes, store.Change{Record: outline, Delete: w == nil && d.dust.Get(id) == 0 && !lasting})
}

func readPart(r store.Record) (*part, error) {
	p, err := unseal[part](r.Data)
	if err == nil {
		err = p.Delta.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the %s record %d: %w", store.ErrDamaged, r.Kind, r.ID, err)
	}
	return p, nil
}

// readSaved returns the outlines of the damage that the world's store has, and what was under way.
func (s *System) readSaved() (all damage, underWay part, err error) {
	if s.world.Saver().Store() == nil {
		return all, underWay, nil
	}
	all.records = s.world.Saver().View()
	err = errors.Join(
		store.ScanSealed(s.open, all.records, woundOutlineKind, func(id uint64, data []byte) { all.addWoundOutline(ID(id), data) }),
		store.ScanSealed(s.open, all.records, siteOutlineKind, func(id uint64, data []byte) {
			if place(id).id().InWorld() {
				all.addSiteOutline(s.grid, place(id), data)
			}
		}))
	if err == nil {
		s.saved.backlog, err = s.readBacklog(all.records)
	}
	if err == nil && !s.isShared() {
		underWay, err = s.readUnderWay(all.records)
	}
	if err != nil {
		err = fmt.Errorf("the damage in the store: %w", err)
	}
	return all, underWay, err
}

// readUnderWay goes on without a record that is damaged, and reports that among the counts.
func (s *System) readUnderWay(from store.Reader) (underWay part, _ error) {
	records, err := from.Find(s.open, underWayKind, 0)
	for _, r := range records {
		var p *part
		if p, err = readPart(r); err == nil {
			underWay = *p
		}
	}
	if errors.Is(err, store.ErrDamaged) && !errors.Is(err, ErrVersion) {
		s.counts.Unread, err = err, nil
	}
	return underWay, err
}

// resumeSaved makes what readSaved returned the world's, and has every save include the system.
func (s *System) resumeSaved(all damage, from *part) error {
	s.saved, s.agreed = saved{damage: all, backlog: s.saved.backlog, outlines: all, underWay: true}, nil
	s.world.Saver().AddPart(s.cut)
	next := *s.shown.Load()
	next.damage = all
	for _, d := range from.Delta.Dust {
		next.addDust(d.Object, d.Volume)
	}
	err := errors.Join(s.retireUnreadable(&next), s.showEverywhere(&next))
	s.goOn(&underWay{from.Work, from.Doubts, s.saved.backlog})
	return errors.Join(err, s.spawn(from.Delta.Loose))
}

// retireUnreadable unloads the landblocks that came before the system, and whose damage cannot be read. They then fail to load.
func (s *System) retireUnreadable(next *scenery) (err error) {
	for _, record := range slices.Collect(s.world.Root().Records()) {
		if _, unread := (overlay{s, next}).Edits(s.open, record, nil); unread != nil && err == nil {
			_, err = s.world.Streamer().Retire(record.ID())
		}
	}
	return err
}

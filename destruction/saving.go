package destruction

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// In a store, the damage is a record for each site, whose id is its place; one for each object that has lost anything, by its
// id; and one, with the id 0, for all that was under way. Each is a part, in the envelope of an overlay's file.
const siteKind, objectKind, underWayKind store.Kind = "terrane.land.site", "terrane.land.wound", "terrane.land.blasts"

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
	underWay bool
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
	underWay := part{Doubts: slices.Clone(s.doubts)}
	underWay.Work.add(&s.held)
	if s.batch != nil {
		underWay.Work.add(&s.batch.work)
	}
	underWay.Work.add(&s.work)
	busy := len(pieces)+len(s.doubts) > 0 || !underWay.Work.empty()
	s.saved = saved{now, busy}
	return func() []store.Change {
		changes := now.changesSince(&was.damage)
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
}

// changesSince returns the records of the sites and the objects that differ from earlier damage.
func (d *damage) changesSince(earlier *damage) (changes []store.Change) {
	d.sites.Since(earlier.sites, func(at place, _, _ *site) {
		if now := d.site(at); now.hash != earlier.site(at).hash {
			p := part{Delta: delta{Sites: []siteDelta{siteBetween(at, new(site), &now)}}}
			changes = append(changes, p.change(siteKind, uint64(at), at.id(), d.sites.Get(at) == nil))
		}
	})
	for _, id := range d.objectsSince(earlier) {
		changes = append(changes, d.objectPart(id).change(objectKind, uint64(id), store.Nowhere, d.wounds.Get(id) == nil && d.dust.Get(id) == 0))
	}
	return changes
}

// objectsSince returns those that have lost something else than in earlier damage.
func (d *damage) objectsSince(earlier *damage) (objects []ID) {
	d.wounds.Since(earlier.wounds, func(id ID, _, _ *wound) { objects = append(objects, id) })
	d.dust.Since(earlier.dust, func(id ID, _, _ float64) { objects = append(objects, id) })
	slices.Sort(objects)
	return slices.Compact(objects)
}

func (d *damage) objectPart(id ID) *part {
	return &part{Delta: delta{Wounds: []woundDelta{woundBetween(id, nil, d.wounds.Get(id))}, Dust: []dust{{id, d.dust.Get(id)}}}}
}

func readPart(r store.Record) (*part, error) {
	p, err := unseal[part](r.Data)
	if err == nil {
		err = p.Delta.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the %s record %d: %w", r.Kind, r.ID, err)
	}
	return p, nil
}

// readSaved returns the damage that the world's store has, and what was under way.
func (s *System) readSaved() (all damage, underWay part, err error) {
	for _, kind := range []store.Kind{siteKind, objectKind, underWayKind} {
		err = s.world.Saver().View().Scan(context.Background(), kind, func(r store.Record) error {
			switch p, err := readPart(r); {
			case err != nil:
				return err
			case kind != underWayKind:
				p.Delta.change(&all)
			case !s.isShared():
				underWay = *p
			}
			return nil
		})
		if err != nil {
			return all, underWay, fmt.Errorf("the damage in the store: %w", err)
		}
	}
	return all, underWay, s.checkOverlay(&Overlay{damage: all, grid: filled(s.grid)})
}

// resumeSaved makes what readSaved returned the world's, and has every save include the system.
func (s *System) resumeSaved(all damage, underWay *part) error {
	s.saved = saved{all, true}
	s.world.Saver().AddPart(s.cut)
	next := *s.shown.Load()
	next.damage = all
	for _, d := range underWay.Delta.Dust {
		next.addDust(d.Object, d.Volume)
	}
	s.work, s.doubts = underWay.Work, underWay.Doubts
	s.held.Strikes, s.held.Rechecks, s.work.Strikes, s.work.Rechecks = s.work.Strikes, s.work.Rechecks, nil, nil
	return errors.Join(s.showEverywhere(&next), s.spawn(underWay.Delta.Loose))
}

// release lets the work that a save caught under way go on, wherever the land is now resident.
func (s *System) release() {
	known := func(box geom.Box) bool {
		return s.world.Physics().Table().Search.Known(s.space.InBox(box), collision.Fixed)
	}
	s.held.Strikes = slices.DeleteFunc(s.held.Strikes, func(b strike) bool {
		ready := known(b.bounds(pushReach))
		if ready {
			s.work.Strikes = append(s.work.Strikes, b)
		}
		return ready
	})
	s.held.Rechecks = slices.DeleteFunc(s.held.Rechecks, func(box geom.Box) bool {
		ready := known(box)
		if ready {
			s.work.Rechecks = append(s.work.Rechecks, box)
		}
		return ready
	})
}

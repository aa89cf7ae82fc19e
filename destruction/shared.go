package destruction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// Where servers share a store, each damages only the landblocks that the streamer's gate allows, and takes up the others'
// damage from the store. What is under way is saved in the backlogs of its landblocks, for whoever next holds them.

type homesByObject = persist.Map[ID, *landblock.ID]

func (s *System) gate() streamer.Gate { return s.world.Streamer().Gate() }

func (s *System) isShared() bool {
	_, shared := s.world.Saver().Store().(store.Shared)
	return shared
}

// Pending reports whether anything waits to be published, or a collapse may go on.
func (s *System) Pending() bool { return s.batch != nil || !s.work.empty() || s.straining() }

// holdsAll returns the gate's first refusal of a landblock under a box.
func (s *System) holdsAll(box geom.Box) error {
	for id := range under(s.grid, box) {
		if err := s.gate().Check(id); err != nil {
			return err
		}
	}
	return nil
}

// holdsAny returns the gate's refusal of the landblock in the middle of a box, unless it allows one under the box.
func (s *System) holdsAny(box geom.Box) error {
	for id := range under(s.grid, box) {
		if s.gate().Check(id) == nil {
			return nil
		}
	}
	return s.gate().Check(s.grid.At(box.Centre()))
}

// readAround keeps in memory the damage that work in a box will change, until no work waits. A save to a shared store finishes the
// work first, and may not wait for the store to do so.
func (s *System) readAround(box geom.Box) error {
	if !s.isShared() {
		return nil
	}
	var unread firstError
	hold := func(whole any, err error) {
		if !errors.Is(err, store.ErrDamaged) { // the batch passes over that
			unread.note(err)
		}
		s.inMemory = append(s.inMemory, whole)
	}
	now, ctx := s.shown.Load(), s.world.Saver().NoWait()
	for id := range under(s.grid, box.Grow(s.grid.Side())) {
		if s.gate().Check(id) != nil {
			continue
		}
		hold(now.readSite(ctx, placeOf(id)))
		for object, o := range now.homes.Get(placeOf(id)).All {
			if o.bounds.Overlaps(box) {
				hold(now.readWound(ctx, object))
			}
		}
	}
	return unread.error
}

// holdsObject returns the gate's refusal of an object's landblock.
func (s *System) holdsObject(id ID) error {
	if !s.isShared() {
		return nil
	}
	home, known := s.homeOf(id)
	if !known {
		return fmt.Errorf("%w of object %d, which is not resident", store.ErrNotHeld, id)
	}
	s.noteHome(id, home)
	return s.gate().Check(home)
}

// checkAlone refuses a change to all the damage.
func (s *System) checkAlone() error {
	if s.isShared() {
		return fmt.Errorf("%w of every object: servers that share a store get each other's damage from there", store.ErrNotHeld)
	}
	return nil
}

// noteHome remembers an object's landblock until the next save, by when that may not be resident.
func (s *System) noteHome(id ID, home landblock.ID) {
	if s.isShared() {
		s.unsavedHomes.Set(id, &home)
	}
}

func (s *System) homeOf(id ID) (landblock.ID, bool) {
	if home := s.unsavedHomes.Get(id); home != nil {
		return *home, true
	}
	if o := s.find(id); o != nil {
		return o.home, true
	}
	return landblock.ID{}, false
}

// cutShared is cut for a shared store. An object's record is in its landblock, so that only the holder writes it, and it
// stays when the object is whole again, so that the others learn of that.
func (s *System) cutShared() store.Share {
	if len(s.saved.unfinished) > 0 {
		_ = s.guarded(s.handOver) // if it cannot be done now, the next tick does it
	}
	if s.Pending() {
		_, _ = s.Flush() // what it leaves is pending, and package zones keeps the land until that is saved
	}
	now, was, gate := s.shown.Load().damage, s.saved.damage, s.gate()
	homes := map[ID]landblock.ID{}
	for _, id := range now.objectsSince(&was) {
		if home, known := s.homeOf(id); known {
			homes[id] = home
		}
	}
	waiting, waited := s.backlogWithDoubts(), s.saved.backlog
	s.saved.unfinished = s.unfinished()
	for i := range s.saved.unfinished {
		waiting.add(&s.saved.unfinished[i])
	}
	s.unsavedHomes, s.saved.backlog = homesByObject{}, waiting
	encoded := s.noteSaved(now)
	return func() []store.Change {
		defer encoded()
		changes := append(now.siteChanges(&was), waiting.changes(&waited)...)
		for _, id := range now.objectsSince(&was) {
			if home, known := homes[id]; known {
				changes = now.appendObject(changes, &was, id, home, true)
			}
		}
		return slices.DeleteFunc(changes, func(c store.Change) bool { return gate.Check(c.Home) != nil })
	}
}

// backlogWithDoubts returns the backlog, with each doubt as a void for whoever next holds the object's landblock.
func (s *System) backlogWithDoubts() backlog {
	all := s.backlog
	for _, doubt := range s.doubts {
		home, known := s.homeOf(doubt.Object)
		if !known {
			home = s.grid.At(doubt.Box.Centre())
		}
		d := all.of(home)
		d.addVoid(doubt.Box)
		all.set(d)
	}
	return all
}

// Revision is the damage in some landblocks as another server has left it in a shared store. Package zones uses it.
type Revision struct {
	blocks []revised
}

type revised struct {
	id      landblock.ID
	parts   []*part
	waiting deferred
	err     error
}

// ReadRevision reads the damage in some landblocks. Any goroutine may call it.
func ReadRevision(ctx context.Context, from store.Reader, ids []landblock.ID) (r Revision, _ error) {
	for _, id := range ids {
		block := revised{id: id, waiting: deferred{Home: id}}
		records, err := from.Load(ctx, backlogKind, id)
		if err != nil {
			return Revision{}, err
		}
		for _, record := range records {
			if d, err := readDeferred(record); err == nil { // one that is damaged is passed over, as when the store is opened
				block.waiting = *d
			}
		}
		for _, kind := range []store.Kind{siteKind, objectKind, woundOutlineKind} {
			records, err := from.Load(ctx, kind, id)
			if err != nil {
				return Revision{}, err
			}
			for _, record := range records {
				p, err := readRevised(record)
				block.parts, block.err = append(block.parts, p), cmp.Or(block.err, err)
			}
		}
		r.blocks = append(r.blocks, block)
	}
	return r, nil
}

// readRevised is readPart that also takes an object's outline, for its dust.
func readRevised(r store.Record) (*part, error) {
	if r.Kind != woundOutlineKind {
		return readPart(r)
	}
	data, err := store.Unseal(r)
	var alone damage
	alone.addWoundOutline(ID(r.ID), data)
	return &part{Delta: delta{Dust: []dust{{ID(r.ID), alone.dust.Get(ID(r.ID))}}}}, err
}

// Revise takes up another server's damage, and commits at once. It returns the landblocks that it could not take up, and
// the first reason.
func (s *System) Revise(r Revision) (failed []landblock.ID, err error) {
	for _, block := range r.blocks {
		why := block.err
		if why == nil && s.differs(&block) {
			why = s.change(func() error {
				next := *s.shown.Load()
				block.applyTo(&next.damage)
				if err := s.checkOverlay(&Overlay{damage: next.damage, grid: filled(s.grid)}); err != nil {
					return err
				}
				return s.showEverywhere(&next)
			})
		}
		if why == nil {
			why = s.reviseBacklog(block.waiting)
		}
		if why != nil {
			failed, err = append(failed, block.id), cmp.Or(err, fmt.Errorf("another server's damage in landblock %v: %w", block.id, why))
		}
	}
	return failed, err
}

// reviseBacklog takes up what another server has left waiting for a landblock. It keeps the voids that this one has seen.
func (s *System) reviseBacklog(d deferred) error {
	return s.guarded(func() error {
		if err := s.checkDeferred(&d); err != nil {
			return err
		}
		if err := s.handOver(); err != nil {
			return err
		}
		s.saved.backlog.set(d)
		own := s.backlog.of(d.Home)
		if s.gate().Check(d.Home) == nil { // then those in the store are this server's, and are going on already
			d.Loose, d.Strains = own.Loose, own.Strains
		}
		d.add(&deferred{Voids: own.Voids})
		s.backlog.set(d)
		if record := s.world.Record(d.Home); record.Detail() == landblock.Near {
			s.arrived(record)
		}
		return nil
	})
}

func (s *System) differs(block *revised) bool {
	was := s.shown.Load().damage
	next := was
	block.applyTo(&next)
	changed := next.hash != was.hash
	next.dust.Since(was.dust, func(ID, float64, float64) { changed = true })
	return changed
}

func (block *revised) applyTo(d *damage) {
	d.setSite(placeOf(block.id), nil, nil)
	for _, p := range block.parts {
		p.Delta.change(d)
	}
}

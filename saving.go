package terrane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// Saver returns the world's way to its store. With no store, it keeps records in memory.
func (w *World) Saver() *store.Saver { return w.saver }

// AddWaiter adds a function that is asked before each tick whether something that the tick needs from the store is late. The tick is
// then put off, as for a landblock in lockstep.
func (w *World) AddWaiter(late func() bool) { w.saving.waiters = append(w.saving.waiters, late) }

// landKinds begins the kinds of the records that a snapshot has in another form: the edits and the damage.
const landKinds = "terrane.land."

// saving is the world's own part in its saves.
type saving struct {
	world    *World
	identity Identity
	// waiters say whether the next tick needs something that the store has yet to give.
	waiters []func() bool
	savingState
}

// savingState goes back with a restore, together with the edits.
type savingState struct {
	// records is set only in a snapshot.
	records store.View
	// last is the last save, or nil if the records have no edits and no identity.
	last *savedEdits
	// edits is those of that save, until the world has let go of them.
	edits    edit.Set
	pagedOut bool
	// named is true once a save has had the identity.
	named bool
}

// savedEdits is the edits' share of one save. It is worked out off the frame, from that of the save before.
type savedEdits struct {
	work func() edit.Saved
	done atomic.Bool
	// changes waits for the save to take it.
	changes []store.Change
}

// open checks that the store is this world's, and reads where its edits are.
func (s *saving) open(w *World, identity Identity) error {
	s.world, s.identity = w, identity
	synchronous, lockstep := w.streamer.Mode()
	w.saver.SetPatient(synchronous || lockstep > 0)
	def := physics.SystemDef[savingState]{
		Name: "terrane.store", Class: physics.Authoritative, Save: s.save, Load: s.load, Encode: encodeRecords, Decode: decodeRecords,
	}
	if w.saver.Store() == nil {
		return physics.AddSystem(w.physics, def)
	}
	ctx, records := context.Background(), w.saver.View()
	if err := identity.check(ctx, records, w.opened.AdoptStore); err != nil {
		return err
	}
	edits, err := edit.Open(ctx, w.saver, w.Grid())
	if err != nil {
		return err
	}
	saved := edits.Saved()
	s.last, s.pagedOut, def.Step = &savedEdits{work: func() edit.Saved { return saved }}, true, s.pageOut
	w.saver.AddPart(s.cut)
	if _, shared := w.saver.Store().(store.Shared); shared {
		w.streamer.SetGate(func(id landblock.ID) error { return fmt.Errorf("%w %v", store.ErrNotHeld, id) })
	}
	return errors.Join(w.streamer.SetEdits(edits), physics.AddSystem(w.physics, def))
}

// cut costs nothing that grows, since the edits are immutable.
func (s *saving) cut() store.Share {
	_ = s.pageOut() // it fails only in a world that is closed, which need let go of nothing
	edits, before, named, this := s.world.Edits(), s.last, s.named, new(savedEdits)
	gate, identity := s.world.streamer.Gate(), s.identity
	this.work = sync.OnceValue(func() (saved edit.Saved) {
		if before != nil {
			saved = before.work()
		}
		this.changes, saved = edits.Save(saved)
		// Another server's edits came from the store.
		this.changes = slices.DeleteFunc(this.changes, func(c store.Change) bool { return gate.Check(c.Home) != nil })
		if !named {
			this.changes = append(this.changes, identity.change())
		}
		this.done.Store(true)
		return saved
	})
	s.savingState = savingState{last: this, edits: edits, named: true}
	return func() (changes []store.Change) {
		this.work()
		changes, this.changes = this.changes, nil
		return changes
	}
}

// pageOut lets go of the edits that the last save has encoded. That changes only where they are read from.
func (s *saving) pageOut() error {
	if s.pagedOut || s.last == nil || !s.last.done.Load() {
		return nil
	}
	w := s.world
	err := w.streamer.SetEdits(w.Edits().PageOut(s.edits, s.last.work(), w.saver.View()))
	if err == nil {
		s.edits, s.pagedOut = edit.Set{}, true
	} else if errors.Is(err, collision.ErrClosed) {
		return nil
	}
	return err
}

func (s *saving) save(into *savingState) {
	*into = s.savingState
	into.records = s.world.saver.View()
}

func (s *saving) load(from *savingState) {
	s.world.saver.Restore(from.records)
	s.savingState = *from
	s.records = store.View{}
}

// storedRecords is a view in a file.
type storedRecords struct {
	Records []store.Record `wire:"Records"`
	// Failure is why they could not all be read.
	Failure string `wire:"Failure"`
}

func encodeRecords(from *savingState) any {
	var all storedRecords
	err := from.records.Scan(context.Background(), "", func(r store.Record) error {
		if !strings.HasPrefix(string(r.Kind), landKinds) {
			all.Records = append(all.Records, r)
		}
		return nil
	})
	if err != nil {
		return storedRecords{Failure: err.Error()}
	}
	if len(all.Records) == 0 {
		return nil
	}
	return all
}

func decodeRecords(read func(into any) error) (*savingState, error) {
	var all storedRecords
	if err := read(&all); err != nil {
		return nil, err
	}
	if all.Failure != "" {
		return nil, fmt.Errorf("%w: the snapshot lacks its records: %s", store.ErrDamaged, all.Failure)
	}
	for _, r := range all.Records {
		if err := r.Err(); err != nil {
			return nil, err
		}
	}
	return &savingState{records: store.ViewOf(all.Records)}, nil
}

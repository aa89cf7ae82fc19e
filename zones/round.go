package zones

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// round is one exchange with the store, off the frame: a save, a claim, and a read of what others have changed.
type round struct {
	save *store.Save
	// claims is what to claim once the save is durable. If that fails, the server gives up nothing, and claims fallback.
	claims, fallback []store.Claim
	// revised is what is to be read. The claim adds to it.
	revised []landblock.ID

	// The rest is for the update thread once done is closed.
	done     chan struct{}
	saveErr  error
	holdings []store.Holding // nil if the claim failed
	edits    edit.Revision
	damage   destruction.Revision
	err      error
}

func (r *round) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *round) revises(id landblock.ID) bool {
	_, found := slices.BinarySearchFunc(r.revised, id, landblock.ID.Compare)
	return found
}

func (s *Server) beginRound() {
	if s.damage != nil && s.damage.Pending() {
		if _, err := s.damage.Flush(); err != nil {
			s.stats.Err = err // no land may be given up before its damage is saved
			return
		}
	}
	s.planLocks()
	empty := s.vacate()
	// A save leaves out the land that is closed, so it comes before any is.
	r := &round{save: s.world.Saver().Save(), revised: slices.Clone(s.revised), done: make(chan struct{})}
	for _, t := range empty {
		t.phase = releasing
	}
	closed := false
	for id, t := range s.land {
		if t.open && !t.mayOpen(s.shared.Fence()) {
			t.open, closed = false, true
		}
		if t.phase == foreign && !t.near && t.lock == unlocked {
			delete(s.land, id)
			continue
		}
		claim, fallback := s.claimsOf(id, t)
		r.claims, r.fallback = append(r.claims, claim), append(r.fallback, fallback)
	}
	if closed {
		s.setGate()
	}
	s.round, s.begun = r, time.Now()
	grid, damaged := s.world.Grid(), s.damage != nil
	s.running.Go(func() {
		defer close(r.done)
		r.err = r.run(s.open, s.shared, grid, damaged)
	})
}

func (s *Server) claimsOf(id landblock.ID, t *tenure) (claim, fallback store.Claim) {
	fallback = store.Claim{Landblock: id, Want: store.Borrow, Lock: t.lock != unlocked}
	if t.near && t.phase != releasing && s.zone.has(id) {
		fallback.Want = store.Own
	}
	claim = store.Claim{Landblock: id, Want: fallback.Want, Lock: t.lock == asking, Grant: t.lockedOut(s.shared.Fence())}
	if t.phase == releasing {
		claim.Want = store.Watch
	}
	return claim, fallback
}

func (r *round) run(ctx context.Context, shared store.Shared, grid landblock.Grid, damaged bool) error {
	if r.saveErr = r.save.Wait(ctx); r.saveErr != nil {
		r.claims = r.fallback
	}
	holdings, revised, err := shared.Claim(ctx, r.claims)
	if err != nil {
		return err
	}
	r.holdings, r.revised = holdings, append(r.revised, revised...)
	slices.SortFunc(r.revised, landblock.ID.Compare)
	r.revised = slices.Compact(r.revised)
	if r.edits, err = edit.ReadRevision(ctx, shared, grid, r.revised); err != nil || !damaged {
		return err
	}
	r.damage, err = destruction.ReadRevision(ctx, shared, r.revised)
	return err
}

func (s *Server) finishRound() {
	r := s.round
	s.round, s.revised = nil, r.revised
	err := r.err
	if err == nil {
		err = s.takeUp(r)
	}
	s.noteClaims(r)
	saving := s.world.Saver().Stats().Writing > 0
	for id, t := range s.land {
		s.readArrivals(id, t, saving)
	}

	if errors.Is(r.saveErr, store.ErrNotHeld) {
		s.stop(r.saveErr) // every later save would have the same change
	}
	s.countLand()
	s.stats.Rounds++
	if s.stats.Err = cmp.Or(r.saveErr, err); s.stats.Err != nil {
		s.stats.Failures++
	}
}

// takeUp makes what others have changed the world's. What it cannot take up stays in s.revised, for the next round.
func (s *Server) takeUp(r *round) error {
	if len(r.revised) == 0 {
		return nil
	}
	failed, err := s.world.Streamer().Revise(r.edits)
	if s.damage != nil {
		unread, damageErr := s.damage.Revise(r.damage)
		failed, err = append(failed, unread...), cmp.Or(err, damageErr)
	}
	for _, id := range r.revised {
		// A load that read the edits between their change and this round found that they did not match their outline.
		if status, _ := s.world.Streamer().Status(id); errors.Is(status.Err, store.ErrDamaged) && !status.Put && !slices.Contains(failed, id) {
			err = cmp.Or(err, s.world.Streamer().Reload(id))
		}
	}
	s.revised = failed
	s.stats.Revisions += uint64(max(0, len(r.revised)-len(failed)))
	return err
}

// noteClaims takes up the answer to a round's claim.
func (s *Server) noteClaims(r *round) {
	changed, wasLocking := false, s.locking
	s.locking, s.hurried = false, false
	for n, claim := range r.claims {
		t := s.land[claim.Landblock]
		if claim.Want == store.Watch { // even a claim that failed may have given it up
			t.phase, t.Asked, changed = foreign, false, true
			s.stats.Released++
		}
		if r.holdings != nil {
			changed = s.noteHolding(claim, r.holdings[n], r.revises(claim.Landblock)) || changed
		}
		s.locking = s.locking || t.lock != unlocked
		s.hurried = s.hurried || t.lock != unlocked || t.holding() && (!t.open || t.lockedOut(s.shared.Fence()))
	}
	if wasLocking && !s.locking {
		s.unlockedAt = time.Now()
	}
	if changed {
		s.setGate()
	}
}

// noteHolding reports whether the gate has another answer. A landblock that has just been revised waits a round: a save writes how
// the land differs from the save before, so there must be one between another server's changes and this one's.
func (s *Server) noteHolding(claim store.Claim, now store.Holding, revised bool) (changed bool) {
	id, t, me := claim.Landblock, s.land[claim.Landblock], s.shared.Fence()
	changed, t.unread, t.Holding = t.Fence != now.Fence, t.unread || t.Arrivals != now.Arrivals, now
	if t.lock == unlocking && !claim.Lock {
		t.lock = unlocked
	}
	if t.phase == foreign && claim.Want != store.Watch && now.Fence == me && !revised {
		t.phase, t.unread, changed = held, true, true
		s.stats.Gained++
		s.refresh(id)
	}
	if !t.open && t.mayOpen(me) && !revised {
		t.open, changed = true, true
	}
	return changed
}

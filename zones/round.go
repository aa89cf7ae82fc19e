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
	save   *store.Save
	claims []store.Claim
	// releases are the places in claims of the landblocks to give up once the save is durable.
	releases []int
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
	empty := s.vacate()
	r := &round{save: s.world.Saver().Save(), revised: slices.Clone(s.revised), done: make(chan struct{})}
	for _, t := range empty {
		t.phase = releasing
	}
	if len(empty) > 0 {
		s.setGate()
	}
	for id, t := range s.land {
		claim := store.Claim{Landblock: id, Want: store.Borrow}
		switch {
		case t.phase == foreign && !t.near:
			delete(s.land, id)
			continue
		case t.phase == releasing:
			r.releases = append(r.releases, len(r.claims))
		case t.near && s.owns(id):
			claim.Want = store.Own
		}
		r.claims = append(r.claims, claim)
	}
	s.round, s.begun = r, time.Now()
	grid, damaged := s.world.Grid(), s.damage != nil
	s.running.Go(func() {
		defer close(r.done)
		r.err = r.run(s.open, s.shared, grid, damaged)
	})
}

func (r *round) run(ctx context.Context, shared store.Shared, grid landblock.Grid, damaged bool) error {
	if r.saveErr = r.save.Wait(ctx); r.saveErr == nil {
		for _, n := range r.releases {
			r.claims[n].Want = store.Watch
		}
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
	changed := false
	for n, claim := range r.claims {
		if t := s.land[claim.Landblock]; claim.Want == store.Watch { // even a claim that failed may have given it up
			t.phase, t.Asked, changed = foreign, false, true
			s.stats.Released++
		}
		if r.holdings != nil {
			changed = s.noteHolding(claim, r.holdings[n], r.revises(claim.Landblock)) || changed
		}
	}
	if changed {
		s.setGate()
	}
	saving := s.world.Saver().Stats().Writing > 0
	for id, t := range s.land {
		s.readArrivals(id, t, saving)
	}

	if errors.Is(r.saveErr, store.ErrNotHeld) {
		s.fatal = r.saveErr // every later save would have the same change
	}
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
	s.revised = failed
	s.stats.Revisions += uint64(max(0, len(r.revised)-len(failed)))
	return err
}

// noteHolding reports whether the landblock has another holder. One that has just been revised waits a round: a save writes how
// the land differs from the save before, so there must be one between the last holder's changes and this one's.
func (s *Server) noteHolding(claim store.Claim, now store.Holding, revised bool) (changed bool) {
	id, t := claim.Landblock, s.land[claim.Landblock]
	changed, t.unread, t.Holding = t.Fence != now.Fence, t.unread || t.Arrivals != now.Arrivals, now
	if t.phase == foreign && claim.Want != store.Watch && now.Fence == s.shared.Fence() && !revised {
		t.phase, t.unread, changed = held, true, true
		s.stats.Gained++
		s.refresh(id)
	}
	return changed
}

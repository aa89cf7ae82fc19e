package zones

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

const (
	// MaxChanged is the most landblocks under the box of one [Server.Change].
	MaxChanged = 1024
	// changePatience is how long a change waits for its land. It outlasts the take-over of a holder that has died.
	changePatience = 15 * time.Second
)

// change is a call of [Server.Change] that waits for its land.
type change struct {
	land     []landblock.ID
	apply    func() error
	result   chan error
	deadline time.Time
	// asked is true once the server asks for the locks of its land.
	asked bool
}

// lockPhase is how a server stands with a landblock's lock. It goes round in this order.
type lockPhase uint8

const (
	unlocked lockPhase = iota
	// asking lasts for as long as a change waits for the landblock.
	asking
	// unlocking waits for the save that has the changes.
	unlocking
)

// Change calls a function that edits or damages the land under a box, whichever servers hold that. It is how to make a crater on
// a border. The call is made between ticks, by a later Update or Step: the next, if this server holds all the land, and otherwise once
// the holders have let it. Changes that share a landblock are made in order, and each is saved in one transaction. One that returns
// [store.ErrPending] is called again.
//
// The channel gets one value: what the function returned, or why it was not called. That is a [NotHeldError] if a holder has not
// answered in 15 s. The change is durable once a later save is.
func (s *Server) Change(box geom.Box, apply func() error) <-chan error {
	c := &change{apply: apply, result: make(chan error, 1), deadline: time.Now().Add(changePatience)}
	land, err := landUnder(s.world.Grid(), box)
	if apply == nil {
		err = fmt.Errorf("%w: the function that makes the change is nil", collision.ErrArgument)
	}
	if err = cmp.Or(s.fatal, err); err != nil {
		c.result <- err
	} else {
		c.land, s.changes = land, append(s.changes, c)
	}
	return c.result
}

// landUnder includes the landblocks that share a point of the terrain's lattice with the ground under a box.
func landUnder(grid landblock.Grid, box geom.Box) (land []landblock.ID, _ error) {
	space, reach := grid.Space(), box.Grow(float64(2*grid.LatticeSpacing()))
	onGround := func(corner geom.Vec3) geom.Vec3 {
		a, b, _ := grid.Split(corner)
		return grid.Point(a, b, 0)
	}
	low, high := onGround(reach.Min), onGround(reach.Max)
	if box.Empty() || !space.Holds(space.In(low)) || !space.Holds(space.In(high)) || space.Between(space.In(low), space.In(high)).Count() > MaxChanged {
		return nil, fmt.Errorf("%w: the box of a change is inside out, outside the world, or over more than %d landblocks", collision.ErrArgument, MaxChanged)
	}
	first, last := grid.At(low), grid.At(high)
	for j := first.J; j <= last.J; j++ {
		for i := first.I; i <= last.I; i++ {
			land = append(land, landblock.ID{I: i, J: j})
		}
	}
	return land, nil
}

// makeChanges makes those whose land is open, unless an earlier one waits for some of it.
func (s *Server) makeChanges() {
	if len(s.changes) == 0 {
		return
	}
	queue, awaited, now := s.changes, map[landblock.ID]bool{}, time.Now()
	s.changes = nil // a change may add another
	queue = slices.DeleteFunc(queue, func(c *change) bool {
		closed := slices.IndexFunc(c.land, func(id landblock.ID) bool { return awaited[id] || s.land[id] == nil || !s.land[id].open })
		var err error
		if closed < 0 {
			err = c.apply()
		}
		switch {
		case (closed >= 0 || errors.Is(err, store.ErrPending)) && !now.After(c.deadline):
			for _, id := range c.land {
				awaited[id] = true
			}
			return false
		case closed >= 0:
			err = s.refusal(c.land[closed])
		default:
			s.stats.Changes++
		}
		c.result <- err
		return true
	})
	s.changes = append(queue, s.changes...)
}

// dropChanges answers those that wait, once the server can go no further.
func (s *Server) dropChanges() {
	for _, c := range s.changes {
		c.result <- s.fatal
	}
	s.changes = nil
}

// mayAsk reports whether the server may ask for new locks. It may not while it has any, or two servers could each wait for the
// other, nor for an interval after that, which leaves the holders time for their own edits.
func (s *Server) mayAsk() bool { return !s.locking && time.Since(s.unlockedAt) >= s.config.Interval }

// planLocks asks for the locks that changes wait for, and has the others given up.
func (s *Server) planLocks() {
	mayAsk := s.mayAsk()
	for _, t := range s.land {
		if t.lock == asking {
			t.lock = unlocking
		}
	}
	for _, c := range s.changes {
		if c.asked = c.asked || mayAsk; !c.asked {
			continue
		}
		for _, id := range c.land {
			s.tenureOf(id).lock, s.locking = asking, true
		}
	}
}

package streamer

import (
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// maxLeft is how many tiles may wait for another window to claim them, before they are given up regardless.
const maxLeft = 2048

// watch is the observers and the pins. It turns their moves into claims on the table's entries.
type watch struct {
	root  *collision.Root
	table *table
	meter *meter

	observers []*Observer
	pins      []*Pin
	// left is the tiles that a window has left, and still has claims in.
	left  queue.FIFO[interest.Tile]
	sweep interest.Sweep // scratch space
	// turn is the observer that was planned for last, so that each gets its turn when the budget runs out.
	turn int
	// held counts the observers that wait for their own landblock, and pinning the pins that have pending tiles.
	held, pinning int
}

// follow reads the observers' positions, and plans for those that have moved.
func (w *watch) follow() {
	world, config := w.table.world, &w.table.config
	for _, o := range w.observers {
		r := &o.rings
		if o.follow != nil {
			if p, err := o.follow.Position(); err == nil {
				r.Place(world.Space, p)
			}
		}
		if r.Moved && !o.held && world.Space.At(r.Position) != r.Centre || r.Window.Rects[interest.KeepFar].Count() == 0 {
			w.checkHeld(o)
		}
	}
	if w.held > 0 && config.Lockstep == 0 {
		w.meter.Limit = config.Budget.HeldTime
	}
	// Planning may take half of the frame, so that publishing never starves.
	for {
		claimed := w.claimForPin() || w.claimForObserver()
		if released := w.release(); !claimed && !released {
			return
		}
		w.meter.charge(Planning, 0)
		if !w.meter.HasTime(2) {
			return
		}
	}
}

// claimForPin sweeps a pending tile of a pin, and reports whether there was one.
func (w *watch) claimForPin() bool {
	for i := 0; w.pinning > 0; i++ {
		if window := &w.pins[i].window; len(window.Pending) > 0 {
			w.claim(window)
			if len(window.Pending) == 0 {
				w.pinning--
			}
			return true
		}
	}
	return false
}

// claimForObserver sweeps a pending tile of the next observer that has one, and reports whether any had.
func (w *watch) claimForObserver() bool {
	for range w.observers {
		w.turn = (w.turn + 1) % len(w.observers)
		o := w.observers[w.turn]
		if o.rings.Moved {
			if to, teleport, move := o.rings.Plan(w.table.world); move {
				w.move(&o.rings.Window, to, teleport)
				w.checkHeld(o)
			}
		}
		if len(o.rings.Window.Pending) > 0 {
			w.claim(&o.rings.Window)
			return true
		}
	}
	return false
}

func (w *watch) move(window *interest.Window, to interest.Rects, teleport bool) {
	window.Move(to, teleport, w.left.Push)
	w.meter.Work += tileCost * time.Duration(len(window.Pending))
	w.table.changed()
}

// remove gives up a window for good.
func (w *watch) remove(window *interest.Window) {
	w.move(window, interest.NoRects(), false)
	window.Index = -1
}

func (w *watch) claim(window *interest.Window) {
	w.sweepTile(window.Pending[0], window)
	if window.Pending = window.Pending[1:]; len(window.Pending) == 0 {
		window.Pending = nil
	}
}

// release sweeps a tile that has been left, and reports whether it did. One that another window may be about to claim
// waits for that, so that what passes from one to the other is not unloaded in between.
func (w *watch) release() bool {
	left := w.left.Items()
	if len(left) == 0 {
		return false
	}
	for window, moved := range w.windows {
		if len(left) <= maxLeft && (moved || len(window.Pending) > 0 && window.Covers(&left[0])) {
			return false
		}
	}
	tile, _ := w.left.Pop()
	w.sweepTile(tile, nil)
	return true
}

// windows yields every window, and whether it is known to be out of date.
func (w *watch) windows(yield func(*interest.Window, bool) bool) {
	for _, o := range w.observers {
		if !yield(&o.rings.Window, o.rings.Moved && w.table.world.Space.At(o.rings.Position) != o.rings.Centre || o.rings.Window.Rects[interest.KeepFar].Count() == 0) {
			return
		}
	}
	for _, p := range w.pins {
		if !yield(&p.window, false) {
			return
		}
	}
}

// sweepTile changes a tile's claims, and ranks its landblocks again. The near part of a teleport is urgent.
func (w *watch) sweepTile(tile interest.Tile, window *interest.Window) {
	t := w.table
	w.sweep.Begin(tile, window)
	for other := range w.windows {
		w.sweep.Consider(other)
	}
	for id := range w.sweep.All {
		e := t.entry(id)
		if w.sweep.Apply(id, &e.Demand) && e.resident.record.Detail() < e.next() {
			e.Urgent = true
		}
		if e.starvedBytes != 0 && (e.Rank < e.starvedRank || e.Claims[interest.Essential] > 0) {
			e.stopWaiting()
		}
		before := e.job
		t.review(e)
		t.requeue(e)
		if w.meter.Work += rankCost; e.job != before {
			w.meter.Work += stageCost
		}
	}
}

// check looks again at what commits may have changed: whether each observer is held, and whether it is deep indoors.
func (w *watch) check() {
	for _, o := range w.observers {
		if o.commits != w.root.Commits() {
			w.checkHeld(o)
			o.rings.CheckInterior(w.table.world)
		}
	}
}

func (w *watch) checkHeld(o *Observer) {
	t := w.table
	id := t.world.Space.At(o.rings.Position)
	o.commits = w.root.Commits()
	w.setHeld(o, t.loader != nil && !t.world.Residency.Ready(landblock.Rect{Min: id, Max: id}, collision.Fixed))
}

func (w *watch) setHeld(o *Observer, held bool) {
	switch {
	case held && !o.held:
		w.held++
		o.heldSince = w.table.now
	case o.held && !held:
		w.held--
	}
	o.held = held
}

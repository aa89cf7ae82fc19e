package streamer

import (
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
)

// watch is the observers and the pins. It turns their moves into claims on the table's entries.
type watch struct {
	root  *collision.Root
	table *table
	meter *meter

	observers []*Observer
	pins      []*Pin
	move      interest.Move // scratch space
	// turn is the observer that was planned for last, so that each gets its turn when the budget runs out.
	turn int
	// held counts the observers that wait for their own landblock.
	held int
}

// follow reads the observers' positions, and moves the windows of those that need it.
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
	for range w.observers {
		w.turn = (w.turn + 1) % len(w.observers)
		o := w.observers[w.turn]
		if !o.rings.Moved {
			continue
		}
		if to, teleport, move := o.rings.Plan(world); move {
			w.moveWindow(&o.rings.Window, to, teleport)
			w.checkHeld(o)
			w.meter.charge(Planning, 0)
			if !w.meter.HasTime(2) {
				break
			}
		}
	}
}

// moveWindow changes a window's claims, and ranks what it covers again. The near part of a teleport is urgent.
func (w *watch) moveWindow(window *interest.Window, to interest.Rects, teleport bool) {
	t := w.table
	if t.loader != nil {
		t.loader.Pause(true)
		defer t.loader.Pause(false)
	}
	w.move.Begin(window, to)
	for _, o := range w.observers {
		w.move.Consider(&o.rings.Window)
	}
	for _, p := range w.pins {
		w.move.Consider(&p.window)
	}
	for id := range w.move.All {
		e := t.entry(id)
		if !w.move.Apply(id, &e.Demand) {
			t.review(e)
			continue
		}
		e.Urgent = e.Urgent || teleport && to[interest.Reaching].Has(id) && e.resident.record.Detail() < e.next()
		if e.starvedBytes != 0 && (e.Rank < e.starvedRank || e.Claims[interest.Essential] > 0) {
			t.stopWaiting(e)
		}
		t.review(e)
		t.requeue(e)
	}
	w.meter.Work += windowCost * time.Duration(w.move.Size())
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

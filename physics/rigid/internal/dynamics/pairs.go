package dynamics

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// A body's box in the tree is padded by this share of its reach, at most maxPad, and runs ahead by some steps.
	padShare, maxPad = 0.15, 0.25
	stepsAhead       = 4
)

// pair is two bodies whose padded boxes overlap. The second is dynamic.
type pair struct {
	body [2]int32 `wire:"body"`
	// next and previous link the pairs of each body.
	next     [2]int32 `wire:"next"`
	previous [2]int32 `wire:"previous"`
	first    int32    `wire:"first"` // contact
	memo     `wire:"memo"`
}

func (p *pair) side(i int32) int {
	if p.body[1] == i {
		return 1
	}
	return 0
}

func (p *pair) after(i int32) int32 { return p.next[p.side(i)] }
func (p *pair) other(i int32) int32 { return p.body[0] ^ p.body[1] ^ i }

func (e *Engine) padded(i int32) geom.Box {
	p := &e.poses[i]
	return stretch(p.sweep.Grow(min(padShare*e.bodies[i].reach, maxPad)), p.travel.Scale(stepsAhead))
}

// checkFit notes whether a body has left its padded box, or slowed so much that the box is far too long.
func (e *Engine) checkFit(i int32) {
	p, leaf := &e.poses[i], e.bodies[i].leaf
	if leaf == 0 {
		p.refitted = e.World.Owners.At(i).Kind != shadow.Sensor
		return
	}
	box := e.tree.Box(leaf)
	spare := box.Max.Sub(box.Min).Sub(p.sweep.Max.Sub(p.sweep.Min))
	p.refitted = !box.Contains(p.sweep) || spare.LenSq() > float64(8*stepsAhead*stepsAhead*p.travel.LenSq())+64*maxPad*maxPad
}

// findPairs moves the boxes that no longer fit, and pairs their bodies with their new neighbours. It leaves out
// the first of searching.
func (e *Engine) findPairs(first int) {
	e.searchers = e.searching[first:]
	for _, i := range e.searchers {
		e.poses[i].searching = true
		if b := &e.bodies[i]; b.leaf == 0 {
			b.leaf = e.tree.Add(i, e.padded(i))
		} else {
			e.tree.Move(b.leaf, e.padded(i))
		}
	}
	e.pool.Run(e.jobs.search, len(e.searchers), 16)
	e.found, e.met = e.found[:0], e.met[:0]
	for i := range e.workers {
		w := &e.workers[i]
		e.found, w.found = append(e.found, w.found...), w.found[:0]
	}
	slices.Sort(e.found)
	for _, both := range e.found {
		i, j := int32(both>>32), int32(both)
		if e.cruising.has(j) {
			i, j = j, i
		}
		if !e.cruising.has(i) {
			e.addPair(i, j)
		} else if !e.givesWay(i, j) {
			e.met = append(e.met, i)
		}
	}
	for _, i := range e.searchers {
		e.poses[i].searching = false
	}
}

func (e *Engine) searchJob(worker, first, end int) {
	w := &e.workers[worker]
	for _, i := range e.searchers[first:end] {
		w.hits = e.tree.Query(e.tree.Box(e.bodies[i].leaf), w.hits[:0])
		if len(w.hits) == 1 {
			continue
		}
		e.markPaired(w, i, true)
		for _, j := range w.hits {
			// Of two that both search, the lower finds the pair.
			if j != i && !w.paired[j] && (j > i || !e.poses[j].searching) && e.mayCollide(i, j) {
				w.found = append(w.found, uint64(min(i, j))<<32|uint64(max(i, j)))
			}
		}
		e.markPaired(w, i, false)
	}
}

// markPaired marks the bodies that i is paired with, or is joined to without colliding.
func (e *Engine) markPaired(w *worker, i int32, mark bool) {
	for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
		w.paired[e.pairs[at].other(i)] = mark
	}
	for at := e.bodies[i].joints; at != none; at = e.joints[at].after(i) {
		if j := e.joints[at].other(i); j != none && !e.joints[at].Collide {
			w.paired[j] = mark
		}
	}
}

func (e *Engine) mayCollide(i, j int32) bool {
	a, b, owners := &e.World.Bodies[i], &e.World.Bodies[j], e.World.Owners
	return (a.Kind == physics.DynamicBody || b.Kind == physics.DynamicBody) && a.Mask&owners.At(j).Layers != 0 && b.Mask&owners.At(i).Layers != 0
}

// addPair puts first the body that is not dynamic, or else the larger, whose faces make the better reference.
func (e *Engine) addPair(a, b int32) {
	if pa, pb := &e.poses[a], &e.poses[b]; pb.kind != physics.DynamicBody || pa.kind == physics.DynamicBody && pb.core > pa.core {
		a, b = b, a
	}
	at := take(&e.pairs, &e.freePairs)
	p := &e.pairs[at]
	*p = pair{body: [2]int32{a, b}, previous: [2]int32{none, none}, first: none}
	for side, i := range p.body {
		head := e.bodies[i].pairs
		if p.next[side], e.bodies[i].pairs = head, at; head != none {
			e.pairs[head].previous[e.pairs[head].side(i)] = at
		}
	}
	e.active.add(at)
}

func (e *Engine) removePair(at int32) {
	p := &e.pairs[at]
	if p.first != none {
		e.rousePair(p)
		e.World.Owners.Touch(p.body[1])
		e.replaceContacts(&p.first, p.body[0], p.body[1], at, nil)
	}
	for side, i := range p.body {
		next, previous := p.next[side], p.previous[side]
		if next != none {
			e.pairs[next].previous[e.pairs[next].side(i)] = previous
		}
		if previous != none {
			e.pairs[previous].next[e.pairs[previous].side(i)] = next
		} else {
			e.bodies[i].pairs = next
		}
	}
	e.active.remove(at)
	e.freePairs = append(e.freePairs, at)
}

// rousePair wakes the bodies of a pair whose contacts have changed. One that is parked counts as blocked until it is
// next aimed, so whatever has run into it is parked with it.
func (e *Engine) rousePair(p *pair) {
	e.rouseTouched(p.body[0])
	e.rouseTouched(p.body[1])
}

func (e *Engine) rouseTouched(i int32) {
	if e.cruising.has(i) {
		e.rejoin(i)
	} else if e.poses[i].kind == physics.DynamicBody && !e.awake.has(i) {
		e.bodies[i].blocked = e.World.Bodies[i].State == physics.Parked
		e.Wake(i)
	}
}

// deactivate takes out of the steps the pairs that only i, which has stopped, kept in them.
func (e *Engine) deactivate(i int32) {
	for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
		if j := e.pairs[at].other(i); !e.awake.has(j) && !e.driving.has(j) {
			e.active.remove(at)
		}
	}
}

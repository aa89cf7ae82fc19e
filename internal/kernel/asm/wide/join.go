package main

import (
	"maps"
	"slices"
)

// transfer is a move at the end of an arm.
type transfer struct{ from, to location }

// branch allocates both arms from the same placement, and ends each with the moves that bring them to a common one.
func (a *allocator) branch(n *node) {
	var test []location
	if lanes := n.args[0]; lanes != nil {
		test = []location{a.fetch(lanes, nil)}
	}
	before, ends := a.placement, a.ends[n]
	var arms [2]placement
	for i, arm := range n.arms {
		a.placement = placement{held: slices.Clone(before.held), homes: maps.Clone(before.homes)}
		if i == 0 {
			a.skipped = append(a.skipped, ends)
		}
		for _, v := range a.live() {
			a.releaseIfDead(v)
		}
		a.block(arm)
		if i == 0 {
			a.skipped = a.skipped[:len(a.skipped)-1]
		}
		a.now, arms[i] = ends[i], a.placement
	}

	a.placement = placement{held: make([]*node, len(before.held)), homes: map[*node]location{}, code: before.code}
	var transfers [2][]transfer
	for _, v := range slices.Concat(before.live(), n.merges) {
		sources := [2]*node{v, v}
		if slices.Contains(n.merges, v) {
			sources = [2]*node(v.args[:2])
		} else if v.op == opConstant || a.nextUse(v) == nowhere {
			continue
		}
		to := a.join(v, sources, &arms)
		for i, source := range sources {
			if arms[i].home(source) != to {
				transfers[i] = append(transfers[i], transfer{arms[i].find(source), to})
			}
		}
	}
	for i := range arms {
		a.transfer(&arms[i], transfers[i])
	}
	a.code = append(a.code, instruction{step: n, args: test, arms: [2][]instruction{arms[0].code, arms[1].code}})
}

// join chooses where v is after a branch, given which value it is in each arm. It favours the first arm.
func (a *allocator) join(v *node, sources [2]*node, arms *[2]placement) location {
	home := arms[0].home(sources[0])
	if home.kind != unset && home == arms[1].home(sources[1]) && v == sources[0] {
		a.homes[v] = home
	}
	// One register stays free, for transfers from memory to memory.
	free := slices.Index(a.held, nil)
	if at := arms[0].find(sources[0]); at.kind == inRegister && a.held[at.index] == nil && slices.Contains(a.held[free+1:], nil) {
		a.held[at.index] = v
		return at
	}
	if a.homes[v].kind == unset {
		a.inheritSlot(v, sources, arms)
		a.homes[v] = a.slot(v)
	}
	return a.homes[v]
}

// inheritSlot lets a merged value take over the slot of a source that dies with it, which saves a copy.
func (a *allocator) inheritSlot(v *node, sources [2]*node, arms *[2]placement) {
	for i, source := range sources {
		home := arms[i].home(source)
		if _, placed := a.slots[v]; placed || home.kind != inSlot || a.reserved[home.index] > a.now {
			continue
		}
		if arms[1-i].home(source).kind == unset {
			a.slots[v], a.reserved[home.index] = home.index, a.lastUse[v]
		}
	}
}

// transfer makes moves as if all at once. No slot that is written is read.
func (a *allocator) transfer(arm *placement, transfers []transfer) {
	var copies, moves, loads []transfer
	for _, t := range transfers {
		switch {
		case t.to.kind != inRegister && t.from.kind == inRegister:
			arm.move(t.from, t.to)
		case t.to.kind != inRegister:
			copies = append(copies, t)
		case t.from.kind == inRegister:
			moves = append(moves, t)
		default:
			loads = append(loads, t)
		}
	}
	isRead := func(l location) bool {
		return slices.ContainsFunc(moves, func(t transfer) bool { return t.from == l })
	}
	spare := register(0)
	for isRead(spare) {
		spare.index++
	}
	for _, t := range copies {
		arm.move(t.from, spare)
		arm.move(spare, t.to)
	}
	moves = slices.DeleteFunc(moves, func(t transfer) bool { return t.from == t.to })
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(t transfer) bool { return !isRead(t.to) })
		if i < 0 { // the moves form a cycle, so one goes by way of the stack
			i = 0
			slot := location{kind: inSlot, index: a.reserve(a.now)}
			loads = append(loads, transfer{slot, moves[0].to})
			moves[0].to = slot
		}
		arm.move(moves[i].from, moves[i].to)
		moves = slices.Delete(moves, i, i+1)
	}
	for _, t := range loads {
		arm.move(t.from, t.to)
	}
}

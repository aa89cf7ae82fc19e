package entity

import (
	"math"
	"time"
)

// What work is taken to cost. These are about what it does cost on a slow CPU, with the step in which a body finds its contacts.
const (
	checkCost       = 50 * time.Nanosecond
	linkCost        = 1500 * time.Nanosecond
	arriveGroupCost = 4 * time.Microsecond
	arriveBodyCost  = 10 * time.Microsecond
	leaveGroupCost  = 30 * time.Microsecond
	leaveBodyCost   = 10 * time.Microsecond
	spawnCost       = 25 * time.Microsecond

	// These are for each body or entity of a large group, which touches many others. A tick in which some leave also costs
	// laterCost for each of the whole.
	surveyCost   = 7 * time.Microsecond
	tierBodyCost = 40 * time.Microsecond
	dropBodyCost = 12 * time.Microsecond
	laterCost    = 150 * time.Nanosecond
	putCost      = 5 * time.Microsecond

	unlimited = math.MaxInt64 / 2
)

// meter counts the work of one tick.
type meter struct {
	spent, limit time.Duration
	moved        bool
}

func (m *meter) begin(limit time.Duration) { *m = meter{limit: limit} }

// take charges for moving a group, and reports false if it must wait. The first of a tick never does.
func (m *meter) take(cost time.Duration) bool {
	if m.moved && m.spent+cost > m.limit {
		return false
	}
	m.spent, m.moved = m.spent+cost, true
	return true
}

// takeSome charges for as many of some items as there is time for, and returns how many. The first of a tick never waits.
func (m *meter) takeSome(items int, each time.Duration) int {
	n := min(items, int(min(max(0, m.limit-m.spent)/each, math.MaxInt32)))
	if !m.moved {
		n = min(items, max(n, 1))
	}
	m.spent, m.moved = m.spent+time.Duration(n)*each, m.moved || n > 0
	return n
}

// check charges for a look at an entity or a marker, and reports false if there is no time for it.
func (m *meter) check() bool {
	if m.spent+checkCost > m.limit && m.spent > 0 {
		return false
	}
	m.spent += checkCost
	return true
}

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

	unlimited = math.MaxInt64 / 2
)

// meter counts the work of one tick.
type meter struct {
	spent, limit time.Duration
	moved        bool
}

func (m *meter) begin(limit time.Duration) { *m = meter{limit: limit} }

// take charges for moving a group, and reports false if it must wait. The first of a tick never does, since a group cannot be split.
func (m *meter) take(cost time.Duration) bool {
	if m.moved && m.spent+cost > m.limit {
		return false
	}
	m.spent, m.moved = m.spent+cost, true
	return true
}

// check charges for a look at an entity or a marker, and reports false if there is no time for it.
func (m *meter) check() bool {
	if m.spent+checkCost > m.limit && m.spent > 0 {
		return false
	}
	m.spent += checkCost
	return true
}

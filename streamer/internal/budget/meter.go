// Package budget counts what streaming spends: the time and the loads of a frame, and resident memory.
package budget

import "time"

// Meter measures one frame.
type Meter struct {
	// Clock is nil in synchronous mode, where each operation is taken to cost what its caller says.
	Clock func() time.Duration
	// Limit is the time that the frame may take, and Spent what has been charged to it.
	Limit, Spent time.Duration
	// Work is counted work that the next Charge adds to its own.
	Work time.Duration
	// Loads and Bytes are the finished loads that the frame has taken up.
	Loads int
	Bytes int64

	started time.Duration
}

// Begin starts a frame.
func (m *Meter) Begin(limit time.Duration) {
	m.Limit, m.Spent, m.Loads, m.Bytes = limit, 0, 0, 0
	if m.Clock != nil {
		m.started = m.Clock()
	}
}

// Charge ends one operation, and returns how long it took. work is what it counts as without a clock.
func (m *Meter) Charge(work time.Duration) time.Duration {
	if work, m.Work = work+m.Work, 0; m.Clock != nil {
		work = m.Clock() - m.started - m.Spent
	}
	m.Spent += work
	return work
}

// HasTime reports whether another operation may start within some quarters of the limit. A fifth of that is
// kept back, for the operation to finish in.
func (m *Meter) HasTime(quarters int) bool { return m.Spent < m.Limit*time.Duration(quarters)/5 }

// Admits reports whether a load of some bytes fits in some quarters of a frame's loads and bytes. The first of a frame
// always does, however large.
func (m *Meter) Admits(bytes int64, quarters, maxLoads int, maxBytes int64) bool {
	return m.Loads == 0 || 4*m.Loads < maxLoads*quarters && 4*(m.Bytes+bytes) <= maxBytes*int64(quarters)
}

package streamer

import (
	"time"

	"github.com/terrane/terrane/landblock"
)

// What work is taken to cost in synchronous mode. These are about what it does cost on a slow CPU.
const (
	unitCost     = 25 * time.Nanosecond
	windowCost   = 50 * time.Nanosecond // a landblock
	stageCost    = 500 * time.Nanosecond
	virtualFrame = time.Second / 60
)

// sealBatch is the units that a seal does between looks at the clock.
const sealBatch = 256

// meter measures one Update against its budget, and blames its time on stages.
type meter struct {
	clock   func() time.Duration // nil in synchronous mode
	started time.Duration
	frame   FrameCost
	spent   stageTimes // in all frames
	// work is what has been counted since the last charge.
	work time.Duration

	completions int
	bytes       int64
}

func (m *meter) begin(budget time.Duration) {
	m.frame, m.completions, m.bytes = FrameCost{Budget: budget}, 0, 0
	if m.clock != nil {
		m.started = m.clock()
	}
}

// charge ends one operation, and returns how long it took. work is what it counts as without a clock.
func (m *meter) charge(stage Stage, work time.Duration) time.Duration {
	if work, m.work = work+m.work, 0; m.clock != nil {
		work = m.clock() - m.started - m.frame.Time
	}
	m.frame.Time += work
	m.spent[stage] += work
	if work > m.frame.SlowestTime {
		m.frame.SlowestStage, m.frame.SlowestTime = stage, work
	}
	return work
}

// chargeTo is charge for an operation on one landblock.
func (m *meter) chargeTo(id landblock.ID, stage Stage, work time.Duration) time.Duration {
	slowest := m.frame.SlowestTime
	if work = m.charge(stage, work); work > slowest {
		m.frame.SlowestLandblock = id
	}
	return work
}

// hasTime reports whether another operation may start within some quarters of the budget. A fifth of that is
// kept back, for the operation to finish in.
func (m *meter) hasTime(quarters int) bool {
	return m.frame.Time < m.frame.Budget*time.Duration(quarters)/5
}

// mayAdopt reports whether another load may be taken up. The first of a frame always may, however large.
func (m *meter) mayAdopt(b *Budget, quarters int, bytes int64) bool {
	return m.completions == 0 || 4*m.completions < b.Completions*quarters && 4*(m.bytes+bytes) <= b.Bytes*int64(quarters)
}

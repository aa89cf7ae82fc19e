package streamer

import (
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/budget"
)

// What work is taken to cost in synchronous mode. These are about what it does cost on a slow CPU.
const (
	unitCost     = 25 * time.Nanosecond
	rankCost     = 100 * time.Nanosecond // a landblock
	tileCost     = 200 * time.Nanosecond
	stageCost    = 500 * time.Nanosecond
	virtualFrame = time.Second / 60
)

// sealBatch is the units that a seal does between looks at the clock.
const sealBatch = 256

// meter is the frame's budget, and which stage and landblock its time went to.
type meter struct {
	budget.Meter
	frame  FrameCost
	totals stageTimes // of all frames
}

func (m *meter) begin(limit time.Duration) {
	m.Begin(limit)
	m.frame = FrameCost{}
}

// charge is Charge for an operation of some stage.
func (m *meter) charge(stage Stage, work time.Duration) time.Duration {
	work = m.Charge(work)
	m.totals[stage] += work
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

package soak

import (
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// trace is how one stop went, frame by frame.
type trace struct {
	frames []frameTrace
	// arrived has, row by row, the frame after which each landblock of the first ring was resident, counting from 1.
	// It is 0 for one that was not when the observer set off.
	ring    area
	arrived []uint8
	// baselineP99 is in µs, or 0.
	baselineP99 float64
}

// frameTrace is one frame. Times are in µs.
type frameTrace struct {
	cpu, streaming, budget   float32
	wanted, loaded, resident int32
}

func newTrace(home landblock.ID, radius int32) trace {
	ring := around(home, radius)
	return trace{frames: make([]frameTrace, 0, dwellFrames), ring: ring, arrived: make([]uint8, int(ring.count()))}
}

func (t *trace) record(world *terrane.World, stats *streamer.Stats, cpu time.Duration) {
	t.frames = append(t.frames, frameTrace{
		microseconds(cpu), microseconds(stats.LastFrame.Time), microseconds(stats.LastFrame.Budget),
		int32(stats.Wanted), int32(stats.Loaded), int32(stats.Resident),
	})
	if len(t.frames) > arrivalFrames {
		return
	}
	i := 0
	for id := range t.ring.all {
		if t.arrived[i] == 0 && world.Record(id) != nil {
			t.arrived[i] = uint8(len(t.frames))
		}
		i++
	}
}

func (t *trace) cpu() []float32 {
	times := make([]float32, len(t.frames))
	for i, f := range t.frames {
		times[i] = f.cpu
	}
	return times
}

// install is a publication that installed a landblock or changed it.
type install struct {
	// resident is the landblocks that there were before it, and leaves those that it sealed.
	resident, leaves int32
	time             float32 // in µs
	reflooded        bool
}

// recordInstalls takes a frame's events, after which so many landblocks were resident.
func (p *publications) recordInstalls(events []streamer.Event, resident int) {
	for i := len(events) - 1; i >= 0; i-- {
		switch e := &events[i]; e.Kind {
		case streamer.Failed:
		case streamer.Unloaded:
			resident++
		case streamer.Loaded:
			if e.Was == landblock.Absent {
				resident--
			}
			p.installs = append(p.installs, install{int32(resident), int32(e.Work.Visited), microseconds(e.Time), e.Work.Reflooded > 0})
		}
	}
}

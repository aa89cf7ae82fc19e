package soak

import (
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
	// overruns counts the frames over budget, and slowest is the one with the longest single operation.
	overruns int
	slowest  streamer.FrameCost
	// limitP99 and baselineP99 are in µs. The second is 0 if there is no baseline.
	limitP99, baselineP99 float64
}

// frameTrace is one frame. Times are in µs.
type frameTrace struct {
	cpu, blocked, queued float32
	// game and streaming are parts of cpu.
	game, streaming, budget  float32
	wanted, loaded, resident int32
}

func newTrace(at *place, radius int32) trace {
	ring := around(at.home, radius)
	return trace{frames: make([]frameTrace, 0, at.frames()), ring: ring, arrived: make([]uint8, int(ring.count()))}
}

func (t *trace) record(world *terrane.World, stats *streamer.Stats, took lap) {
	t.frames = append(t.frames, frameTrace{
		microseconds(took.cpu), microseconds(took.blocked), microseconds(took.queued),
		microseconds(took.game), microseconds(stats.LastFrame.Time), microseconds(stats.LastFrame.Budget),
		int32(stats.Wanted), int32(stats.Loaded), int32(stats.Resident),
	})
	if stats.LastFrame.Time > stats.LastFrame.Budget {
		t.overruns++
	}
	if stats.LastFrame.SlowestTime > t.slowest.SlowestTime {
		t.slowest = stats.LastFrame
	}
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

func cpuOf(f frameTrace) float32     { return f.cpu }
func blockedOf(f frameTrace) float32 { return f.blocked }
func queuedOf(f frameTrace) float32  { return f.queued }

func (t *trace) percentiles(of func(frameTrace) float32) Percentiles {
	times := make([]float32, len(t.frames))
	for i, f := range t.frames {
		times[i] = of(f)
	}
	return percentiles(times)
}

// install is a publication that installed a landblock or changed it.
type install struct {
	// resident is the landblocks that there were before it, and leaves those that it staged and replaced.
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
			p.installs = append(p.installs, install{int32(resident), int32(e.Work.Staged + e.Work.Held), microseconds(e.Time), e.Work.Reflooded > 0})
		}
	}
}

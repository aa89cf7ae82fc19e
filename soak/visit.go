package soak

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// visit gathers what happens during one stop.
type visit struct {
	stop
	all *publications
	auditor

	trace trace
	work  Work
	// replacements counts the commits that changed a landblock that was already near.
	replacements, reflooded   int
	excessSeals, loadFailures faults

	longestHold            time.Duration
	heldFrames, ringFilled int
	// missing is how many expected landblocks the root itself lacks at the checkpoint, and wanted how many the
	// streamer wants then.
	missing, wanted int
}

func newVisit(at stop, config Config, all *publications) *visit {
	return &visit{stop: at, all: all, trace: newTrace(at.place, config.farRadius())}
}

func (v *visit) record(s *session, frame int, took lap) error {
	stats, events := s.world.Streamer().Stats(), s.world.Streamer().Events()
	v.trace.record(s.world, &stats, took)
	v.all.recordInstalls(events, stats.Resident)
	if held, since := s.observer.Held(); held {
		v.heldFrames++
		v.longestHold = max(v.longestHold, since)
	}
	if v.ringFilled == 0 && stats.Loaded == stats.Wanted && stats.NearBacklog+stats.FarBacklog+stats.DeferredCompletions == 0 {
		v.ringFilled = frame + 1
	}
	for i := range events {
		v.recordEvent(&events[i])
	}
	if s.van != nil {
		s.van.watch(s.crowd.solver, frame)
	}
	return v.audit(s.world.Root(), s.crowd, frame, len(events) > 0)
}

func (v *visit) recordEvent(e *streamer.Event) {
	if e.Kind == streamer.Failed {
		v.loadFailures.add("%v", e.Err)
		return
	}
	w := e.Work
	if w.Visited > w.Staged+w.Held {
		v.excessSeals.add("that of %v visited %d, with %d staged and %d in its ledger", e.ID, w.Visited, w.Staged, w.Held)
	}
	if e.Was == landblock.Near && e.Detail == landblock.Near && w.Installed+w.Removed > 0 {
		v.replacements++
	}
	v.work.Publications++
	v.work.SealLeaves += w.Visited
	v.work.ApplyLeaves += w.Installed + w.Removed
	v.reflooded += w.Reflooded
	v.all.sealed = append(v.all.sealed, float32(w.Visited))
	v.all.applied = append(v.all.applied, float32(w.Installed+w.Removed))
	v.all.times = append(v.all.times, microseconds(e.Time))
}

// checkpoint ends the frames of the visit.
func (v *visit) checkpoint(s *session) Checkpoint {
	stats := s.world.Streamer().Stats()
	expected, indoor := v.expected, v.indoor
	if v.endsIn != nil && s.observer.Deep() {
		expected, indoor = *v.endsIn, true
	}
	v.wanted = stats.Wanted
	for id := range expected.all {
		if s.world.Record(id) == nil {
			v.missing++
		}
	}
	c := Checkpoint{
		Stop: v.number, Name: v.name, Landblock: [2]int32{v.home.I, v.home.J}, Indoor: indoor, Runs: 1,
		ExpectedLandblocks: int(expected.count()), LoadedLandblocks: stats.Loaded, ResidentLandblocks: stats.Resident,
		WaitCueShown: v.longestHold > waitCueAfter, HeldFrames: v.heldFrames, RingFillFrames: v.ringFilled,
		Frames: len(v.trace.frames), OverrunFrames: v.trace.overruns, trace: v.trace,
		CPU: v.trace.percentiles(cpuOf), Blocked: v.trace.percentiles(blockedOf), Queued: v.trace.percentiles(queuedOf),
		Streaming: StreamingWork{
			DeferredCompletions: stats.DeferredCompletions, NearBacklog: stats.NearBacklog, FarBacklog: stats.FarBacklog,
			PendingPublications: stats.PendingPublications, DeferredBytes: stats.DeferredBytes,
			OldestDeferredMs: stats.OldestDeferred.Seconds() * 1000,
			Overruns:         stats.Overruns, SlowestStage: stats.SlowestFrame.SlowestStage.String(),
		},
		Work: v.work, Replacements: v.replacements, Refloods: v.reflooded, Rays: s.crowd.rays,
	}
	c.countCrowd(s.crowd)
	return c
}

// finish adds to the checkpoint what is counted after any overtime.
func (v *visit) finish(s *session, c *Checkpoint) {
	c.Safety = Safety{FallThroughs: v.falls.count, ShadowMismatches: v.mismatches.count}
	s.crowd.rays = 0
	v.model = floodModel{} // its copies of the content are not the world's memory
	c.HeapBytes = liveHeap()
}

func (c *Checkpoint) countCrowd(crowd *crowd) {
	for _, m := range crowd.members {
		if m.driven {
			continue
		}
		if m.character == nil {
			c.Bodies++
			continue
		}
		c.Characters++
		if footing, err := m.character.Footing(); err == nil && footing.Cell.Indoor() {
			c.CharactersIndoors++
		}
	}
}

// liveHeap is the least of several readings. A sync.Pool survives one collection, and a scrape of the soak's metrics
// may fill one during the next.
func liveHeap() uint64 {
	least := uint64(math.MaxUint64)
	for range 4 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		least = min(least, stats.HeapAlloc)
	}
	return least
}

// publications has a sample for each publication of the tour.
type publications struct {
	sealed, applied, times []float32
	installs               []install
}

func (p *publications) summary() Publications {
	return Publications{len(p.times), percentiles(p.sealed), percentiles(p.applied), percentiles(p.times)}
}

func microseconds(d time.Duration) float32 { return float32(d) / float32(time.Microsecond) }

// percentiles sorts the samples, and takes the nearest ranks, to a tenth.
func percentiles(samples []float32) Percentiles {
	if len(samples) == 0 {
		return Percentiles{}
	}
	slices.Sort(samples)
	at := func(perMille int) float64 {
		return math.Round(10*float64(samples[(len(samples)*perMille+999)/1000-1])) / 10
	}
	return Percentiles{at(500), at(950), at(990), at(999), at(1000)}
}

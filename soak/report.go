package soak

import "fmt"

// reportVersion is that of the JSON form.
const reportVersion = 1

// Report is the result of a soak. Its JSON form is report.json.
type Report struct {
	Version int  `json:"version"`
	Passed  bool `json:"passed"`
	// World is a name for the page to show. Run leaves it to the caller.
	World string `json:"world,omitempty"`
	// Failures has a line for each gate that failed, at each stop.
	Failures []string `json:"failures"`
	// Kernel is "avx2", "neon" or "portable". Clock is "thread-cpu", or "wall" on a system with no fine clock for threads.
	Kernel  string  `json:"kernel"`
	Clock   string  `json:"clock"`
	Seed    uint64  `json:"seed"`
	Seconds float64 `json:"seconds"`

	Checkpoints []Checkpoint `json:"checkpoints"`
	// Reopened is taken once the world has been closed, opened again and left to converge.
	Reopened     Checkpoint   `json:"reopened"`
	Publications Publications `json:"publications"`
	Safety       Safety       `json:"safety"`

	// installs is for the page's plots, and is not in the JSON.
	installs []install
}

// Checkpoint is the state of the world at the end of a stop, and what the stop cost.
type Checkpoint struct {
	// Stop is the number that failures give the stop, from 1. It is 0 after reopening.
	Stop int `json:"stop"`
	// Runs is 1, or more if a timed gate failed and the stop was run again. The other fields describe the first run,
	// and Gates all of them.
	Runs      int      `json:"runs"`
	Name      string   `json:"name"`
	Landblock [2]int32 `json:"landblock"`
	Indoor    bool     `json:"indoor"`
	// LoadedLandblocks are both wanted and resident. ResidentLandblocks adds those not yet unloaded.
	ExpectedLandblocks int `json:"expectedLandblocks"`
	LoadedLandblocks   int `json:"loadedLandblocks"`
	ResidentLandblocks int `json:"residentLandblocks"`
	// HeldFrames is how long the player waited for its own landblock, and WaitCueShown whether that passed 2 s.
	HeldFrames   int  `json:"heldFrames"`
	WaitCueShown bool `json:"waitCueShown"`
	// RingFillFrames is how long after the teleport all that was wanted had loaded. It is 0 if that never happened.
	RingFillFrames int `json:"ringFillFrames"`

	// HeapBytes is the live heap of the process.
	HeapBytes uint64 `json:"heapBytes"`
	// CPU is the update thread's time in a frame, in µs. OverrunFrames went over the streaming budget.
	CPU           Percentiles   `json:"cpuUs"`
	Frames        int           `json:"frames"`
	OverrunFrames int           `json:"overrunFrames"`
	Streaming     StreamingWork `json:"streamingWork"`
	Work          Work          `json:"work"`

	// Blocked is the time in a frame that the thread slept or waited for a lock or I/O, and Queued that it waited for
	// a core, in µs. Only Linux tells them apart: elsewhere Queued is 0.
	Blocked Percentiles `json:"blockedUs"`
	Queued  Percentiles `json:"queuedUs"`

	Characters        int `json:"characters"`
	CharactersIndoors int `json:"charactersIndoors"`
	Bodies            int `json:"bodies"`
	Rays              int `json:"rays"`
	// DrivenMetres is how far the van went, at a stop where the observer drives.
	DrivenMetres float64 `json:"drivenMetres"`
	// Replacements is the commits that changed a landblock under the crowd, and Refloods the owners that any
	// commit disturbed.
	Replacements int `json:"replacements"`
	Refloods     int `json:"refloods"`

	Safety Safety `json:"safety"`
	Gates  []Gate `json:"gates"`

	// trace is for the page's plots, and is not in the JSON.
	trace trace
}

// StreamingWork is the streamer's backlog, and its overruns and slowest stage since the world opened.
type StreamingWork struct {
	DeferredCompletions int     `json:"deferredCompletions"`
	NearBacklog         int     `json:"nearBacklog"`
	FarBacklog          int     `json:"farBacklog"`
	PendingPublications int     `json:"pendingPublications"`
	DeferredBytes       int64   `json:"deferredAdoptedCpuBytes"`
	OldestDeferredMs    float64 `json:"oldestDeferredAgeMilliseconds"`
	Overruns            uint64  `json:"lifetimeFrameOverrunCount"`
	SlowestStage        string  `json:"maximumOperationStage"`
}

// Work is what a stop's publications did, in counts that do not depend on the machine.
type Work struct {
	Publications int `json:"publications"`
	// SealLeaves were visited, and ApplyLeaves installed or removed.
	SealLeaves  int `json:"sealLeaves"`
	ApplyLeaves int `json:"applyLeaves"`
}

// Publications describes those of all the stops.
type Publications struct {
	Count       int         `json:"count"`
	SealLeaves  Percentiles `json:"sealLeaves"`
	ApplyLeaves Percentiles `json:"applyLeaves"`
	// Time is the update thread's, in µs.
	Time Percentiles `json:"updateThreadUs"`
}

// Percentiles summarises samples by nearest rank.
type Percentiles struct {
	P50  float64 `json:"p50"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p999"`
	Max  float64 `json:"max"`
}

// Safety counts the owners that something went wrong for.
type Safety struct {
	FallThroughs     int `json:"fallThroughs"`
	ShadowMismatches int `json:"shadowMismatches"`
}

// Gate is one condition that a checkpoint must meet.
type Gate struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Detail says what was measured, and Figure is the gist of it in a few characters.
	Detail string `json:"detail"`
	Figure string `json:"figure"`
	// Baseline is the gate's Figure in the baseline, if there is one.
	Baseline string `json:"baseline,omitempty"`
}

// Label returns the stop's number and name, as in "3 outdoor-1".
func (c Checkpoint) Label() string {
	if c.Stop == 0 {
		return c.Name
	}
	return fmt.Sprintf("%d %s", c.Stop, c.Name)
}

// conclude gathers the checkpoints' faults.
func (r *Report) conclude() {
	r.Failures = []string{}
	for _, c := range r.stops() {
		r.Safety.FallThroughs += c.Safety.FallThroughs
		r.Safety.ShadowMismatches += c.Safety.ShadowMismatches
		where := "after reopening"
		if c.Stop > 0 {
			where = stop{number: c.Stop, name: c.Name}.String()
		}
		for _, g := range c.Gates {
			if !g.Passed {
				r.Failures = append(r.Failures, fmt.Sprintf("%s: %s: %s", where, g.Name, g.Detail))
			}
		}
	}
	r.Passed = len(r.Failures) == 0
}

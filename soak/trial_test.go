package soak

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/fixture"
)

// run is a stop whose frames take some microseconds of CPU, and then are changed.
func run(cpu float32, change func(frame int, f *frameTrace)) trace {
	frames := make([]frameTrace, dwellFrames)
	for i := range frames {
		if frames[i].cpu = cpu; change != nil {
			change(i, &frames[i])
		}
	}
	return trace{frames: frames}
}

// hitches makes every nth frame, from a first one, take some microseconds.
func hitches(first, every int, cpu float32) func(int, *frameTrace) {
	return func(frame int, f *frameTrace) {
		if frame%every == first {
			f.cpu = cpu
		}
	}
}

func TestTimedGatesFailOnlyWhatFailsInEveryRun(t *testing.T) {
	steady := run(3000, nil)
	for name, c := range map[string]struct {
		baseline float64
		runs     []trace
		want     []string
	}{
		"a quarter of a millisecond":      {1000, []trace{run(1250, nil)}, nil},
		"more than that":                  {1000, []trace{run(1251, nil)}, []string{baselineGate}},
		"a tenth":                         {5000, []trace{run(5500, nil)}, nil},
		"more than a tenth":               {5000, []trace{run(5501, nil)}, []string{baselineGate}},
		"two freezes":                     {3000, []trace{run(3000, hitches(0, 120, 250000))}, []string{"worst frame"}},
		"freezes that move":               {3000, []trace{run(3000, hitches(0, 120, 250000)), run(3000, hitches(7, 120, 250000))}, []string{"worst frame"}},
		"one spoilt run":                  {3000, []trace{run(20000, hitches(0, 120, 250000)), steady}, nil},
		"interruptions in other frames":   {3000, []trace{run(3000, hitches(0, 50, 5000)), run(3000, hitches(1, 50, 5000))}, nil},
		"the same frames are slow":        {3000, []trace{run(3000, hitches(0, 50, 5000)), run(3000, hitches(0, 50, 5000))}, []string{baselineGate}},
		"large hitches in other frames":   {3000, []trace{run(3000, hitches(0, 50, 9000)), run(3000, hitches(1, 50, 9000))}, []string{baselineGate}},
		"a millisecond asleep in a frame": {3000, []trace{run(3000, func(_ int, f *frameTrace) { f.blocked = 1000 })}, []string{"blocked"}},
		"waiting for a core":              {3000, []trace{run(3000, func(_ int, f *frameTrace) { f.queued = 90000 })}, nil},
	} {
		var judged Checkpoint
		limits := fixture.Must(Config{}.filled()).Limits
		(&trial{limits: limits, runs: c.runs, baseline: &Percentiles{P50: c.baseline, P99: c.baseline}}).judge(&judged)
		assert.Equal(t, c.want, failedGates(judged), name)
	}
}

func TestTimeOffTheCPUIsBlockedOnlyIfTheThreadSlept(t *testing.T) {
	before := scheduling{queued: 100, sleeps: 5, known: true}
	assert.Equal(t, lap{cpu: 2, queued: 8}, splitTime(10, 2, before, scheduling{queued: 103, sleeps: 5, known: true}))
	assert.Equal(t, lap{cpu: 2, blocked: 5, queued: 3}, splitTime(10, 2, before, scheduling{queued: 103, sleeps: 6, known: true}))
	assert.Equal(t, lap{cpu: 2, blocked: 8}, splitTime(10, 2, scheduling{}, scheduling{}))
}

func TestFlatnessFailsOnTheStepThatGrowsWithTheWorld(t *testing.T) {
	small := probeTimes{4000, 4000, 4000}
	assert.True(t, judgeFlatness(small, probeTimes{7000, 4000, 5000}, 16, 625).Passed)
	g := judgeFlatness(small, probeTimes{4000, 7100, 5000}, 16, 625)
	assert.False(t, g.Passed)
	assert.Contains(t, g.Detail, "installing a landblock of one crate takes 4.0 µs with 16 resident and 7.1 µs with 625")

	g = fixture.Must(flatnessGate(t.Context(), &plain{}, townID, func() time.Duration { return 0 }))
	assert.Contains(t, g.Detail, "with 16 resident and 0.0 µs with 625")
}

func TestAStopThatIsSlowOnceIsRunAgainAndOneThatStaysSlowFails(t *testing.T) {
	for slowRuns, passes := range map[int]bool{1: true, 99: false} {
		config, runs, baselines := upTo(1), 0, 0
		var now time.Duration
		config.clock = func() time.Duration { return now }
		config.tamper = func(_ *session, frame int) {
			if frame == 0 {
				runs++
			}
		}
		config.EachFrame = func(*terrane.World) error {
			if runs <= slowRuns {
				now += 400 * time.Microsecond
			}
			return nil
		}
		config.runBaseline = func(context.Context) (*Report, error) { baselines++; return plainReport(t), nil }
		report := mustRun(t, &plain{}, config)
		require.Equal(t, passes, report.Passed, report.Failures)
		if passes {
			assert.Equal(t, []int{2, 1}, []int{report.Checkpoints[0].Runs, baselines})
		} else {
			assert.Equal(t, []int{2 + reruns, 2}, []int{report.Checkpoints[0].Runs, baselines})
			assert.True(t, strings.HasPrefix(report.Failures[0], "stop 1 (dense-1): baseline CPU: "), report.Failures)
		}
	}
}

func TestAMachinesStallsExcuseOnlyHitchesThatWanderAndAreNoLonger(t *testing.T) {
	failed := func(stall, hitch float32, secondAt int) []string {
		var judged Checkpoint
		runs := []trace{run(3000, hitches(0, 60, hitch)), run(3000, hitches(secondAt, 60, hitch))}
		(&trial{limits: fixture.Must(Config{}.filled()).Limits, runs: runs, stall: stall}).judge(&judged)
		return failedGates(judged)
	}
	both := []string{"frame CPU", "worst frame"}
	assert.Empty(t, failed(30000, 30000, 1))
	assert.Equal(t, both, failed(100, 30000, 1), "a quiet machine")
	assert.Equal(t, both, failed(30000, 30000, 0), "the same frames")
	assert.Equal(t, both, failed(30000, 60000, 1), "longer than a stall")
}

func TestANoisyBaselineDoesNotHideWorkThatWasAddedToEveryFrame(t *testing.T) {
	for cpu, passes := range map[float32]bool{3600: true, 3601: false} {
		noisy := trial{runs: []trace{run(cpu, nil)}, baseline: &Percentiles{P50: 3000, P99: 14000}}
		assert.Equal(t, passes, noisy.baselineGate(noisy.runs).Passed)
	}
}

package streamer_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// settleWithinBudget runs frames until the streamer is idle, and requires that each keeps to its budget of counted work.
func (r *rig) settleWithinBudget() {
	before := r.Stats().Overruns
	r.settle()
	require.Equal(r.t, before, r.Stats().Overruns)
}

func TestPlanningEvictingAndLeavingAWideRingKeepToTheBudget(t *testing.T) {
	config := inStep
	config.Budget = streamer.Budget{Time: 300 * time.Microsecond, HeldTime: 300 * time.Microsecond}
	r := open(t, &source{}, config)
	o := r.watch(0, 0, 1, 14)
	r.frame()
	assert.Less(t, r.Stats().Wanted, 29*29/2)
	assert.Equal(t, 1, r.Stats().PendingObservers)
	assert.Equal(t, landblock.Near, r.detail(0, 0), "the nearest is planned first")
	r.settleWithinBudget()
	assert.Equal(t, 29*29, r.Stats().Loaded)

	limit := r.Stats().ResidentBytes / 8
	require.NoError(t, r.SetBudget(config.Budget, limit))
	before := r.Stats().Overruns
	assert.Greater(t, r.until(func() bool { return r.Stats().ResidentBytes <= limit }), 1)
	assert.Equal(t, before, r.Stats().Overruns)

	require.NoError(t, r.SetBudget(config.Budget, 0))
	require.NoError(t, o.MoveTo(r.at(500, 0)))
	r.settleWithinBudget()
	assert.Equal(t, []int{29 * 29, 29 * 29}, []int{r.Stats().Loaded, r.Stats().Resident})
}

func TestGroundThatPassesToAnotherObserverOrAPinIsNeverUnloaded(t *testing.T) {
	config := inStep
	config.Budget = streamer.Budget{Time: 20 * time.Microsecond, HeldTime: 20 * time.Microsecond}
	r := open(t, &source{}, config)
	first := r.watch(0, 0, 1, 8)
	r.settle()
	r.events = nil
	require.NoError(t, first.Remove())
	second := r.watch(0, 0, 1, 8)
	r.settle()
	assert.Empty(t, r.events)

	require.NoError(t, second.Remove())
	r.frame()
	r.frame()
	var kept []landblock.ID
	for record := range r.root.Records() {
		kept = append(kept, record.ID())
	}
	fixture.Must(r.Pin(geom.Box{Min: r.at(-8, -8), Max: r.at(8, 8)}, landblock.Far))
	r.events = nil
	r.settle()
	for _, e := range r.events {
		assert.False(t, e.Kind == streamer.Unloaded && slices.Contains(kept, e.ID), e.ID)
	}
}

func TestASnapshotInTheMiddleOfPlanningGoesOnTheSame(t *testing.T) {
	config := inStep
	config.Budget = streamer.Budget{Time: 60 * time.Microsecond, HeldTime: 60 * time.Microsecond}
	w := fixture.Must(terrane.New(&source{}, terrane.Config{Streaming: config}))
	defer w.Close()
	o := fixture.Must(w.AddObserver(streamer.ObserverDef{Near: 1, Far: 9}))
	run := func(frames int) (ids []landblock.ID) {
		for range frames {
			require.NoError(t, w.Streamer().Update())
			for _, e := range w.Streamer().Events() {
				ids = append(ids, e.ID)
			}
		}
		return ids
	}
	run(8)
	require.NoError(t, o.MoveTo(geom.V(192*15, 0, 0)))
	run(1)
	require.Equal(t, 2, w.Streamer().Stats().PendingObservers)
	var saved terrane.Snapshot
	require.NoError(t, w.Save(&saved))
	want := run(30)
	require.NoError(t, w.Restore(&saved))
	got := run(30)
	require.NotEmpty(t, want)
	assert.Equal(t, want, got[len(got)-len(want):])
}

func TestNearEventsWaitToBeTakenAndAddUpToWhatIsNear(t *testing.T) {
	r, near := open(t, &source{}, inStep), map[landblock.ID]bool{}
	take := func() (entered, left int) {
		r.frame()
		for _, e := range r.AppendNearEvents(nil) {
			require.NotEqual(t, e.Entered, near[e.ID], e)
			if near[e.ID] = e.Entered; e.Entered {
				entered++
			} else {
				left++
			}
		}
		return entered, left
	}
	o := r.watch(0, 0, 1, 3)
	for _, step := range []struct {
		path          []float64
		entered, left int
	}{{[]float64{0}, 9, 0}, {[]float64{2}, 6, 0}, {[]float64{3}, 3, 3}, {[]float64{50, 3}, 0, 6}, {[]float64{50}, 9, 9}} {
		for _, i := range step.path {
			require.NoError(t, o.MoveTo(r.at(i, 0)))
			require.NoError(t, r.Settle(t.Context()))
		}
		entered, left := take()
		assert.Equal(t, []int{step.entered, step.left}, []int{entered, left}, step.path)
	}
}

func TestObserversAndPinsCannotChangeDuringATick(t *testing.T) {
	r := open(t, &source{}, inStep)
	o, pin := r.watch(0, 0, 1, 1), fixture.Must(r.Pin(geom.Box{}, landblock.Far))
	require.NoError(t, r.root.Guard().Enter(guard.Step))
	defer r.root.Guard().Leave()
	_, add := r.AddObserver(streamer.ObserverDef{})
	_, addPin := r.Pin(geom.Box{}, landblock.Far)
	for _, err := range []error{add, addPin, pin.Release(), o.MoveTo(geom.Vec3{}), o.Follow(nil), o.Redefine(streamer.ObserverDef{}), o.Remove()} {
		assert.ErrorIs(t, err, collision.ErrBusy)
	}
}

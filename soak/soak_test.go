package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

func TestEndlessWorldsPassOnAnyGrid(t *testing.T) {
	// The crypt runs from 1 m to 241 m along I.
	for grid, cryptLandblocks := range map[landblock.Grid]int{{}: 2, {Size: 50, Up: landblock.ZUp}: 5, {Size: 1000}: 1} {
		report := plainReport(t)
		if grid != (landblock.Grid{}) {
			report = mustRun(t, &plain{grid: grid}, quick())
		}
		require.Empty(t, report.Failures, "%+v", grid)
		require.True(t, report.Passed)
		require.Len(t, report.Checkpoints, 9)
		for i, c := range report.Checkpoints {
			assert.Equal(t, i == 3, c.Indoor)
			assert.Equal(t, dwellFrames, c.Frames)
			assert.Equal(t, 2*8*dwellFrames, c.Rays)
			assert.Equal(t, 1+chainLinks, c.Bodies)
			assert.Positive(t, c.Refloods)
			if !c.Indoor {
				assert.Equal(t, 25, c.LoadedLandblocks)
				assert.Equal(t, 2*replacedCount+crateMoves+1, c.Replacements, c.Name)
			}
		}
		for _, i := range []int{0, 6, 8} {
			assert.Equal(t, [2]int32{townID.I, townID.J}, report.Checkpoints[i].Landblock)
		}
		for _, i := range []int{4, 7} {
			assert.Equal(t, report.Checkpoints[1].Landblock, report.Checkpoints[i].Landblock)
		}
		assert.Equal(t, cryptLandblocks, report.Checkpoints[3].LoadedLandblocks)
		assert.Positive(t, report.Checkpoints[3].CharactersIndoors)
		assert.Equal(t, 25, report.Reopened.LoadedLandblocks)
	}
}

func TestDemoPassesWithCharactersIndoors(t *testing.T) {
	config := upTo(4)
	config.Characters, config.Wander = 24, true // mapping the demo takes seconds
	report := mustRun(t, demo.New(1), config)
	require.Empty(t, report.Failures)
	assert.Positive(t, report.Checkpoints[0].CharactersIndoors)
	assert.True(t, report.Checkpoints[3].Indoor)
	assert.Greater(t, report.Checkpoints[3].CharactersIndoors, 12)
}

// level is one small mesh in a void, far from the middle of large bounds, which only its manifest gives away.
type level struct{ floor *shape.Shape }

var levelID = landblock.ID{I: 311, J: 42}

func newLevel() level {
	return level{shape.Mesh([]geom.Vec3f{{X: 5, Z: 5}, {X: 15, Z: 5}, {X: 15, Z: 15}, {X: 5, Z: 15}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}})}
}

func (level) Layout() landblock.Layout {
	return landblock.Layout{Bounds: geom.Box{Max: geom.V(400*192, 0, 100*192)}}
}

func (level) Manifest(id landblock.ID) landblock.Manifest {
	return landblock.Manifest{Empty: id != levelID}
}

func (l level) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (c landblock.Content, _ error) {
	if id == levelID {
		c.Statics = []landblock.Static{{Shape: l.floor}}
	}
	return c, nil
}

func TestOneSmallLevelHasNineOutdoorStops(t *testing.T) {
	report := mustRun(t, newLevel(), quick())
	require.Empty(t, report.Failures)
	for _, c := range report.Checkpoints {
		assert.False(t, c.Indoor)
		assert.Equal(t, 25, c.LoadedLandblocks)
		assert.Equal(t, 8, c.Characters)
	}
}

func TestCountedWorkIsTheSameWhenStreamingIsSlowAndTheCrowdDiffers(t *testing.T) {
	config, fast := quick(), plainReport(t)
	config.Streaming.Budget.Completions, config.Seed, config.WorkBaseline = 1, 7, fast
	slow := mustRun(t, &plain{}, config)
	assert.Empty(t, slow.Failures)
	assert.Greater(t, slow.Checkpoints[0].RingFillFrames, 10*fast.Checkpoints[0].RingFillFrames)
}

func TestRealWorkersThatLagAreSafeAndAllEnd(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	config := quick()
	config.Streaming, config.unpaced = streamer.Config{Workers: 2}, true
	report := mustRun(t, &plain{}, config)
	assert.Zero(t, report.Safety, report.Failures)
}

func TestTheFrameHookSeesEveryFrameAndIsNotTimed(t *testing.T) {
	config, now, frames := upTo(1), time.Duration(0), map[*terrane.World]int{}
	config.clock = func() time.Duration { return now }
	config.AfterFrame = func(world *terrane.World, _ time.Duration) {
		frames[world]++
		now += time.Second
	}
	report := mustRun(t, &plain{}, config)
	assert.ElementsMatch(t, []int{dwellFrames, report.Reopened.Frames}, slices.Collect(maps.Values(frames)))
	assert.Zero(t, report.Checkpoints[0].CPU.Max)
}

func TestFramesArePacedAt60Hz(t *testing.T) {
	var s session
	started := time.Now()
	for range 4 {
		s.pace()
	}
	assert.GreaterOrEqual(t, time.Since(started), 3*time.Second/60)
}

func TestWhatCannotBeSoakedIsAnError(t *testing.T) {
	refusal := func(ctx context.Context, source landblock.Source, config Config) error {
		_, err := Run(ctx, source, config)
		return err
	}
	altered := func(alter func(*landblock.Content) error) landblock.Source {
		return &plain{alter: func(_ landblock.ID, c *landblock.Content) error { return alter(c) }}
	}
	ctx, offline := t.Context(), errors.New("offline")
	assert.ErrorContains(t, refusal(ctx, nil, quick()), "no source")
	assert.ErrorContains(t, refusal(ctx, &plain{}, Config{Characters: -1}), "-1 characters")
	assert.ErrorContains(t, refusal(ctx, &plain{}, Config{Near: 3, Far: 2, Characters: 1}), "near radius")
	assert.ErrorContains(t, refusal(ctx, &plain{}, Config{Baseline: &Report{}}), "0 checkpoints")
	assert.ErrorIs(t, refusal(ctx, &plain{grid: landblock.Grid{Size: -1}}, quick()), landblock.ErrInvalid)
	assert.ErrorIs(t, refusal(ctx, altered(func(*landblock.Content) error { return offline }), quick()), offline)
	assert.ErrorContains(t, refusal(ctx, altered(func(*landblock.Content) error { panic("oops") }), quick()), "oops")
	assert.ErrorContains(t, refusal(ctx, altered(func(c *landblock.Content) error {
		*c = landblock.Content{}
		return nil
	}), quick()), "holds anything")
	assert.ErrorIs(t, refusal(ctx, altered(func(c *landblock.Content) error {
		c.Terrain.Heights = c.Terrain.Heights[:3]
		return nil
	}), quick()), landblock.ErrInvalid)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	config := quick()
	config.Progress = func(Checkpoint) { cancel() }
	assert.ErrorIs(t, refusal(ctx, &plain{}, config), context.Canceled)
}

func TestSavedReportsHaveTheFixedKeysAndServeAsBaselines(t *testing.T) {
	report, dir := plainReport(t), filepath.Join(t.TempDir(), "new")
	require.NoError(t, report.Save(dir))
	assert.Contains(t, report.String(), "dense-3")

	path := filepath.Join(dir, "report.json")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.True(t, json.Valid(text))
	for key := range bytes.FieldsSeq([]byte(`passed failures kernel checkpoints name indoor expectedLandblocks loadedLandblocks
		residentLandblocks waitCueShown heapBytes cpuUs p50 p95 p99 p999 streamingWork deferredCompletions farBacklog
		pendingPublications deferredAdoptedCpuBytes oldestDeferredAgeMilliseconds lifetimeFrameOverrunCount
		maximumOperationStage publications count sealLeaves max applyLeaves updateThreadUs safety fallThroughs shadowMismatches`)) {
		assert.Contains(t, string(text), `"`+string(key)+`":`)
	}
	require.NoError(t, os.WriteFile(path, append([]byte("\ufeff"), text...), 0o666))
	read, err := ReadReport(path)
	require.NoError(t, err)
	assert.JSONEq(t, string(text), string(fixture.Must(json.Marshal(read))))
	assert.NotContains(t, pageOf(t, read), "<svg", "a file has no traces to plot")

	require.NoError(t, report.SaveWork(path))
	read, err = ReadReport(path)
	require.NoError(t, err)
	assert.Equal(t, report.Checkpoints[8].Work, read.Checkpoints[8].Work)

	for content, cause := range map[string]string{"{": "unexpected end", "{}": "0 checkpoints", `{"version":2}`: "version 2"} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
		_, err := ReadReport(path)
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, path)
	}
}

func TestPercentilesAreNearestRanks(t *testing.T) {
	samples := make([]float32, 240)
	for i := range samples {
		samples[i] = float32(240 - i)
	}
	assert.Equal(t, Percentiles{P50: 120, P95: 228, P99: 238, P999: 240, Max: 240}, percentiles(samples))
}

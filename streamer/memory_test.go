package streamer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// whole counts the landblocks within a radius of [i, 0] that are resident at Near.
func (r *rig) whole(i, radius int32) (n int) {
	for x := -radius; x <= radius; x++ {
		for z := -radius; z <= radius; z++ {
			if r.detail(i+x, z) == landblock.Near {
				n++
			}
		}
	}
	return n
}

func TestUnderTheCapAnObserverKeepsItsNearRingWhenACompanionLeaves(t *testing.T) {
	for _, to := range []int32{7, 100} {
		r := open(t, &source{}, inStep)
		leaver := r.watch(0, 0, 2, 9)
		r.settle()
		r.watch(0, 0, 2, 9)
		r.settle()
		require.NoError(t, r.SetBudget(streamer.Budget{}, r.Stats().ResidentBytes))
		require.NoError(t, leaver.MoveTo(r.at(float64(to), 0)))
		r.settle()
		assert.Equal(t, []int{25, 25}, []int{r.whole(0, 2), r.whole(to, 2)}, "to %d", to)
	}
}

func TestNoCapTakesTheLandblocksNextToAnObserver(t *testing.T) {
	r := open(t, &source{}, streamer.Config{Synchronous: true, MaxBytes: 1})
	o := r.watch(0, 0, 2, 3)
	for i := range int32(3) {
		require.NoError(t, o.MoveTo(r.at(float64(i), 0)))
		r.settle()
		assert.Equal(t, []int{9, 9}, []int{r.whole(i, 1), r.Stats().Resident})
	}
}

func TestPastTheByteCapTheFarthestGoAndNothingThrashes(t *testing.T) {
	r := open(t, &source{}, inStep)
	o := r.watch(0, 0, 0, 0)
	pin := fixture.Must(r.Pin(geom.BoxAround(r.at(50, 0), geom.Vec3{}), landblock.Near))
	assert.False(t, pin.Ready())
	r.settle()
	limit := r.Stats().ResidentBytes / 3
	require.NoError(t, r.SetBudget(streamer.Budget{}, limit))
	for i := range 8 {
		require.NoError(t, o.MoveTo(r.at(float64(i), 0)))
		r.until(func() bool {
			require.LessOrEqual(t, r.Stats().ResidentBytes, limit)
			return r.Stats().Idle()
		})
		require.Equal(t, landblock.Near, r.detail(int32(i)+3, 0))
		require.Equal(t, landblock.Absent, r.detail(int32(i)-11, 11))
		require.True(t, pin.Ready())
	}
	for range 5 {
		r.settle()
	}
	commits := r.Stats().Commits
	for range 50 {
		r.frame()
	}
	assert.Equal(t, commits, r.Stats().Commits)
	assert.Equal(t, r.Stats().Wanted, r.Stats().Loaded+r.Stats().Starved)

	require.NoError(t, r.SetBudget(streamer.Budget{}, 0))
	r.settle()
	assert.Equal(t, 626, r.Stats().Loaded)
}

package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics/governor"
)

// drop lets fall object 1, a floating slab of 100 chunks, and returns the number of pieces.
func (s *stage) drop(at geom.Vec3) int {
	s.box(1, v(10, 0.25, 10), at)
	must(s.Recheck(geom.Box{Min: at, Max: at}))
	return fixture.Must(s.Flush())
}

func TestAFarFallMakesFewerLargerPieces(t *testing.T) {
	for gap, want := range map[float64]int{10: 100, 90: 100, 173.5: 68, 257: 35, 300: 35} {
		s := newStage(t, destruction.Config{})
		assert.Equal(t, want, s.drop(v(gap+10, 0.5, 0)), gap)
		assert.InDelta(t, 200, s.volumes(1).Pieces, 1e-9, "nothing is lost by it")
	}
	assert.Equal(t, 100, newStage(t, destruction.Config{FullDetail: true}).drop(v(300, 0.5, 0)))
}

func TestTheDefaultRulesLowerTheCapToAHalfAndThenAFifth(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for every rule")
	}
	settings := terrane.Config{Streaming: counted.Streaming, Governor: governor.Config{Floor: 1, Tier: governor.Tier{Debris: 100, StepBudget: 10_000}}}
	s := open(t, &plain{}, settings, destruction.Config{FullDetail: true}).watch()
	counts := []int{s.drop(v(20, 800, 0))}
	for range 600 {
		if s.run(1); s.Stats().Pieces != counts[len(counts)-1] {
			counts = append(counts, s.Stats().Pieces)
		}
	}
	assert.Equal(t, []int{100, 50, 20}, counts)
}

func TestTheLimitAllowsSixLargeBlastsAndThenOneASecond(t *testing.T) {
	s := newStage(t, destruction.Config{LimitBlasts: true})
	allowed := func() (n int) {
		for ; n < 20 && s.Blast(destruction.Blast{Radius: 2}) == nil; n++ {
		}
		return n
	}
	assert.Equal(t, 6, allowed())
	require.ErrorIs(t, s.Blast(destruction.Blast{Radius: 5}), destruction.ErrLimited)
	require.NoError(t, s.Blast(destruction.Blast{Radius: 1}))
	for _, c := range [][2]int{{59, 0}, {1, 1}, {120, 2}, {1000, 6}} {
		s.run(c[0])
		assert.Equal(t, c[1], allowed())
	}
}

package solver

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

func TestEachIslandHasOneLevelThatItsWeightAsksForAtOnce(t *testing.T) {
	w := bodytest.New(t)
	w.Ground(0)
	heights := []int{1, 2, 8, 14, 24}
	columns := make([][]int32, len(heights))
	for c, height := range heights {
		for k := range height {
			at := geom.V(50+3*float64(c), 0.5+float64(k), 50)
			columns[c] = append(columns[c], w.Add(physics.CommonDef{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: at}))
		}
	}
	s := prepared(w)
	s.Solve()
	// Each cube of load is 0.3 mm of sag at level 0.
	for c, want := range []uint8{0, 0, 1, 1, 2} {
		for _, i := range columns[c] {
			assert.Equal(t, want, w.At(i).Refinement, "the column of %d", heights[c])
		}
	}
	_, _, work := s.Counts()
	assert.Equal(t, 4*(1+2+2*8+2*14+4*24), work)
	assert.Equal(t, 8+14+24, s.Refined())
}

func TestAnIslandsBudgetDependsOnItsKindAndOnTheDanger(t *testing.T) {
	for _, c := range []struct {
		load
		want uint8
	}{
		{load{constraints: 100, resting: 100, borne: strain{sag: 1e6}}, 3},
		{load{constraints: 100, resting: 50, borne: strain{sag: 1e6}}, 0},
		{load{constraints: 100, resting: 50, borne: strain{crush: 1e6}}, 3},
		{load{constraints: 100, resting: 50, threat: strain{sag: 1e6}}, 3},
		{load{constraints: 600, resting: 600, borne: strain{sag: 1e6}}, 0},
		{load{constraints: 600, faces: 500, stacked: strain{sag: 1e6}}, 4},
		{load{constraints: 600, faces: 500, borne: strain{sag: 3}}, 1},
		{load{constraints: 50_000, faces: 50_000, borne: strain{sag: 1e6, crush: 5}}, 0},
		{load{constraints: 3000, resting: 3000, borne: strain{crush: 50}}, 2},
		{load{constraints: 10_000, threat: strain{crush: 1e6}}, 2},
	} {
		assert.Equal(t, c.want, max(c.needs(c.borne, 1), c.foresees(1)), "%+v", c.load)
	}
}

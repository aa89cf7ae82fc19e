package column

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/landblock"
)

func TestAColumnKeepsItsAddressForAsLongAsItIsHeld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		var holds []*Column
		model := map[landblock.Square]*Column{}
		counts := map[landblock.Square]int{}
		coordinate := rapid.OneOf(rapid.Int32Range(-40, 40), rapid.Int32())
		for range rapid.IntRange(1, 300).Draw(t, "steps") {
			if len(holds) == 0 || rapid.IntRange(0, 2).Draw(t, "action") > 0 {
				id := landblock.Square{X: coordinate.Draw(t, "x"), Z: coordinate.Draw(t, "z")}
				c := table.Hold(id)
				if counts[id]++; counts[id] == 1 {
					model[id] = c
				}
				require.Same(t, model[id], c)
				holds = append(holds, c)
				continue
			}
			i := rapid.IntRange(0, len(holds)-1).Draw(t, "released")
			c := holds[i]
			holds = append(holds[:i], holds[i+1:]...)
			table.Release(c)
			if counts[c.ID]--; counts[c.ID] == 0 {
				delete(model, c.ID)
			}
		}
		listed := 0
		for c := range table.All {
			listed++
			require.Same(t, model[c.ID], c)
			require.Same(t, c, table.Get(c.ID))
		}
		require.Len(t, model, listed)
		for _, c := range holds {
			table.Release(c)
		}
		require.Zero(t, table.pages)
	})
}

func TestWholeAroundCountsTheNeighboursThatAreWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		for _, at := range rapid.SliceOfN(rapid.Int32Range(0, 15), 1, 60).Draw(t, "toggled") {
			c := table.Hold(landblock.Square{X: at%4 - 2, Z: at/4 - 2})
			c.Whole = !c.Whole
			table.CountAround(c)
		}
		for c := range table.All {
			require.Equal(t, table.wholeAround(c), c.WholeAround, c.ID)
		}
	})
}

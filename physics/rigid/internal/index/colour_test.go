package index

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAStageHasNoBodyTwiceAndABundleOneClassUnlessTheyMix(t *testing.T) {
	const bodies, count, levels, classes, width = 12, 1200, 2, 3, 4 // enough to overflow
	for _, mixed := range []bool{false, true} {
		r, taken := rand.New(rand.NewPCG(1, 0)), make(Taken, bodies*levels)
		var c Colouring
		var list []int32
		var ends [][2]int32
		c.Begin(count, levels, classes)
		for k := range int32(count) {
			a, b := k%levels*bodies+r.Int32N(bodies), k%levels*bodies+r.Int32N(bodies)
			if list, ends = append(list, k), append(ends, [2]int32{a, b}); a == b {
				c.Set(int(k), int(k%levels), taken.Alone(a), int(k%classes))
			} else {
				c.Set(int(k), int(k%levels), taken.Between(a, b), int(k%classes))
			}
		}
		c.Sort(list, width, mixed)
		var solved []int32
		for level := range levels {
			stages, bundles := c.Sections(level, level+1)
			require.Equal(t, count/levels, c.Count(bundles))
			require.Greater(t, len(stages), colours)
			for _, stage := range stages {
				user := map[int32]int32{}
				for _, lanes := range c.Lanes[stage.First:stage.End] {
					require.LessOrEqual(t, lanes.End-lanes.First, int32(width))
					for _, k := range c.Order[lanes.First:lanes.End] {
						require.True(t, k%levels == int32(level) && (mixed || k%classes == c.Order[lanes.First]%classes))
						require.True(t, user[ends[k][0]] == 0 && user[ends[k][1]] == 0)
						user[ends[k][0]], user[ends[k][1]], solved = 1, 1, append(solved, k)
					}
				}
			}
		}
		require.ElementsMatch(t, list, solved)
	}
}

package terrain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHoleCutsOnlyTheQuadsThatItEnters(t *testing.T) {
	cuts := func(h Hole) (count int) {
		for i := range 100 {
			if a, b := float64(i%10), float64(i/10); h.Cuts(a, b, a+1, b+1) {
				count++
			}
		}
		return count
	}
	low, high := [2]float64{4, 4}, [2]float64{6, 7}
	assert.Equal(t, 6, cuts(Hole{Min: low, Max: high}), "a rectangle that ends on the grid's lines")
	assert.Equal(t, 4, cuts(Hole{Min: low, Max: low, Radius: 1}), "a circle that only touches the next quads")
	assert.Equal(t, 12, cuts(Hole{Min: low, Max: low, Radius: 1.4}), "a circle that stops short of the diagonal quads")
	assert.Equal(t, 20, cuts(Hole{Min: low, Max: high, Radius: 0.01}), "a rounded rectangle")
}

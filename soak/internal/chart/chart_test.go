package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAxesHoldTheirValuesWithRoundTicks(t *testing.T) {
	assert.Equal(t, []float64{0, 200, 400, 600, 800}, Linear("", 675, 1).Ticks)
	assert.Equal(t, []float64{0, 0.5, 1, 1.5, 2, 2.5}, Linear("", 2.1, 0.1).Ticks)
	assert.Equal(t, []float64{0, 1, 2}, Linear("", 2, 1).Ticks)
	assert.Equal(t, []float64{0, 1}, Linear("", 0, 1).Ticks)
	assert.Equal(t, []float64{1, 10, 100, 1000}, Log("", 3, 700).Ticks)
	assert.Equal(t, []float64{1, 10}, Log("", 1, 1).Ticks)
}

func TestPointsLandWhereTheAxesSayAndNeverOutside(t *testing.T) {
	p := New(left+100+right, top+200+bottom, Linear("", 10, 1), Log("", 1, 100))
	p.Paths = nil
	p.Line("a", Point{0, 1}, Point{5, 10}, Point{99, 1e9})
	p.Dots("b", Point{5, 0}, Point{5.01, 1})
	p.Level("c", 101)
	assert.Equal(t, []Path{{"a", "M46.0 222.0L96.0 122.0L146.0 22.0"}, {"dots b", "M96 222h0"}}, p.Paths)
}

package budget

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

func TestAMeterKeepsAFifthOfTheTimeBack(t *testing.T) {
	var m Meter
	m.Begin(100)
	m.Work = 9
	assert.EqualValues(t, 39, m.Charge(30))
	assert.True(t, m.HasTime(2))
	m.Charge(1)
	assert.Equal(t, []bool{false, true}, []bool{m.HasTime(2), m.HasTime(4)})
	m.Charge(40)
	assert.False(t, m.HasTime(4))
}

func TestWithAClockCountedWorkIsIgnored(t *testing.T) {
	now := time.Duration(1000)
	m := Meter{Clock: func() time.Duration { return now }}
	m.Begin(100)
	now += 7
	m.Charge(50)
	now += 3
	last := m.Charge(50)
	assert.Equal(t, []time.Duration{3, 10}, []time.Duration{last, m.Spent})
}

func TestOnlyTheFirstLoadOfAFrameMayBeOfAnySize(t *testing.T) {
	var m Meter
	assert.True(t, m.Admits(1e9, 3, 8, 100))
	m.Loads, m.Bytes = 5, 70
	assert.Equal(t, []bool{true, false, true}, []bool{m.Admits(5, 3, 8, 100), m.Admits(6, 3, 8, 100), m.Admits(30, 4, 8, 100)})
	m.Loads++
	assert.False(t, m.Admits(0, 3, 8, 100))
}

func TestASharedShapeIsChargedOnce(t *testing.T) {
	var m Memory
	shapes := []*shape.Shape{shape.Box(geom.V(1, 1, 1))}
	first := 100 + int64(shapes[0].Bytes())
	assert.Equal(t, first, m.Growth(100, shapes))
	m.Add(100, shapes, 1)
	assert.EqualValues(t, 10, m.Growth(10, shapes))
	m.Add(10, shapes, 1)
	m.Add(10, shapes, -1)
	assert.Equal(t, first, m.Bytes)
	m.Add(100, shapes, -1)
	assert.Zero(t, m.Bytes)
	assert.Empty(t, m.Users)
}

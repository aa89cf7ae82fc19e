package landblock

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestFootprintMissesNoBoxAndSparesOpenGround(t *testing.T) {
	r := rng.New(1)
	field := geom.Box{Min: geom.V(-20, 0, 30), Max: geom.V(180, 0, 130)}
	draw := func(in geom.Box, size float64) geom.Box {
		return geom.BoxAround(r.In(in), geom.V(r.Range(0, size), 1, r.Range(0, size)))
	}
	var f footprint
	boxes := make([]geom.Box, 40)
	for i := range boxes {
		boxes[i] = draw(field, 4)
	}
	f.draw(&field, boxes[:])
	spared := 0
	for i := range 5000 {
		query := draw(field.Grow(10), []float64{0, 2, 30}[i%3])
		if f.meets(&query) {
			continue
		}
		spared++
		for _, box := range boxes {
			require.False(t, box.Overlaps(query))
		}
	}
	require.Greater(t, spared, 2000)
}

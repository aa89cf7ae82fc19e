package debugdraw

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/water"
)

func TestWaterIsDrawnWhereItsSurfaceIs(t *testing.T) {
	pond := func(grid landblock.Grid) landblock.Content {
		return landblock.Content{DataLayers: fixture.Must(water.Layer(water.Volume{Bounds: geom.Box{Min: grid.Point(0, 0, -5), Max: grid.Point(10, 20, 1)}}))}
	}
	onEachAxis(t, pond, func(t *testing.T, s *stage) {
		// areas gives the area that faces up at each height.
		areas := func() map[float64]float64 {
			found := map[float64]float64{}
			for _, corners := range s.Triangles {
				a, b, c := s.Vertices[corners[0]].Wide(), s.Vertices[corners[1]].Wide(), s.Vertices[corners[2]].Wide()
				_, _, height := s.grid.Split(a.Add(s.Origin))
				found[height] += b.Sub(a).Cross(c.Sub(a)).Dot(s.grid.Point(0, 0, 0.5))
			}
			return found
		}
		require.NoError(t, s.Edit(func(b *edit.Batch) { water.Drain(b, geom.Box{Min: s.at(0, 0, -1), Max: s.at(10, 5, 9)}) }))
		s.draw(t, Solid)
		assert.Empty(t, s.Items)

		s.Reset(s.at(0, 0, 0))
		s.AddRecord(s.Record(home), Water)
		assert.Equal(t, map[float64]float64{1: 150, -1: 50}, areas())
		assert.NotEmpty(t, s.Lines)
		assert.Equal(t, "water", s.Items[0].Kind.String())

		s.Reset(s.at(0, 0, 0))
		s.AddSea(s.Record(home), &landblock.Sea{})
		assert.Equal(t, map[float64]float64{0: 32*32 - 200}, areas())
	})
}

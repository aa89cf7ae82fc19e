package marker_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
)

var (
	grid   = landblock.Grid{Size: 64}
	origin landblock.ID
)

// stored reads a layer from its bytes, as one from a pack is read.
func stored(t *testing.T, encoded string) ([]marker.Marker, error) {
	record, err := landblock.Prepare(grid, origin, landblock.Content{DataLayers: []landblock.DataLayer{{Name: marker.LayerName, Encoded: encoded}}})
	require.NoError(t, err)
	return marker.Of(record)
}

func everyShape() (markers []marker.Marker) {
	for i, s := range []*shape.Shape{
		nil, shape.Box(geom.V(1, 2, 3)), shape.Sphere(2), shape.Capsule(1, 2), shape.Cylinder(2, 1),
		shape.Hull([]geom.Vec3f{{}, {X: 1}, {Y: 1}, {Z: 1}}),
	} {
		markers = append(markers, marker.Marker{
			ID: uint64(i + 1), Name: "é", Kind: "crate", Position: geom.V(0.1, -3, float64(i)), Rotation: geom.Quat{Y: 1}, Shape: s, Properties: `{"gold":3}`,
		})
	}
	return markers
}

func TestMarkersComeBackFromTheirBytes(t *testing.T) {
	want := everyShape()
	layers, err := marker.LayerIn(grid, origin, append([]marker.Marker{{Name: "elsewhere", Position: geom.V(64, 0, 0)}}, want...)...)
	require.NoError(t, err)
	got, err := stored(t, layers[0].Encoded)
	require.NoError(t, err)
	require.Len(t, got, len(want))
	for i := range got {
		if got[i].IsTrigger() {
			assert.Equal(t, want[i].Shape.Hash(), got[i].Shape.Hash())
			got[i].Shape = want[i].Shape
		}
	}
	assert.Equal(t, want, got)
	var chest struct{ Gold int }
	require.NoError(t, got[0].Decode(&chest))
	assert.Equal(t, 3, chest.Gold)
}

func TestTheIDOfANameNeverChanges(t *testing.T) {
	assert.Equal(t, uint64(0x68da6681319c0c78), marker.IDOf("chest"), "saved games hold it")
}

func TestDamagedBytesAreAnErrorOrValidMarkers(t *testing.T) {
	layers, err := marker.LayerIn(grid, origin, everyShape()...)
	require.NoError(t, err)
	whole := layers[0].Encoded
	_, err = stored(t, whole[:len(whole)-1])
	require.Error(t, err)
	for i := range len(whole) {
		markers, err := stored(t, whole[:i]+"\xff"+whole[i+1:])
		for _, m := range markers {
			assert.True(t, err != nil || m.Err() == nil)
		}
	}
}

func TestBadMarkersAreRefused(t *testing.T) {
	for want, markers := range map[string][]marker.Marker{
		"needs an id or a name": {{Kind: "crate"}},
		"of their own":          {{Name: "a"}, {Name: "a"}},
		"under 2⁶³":             {{ID: 1 << 63}},
		"not within":            {{ID: 1, Position: geom.V(math.NaN(), 0, 0)}},
		"not a JSON object":     {{ID: 1, Properties: "[1]"}},
		"invalid shape":         {{ID: 1, Shape: shape.Sphere(-1)}},
	} {
		_, err := marker.LayerIn(grid, origin, markers...)
		assert.ErrorIs(t, err, landblock.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
}

package place

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// A transform that is wrongly taken for a shear still bakes to the right place, but its mesh is no longer shared.
func TestEveryRotationAndMirrorIsAFrameAndNoShearIs(t *testing.T) {
	random := rng.New(1)
	corners := []geom.Vec3{geom.V(1000, 20, -3), geom.V(1004, 22, 5)}
	local := extentOf(corners)
	for i := range 400 {
		axis := random.Direction()
		rotation := [4]float64{axis.X, axis.Y, axis.Z, float64(i % 5)} // a fifth are half turns
		scale := random.In(geom.Box{Min: geom.V(-3, -3, -3), Max: geom.V(3, 3, 3)})
		transform := model.Compose(geom.V(5e5, 100, -4e6), rotation, scale)
		frame, ok := decompose(transform, local)
		require.True(t, ok, "%v, %v", rotation, scale)
		for _, corner := range corners {
			assert.Less(t, frame.affine().Point(corner.Sub(local.pivot)).Sub(transform.Point(corner)).Len(), 1e-5)
		}
		transform.Y = transform.Y.AddScaled(transform.X.Unit(), 0.01)
		_, ok = decompose(transform, local)
		assert.False(t, ok, "%v, %v, sheared", rotation, scale)
	}
}

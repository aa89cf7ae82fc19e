package geom_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestElementaryFunctionsAgreeWithPackageMath(t *testing.T) {
	r := rng.New(1)
	for range 20000 {
		x, y := r.Range(-1000, 1000), r.Range(-1000, 1000)
		require.InDelta(t, math.Sin(x), geom.Sin(x), 2e-15)
		require.InDelta(t, math.Cos(x), geom.Cos(x), 2e-15)
		require.InDelta(t, math.Atan2(y, x), geom.Atan2(y, x), 2e-15)
		require.InDelta(t, math.Acos(x/1000), geom.Acos(x/1000), 1e-13)
	}
	assert.Equal(t, 1.0, geom.Cos(0))
	assert.True(t, math.IsNaN(geom.Sin(math.Inf(1))))
}

func TestRotationsComposeAndAreRightHanded(t *testing.T) {
	quarter := geom.AxisAngle(geom.V(0, 0, 2), math.Pi/2)
	assert.InDelta(t, 0, quarter.Rotate(geom.V(1, 0, 0)).Sub(geom.V(0, 1, 0)).Len(), 1e-15)
	assert.Equal(t, geom.V(1, 2, 3), geom.Quat{}.Rotate(geom.V(1, 2, 3)))

	r := rng.New(2)
	for range 200 {
		p, q, v := r.Rotation(), r.Rotation(), r.Direction()
		require.InDelta(t, 0, p.Mul(q).Rotate(v).Sub(p.Rotate(q.Rotate(v))).Len(), 1e-14)
		require.InDelta(t, 0, p.Inverse().Rotate(p.Rotate(v)).Sub(v).Len(), 1e-14)
		long := geom.Quat{X: 3 * p.X, Y: 3 * p.Y, Z: 3 * p.Z, W: 3 * p.W}
		require.InDelta(t, 0, long.Rotate(v).Sub(p.Rotate(v)).Len(), 1e-14)
	}
}

func TestRotationVectorMatchesTheExactRotation(t *testing.T) {
	axis, p := geom.V(1, -2, 2).Unit(), geom.V(1, 0, 0)
	for angle, within := range map[float64]float64{0.1: 1e-12, 1: 1e-6, 2: 1e-4} {
		assert.Less(t, geom.RotationVector(axis.Scale(angle)).Rotate(p).Sub(geom.AxisAngle(axis, angle).Rotate(p)).Len(), within)
	}
}

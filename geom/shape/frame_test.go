package shape_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

func TestFrameHasExactlyTheQuaternionsMatrix(t *testing.T) {
	r := rng.New(1)
	var q geom.Quat
	for range 200 {
		require.Equal(t, q.Matrix(), shape.Place(shape.KindBox, geom.Vec3{}, q, geom.V(1, 1, 1), false).Rot)
		q = geom.Quat{X: r.Range(-2, 2), Y: r.Range(-2, 2), Z: r.Range(-2, 2), W: r.Range(-2, 2)}
	}
}

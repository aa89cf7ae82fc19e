package shape_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

func octahedron() *shape.Shape {
	return shape.Mesh(shape.Hull([]geom.Vec3f{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}).Triangles())
}

// The lattice has points straight beneath every corner and edge.
func TestASolidMeshHoldsExactlyWhatIsInsideIt(t *testing.T) {
	sheet := octahedron()
	solid := sheet.Solid()
	for i := range 9 * 9 * 8 {
		p := geom.V(float64(i%9-4)/4, float64(i/81-4)/4+0.125, float64(i/9%9-4)/4)
		size := p.Abs()
		require.Equal(t, size.X+size.Y+size.Z < 1, solid.Contains(p), "%v", p)
		require.False(t, sheet.Contains(p))
	}
}

func TestASolidMeshIsStoredAsOneAndHasNoMaterials(t *testing.T) {
	sheet := octahedron()
	built := sheet.Solid().Def().Build()
	assert.True(t, built.IsSolidMesh())
	assert.Equal(t, sheet.Solid().Hash(), built.Hash())
	assert.NotEqual(t, sheet.Hash(), built.Hash())
	materials := []uint16{1, 1, 1, 1, 2, 2, 2, 2}
	require.ErrorIs(t, built.WithMaterials(materials).Err(), shape.ErrInvalid)
	require.ErrorIs(t, sheet.WithMaterials(materials).Solid().Err(), shape.ErrInvalid)
}

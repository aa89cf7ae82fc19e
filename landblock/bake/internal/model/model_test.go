package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
)

func TestComposeScalesThenRotatesThenTranslates(t *testing.T) {
	quarterTurnAboutY := [4]float64{0, 3, 0, 3}
	a := Compose(geom.V(10, 20, 30), quarterTurnAboutY, geom.V(2, 3, -4))
	got := a.Point(geom.V(1, 1, 1))
	assert.Less(t, got.Sub(geom.V(6, 23, 28)).Len(), 1e-12)
	assert.InDelta(t, -24, a.Determinant(), 1e-12)
	assert.Equal(t, Identity(), Compose(geom.Vec3{}, [4]float64{}, geom.V(1, 1, 1)))

	b := Compose(geom.V(1, 2, 3), [4]float64{1, 2, 3, 4}, geom.V(1, 5, 2))
	want, got := a.Point(b.Point(geom.V(7, 8, 9))), a.Mul(b).Point(geom.V(7, 8, 9))
	assert.Less(t, got.Sub(want).Len(), 1e-12)
}

func TestSummaryCountsEveryInstance(t *testing.T) {
	m := Model{
		Meshes: []Mesh{{Vertices: []geom.Vec3{geom.V(0, 0, 0), geom.V(1, 0, 0), geom.V(0, 2, 0)}, Triangles: [][3]uint32{{0, 1, 2}, {0, 0, 1}}}},
		Instances: []Instance{
			{Transform: Identity()},
			{Transform: Compose(geom.V(0, 0, 5), [4]float64{}, geom.V(-3, 1, 1))},
		},
	}
	assert.Equal(t, Summary{Triangles: 4, SurfaceArea: 4, Bounds: geom.Box{Min: geom.V(-3, 0, 0), Max: geom.V(1, 2, 5)}}, m.Summary())
}

func TestSummaryBoundsPrimitivesTightly(t *testing.T) {
	onItsSide := Affine{X: geom.V(0, 1, 0), Y: geom.V(-2, 0, 0), Z: geom.V(0, 0, 1)}
	for want, in := range map[geom.Vec3]Instance{
		geom.V(4, 1, 3): {Kind: KindBox, HalfExtents: geom.V(1, 2, 3)},
		geom.V(2, 1, 1): {Kind: KindSphere, Radius: 1},
		geom.V(8, 1, 1): {Kind: KindCapsule, Radius: 1, HalfHeight: 3},
	} {
		in.Transform, in.Mesh = onItsSide, NoMesh
		m := Model{Instances: []Instance{in}}
		assert.Equal(t, geom.Box{Min: want.Scale(-1), Max: want}, m.Summary().Bounds)
	}
}

func TestInRangeRefusesWhatCouldOverflow(t *testing.T) {
	assert.True(t, Affine{X: geom.V(MaxCoordinate, -MaxCoordinate, 0)}.InRange())
	for _, x := range []float64{math.NaN(), math.Inf(-1), 2 * MaxCoordinate} {
		assert.False(t, Affine{Z: geom.V(0, 0, x)}.InRange())
	}
}

func TestAnEmptyModelHasEmptyBounds(t *testing.T) {
	assert.Equal(t, Summary{Bounds: geom.EmptyBox()}, new(Model).Summary())
}

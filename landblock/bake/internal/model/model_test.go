package model

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestComposeScalesThenRotatesThenTranslates(t *testing.T) {
	quarterTurnAboutY := [4]float64{0, 3, 0, 3}
	a := Compose(Vec3{10, 20, 30}, quarterTurnAboutY, Vec3{2, 3, -4})
	got := a.Point(Vec3{1, 1, 1})
	assert.InDeltaSlice(t, []float64{6, 23, 28}, got[:], 1e-12)
	assert.InDelta(t, -24, a.Determinant(), 1e-12)
	assert.Equal(t, Identity(), Compose(Vec3{}, [4]float64{}, Vec3{1, 1, 1}))

	b := Compose(Vec3{1, 2, 3}, [4]float64{1, 2, 3, 4}, Vec3{1, 5, 2})
	want, got := a.Point(b.Point(Vec3{7, 8, 9})), a.Mul(b).Point(Vec3{7, 8, 9})
	assert.InDeltaSlice(t, want[:], got[:], 1e-12)
}

func TestSummaryCountsEveryInstance(t *testing.T) {
	m := Model{
		Meshes: []Mesh{{Vertices: []Vec3{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}, Triangles: [][3]uint32{{0, 1, 2}, {0, 0, 1}}}},
		Instances: []Instance{
			{Transform: Identity()},
			{Transform: Compose(Vec3{0, 0, 5}, [4]float64{}, Vec3{-3, 1, 1})},
		},
	}
	assert.Equal(t, Summary{Triangles: 4, SurfaceArea: 4, Bounds: &Box{Vec3{-3, 0, 0}, Vec3{1, 2, 5}}}, m.Summary())
}

func TestSummaryBoundsPrimitivesTightly(t *testing.T) {
	onItsSide := Affine{X: Vec3{0, 1, 0}, Y: Vec3{-2, 0, 0}, Z: Vec3{0, 0, 1}}
	for want, in := range map[Vec3]Instance{
		{4, 1, 3}: {Kind: KindBox, HalfExtents: Vec3{1, 2, 3}},
		{2, 1, 1}: {Kind: KindSphere, Radius: 1},
		{8, 1, 1}: {Kind: KindCapsule, Radius: 1, HalfHeight: 3},
	} {
		in.Transform, in.Mesh = onItsSide, NoMesh
		m := Model{Instances: []Instance{in}}
		assert.Equal(t, &Box{want.Scale(-1), want}, m.Summary().Bounds)
	}
}

func TestEmptySummaryHasNullBounds(t *testing.T) {
	text, err := json.Marshal(new(Model).Summary())
	require.NoError(t, err)
	assert.JSONEq(t, `{"triangles":0,"aabb":null,"surface_area":0}`, string(text))
}

func TestInRangeRefusesWhatCouldOverflow(t *testing.T) {
	assert.True(t, Vec3{MaxCoordinate, -MaxCoordinate, 0}.InRange())
	for _, x := range []float64{math.NaN(), math.Inf(-1), 2 * MaxCoordinate} {
		assert.False(t, Affine{Z: Vec3{0, 0, x}}.InRange())
	}
}

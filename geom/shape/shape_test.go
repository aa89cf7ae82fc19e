package shape_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

func corners() []geom.Vec3f { return []geom.Vec3f{{}, {X: 1}, {Y: 2}, {Z: 3}} }

func TestBadNumbersAreRefusedWithTheirCause(t *testing.T) {
	refused := func(s *shape.Shape, cause string) {
		t.Helper()
		assert.ErrorIs(t, s.Err(), shape.ErrInvalid)
		assert.ErrorContains(t, s.Err(), cause)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), -2e7, 2e7} {
		refused(shape.Sphere(bad), "radius")
		refused(shape.Capsule(bad, 1), "radius")
		refused(shape.Cylinder(bad, 1), "radius")
		refused(shape.Cylinder(1, bad), "half height")
		refused(shape.Capsule(1, bad), "half height")
		refused(shape.Box(geom.V(1, 1, bad)), "half sizes")
		refused(shape.Hull(append(corners(), geom.Vec3f{Y: float32(bad)})), "point 4")
		refused(shape.Mesh(append(corners(), geom.Vec3f{Y: float32(bad)}), [][3]uint32{{0, 1, 2}}), "vertex 4")
	}
	refused(nil, "none was given")
	refused(new(shape.Shape), "none was given")
	refused(shape.Sphere(0), "radius")
	refused(shape.Box(geom.V(1, 0, 1)), "half sizes")
	refused(shape.Hull(corners()[:3]), "at least 4")
	refused(shape.Hull(append(corners()[:3], geom.Vec3f{X: 1, Y: 1})), "one plane")
	refused(shape.Mesh(corners(), nil), "triangles")
	refused(shape.Mesh(corners(), [][3]uint32{{0, 1, 2}, {0, 1, 4}}), "triangle 1 uses vertex 4")
}

func TestShapesReportWhatTheyWereMadeOf(t *testing.T) {
	for kind, c := range map[shape.Kind]struct {
		shape    *shape.Shape
		min, max geom.Vec3
	}{
		shape.KindSphere:   {shape.Sphere(2), geom.V(-2, -2, -2), geom.V(2, 2, 2)},
		shape.KindCylinder: {shape.Cylinder(1, 2), geom.V(-1, -2, -1), geom.V(1, 2, 1)},
		shape.KindCapsule:  {shape.Capsule(1, 2), geom.V(-1, -3, -1), geom.V(1, 3, 1)},
		shape.KindBox:      {shape.Box(geom.V(1, 2, 3)), geom.V(-1, -2, -3), geom.V(1, 2, 3)},
		shape.KindHull:     {shape.Hull(corners()), geom.Vec3{}, geom.V(1, 2, 3)},
		shape.KindMesh:     {shape.Mesh(corners(), [][3]uint32{{0, 1, 2}, {1, 1, 1}}), geom.Vec3{}, geom.V(1, 2, 0)},
	} {
		require.NoError(t, c.shape.Err())
		assert.Equal(t, kind, c.shape.Kind())
		assert.Equal(t, geom.Box{Min: c.min, Max: c.max}, c.shape.Bounds())
	}
}

func TestAMeshCopiesItsArguments(t *testing.T) {
	vertices, triangles := corners(), [][3]uint32{{0, 1, 2}}
	s := shape.Mesh(vertices, triangles)
	clear(vertices)
	clear(triangles)
	vertices, triangles = s.Triangles()
	assert.Equal(t, corners(), vertices)
	assert.Equal(t, [][3]uint32{{0, 1, 2}}, triangles)
}

func TestHashesAreEqualExactlyWhenShapesAre(t *testing.T) {
	build := func() []*shape.Shape {
		return []*shape.Shape{
			shape.Sphere(1), shape.Sphere(2), shape.Capsule(1, 0), shape.Capsule(1, 2), shape.Capsule(2, 1), shape.Cylinder(1, 2), shape.Cylinder(2, 1),
			shape.Box(geom.V(1, 2, 3)), shape.Box(geom.V(3, 2, 1)), shape.Hull(corners()), shape.Hull(append(corners(), geom.Vec3f{X: -1})),
			shape.Mesh(corners(), [][3]uint32{{0, 1, 2}}), shape.Mesh(corners(), [][3]uint32{{0, 1, 3}}),
		}
	}
	again := build()
	for i, a := range build() {
		for j, b := range again {
			assert.Equal(t, i == j, a.Hash() == b.Hash(), "%d and %d", i, j)
		}
	}
	minusZero := math.Copysign(0, -1)
	shuffled := []geom.Vec3f{{Z: 3}, {X: 0.1, Y: 0.1, Z: 0.1}, {Y: 2}, {X: float32(minusZero)}, {X: 1}, {Y: 2}}
	assert.Equal(t, shape.Hull(corners()).Hash(), shape.Hull(shuffled).Hash())
	assert.Equal(t, shape.Capsule(1, 0).Hash(), shape.Capsule(1, minusZero).Hash())
}

func TestAHullOfAHullsVerticesIsTheSameHull(t *testing.T) {
	var points []geom.Vec3f
	for i := range 200 {
		points = append(points, geom.V(geom.Sin(float64(i)), geom.Cos(float64(3*i)), geom.Sin(float64(7*i+1))).Narrow())
	}
	first := shape.Hull(points)
	vertices, _ := first.Triangles()
	assert.Equal(t, first.Hash(), shape.Hull(vertices).Hash())
}

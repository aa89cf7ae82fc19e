package shape

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// sample sums the cells of a grid whose centres a test holds.
func sample(bounds geom.Box, holds func(geom.Vec3) bool) (p MassProperties) {
	const n = 70
	cell := bounds.Half().Scale(2.0 / n)
	for k := range n * n * n {
		if at := bounds.Min.Add(cell.Mul(geom.V(float64(k%n)+0.5, float64(k/n%n)+0.5, float64(k/n/n)+0.5))); holds(at) {
			volume := cell.X * cell.Y * cell.Z
			p.Mass, p.Centre, p.Inertia = p.Mass+volume, p.Centre.AddScaled(at, volume), p.Inertia.Add(pointInertia(at).Scale(volume))
		}
	}
	p.Centre = p.Centre.Scale(1 / p.Mass)
	p.Inertia = p.Inertia.Add(pointInertia(p.Centre).Scale(-p.Mass))
	return p
}

func numbers(t geom.Tensor) []float64 { return []float64{t.XX, t.YY, t.ZZ, t.XY, t.XZ, t.YZ} }

func assertAlike(t *testing.T, want, got MassProperties, share float64) {
	t.Helper()
	assert.InEpsilon(t, want.Mass, got.Mass, share)
	assert.Less(t, want.Centre.Sub(got.Centre).Len(), share)
	assert.InDeltaSlice(t, numbers(want.Inertia), numbers(got.Inertia), share*want.Inertia.XX)
}

func convexShapes() []*Shape {
	r := rng.New(2)
	var cloud []geom.Vec3f
	for range 12 {
		cloud = append(cloud, r.Direction().Mul(geom.V(1, 2, 0.7)).Add(geom.V(5, -3, 1)).Narrow())
	}
	return []*Shape{Sphere(0.7), Capsule(0.4, 0.9), Cylinder(0.6, 0.8), Box(geom.V(1, 2, 3)), Hull(cloud)}
}

func TestEveryShapeMatchesASumOverCells(t *testing.T) {
	for _, s := range convexShapes() {
		assertAlike(t, sample(s.Bounds(), s.Contains), s.MassProperties(), 0.01)
	}
}

func TestTwoHalvesMakeTheWholeHoweverItIsPlaced(t *testing.T) {
	rot, pos := geom.AxisAngle(geom.V(1, 2, 3), 1).Matrix(), geom.V(4, 5, 6)
	thin, thick := Box(geom.V(0.5, 1, 3)).MassProperties(), Box(geom.V(1.5, 1, 3)).MassProperties()
	joined := thin.Placed(&rot, pos.AddScaled(rot.X, -1.5)).Add(thick.Placed(&rot, pos.AddScaled(rot.X, 0.5)))
	assertAlike(t, Box(geom.V(2, 1, 3)).MassProperties().Placed(&rot, pos), joined, 1e-12)

	inverse := joined.Inertia.Inverse()
	assert.Less(t, inverse.Apply(joined.Inertia.Apply(pos)).Sub(pos).Len(), 1e-12)
}

func TestSupportAndInnerSphereFitEveryConvexShape(t *testing.T) {
	r := rng.New(3)
	for _, s := range convexShapes() {
		centre, radius := s.InnerSphere()
		require.Positive(t, radius)
		for range 200 {
			dir := r.Direction()
			far := s.Support(dir.Scale(3))
			require.True(t, s.Contains(far) && !s.Contains(far.AddScaled(dir, 0.01)), "kind %d", s.Kind())
			require.GreaterOrEqual(t, far.Dot(dir), s.Support(r.Direction()).Dot(dir)-1e-12)
			require.LessOrEqual(t, far.Add(dir).Len(), s.CoreReach(dir)+s.Radius()+1e-12)
			require.True(t, s.Contains(centre.AddScaled(dir, radius)), "kind %d", s.Kind())
		}
	}
}

func TestMeshesAndInvalidShapesHaveNoInside(t *testing.T) {
	for _, s := range []*Shape{Mesh([]geom.Vec3f{{}, {X: 1}, {Y: 1}}, [][3]uint32{{0, 1, 2}}), Hull(nil), Def{Kind: 99}.Build(), {}} {
		_, radius := s.InnerSphere()
		assert.Zero(t, radius)
		assert.Zero(t, s.MassProperties())
		assert.Zero(t, s.Support(geom.V(1, 0, 0)))
		assert.False(t, s.Contains(geom.Vec3{}))
	}
}

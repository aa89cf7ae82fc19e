package shape

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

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

func TestEveryShapeMatchesASumOverCells(t *testing.T) {
	r := rng.New(2)
	var cloud []geom.Vec3f
	for range 12 {
		cloud = append(cloud, r.Direction().Mul(geom.V(1, 2, 0.7)).Add(geom.V(5, -3, 1)).Narrow())
	}
	for _, s := range []*Shape{Sphere(0.7), Capsule(0.4, 0.9), Box(geom.V(1, 2, 3)), Hull(cloud)} {
		assertAlike(t, sample(s.Bounds(), func(p geom.Vec3) bool {
			if s.Radius() > 0 {
				return geom.V(p.X, max(0, math.Abs(p.Y)-s.Half().Y), p.Z).Len() <= s.Radius()
			}
			return s.Contains(p)
		}), s.MassProperties(), 0.01)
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

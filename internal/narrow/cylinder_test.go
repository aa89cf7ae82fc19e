package narrow

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// randomCylinder returns a drum, a coin or a pipe.
func randomCylinder(r *rng.Rand) *shape.Shape {
	size := [][2]float64{{0.4, 0.5}, {0.3, 0.03}, {0.06, 1.5}}[r.Intn(3)]
	return shape.Cylinder(size[0]*r.Range(0.7, 1.4), size[1]*r.Range(0.7, 1.4))
}

// randomTurn is often a quarter turn or none, or very nearly so.
func randomTurn(r *rng.Rand, aligned bool) geom.Mat3 {
	if !aligned {
		return r.Rotation().Matrix()
	}
	square := geom.AxisAngle([]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[r.Intn(3)], float64(r.Intn(4))*math.Pi/2)
	return geom.AxisAngle(r.Direction(), float64(r.Intn(2))*math.Pow(10, r.Range(-8, -1))).Mul(square).Matrix()
}

// cylinderPair gives the finder one feature, and returns a body at a separation from it. At least one is a cylinder.
func cylinderPair(r *rng.Rand, f *Finder, separation float64) (body Collider, feature *Collider) {
	aligned := r.Intn(2) == 0
	first, second := randomCylinder(r), randomCylinder(r)
	frame := shape.Frame{Rot: randomTurn(r, aligned), Scale: geom.V(1, 1, 1)}
	f.Reset()
	switch kind := r.Intn(12); {
	case kind < 4:
		second = randomShape(r, kind)
	case kind < 8:
		first = randomShape(r, kind-4)
	case kind == 8:
		f.AddTriangle(0, 0, false, &[3]geom.Vec3{frame.Point(geom.V(-1, 0, 0)), frame.Point(geom.V(1, 0, 0)), frame.Point(geom.V(r.Range(-1, 1), 0, 1))})
	}
	if len(f.Features) == 0 {
		if first.Kind() == shape.KindCylinder && r.Intn(8) == 0 {
			frame.Scale = geom.V(-1.5, 0.8, 1.1)
		}
		f.Add(0, 0).SetScaled(first, &frame)
	}
	feature = &f.Features[0].Collider
	rot, way := randomTurn(r, aligned), r.Direction()
	start := way.Scale(5).Add(r.Direction().Scale(0.3))
	body.Set(second, &rot, start)
	var c Contact
	if !Sweep(&body.convex, &feature.convex, way.Neg(), 10, &c) {
		return cylinderPair(r, f, separation)
	}
	body.Set(second, &rot, start.AddScaled(way, -c.Distance).AddScaled(c.Normal, separation))
	return body, feature
}

func TestACylindersManifoldAgreesWithGJK(t *testing.T) {
	var f Finder
	for try := range 100 * *rounds {
		r := rng.New(6, uint64(try))
		body, feature := cylinderPair(&r, &f, r.Range(-0.008, 0.012))
		var want Contact
		require.True(t, Closest(&body.convex, &feature.convex, 1, &want))
		// The corners of a cap that lies flat may all be a little higher than its lowest point.
		require.Less(t, f.Find(&body, geom.Vec3{}, 0.02), want.Distance+0.3*faceBias, "try %d", try)
		require.Len(t, f.Manifolds, 1, "try %d", try)
		m, deepest := &f.Manifolds[0], math.MaxFloat64
		require.InDelta(t, 1, m.Normal.Len(), 1e-9)
		for _, p := range m.Points[:m.Count] {
			deepest = min(deepest, p.Separation)
			onBody, onFeature := p.OnBody.AddScaled(m.Normal, -m.RadiusB), p.OnFeature.AddScaled(m.Normal, m.RadiusA)
			require.InDelta(t, p.Separation, onBody.Sub(onFeature).Dot(m.Normal), 1e-6, "try %d", try)
			require.Less(t, distance(onBody, &body.convex), 0.006, "try %d", try)
			require.Less(t, distance(onFeature, &feature.convex), 0.04, "try %d", try)
		}
		require.InDelta(t, want.Distance, deepest, 0.003, "try %d", try)
		body.convex.Translate(m.Normal.Scale(0.01))
		var after Contact
		Closest(&body.convex, &feature.convex, 1, &after)
		require.Greater(t, after.Distance, want.Distance+0.007, "try %d: the normal does not part them", try)
	}
}

func TestACylindersPathIsBlockedOnlyIfItReallyHits(t *testing.T) {
	var f Finder
	for try := range 30 * *rounds {
		r := rng.New(7, uint64(try))
		body, feature := cylinderPair(&r, &f, r.Range(0.05, 1))
		dir, free := r.Direction().Scale(0.5).Sub(body.centre.Unit()).Unit(), 3.0
		f.Find(&body, dir.Scale(free), 0.02)
		for _, m := range f.Manifolds {
			for _, p := range m.Points[:m.Count] {
				if closing := -m.Normal.Dot(dir); closing > 0 {
					free = min(free, p.Separation/closing)
				}
			}
		}
		var c Contact
		if Sweep(&body.convex, &feature.convex, dir, 3, &c) {
			body.convex.Translate(dir.Scale(free))
			Closest(&body.convex, &feature.convex, 100, &c)
			require.Greater(t, c.Distance, -0.005, "try %d goes in", try)
			require.Less(t, free, 3.0, "try %d goes through", try)
		}
	}
}

// manifoldOn returns the one manifold of a body on a feature at the origin.
func manifoldOn(t *testing.T, under *shape.Shape, underTurn geom.Quat, s *shape.Shape, turn geom.Quat, at geom.Vec3) Manifold {
	var f Finder
	var body Collider
	underRot, rot := underTurn.Matrix(), turn.Matrix()
	f.Add(0, 0).Set(under, &underRot, geom.Vec3{})
	body.Set(s, &rot, at)
	f.Find(&body, geom.Vec3{}, 0.02)
	require.Len(t, f.Manifolds, 1)
	return f.Manifolds[0]
}

func TestACapsPointsStayPutAsItTremblesAndSpins(t *testing.T) {
	r, drum := rng.New(8), shape.Cylinder(0.4, 0.5)
	for name, under := range map[string]*shape.Shape{"floor": shape.Box(geom.V(3, 0.5, 3)), "drum": drum, "post": shape.Cylinder(0.1, 0.5)} {
		for _, offset := range []float64{0, 0.05} {
			want := manifoldOn(t, under, geom.Identity(), drum, geom.Identity(), geom.V(0, 0.999, offset))
			require.Equal(t, 4, want.Count, name)
			for range 50 {
				turn := geom.AxisAngle(r.Direction(), 2e-4).Mul(geom.AxisAngle(up, r.Range(0, 7)))
				got := manifoldOn(t, under, geom.Identity(), drum, turn, geom.V(0, 0.999, offset).AddScaled(r.Direction(), 1e-4))
				require.Equal(t, 4, got.Count, name)
				for _, p := range got.Points {
					nearest := math.MaxFloat64
					for _, q := range want.Points {
						nearest = min(nearest, p.OnBody.Sub(q.OnBody).Len())
					}
					require.Less(t, nearest, 0.005, name)
				}
			}
		}
	}
}

func TestATiltedCapStandsOnAShortChordAboutItsLowestPoint(t *testing.T) {
	for _, tilt := range []float64{0.02, 0.2, 0.6} {
		turn, height := geom.AxisAngle(geom.V(0, 0, 1), tilt), 0.5+0.1*geom.Cos(tilt)+0.4*geom.Sin(tilt)
		m := manifoldOn(t, shape.Box(geom.V(3, 0.5, 3)), geom.Identity(), shape.Cylinder(0.4, 0.1), turn, geom.V(0, height, 0))
		var ends []geom.Vec3
		for _, p := range m.Points[:m.Count] {
			if require.InDelta(t, p.OnBody.Y-0.5, p.Separation, 1e-9); p.Separation < faceBias {
				ends = append(ends, p.OnBody)
			}
		}
		require.Len(t, ends, 2)
		assert.InDelta(t, 0, ends[0].Z+ends[1].Z, 1e-9)
		assert.InDelta(t, 0.06, math.Abs(ends[0].Z), 0.055)
	}
}

func TestASideTouchesWithTwoPointsOfItsAxis(t *testing.T) {
	pipe, lying := shape.Cylinder(0.2, 1), geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)
	for name, c := range map[string]struct {
		under *shape.Shape
		turn  geom.Quat
		at    geom.Vec3
	}{
		"face":     {shape.Box(geom.V(3, 0.2, 3)), geom.Identity(), geom.V(0, 0.399, 0)},
		"edge":     {shape.Box(geom.V(0.2, 0.2, 3)), geom.Identity(), geom.V(0.34, 0.34, 0)},
		"cap":      {shape.Cylinder(0.6, 0.2), geom.Identity(), geom.V(0.1, 0.399, 0)},
		"cylinder": {pipe, lying, geom.V(0.2, 0.345, 0.3)},
		"capsule":  {shape.Capsule(0.2, 1), lying, geom.V(0.2, 0.345, 0.3)},
	} {
		m := manifoldOn(t, c.under, c.turn, pipe, geom.AxisAngle(geom.V(1, 1, 0).Unit(), 1e-3).Mul(lying), c.at)
		require.Equal(t, 2, m.Count, name)
		assert.InDelta(t, 0.2, m.RadiusB, 1e-6, name)
		assert.Greater(t, m.Points[0].OnBody.Sub(m.Points[1].OnBody).Len(), 1.1, name)
		for _, p := range m.Points[:2] {
			assert.InDelta(t, c.at.X, p.OnBody.X, 2e-3, name)
			assert.InDelta(t, c.at.Y, p.OnBody.Y, 2e-3, name)
		}
	}
}

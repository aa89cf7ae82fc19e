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

const tries = 3000

func randomShape(r *rng.Rand, kind int) *shape.Shape {
	size := r.In(geom.Box{Min: geom.V(0.2, 0.2, 0.2), Max: geom.V(1, 1, 1)})
	form := []*shape.Shape{shape.Sphere(size.X), shape.Capsule(size.X/2, size.Y), shape.Box(size)}[min(kind, 2)]
	if kind > 2 {
		cloud := make([]geom.Vec3f, []int{10, 60}[kind-3])
		for i := range cloud {
			cloud[i] = r.Direction().Mul(size).Narrow()
		}
		form = shape.Hull(cloud)
	}
	return form
}

// randomPair gives the finder one feature, and returns a body that has been brought to a separation from it. It returns
// both as GJK takes them too.
func randomPair(r *rng.Rand, f *Finder, separation float64) (body Collider, modelA, modelB Convex) {
	f.Reset()
	if kind := r.Intn(6); kind == 5 {
		p, q, s := r.Direction(), r.Direction(), r.Direction()
		f.AddTriangle(0, 0, false, &[3]geom.Vec3{p, q, s})
		modelA.SetTriangle(p, q, s)
	} else {
		s, frame := randomShape(r, kind), shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1)}
		if r.Intn(3) == 0 {
			frame.Scale = geom.V(-1.5, 0.8, 1.1)
		}
		f.Add(0, 0).SetScaled(s, &frame)
		modelA.Set(s, &frame)
	}
	s, frame := randomShape(r, r.Intn(5)), shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1), Pos: r.Direction().Scale(5)}
	modelB.Set(s, &frame)
	var c Contact
	Closest(&modelB, &modelA, 100, &c)
	frame.Pos = frame.Pos.AddScaled(c.Normal, separation-c.Distance)
	modelB.Set(s, &frame)
	body.Set(s, &frame.Rot, frame.Pos)
	return body, modelA, modelB
}

func distance(from geom.Vec3, to *Convex) float64 {
	var point Convex
	var c Contact
	point.SetCapsule(from, from, 0)
	Closest(&point, to, 100, &c)
	return c.Distance
}

func TestShapesThatOverlapGetAManifoldOnBothThatWouldPartThem(t *testing.T) {
	r := rng.New(1)
	var f Finder
	for try := range tries {
		body, a, b := randomPair(&r, &f, -r.Range(0.0005, 0.01))
		var c Contact
		require.True(t, Closest(&b, &a, 1, &c))
		if f.Find(&body, geom.Vec3{}, 0.02); c.Distance > -1e-4 {
			continue
		}
		require.Len(t, f.Manifolds, 1, "try %d", try)
		p, deepest := &f.Manifolds[0], math.MaxFloat64
		require.InDelta(t, 1, p.Normal.Len(), 1e-9)
		for _, point := range p.Points[:p.Count] {
			deepest = min(deepest, point.Separation)
			if !f.Features[0].smooth() {
				require.Less(t, distance(point.OnBody, &b), 1e-3, "try %d", try)
				require.Less(t, distance(point.OnFeature, &a), 2e-3, "try %d", try)
			}
		}
		require.InDelta(t, c.Distance, deepest, 0.01, "try %d", try)
		require.Negative(t, deepest, "try %d", try)
		b.Translate(p.Normal.Scale(-deepest))
		Closest(&b, &a, 1, &c)
		require.Greater(t, c.Distance, -0.002, "try %d", try)
	}
}

func TestShapesApartNeverSeemToOverlapOrToBeFartherThanTheyAre(t *testing.T) {
	r := rng.New(2)
	var f Finder
	for try := range tries {
		separation := r.Range(0.002, 0.1)
		body, _, _ := randomPair(&r, &f, separation)
		require.Less(t, f.Find(&body, geom.Vec3{}, 0.02), separation+1e-4, "try %d", try)
		for _, p := range f.Manifolds {
			for _, point := range p.Points[:p.Count] {
				require.Positive(t, point.Separation, "try %d", try)
			}
		}
	}
}

func TestAPathIsBlockedOnlyIfItReallyHits(t *testing.T) {
	r := rng.New(3)
	var f Finder
	hits := 0
	for try := range tries {
		body, a, b := randomPair(&r, &f, r.Range(0.05, 1))
		dir := r.Direction().Scale(0.7).Sub(body.centre.Unit()).Unit()
		travel := dir.Scale(3)
		f.Find(&body, travel, 0.02)
		free := 3.0
		for _, p := range f.Manifolds {
			for _, point := range p.Points[:p.Count] {
				if closing := -p.Normal.Dot(dir); closing > 0 {
					free = min(free, point.Separation/closing)
				}
			}
		}
		var c Contact
		if Sweep(&b, &a, dir, 3, &c) {
			hits++
			b.Translate(dir.Scale(free))
			Closest(&b, &a, 100, &c)
			require.Greater(t, c.Distance, -0.005, "try %d goes in", try)
		} else if free < 3 {
			least := math.MaxFloat64
			for range 300 {
				b.Translate(dir.Scale(0.01))
				Closest(&b, &a, 100, &c)
				least = min(least, c.Distance)
			}
			require.Less(t, least, 0.02, "try %d is stopped by nothing", try)
		}
	}
	assert.InDelta(t, tries/2, hits, tries/3)
}

func TestABoxOnAFineMeshHasItsFourCorners(t *testing.T) {
	var f Finder
	for k := range 100 {
		x, z := float64(k%10)*0.2-1, float64(k/10)*0.2-1
		f.AddTriangle(0, k, false, &[3]geom.Vec3{geom.V(x, 0, z), geom.V(x+0.2, 0, z), geom.V(x, 0, z+0.2)})
		f.AddTriangle(0, k, false, &[3]geom.Vec3{geom.V(x+0.2, 0, z+0.2), geom.V(x+0.2, 0, z), geom.V(x, 0, z+0.2)})
	}
	var body Collider
	rot := geom.AxisAngle(geom.V(0, 1, 0), 0.3).Matrix()
	body.Set(shape.Box(geom.V(0.5, 0.5, 0.5)), &rot, geom.V(0, 0.499, 0))
	f.Find(&body, geom.Vec3{}, 0.02)
	require.Len(t, f.Manifolds, 1)
	require.Equal(t, 4, f.Manifolds[0].Count)
	for _, p := range f.Manifolds[0].Points {
		assert.InDelta(t, math.Sqrt(0.5), geom.V(p.OnBody.X, 0, p.OnBody.Z).Len(), 1e-6)
		assert.InDelta(t, -0.001, p.Separation, 1e-9)
	}
}

// Leaving seams out must never leave a body unsupported, however it lies on ridges, peaks and gullies.
func TestABodyPressedIntoRoughGroundIsHeldWhereItIsDeepest(t *testing.T) {
	r := rng.New(4)
	var f Finder
	for try := range tries {
		f.Reset()
		const n = 5
		var corners [n][n]geom.Vec3
		pitch, rough := r.Range(0.6, 3), r.Range(0, 0.8)*r.Range(0, 1)
		for k := range n * n {
			corners[k/n][k%n] = geom.V(float64(k%n-n/2), r.Range(-rough, rough)/2, float64(k/n-n/2)).Scale(pitch)
		}
		var ground []Convex
		for k := range (n - 1) * (n - 1) {
			z, x := k/(n-1), k%(n-1)
			for _, third := range []geom.Vec3{corners[z][x+1], corners[z+1][x]} {
				f.AddTriangle(0, k, try%2 == 0, &[3]geom.Vec3{corners[z][x], corners[z+1][x+1], third})
				ground = append(ground, Convex{})
				ground[len(ground)-1].SetTriangle(corners[z][x], corners[z+1][x+1], third)
			}
		}
		s, frame := randomShape(&r, r.Intn(4)), shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(r.Range(-0.2, 0.2), 5, r.Range(-0.2, 0.2))}
		if try%3 == 0 {
			s = randomCylinder(&r)
		}
		var model Convex
		var c Contact
		model.Set(s, &frame)
		fall := 10.0
		for i := range ground {
			if Sweep(&model, &ground[i], geom.V(0, -1, 0), fall, &c) {
				fall = c.Distance
			}
		}
		frame.Pos.Y -= fall + r.Range(0.004, 0.06)
		model.Set(s, &frame)
		want, got := 0.0, 1.0
		for i := range ground {
			if Closest(&model, &ground[i], 0, &c) {
				want = min(want, c.Distance)
			}
		}
		var body Collider
		body.Set(s, &frame.Rot, frame.Pos)
		f.Find(&body, geom.Vec3{}, 0.02)
		for _, p := range f.Manifolds {
			for _, point := range p.Points[:p.Count] {
				got = min(got, point.Separation)
			}
		}
		require.Less(t, got, want/2+0.001, "try %d", try)
	}
}

func TestASmoothBodyIsHeldAtItsLowestPoint(t *testing.T) {
	r := rng.New(5)
	var f Finder
	for k := range 100 {
		x, z := float64(k%10)*0.4-2, float64(k/10)*0.4-2
		f.AddTriangle(0, k, false, &[3]geom.Vec3{geom.V(x, 0, z), geom.V(x+0.4, 0, z), geom.V(x, 0, z+0.4)})
		f.AddTriangle(0, k, false, &[3]geom.Vec3{geom.V(x+0.4, 0, z+0.4), geom.V(x+0.4, 0, z), geom.V(x, 0, z+0.4)})
	}
	for try := range 100 {
		var body Collider
		frame := shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 0.5, 0.7)}
		body.SetScaled(shape.Sphere(1), &frame)
		frame.Pos.Y = body.convex.Support(up).Y - 0.005
		body.SetScaled(shape.Sphere(1), &frame)
		f.Find(&body, geom.Vec3{}, 0.02)
		deepest := 0.0
		for _, m := range f.Manifolds {
			require.Greater(t, m.Normal.Y, 0.99, "try %d", try)
			for _, p := range m.Points[:m.Count] {
				deepest = min(deepest, p.Separation)
			}
		}
		require.InDelta(t, -0.005, deepest, 1e-4, "try %d", try)
	}
}

package shape_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

func inside(s *shape.Shape) *shape.Shape { return s }

func randomFrame(r *rng.Rand) shape.Frame {
	scale := geom.V(1, 1, 1).Scale(r.Range(0.3, 3))
	if r.Intn(3) > 0 {
		scale = r.In(geom.Box{Min: geom.V(0.3, 0.3, 0.3), Max: geom.V(3, 3, 3)})
	}
	mirror := geom.V(float64(2*r.Intn(2)-1), float64(2*r.Intn(2)-1), float64(2*r.Intn(2)-1))
	rot := r.Rotation()
	if r.Intn(4) == 0 {
		rot = geom.Identity()
	}
	return shape.Frame{Rot: rot.Matrix(), Scale: scale.Mul(mirror), Pos: r.In(unitBox).Scale(200)}
}

// randomRay passes near a frame's origin, sometimes from inside and sometimes along an axis.
func randomRay(r *rng.Rand, f *shape.Frame) shape.Ray {
	dir := r.Direction()
	if r.Intn(4) == 0 {
		dir = []geom.Vec3{f.Rot.X, f.Rot.Y, f.Rot.Y.Neg(), f.Rot.Z}[r.Intn(4)]
	}
	return shape.Ray{Origin: f.Point(r.In(unitBox).Scale(1.3)).AddScaled(dir, -r.Range(-1, 9)), Dir: dir, Far: r.Range(0, 16)}
}

// height is a convex function of a point in a shape's axes that is negative inside it.
func height(s *shape.Shape, p geom.Vec3) float64 {
	switch s.Kind() {
	case shape.KindBox:
		d := p.Abs().Sub(s.Half())
		return max(d.X, d.Y, d.Z)
	case shape.KindHull:
		most := math.Inf(-1)
		vertices, triangles := s.Triangles()
		for _, t := range triangles {
			a, b, c := vertices[t[0]].Wide(), vertices[t[1]].Wide(), vertices[t[2]].Wide()
			most = max(most, b.Sub(a).Cross(c.Sub(a)).Unit().Dot(p.Sub(a)))
		}
		return most
	case shape.KindSphere, shape.KindCapsule:
		return geom.V(p.X, max(0, math.Abs(p.Y)-s.Half().Y), p.Z).Len() - s.Radius()
	case shape.KindCylinder:
		return max(math.Abs(p.Y)-s.Half().Y, geom.V(p.X, 0, p.Z).Len()-s.Half().X)
	case shape.KindMesh:
	}
	panic("the shape is not convex")
}

func TestRaysAgainstConvexShapesAgreeWithASearch(t *testing.T) {
	r, hits := rng.New(1), 0
	shapes := []*shape.Shape{shape.Sphere(0.9), shape.Capsule(0.5, 0.8), shape.Capsule(1, 0), shape.Cylinder(0.7, 0.9), shape.Box(geom.V(1, 0.5, 0.8)), shape.Hull(cloud("scattered", 0, 12))}
	for i := range 6000 {
		s, f := inside(shapes[i%len(shapes)]), randomFrame(&r)
		ray := randomRay(&r, &f)
		at := func(p geom.Vec3) float64 { return height(s, f.Local(p)) }
		along := func(t float64) float64 { return at(ray.Origin.AddScaled(ray.Dir, t)) }
		low, high := 0.0, ray.Far
		for high-low > 1e-5 {
			if left, right := low+(high-low)/3, high-(high-low)/3; along(left) < along(right) {
				high = right
			} else {
				low = left
			}
		}
		var hit shape.RayHit
		found := s.Raycast(&f, &ray, ray.Far, &hit)
		if math.Abs(along(low)) < 1e-3 {
			continue // a graze, which the slack decides
		}
		require.Equal(t, along(low) < 0, found, "case %d", i)
		if !found {
			continue
		}
		hits++
		if along(0) < 0 {
			require.Zero(t, hit.Distance)
			require.Equal(t, ray.Dir.Neg(), hit.Facing(&f, ray.Dir))
			continue
		}
		p := ray.Origin.AddScaled(ray.Dir, hit.Distance)
		require.InDelta(t, 0, at(p), shape.Slack/0.3, "case %d", i)
		require.Less(t, hit.Distance, low)
		require.True(t, s.BoundsIn(&f).Grow(2*shape.Slack).Contains(geom.Box{Min: p, Max: p}))
		if math.Abs(at(p)) < 1e-9 {
			slope := func(d geom.Vec3) float64 { return at(p.AddScaled(d, 1e-6)) - at(p.AddScaled(d, -1e-6)) }
			want := geom.V(slope(geom.V(1, 0, 0)), slope(geom.V(0, 1, 0)), slope(geom.V(0, 0, 1))).Unit()
			require.InDelta(t, 0, hit.Facing(&f, ray.Dir).Sub(want).Len(), 1e-5, "case %d", i)
		}
	}
	require.Greater(t, hits, 1000)
}

// crossing is Möller and Trumbore's test. margin is the least barycentric weight.
func crossing(ray *shape.Ray, a, b, c geom.Vec3) (distance, margin float64) {
	e, f, o := b.Sub(a), c.Sub(a), ray.Origin.Sub(a)
	det := e.Dot(ray.Dir.Cross(f))
	u, v := o.Dot(ray.Dir.Cross(f))/det, ray.Dir.Dot(o.Cross(e))/det
	return f.Dot(o.Cross(e)) / det, min(u, v, 1-u-v)
}

func TestRaysAgainstAMeshAgreeWithEveryTriangle(t *testing.T) {
	r, hits := rng.New(2), 0
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for i := range uint32(150) {
		centre := r.In(unitBox)
		for range 3 {
			vertices = append(vertices, centre.AddScaled(r.Direction(), 0.3).Narrow())
		}
		triangles = append(triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2*min(1, i%10)})
	}
	s := inside(shape.Mesh(vertices, triangles))
rays:
	for i := range 3000 {
		f := randomFrame(&r)
		ray := randomRay(&r, &f)
		want := shape.RayHit{Distance: ray.Far, Triangle: -1}
		for j, tri := range triangles {
			a, b, c := f.Point(vertices[tri[0]].Wide()), f.Point(vertices[tri[1]].Wide()), f.Point(vertices[tri[2]].Wide())
			if d, margin := crossing(&ray, a, b, c); j%10 != 0 && d >= 0 && d <= want.Distance && margin > -0.01 {
				if margin < 0 {
					continue rays // a graze, which the slack decides
				}
				want = shape.RayHit{Distance: d, Normal: b.Sub(a).Cross(c.Sub(a)).Unit(), Triangle: int32(j)}
			}
		}
		var hit shape.RayHit
		require.Equal(t, want.Triangle >= 0, s.Raycast(&f, &ray, ray.Far, &hit), "case %d", i)
		if want.Triangle >= 0 {
			hits++
			normal := hit.Facing(&f, ray.Dir)
			require.Equal(t, want.Triangle, hit.Triangle)
			require.InDelta(t, want.Distance, hit.Distance, 1e-8)
			require.InDelta(t, 0, normal.Cross(want.Normal).Len(), 1e-9)
			require.Negative(t, normal.Dot(ray.Dir))
		}
	}
	require.Greater(t, hits, 300)
}

func TestNoRayGetsThroughTheEdgesOrCornersOfAClosedSurface(t *testing.T) {
	r := rng.New(3)
	for _, seed := range []uint64{0, 2, 8} {
		hull := shape.Hull(cloud("spherical", seed, 200))
		vertices, triangles := hull.Triangles()
		mesh := inside(shape.Mesh(vertices, triangles))
		for i := range 6000 {
			f, tri := randomFrame(&r), triangles[r.Intn(len(triangles))]
			a, b := vertices[tri[0]].Wide(), vertices[tri[1]].Wide()
			target := f.Point(a.AddScaled(b.Sub(a), r.Float()*float64(i%2)))
			dir := target.Sub(f.Point(hull.Bounds().Centre().AddScaled(r.Direction(), 0.5*hull.Bounds().Half().X))).Unit()
			back := []float64{0.01, 1, 3000}[i%3]
			ray := shape.Ray{Origin: target.AddScaled(dir, back), Dir: dir.Neg(), Far: back + 0.005}
			for _, s := range []*shape.Shape{mesh, inside(hull)} {
				var hit shape.RayHit
				if !s.Raycast(&f, &ray, ray.Far, &hit) {
					t.Fatalf("ray %d passed through a %d of cloud %d", i, s.Kind(), seed)
				}
			}
		}
	}
}

func TestTheLowerOfTwoCoincidentTrianglesWins(t *testing.T) {
	triangles := make([][3]uint32, 40)
	for i := range triangles {
		triangles[i] = [3]uint32{0, 1, 2}
	}
	s := inside(shape.Mesh([]geom.Vec3f{{}, {X: 1}, {Z: 1}}, triangles))
	f := shape.Place(shape.KindMesh, geom.Vec3{}, geom.Quat{}, geom.V(1, 1, 1), false)
	hit := shape.RayHit{Triangle: 99}
	require.True(t, s.Raycast(&f, &shape.Ray{Origin: geom.V(0.2, 1, 0.2), Dir: geom.V(0, -1, 0), Far: 1}, 1, &hit))
	require.Zero(t, hit.Triangle)
}

func TestAZUpPlacementIsTheSameShapeWithItsAxesCycled(t *testing.T) {
	r := rng.New(4)
	in := func(v geom.Vec3) geom.Vec3 { return geom.V(v.Y, v.Z, v.X) }
	for range 100 {
		rot, scale, pos, p := r.Rotation(), randomFrame(&r).Scale, r.Direction(), r.Direction()
		want := in(rot.Rotate(p.Mul(scale))).Add(pos)
		f := shape.Place(shape.KindBox, pos, rot, scale, true)
		require.InDelta(t, 0, f.Point(p).Sub(want).Len(), 1e-12)
		require.InDelta(t, 0, f.Local(want).Sub(p).Len(), 1e-12)
		f = shape.Place(shape.KindCapsule, pos, rot, scale, true)
		require.InDelta(t, 0, f.Point(in(p)).Sub(want).Len(), 1e-12, "a capsule's Y is the game's Z")
	}
}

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

var (
	up, one = geom.V(0, 1, 0), geom.V(1, 1, 1)
	nowhere geom.Vec3
)

func cubeHull() *shape.Shape {
	var points []geom.Vec3f
	for _, p := range placedModel(shape.Box(one), nowhere, geom.Quat{}, one).points {
		points = append(points, p.Narrow())
	}
	return shape.Hull(points)
}

func roundHull(vertices int) *shape.Shape {
	chance, points := rng.New(9), make([]geom.Vec3f, vertices)
	for i := range points {
		points[i] = chance.Direction().Narrow()
	}
	return shape.Hull(points)
}

// forEachFloor gives every sort of shape, resting over the middle of every sort of floor, both level and tilted.
func forEachFloor(check func(d *dealer, a, floor model, normal geom.Vec3)) {
	for round := range uint64(12) {
		d := newDealer(round)
		turn := geom.Identity()
		if round%2 == 1 {
			turn = d.Rotation()
		}
		normal, slab := turn.Rotate(up), geom.V(100, 1, 100)
		for _, floor := range []model{
			triangleModel(turn.Rotate(geom.V(-100, 0, -90)), turn.Rotate(geom.V(100, 0, -80)), turn.Rotate(geom.V(3, 0, 100))),
			placedModel(shape.Box(one), normal.Neg(), turn, slab),
			placedModel(cubeHull(), normal.Neg(), turn, slab),
		} {
			for _, a := range []model{
				d.deal("sphere"), d.deal("capsule"), d.deal("segment"), d.deal("triangle"), d.deal("box"), d.deal("hull"), d.deal("ellipsoid"),
				placedModel(shape.Box(one), nowhere, turn, one), capsuleModel(nowhere, turn.Rotate(geom.V(1, 0, 1)), 0.4),
			} {
				check(d, a.moved(normal.Scale(a.reach(normal.Neg()))), floor, normal)
			}
		}
	}
}

func TestFaceContactsHaveTheFacesNormal(t *testing.T) {
	forEachFloor(func(d *dealer, a, floor model, normal geom.Vec3) {
		exact := 1e-12
		if a.ellipsoid != nil {
			exact = 1e-6
		}
		var c Contact
		for _, separation := range []float64{0.5, 1e-3, 1e-6, 0, -1e-6, -1e-3} {
			raised := a.moved(normal.Scale(separation))
			require.True(t, Closest(&raised.convex, &floor.convex, 1, &c))
			require.InDelta(t, separation, c.Distance, 1e-8, "%v on %v", a, floor)
			require.InDelta(t, 0, c.Normal.Sub(normal).Len(), exact, "%g: %v on %v", separation, a, floor)
		}
		dir := d.Direction().AddScaled(normal, -1.2).Unit()
		raised := a.moved(dir.Scale(-3))
		require.True(t, Sweep(&raised.convex, &floor.convex, dir, math.Inf(1), &c))
		require.InDelta(t, 3, c.Distance, 1e-7)
		require.InDelta(t, 0, c.Normal.Sub(normal).Len(), exact, "%v on %v", a, floor)
		require.InDelta(t, 0, floor.convex.FaceNormal(c.Point, c.Normal).Sub(normal).Len(), 1e-12)
	})
}

func TestGlidingJustClearOfAFaceMisses(t *testing.T) {
	forEachFloor(func(d *dealer, a, floor model, normal geom.Vec3) {
		dir := d.Direction().Cross(normal).Unit()
		var c Contact
		for _, back := range []float64{0, 300} {
			clear := a.moved(normal.Scale(1e-7).AddScaled(dir, -back))
			require.False(t, Sweep(&clear.convex, &floor.convex, dir, 600, &c), "%v on %v: %v", a, floor, c)
			require.False(t, Sweep(&floor.convex, &clear.convex, dir.Neg(), math.Inf(1), &c), "%v on %v: %v", a, floor, c)
			sunk := a.moved(normal.Scale(-1e-7).AddScaled(dir, -back))
			require.True(t, Sweep(&sunk.convex, &floor.convex, dir, 600, &c), "%v on %v", a, floor)
		}
		require.True(t, Sweep(&a.convex, &floor.convex, normal, 1, &c), "a start in contact counts, even when leaving")
		require.Zero(t, c.Distance)
	})
}

func TestAPointCannotSlipBetweenTriangles(t *testing.T) {
	chance := rng.New(3)
	for range 5000 {
		p, e, side := chance.Direction().Scale(100), chance.Direction().Scale(50), chance.Direction().Scale(50)
		left, right := [3]geom.Vec3{p, p.Add(e), p.Add(side)}, [3]geom.Vec3{p.Add(e), p, p.Sub(side)}
		dir := chance.Direction()
		from := p.AddScaled(e, chance.Float()).AddScaled(dir, -10)
		var c Contact
		require.True(t, sweepCapsuleTriangle(from, from, 0, &left, dir, 20, &c) || sweepCapsuleTriangle(from, from, 0, &right, dir, 20, &c))
	}
}

func TestDepthOfRoundShapesWithOneCentre(t *testing.T) {
	point := capsuleModel(nowhere, nowhere, 0.25)
	chance := rng.New(4)
	for range 50 {
		var c Contact
		for _, scale := range []geom.Vec3{{X: 1, Y: 2, Z: 3}, {X: 1.2, Y: 1, Z: 1.1}, {X: 5, Y: 0.1, Z: -5}} {
			ellipsoid := placedModel(shape.Sphere(1), nowhere, chance.Rotation(), scale)
			require.True(t, Closest(&point.convex, &ellipsoid.convex, 0, &c))
			require.InDelta(t, -0.25-min(scale.X, scale.Y), c.Distance, accuracy)
		}
	}
	// A hull of more vertices than the polytope has room for may give a longer way out, but a true one.
	sphere := placedModel(roundHull(500), nowhere, geom.Quat{}, one)
	var c Contact
	require.True(t, Closest(&sphere.convex, &sphere.convex, 0, &c))
	assert.InDelta(t, separationAlong(&sphere, &sphere, c.Normal), c.Distance, accuracy)
	assert.InDelta(t, -1.96, c.Distance, 0.04)
}

func TestFaceNormalChoosesAmongTheFacesThatTouch(t *testing.T) {
	chance := rng.New(5)
	for range 100 {
		turn, pos, scale := chance.Rotation(), chance.Direction(), geom.V(-2, 0.5, 3)
		at := func(x, y, z float64) geom.Vec3 { return turn.Rotate(geom.V(x, y, z)) }
		for _, s := range []*shape.Shape{shape.Box(one), cubeHull()} {
			m := placedModel(s, pos, turn, scale)
			for _, c := range [][3]geom.Vec3{
				{at(2, 0.5, 0), at(0.6, 0.8, 0), at(0, 1, 0)},
				{at(2, 0.5, 0), at(0.8, 0.6, 0), at(1, 0, 0)},
				{at(1.9, 0.5, 0), at(0.8, 0.6, 0), at(0, 1, 0)},
				{at(-2, -0.5, -3), at(-0.6, 0, -0.8), at(0, 0, -1)},
			} {
				require.InDelta(t, 0, m.convex.FaceNormal(c[0].Add(pos), c[1]).Sub(c[2]).Len(), 1e-12)
			}
		}
	}
	slant := geom.V(0.6, -0.8, 0)
	tri, sphere := triangleModel(nowhere, geom.V(1, 0, 0), geom.V(0, 0, 1)), capsuleModel(nowhere, up, 1)
	assert.Equal(t, up.Neg(), tri.convex.FaceNormal(nowhere, slant))
	assert.Equal(t, slant, sphere.convex.FaceNormal(slant, slant))
}

func TestSupportReachesAsFarAsTheShape(t *testing.T) {
	for round := range uint64(500) {
		d := newDealer(round)
		m, n := d.deal(sorts[round%uint64(len(sorts))]), d.heading()
		require.InDelta(t, m.reach(n), m.convex.Support(n.Scale(7)).Dot(n), 1e-9)
		require.True(t, m.convex.Support(nowhere).Finite())
	}
}

func TestNonsenseGivesNoNaN(t *testing.T) {
	for round := range uint64(6000) {
		d := newDealer(round)
		a, b := d.deal(sorts[d.Intn(len(sorts))]), d.deal(sorts[d.Intn(len(sorts))])
		dir, limit := d.heading(), 5.0
		bad := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e-300, 1e17, 0}[d.Intn(7)]
		*[]*float64{&a.convex.v[0].X, &b.convex.v[1].Y, &a.convex.origin.Z, &b.convex.radius, &dir.X, &limit}[d.Intn(6)] = bad
		var near, swept Contact
		Closest(&a.convex, &b.convex, limit, &near)
		Sweep(&a.convex, &b.convex, dir, limit, &swept)
		for _, c := range []Contact{near, swept} {
			require.True(t, c.Point.Finite() && c.Normal.Finite() && geom.V(c.Distance, 0, 0).Finite(), "%v: %v and %v", c, a, b)
		}
	}
}

func TestNothingAllocatesOrEscapes(t *testing.T) {
	for _, s := range []*shape.Shape{shape.Sphere(1), shape.Capsule(1, 1), shape.Box(one), cubeHull()} {
		hits := 0
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			var shapes [4]Convex
			var c Contact
			tri := [3]geom.Vec3{{X: -1}, {X: 1}, {Z: 1}}
			shapes[0].Set(s, &shape.Frame{Rot: geom.Identity().Matrix(), Scale: one})
			shapes[1].Set(s, &shape.Frame{Rot: geom.Identity().Matrix(), Scale: geom.V(1, 2, 3)})
			shapes[2].SetCapsule(nowhere, up, 0.5)
			shapes[3].SetTriangle(tri[0], tri[1], tri[2])
			for i := range 16 {
				a, b := shapes[i/4], shapes[i%4]
				overlaps := Closest(&a, &b, 0, &c) && capsuleTriangle(nowhere, up, 1, &tri, 0, &c)
				a.Translate(up.Scale(9))
				if overlaps && Sweep(&a, &b, up.Neg(), 9, &c) && sweepCapsuleTriangle(up, up, 0.5, &tri, up.Neg(), 9, &c) {
					hits++
				}
				b.FaceNormal(b.Support(up), up)
			}
		}))
		assert.Equal(t, 32, hits)
	}
}

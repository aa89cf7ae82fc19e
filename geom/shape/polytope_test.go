package shape_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

var unitBox = geom.BoxAround(geom.Vec3{}, geom.V(1, 1, 1))

// clouds gives point i of each awkward kind of cloud, within about a metre of the origin.
var clouds = map[string]func(r *rng.Rand, i int) geom.Vec3{
	"scattered": func(r *rng.Rand, _ int) geom.Vec3 { return r.In(unitBox) },
	"spherical": func(r *rng.Rand, _ int) geom.Vec3 { return r.Direction() },
	"lattice": func(_ *rng.Rand, i int) geom.Vec3 {
		return geom.V(float64(i%5), float64(i/5%5), float64(i/25%5)).Scale(0.5)
	},
	"duplicates": func(r *rng.Rand, _ int) geom.Vec3 {
		return geom.V(float64(r.Intn(2)), float64(r.Intn(2)), float64(r.Intn(2)))
	},
	"nearly duplicates": func(r *rng.Rand, _ int) geom.Vec3 {
		return geom.V(float64(r.Intn(2)), float64(r.Intn(2)), float64(r.Intn(2))).AddScaled(r.Direction(), 1e-5)
	},
	"on faces": func(r *rng.Rand, _ int) geom.Vec3 { return r.In(unitBox).Scale(1.5).Min(unitBox.Max).Max(unitBox.Min) },
	"cylinder": func(_ *rng.Rand, i int) geom.Vec3 {
		return geom.V(geom.Cos(float64(i/2)), float64(i%2), geom.Sin(float64(i/2)))
	},
	"dome": func(r *rng.Rand, i int) geom.Vec3 {
		p := r.In(unitBox)
		return geom.V(p.X, float64(i%2)*(1-1e-4*(p.X*p.X+p.Z*p.Z)), p.Z)
	},
	"plate":  func(r *rng.Rand, _ int) geom.Vec3 { return r.In(unitBox).Mul(geom.V(1, 1e-3, 1)) },
	"foil":   func(r *rng.Rand, _ int) geom.Vec3 { return r.In(unitBox).Mul(geom.V(1, 2e-5, 1)) },
	"needle": func(r *rng.Rand, _ int) geom.Vec3 { return r.In(unitBox).Mul(geom.V(1e-3, 1, 1e-3)) },
}

func cloud(kind string, seed uint64, count int) []geom.Vec3f {
	r := rng.New(seed)
	f := shape.Frame{Rot: geom.Identity().Matrix(), Scale: geom.V(1, 1, 1).Scale([]float64{1, 1e-3, 500}[seed/4%3])}
	if seed%2 == 1 {
		f.Rot = r.Rotation().Matrix()
	}
	if seed%4 >= 2 && kind != "foil" {
		f.Pos = r.Direction().Scale(1000 * f.Scale.X)
	}
	points := make([]geom.Vec3f, count)
	for i := range points {
		points[i] = f.Point(clouds[kind](&r, i)).Narrow()
	}
	return points
}

// checkHull says how a polytope fails to be the hull of the points.
func checkHull(points []geom.Vec3f, p *shape.Polytope, triangles [][3]uint32) error {
	bounds := geom.EmptyBox()
	for _, point := range points {
		bounds = bounds.Include(point.Wide())
	}
	size := bounds.Half().Len()
	sides := map[[2]uint32]int{}
	for _, t := range triangles {
		for k := range 3 {
			sides[[2]uint32{t[k], t[(k+1)%3]}]++
		}
	}
	for side, count := range sides {
		if count != 1 || sides[[2]uint32{side[1], side[0]}] != 1 || len(triangles) != 2*len(p.Vertices)-4 {
			return fmt.Errorf("the surface is not closed at %v", side)
		}
	}
	loops := map[[2]uint16]int{}
	for i, plane := range p.Planes {
		if math.Abs(plane.Normal.Len()-1) > 1e-12 || plane.Normal.Dot(p.Centre) >= plane.Offset {
			return fmt.Errorf("plane %d is %v", i, plane)
		}
		for _, point := range points {
			if over := plane.Normal.Dot(point.Wide()) - plane.Offset; over > 1e-4*size {
				return fmt.Errorf("a point is %g of the size over plane %d", over/size, i)
			}
		}
		var area geom.Vec3
		face := p.Faces[i]
		for k, corner := range face {
			next := face[(k+1)%len(face)]
			loops[[2]uint16{corner, next}] = i + 1
			area = area.Add(p.Vertices[corner].Sub(p.Vertices[face[0]]).Cross(p.Vertices[next].Sub(p.Vertices[face[0]])))
			if under := plane.Offset - plane.Normal.Dot(p.Vertices[corner]); under > 1e-4*size {
				return fmt.Errorf("a corner is %g of the size under plane %d", under/size, i)
			}
		}
		if area.Dot(plane.Normal) <= 0 {
			return fmt.Errorf("face %d, %v, is not anticlockwise", i, face)
		}
	}
	for _, e := range p.Edges {
		if loops[[2]uint16{e.A, e.B}] != int(e.Left)+1 || loops[[2]uint16{e.B, e.A}] != int(e.Right)+1 || e.Left == e.Right {
			return fmt.Errorf("edge %v is not between its faces", e)
		}
	}
	if len(loops) != 2*len(p.Edges) {
		return fmt.Errorf("%d edges for %d sides of faces", len(p.Edges), len(loops))
	}
	// The planes must not hold much more than the points do, since rays use them.
	r := rng.New(1)
	for range 100 {
		dir, exit := r.Direction(), math.Inf(1)
		if r.Intn(2) == 0 {
			dir = p.Vertices[r.Intn(len(p.Vertices))].Sub(p.Centre).Unit()
		}
		for _, plane := range p.Planes {
			if climb := plane.Normal.Dot(dir); climb > 0 {
				exit = min(exit, (plane.Offset-plane.Normal.Dot(p.Centre))/climb)
			}
		}
		farthest := 0.0
		for _, v := range p.Vertices {
			farthest = max(farthest, v.Sub(p.Centre).Dot(dir))
		}
		if exit > farthest+1e-3*size {
			return fmt.Errorf("the planes reach %g of the size too far", (exit-farthest)/size)
		}
	}
	return nil
}

func TestHullsOfAwkwardCloudsAreConsistent(t *testing.T) {
	for kind := range clouds {
		for seed := range uint64(48) {
			points := cloud(kind, seed, 60+3*int(seed))
			p, triangles, err := shape.NewPolytope(points)
			if assert.NoError(t, err, "%s %d", kind, seed) {
				if err := checkHull(points, p, triangles); err != nil {
					t.Errorf("%s %d: %v", kind, seed, err)
				}
				points = points[:0]
				for _, v := range p.Vertices {
					points = append(points, v.Narrow())
				}
				again, _, _ := shape.NewPolytope(points)
				assert.Equal(t, p, again, "%s %d: the hull of its own vertices", kind, seed)
			}
		}
	}
}

func TestCoplanarTrianglesMergeIntoFaces(t *testing.T) {
	for _, seed := range []uint64{0, 1, 4, 5, 8, 9} {
		for _, kind := range []string{"lattice", "duplicates"} {
			p, _, err := shape.NewPolytope(cloud(kind, seed, 125))
			require.NoError(t, err)
			assert.Equal(t, []int{8, 12, 6}, []int{len(p.Vertices), len(p.Edges), len(p.Faces)}, "%s %d", kind, seed)
		}
	}
}

func TestAHullDoesNotDependOnTheOrderOfItsPoints(t *testing.T) {
	for kind := range clouds {
		points := cloud(kind, 1, 80)
		forward, _, err := shape.NewPolytope(points)
		require.NoError(t, err)
		slices.Reverse(points)
		backward, _, err := shape.NewPolytope(append(points, points[:9]...))
		require.NoError(t, err)
		require.Equal(t, forward, backward, kind)
	}
}

func TestAHullKeepsTheVerticesThatMatterMost(t *testing.T) {
	points := cloud("spherical", 0, 4000)
	p, _, err := shape.NewPolytope(points)
	require.NoError(t, err)
	require.Len(t, p.Vertices, shape.MaxHullVertices)
	for _, plane := range p.Planes {
		require.Greater(t, plane.Offset, 0.99)
	}
}

func TestFlatCloudsAreRefused(t *testing.T) {
	r := rng.New(2)
	for i := range 60 {
		turn, points := r.Rotation(), make([]geom.Vec3f, 20)
		if i%2 == 0 {
			turn = geom.Identity()
		}
		for j := range points {
			points[j] = turn.Rotate(r.In(unitBox).Mul([]geom.Vec3{{X: 1, Z: 1}, {Y: 1}, {}}[i%3])).Narrow()
		}
		_, _, err := shape.NewPolytope(points)
		require.ErrorContains(t, err, "one plane")
	}
}

func BenchmarkNewPolytope(b *testing.B) {
	for _, kind := range []string{"spherical", "on faces", "dome"} {
		for _, count := range []int{32, 20000} {
			points := cloud(kind, 1, count)
			b.Run(fmt.Sprint(kind, "-", count), func(b *testing.B) {
				for b.Loop() {
					_, _, err := shape.NewPolytope(points)
					require.NoError(b, err)
				}
			})
		}
	}
}

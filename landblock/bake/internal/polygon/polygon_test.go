package polygon

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// requireCover splits a counter-clockwise outline on a plane. The triangles' signed areas always sum
// to the outline's, so they cover it exactly if their unsigned areas do too.
func requireCover(t *testing.T, s *Splitter, outline []point, plane model.Affine) [][3]uint32 {
	t.Helper()
	var vertices []geom.Vec3
	var face []uint32
	want := 0.0
	for i, p := range outline {
		vertices, face = append(vertices, plane.Point(geom.V(p.x, p.y, 0))), append(face, uint32(i))
		want += turn(outline[0], p, outline[(i+1)%len(outline)])
	}
	triangles, err := s.Split(nil, vertices, face)
	require.NoError(t, err)
	require.Len(t, triangles, len(outline)-2)
	got := 0.0
	for _, tri := range triangles {
		got += math.Abs(turn(outline[tri[0]], outline[tri[1]], outline[tri[2]]))
	}
	require.InEpsilon(t, want, got, 1e-9, "%v", outline[:min(len(outline), 80)])
	return triangles
}

// effort returns n, or a tenth of it in a short run.
func effort(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func randomPlane(rng *rand.Rand) model.Affine {
	rotation := [4]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
	return model.Compose(geom.V(8000, -20, 6000), rotation, geom.V(1, 1, 1))
}

func star(rng *rand.Rand, n int, depth float64) []point {
	var outline []point
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		r := 1 - depth*rng.Float64()
		outline = append(outline, point{r * cos, r * sin})
	}
	return outline
}

func comb(n int) []point {
	outline := []point{{0, -1}, {float64(n / 2), -1}}
	for x := float64(n / 2); x > 0; x -= 2 {
		outline = append(outline, point{x, 50}, point{x - 1, 50}, point{x - 1, 0}, point{x - 2, 0})
	}
	return outline
}

func spiral(n int) []point {
	outline := make([]point, n)
	for i := range n / 2 {
		angle := float64(i) / 20
		sin, cos := math.Sincos(angle)
		outline[i], outline[n-1-i] = point{(angle + 4) * cos, (angle + 4) * sin}, point{(angle + 1) * cos, (angle + 1) * sin}
	}
	return outline
}

// maze walks round a random tree of unit squares that may touch each other, which gives collinear
// corners, corners that coincide and slits.
func maze(rng *rand.Rand, squares int) []point {
	outline := []point{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	taken := map[point]bool{{1, 1}: true}
	for range squares {
		i := rng.IntN(len(outline))
		a, b := outline[i], outline[(i+1)%len(outline)]
		c, d := point{a.x + b.y - a.y, a.y - b.x + a.x}, point{b.x + b.y - a.y, b.y - b.x + a.x}
		if square := (point{a.x + d.x, a.y + d.y}); !taken[square] {
			taken[square] = true
			outline = slices.Insert(outline, i+1, c, d)
		}
	}
	return outline
}

func TestTrianglesCoverSimplePolygonsOnAnyPlane(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var s Splitter
	for range effort(500) {
		for _, outline := range [][]point{star(rng, 4+rng.IntN(40), 0.95), comb(8 + 4*rng.IntN(9)), spiral(20 + 2*rng.IntN(200))} {
			shift := rng.IntN(len(outline))
			requireCover(t, &s, slices.Concat(outline[shift:], outline[:shift]), randomPlane(rng))
		}
	}
}

func TestTrianglesCoverPolygonsThatTouchThemselves(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var s Splitter
	for range effort(2000) {
		outline := maze(rng, rng.IntN(60))
		requireCover(t, &s, outline, model.Identity())
		requireCover(t, &s, outline, randomPlane(rng))
		repeated := rng.IntN(len(outline))
		requireCover(t, &s, slices.Insert(outline, repeated, outline[repeated]), model.Identity())
	}
}

func TestAHoleReachedByASlitStaysOpen(t *testing.T) {
	frame := []point{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}}
	for shift := range frame {
		requireCover(t, new(Splitter), slices.Concat(frame[shift:], frame[:shift]), model.Identity())
	}
}

func TestCornersOnStraightEdgesLeaveNoTJunctions(t *testing.T) {
	for _, outline := range [][]point{
		{{0, 0}, {1, 0}, {2, 0}, {1, 1}},
		{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {2, 1}, {0, 1}},
	} {
		for _, tri := range requireCover(t, new(Splitter), outline, model.Identity()) {
			assert.Positive(t, turn(outline[tri[0]], outline[tri[1]], outline[tri[2]]))
		}
	}
}

func TestWorkPerCornerStaysSmallOnHugePolygons(t *testing.T) {
	n := effort(40_000)
	rng := rand.New(rand.NewPCG(5, 6))
	for name, outline := range map[string][]point{
		"comb": comb(n), "spiral": spiral(n), "coast": star(rng, n, 0.01), "burst": star(rng, n, 0.9),
	} {
		var s Splitter
		requireCover(t, &s, outline, randomPlane(rng))
		assert.Less(t, s.work/int64(n), int64(workPerCorner/8), name)
	}
}

func TestATangleStillGivesEveryTriangle(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var s Splitter
	for n := 5; n < 200; n++ {
		vertices, face := make([]geom.Vec3, n), make([]uint32, n)
		for i := range vertices {
			vertices[i], face[i] = geom.V(rng.Float64(), rng.Float64(), 0), uint32(i)
		}
		triangles, err := s.Split(nil, vertices, face)
		require.NoError(t, err)
		require.Len(t, triangles, n-2)
	}
	assert.Positive(t, s.Tangled)
}

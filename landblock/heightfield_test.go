package landblock

import (
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
)

const groundSize = 192

// forEachGround gives terrain of several resolutions, on both sides of a tile's, plain and with holes and flips.
func forEachGround(check func(g *Heightfield, r *rng.Rand)) {
	for _, n := range []int{1, 2, 7, 8, 9, 16, 21} {
		for _, special := range []bool{false, true} {
			r := rng.New(uint64(n))
			g := Heightfield{n: n, step: groundSize / float64(n), perStep: float64(n) / groundSize}
			for i := range (n + 1) * (n + 1) {
				g.heights = append(g.heights, float32(20*geom.Sin(4*float64(i%(n+1))/float64(n))+r.Range(-0.3, 0.3)*g.step))
			}
			for i := 0; special && i < n*n; i++ {
				g.quads = append(g.quads, Quad{Hole: i > 0 && r.Intn(5) == 0, Flip: r.Intn(2) == 0})
			}
			if special && n > 2 {
				g.heights[len(g.heights)-1], g.quads[n*n-1].Hole = float32(math.NaN()), true
			}
			g.plain = !special
			g.index()
			check(&g, &r)
		}
	}
}

func solidQuads(g *Heightfield) func(yield func(col, row int) bool) {
	return func(yield func(col, row int) bool) {
		for i := range g.n * g.n {
			if !g.Quad(i%g.n, i/g.n).Hole && !yield(i%g.n, i/g.n) {
				return
			}
		}
	}
}

func randomRay(r *rng.Rand) shape.Ray {
	dir := r.Direction().Mul([]geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: 0.1, Z: 1}, {X: 1, Z: 1}, {X: 1, Y: 1}, {Y: 1}, {Z: 1}}[r.Intn(6)]).Unit()
	through := r.In(geom.Box{Min: geom.V(-10, -25, -10), Max: geom.V(202, 25, 202)})
	return shape.Ray{Origin: through.AddScaled(dir, -r.Range(0, 100)), Dir: dir, Far: r.Range(0, 300)}
}

// bruteRay returns the first crossing of any triangle, and whether the ray passes too near an edge to call.
func bruteRay(g *Heightfield, ray *shape.Ray) (hit TerrainHit, found, graze bool) {
	hit.Distance = ray.Far
	for col, row := range solidQuads(g) {
		for half, tri := range g.Triangles(col, row) {
			e, f, o := tri[1].Sub(tri[0]), tri[2].Sub(tri[0]), ray.Origin.Sub(tri[0])
			det := e.Dot(ray.Dir.Cross(f))
			u, v, d := o.Dot(ray.Dir.Cross(f))/det, ray.Dir.Dot(o.Cross(e))/det, f.Dot(o.Cross(e))/det
			if margin := min(u, v, 1-u-v); d >= 0 && d <= ray.Far && margin > -1e-4 {
				graze = graze || margin < 1e-4
				if d <= hit.Distance {
					hit, found = TerrainHit{d, e.Cross(f).Unit(), col, row, half}, true
				}
			}
		}
	}
	return hit, found, graze
}

func requireSameHit(t *testing.T, want, got TerrainHit) {
	t.Helper()
	require.Equal(t, [3]int{want.Col, want.Row, want.Half}, [3]int{got.Col, got.Row, got.Half})
	require.InDelta(t, want.Distance, got.Distance, 1e-7)
	require.InDelta(t, 0, want.Normal.Sub(got.Normal.Unit()).Len(), 1e-9)
}

func TestRaysAgreeWithEveryTriangle(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		hits := 0
		for range 600 {
			ray := randomRay(r)
			var got TerrainHit
			if want, found, graze := bruteRay(g, &ray); !graze {
				require.Equal(t, found, g.Raycast(&ray, ray.Far, &got), "%d quads, %v", g.n, ray)
				if found {
					requireSameHit(t, want, got)
					hits++
				}
			}
		}
		require.Greater(t, hits, 50)
	})
}

func TestHeightsAgreeWithEveryTriangle(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		for range 200 {
			ray := shape.Ray{Origin: geom.V(r.Range(-5, 197), 500, r.Range(-5, 197)), Dir: geom.V(0, -1, 0), Far: 1000}
			if want, found, graze := bruteRay(g, &ray); !graze {
				got, ok := g.Height(ray.Origin.X, ray.Origin.Z)
				require.Equal(t, found, ok)
				if want.Distance = 500 - want.Distance; found {
					requireSameHit(t, want, got)
				}
			}
		}
	})
}

func TestEveryEdgeCornerAndBorderIsGround(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		for col, row := range solidQuads(g) {
			for i := range 12 {
				tri := g.Triangles(col, row)[i%2]
				p := tri[i%3].AddScaled(tri[(i+1)%3].Sub(tri[i%3]), r.Float()*float64(i/6))
				hit, ok := g.Height(p.X, p.Z)
				require.True(t, ok && math.Abs(hit.Distance-p.Y) < 1e-9, "%d quads, at %v", g.n, p)
				for _, dir := range []geom.Vec3{{Y: -1}, {Y: 1}, r.Direction()} {
					back := r.Range(0, 500)
					ray := shape.Ray{Origin: p.AddScaled(dir, -back), Dir: dir, Far: back + 1e-6}
					if !g.Raycast(&ray, ray.Far, &hit) {
						t.Fatalf("%d quads: %v passed through %v", g.n, ray, p)
					}
				}
			}
		}
	})
}

// boxMeets reports whether a ray is within a box at some time from near to far.
func boxMeets(ray *shape.Ray, b geom.Box) bool {
	near, far := ray.Near, ray.Far
	for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		in, out := b.Min.Sub(ray.Origin).Dot(axis)/ray.Dir.Dot(axis), b.Max.Sub(ray.Origin).Dot(axis)/ray.Dir.Dot(axis)
		near, far = max(near, min(in, out)), min(far, max(in, out))
	}
	return near <= far
}

func TestAWalkVisitsOnceEveryQuadThatABoxMayTouch(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		wanted, visited := 0, 0
		for i := range 300 {
			ray, half := randomRay(r), r.Direction().Abs().Scale([]float64{0.01, 2, 30}[i%3])
			ray.Near = ray.Far * []float64{0, 0, 0.5, 1}[i%4]
			visits, far, stop := make([]int, g.n*g.n), ray.Far, r.Range(ray.Near, 2*ray.Far)
			g.Walk(ray.Origin, ray.Dir, half, ray.Near, &far, func(col, row int) {
				require.False(t, g.Quad(col, row).Hole)
				visits[row*g.n+col]++
				far = min(far, stop)
			})
			ray.Far = far
			for col, row := range solidQuads(g) {
				b, count := geom.EmptyBox(), visits[row*g.n+col]
				for _, tri := range g.Triangles(col, row) {
					b = b.Include(tri[0]).Include(tri[1]).Include(tri[2])
				}
				touched := boxMeets(&ray, geom.Box{Min: b.Min.Sub(half), Max: b.Max.Add(half)})
				if count > 1 || touched && count == 0 {
					t.Fatalf("%d quads: %d visits to %d, %d by %v along %v", g.n, count, col, row, half, ray)
				}
				if visited += count; touched {
					wanted++
				}
			}
		}
		require.Positive(t, wanted)
		require.Less(t, visited, 2*wanted, "the walk wastes visits")
	})
}

func TestATraceInStretchesFindsWhatTestingEachQuadDoes(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		// Both ends are near the ground, on either side of it, and often on the lines between tiles or on the rim.
		end := func() geom.Vec3 {
			along := func() float64 {
				return []float64{r.Range(0, groundSize), min(groundSize, float64(r.Intn(4)*tileQuads)*g.step)}[r.Intn(4)/3]
			}
			x, z := along(), along()
			under, _ := g.Height(x, z)
			return geom.V(x, under.Distance+r.Range(-2, 6)*[]float64{0.1, 1, 8}[r.Intn(3)], z)
		}
		hits, misses := 0, 0
		for range 400 {
			from := end()
			line := end().Sub(from)
			ray := shape.Ray{Origin: from, Dir: line.Unit(), Far: line.Len()}
			var want, whole, got TerrainHit
			slow := Trace{far: ray.Far, limit: ray.Far}
			g.aim(&slow.ray, &ray)
			met := g.rayQuads(&slow, &ray, &want)
			require.Equal(t, met, g.Raycast(&ray, ray.Far, &whole), "%d quads, %v", g.n, ray)

			var trace Trace
			found := g.Begin(&trace, &ray, ray.Far, &got)
			for time := 0.0; !found && trace.MayHitBy(ray.Far); time += r.Range(0, 30) {
				found = g.Continue(&trace, &ray, time, &got)
				require.False(t, met && !found && want.Distance <= time, "%d quads, %v", g.n, ray)
			}
			require.Equal(t, met, found)
			require.Equal(t, whole, got)
			require.InDelta(t, want.Distance, got.Distance, 1e-9)
			hits, misses = hits+bit(met), misses+bit(!met)
		}
		require.Greater(t, min(hits, misses), 20)
	})
}

func TestTheSkimAgreesWithItsTwin(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		doubts := 0
		for i := range 1000 {
			place := func() geom.Vec3 {
				p := r.In(geom.Box{Min: geom.V(0, float64(g.low), 0), Max: geom.V(float64(g.n), float64(g.high)+20, float64(g.n))})
				return []geom.Vec3{p, p, geom.V(math.Round(p.X), p.Y, p.Z), geom.V(math.Round(p.X), p.Y, math.Round(p.Z))}[i%4]
			}
			from, length := place(), r.Range(1, 200)
			at, rate := from.Narrow(), place().Sub(from).Scale(1/length).Narrow()
			if still := float32(r.Range(-1, 1)) * []float32{0, 1e-41}[r.Intn(2)]; i%5 == 0 { // a zero of either sign, or a denormal
				rate = []geom.Vec3f{{X: still, Y: rate.Y, Z: rate.Z}, {X: rate.X, Y: still, Z: still}, {X: still, Y: rate.Y, Z: -still}}[r.Intn(3)]
			}
			fast := skimmer{u: at.X, v: at.Z, y: at.Y, du: rate.X, dv: rate.Z, dy: rate.Y, length: float32(length), well: 0.01}
			slow := fast
			skimSIMD(&fast, &g.heights[0], unsafe.SliceData(g.quads), g.n)
			slow.skim(g)
			require.Equal(t, slow, fast)
			doubts += bit(fast.doubt <= fast.length)
		}
		require.InDelta(t, 500, doubts, 450)
	})
}

func TestRaysAlongEdgesAndThroughCornersMissNoQuad(t *testing.T) {
	forEachGround(func(g *Heightfield, r *rng.Rand) {
		// Ends lie on the grid's lines, within the slack of them, or anywhere.
		coordinate := func(near int) float64 {
			return float64(max(0, min(g.n, near+r.Intn(7)-3)))*g.step + []float64{0, shape.Slack, g.step}[r.Intn(3)]*r.Range(-1, 1)
		}
		for range 300 {
			col, row := r.Intn(g.n), r.Intn(g.n)
			from := geom.V(coordinate(col), r.Range(float64(g.low), float64(g.high)+1), coordinate(row))
			line := geom.V(coordinate(col), r.Range(float64(g.low)-1, float64(g.high)), coordinate(row)).Sub(from)
			ray := shape.Ray{Origin: from, Dir: line.Unit(), Far: line.Len()}
			var got TerrainHit
			want := TerrainHit{Distance: ray.Far}
			found := false
			var aimed terrainRay
			g.aim(&aimed, &ray)
			for col, row := range solidQuads(g) {
				found = g.rayQuad(&aimed, col, row, want.Distance, &want) || found
			}
			require.Equal(t, found, g.Raycast(&ray, ray.Far, &got), "%d quads, %v", g.n, ray)
			if found {
				require.InDelta(t, want.Distance, got.Distance, 1e-3)
			}
		}
	})
}

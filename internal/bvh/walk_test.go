package bvh

import (
	"math"
	mathbits "math/bits"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
)

var room = geom.BoxAround(geom.V(50, 0, 50), geom.V(50, 10, 50))

func soup(r *rng.Rand, n int) ([]geom.Vec3f, [][3]uint32) {
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for i := range uint32(n) {
		p := r.In(room)
		for range 3 {
			vertices = append(vertices, p.AddScaled(r.Direction(), 6).Narrow())
		}
		triangles = append(triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	return vertices, triangles
}

func direction(r *rng.Rand) geom.Vec3 {
	if r.Intn(3) == 0 {
		// The other components are zeros of either sign, or denormal in single or double precision.
		rest := r.Direction().Scale([]float64{0, 0, 1e-41, 1e-310}[r.Intn(4)])
		return []geom.Vec3{{X: 1, Y: rest.Y, Z: rest.Z}, {X: rest.X, Y: -1, Z: rest.Z}, {X: rest.X, Y: rest.Y, Z: 1}, {X: -0.6, Y: rest.Y, Z: 0.8}}[r.Intn(4)]
	}
	return r.Direction()
}

func TestWalkYieldsEveryTouchedLeafOnce(t *testing.T) {
	r := rng.New(1)
	for _, n := range []int{1, 8, 9, 100, 3000} {
		boxes := make([]geom.Box, n)
		for i := range boxes {
			boxes[i] = geom.BoxAround(r.In(room), r.Direction().Abs().Scale(4))
		}
		nodes := Build(boxes)
		for range 100 {
			origin, dir, half := r.In(room), direction(&r), r.Direction().Abs()
			var w Walk
			w.Aim(origin, dir, half, 40)
			seen := make([]bool, n)
			for leaf := w.Next(nodes); leaf >= 0; leaf = w.Next(nodes) {
				require.False(t, seen[leaf])
				seen[leaf] = true
			}
			for step := range 41 {
				at := geom.BoxAround(origin.AddScaled(dir, float64(step)), half)
				for i, b := range boxes {
					if b.Overlaps(at) && !seen[i] {
						t.Fatalf("leaf %d of %d was missed", i, n)
					}
				}
			}
		}
	}
}

// firstHit is the time at which a line meets a triangle, or infinity.
func firstHit(origin, dir, a, b, c geom.Vec3) float64 {
	e, f, o := b.Sub(a), c.Sub(a), origin.Sub(a)
	det := e.Dot(dir.Cross(f))
	if u, v, t := o.Dot(dir.Cross(f))/det, dir.Dot(o.Cross(e))/det, f.Dot(o.Cross(e))/det; min(u, v, 1-u-v) > -1e-9 && t >= 0 {
		return t
	}
	return math.Inf(1)
}

func TestTheFirstTriangleIsKeptEvenAtACornerOrEdgeOn(t *testing.T) {
	r := rng.New(2)
	vertices, triangles := soup(&r, 500)
	nodes, packets := BuildMesh(vertices, triangles)
	hits := 0
	for _, tri := range triangles {
		a, b, c := vertices[tri[0]].Wide(), vertices[tri[1]].Wide(), vertices[tri[2]].Wide()
		for i, target := range []geom.Vec3{a, b, a.AddScaled(b.Sub(a), r.Float()), a.Add(b).Add(c).Scale(1.0 / 3), a.Add(b).Add(c).Scale(1.0 / 3)} {
			dir := direction(&r)
			if i == 4 {
				dir = b.Sub(a).Unit().AddScaled(dir, math.Pow(10, r.Range(-6, -1)))
			}
			origin, first, at := target.AddScaled(dir, -math.Pow(10, r.Range(-5, 1.9))), -1, 90.0
			for k, tri := range triangles {
				if t := firstHit(origin, dir, vertices[tri[0]].Wide(), vertices[tri[1]].Wide(), vertices[tri[2]].Wide()); t < at {
					first, at = k, t
				}
			}
			var w Walk
			w.AimRay(origin, dir, 0, 90)
			found := first < 0
			for !w.Ended() {
				for _, c := range w.Cross(nodes, packets, new(Crossings)) {
					for lane := range Width {
						if c.Lanes>>lane&1 != 0 && int(packets[c.Packet].Triangle[lane]) == first {
							require.LessOrEqual(t, float64(c.Earliest[lane]), at)
							found = true
							hits++
						}
					}
				}
			}
			require.True(t, found && (first < 0 || float32(at) <= w.Reach()), "triangle %d", first)
		}
	}
	require.Greater(t, hits, 2000)
}

func TestCrossingAgreesWithItsTwin(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(5)
	vertices, triangles := soup(&r, 2000)
	nodes, packets := BuildMesh(vertices, triangles)
	crossings := 0
	for range 3000 {
		var fast Walk
		var first, fastFound, slowFound Crossings
		origin, dir, slack := r.In(room), direction(&r), r.Range(0, 0.1)*float64(r.Intn(2))
		count, limit := first.Find(nodes, packets, origin, dir, slack, 80)
		fast.AimRay(origin, dir, slack, 80)
		resumable := fast
		require.Equal(t, resumable.Cross(nodes, packets, &fastFound), first[:count])
		require.Equal(t, resumable.limit, limit)
		slowCount, slowLimit := slowFound.find(nodes, packets, origin, dir, slack, 80)
		require.True(t, slowCount == count && slowLimit == limit)
		for slow := fast; !fast.Ended() || !slow.Ended(); {
			found := crossSIMD(&fast, &nodes[0], &packets[0], &fastFound)
			require.Equal(t, slow.cross(nodes, packets, &slowFound), found)
			require.Equal(t, slow.limit, fast.limit)
			for i := range found {
				want, got := slowFound[i], fastFound[i]
				for lane := range Width {
					if want.Lanes>>lane&1 == 0 {
						want.Earliest[lane] = got.Earliest[lane]
					}
				}
				require.Equal(t, want, got)
				crossings++
			}
		}
	}
	require.Greater(t, crossings, 2000)
}

func TestKernelsAgreeWithTheirTwins(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(3)
	nodes, packets := BuildMesh(soup(&r, 2000))
	pairs := [][2]func(*Walk) int{
		{func(w *Walk) int { return nextSIMD(w, &nodes[0]) }, func(w *Walk) int { return w.next(nodes) }},
		{func(w *Walk) int { return nextTouchedSIMD(w, &nodes[0], &packets[0]) }, func(w *Walk) int { return w.nextTouched(nodes, packets) }},
	}
	yielded := 0
	for i := range 3000 {
		var fast Walk
		fast.AimRay(r.In(room), direction(&r), r.Range(0, 0.1), 80)
		if i%5 == 0 {
			fast.AimBox(geom.BoxAround(r.In(room), geom.V(3, 3, 3)))
		}
		slow := fast
		for leaf := 0; leaf >= 0; yielded++ {
			leaf = pairs[i%2][0](&fast)
			require.Equal(t, pairs[i%2][1](&slow), leaf)
			if leaf >= 0 {
				require.Equal(t, slow.Entered(), fast.Entered())
				require.Equal(t, slow.lanes, fast.lanes)
			}
			limit := r.Range(20, 200)
			fast.Limit(limit)
			slow.Limit(limit)
		}
	}
	require.Greater(t, yielded, 10000)
}

// scatter returns some boxes of many sizes, a few of them far from the rest, about a place.
func scatter(r *rng.Rand, n int, place geom.Vec3) []geom.Box {
	boxes := make([]geom.Box, n)
	for i := range boxes {
		boxes[i] = geom.BoxAround(r.In(room).Add(place), r.Direction().Abs().Scale(math.Pow(10, r.Range(-2, 1))))
		if r.Intn(500) == 0 {
			boxes[i] = boxes[i].Shift(r.Direction().Scale(3000))
		}
	}
	return boxes
}

func TestATreeHoldsEachBoxCloselyAndWastesFewLanes(t *testing.T) {
	r := rng.New(6)
	for _, n := range []int{1, 7, 9, 64, 65, 100, 513, 2000} {
		for _, place := range []geom.Vec3{{}, {X: -1e4, Y: 1e7, Z: 3}} {
			boxes, all := scatter(&r, n, place), geom.EmptyBox()
			for _, b := range boxes {
				all = all.Union(b)
			}
			tree, placed := Build(boxes), 0
			step := all.Half().Scale(2.0 / 16000).Max(place.Abs().Scale(0x1p-21)).Add(geom.V(1e-4, 1e-4, 1e-4))
			Places(tree, func(leaf, place int32) {
				b, held := boxes[leaf], BoxAt(tree, place)
				require.True(t, held.Contains(b) && geom.Box{Min: b.Min.Sub(step), Max: b.Max.Add(step)}.Contains(held), "%v as %v", b, held)
				placed++
			})
			require.Equal(t, n, placed)
			require.LessOrEqual(t, len(tree), 5+n/6)
		}
	}
}

func TestTheWalkOnAGridAgreesWithItsTwin(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(7)
	yielded := 0
	for _, n := range []int{3, 100, 300, 1000} {
		boxes := scatter(&r, n, geom.Vec3{})
		tree := Build(boxes)
		g, nodes := open(tree)
		for i := range 1000 {
			// Most lines pass through the corner of a box, where the twin's sieve has the least room.
			var fast Walk
			dir, back := direction(&r), math.Pow(10, r.Range(-2, 4))
			half := r.Direction().Abs().Scale([]float64{0, 0, 0, 2}[i%4])
			fast.Aim(BoxAt(tree, Width+int32(r.Intn(3))).Min.Sub(half).AddScaled(dir, -back), dir, half, back*float64(1+r.Intn(2)))
			if i%3 == 0 {
				fast.Aim(r.In(room), dir, half, back)
			}
			if i%100 == 0 {
				fast.AimBox(geom.Box{}.Grow(1e9))
			}
			slow := fast
			for leaf := 0; leaf >= 0; yielded++ {
				leaf = fast.Next(tree)
				if want := slow.nextOnGrid(nodes, g); want != leaf || leaf >= 0 && slow.Entered() != fast.Entered() {
					t.Fatalf("walk %d of %d boxes: leaf %d, and its twin has %d", i, n, leaf, want)
				}
				limit := back * r.Range(0.8, 9)
				fast.Limit(limit)
				slow.Limit(limit)
			}
		}
	}
	require.Greater(t, yielded, 15000)
}

func TestAimsAgreeWithTheirTwins(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(4)
	for i := range 2000 {
		origin, dir, half, limit := r.In(room), direction(&r).Scale(r.Range(-3, 3)), r.Direction().Abs(), r.Range(0, 500)
		var fast, slow Walk
		if i%2 == 0 {
			aimSIMD(&fast, origin, dir, half, limit)
			slow.aim(origin, dir, half, limit)
		} else {
			aimRaySIMD(&fast, origin, dir, half.X, limit)
			slow.aimRay(origin, dir, half.X, limit)
		}
		fast.near[3], fast.far[3], fast.inverse[3], fast.plane[3], fast.origin[3], fast.shear[3] = 0, 0, 0, 0, 0, 0
		require.Equal(t, slow, fast)
	}
}

func TestLopsidedInputStaysWithinTheStack(t *testing.T) {
	const n = 20000
	for _, place := range []func(int) float64{
		func(int) float64 { return 1 },
		func(i int) float64 { return math.Pow(1.003, float64(i-n)) * 1e6 },
	} {
		boxes := make([]geom.Box, n)
		for i := range boxes {
			boxes[i].Max = geom.V(1, 1, 1).Scale(place(i))
		}
		nodes := Build(boxes)
		var depth func(int32) int
		depth = func(i int32) (d int) {
			for _, child := range nodes[1+i].child {
				if child > 0 {
					d = max(d, depth(child))
				}
			}
			return d + 1
		}
		require.LessOrEqual(t, depth(0), maxDepth)
		var w Walk
		w.AimBox(geom.Box{})
		count := 0
		for w.Next(nodes) >= 0 {
			count++
		}
		require.Equal(t, n, count)
	}
}

func TestAMeshThatNoPlaneCutsIsHalved(t *testing.T) {
	const n = 1000
	triangles := make([][3]uint32, n)
	for i := range triangles {
		triangles[i] = [3]uint32{0, 1, 2}
	}
	nodes, packets := BuildMesh([]geom.Vec3f{{}, {X: 1}, {Z: 1}}, triangles)
	require.Less(t, len(nodes), n/Width)
	var w Walk
	w.AimBox(geom.Box{})
	count := 0
	for p, lanes := w.NextTouched(nodes, packets); p != nil; p, lanes = w.NextTouched(nodes, packets) {
		count += mathbits.OnesCount32(lanes)
	}
	require.Equal(t, n, count)
}

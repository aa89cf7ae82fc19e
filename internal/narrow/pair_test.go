package narrow

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
)

// dealPair makes p two shapes that FindPair takes, at a separation. It returns them as GJK takes them, and GJK's answer.
func dealPair(r *rng.Rand, p *Pair, separation float64) (a, b Convex, c Contact) {
	if p.A, p.B = randomShape(r, 2+r.Intn(2)*r.Intn(3)), randomShape(r, 2+r.Intn(2)*r.Intn(3)); r.Intn(5) == 0 {
		p.A, p.B = randomShape(r, r.Intn(4)), randomShape(r, r.Intn(2))
		if r.Intn(4) == 0 {
			p.A, p.B = p.B, p.A
		}
	}
	frame := shape.Frame{Rot: r.Rotation().Matrix(), Scale: one, Pos: r.Direction().Scale(5)}
	if r.Intn(3) == 0 { // as things lie in a stack
		frame.Rot = geom.AxisAngle(r.Direction(), float64(r.Intn(2))*0.003).Mul(geom.AxisAngle(up, float64(r.Intn(3)))).Matrix()
		frame.Pos = frame.Pos.Scale(0.1).AddScaled(up, 5)
	}
	a.Set(p.A, &shape.Frame{Rot: identity, Scale: one})
	b.Set(p.B, &frame)
	Closest(&b, &a, 100, &c)
	frame.Pos = frame.Pos.AddScaled(c.Normal, separation-c.Distance)
	b.Set(p.B, &frame)
	p.Rot, p.Pos, p.Hint, p.Nearest = frame.Rot, frame.Pos, c.Normal, Nearest{}
	Closest(&b, &a, 100, &c)
	return a, b, c
}

func deepestOf(m *Manifold) float64 {
	deepest := math.MaxFloat64
	for _, point := range m.Points[:m.Count] {
		deepest = min(deepest, point.Separation)
	}
	return deepest
}

func TestAPairThatTouchesGetsAManifoldOnBothThatWouldPartThem(t *testing.T) {
	r, declined := rng.New(1), 0
	var f Finder
	var p Pair
	for try := range tries {
		a, b, c := dealPair(&r, &p, r.Range(-0.008, 0.004)*float64(r.Intn(4))/3)
		if p.Hint = p.Hint.AddScaled(r.Direction(), 0.1); c.Distance > 0 && try%2 == 0 {
			p.Hint = geom.Vec3{}
		}
		if rot := p.Rot; try%3 == 0 { // it remembers another pose
			turn := geom.AxisAngle(r.Direction(), r.Range(0, 0.5)).Matrix()
			p.Rot = turn.Mul(&rot)
			f.FindPair(&p, r.Direction(), 0.02)
			p.Rot = rot
		}
		clear, ok := f.FindPair(&p, geom.Vec3{}, 0.02)
		if !ok {
			declined++
			continue
		}
		require.Less(t, clear, c.Distance+1e-4, "try %d", try)
		require.Len(t, f.Manifolds, 1, "try %d", try)
		m := &f.Manifolds[0]
		require.InDelta(t, 1, m.Normal.Len(), 1e-9)
		off := 2e-3
		if m.Count == 2 {
			off = 0.1 // edges within 4° of parallel are held at both ends
		}
		for _, point := range m.Points[:m.Count] {
			require.Less(t, distance(point.OnBody, &b), 1e-3, "try %d", try)
			require.Less(t, distance(point.OnFeature, &a), off, "try %d", try)
		}
		require.InDelta(t, c.Distance, deepestOf(m), 0.01, "try %d", try)
		require.Less(t, deepestOf(m), c.Distance+0.0011, "try %d", try)
		b.Translate(m.Normal.Scale(-deepestOf(m)))
		Closest(&b, &a, 1, &c)
		require.Greater(t, c.Distance, -0.002, "try %d", try)
	}
	assert.Less(t, declined, tries/10)
}

func TestAPairBlocksAPathOnlyIfItReallyHits(t *testing.T) {
	r, hits := rng.New(2), 0
	var f Finder
	var p Pair
	for try := range tries {
		a, b, c := dealPair(&r, &p, r.Range(0.03, 0.5))
		travel := r.Direction().Sub(c.Normal).Scale(r.Range(0.1, 2))
		p.Hint = geom.Vec3{}
		clear, ok := f.FindPair(&p, travel, 0.02)
		if !ok {
			continue
		}
		require.Less(t, clear, c.Distance+1e-4, "try %d", try)
		blocked := len(f.Manifolds) > 0 && deepestOf(&f.Manifolds[0])+f.Manifolds[0].Normal.Dot(travel) < 0
		if Sweep(&b, &a, travel.Unit(), travel.Len()-0.02, &c) && c.Normal.Dot(travel.Unit()) < -0.5 {
			hits++
			require.True(t, blocked, "try %d", try)
		}
		least := math.MaxFloat64
		for step := 0; blocked && step <= 200 && least > 0.02; step++ {
			Closest(&b, &a, 100, &c)
			least = min(least, c.Distance)
			b.Translate(travel.Scale(0.005))
		}
		require.True(t, !blocked || least < 0.06, "try %d: it passes %g m away", try, least)
	}
	assert.Greater(t, hits, tries/5)
}

func TestTwoBoxesGetTheSameManifoldAsAPairAndAsAFeature(t *testing.T) {
	r := rng.New(3)
	var f, general Finder
	var p Pair
	var body Collider
	for try := range tries {
		dealPair(&r, &p, r.Range(-0.1, 0.03))
		if _, ok := f.FindPair(&p, geom.Vec3{}, 0.02); !ok || p.A.Kind() != shape.KindBox || p.B.Kind() != shape.KindBox {
			continue
		}
		general.Reset()
		general.Add(0, 0).Set(p.A, &identity, geom.Vec3{})
		body.Set(p.B, &p.Rot, p.Pos)
		if general.Find(&body, geom.Vec3{}, 0.02); len(general.Manifolds) > 0 && deepestOf(&general.Manifolds[0]) < 0 {
			require.Len(t, f.Manifolds, 1, "try %d", try)
			want, got := &general.Manifolds[0], &f.Manifolds[0]
			require.InDelta(t, 1, want.Normal.Dot(got.Normal), 1e-5, "try %d", try)
			require.InDelta(t, deepestOf(want), deepestOf(got), 1e-3, "try %d", try)
			require.Equal(t, want.Count, got.Count, "try %d", try)
		}
	}
}

func TestBoxesGiveTheSameBitsTogetherAsAloneAndWithoutTheAssembly(t *testing.T) {
	defer func(was bool) { kernel.SIMD = was }(kernel.SIMD)
	r, assembly, touching := rng.New(4), kernel.SIMD, 0
	var f Finder
	var p Pair
	for range tries / 10 {
		var tests []Boxes
		for count := 1 + r.Intn(11); len(tests) < count; {
			if dealPair(&r, &p, r.Range(-0.05, 0.1)); p.A.Kind() == shape.KindBox && p.B.Kind() == shape.KindBox {
				tests = append(tests, Boxes{Rot: p.Rot, HalfA: p.A.Half(), HalfB: p.B.Half(), Pos: p.Pos, Travel: r.Direction().Scale(r.Range(0, 0.2)), Margin: 0.02})
			}
		}
		alone := slices.Clone(tests)
		kernel.SIMD = assembly
		f.FindBoxes(tests)
		kernel.SIMD = false
		for k := range alone {
			f.FindBoxes(alone[k : k+1])
			want, got := &alone[k], &tests[k]
			count := want.Manifold.Count
			require.Equal(t, fmt.Sprint(want.Found, want.Clear, count), fmt.Sprint(got.Found, got.Clear, got.Manifold.Count))
			if count > 0 {
				touching++
				require.Equal(t, fmt.Sprint(want.Manifold.Normal, want.Manifold.Points[:count]), fmt.Sprint(got.Manifold.Normal, got.Manifold.Points[:count]))
			}
		}
	}
	assert.Greater(t, touching, tries/10)
}

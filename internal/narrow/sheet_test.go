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

// hills is a body over a sheet of triangles, which it also holds as GJK takes them.
type hills struct {
	Finder
	ground []Convex
	form   *shape.Shape
	frame  shape.Frame
}

// lay makes a sheet of n × n quads about the origin, whose triangles wind either way.
func (h *hills) lay(r *rng.Rand, n int, pitch float64, height func(x, z float64) float64) {
	h.Reset()
	h.ground = h.ground[:0]
	corners := make([]geom.Vec3, (n+1)*(n+1))
	for k := range corners {
		x, z := (float64(k%(n+1))-float64(n)/2)*pitch, (float64(k/(n+1))-float64(n)/2)*pitch
		corners[k] = geom.V(x, height(x, z), z)
	}
	for k := range n * n {
		at := k + k/n
		a, b, c, d := corners[at], corners[at+1], corners[at+n+2], corners[at+n+1]
		if r.Intn(2) == 0 {
			a, b, c, d = b, c, d, a
		}
		for _, third := range []geom.Vec3{b, d} {
			h.AddTriangle(0, k, false, &[3]geom.Vec3{a, c, third})
			h.ground = append(h.ground, Convex{})
			h.ground[len(h.ground)-1].SetTriangle(a, c, third)
		}
	}
}

// shuffle lays rolling ground, and puts a body at a height over it.
func (h *hills) shuffle(r *rng.Rand, above float64) {
	pitch := r.Range(0.5, 2)
	rough := pitch * r.Range(0, 0.15)
	h.lay(r, 6, pitch, func(_, _ float64) float64 { return r.Range(-rough, rough) })
	h.form = randomShape(r, r.Intn(4))
	h.frame = shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(r.Range(-0.5, 0.5), 5, r.Range(-0.5, 0.5))}
	if r.Intn(2) == 0 { // nearly flat, so that edges and faces touch as often as corners
		h.frame.Rot = geom.AxisAngle(r.Direction(), r.Range(0, 0.1)).Mul(geom.AxisAngle(up, r.Range(0, 6))).Matrix()
	}
	h.frame.Pos.Y -= h.free(up.Neg(), 10) - above
}

func (h *hills) model(shift geom.Vec3) *Convex {
	var c Convex
	c.Set(h.form, &h.frame)
	c.Translate(shift)
	return &c
}

// free returns how far the body can really go.
func (h *hills) free(dir geom.Vec3, limit float64) float64 {
	var c Contact
	for i, model := 0, h.model(geom.Vec3{}); i < len(h.ground); i++ {
		if Sweep(model, &h.ground[i], dir, limit, &c) {
			limit = c.Distance
		}
	}
	return limit
}

// separation returns the true one after a shift, up to 0.1.
func (h *hills) separation(shift geom.Vec3) float64 {
	var c Contact
	least := 0.1
	for i, model := 0, h.model(shift); i < len(h.ground); i++ {
		if Closest(model, &h.ground[i], least, &c) {
			least = c.Distance
		}
	}
	return least
}

// find returns how much of a travel the manifolds allow, the least separation among them, and what Find returned.
func (h *hills) find(travel geom.Vec3) (share, least, clear float64) {
	var body Collider
	body.Set(h.form, &h.frame.Rot, h.frame.Pos)
	share, least, clear = 1, math.MaxFloat64, h.Find(&body, travel, 0.02)
	for _, m := range h.Manifolds {
		for _, p := range m.Points[:m.Count] {
			if least = min(least, p.Separation); m.Normal.Dot(travel) < -1e-9 {
				share = min(share, max(0, p.Separation)/-m.Normal.Dot(travel))
			}
		}
	}
	return share, least, clear
}

func (h *hills) generalCount() (n int) {
	for _, t := range h.facets {
		n += bit(t.general)
	}
	return n
}

func TestABodyOnRollingGroundIsHeldAtItsTrueDepth(t *testing.T) {
	r, direct := rng.New(6), 0
	var h hills
	for try := range tries / 3 {
		h.shuffle(&r, r.Range(-0.008, 0.012))
		want := h.separation(geom.Vec3{})
		_, least, clear := h.find(geom.Vec3{})
		assert.InDelta(t, want, least, 0.0015, "try %d", try)
		assert.Less(t, clear, want+0.0015, "try %d", try)
		direct += bit(h.generalCount() == 0)
	}
	assert.Greater(t, direct, tries/4, "most need no general path")
}

func TestAPathOverRollingGroundIsBlockedJustWhereItHits(t *testing.T) {
	t.Parallel()
	r, hits := rng.New(7), 0
	var h hills
	for try := range tries {
		h.shuffle(&r, r.Range(0.01, 0.3))
		dir, length := r.Direction().Mul(geom.V(1, r.Range(0, 1), 1)).Unit(), r.Range(0.05, 1.5)
		dir.Y = -math.Abs(dir.Y)
		share, _, _ := h.find(dir.Scale(length))
		free := h.free(dir, length)
		hits += bit(free < length)
		if share*length > free {
			assert.Greater(t, h.separation(dir.Scale(share*length)), -0.005, "try %d goes in", try)
		} else if free == length && share < 1 {
			least := math.MaxFloat64
			for k := range 101 {
				least = min(least, h.separation(dir.Scale(length*float64(k)/100)))
			}
			assert.Less(t, least, 0.02, "try %d is stopped by nothing", try)
		}
	}
	assert.InDelta(t, tries/2, hits, tries/3)
}

func TestABodyThatDivesPastTheRimOfADeckIsNotHeldFromUnderIt(t *testing.T) {
	r := rng.New(8)
	var h hills
	h.lay(&r, 8, 0.25, func(_, _ float64) float64 { return 0 })
	for _, h.form = range []*shape.Shape{shape.Sphere(0.05), shape.Box(geom.V(0.05, 0.05, 0.05))} {
		h.frame = shape.Frame{Rot: r.Rotation().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(-1.8, 0.2, 0.1)}
		h.find(geom.V(2, -1, 0))
		assert.Empty(t, h.Manifolds, h.form.Kind())
	}
}

func TestABodyThatLandsBeforeASlopeIsAlsoHeldByThat(t *testing.T) {
	r := rng.New(9)
	var h hills
	h.lay(&r, 8, 0.5, func(x, _ float64) float64 { return max(0, 0.4*x) })
	h.form, h.frame = shape.Sphere(0.02), shape.Frame{Rot: geom.Identity().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(-1, 0.1, 0.1)}
	h.find(geom.V(1.8, -0.5, 0))
	require.Len(t, h.Manifolds, 2)
	assert.InDelta(t, -0.4, h.Manifolds[1].Normal.X/h.Manifolds[1].Normal.Y, 1e-9)
}

// A tilted plane is flat only to the precision of its corners, so half of its edges are ridges.
func TestRoundingInATiltedMeshMakesNoBumps(t *testing.T) {
	r := rng.New(10)
	var h hills
	normal := geom.V(-0.3, 1, -0.1).Unit()
	h.lay(&r, 16, 0.3, func(x, z float64) float64 { return float64(float32(100+0.3*x+0.1*z)) - 100 })
	for try := range 200 {
		h.form = shape.Box(r.In(geom.Box{Min: geom.V(0.1, 0.1, 0.1), Max: geom.V(0.8, 0.8, 0.8)}))
		along := normal.Cross(r.Direction()).Unit()
		h.frame = shape.Frame{Rot: geom.Mat3{X: along, Y: normal, Z: along.Cross(normal)}, Scale: geom.V(1, 1, 1)}
		h.frame.Pos = normal.Scale(h.form.Half().Y - r.Range(0, 0.001))
		h.find(normal.Cross(r.Direction()).Unit().Scale(r.Range(0, 0.8)).AddScaled(normal, -0.002))
		require.Len(t, h.Manifolds, 1, "try %d", try)
		require.Equal(t, 4, h.Manifolds[0].Count, "try %d", try)
		require.Less(t, h.Manifolds[0].Normal.Sub(normal).Len(), 3e-4, "try %d", try)
	}
}

func TestARodThatIsStuckThroughAPlateIsHeldThoughItsEndsAreOverNothing(t *testing.T) {
	r := rng.New(11)
	var h hills
	h.lay(&r, 3, 0.4, func(_, _ float64) float64 { return 0 })
	for _, h.form = range []*shape.Shape{shape.Capsule(0.02, 2), shape.Box(geom.V(0.02, 2, 0.02))} {
		h.frame = shape.Frame{Rot: geom.AxisAngle(geom.V(0, 0, 1), 1.2).Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(0.05, 0.01, 0.1)}
		_, _, clear := h.find(geom.Vec3{})
		assert.Less(t, clear, -0.02, h.form.Kind())
	}
}

func TestACornerBesideACreaseIsHeldByBothItsFaces(t *testing.T) {
	r := rng.New(12)
	var h hills
	h.lay(&r, 2, 2, func(x, _ float64) float64 { return 0.2 * math.Abs(x) })
	h.form = shape.Hull([]geom.Vec3f{{}, {X: 0.3, Y: 1}, {X: -0.3, Y: 1}, {Y: 1, Z: 0.3}})
	for _, at := range []geom.Vec3{{X: 0.004, Y: 0.0008}, {X: -0.004, Y: 0.0008}, {Y: -0.015}} {
		h.frame = shape.Frame{Rot: geom.Identity().Matrix(), Scale: geom.V(1, 1, 1), Pos: at.Add(geom.V(0, 0, 0.7))}
		h.find(geom.Vec3{})
		require.Len(t, h.Manifolds, 2, at)
		assert.InDelta(t, 0, h.Manifolds[0].Normal.X+h.Manifolds[1].Normal.X, 1e-9)
	}
}

func TestABoxHasAContactWithAFlushPlateThatNoneOfItsCornersIsOn(t *testing.T) {
	r := rng.New(13)
	var h hills
	h.lay(&r, 3, 1, func(_, _ float64) float64 { return 0 })
	h.Features[8].Group, h.Features[9].Group = 1, 1
	h.form, h.frame = shape.Box(geom.V(1, 1, 1)), shape.Frame{Rot: geom.Identity().Matrix(), Scale: geom.V(1, 1, 1), Pos: geom.V(0, 1, 0)}
	h.find(geom.Vec3{})
	require.Len(t, h.Manifolds, 2)
	assert.NotEqual(t, h.Features[h.Manifolds[0].Feature].Group, h.Features[h.Manifolds[1].Feature].Group)
}

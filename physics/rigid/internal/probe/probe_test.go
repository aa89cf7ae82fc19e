package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

var wall = fixture.Box(geom.V(51, 0, 40), geom.V(51.01, 20, 60))

func gather(w *bodytest.World, i int32, kinds collision.Kind) *Probe {
	p := &New(w.Table)[0]
	box := geom.Box{}.Grow(4)
	p.Gather(i, kinds, w.Pose(i).Centre, &box)
	p.LoadGathered()
	return p
}

func TestASlideKeepsItsDistanceAndGoesWholeIfNothingIsInTheWay(t *testing.T) {
	const keep = 0.1
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0, wall)
	p := gather(w, w.Ball(geom.V(50, 1, 50)), collision.Fixed)
	for range 500 {
		motion := r.Direction().Scale(r.Range(0, 3))
		done := p.Slide(motion, keep)
		require.Less(t, max(done.X, -done.Y), 1-keep/2, "the wall and the ground are 1 m away")
		if max(motion.X, -motion.Y) < 1-2*keep {
			require.Equal(t, motion, done)
		}
	}
}

func TestTheHashCoversWhatIsNearAndNothingElse(t *testing.T) {
	hash := func(kinds collision.Kind, height float64, statics ...landblock.Static) uint64 {
		w := bodytest.New(t)
		w.Ground(height, statics...)
		return gather(w, w.Ball(geom.V(50, 1, 50)), kinds).HashAll()
	}
	moved, rough, far := wall, wall, fixture.Box(geom.V(90, 0, 90), geom.V(91, 1, 91))
	moved.Position.X, rough.Friction = moved.Position.X+0.001, 0.9
	want := hash(collision.Fixed, 0, wall)
	assert.Equal(t, want, hash(collision.Fixed, 0, wall, far))
	assert.NotEqual(t, want, hash(collision.Fixed, 0, moved))
	assert.NotEqual(t, want, hash(collision.Fixed, 0, rough))
	assert.NotEqual(t, want, hash(collision.Fixed, 0.001, wall))
	assert.Equal(t, hash(collision.Fixed, 0), hash(collision.Terrain, 0, wall))
}

func TestAPatchGivesTheBitsOfASearchAndEndsWithACommit(t *testing.T) {
	w, r, empty, filled := bodytest.New(t), rng.New(1), 0, 0
	var points []geom.Vec3f
	var faces [][3]uint32
	for k := range uint32(300) {
		at := r.In(geom.Box{}.Grow(5))
		points = append(points, at.Narrow(), at.Add(r.Direction()).Narrow(), at.Add(r.Direction()).Narrow())
		faces = append(faces, [3]uint32{3 * k, 3*k + 1, 3*k + 2})
	}
	scatter := landblock.Static{Key: 7, Shape: shape.Mesh(points, faces), Position: geom.V(64, 3, 4), Rotation: geom.AxisAngle(geom.V(1, 2, 3), 1)}
	w.Ground(0, fixture.Box(geom.V(54, 0, 4), geom.V(56, 5, 6)), scatter)
	probes, i := New(w.Table), w.Ball(geom.V(50, 50, 50))
	p, searcher := &probes[0], w.Ball(geom.V(50, 50, 50))
	for range 3000 {
		at := w.Pose(i).Centre.AddScaled(r.Direction(), 0.1)
		if r.Intn(20) == 0 {
			at = r.In(geom.Box{Min: geom.V(50, 0, -1), Max: geom.V(70, 8, 10)})
		}
		w.Put(i, at)
		RenewPatches(probes)
		patch, region := p.Cover(i), w.Pose(i).Swept.Grow(body.Margin/2)
		if patch == nil {
			continue
		}
		require.True(t, w.World.Search.Known(region, collision.Fixed))
		kinds := []collision.Kind{collision.Fixed, collision.Terrain}[r.Intn(2)]
		box := region.Shift(at.Neg())
		p.Gather(searcher, kinds, at, &box)
		want := append([]collision.Triangle{}, p.Gathered.Triangles...)
		require.Empty(t, p.Gathered.Shapes)
		p.Gather(i, kinds, at, &box)
		require.Equal(t, want, append([]collision.Triangle{}, p.Gathered.Triangles...))
		empty, filled = empty+1-min(1, len(patch.Triangles)), filled+min(1, len(want))
	}
	assert.Greater(t, min(empty, filled), 100)

	w.Put(i, geom.V(50, 50, 50))
	w.Patches.Of[i].Wait = 0
	require.NotNil(t, p.Cover(i))
	require.True(t, w.IsClear(i, &w.Pose(i).Swept))
	w.Ground(50)
	assert.False(t, w.IsClear(i, &w.Pose(i).Swept))
}

func TestPatchesOutlastAPassOverAFewOfTheAwakeBodies(t *testing.T) {
	const count = 200
	w := bodytest.New(t)
	for range count {
		w.Ball(geom.V(50, 50, 50))
	}
	probes := New(w.Table)
	RenewPatches(probes)
	era := w.Patches.Era
	w.Moving, probes[0].used = []int32{0}, count*mostTriangles
	RenewPatches(probes)
	assert.Equal(t, era, w.Patches.Era)
	probes[0].used *= 2
	RenewPatches(probes)
	assert.NotEqual(t, era, w.Patches.Era)
}

func TestATriangleOverlapsABoxWhenNoDistancePartsThem(t *testing.T) {
	r, hits := rng.New(1), 0
	for range 5000 {
		corners := [3]vec{r.In(geom.Box{}.Grow(3)), r.In(geom.Box{}.Grow(3)), r.In(geom.Box{}.Grow(3))}
		centre, half := r.Direction(), r.Direction().Abs()
		var c narrow.Contact
		box := narrow.BoxConvex(geom.BoxAround(centre, half))
		want := narrow.ClosestTriangle(&box, &corners, 0, &c)
		require.Equal(t, want, crosses(&corners, centre, half))
		if want {
			hits++
		}
	}
	assert.Greater(t, hits, 500)
}

package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

var wall = fixture.Box(geom.V(51, 0, 40), geom.V(51.01, 20, 60))

func gather(w *bodytest.World, i int32, kinds collision.Kind) *Probe {
	p := &New(w.Table)[0]
	p.Gather(i, kinds, w.Pose(i).Centre, geom.Box{}.Grow(4))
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

func TestAClearanceHoldsNothingStaticOrUnknownAndEndsWithACommit(t *testing.T) {
	w, r, clear := bodytest.New(t), rng.New(1), 0
	w.Ground(0, fixture.Box(geom.V(4, 0, 4), geom.V(6, 5, 6)))
	p, i := &New(w.Table)[0], w.Ball(geom.V(50, 50, 50))
	for range 3000 {
		at := w.Pose(i).Centre.AddScaled(r.Direction(), 0.2)
		if r.Intn(20) == 0 {
			at = r.In(geom.Box{Min: geom.V(-1, 0, -1), Max: geom.V(10, 8, 10)})
		}
		w.Put(i, at)
		if region := w.Pose(i).Swept.Grow(body.Margin / 2); p.InClear(i) {
			clear++
			require.True(t, w.World.Search.Known(region, collision.Fixed))
			require.False(t, p.Any(i, collision.Fixed, at, region.Shift(at.Neg())))
		}
	}
	assert.Greater(t, clear, 500)

	w.Put(i, geom.V(50, 50, 50))
	w.Clearances[i].Wait = 0
	require.True(t, p.InClear(i))
	w.Ground(50)
	assert.False(t, p.InClear(i))
}

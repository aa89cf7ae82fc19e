package ccd

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// resolve moves the bodies of a world by some shifts that nothing foresaw, in one tick, and has a resolver correct them.
func resolve(w *bodytest.World, shifts map[int32]vec) {
	pairs := broadphase.New(w.Table, joint.NewStore(w.Table))
	s := NewResolver(w.Table, pairs, probe.New(w.Table), nil)
	pairs.Fit()
	s.Fit()
	for _, i := range w.Moving {
		pairs.CheckBox(i)
		pairs.Queue(i)
	}
	pairs.Find()
	w.World.Tick++
	for _, i := range w.Moving {
		w.Put(i, w.Pose(i).Centre.Add(shifts[i]))
		s.Strayed(0, i, shifts[i].Len())
	}
	s.Resolve(nil, new(index.Set))
}

func TestFreeBodiesShareAPushByTheirMassesAndSlideOn(t *testing.T) {
	for _, half := range []float64{1, 10} {
		w := bodytest.New(t)
		w.Ground(0)
		at := geom.V(50, 50, 50)
		ball, sheet := w.Ball(at), w.Add(physics.CommonDef{Shape: shape.Box(geom.V(0.01, half, half)), Position: at.Add(geom.V(1, 0, 0))})
		resolve(w, map[int32]vec{ball: geom.V(3, 0.5, 0)})
		ofBall, ofSheet := w.Pose(ball).Centre.Sub(at), w.Pose(sheet).Centre.Sub(at)
		assert.InDelta(t, 0.51, ofSheet.X-ofBall.X, 0.005)
		assert.InDelta(t, 0, (ofBall.X-3)/w.At(ball).InvMass+(ofSheet.X-1)/w.At(sheet).InvMass, 1e-9)
		assert.InDelta(t, 0.5, ofBall.Y, 1e-6)
	}
}

func TestARowThatIsDrivenIntoAWallKeepsItsOrder(t *testing.T) {
	for _, count := range []int{2, 8, 60} {
		w := bodytest.New(t)
		w.Ground(0, fixture.Box(geom.V(150, 0, 0), geom.V(150.01, 100, 100)))
		for k := range count {
			w.Ball(geom.V(149.4-1.1*float64(k), 50, 50))
		}
		resolve(w, map[int32]vec{w.Moving[count-1]: geom.V(1.1*float64(count)-0.7, 0, 0)})
		limit := 150.5
		for _, i := range w.Moving {
			require.Less(t, w.Pose(i).Centre.X, limit-0.7, "body %d of %d", i, count)
			limit = w.Pose(i).Centre.X
		}
	}
}

func TestAPlaneExcusesOnlyBodiesThatTheFullTestDoes(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	for _, form := range []*shape.Shape{shape.Sphere(0.3), shape.Box(geom.V(0.2, 0.3, 0.5)), shape.Capsule(0.2, 0.4), shape.Cylinder(0.3, 0.2), shape.Box(geom.V(0.5, 0.02, 0.5))} {
		w.Add(physics.CommonDef{Shape: form})
		w.Add(physics.CommonDef{Parts: []physics.Part{{Shape: form, Position: geom.V(1, 2, 0), Rotation: r.Rotation()}}})
	}
	s, excused := NewResolver(w.Table, nil, probe.New(w.Table), nil), 0
	random := func(i int32) path {
		p := path{body: i, from: place{r.In(geom.Box{}.Grow(0.6)), r.Rotation()}}
		p.to = place{p.from.centre.AddScaled(r.Direction(), r.Range(0, 0.6)), geom.AxisAngle(r.Direction(), r.Range(0, 1)).Mul(p.from.rot)}
		s.findTurn(&p)
		return p
	}
	for range 20_000 {
		a, b := random(w.Moving[r.Intn(len(w.Moving))]), random(w.Moving[r.Intn(len(w.Moving))])
		if s.stayApart(&a, &b) {
			excused++
			require.Zero(t, s.testers[0].fault(&a, &b, w.MaxOverlap(a.body, b.body)+1e-3), "%+v %+v", a, b)
		}
	}
	assert.Greater(t, excused, 2000)
}

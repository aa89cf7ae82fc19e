package contact

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

// trueSeparation tries every piece of one body against every piece of the other, once they have spun for a step.
func trueSeparation(w *bodytest.World, i, j int32) float64 {
	placed := func(i int32, k int) (c narrow.Convex) {
		o := w.World.Owners.At(i)
		axes := geom.RotationVector(w.World.Bodies[i].Spin.Scale(dt)).Mul(o.Rot).Matrix()
		frame := o.Pieces[k].Placed(&axes, w.Pose(i).Centre.Sub(axes.Apply(w.World.Bodies[i].Centre)))
		c.Set(o.Pieces[k].Shape, &frame)
		return c
	}
	least := math.MaxFloat64
	for k := range w.World.Owners.At(i).Pieces {
		for n := range w.World.Owners.At(j).Pieces {
			var c narrow.Contact
			if a, b := placed(i, k), placed(j, n); narrow.Closest(&a, &b, least, &c) {
				least = c.Distance
			}
		}
	}
	return least
}

// keptSeparation returns the least separation among the contacts of a body.
func keptSeparation(s *Store, i int32) float64 {
	least := math.MaxFloat64
	s.Each(i, func(at int32) {
		l, c := s.Link(at), s.At(at)
		a, b := s.bodies.Pose(l.A), s.bodies.Pose(l.B)
		for _, point := range c.Points[:l.Points] {
			between := b.Centre.Add(b.Axes.Apply(point.B.Vec())).Sub(a.Centre).Sub(a.Axes.Apply(point.A.Vec()))
			least = min(least, s.Normal(at).Dot(between)-float64(c.Radii.X+c.Radii.Y))
		}
	})
	return least
}

func TestBodiesOfAnyPartsThatCloseInHaveAContactByTheTimeTheyTouch(t *testing.T) {
	r, touched := rng.New(1), 0
	stone := shape.Hull([]geom.Vec3f{{X: 0.4}, {X: -0.3, Z: 0.3}, {X: -0.3, Z: -0.3}, {Y: 0.4}, {Y: -0.2}})
	forms := []*shape.Shape{shape.Box(geom.V(0.2, 0.3, 0.4)), stone, shape.Capsule(0.15, 0.3), shape.Sphere(0.2)}
	for try := range 120 {
		w := bodytest.New(t)
		w.Ground(0)
		s := newStore(w)
		add := func(at geom.Vec3) int32 {
			def := physics.CommonDef{Position: at, Rotation: r.Rotation()}
			for k := range []int{1, 1, 12}[r.Intn(3)] {
				def.Parts = append(def.Parts, physics.Part{Shape: forms[r.Intn(len(forms))], Position: r.Direction().Scale(0.1 + 0.15*float64(k)), Rotation: r.Rotation()})
			}
			return w.Add(def)
		}
		middle, from := geom.V(50, 20, 50), r.Direction()
		i, j := add(middle), add(middle.AddScaled(from, 5))
		for separation := 1.0; separation > 0 && w.World.Owners.At(j).Pos.Sub(middle).Dot(from) > 0; {
			w.Put(j, w.World.Owners.At(j).Pos.AddScaled(from, -max(0.004, separation/3)))
			s.findAll()
			separation = trueSeparation(w, i, j)
			if kept := keptSeparation(s, j); separation > 0.002 {
				require.Positive(t, kept, "try %d", try)
			} else {
				require.InDelta(t, separation, kept, body.MaxDrift, "try %d", try)
				touched++
			}
		}
	}
	assert.Greater(t, touched, 80)
}

func TestCompoundsThatWouldTurnIntoEachOtherHaveAContact(t *testing.T) {
	r, struck := rng.New(1), 0
	pebble := make([]geom.Vec3f, 14)
	for k := range pebble {
		pebble[k] = r.Direction().Scale(0.25).Narrow()
	}
	form := shape.Hull(pebble)
	for try := range 150 {
		w := bodytest.New(t)
		w.Ground(0)
		s := newStore(w)
		add := func(at geom.Vec3) int32 {
			def := physics.CommonDef{Position: at, Rotation: r.Rotation()}
			for k := range 6 {
				def.Parts = append(def.Parts, physics.Part{Shape: form, Position: geom.V(0.3*float64(k)-0.75, 0, 0), Rotation: r.Rotation()})
			}
			return w.Add(def)
		}
		middle, from := geom.V(50, 20, 50), r.Direction()
		i, j := add(middle), add(middle.AddScaled(from, 2.5))
		for separation := trueSeparation(w, i, j); separation > 2*body.Margin; separation = trueSeparation(w, i, j) {
			w.Put(j, w.World.Owners.At(j).Pos.AddScaled(from, 1.5*body.Margin-separation))
		}
		w.World.Bodies[i].Spin, w.World.Bodies[j].Spin = r.Direction().Scale(5), r.Direction().Scale(5)
		if s.findAll(); trueSeparation(w, i, j) < 0 {
			require.Less(t, keptSeparation(s, j), 3*body.Margin, "try %d", try)
			struck++
		}
	}
	assert.Greater(t, struck, 10)
}

func TestABodyWellInsideAHollowCompoundIsSeldomTested(t *testing.T) {
	w := bodytest.New(t)
	w.Ground(0)
	ring := physics.CommonDef{Position: geom.V(50, 20, 50)}
	for k := range 40 {
		ring.Parts = append(ring.Parts, physics.Part{Shape: shape.Sphere(1), Position: geom.V(geom.Cos(float64(k)), geom.Sin(float64(k)), 0).Scale(10)})
	}
	s, tests := newStore(w), 0
	w.Add(ring)
	ball := w.Ball(ring.Position)
	for range 100 {
		w.Put(ball, w.Pose(ball).Centre.Add(geom.V(0.01, 0, 0)))
		s.pairs.Fit()
		s.pairs.PredictDriven()
		s.CollideGround()
		s.TakeTestCount()
		s.pairs.Find()
		s.Collide()
		tests += s.TakeTestCount()
	}
	assert.Positive(t, tests)
	assert.Less(t, tests, 15)
}

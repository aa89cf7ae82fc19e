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
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

func TestASweepNeverCrossesAThinWallOrEntersAbsentContent(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0, fixture.Box(geom.V(51, 0, 0), geom.V(51.01, 100, 100)))
	s, pr, from := New(w.Table, nil), &probe.New(w.Table)[0], geom.V(50, 2, 50)
	i := w.Ball(from)
	for range 500 {
		motion := r.Direction().Scale(r.Range(0, 15))
		kept := s.AgainstStatic(pr, i, from, motion)
		require.True(t, kept.X < 1 && kept.Y > -2, "%v of %v", kept, motion)
		if motion.X < 0.7 && motion.Y > -1.7 {
			require.Equal(t, motion, kept)
		}
	}
	assert.Zero(t, s.AgainstStatic(pr, i, geom.V(2, 2, 50), geom.V(-5, 0, 0)))
}

// meeting returns a ball, and a sheet of some size that is 1 m from its centre along X. Both have slots.
func meeting(t *testing.T, half float64) (w *bodytest.World, s *Sweeper, ball, sheet int32) {
	w = bodytest.New(t)
	s = New(w.Table, broadphase.New(w.Table, joint.NewStore(w.Table)))
	ball, sheet = w.Ball(vec{}), w.Add(physics.CommonDef{Shape: shape.Box(geom.V(0.01, half, half)), Position: geom.V(1, 0, 0)})
	w.Slots[ball], w.Slots[sheet] = 0, 1
	return w, s, ball, sheet
}

func TestAFastBodySlidesAlongAHeavierOneAndNotALighter(t *testing.T) {
	for half, want := range map[float64]float64{10: 0.99 - 0.5/4, 1: 3} {
		w, s, ball, sheet := meeting(t, half)
		s.pairs.Fit()
		for _, i := range w.Moving {
			w.Pose(i).Swept = w.Pose(i).Swept.Grow(1)
			s.pairs.CheckBox(i)
			s.pairs.Queue(i)
		}
		s.pairs.Find()
		s.pairs.At(s.pairs.Between(ball, sheet)).FirstContact = 0
		motions := []wide.Motion{{DeltaPos: wide.Quad{X: 3, Y: 0.5}}, {}}
		pr := &probe.New(w.Table)[0]
		w.Marks[ball] = s.MustSlide(pr, motions, ball, sheet)
		s.AgainstBodies(pr, motions)
		assert.InDelta(t, want, motions[0].DeltaPos.X, 0.05)
		assert.InDelta(t, 0.5, motions[0].DeltaPos.Y, 1e-3)
	}
}

func TestARiderIsSweptByItsMotionRelativeToItsCarrier(t *testing.T) {
	w, s, ball, sheet := meeting(t, 10)
	w.World.Bodies[ball].Aboard = sheet + 1
	pr, motions := &probe.New(w.Table)[0], []wide.Motion{{}, {DeltaPos: wide.Quad{X: 5}}}
	assert.Equal(t, geom.V(5.5, 0, 0), s.AgainstCarrier(pr, motions, ball, vec{}, geom.V(5.5, 0, 0)))
	assert.InDelta(t, 5.99-0.5/4, s.AgainstCarrier(pr, motions, ball, vec{}, geom.V(8, 0, 0)).X, 0.05)
}

package contact

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

// addPole adds 21 cubes of 1 m in a row along the direction (1, 0, 1), whose undersides are at a height.
func addPole(w *bodytest.World, height float64) int32 {
	def := physics.CommonDef{Position: geom.V(50, height+0.5, 50)}
	for k := range 21 {
		def.Parts = append(def.Parts, physics.Part{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: geom.V(float64(k-10), 0, float64(k-10))})
	}
	return w.Add(def)
}

func (s *Store) piecesInContact(i int32) map[int32]bool {
	s.findAll()
	pieces := map[int32]bool{}
	s.Each(i, func(at int32) { pieces[s.contacts[at].piece] = true })
	return pieces
}

func TestACompoundDependsOnWhatIsNearItsPiecesAndNotOnAllInItsBounds(t *testing.T) {
	w := bodytest.New(t)
	s, i := newStore(w), addPole(w, 0)
	w.Ground(0)
	require.Len(t, s.piecesInContact(i), 21)
	s.TakeTestCount()
	support := s.SupportHash(i)
	changes := func(static landblock.Static) bool {
		w.Ground(0, static)
		s.RecheckGround(i)
		s.findAll()
		retested := s.TakeTestCount() > 0
		require.Equal(t, retested, s.SupportHash(i) != support)
		return retested
	}
	assert.False(t, changes(fixture.Box(geom.V(56, 0, 43), geom.V(57, 1, 44))))
	assert.True(t, changes(fixture.Box(geom.V(57.51, 0, 56.6), geom.V(58, 1, 57))))
}

func TestAPieceHasAMarginForItsOwnMotionAndForABlowElsewhere(t *testing.T) {
	contacts := func(height float64, spin geom.Vec3) map[int32]bool {
		w := bodytest.New(t)
		s, i := newStore(w), addPole(w, height)
		w.Ground(0)
		w.World.Bodies[i].Spin = spin
		return s.piecesInContact(i)
	}
	assert.Empty(t, contacts(0.15, geom.V(1, 0, 1)), "it rolls about its length, which takes no piece far")
	toppling := contacts(0.15, geom.V(1, 0, -1))
	assert.True(t, toppling[20], "one end comes down")
	assert.True(t, toppling[10], "and stopping that may bring the middle down")
}

func TestEveryCornerOfAPieceStaysWithinItsMargin(t *testing.T) {
	w, r := bodytest.New(t), rng.New(3)
	s, i := newStore(w), addPole(w, 5)
	o := w.World.Owners.At(i)
	for range 200 {
		turn := r.Direction().Scale(r.Range(0, 0.5))
		w.SetMotion(i, geom.Vec3{}, turn)
		var c course
		s.setCourse(&c, i, &o.Bounds)
		c.turn, c.leeway = turn, 0
		piece := r.Intn(21)
		travel, margin := c.of(o, piece)
		corner := o.Pieces[piece].Frame.Pos.Add(geom.V(float64(r.Intn(2)), float64(r.Intn(2)), float64(r.Intn(2)))).Sub(geom.V(0.5, 0.5, 0.5))
		moved := geom.AxisAngle(turn, turn.Len()).Rotate(corner).Sub(corner)
		require.LessOrEqual(t, moved.Sub(travel).Len(), margin)
	}
}

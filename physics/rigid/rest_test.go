package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestBoardsAndBeamsComeToRestOnGentleRidges(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	for _, half := range []geom.Vec3{v(1, 0.05, 0.3), v(0.5, 0.5, 0.5), v(1.5, 0.1, 0.1)} {
		s, r := empty(t), rng.New(1)
		s.put(0, 0, hills)
		for k := range 144 {
			s.add(rigid.BodyDef{Shape: shape.Box(half), Position: v(float64(20+13*(k%12)), 6, float64(20+13*(k/12))), Rotation: r.Rotation()})
		}
		s.run(900)
		assert.LessOrEqual(t, s.Stats().Awake, 1, "%v", half)
	}
}

func TestABodyPlacedThroughTheTerrainEndsOnTop(t *testing.T) {
	s := flat(t)
	added, moved, beneath := s.drop(crate, v(50, -0.2, 50)), s.drop(ball, v(60, 5, 50)), s.drop(crate, v(70, -2, 50))
	s.run(1)
	assert.NoError(t, moved.SetPose(physics.Pose{Position: v(60, -0.01, 50)}))
	s.run(60)
	s.near(v(50, 0.5, 50), s.get(added).Position, 0.01)
	s.near(v(60, 0.5, 50), s.get(moved).Position, 0.01)
	s.near(v(70, 0.5, 50), s.get(beneath).Position, 0.01)
}

func TestRaisedGroundLiftsALidOverAHole(t *testing.T) {
	s := empty(t)
	put := func(height float64) {
		ground := terrain(0, 0, level(height))
		ground.Heights[24*97+24] = float32(math.NaN())
		s.publish(s.record(0, 0, landblock.Content{Terrain: ground}))
	}
	put(0)
	lid := s.drop(shape.Box(v(3, 0.2, 3)), v(48, 0.2, 48))
	s.run(60)
	put(1)
	s.run(60)
	s.near(v(48, 1.2, 48), s.get(lid).Position, 0.01)
}

func TestRaisedGroundLeavesABodyThatIsFixedToTheWorld(t *testing.T) {
	for _, def := range []rigid.JointDef{{Kind: rigid.Weld}, {Kind: rigid.Revolute, Axis: v(0, 1, 0)}} {
		for _, height := range []float64{0.7, 1, 3} {
			s, at := flat(t), v(50, 0.5, 50)
			def.A, def.Anchor = s.drop(crate, at), at
			s.join(def)
			s.run(60)
			s.put(0, 0, level(height))
			s.run(200, func() { s.near(at, s.get(def.A).Position, 0.2, def.Kind, height) })
			s.requireState(physics.Asleep, def.A)
		}
	}
}

package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestABodyPutWithItsCentreOnTheTerrainEndsOnTop(t *testing.T) {
	s, r := empty(t), rng.New(1)
	s.publish(s.record(0, 0, landblock.Content{Terrain: fixture.Terrain(s.grid, landblock.ID{}, 48, fixture.Hills)}))
	var bodies []physics.Body
	for k := range 100 {
		at := s.root.GroundHeight(v(float64(20+15*(k%10))+r.Float(), 0, float64(20+15*(k/10))+r.Float())).Point
		at.Y += 0.01 * float64(k%3)
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: []*shape.Shape{crate, ball, log, pyramid}[k%4], Position: at, Rotation: r.Rotation()}))
	}
	s.run(20)
	for k, body := range bodies {
		assert.Positive(t, s.root.GroundHeight(s.get(body).Position).Distance, k)
	}
}

func TestWhatIsPutBelowTheSourcesBoundsWaitsForItsTerrain(t *testing.T) {
	root := fixture.Must(collision.NewRoot(landblock.Layout{Bounds: geom.Box{Min: v(0, -5, 0), Max: v(side, 5, side)}}, nil))
	s := &stage{t: t, root: root, World: fixture.Must(physics.New(root, physics.Config{}))}
	s.Solver = fixture.Must(rigid.Attach(s.World, rigid.Config{}))
	defer func() { require.NoError(t, s.World.Close()) }()
	below := []physics.Body{s.add(rigid.BodyDef{Shape: crate, Position: v(20, -50, 20)}), s.character(v(40, -50, 40)).Body}
	beyond := []physics.Body{s.add(rigid.BodyDef{Shape: crate, Position: v(-300, -50, 20)}), s.character(v(-320, -50, 40)).Body}
	s.run(60)
	s.requireState(physics.Parked, below...)
	s.requireState(physics.Awake, beyond...)
	for _, body := range below {
		assert.Equal(t, -50.0, s.get(body).Position.Y)
	}
	s.pave(0, 0, 0, 0, landblock.Surface{}).run(2)
	s.requireState(physics.Awake, below...)
	for _, body := range below {
		assert.InDelta(t, 0.25, s.get(body).Position.Y, 0.3)
	}
}

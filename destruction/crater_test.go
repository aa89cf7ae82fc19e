package destruction_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
)

func (s *stage) ground(x, z float64) float64 { return s.world.GroundHeight(v(x, 0, z)).Point.Y }

func (s *stage) dig(x, z, radius, depth float64) {
	must(s.Dig(destruction.Crater{Position: v(x, 0, z), Radius: radius, Depth: depth}))
	fixture.Must(s.Flush())
}

func TestCratersCrossBordersWithoutACrack(t *testing.T) {
	if testing.Short() {
		t.Skip("it refines terrain to a million quads")
	}
	slope := func(a, b float64) float64 { return 0.1*a - 0.05*b }
	for _, quads := range [][4]int{{8, 8, 8, 8}, {1, 5, 64, 128}, {100, 100, 100, 100}} {
		s, r := open(t, nil, counted, destruction.Config{}), rng.New(1)
		for i, n := range quads {
			id := landblock.ID{I: int32(i%2 - 1), J: int32(i/2 - 1)}
			fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(landblock.Grid{}, id, landblock.Content{Terrain: fixture.Terrain(landblock.Grid{}, id, n, slope)}))))
		}
		s.dig(0.3, -0.4, 9, 3)
		assert.InDelta(t, slope(0.3, -0.4)-3, s.ground(0.3, -0.4), 0.05)
		for range 6 {
			s.dig(r.Range(-9, 9), r.Range(-9, 9), r.Range(2, 12), r.Range(-4, 4))
		}
		for range 500 {
			along := r.Range(-25, 25)
			require.InDelta(t, s.ground(-1e-7, along), s.ground(1e-7, along), 1e-5, quads)
			require.InDelta(t, s.ground(along, -1e-7), s.ground(along, 1e-7), 1e-5, quads)
			dir := r.Direction().Add(v(0, -9, 0))
			require.Equal(t, collision.Hit, s.world.Raycast(v(0, s.ground(0, along), along).Sub(dir), dir, 20, collision.Filter{}).Status)
		}
	}
}

func TestACraterLeavesTheRestOfTheTerrainAndItsHoles(t *testing.T) {
	s, r := open(t, nil, counted, destruction.Config{}), rng.New(1)
	terrain := fixture.Terrain(landblock.Grid{}, landblock.ID{}, 8, fixture.Hills)
	terrain.Heights[20], terrain.Quads = float32(math.NaN()), make([]landblock.Quad, 64)
	for i := range terrain.Quads {
		terrain.Quads[i] = landblock.Quad{Hole: i%11 == 0, Flip: i%3 == 0, Material: uint16(i)}
	}
	fixture.Must(s.world.Streamer().Put(fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: terrain}))))
	before := fixture.Must(s.world.Root().View())
	s.dig(100, 100, 10, 2)
	for range 3000 {
		p := r.In(geom.Box{Max: v(192, 0, 192)})
		was, now := before.GroundHeight(p), s.world.GroundHeight(p)
		require.Equal(t, []any{was.Status, was.Material}, []any{now.Status, now.Material}, p)
		if p.Sub(v(100, 0, 100)).Len() > 12 {
			require.InDelta(t, was.Point.Y, now.Point.Y, 1e-5)
		}
	}
}

func TestACraterIsInTheFarRingAndInGroundThatLoadsLater(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.dig(600, 0, 8, 3)
	s.dig(5000, 0, 8, -3)
	assert.Equal(t, landblock.Far, s.world.Record(landblock.ID{I: 3}).Detail())
	assert.InDelta(t, -3, s.ground(600, 0), 1e-3)
	s.goTo(v(5000, 0, 0))
	assert.InDelta(t, 3, s.ground(5000, 0), 1e-3)
}

func TestMovedGroundLiftsBodiesAndUnderminesObjects(t *testing.T) {
	s := newStage(t, destruction.Config{})
	crate := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(0.5, 0.5, 0.5)), Position: v(20, 0.5, 20)}))
	s.table()
	s.run(60)
	s.dig(20, 20, 15, -2)
	s.dig(80, 50, 15, -1)
	s.run(30)
	assert.InDelta(t, 2.5, fixture.Must(crate.Motion()).Position.Y, 0.05)
	assert.Zero(t, s.Stats().Made, "a buried foot still holds")
	s.dig(80, 50, 15, 3)
	assert.Zero(t, s.volumes(3).Standing)
}

func TestRaisedGroundLetsNoPieceFallThroughIt(t *testing.T) {
	for _, together := range []bool{false, true} {
		s := open(t, &plain{grid: landblock.Grid{Size: 128}}, counted, destruction.Config{}).watch()
		s.table()
		must(s.Blast(destruction.Blast{Position: v(80, 1, 50), Radius: 1.2}))
		if !together {
			s.rest()
		}
		for _, depth := range []float64{-9, 8, 1} {
			s.dig(80, 50, 45, depth)
			s.rest()
			for p := range s.Pieces {
				require.Greater(t, p.Position.Y, -0.1)
			}
		}
		for p := range s.Pieces {
			assert.InDelta(t, 1.5, s.world.GroundHeight(p.Position).Distance, 1.6, "it is dug out again")
		}
		assert.InDelta(t, 8, s.volumes(3).Rubble, 1e-9)
	}
}

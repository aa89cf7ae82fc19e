package destruction_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/water"
)

func capped(t *testing.T, source landblock.Source, debris int) *stage {
	settings := counted
	settings.Governor.Tier.Debris = debris
	return open(t, source, settings, destruction.Config{})
}

// hail lets fall an object of some posts, panes and blocks that hang apart, over the ground at (a, 20).
func (s *stage) hail(id destruction.ID, count int, a, height float64) {
	p, r := s.world.Grid().Point, rng.New(uint64(id))
	parts := make([]destruction.Part, count)
	for i := range parts {
		half := [...]geom.Vec3{p(0.15, 0.15, 0.9), p(0.9, 0.05, 0.7), p(0.5, 0.4, 0.3)}[r.Intn(3)]
		parts[i] = part(half, p(float64(i%3)*2.2, float64(i/3%3)*1.2, float64(i/9)*2))
		parts[i].Material = destruction.Materials()[i%len(destruction.Materials())]
	}
	o := destruction.Object{ID: id, Model: model(parts...), Position: p(a, 20, height)}
	must(s.Add(o))
	must(s.Recheck(o.Model.Bounds().Shift(o.Position)))
}

// requireSound checks that all rubble is borne by something, and is inside nothing.
func (s *stage) requireSound() {
	up := s.world.Grid().Point(0, 0, 1)
	for p := range s.Pieces {
		if !p.Frozen {
			continue
		}
		others := collision.Filter{Accept: func(t collision.Thing, _ landblock.Surface) bool { return uint64(t.Key)<<4 != p.ID>>4<<4 }}
		probe := collision.Probe{Shape: p.Shape, Position: p.Position, Rotation: p.Rotation}
		require.Greater(s.t, s.world.Overlap(probe, others).Distance, -0.05, "%+v is inside something", p)
		probe.Position = probe.Position.AddScaled(up, -0.05)
		require.Equal(s.t, collision.Hit, s.world.OverlapAny(probe, others).Status, "%+v is in the air", p)
	}
}

func TestPiecesOverTheCapAreMergedOrLandedAndNoneIsVaporised(t *testing.T) {
	for _, grid := range []landblock.Grid{{}, {Up: landblock.ZUp}} {
		s := capped(t, &plain{grid: grid}, 20).watch()
		must(s.Dig(destruction.Crater{Position: grid.Point(22, 20, 0), Radius: 4, Depth: 1}))
		fixture.Must(s.Flush())
		s.hail(1, 54, 20, 3)
		require.Equal(t, 54, fixture.Must(s.Flush()))
		stats := s.Stats()
		assert.Equal(t, []int{20, 34, 34}, []int{stats.Pieces, stats.Rubble, int(stats.StandIns)})
		s.requireSound()
		s.rest()
		s.requireSound()
		s.requireAccounted(1)
		assert.Equal(t, 54, s.Stats().Rubble)
		assert.Zero(t, s.volumes(1).Vaporised)
	}
	s := capped(t, &plain{}, 60).watch()
	assert.Equal(t, 60, s.drop(v(20, 50, 0)), "a slab of 100 chunks is merged to fit")
	assert.Zero(t, s.Stats().StandIns)
	settings := counted
	settings.Governor.Tier.Debris = 60
	assert.Equal(t, 100, open(t, &plain{}, settings, destruction.Config{NoCap: true}).watch().drop(v(20, 50, 0)))
}

// bodiesOf counts the pieces of each object that are bodies.
func (s *stage) bodiesOf() map[destruction.ID]int {
	counts := map[destruction.ID]int{}
	for p := range s.Pieces {
		if !p.Frozen {
			counts[p.Object]++
		}
	}
	return counts
}

func TestTheNearestPiecesAreTheOnesThatMove(t *testing.T) {
	s := capped(t, &plain{}, 40).watch()
	s.hail(1, 30, 150, 60)
	fixture.Must(s.Flush())
	s.hail(2, 30, 20, 60)
	fixture.Must(s.Flush())
	assert.Equal(t, map[destruction.ID]int{1: 10, 2: 30}, s.bodiesOf())
	must(s.world.Governor().Pin(0.5))
	s.run(15)
	assert.Equal(t, map[destruction.ID]int{2: 20}, s.bodiesOf(), "the load factor lowers the cap")
	s.requireSound()
	s.requireAccounted(1, 2)
	assert.Zero(t, s.volumes(1).Vaporised+s.volumes(2).Vaporised)
}

func TestAPieceThatDoesNotMoveIsNotCounted(t *testing.T) {
	s := capped(t, &plain{}, 9).watch()
	fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(6, 0.5, 6)), Position: v(22, 0.5, 21), Density: 8000}))
	s.hail(1, 9, 20, 2)
	s.run(240)
	require.Equal(t, []int{9, 0}, []int{s.Stats().Pieces, s.solver.Stats().Awake}, "they sleep on a body")
	s.hail(2, 9, 40, 9)
	fixture.Must(s.Flush())
	assert.Equal(t, 18, s.Stats().Pieces)
}

func TestAStandInPassesThroughNothing(t *testing.T) {
	s := capped(t, &plain{}, 1).watch()
	// The shelf is holed by the batch that drops them, and the far post has a character under it.
	s.box(1, v(4, 0.25, 4), v(22, 4.25, 21))
	s.box(2, v(1, 2, 1), v(22, 2, 21))
	s.hail(3, 18, 20, 8)
	must(s.Blast(destruction.Blast{Position: v(26, 4, 25), Radius: 0.6}))
	for i := range 3 {
		s.box(destruction.ID(4+i), v(0.2, 0.9, 0.2), v(60+5*float64(i), 9, 20))
	}
	must(s.Recheck(geom.Box{Min: v(59, 8, 19), Max: v(71, 9, 21)}))
	fixture.Must(s.world.Physics().AddCharacter(physics.CharacterDef{Position: v(70, 0, 20)}))
	fixture.Must(s.Flush())
	s.requireSound()
	for p := range s.Pieces {
		if p.Object == 3 && p.Position.Y < 4.5 {
			assert.Greater(t, max(math.Abs(p.Position.X-22), math.Abs(p.Position.Z-21)), 4.0, "it must have gone over the shelf's edge")
		} else if p.Object > 3 {
			assert.Equal(t, p.Object != 6, p.Frozen, p.Object)
		}
	}
	s.requireAccounted(1, 2, 3, 4, 5, 6)
}

func TestAStandInIsDrawnFalling(t *testing.T) {
	s := capped(t, &plain{}, 1).watch()
	s.hail(1, 2, 20, 20)
	fixture.Must(s.Flush())
	for _, want := range []float64{20, 15.1, 0.4, 0} {
		for p := range s.Pieces {
			if p.Frozen {
				assert.InDelta(t, max(want, p.Position.Y), p.Drawn.Position.Y, 0.1)
				assert.Less(t, p.Position.Y, 1.0)
			}
		}
		s.run(60)
	}
}

func TestStandInsGoBackWithASnapshot(t *testing.T) {
	s, other := capped(t, &plain{}, 12).watch(), capped(t, &plain{}, 12)
	s.hail(1, 12, 150, 9)
	s.run(10)
	s.hail(2, 18, 20, 3)
	s.run(2)
	var snapshot terrane.Snapshot
	var file bytes.Buffer
	must(s.world.Save(&snapshot))
	must(replay.WriteSnapshot(&file, &snapshot, s.world, "plain"))
	hashes := s.run(30)
	require.EqualValues(t, 18, s.Stats().StandIns)
	must(s.world.Restore(&snapshot))
	assert.Equal(t, hashes, s.run(30))
	must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
	other.watch()
	assert.Equal(t, hashes, other.run(30))
}

func TestAllMassIsAccountedForInEveryTickOfACrowdedFall(t *testing.T) {
	s, r := capped(t, &plain{}, 16).watch(), rng.New(8)
	var ids []destruction.ID
	for tick := range 300 {
		switch {
		case tick%25 == 0 && tick < 200:
			ids = append(ids, destruction.ID(len(ids)+1))
			s.hail(ids[len(ids)-1], 14, []float64{20, 150}[len(ids)%2], 12)
		case tick%41 == 0:
			must(s.Blast(destruction.Blast{Position: v(r.Range(20, 25), 0, 21), Radius: 1, Speed: 5}))
		case tick%7 == 0:
			for p := range s.Pieces {
				_ = p.Body.Remove() // the oldest, unless all are rubble
				break
			}
		}
		s.run(1)
		s.requireAccounted(ids...)
	}
	s.rest()
	s.requireAccounted(ids...)
	s.requireSound()
	assert.Positive(t, s.Stats().StandIns)
}

func TestAPieceThatIsStillInTheAirDoesNotFreeze(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.hail(1, 2, 20, 5)
	fixture.Must(s.Flush())
	for p := range s.Pieces {
		must(s.solver.SetGravityScale(p.Body, 0))
	}
	s.run(150)
	assert.Zero(t, s.Stats().Rubble)
}

func TestAPieceDoesNotFreezeWhileItLeansOnABodyThatMayGo(t *testing.T) {
	s := newStage(t, destruction.Config{})
	crate := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(1, 2, 1)), Position: v(21, 2, 20)}))
	must(s.Add(destruction.Object{ID: 1, Model: model(part(v(0.05, 1, 0.5), geom.Vec3{})), Position: v(19.5, 1.05, 20), Rotation: geom.AxisAngle(v(0, 0, 1), -0.4)}))
	must(s.Recheck(geom.BoxAround(v(19.5, 1, 20), v(1, 1, 1))))
	s.run(150)
	require.Greater(t, s.top(19.8, 20), 1.0, "it leans")
	must(crate.Remove())
	s.rest()
	assert.Less(t, s.top(19.8, 20), 0.2)
}

func TestAPieceDoesNotFreezeDeepInSomething(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(0.5, 0.5, 0.5), v(20, 0.6, 20))
	must(s.Recheck(geom.BoxAround(v(20, 1, 20), v(1, 1, 1))))
	s.run(20)
	jaw := func(key landblock.Key, x float64) {
		fixture.Must(s.world.Streamer().PutStatic(landblock.ID{}, landblock.Static{Key: key, Shape: shape.Box(v(1, 2, 2)), Position: v(x, 2, 20)}))
	}
	jaw(1, 18.65)
	jaw(2, 21.35)
	s.run(150)
	require.Zero(t, s.Stats().Rubble)
	jaw(2, 25)
	s.rest()
	s.requireSound()
}

func TestAWedgedPieceFreezesAndFallsWhenASideGoes(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(0.5, 0.5, 0.5), v(20, 3, 20))
	must(s.Recheck(geom.BoxAround(v(20, 3, 20), v(1, 1, 1))))
	fixture.Must(s.Flush())
	s.box(2, v(1, 2, 1), v(21.44, 2, 20))
	s.box(3, v(1, 2, 1), v(18.56, 2, 20))
	s.rest()
	require.Greater(t, s.top(20, 20), 3.0)
	must(s.Remove(2))
	s.rest()
	assert.Less(t, s.top(20, 20), 1.1)
}

func TestAPieceThatWouldFloatIsNoStandIn(t *testing.T) {
	s := capped(t, &plain{}, 1).watch()
	must(water.Attach(s.world.Physics()))
	must(s.world.Edit(func(b *edit.Batch) {
		water.Fill(b, water.Volume{Bounds: geom.Box{Min: v(0, -1, 0), Max: v(60, 8, 60)}})
	}))
	s.hail(1, 18, 20, 10)
	s.run(300)
	for p := range s.Pieces {
		assert.Equal(t, p.Material.Name == "timber", p.Position.Y > 7, "%s at %v", p.Material.Name, p.Position)
	}
	assert.Positive(t, s.Stats().StandIns)
}

func TestASmallBlastDoesNotVaporiseALargePiece(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(1, 0.5, 1), v(20, 0.6, 20))
	must(s.Recheck(geom.BoxAround(v(20, 1, 20), v(1, 1, 1))))
	fixture.Must(s.Flush())
	s.blast(v(20, 0.6, 20), 0.3)
	s.rest()
	s.blast(v(20, 0.6, 20), 0.3)
	assert.InDelta(t, 4, s.volumes(1).Rubble, 1e-9)
	s.blast(v(20, 0.6, 20), 1)
	assert.InDelta(t, 4, s.volumes(1).Vaporised, 1e-9)
}

func TestSeveralWideBlastsAreGivenATickEach(t *testing.T) {
	for blasts, want := range map[int]int{1: 4, 6: 9} {
		s := newStage(t, destruction.Config{})
		s.wall()
		for range blasts {
			must(s.Blast(destruction.Blast{Position: v(50, 4, 50), Radius: 8}))
		}
		ticks := 0
		for ; s.Stats().Damaged == 0; ticks++ {
			s.run(1)
		}
		assert.Equal(t, want, ticks)
	}
}

func TestRubbleCostsAStepNothing(t *testing.T) {
	s := capped(t, &plain{}, 1).watch()
	s.run(2)
	idle := s.world.Physics().Table().Spent
	s.hail(1, 300, 20, 2)
	s.rest()
	require.Equal(t, 300, s.Stats().Rubble)
	s.run(2)
	assert.Equal(t, idle, s.world.Physics().Table().Spent)
	assert.Zero(t, s.solver.Stats().Bodies)
}

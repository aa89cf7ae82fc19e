package destruction_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/destruction/ladder"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/replay"
)

// solid adds a box between two corners.
func (s *stage) solid(id destruction.ID, material destruction.Material, low, high geom.Vec3) {
	p := part(high.Sub(low).Scale(0.5), geom.Vec3{})
	p.Material = material
	must(s.Add(destruction.Object{ID: id, Model: model(p), Position: low.Add(high).Scale(0.5)}))
}

func (s *stage) static(low, high geom.Vec3) landblock.Key {
	return fixture.Must(s.world.Streamer().PutStatic(landblock.ID{}, fixture.Box(low, high)))
}

// standing returns the share of an object that stands.
func (s *stage) standing(id destruction.ID) float64 {
	o, _ := s.Object(id)
	return s.volumes(id).Standing / o.Model.Volume()
}

// weigh runs until nothing more gives way, and takes away the pieces as they come.
func (s *stage) weigh() {
	for ticks := 0; s.Stats().Pending; ticks++ {
		require.Less(s.t, ticks, 3000, "the collapse never ends")
		for p := range s.Pieces {
			if !p.Frozen {
				must(p.Body.Remove())
			}
		}
		s.run(1)
	}
}

var concrete = destruction.Concrete()

func TestABeamReachesOutAsFarAsItsMaterialsSpanAndNoFarther(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.static(v(5, 0, 0), v(10, 20, 190))
	for i, material := range destruction.Materials() {
		for k, c := range []struct{ depth, share float64 }{{0.25, 0.9}, {0.25, 1.2}, {4, 0.9}, {4, 1.2}} {
			id, z := destruction.ID(10*i+k+1), float64(5*(4*i+k)+10)
			tip := 10 + c.share*material.Span*math.Sqrt(c.depth)
			s.solid(id, material, v(10, 5, z), v(tip, 5+c.depth, z+1))
			s.solid(1000, destruction.Steel(), v(tip-0.5, 0, z), v(tip, 5, z+1))
			must(s.Remove(1000))
			s.weigh()
			assert.Equal(t, c.share < 1, s.standing(id) == 1, "%s %v", material.Name, c)
			assert.Equal(t, c.share > 1, s.standing(id) < 0.3, "%s %v breaks at its root", material.Name, c)
		}
	}
}

func TestAColumnIsCrushedByMoreThanItsSectionBears(t *testing.T) {
	// The block is 64 m³ of concrete, which is 1.5 MN. Concrete needs 0.05 m² for that, and glass 0.33 m².
	for _, c := range []struct {
		material destruction.Material
		side     float64
		bears    bool
	}{{concrete, 0.24, true}, {concrete, 0.21, false}, {destruction.Glass(), 0.6, true}, {destruction.Glass(), 0.55, false}} {
		s, half := newStage(t, destruction.Config{}), c.side/2
		s.solid(1, concrete, v(48, 3, 48), v(52, 7, 52))
		s.solid(2, c.material, v(50-half, 0, 50-half), v(50+half, 3, 50+half))
		s.solid(3, destruction.Steel(), v(48, 0, 48), v(49, 3, 52))
		s.solid(4, destruction.Steel(), v(51, 0, 48), v(52, 3, 52))
		must(s.Remove(3))
		must(s.Remove(4))
		s.weigh()
		assert.Equal(t, c.bears, s.standing(1) == 1, "%s %g", c.material.Name, c.side)
	}
}

// tower is 380 t, object 9, on a column of 0.5 m at each corner.
func (s *stage) tower() (feet []geom.Vec3) {
	s.solid(9, concrete, v(46, 4, 46), v(54, 6.5, 54))
	for i := range 4 {
		foot := v(float64(i%2)*7.5+46.25, 0, float64(i/2)*7.5+46.25)
		s.box(destruction.ID(i+1), v(0.25, 2, 0.25), foot.Add(v(0, 2, 0)))
		feet = append(feet, foot)
	}
	return feet
}

func TestATowerStandsOnTwoOppositeColumnsAndNotOnOne(t *testing.T) {
	s := newStage(t, destruction.Config{})
	feet := s.tower()
	for _, i := range []int{0, 3, 1} {
		require.InDelta(t, 1, s.standing(9), 0)
		s.blast(feet[i].Add(v(0, 2, 0)), 1)
		s.weigh()
	}
	assert.Zero(t, s.standing(9))
	s.requireAccounted(1, 2, 3, 4, 9)
}

func TestABridgeFallsHoweverItsPierGoes(t *testing.T) {
	pier := geom.Box{Min: v(49.5, 0, 49), Max: v(50.5, 4, 51)}
	for name, fell := range map[string]func(*stage){
		"blasted":     func(s *stage) { s.solid(2, concrete, pier.Min, pier.Max); s.blast(v(50, 2, 50), 1.5) },
		"removed":     func(s *stage) { s.solid(2, concrete, pier.Min, pier.Max); must(s.Remove(2)) },
		"edited away": func(s *stage) { must(s.world.Streamer().RemoveStatic(landblock.ID{}, s.static(pier.Min, pier.Max))) },
		"sculpted away": func(s *stage) {
			s.solid(2, concrete, pier.Min, pier.Max)
			must(s.world.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(v(50, 0, 50), 5), -2) }))
		},
		"undermined": func(s *stage) {
			s.solid(2, concrete, pier.Min, pier.Max)
			must(s.Dig(destruction.Crater{Position: v(50, 0, 50), Radius: 5, Depth: 2}))
		},
	} {
		// A beam that is fixed at both ends spans √6 times as far as a cantilever: 27.7 m at this depth.
		for _, half := range []float64{10, 16} {
			s := newStage(t, destruction.Config{})
			s.static(v(45-half, 0, 45), v(50-half, 5, 55))
			s.static(v(50+half, 0, 45), v(55+half, 5, 55))
			s.solid(1, concrete, v(50-half, 4, 49), v(50+half, 4.5, 51))
			fell(s)
			s.weigh()
			assert.Equal(t, half > 14, s.standing(1) < 0.2, "%s, %g m", name, 2*half)
			assert.Equal(t, half < 14, s.standing(1) == 1, "%s, %g m", name, 2*half)
		}
	}
}

func TestWhatWasBuiltOverloadedStandsUntilItIsHarmed(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.solid(1, concrete, v(46, 4, 46), v(54, 8, 54))
	s.solid(2, destruction.Glass(), v(49.5, 0, 49.5), v(50.5, 4, 50.5))
	must(s.Recheck(geom.Box{Min: v(40, -1, 40), Max: v(60, 6, 60)}))
	s.blast(v(50, 8, 50), 1)
	s.weigh()
	require.Positive(t, s.Stats().Weighed)
	require.Zero(t, s.Stats().Failures)
	s.blast(v(50.7, 2, 50), 0.4)
	assert.Zero(t, s.standing(1))
}

func TestWhatIsCrushedIsNotVaporised(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.solid(1, concrete, v(48, 3, 48), v(52, 7, 52))
	s.solid(2, destruction.Glass(), v(49.9, 0, 49.9), v(50.1, 3, 50.1))
	s.solid(3, concrete, v(48, 0, 48), v(49, 3, 52))
	s.solid(4, concrete, v(51, 0, 48), v(52, 3, 52))
	must(errors.Join(s.Remove(3), s.Remove(4)))
	fixture.Must(s.Flush())
	assert.Positive(t, s.volumes(2).Pieces)
	assert.Zero(t, s.volumes(2).Vaporised)
}

func TestRubbleBreaksTheSlabThatItIsPiledOn(t *testing.T) {
	// The slab reaches out 6 m, and its root bears 377 kN·m, of which 212 is its own weight. A block is 23.5 kN, at 5 m.
	for blocks, bears := range map[int]bool{1: true, 2: false} {
		s := newStage(t, destruction.Config{})
		s.static(v(40, 0, 45), v(44, 5, 55))
		s.solid(1, concrete, v(44, 1, 49), v(50, 1.25, 51))
		for i := range blocks {
			y := 1.3 + 1.05*float64(i)
			s.solid(destruction.ID(2+i), concrete, v(48.5, y, 49.5), v(49.5, y+1, 50.5))
		}
		must(s.Recheck(geom.Box{Min: v(49, 1.4, 50), Max: v(49, 9, 50)}))
		s.rest()
		assert.Equal(t, bears, s.standing(1) == 1, "%d blocks", blocks)
		s.requireAccounted(1, 2)
	}
}

func TestRubbleDoesNotFellWhatWasPlacedInTheAir(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(2, 0.25, 2), v(50, 5, 50))
	s.box(2, v(0.5, 0.25, 0.5), v(50, 5.6, 50))
	must(s.Recheck(geom.Box{Min: v(50, 5.6, 50), Max: v(50, 5.6, 50)}))
	s.rest()
	assert.Equal(t, []float64{1, 0}, []float64{s.standing(1), s.standing(2)})
}

// canopy is a heavy roof, object 1, on a row of columns that each bear a little more than their share. It returns the first.
func (s *stage) canopy() geom.Vec3 {
	parts := []destruction.Part{part(v(20, 0.25, 3), v(20, 3.25, 0))}
	for i := range 11 {
		parts = append(parts, part(v(0.055, 1.5, 0.055), v(float64(i)*3.98+0.1, 1.5, 0)))
	}
	must(s.Add(destruction.Object{ID: 1, Model: model(parts...), Position: v(30, 0, 50)}))
	return v(30.1, 1.5, 50)
}

func TestAFailureSpreadsOverSeconds(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.blast(s.canopy(), 0.5)
	var standing []float64
	for s.Stats().Pending && len(standing) < 50 {
		standing = append(standing, s.standing(1))
		s.run(20)
	}
	assert.Greater(t, standing[0], 0.9)
	assert.Greater(t, standing[3], s.standing(1)+0.1, "after a second")
	assert.Less(t, s.standing(1), 0.3)
	s.requireAccounted(1)
}

func TestACollapseGoesOnTheSameFromAnyTick(t *testing.T) {
	const ticks = 60
	s := newStage(t, destruction.Config{})
	must(s.Blast(destruction.Blast{Position: s.canopy(), Radius: 0.5}))
	var hashes []uint64
	snapshots := map[int]*terrane.Snapshot{2: {}, 10: {}, 17: {}, 33: {}}
	for tick := range ticks {
		if snapshot := snapshots[tick]; snapshot != nil {
			must(s.world.Save(snapshot))
		}
		hashes = append(hashes, s.run(1)...)
	}
	require.Greater(t, s.Stats().Failures, uint64(2))
	for tick, snapshot := range snapshots {
		must(s.world.Restore(snapshot))
		require.Equal(t, hashes[tick:], s.run(ticks-tick), "from tick %d", tick)

		var file bytes.Buffer
		other := open(t, &plain{}, counted, destruction.Config{Synchronous: true})
		must(replay.WriteSnapshot(&file, snapshot, s.world, "plain"))
		must(other.world.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.world))))
		require.Equal(t, hashes[tick:], other.run(ticks-tick), "from a file of tick %d", tick)
	}
}

func TestAnOfficeSurvivesAScratchOrTheLossOfOneColumn(t *testing.T) {
	if testing.Short() {
		t.Skip("it weighs 1,079 chunks several times")
	}
	s, office := newStage(t, destruction.Config{}), ladder.Office()
	must(s.Add(destruction.Object{ID: 1, Model: office, Position: v(50, 0, 50)}))
	for _, at := range []geom.Vec3{v(48, 5, 43), v(46, 3.4, 47), v(50, 1.6, 51), v(26, 1.6, 43)} {
		s.blast(at, 1)
		s.weigh()
		assert.Greater(t, s.standing(1), 0.98, at)
		must(s.Reset(1))
	}
}

func TestACollapseGoesOnAfterASave(t *testing.T) {
	site := &estate{}
	site.put(1, v(20, 0.25, 3), v(50, 3.25, 50), true)
	for i := range 11 {
		site.put(landblock.Key(i+2), v(0.055, 1.5, 0.055), v(30.1+3.98*float64(i), 1.5, 50), true)
	}
	eachKeeping(t, site, func(s *stage) {
		s.visit(v(50, 0, 50))
		s.blast(v(30.1, 1.5, 50), 0.5)
		require.Greater(t, s.standing(1), 0.9)
		s.goTo(faraway)
	}, func(s *stage) {
		s.visit(v(50, 0, 50))
		s.weigh()
		assert.Less(t, s.standing(1), 0.3)
	})
}

func TestAStructureThatMustBeCoarsenedBearsAScratchAndNotTheLossOfItsColumns(t *testing.T) {
	if testing.Short() {
		t.Skip("it weighs 3,400 chunks several times")
	}
	// The block is 17 MN, and each column bears 7.5.
	s, parts := newStage(t, destruction.Config{}), []destruction.Part{part(v(4.5, 4.5, 4.5), v(0, 5.1, 0))}
	for _, x := range []float64{-3, -1.5, 0, 1.5, 3} {
		parts = append(parts, part(v(0.25, 0.3, 0.25), v(x, 0.3, 0)))
	}
	m := fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: parts, Voxel: 0.075}))
	must(s.Add(destruction.Object{ID: 1, Model: m, Position: v(50, 0, 50)}))
	for x, fails := range []bool{false, true} {
		s.blast(v(50-1.5*float64(x), 0.2, 50), 0.4)
		s.blast(v(50+1.5*float64(x), 0.2, 50), 0.4)
		for s.Stats().Pending && s.Stats().Failures == 0 {
			s.run(1)
		}
		assert.Equal(t, fails, s.Stats().Failures > 0)
	}
}

func TestOnlyWhatTouchesTheDamageIsWeighed(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.canopy()
	s.table()
	s.blast(v(81.9, 6.5, 51.9), 0.5)
	s.run(60)
	assert.EqualValues(t, 3+4, s.Stats().Weighed, "the table's chunks, once")
}

// jumble returns boxes and balls of any material at any angle, each of which begins within the one before.
func jumble(r *rng.Rand) *destruction.Model {
	var parts []destruction.Part
	extremes := []destruction.Material{{Strength: 0.01, Density: 1e5, Span: 0.01}, {Strength: 1e6, Density: 1, Span: 1e6}}
	materials, at := append(destruction.Materials(), extremes...), geom.Vec3{}
	for range 8 {
		p := part(v(r.Range(0.01, 0.6), r.Range(0.01, 0.6), r.Range(0.5, 2.5)), geom.Vec3{})
		if r.Intn(6) == 0 {
			p.Shape = ball(1)
		}
		p.Rotation, p.Material = geom.AxisAngle(r.Direction(), r.Range(0, 3)), materials[r.Intn(len(materials))]
		along := p.Rotation.Rotate(v(0, 0, 0.8*p.Shape.Bounds().Max.Z))
		along = along.Scale(math.Copysign(1, along.Y))
		p.Position, at = at.Add(along), at.AddScaled(along, 2*float64(r.Intn(2)))
		parts = append(parts, p)
	}
	return fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: parts}))
}

func TestAnythingStandsAsAuthoredAndAnyCollapseEnds(t *testing.T) {
	s := newStage(t, destruction.Config{})
	for seed := range uint64(12) {
		r := rng.New(seed)
		m, failures := jumble(&r), s.Stats().Failures
		must(s.Add(destruction.Object{ID: 1, Model: m, Position: v(50, 0, 50)}))
		must(s.Recheck(m.Bounds().Shift(v(50, 0, 50))))
		fixture.Must(s.Flush())
		require.Equal(t, failures, s.Stats().Failures, "seed %d", seed)
		for range 3 {
			s.blast(r.In(m.Bounds()).Add(v(50, 0, 50)), r.Range(0.3, 1.5))
			s.weigh()
		}
		s.requireAccounted(1)
		must(s.Remove(1))
	}
}

func TestAZUpWorldBearsTheSameLoads(t *testing.T) {
	grid := landblock.Grid{Up: landblock.ZUp}
	p := grid.Point
	// The root bears 377 kN·m. The slab and the pier that hangs from it take 184 at 4 m, and 447 at 7 m.
	for length, bears := range map[float64]bool{4: true, 7: false} {
		s := open(t, &plain{grid: grid}, counted, destruction.Config{}).watch()
		s.solid(1, concrete, p(46-length, 49, 0), p(50-length, 51, 2))
		s.solid(2, concrete, p(50-length, 49, 1), p(50, 51, 1.25))
		s.solid(3, concrete, p(49.5, 49, 0), p(50, 51, 1))
		must(s.Dig(destruction.Crater{Position: p(50, 50, 0), Radius: 3, Depth: 1}))
		s.weigh()
		require.Equal(t, bears, s.standing(2) == 1)
		if bears { // but not 94 kN of rubble at 3 m
			s.solid(4, concrete, p(48, 49, 1.3), p(50, 51, 2.3))
			must(s.Recheck(geom.Box{Min: p(49, 50, 2), Max: p(49, 50, 2)}))
			s.rest()
			assert.Less(t, s.standing(2), 0.5)
		}
	}
}

package physics_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/staging"
)

const skin = 0.02

var v = geom.V

type stage struct {
	*physics.World
	root   *collision.Root
	events []physics.Event
}

func newStage(grid landblock.Grid) *stage {
	root := fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))
	return &stage{World: fixture.Must(physics.New(root, physics.Config{History: 16})), root: root}
}

func (s *stage) put(i int32, c landblock.Content) {
	fixture.Must(staging.Publish(s.root, fixture.Must(landblock.Prepare(s.root.Grid(), landblock.ID{I: i}, c))))
}

func (s *stage) retire(i int32) {
	var p staging.Publication
	must(p.Retire(s.root, landblock.ID{I: i}))
	fixture.Must(p.Finish())
}

func must(err error) { fixture.Must(0, err) }

func level(statics ...landblock.Static) *stage {
	s := newStage(landblock.Grid{})
	s.put(0, landblock.Content{Terrain: fixture.Flat(0), Statics: statics})
	return s
}

func shaped(height func(x, z float64) float64) *stage {
	s := newStage(landblock.Grid{})
	s.put(0, landblock.Content{Terrain: fixture.Terrain(landblock.Grid{}, landblock.ID{}, 96, height)})
	return s
}

func (s *stage) run(ticks int) {
	for range ticks {
		must(s.Step())
		s.events = append(s.events, s.Events()...)
	}
}

func (s *stage) kinds() (kinds []physics.EventKind) {
	for _, e := range s.events {
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

type actor struct {
	physics.Character
	stage *stage
}

func (s *stage) add(def physics.CharacterDef) actor {
	a := actor{fixture.Must(s.AddCharacter(def)), s}
	s.run(40)
	return a
}

func (s *stage) spawn(at geom.Vec3) actor { return s.add(physics.CharacterDef{Position: at}) }

func (a actor) at() geom.Vec3            { return fixture.Must(a.Motion()).Position }
func (a actor) footing() physics.Footing { return fixture.Must(a.Footing()) }

// trip is a walk, tick by tick.
type trip struct {
	end, low, high geom.Vec3
	airborne       int
	// slowest and fastest are along the wish.
	slowest, fastest float64
}

func (a actor) walk(wish geom.Vec3, ticks int) trip {
	must(a.Move(wish))
	t := trip{end: a.at(), low: a.at(), high: a.at(), slowest: math.Inf(1)}
	for range ticks {
		a.stage.run(1)
		speed := a.at().Sub(t.end).Dot(wish.Unit()) * 60
		t.end, t.slowest, t.fastest = a.at(), min(t.slowest, speed), max(t.fastest, speed)
		t.low, t.high = t.low.Min(t.end), t.high.Max(t.end)
		if !a.footing().Grounded {
			t.airborne++
		}
	}
	return t
}

// asMesh turns boxes into one mesh, internal faces and all.
func asMesh(boxes ...landblock.Static) landblock.Static {
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for _, b := range boxes {
		var corners []geom.Vec3f
		for i := range 8 {
			corners = append(corners, b.Shape.Half().Mul(v(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1))).Add(b.Position).Narrow())
		}
		points, faces := shape.Hull(corners).Triangles()
		for _, f := range faces {
			n := uint32(len(vertices))
			triangles = append(triangles, [3]uint32{f[0] + n, f[1] + n, f[2] + n})
		}
		vertices = append(vertices, points...)
	}
	return landblock.Static{Shape: shape.Mesh(vertices, triangles)}
}

// eitherWay runs a test on boxes, and on a mesh of them.
func eitherWay(t *testing.T, boxes []landblock.Static, test func(*testing.T, *stage)) {
	t.Run("boxes", func(t *testing.T) { test(t, level(boxes...)) })
	t.Run("mesh", func(t *testing.T) { test(t, level(asMesh(boxes...))) })
}

func TestWalkingKeepsItsSpeedAndGroundOverHillsAndBordersOnBothUpAxes(t *testing.T) {
	var ends [2][3]float64
	for up := range landblock.Axis(2) {
		grid := landblock.Grid{Up: up}
		s := newStage(grid)
		for i := range int32(2) {
			s.put(i, landblock.Content{Terrain: fixture.Terrain(grid, landblock.ID{I: i}, 96, func(a, b float64) float64 { return 2.5 * fixture.Hills(a, b) })})
		}
		walk := s.spawn(grid.Point(150, 50, -20)).walk(grid.Point(8, 6, 0), 600)
		assert.InDelta(t, 10, walk.slowest, 1e-3)
		assert.InDelta(t, 10, walk.fastest, 1e-3)
		assert.Zero(t, walk.airborne)
		ends[up][0], ends[up][1], ends[up][2] = grid.Split(walk.end)
	}
	assert.InDeltaSlice(t, ends[0][:], ends[1][:], 1e-3)
}

func TestFloorsAndWallsMadeOfPiecesDoNotSnag(t *testing.T) {
	var boxes []landblock.Static
	for k := range 40 {
		x := 40.1 + 0.7*float64(k)
		boxes = append(boxes, fixture.Box(v(x, 0, 55), v(x+0.7, 1, 60)), fixture.Box(v(x, 1, 60), v(x+0.7, 1.3, 61)), fixture.Box(v(x, 1.3, 60), v(x+0.7, 4, 61)))
	}
	eitherWay(t, boxes, func(t *testing.T, s *stage) {
		a := s.spawn(v(41, 1.1, 59))
		a.walk(v(3, 0, 1), 60)
		walk := a.walk(v(3, 0, 1), 400)
		assert.InDelta(t, 9/math.Sqrt(10), walk.slowest, 1e-3)
		assert.InDelta(t, 0, walk.high.Y-walk.low.Y, 1e-4)
		assert.Zero(t, walk.airborne)
	})
}

func TestStairsAreWalkedUpAndDownAtAnySpeedAndAngle(t *testing.T) {
	for _, step := range [][2]float64{{0.17, 0.28}, {0.3, 0.3}, {0.39, 0.5}} {
		boxes := []landblock.Static{fixture.Box(v(40, 0, 52), v(90, 9, 53))}
		for k := range 8 {
			boxes = append(boxes, fixture.Box(v(50+step[1]*float64(k), step[0]*float64(k), 20), v(90, step[0]*float64(k+1), 52)))
		}
		eitherWay(t, boxes, func(t *testing.T, s *stage) {
			for _, wish := range []geom.Vec3{{X: 0.5}, {X: 4}, {X: 9}, {X: 2, Z: 2}, {X: 1, Z: -3}} {
				a, ticks := s.spawn(v(49, 0, 51)), int(7*60/wish.X)
				up := a.walk(wish, ticks)
				require.InDelta(t, 8*step[0]+skin, up.end.Y, 0.011, "%v %v", step, wish)
				require.Greater(t, up.end.X, 55.0, "%v %v", step, wish)
				down := a.walk(v(-wish.X, 0, 0), ticks)
				require.InDelta(t, skin, down.end.Y, 0.011, "%v %v", step, wish)
				require.Zero(t, up.airborne+down.airborne, "%v %v", step, wish)
				must(a.Remove())
			}
		})
	}
}

func TestACharacterStepsOntoALowCylinderAndIsStoppedByAHighOne(t *testing.T) {
	for _, scale := range []geom.Vec3{geom.V(1, 1, 1), geom.V(1, 1, 1.7)} {
		for height, want := range map[float64]geom.Vec3{0.3: geom.V(51, 0.3, 50), 0.7: geom.V(47.6, 0, 50)} {
			a := level(landblock.Static{Shape: shape.Cylinder(2, height), Position: geom.V(50, 0, 50), Scale: scale}).spawn(geom.V(45, 0.05, 50))
			a.walk(geom.V(3, 0, 0), 120)
			assert.InDelta(t, 0, a.at().Sub(want).Len(), 0.15, "height %g: %v", height, a.at())
			assert.True(t, a.footing().Grounded)
		}
	}
}

func TestALedgeOverTheStepHeightStopsACharacter(t *testing.T) {
	eitherWay(t, []landblock.Static{fixture.Box(v(50, 0, 0), v(90, 0.45, 99))}, func(t *testing.T, s *stage) {
		for k, wish := range []geom.Vec3{{X: 1}, {X: 5, Z: 1}, {X: 30}} {
			assert.Less(t, s.spawn(v(49, 0, 10+20*float64(k))).walk(wish, 120).high.Y, 0.03)
		}
		assert.Greater(t, s.add(physics.CharacterDef{Position: v(49, 0, 80), StepUp: 0.5, Radius: 0.2}).walk(v(2, 0, 0), 120).end.X, 52.0)
		off := s.spawn(v(51, 0.5, 90)).walk(v(-3, 0, 0), 60)
		assert.InDelta(t, 3, off.slowest, 0.01)
	})
}

func TestNothingCreepsUpASteepSlope(t *testing.T) {
	for _, degrees := range []float64{51, 65, 85} {
		rise := math.Tan(degrees * math.Pi / 180)
		s := shaped(func(x, _ float64) float64 { return max(0, x-48) * rise })
		for k, wish := range []geom.Vec3{{X: 1}, {X: 6, Z: 4}, {X: 0.5, Z: 6}, {X: 50}} {
			a := s.spawn(v(47, 0, 10+30*float64(k)))
			walk := a.walk(wish, 200)
			require.Less(t, walk.high.Y, 0.03, "%v° %v", degrees, wish)
			require.Zero(t, walk.airborne, "%v° %v", degrees, wish)
			highest := 0.0
			for range 200 {
				must(a.Jump(4))
				highest = max(highest, a.walk(wish, 1).end.Y)
			}
			require.Less(t, highest, 16/(2*9.81)+0.05, "%v° %v", degrees, wish)
			must(a.Remove())
		}
		slide := s.spawn(v(52, 4*rise+4, 150))
		assert.InDelta(t, skin, slide.walk(geom.Vec3{}, 300).end.Y, 0.011, "it slides down")
	}
}

func TestACharacterRestsAndCanJumpInASteepGully(t *testing.T) {
	a := shaped(func(x, _ float64) float64 { return 2 * math.Abs(x-48) }).spawn(v(48.3, 2, 50))
	a.walk(geom.Vec3{}, 60)
	rest := a.walk(v(2, 0, 0), 120)
	assert.Less(t, rest.high.Sub(rest.low).Len(), 0.02)
	assert.Zero(t, rest.airborne)
	assert.InDelta(t, 3, a.walk(v(0, 0, 3), 60).slowest, 0.01)
	must(a.Jump(5))
	assert.InDelta(t, rest.end.Y+25/(2*9.81), a.walk(geom.Vec3{}, 90).high.Y, 0.03)
}

func TestAJumpIsBallisticAndACeilingEndsIt(t *testing.T) {
	s := level(fixture.Box(v(60, 2.3, 40), v(70, 3, 60)))
	a := s.spawn(v(50, 0, 50))
	must(a.Jump(5))
	flight := a.walk(v(1, 0, 0), 90)
	assert.InDelta(t, skin+25/(2*9.81), flight.high.Y, 0.002)
	assert.InDelta(t, 2*5/9.81*60, flight.airborne, 1.5)

	a = s.spawn(v(65, 0, 50))
	must(a.Jump(20))
	flight = a.walk(geom.Vec3{}, 60)
	assert.InDelta(t, 0.5-skin, flight.high.Y, 0.011)
	assert.Less(t, flight.airborne, 24)
}

func TestACrouchedCharacterFitsUnderAndCannotStandThere(t *testing.T) {
	a := level(fixture.Box(v(52, 1.2, 40), v(55, 3, 60))).spawn(v(50, 0, 50))
	assert.Less(t, a.walk(v(3, 0, 0), 60).end.X, 52.0)
	assert.True(t, fixture.Must(a.SetHeight(1)))
	assert.Greater(t, a.walk(v(3, 0, 0), 40).end.X, 53.0)
	assert.False(t, fixture.Must(a.SetHeight(1.8)))
	assert.Equal(t, 1.0, a.footing().Height)
	a.walk(v(3, 0, 0), 60)
	assert.True(t, fixture.Must(a.SetHeight(1.8)))
	hit := a.stage.root.Raycast(a.at().Add(v(0, 5, 0)), v(0, -1, 0), 9, collision.Filter{})
	assert.InDelta(t, 3.2, hit.Distance, 1e-6)
	assert.Equal(t, a.Owner(), hit.Thing.Owner)
}

func TestNoSpeedTunnelsThroughASheet(t *testing.T) {
	sheet := shape.Mesh([]geom.Vec3f{{Z: -90}, {Z: 90}, {Y: 500}}, [][3]uint32{{0, 1, 2}})
	s := level(landblock.Static{Shape: sheet, Position: v(100, -1, 96)})
	for k, speed := range []float64{50, 333, 1000} {
		assert.InDelta(t, 99.6-skin, s.spawn(v(70.3, 0, 80+10*float64(k))).walk(v(speed, 0, 0), 60).high.X, 0.011)
	}
	assert.InDelta(t, skin, s.spawn(v(20, 3000, 20)).walk(geom.Vec3{}, 2400).low.Y, 0.011)
}

func TestCharactersBlockEachOtherUnlessTheirMasksSayNot(t *testing.T) {
	s := level()
	still := s.spawn(v(52, 0, 50))
	assert.InDelta(t, 51.2-skin, s.spawn(v(50, 0, 50)).walk(v(3, 0, 0), 90).end.X, 0.011)
	assert.Equal(t, v(52, still.at().Y, 50), still.at())
	ghost := s.add(physics.CharacterDef{Position: v(55, 0, 50), Surface: landblock.Surface{Layers: 2}, Mask: 2 | 4})
	assert.Less(t, ghost.at().Y, -1.0, "its mask leaves out the terrain too")

	twins := []actor{{fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(20, 0, 20)})), s}, s.spawn(v(20, 0, 20))}
	s.run(120)
	assert.Greater(t, twins[0].at().Sub(twins[1].at()).Len(), 0.8)
	assert.GreaterOrEqual(t, min(twins[0].at().Y, twins[1].at().Y), 0.0)
}

func TestFootingReportsGroundMaterialAndCell(t *testing.T) {
	floor := fixture.Box(v(50, 0, 40), v(60, 0.2, 60))
	floor.Key, floor.Material, floor.Tag = 5, 3, 77
	c := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{floor}}
	c.Cells, c.Portals = fixture.Rooms(landblock.Grid{}, 1, 4, v(50, 0, 48))
	s := newStage(landblock.Grid{})
	s.put(0, c)
	a := s.spawn(v(47, 0, 50))
	f := a.footing()
	assert.Equal(t, collision.Terrain, f.Ground.Kind)
	assert.Equal(t, []int{1, 2}, []int{int(f.Cell.Column), int(f.Cell.Row)})
	a.walk(v(5, 0, 0), 60)
	f = a.footing()
	assert.Equal(t, []int{5, 3, 77, 10000}, []int{int(f.Ground.Key), int(f.Material), int(f.Tag), int(f.Cell.Key)})
	assert.Equal(t, v(0, 1, 0), f.Normal)
}

func TestACharacterWaitsForAbsentGround(t *testing.T) {
	s := level()
	a := s.spawn(v(190, 0, 50))
	assert.InDelta(t, 191.6-skin, a.walk(v(50, 0, 3), 30).high.X, 0.011)
	before := a.at()
	s.retire(0)
	assert.Equal(t, before, a.walk(v(50, 0, 0), 30).end)
	assert.Equal(t, physics.Parked, fixture.Must(a.Motion()).State)

	// Terrain alone is not enough: a wall may be missing.
	fixture.Must(staging.Publish(s.root, fixture.Must(landblock.PrepareFar(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: fixture.Flat(7)}))))
	assert.Equal(t, before, a.walk(v(-5, 0, 0), 30).end)
	s.put(0, landblock.Content{Terrain: fixture.Flat(7)})
	end := a.walk(v(-5, 0, 0), 60).end
	assert.InDelta(t, 0, end.Sub(before.Add(v(-5, 7, 0))).Len(), 0.01)

	must(a.SetPose(physics.Pose{Position: v(300, 0, 50)}))
	s.run(5)
	s.put(1, landblock.Content{Terrain: fixture.Flat(30)})
	assert.InDelta(t, 30+skin, a.walk(geom.Vec3{}, 5).end.Y, 0.011)
	assert.Equal(t, []physics.EventKind{physics.WasParked, physics.Resumed, physics.WasParked, physics.Resumed}, s.kinds())
}

func TestACharacterInACaveStaysThereWhenTheTerrainComesBack(t *testing.T) {
	cave := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{fixture.Box(v(40, -9, 40), v(60, -8, 60)), fixture.Box(v(40, -5, 40), v(50.5, -4, 60))}}
	s := newStage(landblock.Grid{})
	a := s.spawn(v(50, -8, 50))
	for _, height := range []float64{0, 3} {
		cave.Terrain = fixture.Flat(height)
		s.put(0, cave)
		assert.InDelta(t, -8+skin, a.walk(v(1, 0, 0), 60).end.Y, 0.011)
		s.retire(0)
		s.run(2)
	}
}

func TestTerrainsThatDoNotMeetCannotBeWalkedUnder(t *testing.T) {
	s := level()
	s.put(1, landblock.Content{Terrain: fixture.Flat(9)})
	walk := s.spawn(v(188, 0, 50)).walk(v(5, 0, 0), 200)
	assert.InDelta(t, 192, walk.end.X, 0.1)
	assert.GreaterOrEqual(t, walk.low.Y, 0.0)
}

func TestACharacterRidesATurningPlatformWithoutDrifting(t *testing.T) {
	s := level()
	deck := fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Box(v(5, 0.5, 5)), Position: v(50, 5, 50)}))
	a := s.spawn(v(53, 5.6, 50))
	must(deck.SetVelocity(v(4, 1, 2), v(0, 1.5, 0)))
	assert.Zero(t, a.walk(geom.Vec3{}, 600).airborne)
	m := fixture.Must(deck.Motion())
	assert.InDelta(t, 0, m.Rotation.Inverse().Rotate(a.at().Sub(m.Position)).Sub(v(3, 0.5+skin, 0)).Len(), 0.002)
	assert.Equal(t, deck.Owner(), a.footing().Ground.Owner)
	assert.InDelta(t, 4.5, a.footing().Velocity.Sub(m.Velocity).Len(), 0.01)

	must(deck.Remove())
	assert.InDelta(t, skin, a.walk(geom.Vec3{}, 200).end.Y, 0.011)
}

func TestWalkingAndJumpingInAFastCarriageMatchSolidGround(t *testing.T) {
	s := level()
	for i := range int32(5) {
		s.put(i+1, landblock.Content{Terrain: fixture.Flat(0)})
	}
	end := shape.Box(v(0.05, 2, 2))
	carriage := fixture.Must(s.AddKinematic(physics.KinematicDef{
		Shape: shape.Box(v(4, 0.1, 2)), Position: v(50, 1, 50),
		Parts: []physics.Part{{Shape: end, Position: v(-4, 2, 0)}, {Shape: end, Position: v(4, 2, 0)}},
	}))
	a := s.spawn(v(50, 1.2, 50))
	must(carriage.SetVelocity(v(80, 0, 0), geom.Vec3{}))
	local := func() geom.Vec3 { return a.at().Sub(fixture.Must(carriage.Motion()).Position) }
	a.walk(v(-2, 0, 0), 180)
	assert.InDelta(t, -3.55+skin, local().X, 0.011)
	must(a.Jump(4))
	assert.InDelta(t, 1.1+skin+16/(2*9.81), a.walk(v(2, 0, 0), 120).high.Y, 0.011)
	assert.InDelta(t, 0.45+skin, local().X, 0.011)
}

func TestSensorsReportEnteringAndLeaving(t *testing.T) {
	s := level()
	sensor := fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: v(53, 1, 50), Sensor: true}))
	a := s.spawn(v(50, 0, 50))
	assert.InDelta(t, 3, a.walk(v(3, 0, 0), 120).slowest, 1e-6)
	a.walk(v(-3, 0, 0), 60)
	must(a.Remove())
	s.run(1)
	require.Equal(t, []physics.EventKind{physics.SensorEntered, physics.SensorLeft, physics.SensorEntered, physics.SensorLeft}, s.kinds())
	assert.Equal(t, sensor, s.events[0].Body)
	assert.Equal(t, a.Owner(), s.events[3].Other.Owner)
	assert.InDelta(t, 40+1.6/3*60, s.events[0].Tick, 1.5)
	assert.Equal(t, collision.Clear, s.root.Raycast(v(40, 1, 50), v(1, 0, 0), 30, collision.Filter{}).Status)
	assert.Equal(t, collision.Hit, s.root.Raycast(v(40, 1, 50), v(1, 0, 0), 30, collision.Filter{Only: collision.Sensor}).Status)
}

func TestFramesOfAnyLengthTickAtSixtyAndDrawSmoothly(t *testing.T) {
	s := level()
	a := s.spawn(v(50, 0, 50))
	a.walk(v(6, 0, 0), 1)
	start, ticks := fixture.Must(a.Interpolated()).Position.X, 0
	for frame := range 1000 {
		ticks += fixture.Must(s.Advance(7 * time.Millisecond))
		require.InDelta(t, start+6*0.007*float64(frame+1), fixture.Must(a.Interpolated()).Position.X, 1e-6)
	}
	assert.Equal(t, 420, ticks)
	assert.Equal(t, 4, fixture.Must(s.Advance(time.Second)))
	assert.Equal(t, uint64(56), s.DroppedTicks())
	assert.Zero(t, fixture.Must(s.Advance(-time.Second)))
}

func TestBadDefinitionsAndStaleHandlesAreErrors(t *testing.T) {
	s, nan := level(), math.NaN()
	for _, def := range []physics.CharacterDef{{Radius: -1}, {Radius: 1}, {Height: nan}, {StepUp: -2}, {MaxSlope: 2}, {Position: v(nan, 0, 0)}, {Mass: -1}} {
		_, err := s.AddCharacter(def)
		assert.ErrorIs(t, err, collision.ErrArgument, "%+v", def)
	}
	_, err := s.AddKinematic(physics.KinematicDef{})
	assert.ErrorIs(t, err, shape.ErrInvalid)
	a := s.spawn(v(50, 0, 50))
	assert.ErrorIs(t, a.Move(v(nan, 0, 0)), collision.ErrArgument)
	assert.ErrorIs(t, a.Jump(-1), collision.ErrArgument)
	assert.ErrorIs(t, s.root.RemoveOwner(a.Owner()), collision.ErrArgument)
	must(a.Remove())
	s.spawn(v(50, 0, 50))
	assert.ErrorIs(t, a.Move(v(1, 0, 0)), collision.ErrStale)
	assert.ErrorIs(t, physics.Body{}.Remove(), collision.ErrStale)
}

func TestTerrainThatArrivesOverAWaitingCharacterLeavesItOnTopOfAnyRock(t *testing.T) {
	s := newStage(landblock.Grid{})
	a := s.spawn(v(50, 2, 50))
	s.put(0, landblock.Content{Terrain: fixture.Flat(9), Statics: []landblock.Static{fixture.Box(v(40, 0, 40), v(60, 1, 60))}})
	assert.InDelta(t, 9+skin, a.walk(geom.Vec3{}, 5).end.Y, 0.011)
	assert.InDelta(t, 1+skin, s.spawn(v(45, 2, 45)).at().Y, 0.011, "one placed on that floor afterwards was meant to be there")
}

func TestTerrainThatRisesLiftsACharacterThatIsWaitingForItsTurn(t *testing.T) {
	savings := physics.Savings{Near: 10, Mid: 20, Far: 400}
	savings.Limits[physics.CharacterLine].Cut = 0.75
	for phase := range physics.MaxStride {
		s := level()
		must(s.SetSavings(savings))
		must(s.SetObservers([]geom.Vec3{v(150, 0, 150)}))
		a := s.spawn(v(50, 0, 50))
		require.Zero(t, a.walk(v(3, 0, 0), 20+phase).slowest, "it sits out ticks")
		s.put(0, landblock.Content{Terrain: fixture.Flat(2)})
		s.run(1)
		assert.InDelta(t, 2+skin, a.at().Y, 0.011, "phase %d", phase)
	}
}

func TestRunningOffALedgeIsAFallAndNotASnap(t *testing.T) {
	s := level(fixture.Box(v(20, 0, 0), v(50, 1, 99)))
	for k, def := range []physics.CharacterDef{{}, {MaxSlope: 1.57}} {
		def.Position = v(45, 1, 20+20*float64(k))
		a := s.add(def)
		for range 30 {
			before := a.at().Y
			require.Less(t, before-a.walk(v(50, 0, 0), 1).end.Y, 0.45)
		}
	}
}

func TestTheSliverBetweenTerrainsOfDifferentResolutionIsAWall(t *testing.T) {
	s := level()
	s.put(1, landblock.Content{Terrain: fixture.Terrain(landblock.Grid{}, landblock.ID{I: 1}, 3, func(_, z float64) float64 { return min(z, 192-z, 5) })})
	walk := s.spawn(v(190, 0, 80)).walk(v(5, 0, 3), 120)
	assert.InDelta(t, 191.6-skin, walk.high.X, 0.011)
	assert.InDelta(t, 86, walk.end.Z, 0.01)
}

// A restore forgets which characters are at rest, so the twin that is restored in every tick runs every step.
func TestSkippingTheStepsOfCharactersAtRestChangesNoBit(t *testing.T) {
	ledge := cuboid(v(51, 0, 48), v(54, 0.3, 52))
	twins := [2]*stage{}
	for k := range twins {
		twins[k] = level(ledge, cuboid(v(48, 2, 48), v(54, 3, 52)), cuboid(v(40, 0, 40), v(41, 3, 60)))
	}
	var hashes [2][]uint64
	for k, s := range twins {
		var saved physics.Snapshot
		stuck, idle, visitor := s.spawn(v(49, 0, 50)), s.spawn(v(42, 0, 45)), s.spawn(v(42, 0, 55))
		must(stuck.Move(v(2, 0, 0)))
		for tick := range 700 {
			switch tick {
			case 100: // the ceiling goes, and so it can step up
				s.put(0, landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{ledge}})
			case 200:
				must(visitor.Move(v(0, 0, -5)))
			case 400:
				s.kinematic(shape.Box(v(0.1, 1, 1)), v(39, 1, 45), v(2, 0, 0))
			case 600:
				must(idle.Jump(3))
			}
			if s.run(1); k == 1 {
				must(s.Save(&saved))
				must(s.Restore(&saved))
			}
			hashes[k] = append(hashes[k], fixture.Must(s.Hash()))
		}
		assert.Greater(t, stuck.at().X, 54.0)
		assert.Greater(t, idle.at().X, 45.0)
	}
	assert.Equal(t, hashes[0], hashes[1])
}

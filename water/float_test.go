package water_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/water"
)

// shareUnder samples how much of a shape is beneath the height 0.
func shareUnder(s *shape.Shape, pose physics.Pose) float64 {
	inside, under, bounds := 0.0, 0.0, s.Bounds()
	for i := range 30_000 {
		along := func(step float64) float64 { _, part := math.Modf(0.5 + step*float64(i)); return part }
		p := bounds.Min.Add(bounds.Max.Sub(bounds.Min).Mul(geom.V(along(0.8191725133961645), along(0.6710436067037893), along(0.5497004779019703))))
		if s.Contains(p) {
			if inside++; pose.Rotation.Rotate(p).Y+pose.Position.Y < 0 {
				under++
			}
		}
	}
	return under / inside
}

func TestEveryShapeComesToRestDisplacingItsWeight(t *testing.T) {
	skipIfShort(t)
	r, l := rng.New(1), flooded(t, lake)
	type floater struct {
		physics.Body
		shape   *shape.Shape
		density float64
	}
	var all []floater
	for i, s := range fixture.Shapes(&r)[:5] {
		for k, density := range []float64{30, 300, 500, 900} {
			at := geom.V(192, 3, 20+30*float64(i)+7*float64(k)) // on a border
			all = append(all, floater{l.add(rigid.BodyDef{Shape: s, Position: at, Rotation: r.Rotation(), Density: density}), s, density})
		}
	}
	l.rest(90)
	for _, f := range all {
		assert.InDelta(t, f.density/1000, shareUnder(f.shape, motion(f.Body).Pose), 0.006, "kind %d of %g kg/m³", f.shape.Kind(), f.density)
	}
}

func TestDraughtFollowsTheWatersDensityAndNothingCountsTwice(t *testing.T) {
	brine := water.Volume{Bounds: box(100, bed, 0, 150, 0, 99), Density: 1250}
	l := flooded(t, lake, lake, water.Volume{Bounds: box(0, -0.2, 0, 51, 0, 99)}, brine)
	l.put(landblock.ID{J: 1}, water.Volume{Bounds: box(0, bed, 0, 250, 0, 192)}) // which reaches into the lake of [1,1]
	want := map[physics.Body]float64{}
	for at, draught := range map[geom.Vec3]float64{{X: 50, Z: 50}: 0.5, {X: 120, Z: 50}: 0.4, {X: 192, Z: 192}: 0.5, {X: 250, Z: 250}: 0.5} {
		want[l.add(rigid.BodyDef{Shape: raft, Position: at.Add(geom.V(0, 1, 0)), Density: 500})] = draught
	}
	l.rest(15)
	for b, draught := range want {
		assert.InDelta(t, 0.5-draught, height(b), 0.002)
	}
}

func TestBodiesRightThemselves(t *testing.T) {
	l, over := flooded(t, lake), geom.AxisAngle(geom.V(1, 0, 0.3), 2.6)
	plank := l.add(rigid.BodyDef{Shape: shape.Box(geom.V(1, 0.05, 0.3)), Position: geom.V(20, 0, 20), Rotation: geom.AxisAngle(geom.V(0, 0, 1), 1.5), Density: 500})
	buoy := l.add(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(30, 0, 20), Rotation: over, Density: 500, CentreShift: geom.V(0, -0.2, 0)})
	spar := l.add(rigid.BodyDef{Shape: shape.Cylinder(0.2, 2), Position: geom.V(40, 0, 20), Rotation: over, Density: 700, CentreShift: geom.V(0, -1, 0)})
	log := l.add(rigid.BodyDef{Shape: shape.Capsule(0.2, 2), Position: geom.V(50, 0, 20), Rotation: geom.AxisAngle(geom.V(1, 0, 0), 0.05), Density: 600})
	pontoon := shape.Box(geom.V(0.3, 0.3, 2))
	catamaran := l.add(rigid.BodyDef{
		Parts:    []physics.Part{{Shape: pontoon, Position: geom.V(-1.5, 0, 0)}, {Shape: pontoon, Position: geom.V(1.5, 0, 0)}},
		Position: geom.V(60, 0, 20), Rotation: geom.AxisAngle(geom.V(0, 0, 1), 1), Density: 250,
	})
	l.rest(60)
	for i, b := range []physics.Body{plank, buoy, spar, catamaran} {
		assert.InDelta(t, 1, upness(b), 1e-3, "body %d", i)
	}
	assert.InDelta(t, 0, upness(log), 0.01)
	assert.InDelta(t, 0.15, height(catamaran), 0.002)
}

func TestLightThinTinyAndHugeBodiesSettle(t *testing.T) {
	skipIfShort(t)
	r := rng.New(2)
	for _, s := range []*shape.Shape{
		shape.Sphere(0.02), shape.Sphere(0.3), shape.Box(geom.V(1, 0.002, 1)), shape.Box(geom.V(0.5, 0.02, 0.5)), shape.Box(geom.V(0.01, 0.01, 0.01)),
		shape.Cylinder(0.01, 1), shape.Capsule(0.1, 0.3), shape.Box(geom.V(15, 2, 4)),
	} {
		for _, density := range []float64{1, 20, 600} {
			t.Run(fmt.Sprint(s.Kind(), s.Bounds().Max, density), func(t *testing.T) {
				l := flooded(t, lake)
				sunk := l.add(rigid.BodyDef{Shape: s, Position: geom.V(50, -1, 50), Rotation: geom.AxisAngle(r.Direction(), 0.2), Density: density})
				dropped := l.add(rigid.BodyDef{Shape: s, Position: geom.V(150, 2+s.Bounds().Max.Len(), 50), Rotation: r.Rotation(), Density: density})
				for range 120 {
					l.step(1)
					require.Less(t, motion(sunk).Velocity.Len(), 12.0)
					require.Less(t, motion(dropped).Velocity.Len(), 25.0)
				}
				l.rest(90)
				for _, b := range []physics.Body{sunk, dropped} {
					assert.InDelta(t, density/1000, shareUnder(s, motion(b).Pose), 0.05)
					assert.True(t, fixture.Must(b.InWater()))
				}
			})
		}
	}
}

func TestAStoneSinksAtItsTerminalSpeedAndABodyBarelyHeavierSinksToo(t *testing.T) {
	l := flooded(t, lake)
	stone := l.add(rigid.BodyDef{Shape: shape.Box(geom.V(0.1, 0.1, 0.1)), Position: geom.V(20, -0.6, 20), Density: 2000})
	sodden := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(30, -8.5, 20), Density: 1001})
	l.step(110)
	speed := -motion(stone).Velocity.Y
	assert.InEpsilon(t, 0.2*1000*9.81, 1000*speed*(speed+0.5)/2, 0.01)
	l.rest(60)
	assert.InDelta(t, bed+0.1, height(stone), 0.01)
	assert.InDelta(t, bed+0.5, height(sodden), 0.03)
}

func TestALoadedRaftSinksByItsCargosWeight(t *testing.T) {
	for _, density := range []float64{2, 30, 300} {
		l := flooded(t, lake)
		boat := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(50, 0.5, 50), Density: density})
		for _, x := range []float64{-1, 1} {
			l.add(rigid.BodyDef{Shape: cube, Position: geom.V(50+x, 1.6, 50), Mass: 600})
		}
		l.rest(30)
		assert.InDelta(t, 0.5-density/1000-0.1, height(boat), 0.003, "a raft of %g kg/m³", density)
	}
}

func TestAMooredFloatPullsWithItsBuoyancy(t *testing.T) {
	l := flooded(t, lake)
	at := geom.V(50, -4, 50)
	float := l.add(rigid.BodyDef{Shape: cube, Position: at, Density: 10})
	joint := fixture.Must(l.solver.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: float, Anchor: at.Sub(geom.V(0, 2, 0))}))
	l.rest(10)
	assert.InDelta(t, -4, height(float), 0.05)
	assert.InEpsilon(t, 990*9.81, fixture.Must(joint.State()).Force.Len(), 0.01)
}

func TestACurrentCarriesThingsHoweverSlow(t *testing.T) {
	for _, speed := range []float64{0.02, 2} {
		river := lake
		river.Current = geom.V(speed, 0, 0)
		l := flooded(t, river)
		boat := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(150, 0.3, 50), Density: 200})
		stone := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(150, bed+0.5, 60), Density: 2600})
		l.step(1800)
		assert.InEpsilon(t, speed, motion(boat).Velocity.X, 0.01)
		assert.Equal(t, physics.Asleep, motion(stone).State)
	}
}

func TestFastBodiesAreSlowedAndReportedEvenByThinWater(t *testing.T) {
	for k := range 12 {
		l := flooded(t, water.Volume{Bounds: box(100, -5, 0, 100.5, 5, 99)})
		bullet := l.add(rigid.BodyDef{Shape: shape.Sphere(0.02), Position: geom.V(10+0.37*float64(k), 0, 50), Velocity: geom.V(240, 0, 0), Density: 8000, Weightless: true})
		l.step(40)
		require.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterLeft}, l.kinds())
		assert.InDelta(t, 100, l.events[0].Point.X, 0.03)
		assert.InDelta(t, 100.5, l.events[1].Point.X, 0.03)
		assert.InDelta(t, 240, l.events[0].Speed, 0.01)
		assert.InDelta(t, 240*math.Exp(-0.5*1000/8000/0.04/2), motion(bullet).Velocity.X, 12)
	}
}

func TestNoSavingSkipsWater(t *testing.T) {
	for name, savings := range map[string]physics.Savings{
		"none":         {},
		"reduced rate": {Stride: 4},
		"long steps":   {StepTicks: 4},
		"forced sleep": {Shed: true, Near: 1, Mid: 2, Far: 1e6},
	} {
		t.Run(name, func(t *testing.T) {
			l := flooded(t, lake)
			w := l.saving(savings, geom.V(900, 0, 0))
			add := func(at geom.Vec3, density float64) physics.Body {
				return l.add(rigid.BodyDef{Shape: raft, Position: at, Density: density, Decimatable: true, Expendable: true})
			}
			falling, sinking := add(geom.V(50, 150, 50), 300), add(geom.V(70, -5, 50), 1010)
			for range 1500 {
				require.NoError(t, w.Step())
				require.Greater(t, height(falling), -4.0)
			}
			assert.InDelta(t, 0.2, height(falling), 0.003)
			assert.InDelta(t, bed+0.5, height(sinking), 0.03)
		})
	}
}

func TestAFloodReachesBodiesThatAreWaitingForTheirTurn(t *testing.T) {
	l := flooded(t)
	w := l.saving(physics.Savings{Shed: true, Near: 100, Mid: 200, Far: 400, MaxWork: 20, MaxAwake: 1000}, geom.V(50, 0, 0))
	var rafts []physics.Body
	for k := range 20 {
		rafts = append(rafts, l.add(rigid.BodyDef{Shape: raft, Position: geom.V(20+5*float64(k), bed+0.5, 50), Density: 300, NeverSleep: true}))
	}
	for range 60 {
		require.NoError(t, w.Step())
	}
	require.Positive(t, l.solver.Stats().Slowed)
	l.fill(lake)
	require.NoError(t, w.Step())
	for _, r := range rafts {
		assert.True(t, fixture.Must(r.InWater()))
	}
}

func TestEnteringAndLeavingAreEvents(t *testing.T) {
	l := flooded(t, lake)
	ball := l.add(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(50, 5.5, 60), Density: 700})
	l.rest(20)
	require.Equal(t, []physics.EventKind{physics.WaterEntered}, l.kinds())
	assert.Equal(t, ball, l.events[0].Body)
	assert.InDelta(t, math.Sqrt(2*9.81*5), l.events[0].Speed, 0.2)
	assert.InDelta(t, 0, l.events[0].Point.Sub(geom.V(50, 0, 60)).Len(), 1e-3)
	require.NoError(t, ball.SetPose(physics.Pose{Position: geom.V(50, 50, 60)}))
	l.step(1)
	assert.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterLeft}, l.kinds())

	require.NoError(t, ball.Remove())
	l.events = nil
	lift := fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: cube, Position: geom.V(20, 1, 20), Velocity: geom.V(0, -1, 0)}))
	l.add(rigid.BodyDef{Shape: cube, Position: geom.V(90, 1, 20), Sensor: true})
	l.step(60)
	require.NoError(t, lift.Remove())
	l.step(1)
	assert.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterLeft}, l.kinds())
	assert.Equal(t, []physics.Body{lift, lift}, []physics.Body{l.events[0].Body, l.events[1].Body})
}

func TestAShipsFrameKeepsItsHoldDry(t *testing.T) {
	l := flooded(t, lake)
	ship := fixture.Must(l.Physics().AddKinematic(physics.KinematicDef{Shape: raft, Position: geom.V(50, -3, 50)}))
	require.NoError(t, l.solver.SetFrame(ship, box(-2, 0, -1.5, 2, 4, 1.5)))
	crate := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(50, -2, 50), Density: 100})
	l.rest(5)
	assert.InDelta(t, -2, height(crate), 0.01)
	require.NoError(t, l.solver.RemoveFrame(ship))
	l.rest(20)
	assert.InDelta(t, 0.4, height(crate), 0.003)
}

func TestACarFordsAndThenFloats(t *testing.T) {
	travel := func(depth float64) (physics.Body, float64) {
		l := flooded(t, water.Volume{Bounds: box(0, bed, 0, 384, bed+depth, 384)})
		car := fixture.Must(l.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: geom.V(50, bed+1, 20)}}))
		l.step(300)
		require.NoError(t, car.Drive(rigid.Controls{Throttle: 1}))
		l.step(300)
		return car.Body, motion(car.Body).Position.Z - 20
	}
	_, dry := travel(0.01)
	_, fording := travel(0.55)
	afloat, swimming := travel(5)
	assert.Less(t, fording, dry)
	assert.Greater(t, fording, 3.0)
	assert.InDelta(t, 0, swimming, 1)
	assert.InDelta(t, bed+5, height(afloat), 0.5)
}

func TestFloatingIsTheSameWithZUpAndWithAnyNumberOfWorkers(t *testing.T) {
	run := func(up landblock.Axis, workers int) (poses []geom.Vec3, hash uint64) {
		grid, r := landblock.Grid{Up: up}, rng.New(3)
		space := grid.Space()
		river := water.Volume{Bounds: space.OutBox(lake.Bounds), Current: space.Out(geom.V(1, 0, 0.5))}
		l := openDry(t, basin{landblock.Layout{Grid: grid}, []water.Volume{river}}, workers)
		require.NoError(t, water.Attach(l.Physics()))
		l.pin(river.Bounds.Grow(-1), landblock.Near)
		var bodies []physics.Body
		for i := range 100 {
			s := []*shape.Shape{shape.Sphere(0.4), shape.Cylinder(0.6, 0.2), shape.Capsule(0.3, 0.4), cube}[i%4]
			at := space.Out(geom.V(180+2.5*float64(i%10), r.Range(-2, 2), 50+2.5*float64(i/10)))
			bodies = append(bodies, l.add(rigid.BodyDef{Shape: s, Position: at, Rotation: space.OutQuat(r.Rotation()), Density: r.Range(100, 1200)}))
		}
		l.step(40)
		for _, b := range bodies {
			poses = append(poses, space.In(motion(b).Position))
		}
		return poses, fixture.Must(l.Hash())
	}
	poses, hash := run(landblock.YUp, 1)
	_, shared := run(landblock.YUp, 3)
	assert.Equal(t, hash, shared)
	turned, _ := run(landblock.ZUp, 1)
	for i := range poses {
		require.InDelta(t, 0, poses[i].Sub(turned[i]).Len(), 1e-3, "body %d", i)
	}
}

func TestASteadyStepDoesNotAllocateAndSleepersAndDryBodiesCostNothing(t *testing.T) {
	r, river := rng.New(4), water.Volume{Bounds: box(0, bed, 0, 384, 0, 100), Current: geom.V(0.3, 0, 0)}
	l := flooded(t, river, water.Volume{Bounds: box(0, bed, 200, 384, 0, 300)})
	for i, s := range fixture.Shapes(&r)[:5] {
		l.add(rigid.BodyDef{Shape: s, Position: geom.V(182, 0, 10+10*float64(i)), Density: 400})
		l.add(rigid.BodyDef{Shape: raft, Position: geom.V(50+10*float64(i), 0, 250), Density: 400})
		l.add(rigid.BodyDef{Shape: s, Position: geom.V(50+10*float64(i), bed+2, 150), NeverSleep: true})
	}
	fixture.Must(l.AddCharacter(physics.CharacterDef{Position: geom.V(20, -1, 20)}))
	l.step(1800)
	assert.Equal(t, 5, l.solver.Stats().Floating)
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = l.Step() }))
	assert.Zero(t, testing.AllocsPerRun(10, func() { water.At(l.Querier, geom.V(50, -1, 50)) }))
}

func TestAttachingChangesNothingInAWorldWithNoWater(t *testing.T) {
	run := func(l *lab) uint64 {
		l.pin(lake.Bounds, landblock.Near)
		l.add(rigid.BodyDef{Shape: cube, Position: geom.V(50, 9, 50), Velocity: geom.V(3, 0, 1), Spin: geom.V(1, 2, 3)})
		fixture.Must(l.AddCharacter(physics.CharacterDef{Position: geom.V(20, 0, 20)}))
		l.step(200)
		return fixture.Must(l.Hash())
	}
	assert.Equal(t, run(openDry(t, basin{}, 1)), run(open(t, basin{})))
}

func BenchmarkFloating(b *testing.B) {
	r := rng.New(1)
	for i, s := range fixture.Shapes(&r)[:5] {
		b.Run([...]string{"sphere", "capsule", "box", "hull", "cylinder"}[i], func(b *testing.B) {
			l := flooded(b, lake)
			for k := range 1000 {
				l.add(rigid.BodyDef{Shape: s, Position: geom.V(10+5*float64(k%32), 0, 10+5*float64(k/32)), Rotation: r.Rotation(), Density: 500, NeverSleep: true})
			}
			l.step(60)
			for b.Loop() {
				l.step(1)
			}
		})
	}
}

func TestCrowdsJointedBodiesAndFloatsUnderARoofSleep(t *testing.T) {
	skipIfShort(t)
	r, l := rng.New(5), flooded(t, lake)
	l.edit(func(b *edit.Batch) { b.Put(fixture.Box(geom.V(90, -3, 90), geom.V(110, -2.99, 110))) })
	var trapped, loose []physics.Body
	for i, density := range []float64{1, 30, 600} {
		trapped = append(trapped, l.add(rigid.BodyDef{Shape: shape.Box(geom.V(0.1, 0.1, 0.1)), Position: geom.V(95+2*float64(i), -9, 100), Density: density}))
	}
	for i := range 27 {
		at := geom.V(50+float64(i%3), -4+float64(i/9), 50+float64(i/3%3))
		loose = append(loose, l.add(rigid.BodyDef{Shape: shape.Box(geom.V(0.4, 0.2, 0.3)), Position: at, Rotation: r.Rotation(), Density: r.Range(5, 900)}))
	}
	for i := range 6 {
		at := geom.V(20+0.8*float64(i), -3, 20)
		link := l.add(rigid.BodyDef{Shape: shape.Capsule(0.1, 0.25), Position: at, Rotation: geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2), Density: 985})
		if i > 0 {
			fixture.Must(l.solver.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: link, B: loose[len(loose)-1], Anchor: at.Sub(geom.V(0.4, 0, 0))}))
		}
		loose = append(loose, link)
	}
	l.rest(120)
	for _, b := range trapped {
		assert.InDelta(t, -3.1, height(b), 0.02)
	}
	for _, b := range loose {
		assert.Greater(t, height(b), -0.7)
	}
}

func TestALadenBoatThatCarriesAFrameTakesItsCargoAlong(t *testing.T) {
	river := lake
	river.Current = geom.V(1, 0, 0)
	l := flooded(t, river)
	boat := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(170, 0.3, 50), Density: 200})
	require.NoError(t, l.solver.SetFrame(boat, box(-2, 0.5, -1.5, 2, 3, 1.5)))
	crate := l.add(rigid.BodyDef{Shape: cube, Position: geom.V(170, 1.3, 50), Mass: 1200})
	l.step(2400)
	assert.InDelta(t, 0.2, height(boat), 0.005)
	assert.Greater(t, motion(boat).Position.X, 195.0)
	assert.InDelta(t, 0, motion(crate).Position.Sub(motion(boat).Position).Sub(geom.V(0, 1, 0)).Len(), 0.03)
}

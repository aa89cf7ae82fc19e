package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var (
	football = shape.Sphere(0.11)
	goalLine = shape.Box(v(0.01, 4, 4))
)

func (s *stage) gate(at geom.Vec3) physics.Body {
	return s.kinematic(physics.KinematicDef{Shape: goalLine, Position: at, Sensor: true})
}

func (s *stage) shoot(from, velocity geom.Vec3) physics.Body {
	return s.add(rigid.BodyDef{Shape: football, Position: from, Velocity: velocity, Weightless: true, Restitution: 0.9})
}

func (s *stage) stepTicks(n int) { require.NoError(s.t, s.SetSavings(physics.Savings{StepTicks: n})) }

// sensed spells what a sensor has reported of a body: E for entered, and L for left.
func (s *stage) sensed(sensor, body physics.Body) (story string) {
	for _, e := range s.events {
		if e.Body == sensor && e.Other.Owner == body.Owner() {
			story += map[physics.EventKind]string{physics.SensorEntered: "E", physics.SensorLeft: "L"}[e.Kind]
		}
	}
	return story
}

// atEachPace runs a test with and without long steps of the solver, and from each phase of those.
func atEachPace(t *testing.T, test func(s *stage), statics ...landblock.Static) {
	ground := flat(t).record(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: statics})
	for phase := range 1 + physics.MaxStride {
		t.Run(fmt.Sprint(phase), func(t *testing.T) {
			s := empty(t)
			s.publish(ground)
			s.add(rigid.BodyDef{Shape: crate, Position: v(180, 0.5, 180), NeverSleep: true})
			s.stepTicks(min(1, phase) * physics.MaxStride)
			s.run(4 + phase)
			test(s)
		})
	}
}

func TestWhatCrossesASensorEntersAndLeavesIt(t *testing.T) {
	atEachPace(t, func(s *stage) {
		gate := s.gate(v(60, 3, 50))
		var fast []physics.Body
		for k := range 20 {
			fast = append(fast, s.shoot(v(55-0.07*float64(k), 5, 47+0.3*float64(k)), v(30+10*float64(k%3), 0, 0)))
		}
		runner := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(51, 0.02, 50)}))
		require.NoError(s.t, runner.Move(v(120, 0, 0)))
		plate := shape.Mesh([]geom.Vec3f{{Y: -0.2}, {Y: 0.2, Z: -0.2}, {Y: 0.2, Z: 0.2}}, [][3]uint32{{0, 1, 2}})
		fast = append(fast, runner.Body, s.kinematic(physics.KinematicDef{Shape: plate, Position: v(51, 3, 47), Velocity: v(200, 0, 0)}))
		s.run(30)
		for k, body := range fast {
			assert.Equal(s.t, "EL", s.sensed(gate, body), "body %d", k)
		}
	})
}

func TestASensorThatMovesOrTurnsFindsWhatItSweeps(t *testing.T) {
	atEachPace(t, func(s *stage) {
		target, bystander := s.drop(football, v(60, 0.11, 50)), s.drop(football, v(60, 0.11, 56))
		s.run(60)
		s.requireState(physics.Asleep, target)
		sheet := s.kinematic(physics.KinematicDef{Shape: goalLine, Position: v(51, 1, 50), Velocity: v(300, 0, 0), Sensor: true})
		bullet := s.add(rigid.BodyDef{Shape: shape.Sphere(0.01), Position: v(51, 0.1, 50), Velocity: v(400, 0, 0), Weightless: true, Sensor: true})
		s.run(8)
		assert.Equal(s.t, []string{"EL", "EL", ""}, []string{s.sensed(sheet, target), s.sensed(bullet, target), s.sensed(sheet, bystander)})

		// Three quarters of a turn in one tick: the short way round would find the other ball.
		blade := s.kinematic(physics.KinematicDef{
			Parts:    []physics.Part{{Shape: shape.Box(v(2, 0.05, 0.005)), Position: v(2, 0, 0)}},
			Position: v(60, 0.1, 53), Rotation: geom.AxisAngle(v(0, 1, 0), -math.Pi/4), Spin: v(0, 1.5*math.Pi/dt, 0), Sensor: true,
		})
		s.run(1)
		assert.Equal(s.t, []string{"EL", ""}, []string{s.sensed(blade, target), s.sensed(blade, bystander)})
	})
}

func TestASensorFindsTheTipOfABarThatSwingsInAndOutOfItsBounds(t *testing.T) {
	s := flat(t)
	// It turns by 2 rad in each tick, and in the second is upright halfway.
	bar := s.add(rigid.BodyDef{Shape: shape.Capsule(0.05, 5), Position: v(50, 20, 50), Rotation: geom.AxisAngle(v(0, 0, 1), -2), Spin: v(0, 0, 60), Weightless: true})
	sensor := s.kinematic(physics.KinematicDef{Shape: football, Position: v(50, 24.9, 50), Sensor: true})
	s.run(1)
	require.NoError(t, bar.SetVelocity(geom.Vec3{}, v(0, 0, 119)))
	s.run(1)
	assert.Equal(t, "EL", s.sensed(sensor, bar))
}

func TestCrossingsInOneTickComeInTheirOrder(t *testing.T) {
	s := flat(t)
	third, first, second := s.gate(v(53, 5, 50)), s.gate(v(51, 5, 50)), s.gate(v(52, 5, 50))
	last := s.gate(v(54, 5, 50))
	s.shoot(v(50, 5, 50), v(4/dt, 0, 0))
	s.run(1)
	var gates []physics.Body
	for _, e := range s.events {
		gates = append(gates, e.Body)
	}
	assert.Equal(t, []physics.Body{first, first, second, second, third, third, last}, gates)
}

func TestATeleportCrossesNoSensor(t *testing.T) {
	atEachPace(t, func(s *stage) {
		gate, body := s.gate(v(60, 5, 50)), s.shoot(v(50, 5, 50), v(1, 0, 0))
		s.run(2)
		require.NoError(s.t, body.SetPose(physics.Pose{Position: v(70, 5, 50)}))
		s.run(5)
		require.NoError(s.t, gate.SetPose(physics.Pose{Position: v(80, 5, 50)}))
		s.run(5)
		assert.Empty(s.t, s.sensed(gate, body))
	})
}

func TestASensorDoesNotReportWhatPassedBeforeItCame(t *testing.T) {
	s := flat(t)
	body := s.shoot(v(20, 5, 20), v(60, 0, 0))
	s.stepTicks(4)
	s.run(8)
	require.InDelta(t, 25, s.get(body).Position.X, 1e-6, "it owes three ticks")
	early, timely := s.gate(v(26.5, 5, 20)), s.gate(v(28.5, 5, 20))
	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))
	require.NoError(t, timely.SetPose(physics.Pose{Position: v(0, 5, 0)}))
	s.run(2)
	require.NoError(t, s.Restore(&saved))
	s.run(4)
	assert.Equal(t, []string{"", "EL"}, []string{s.sensed(early, body), s.sensed(timely, body)})
}

func TestSensorsReportNothingThatOnlyCameNear(t *testing.T) {
	atEachPace(t, func(s *stage) {
		s.gate(v(60.05, 5, 50))
		var balls []physics.Body
		for k := range 10 {
			balls = append(balls, s.shoot(v(50+0.31*float64(k), 5, 48+0.4*float64(k)), v(150, 0, 0)))
		}
		s.run(12)
		for _, b := range balls {
			assert.Negative(s.t, s.get(b).Velocity.X, "it has bounced off the wall")
		}

		// A ball is 5 cm ahead of a sensor at the same speed, and another passes a crossroads just after one.
		ahead := s.shoot(v(20.17, 30, 100), v(200, 0, 0))
		s.shoot(v(50, 50, 68), v(0, 0, 200))
		for s.run(1); s.get(ahead).Position.X < 21 || s.Table().Bodies[ahead.Owner().Index].Moved != s.Tick(); {
			s.run(1)
		}
		gone := s.get(ahead).Position.X - 20.17
		s.kinematic(physics.KinematicDef{Shape: goalLine, Position: v(20+gone, 30, 100), Velocity: v(200, 0, 0), Sensor: true})
		s.kinematic(physics.KinematicDef{Shape: football, Position: v(19+gone, 50, 100), Velocity: v(200, 0, 0), Sensor: true})
		s.run(20)
		assert.Empty(s.t, s.told(physics.SensorEntered))
	}, block(v(60, 0, 40), v(60.02, 10, 60)))
}

func TestABallThatReboundsFromTheNetHasCrossedTheLineTwice(t *testing.T) {
	atEachPace(t, func(s *stage) {
		gate := s.gate(v(59.5, 5, 50))
		var balls []physics.Body
		for k := range 20 {
			balls = append(balls, s.shoot(v(50+0.21*float64(k), 5, 47+0.3*float64(k)), v(60, 0, 0)))
		}
		s.run(24)
		for k, b := range balls {
			assert.Equal(s.t, "ELEL", s.sensed(gate, b), "ball %d", k)
		}
	}, block(v(60, 0, 40), v(60.02, 10, 60)))
}

func TestABodyAtTheReducedRateCrossesASensorInTheRightTick(t *testing.T) {
	for phase := range 4 {
		s := sky(t, rigid.Config{})
		s.stride(4)
		body, far := s.add(drifter(aloft, v(120, 0, 0))), s.add(drifter(aloft.Add(v(0, 0, 500)), v(120, 0, 0)))
		gate := s.gate(aloft.Add(v(201+2*float64(phase), 0, 0)))
		s.run(101 + phase)
		require.True(t, s.reduced(body))
		require.Equal(t, "EL", s.sensed(gate, body))
		assert.Equal(t, s.Tick(), s.told(physics.SensorEntered)[0].Tick)

		// One that is inside a sensor at rest, or far from any, keeps its rate.
		s.kinematic(physics.KinematicDef{Shape: shape.Sphere(200), Position: s.get(body).Position, Sensor: true})
		s.run(12)
		moves := map[geom.Vec3]bool{}
		require.NoError(t, gate.Remove())
		s.run(40, func() { moves[s.get(body).Position], moves[s.get(far).Position] = true, true })
		assert.LessOrEqual(t, len(moves), 22)
	}
}

// flier is a body whose motion is steady, so that its pose is known at any moment.
type flier struct {
	physics.Body
	parts          []physics.Part
	pos, vel, spin geom.Vec3
	rot            geom.Quat
}

// distance returns the separation of two fliers after some ticks.
func (f *flier) distance(other *flier, ticks float64) float64 {
	place := func(f *flier, p physics.Part) (c narrow.Convex) {
		rot := geom.AxisAngle(f.spin, f.spin.Len()*ticks*dt).Mul(f.rot)
		c.Set(p.Shape, &shape.Frame{Rot: rot.Matrix(), Scale: v(1, 1, 1), Pos: f.pos.AddScaled(f.vel, ticks*dt).Add(rot.Rotate(p.Position))})
		return c
	}
	least := math.Inf(1)
	for _, p := range f.parts {
		for _, q := range other.parts {
			var c narrow.Contact
			if a, b := place(f, p), place(other, q); narrow.Closest(&a, &b, 1e9, &c) {
				least = min(least, c.Distance)
			}
		}
	}
	return least
}

// launch adds a flier that passes near a point after some ticks. A dynamic one is even, so its spin stays as it is.
func (s *stage) launch(r *rng.Rand, via geom.Vec3, ticks float64, sensor bool) *flier {
	speeds, spins := [...]float64{0, 3, 40, 300}, [...]float64{0, 0, 0.7, 25}
	f := &flier{vel: r.Direction().Scale(speeds[r.Intn(4)]), spin: r.Direction().Scale(spins[r.Intn(4)]), rot: r.Rotation()}
	f.pos = via.Add(r.In(geom.Box{}.Grow(0.7))).AddScaled(f.vel, -(ticks+r.Range(-0.1, 0.1))*dt)
	group := physics.Group(1)
	if sensor {
		group = 2
	}
	if r.Intn(2) == 0 {
		f.parts = []physics.Part{{Shape: []*shape.Shape{football, shape.Box(v(0.2, 0.2, 0.2))}[r.Intn(2)]}}
		f.Body = s.add(rigid.BodyDef{
			Parts: f.parts, Position: f.pos, Rotation: f.rot, Velocity: f.vel, Spin: f.spin,
			Weightless: true, Decimatable: true, NeverSleep: true, Group: group, Sensor: sensor,
		})
		return f
	}
	forms := []*shape.Shape{shape.Box(v(0.005, 0.8, 0.6)), shape.Capsule(0.02, 0.9), shape.Cylinder(0.5, 0.01), pyramid}
	for k := range 1 + r.Intn(2) {
		f.parts = append(f.parts, physics.Part{Shape: forms[r.Intn(4)], Position: r.Direction().Scale(float64(k))})
	}
	f.spin = f.spin.Scale(r.Range(1, 8))
	f.Body = s.kinematic(physics.KinematicDef{Parts: f.parts, Position: f.pos, Rotation: f.rot, Velocity: f.vel, Spin: f.spin, Group: group, Sensor: sensor})
	return f
}

func TestSensorsAgreeWithFineSteps(t *testing.T) {
	const meeting, ticks, doubt = 45, 52, 0.02
	hits, crossings, misses, seeds := 0, 0, 0, uint64(60)
	if testing.Short() {
		seeds = 15
	}
	for seed := range seeds {
		s, r, late := sky(t, rigid.Config{}), rng.New(seed), 0.0
		switch seed % 3 {
		case 1:
			s.stride(4)
			late = 1
		case 2:
			s.stepTicks(4)
			late = 3
		}
		var sensors, bodies []*flier
		for via := meeting + r.Range(-2, 2); len(sensors) < 2; {
			sensors, bodies = append(sensors, s.launch(&r, aloft, via, true)), append(bodies, s.launch(&r, aloft, via, false), s.launch(&r, aloft, via, false))
		}
		s.run(ticks + 3)
		for _, sensor := range sensors {
			for _, body := range bodies {
				// No point moves by more than the gap, or else by half the doubt, between two looks.
				speed := (sensor.vel.Sub(body.vel).Len()+2*(sensor.spin.Len()+body.spin.Len()))*dt + doubt
				near, deep := math.Inf(1), math.Inf(1)
				for at := 0.0; at < ticks+3 && at < deep; {
					gap := sensor.distance(body, at)
					if gap < doubt {
						near = min(near, at)
					}
					if gap < -doubt/2 && at < ticks {
						deep = at
					}
					at += max(gap-doubt/2, doubt/2) / speed
				}
				story, entered := s.sensed(sensor.Body, body.Body), math.Inf(1)
				for _, e := range s.told(physics.SensorEntered) {
					if e.Body == sensor.Body && e.Other == body.Thing() {
						entered = min(entered, float64(e.Tick))
					}
				}
				require.Regexp(t, "^(EL)*E?$", story, "seed %d", seed)
				require.GreaterOrEqual(t, entered, near, "seed %d: a false report", seed)
				require.LessOrEqual(t, entered, math.Floor(deep)+1+late, "seed %d: a miss", seed)
				if story == "" {
					misses++
				} else if hits++; sensor.distance(body, entered) > 0 {
					crossings++
				}
			}
		}
	}
	t.Logf("%d met, %d of them within one step, and %d did not", hits, crossings, misses)
	assert.Greater(t, min(crossings, misses), int(seeds)/2)
}

func TestSensingCostsWhatIsNearAndDoesNotAllocate(t *testing.T) {
	cost := func(far int) (spent int64) {
		s := sky(t, rigid.Config{})
		for k := range 1 + far {
			s.add(drifter(aloft.Add(v(0, 0, 20*float64(k))), v(200, 0, 0)))
			s.kinematic(physics.KinematicDef{Shape: football, Position: aloft.Add(v(0, 2, 20*float64(k))), Velocity: v(190, 0, 0)})
		}
		for k := range 30 {
			s.kinematic(physics.KinematicDef{Shape: goalLine, Position: aloft.Add(v(5*float64(k+1), 0, 0)), Spin: v(9, 0, 0), Sensor: true})
		}
		s.run(50, func() { spent += int64(s.Table().Spent[physics.Other]) })
		require.Len(t, s.told(physics.SensorLeft), 60)
		return spent
	}
	assert.Equal(t, cost(0), cost(300))

	fixture.SkipUnderRace(t)
	s := flat(t, block(v(47, 0, 40), v(48, 10, 60)), block(v(53, 0, 40), v(54, 10, 60)))
	s.kinematic(physics.KinematicDef{Shape: goalLine, Position: v(50, 5, 50), Spin: v(9, 0, 0), Sensor: true})
	s.add(rigid.BodyDef{Shape: football, Position: v(49, 5, 50), Velocity: v(100, 0, 0), Weightless: true, Restitution: 1})
	s.run(60)
	require.Greater(t, len(s.told(physics.SensorLeft)), 10)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 60 {
			_ = s.Step()
		}
	}))
}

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
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var bead = shape.Box(v(0.06, 0.03, 0.03))

// link joins two bodies, or one to the world, at the middle of a step. A rope spans a part of the step.
func (s *stage) link(kind rigid.JointKind, a, b physics.Body, at, step geom.Vec3) rigid.Joint {
	def := rigid.JointDef{Kind: kind, A: a, B: b, Anchor: at, Axis: v(0, 0, 1)}
	if kind == rigid.Rope || kind == rigid.Distance {
		def.Anchor, def.AnchorB = at.AddScaled(step, 0.25), at.AddScaled(step, -0.25)
	}
	if kind == rigid.Prismatic {
		def.Axis, def.Limits = step, &rigid.Limits{}
	}
	return s.join(def)
}

// string joins beads of half a kilogram in a line from a body, or from the world, and returns them. The last has a mass.
func (s *stage) string(kind rigid.JointKind, last physics.Body, from, step geom.Vec3, count int, mass float64) (bodies []physics.Body) {
	for k := range count {
		def := rigid.BodyDef{Shape: bead, Position: from.AddScaled(step, float64(k)+0.5), Mass: 0.5}
		if k == count-1 && mass > def.Mass {
			def.Shape, def.Mass = shape.Sphere(0.1), mass
		}
		body := s.add(def)
		s.link(kind, body, last, from.AddScaled(step, float64(k)), step)
		bodies, last = append(bodies, body), body
	}
	return bodies
}

func (s *stage) energy(bodies ...physics.Body) float64 {
	_, _, sum := s.momenta(bodies...)
	for _, body := range bodies {
		sum += fixture.Must(s.Mass(body)).Mass * g * s.get(body).Position.Y
	}
	return sum
}

func TestALightChainSwingsAHeavyLoadWithoutStretchOrGain(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, kind := range []rigid.JointKind{rigid.Spherical, rigid.Revolute, rigid.Rope, rigid.Distance} {
		for _, c := range []struct {
			count        int
			mass, height float64
		}{{4, 150, 30}, {25, 2000, 30}, {12, 40_000, 30}, {12, 700, 2}} { // the last one hits the ground
			s, from, length := flat(t), v(50, c.height, 50), 0.25*float64(c.count)
			bodies := s.string(kind, physics.Body{}, from, v(0.25, 0, 0), c.count, c.mass)
			first, lowest, name := s.energy(bodies...), c.height, fmt.Sprint(kind, c)
			s.run(200, func() {
				at := s.get(bodies[c.count-1]).Position
				require.Less(t, at.Sub(from).Len(), 1.02*length, name)
				require.Less(t, s.energy(bodies...)-first, 0.02*c.mass*g*length, name)
				lowest = min(lowest, at.Y)
			})
			assert.InDelta(t, max(0.1, c.height-length), lowest, 0.15, name)
		}
	}
}

func TestARigidBoomDoesNotDroop(t *testing.T) {
	for _, kind := range []rigid.JointKind{rigid.Weld, rigid.Prismatic} {
		s := flat(t)
		bodies := s.string(kind, physics.Body{}, pivot, v(0.4, 0.1, 0.2), 9, 600)
		tip := s.get(bodies[8]).Position
		require.NoError(t, s.AddImpulse(bodies[8], v(0, 0, 1000)))
		s.run(90, func() { s.near(tip, s.get(bodies[8]).Position, 0.002, kind) })
		s.requireState(physics.Asleep, bodies...)
	}
}

func TestAWeldedPostThatIsShotThrowsNothingBack(t *testing.T) {
	for _, height := range []float64{1, 2, 2.3, 3} {
		s := yard(t)
		bodies := s.string(rigid.Weld, physics.Body{}, pivot, v(0, 0.3, 0), 12, 0)
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: ball, Position: pivot.Add(v(-5, height, 0)), Velocity: v(80, 0, 0), Mass: 20}))
		first := s.energy(bodies...)
		s.run(15, func() { require.Less(t, s.energy(bodies...), 1.02*first, height) })
	}
}

func TestABridgeOfPlanksOnTwoPinsEachHoldsALoad(t *testing.T) {
	s := flat(t)
	const planks = 16
	var last, middle physics.Body
	for k := range planks + 1 {
		var plank physics.Body
		if k < planks {
			plank = s.add(rigid.BodyDef{Shape: shape.Box(v(0.24, 0.05, 0.6)), Position: pivot.Add(v(0.25+0.5*float64(k), 0, 0)), Mass: 4})
		} else {
			plank, last = last, plank
		}
		for _, z := range []float64{-0.5, 0.5} {
			s.join(rigid.JointDef{Kind: rigid.Spherical, A: plank, B: last, Anchor: pivot.Add(v(0.5*float64(k), 0, z))})
		}
		if last = plank; k == planks/2 {
			middle = plank
		}
	}
	load := s.add(rigid.BodyDef{Shape: shape.Box(v(0.2, 0.2, 0.4)), Position: s.get(middle).Position.Add(v(0, 0.25, 0)), Mass: 400})
	s.run(240, func() { require.Greater(t, s.get(middle).Position.Y, pivot.Y-0.35, "a stretch of 0.4%") })
	assert.InDelta(t, 0.25, s.get(load).Position.Y-s.get(middle).Position.Y, 0.02)
}

func TestAHingedBridgeWithNoSagComesToRest(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, c := range []struct {
		planks              int
		length, mass, cargo float64
	}{{20, 0.5, 20, 0}, {20, 1, 10, 2000}, {12, 1, 30, 2000}, {30, 0.5, 5, 2000}} {
		s := yard(t)
		var last physics.Body
		for k := range c.planks {
			hinge := pivot.Add(v(c.length*float64(k), 0, 0))
			plank := s.add(rigid.BodyDef{Shape: shape.Box(v(0.48*c.length, 0.05, 1)), Position: hinge.Add(v(c.length/2, 0, 0)), Mass: c.mass})
			s.link(rigid.Revolute, plank, last, hinge, geom.Vec3{})
			if last = plank; k == c.planks/2 && c.cargo > 0 {
				s.add(rigid.BodyDef{Shape: crate, Position: s.get(plank).Position.Add(v(0, 0.55, 0)), Mass: c.cargo})
			}
		}
		s.link(rigid.Revolute, last, physics.Body{}, pivot.Add(v(c.length*float64(c.planks), 0, 0)), geom.Vec3{})
		s.until(4, func() bool { return s.Stats().Awake == 0 })
	}
}

func TestASlingOfFourChainsSharesItsLoad(t *testing.T) {
	s := flat(t)
	hook, pallet := s.add(rigid.BodyDef{Shape: bead, Position: pivot, Mass: 2}), s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.1, 1)), Position: pivot.Add(v(0, -2.2, 0)), Mass: 900})
	s.join(rigid.JointDef{Kind: rigid.Spherical, A: hook, Anchor: pivot.Add(v(0, 0.1, 0))})
	var ends []rigid.Joint
	for _, corner := range []geom.Vec3{v(1, -2, 1), v(1, -2, -1), v(-1, -2, 1), v(-1, -2, -1)} {
		chain := s.string(rigid.Spherical, hook, pivot, corner.Scale(0.2), 5, 0)
		ends = append(ends, s.link(rigid.Spherical, pallet, chain[4], pivot.Add(corner), corner))
	}
	s.run(120, func() { s.near(pivot.Add(v(0, -2.2, 0)), s.get(pallet).Position, 0.003) })
	for _, end := range ends {
		assert.InEpsilon(t, 900*g/4, s.state(end).Force.Y, 0.05)
	}
}

func TestAShortChainStiffensUnderAPullFromOutside(t *testing.T) {
	s := flat(t)
	end := s.string(rigid.Spherical, physics.Body{}, pivot, v(0, -0.25, 0), 4, 0)[3]
	s.run(60, func() { require.NoError(t, s.AddForce(end, v(0, -3000, 0))) })
	s.run(400, func() {
		require.NoError(t, s.AddForce(end, v(0, -3000, 0)))
		s.near(pivot.Add(v(0, -0.875, 0)), s.get(end).Position, 0.002)
	})
}

func TestLimitsOfLightLinksHoldAHeavyLoadAgainstTheirMotors(t *testing.T) {
	s := flat(t)
	var last physics.Body
	var hinges []rigid.Joint
	for k := range 5 {
		link := s.add(rigid.BodyDef{Shape: shape.Box(v(0.2, 0.05, 0.05)), Position: pivot.Add(v(0.25+0.5*float64(k), 0, 0)), Mass: 1 + 500*float64(k/4)})
		def := rigid.JointDef{Kind: rigid.Revolute, A: link, B: last, Anchor: pivot.Add(v(0.5*float64(k), 0, 0)), Axis: v(0, 0, 1), Limits: &rigid.Limits{Low: -0.1, High: 0.2}}
		hinges, last = append(hinges, s.join(def)), link
	}
	for _, c := range []struct{ speed, strength, want float64 }{{0, 0, -0.1}, {2, 1e6, 0.2}, {-2, 1e6, -0.1}} {
		for _, hinge := range hinges {
			require.NoError(t, hinge.SetMotor(rigid.Motor{Speed: c.speed, Max: c.strength}))
		}
		s.run(90, func() {
			for _, hinge := range hinges {
				require.LessOrEqual(t, math.Abs(s.state(hinge).Position-0.05), 0.153, c)
			}
		})
		for _, hinge := range hinges {
			assert.InDelta(t, c.want, s.state(hinge).Position, 0.002, c)
		}
	}
}

func TestMechanismsGoOnAlikeAfterARestoreAndWithAnyWorkers(t *testing.T) {
	build := func(s *stage) {
		for k := range 24 {
			bodies := s.string(rigid.Weld+rigid.JointKind(k%6), physics.Body{}, v(20+4*float64(k), 1.5, 50), v(0.25, 0, 0), 2+k%11, float64(k%3*100))
			s.join(rigid.JointDef{Kind: rigid.SixAxis, A: bodies[1], Anchor: s.get(bodies[1]).Position, Axes: &[6]rigid.JointAxis{
				{Free: true}, {Free: true}, {Spring: rigid.Spring{Frequency: 2}}, {Friction: 1}, {Free: true}, {Free: true},
			}})
			at := v(20+4*float64(k), 5, 60)
			def := rigid.JointDef{Kind: rigid.Spherical + rigid.JointKind(k%3), A: s.drop(ball, at), Anchor: at.Add(v(float64(k%2), 0, 0)), Axis: v(0, 0, 1)}
			if def.Motor = (rigid.Motor{Speed: float64(k), Max: float64(k % 4 * 1e4)}); k%5 == 0 {
				def.Limits = &rigid.Limits{Low: -1, High: 5}
			}
			s.join(def)
		}
	}
	s, twin := flat(t), newStage(t, empty(t).grid, rigid.Config{Workers: 3})
	twin.put(0, 0, level(0))
	build(s)
	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))
	for range 4 {
		s.run(25)
		for range 25 { // so it keeps nothing from step to step but what is saved
			require.NoError(t, twin.Restore(&saved))
			twin.run(1)
			require.NoError(t, twin.Save(&saved))
		}
		require.Equal(t, fixture.Must(s.Hash()), fixture.Must(twin.Hash()))
	}
}

func TestAChainThatSnapsTautOverAWallThrowsNothingBack(t *testing.T) {
	s := flat(t, block(v(50.8, 20, 48), v(51.2, 29.4, 52)))
	bodies := s.string(rigid.Spherical, physics.Body{}, pivot, v(0.13, 0, 0), 24, 400)
	least, openTicks := s.energy(bodies...), 0
	s.run(240, func() {
		least = min(least, s.energy(bodies...))
		require.Less(t, s.energy(bodies...)-least, 400*g*0.03, "as if it were lifted 3 cm")
		widest := 0.0
		for k := range bodies[1:] {
			widest = max(widest, s.get(bodies[k]).Position.Sub(s.get(bodies[k+1]).Position).Len()-0.13)
		}
		if widest > 0.01 {
			openTicks++
		}
	})
	assert.LessOrEqual(t, openTicks, 4, "a link that whips against the wall is out of place only for a moment")
}

func TestAChainThatWrapsRightRoundABeamStaysClosed(t *testing.T) {
	fixture.SkipUnderRace(t)
	wrapped := map[float64]bool{}
	for _, beam := range []*shape.Shape{shape.Cylinder(0.15, 2), shape.Box(v(0.15, 2, 0.15))} {
		for _, c := range []struct{ mass, below float64 }{{5, 1.6}, {50, 1.6}, {400, 2}} {
			centre := pivot.Add(v(0, -c.below, 0))
			s := yard(t, landblock.Static{Shape: beam, Position: centre, Rotation: onSide})
			links := s.string(rigid.Spherical, physics.Body{}, pivot, v(0.13, 0, 0), 24, c.mass)
			least, wound := s.energy(links...), 0.0
			s.run(130, func() {
				least = min(least, s.energy(links...))
				require.Less(t, s.energy(links...)-least, (c.mass+12)*g*0.03, "as if it were lifted 3 cm")
				for k := range links[1:] {
					a, b, half := s.get(links[k]), s.get(links[k+1]), v(0.065, 0, 0)
					s.near(a.Position.Add(a.Rotation.Rotate(half)), b.Position.Sub(b.Rotation.Rotate(half)), 0.012, c, s.Tick())
					require.Greater(t, a.Position.Sub(centre).Len(), 0.16, "a link is in the beam")
				}
				arm := s.get(links[23]).Position.Sub(centre)
				wound += math.Remainder(math.Atan2(arm.Y, arm.X)-wound, 2*math.Pi)
				if wound < -1.5*math.Pi { // it has come up over the top
					wrapped[c.mass] = true
				}
			})
		}
	}
	assert.Len(t, wrapped, 3)
}

func TestLightFeetUnderAHeavyFrameKeepTheirGrip(t *testing.T) {
	s := flat(t)
	var frame []physics.Body
	for _, x := range []float64{49, 51} {
		frame = append(frame, s.add(rigid.BodyDef{Shape: crate, Position: v(x, 0.7, 50), Mass: 1500}))
		foot := s.add(rigid.BodyDef{Shape: shape.Box(v(0.2, 0.1, 0.6)), Position: v(x, 0.1, 50), Mass: 1})
		s.join(rigid.JointDef{Kind: rigid.Weld, A: foot, B: frame[len(frame)-1], Anchor: v(x, 0.2, 50)})
	}
	rod := s.add(rigid.BodyDef{Shape: bead, Position: v(50, 0.7, 50), Mass: 1})
	for _, end := range frame {
		s.join(rigid.JointDef{Kind: rigid.Weld, A: rod, B: end, Anchor: v(50, 0.7, 50)})
	}
	s.run(25)
	s.run(180, func() { require.NoError(t, s.AddForce(frame[0], v(0.4*3000*g, 0, 0))) })
	s.near(v(49, 0.7, 50), s.get(frame[0]).Position, 0.02)
	s.run(60, func() { require.NoError(t, s.AddForce(frame[0], v(0.8*3000*g, 0, 0))) })
	assert.InEpsilon(t, 0.3*g, s.get(frame[0]).Velocity.X, 0.1, "and slide when they should")
}

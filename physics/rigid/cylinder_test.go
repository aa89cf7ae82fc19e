package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var (
	drum = shape.Cylinder(0.3, 0.45)
	coin = shape.Cylinder(0.015, 0.0015)
	pipe = shape.Cylinder(0.06, 2.5)
	disc = shape.Cylinder(0.35, 0.06)
)

func axisOf(m physics.Motion) geom.Vec3 { return m.Rotation.Rotate(v(0, 1, 0)) }

func TestCylindersStackOnTheirCapsAndSleep(t *testing.T) {
	for name, form := range map[string]*shape.Shape{"drums": drum, "discs": disc, "coins": coin} {
		s, r, half := flat(t), rng.New(1), form.Half()
		var stack []physics.Body
		var places []geom.Vec3
		for k := range 6 {
			at := v(50, half.Y*float64(2*k+1), 50).Add(v(r.Range(-1, 1), 0, r.Range(-1, 1)).Scale(half.X * 0.1 * float64(k%3)))
			stack, places = append(stack, s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: geom.AxisAngle(v(0, 1, 0), r.Range(0, 6))})), append(places, at)
		}
		s.run(200)
		s.requireState(physics.Asleep, stack...)
		for k, body := range stack {
			off := s.get(body).Position.Sub(places[k])
			assert.Less(t, math.Hypot(off.X, off.Z), half.X/20, name)
			assert.Less(t, math.Abs(off.Y), 0.008, name)
		}
	}
}

func TestACylinderRollsDownASlopeAtTwoThirdsOfGravity(t *testing.T) {
	for name, form := range map[string]*shape.Shape{"drum": drum, "disc": disc, "pipe": pipe, "coin": coin} {
		for _, slope := range []float64{0.01, 0.125, 0.5} {
			s, radius, heading := empty(t), form.Half().X, geom.AxisAngle(v(0, 1, 0), -0.4)
			way := heading.Rotate(v(1, 0, 0))
			s.put(0, 0, func(x, z float64) float64 { return -slope * way.Dot(v(x-20, 0, z-20)) })
			down, normal := way.Add(v(0, -slope, 0)).Unit(), v(0, 1, 0).AddScaled(way, slope).Unit()
			body := s.add(rigid.BodyDef{Shape: form, Position: v(20, 0, 20).AddScaled(normal, radius), Rotation: heading.Mul(onSide)})
			hop := 0.0
			s.run(480, func() { hop = max(hop, math.Abs(s.get(body).Position.Sub(v(20, 0, 20)).Dot(normal)-radius)) })
			m, why := s.get(body), fmt.Sprint(name, " on ", slope)
			assert.InEpsilon(t, 2.0/3*g*-down.Y*8, m.Velocity.Dot(down), 0.01, why)
			assert.Less(t, hop, 0.002, why)
			veer := 0.05
			if form == coin {
				veer = 0.5 // its edge is so narrow that the least lean steers it
			}
			assert.InDelta(t, 0, m.Position.Sub(v(20, 0, 20)).Dot(down.Cross(normal)), veer, why)
		}
	}
}

func TestACylinderRollsOverSeamsAtAnySpeed(t *testing.T) {
	for name, lay := range floors {
		for _, speed := range []float64{0.5, 6, 45} {
			s, heading := empty(t), geom.AxisAngle(v(0, 1, 0), -0.3*math.Mod(speed, 2))
			lay(s)
			velocity := heading.Rotate(v(speed, 0, 0))
			body := s.add(rigid.BodyDef{Shape: drum, Position: v(183.5, 2.3, 46), Rotation: heading.Mul(onSide), Velocity: velocity, Spin: heading.Rotate(v(0, 0, -speed/0.3))})
			s.run(int(min(300, 18/speed/dt)), func() {
				require.InDelta(t, 2.3, s.get(body).Position.Y, 0.002, "%s at %g", name, speed)
			})
			s.near(velocity, s.get(body).Velocity, speed/100, name, speed)
		}
	}
}

func TestADrumStandsOnASlopeUntilItsCentreIsBeyondItsRim(t *testing.T) {
	tall, rough := shape.Cylinder(0.2, 0.6), landblock.Surface{Friction: 4}
	for _, heading := range []float64{0, 0.5, 0.8} {
		for share, stands := range map[float64]bool{0.93: true, 1.07: false} {
			s, slope, way := empty(t), share*0.2/0.6, v(geom.Cos(heading), 0, geom.Sin(heading))
			s.put(0, 0, func(x, z float64) float64 { return -slope * way.Dot(v(x-50, 0, z-50)) })
			turn := geom.AxisAngle(v(0, 1, 0).Cross(way), math.Atan(slope))
			normal := turn.Rotate(v(0, 1, 0))
			body := s.add(rigid.BodyDef{Shape: tall, Position: v(50, 0, 50).AddScaled(normal, 0.6), Rotation: turn, Surface: rough})
			s.run(180)
			m := s.get(body)
			assert.Equal(t, stands, axisOf(m).Dot(normal) > 0.9999 && m.State == physics.Asleep, "heading %g, share %g: %v", heading, share, m)
		}
	}
}

func TestALeaningDiscRollsInACircleAndGainsNoEnergy(t *testing.T) {
	for _, speed := range []float64{3, 10, 30, 60} {
		s, lean := flat(t), 0.3
		turn := geom.AxisAngle(v(1, 0, 0), math.Pi/2+lean)
		axis := turn.Rotate(v(0, 1, 0))
		body := s.add(rigid.BodyDef{
			Shape: disc, Position: v(20, 0.35*geom.Cos(lean)+0.06*geom.Sin(lean), 96), Rotation: turn, Velocity: v(speed, 0, 0), Spin: axis.Scale(-speed / 0.35),
		})
		s.run(160, func() {
			m := s.get(body)
			require.Less(t, math.Abs(axisOf(m).Y), 0.5, "at %g", speed)
			require.Less(t, m.Velocity.Len(), speed*1.05, "at %g", speed)
		})
		assert.Greater(t, s.get(body).Velocity.Len(), speed*0.9, "at %g", speed)
		assert.Positive(t, s.get(body).Velocity.Z, "it turns the way that it leans")
	}
}

func TestATumblingCylinderKeepsItsAngularMomentum(t *testing.T) {
	s := flat(t)
	inertia := disc.MassProperties().Inertia
	body := s.add(rigid.BodyDef{Shape: disc, Position: v(50, 20, 50), Spin: v(7, 300, -2), Weightless: true})
	want := inertia.Apply(v(7, 300, -2))
	s.run(300)
	m := s.get(body)
	s.near(want, m.Rotation.Rotate(inertia.Apply(m.Rotation.Inverse().Rotate(m.Spin))), want.Len()*1e-5)
}

func TestThingsRestOnAStaticCylinderOfAnyScale(t *testing.T) {
	for _, scale := range []geom.Vec3{v(1, 1, 1), v(-1.6, 1, 0.9)} {
		for name, def := range map[string]rigid.BodyDef{
			"crate": {Shape: crate}, "ball": {Shape: ball}, "log": {Shape: log, Rotation: onSide}, "slab": {Shape: shape.Box(v(3, 0.5, 3))},
			"drum": {Shape: shape.Cylinder(0.4, 0.5)}, "lid": {Shape: shape.Cylinder(3, 0.5)}, "roller": {Shape: shape.Cylinder(0.5, 3), Rotation: onSide},
		} {
			s := flat(t, landblock.Static{Shape: shape.Cylinder(1, 2), Position: v(50, 2, 50), Scale: scale})
			def.Position = v(50.4, 4.6, 50.3)
			body := s.add(def)
			s.run(120)
			s.near(v(50.4, 4.5, 50.3), s.get(body).Position, 0.01, name, scale)
			s.requireState(physics.Asleep, body)
		}
	}
}

func TestPipesLieInAPyramid(t *testing.T) {
	s := flat(t, block(v(49.5, 0, 45), v(49.94, 1, 55)), block(v(50.42, 0, 45), v(51, 1, 55)))
	var pipes []physics.Body
	var places []geom.Vec3
	for row := range 4 {
		for k := range 4 - row {
			at := v(50+0.12*float64(k)+0.06*float64(row), 0.06+0.06*math.Sqrt(3)*float64(row), 50+0.1*float64(k))
			pipes, places = append(pipes, s.add(rigid.BodyDef{Shape: pipe, Position: at, Rotation: onSide})), append(places, at)
		}
	}
	s.run(200)
	s.requireState(physics.Asleep, pipes...)
	for k, body := range pipes {
		s.near(places[k], s.get(body).Position, 0.006)
	}
}

func TestADroppedCylinderComesToRestOnTheGround(t *testing.T) {
	for name, form := range map[string]*shape.Shape{"drum": drum, "disc": disc, "coin": coin, "pipe": pipe} {
		s, r, half := flat(t), rng.New(3), form.Half()
		var bodies []physics.Body
		for k := range 16 {
			bodies = append(bodies, s.add(rigid.BodyDef{
				Shape: form, Position: v(30+float64(k%4)*40, 3*half.Len(), 30+float64(k/4)*40), Rotation: r.Rotation(), Spin: r.Direction(), AngularDamping: 1.5,
			}))
		}
		s.run(900)
		for k, body := range bodies {
			m := s.get(body)
			lean := math.Abs(axisOf(m).Y)
			assert.InDelta(t, lean*half.Y+math.Sqrt(max(0, 1-lean*lean))*half.X, m.Position.Y, 0.001, "%s %d", name, k)
			assert.True(t, lean < 0.01 || lean > 0.999, "%s %d leans by %g", name, k, lean)
			assert.Equal(t, physics.Asleep, m.State, "%s %d: %v", name, k, m)
		}
	}
}

func TestADrumThatWobblesOnItsRimComesToRest(t *testing.T) {
	for name, under := range map[string]*shape.Shape{"ground": nil, "small pallet": shape.Box(v(0.36, 0.05, 0.36)), "large pallet": shape.Box(v(2, 0.05, 2))} {
		for _, tilt := range []float64{0.01, 0.05, 0.12} {
			s, floor := flat(t), 0.0
			if under != nil {
				s.add(rigid.BodyDef{Shape: under, Position: v(50, 0.05, 50), Mass: 500})
				floor = 0.1
			}
			spin := v(0, 0, 2.5*math.Sqrt(tilt))
			body := s.add(rigid.BodyDef{
				Shape: drum, Position: v(50, floor+0.45*geom.Cos(tilt)+0.3*geom.Sin(tilt), 50), Rotation: geom.AxisAngle(v(1, 0, 0), tilt),
				Spin: spin, Velocity: spin.Cross(v(0, 0.45, 0)),
			})
			s.run(600)
			require.Equal(t, physics.Asleep, s.get(body).State, "%s, tilt %g: %v", name, tilt, s.get(body))
		}
	}
}

func TestACylinderNeitherSinksIntoHillsNorGainsEnergyOnThem(t *testing.T) {
	for name, form := range map[string]*shape.Shape{"drum": drum, "disc": disc, "coin": coin, "pipe": pipe, "pole": prism(12, 0.06, 2.5)} {
		s, r, mass := empty(t), rng.New(4), form.MassProperties()
		s.put(0, 0, bowl)
		energy := func(m physics.Motion) float64 {
			spin := m.Rotation.Inverse().Rotate(m.Spin)
			return g*m.Position.Y + m.Velocity.LenSq()/2 + spin.Dot(mass.Inertia.Apply(spin))/mass.Mass/2
		}
		for k := range 8 {
			at := v(96, 0, 96).Add(geom.AxisAngle(v(0, 1, 0), float64(k)).Rotate(v(20, 0, 0)))
			at.Y = bowl(at.X, at.Z) + 0.3 + form.Bounds().Half().Len()*1.5
			body := s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: r.Rotation()})
			least := energy(s.get(body))
			s.run(400, func() {
				m := s.get(body)
				require.Less(t, energy(m), least+0.1, "%s %d", name, k)
				least = min(least, energy(m))
				probe := collision.Probe{Shape: form, Position: m.Position, Rotation: m.Rotation}
				require.Greater(t, s.root.Overlap(probe, collision.Filter{Only: collision.Terrain}).Distance, -0.04, "%s %d", name, k)
			})
			require.NoError(t, body.Remove())
		}
	}
}

func TestAPairOfWheelsRollsAndARollerDrivesAPlank(t *testing.T) {
	s := flat(t)
	wheels := s.add(rigid.BodyDef{
		Parts:    []physics.Part{{Shape: disc, Position: v(0, 0, -0.7), Rotation: onSide}, {Shape: disc, Position: v(0, 0, 0.7), Rotation: onSide}},
		Position: v(10, 0.35, 20), Velocity: v(49, 0, 0), Spin: v(0, 0, -140),
	})
	for k := range 12 {
		s.kinematic(physics.KinematicDef{Shape: drum, Position: v(50+0.7*float64(k), 1, 50), Rotation: onSide, Spin: v(0, 0, -5)})
	}
	plank := s.drop(shape.Box(v(1.2, 0.05, 0.3)), v(51.3, 1.35, 50))
	s.run(180, func() {
		require.InDelta(t, 0.35, s.get(wheels).Position.Y, 0.002)
		require.InDelta(t, 1.35, s.get(plank).Position.Y, 0.004)
	})
	s.near(v(157, 0.35, 20), s.get(wheels).Position, 0.1)
	s.near(v(1.5, 0, 0), s.get(plank).Velocity, 0.03)
}

// pit drops bodies of a shape between four walls.
func (s *stage) pit(form *shape.Shape, count int) (bodies []physics.Body) {
	s.put(0, 0, level(0), block(v(45, 0, 45), v(46, 30, 55)), block(v(54, 0, 45), v(55, 30, 55)), block(v(45, 0, 45), v(55, 30, 46)), block(v(45, 0, 54), v(55, 30, 55)))
	r := rng.New(5)
	for k := range count {
		at := v(47+1.2*float64(k%6), 0.7+1.2*float64(k/36), 47+1.2*float64(k/6%6))
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: r.Rotation()}))
	}
	return bodies
}

func TestAPileOfDrumsSettles(t *testing.T) {
	s := empty(t)
	drums := s.pit(drum, 250)
	s.run(1500)
	s.requireState(physics.Asleep, drums...)
	for _, body := range drums {
		assert.Greater(t, s.get(body).Position.Y, 0.29)
	}
}

func TestHeapsOfCoinsAndOfPipesSettleWithoutOverlap(t *testing.T) {
	for name, form := range map[string]*shape.Shape{"coins": coin, "pipes": pipe} {
		s, r, size := flat(t), rng.New(6), form.Half().Len()
		var bodies []physics.Body
		for k := range 40 {
			turn := geom.AxisAngle(v(0, 1, 0), r.Range(0, 6)).Mul(geom.AxisAngle(v(1, 0, 0), r.Range(-0.5, 0.5)))
			at := v(50, size*(1+2.1*float64(k/4)), 50).Add(v(float64(k%2), 0, float64(k/2%2)).Scale(2.1 * size))
			if form == pipe {
				turn, at = geom.AxisAngle(v(0, 1, 0), r.Range(0, 6)).Mul(onSide), v(50+r.Range(-1, 1), 0.1+0.13*float64(k), 50+r.Range(-1, 1))
			}
			bodies = append(bodies, s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: turn, RollingResistance: 0.02}))
		}
		s.run(2400)
		for k, body := range bodies {
			m := s.get(body)
			require.Equal(t, physics.Asleep, m.State, "%s %d: %v", name, k, m)
			found := s.root.OverlapAll(collision.Probe{Shape: form, Position: m.Position, Rotation: m.Rotation}, collision.Filter{}, make([]collision.Answer, 2))
			for _, other := range found.Hits[1:] {
				assert.Greater(t, other.Distance, -min(form.Half().X, form.Half().Y)/3, name)
			}
		}
	}
}

func BenchmarkPit(b *testing.B) {
	for name, form := range map[string]*shape.Shape{"cylinders": drum, "hulls": prism(8, 0.3, 0.45)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := empty(b)
				s.pit(form, 300)
				s.run(180)
			}
		})
	}
}

package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestAnElasticBallKeepsItsEnergyOnAnyFloor(t *testing.T) {
	slab := shape.Box(v(3, 0.5, 3))
	for name, floor := range map[string]func(*stage){
		"static":    func(s *stage) { s.put(0, 0, level(1)) },
		"kinematic": func(s *stage) { s.kinematic(physics.KinematicDef{Shape: slab, Position: v(50, 0.5, 50)}) },
		"dynamic":   func(s *stage) { s.add(rigid.BodyDef{Shape: slab, Position: v(50, 0.5, 50), Mass: 1e6}) },
	} {
		for _, c := range []struct{ radius, height, gravity float64 }{{0.5, 3, 1}, {0.02, 0.4, 1}, {0.1, 1.3, 3}, {0.3, 1, 0.4}} {
			s := flat(t)
			floor(s)
			b := s.add(rigid.BodyDef{Shape: shape.Sphere(c.radius), Position: v(50, 1+c.radius+c.height, 50), Restitution: 1, GravityScale: c.gravity, Mass: 1})
			s.run(int(20*60*math.Sqrt(2*c.height/(g*c.gravity))), func() {
				m := s.get(b)
				require.InEpsilon(t, c.height, m.Position.Y-1-c.radius+m.Velocity.LenSq()/(2*g*c.gravity), 0.03, "%s %v, tick %d", name, c, s.Tick())
			})
		}
	}
}

func TestABlowPassesToTheLastBallOfARow(t *testing.T) {
	const radius = 0.05
	for _, c := range []struct {
		moving, resting int
		gap, speed      float64
	}{{1, 2, 0, 3}, {1, 5, 0, 2}, {1, 6, 0.002, 6}, {1, 20, 0.0005, 5}, {1, 4, 0.03, 3}, {1, 6, 0.03, 12}, {1, 9, 0.03, 20}, {1, 5, 0.08, 30}, {1, 12, 0.01, 50}, {1, 8, 0.025, 8}, {2, 6, 0.03, 12}, {2, 3, 0, 3}, {3, 2, 0.001, 4}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s := flat(t)
			var row []physics.Body
			for k := range c.moving + c.resting {
				def := rigid.BodyDef{Shape: shape.Sphere(radius), Position: v(50+float64(k)*(2*radius+c.gap), radius, 50), Restitution: 1, Surface: slick}
				if k < c.moving {
					def.Position.X, def.Velocity.X = def.Position.X-0.33, c.speed
				}
				row = append(row, s.add(def))
			}
			s.run(60)
			for k, b := range row {
				want := 0.0
				if k >= c.resting {
					want = c.speed
				}
				s.near(v(want, 0, 0), s.get(b).Velocity, 0.03*c.speed, k)
			}
		})
	}
}

func TestBallsOnStringsSwapPlacesAsInNewtonsCradle(t *testing.T) {
	s := flat(t)
	var row []physics.Body
	for k := range 5 {
		hook := v(50+0.1001*float64(k), 3, 50)
		def := rigid.BodyDef{Shape: shape.Sphere(0.05), Position: hook.Sub(v(0, 1, 0)), Restitution: 1, Surface: slick}
		if k == 0 {
			def.Position = hook.Sub(v(0.8, 0.6, 0))
		}
		row = append(row, s.add(def))
		s.join(rigid.JointDef{Kind: rigid.Rope, A: row[k], Anchor: def.Position, AnchorB: hook})
	}
	var rose [5]float64
	s.run(70, func() {
		for k, b := range row {
			rose[k] = max(rose[k], s.get(b).Position.Y-2)
		}
	})
	assert.InDelta(t, 0.4, rose[4], 0.03)
	assert.Less(t, max(rose[1], rose[2], rose[3]), 0.005)
}

func TestABallThatMeetsTwoAtOnceSendsThemOffAlike(t *testing.T) {
	s := flat(t)
	def := rigid.BodyDef{Shape: ball, Restitution: 1, Weightless: true, Surface: landblock.Surface{Friction: 0.05}}
	var bodies []physics.Body
	for _, at := range [][2]float64{{47, 50}, {50, 50.501}, {50, 49.499}} {
		def.Position = v(at[0], 9, at[1])
		bodies = append(bodies, s.add(def))
	}
	s.throw(bodies[0], v(5, 0, 0))
	_, _, before := s.momenta(bodies...)
	s.run(45)
	_, _, after := s.momenta(bodies...)
	left, right := s.get(bodies[1]).Velocity, s.get(bodies[2]).Velocity
	s.near(v(left.X, 0, -left.Z), right, 0.05)
	assert.InDelta(t, 0.975, after/before, 0.03)
}

func TestABoxOfElasticBallsGainsNoEnergy(t *testing.T) {
	s := flat(t, block(v(48, 0, 48), v(49, 9, 52)), block(v(51, 0, 48), v(52, 9, 52)), block(v(48, 0, 48), v(52, 9, 49)), block(v(48, 0, 51), v(52, 9, 52)))
	var bodies []physics.Body
	for k := range 48 {
		at := v(49.35+0.42*float64(k%4)+0.01*float64(k/16), 1+0.41*float64(k/16), 49.35+0.42*float64(k/4%4))
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: shape.Sphere(0.2), Position: at, Restitution: 1, Mass: float64(1 + k%3), Surface: slick}))
	}
	energy := func() float64 {
		_, _, sum := s.momenta(bodies...)
		for k, b := range bodies {
			sum += float64(1+k%3) * g * s.get(b).Position.Y
		}
		return sum
	}
	first := energy()
	s.run(300, func() { require.Less(t, energy(), 1.02*first, "tick %d", s.Tick()) })
}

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
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// barge returns a level deck of 1 m squares about the origin, and a wall 3 m high around it. All of it is sheets.
func barge(half int) *shape.Shape {
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	quad := func(corner, u, w geom.Vec3) {
		n := uint32(len(vertices))
		vertices = append(vertices, corner.Narrow(), corner.Add(u).Narrow(), corner.Add(u).Add(w).Narrow(), corner.Add(w).Narrow())
		triangles = append(triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	}
	edge := float64(half)
	for a := -edge; a < edge; a++ {
		for b := -edge; b < edge; b++ {
			quad(v(a, 0, b), v(0, 0, 1), v(1, 0, 0))
		}
		for _, wall := range []float64{-edge, edge} {
			quad(v(a, 0, wall), v(1, 0, 0), v(0, 3, 0))
			quad(v(wall, 0, a), v(0, 0, 1), v(0, 3, 0))
		}
	}
	return shape.Mesh(vertices, triangles)
}

var berth = v(96, 10, 96)

// on returns where a body is in another's axes.
func (s *stage) on(ship, body physics.Body) geom.Vec3 {
	m := s.get(ship)
	return m.Rotation.Inverse().Rotate(s.get(body).Position.Sub(m.Position))
}

func TestOnlyASolidKinematicBodyMayHaveAMesh(t *testing.T) {
	s, parts := flat(t), []physics.Part{{Shape: crate}, {Shape: barge(1)}}
	_, err := s.AddBody(rigid.BodyDef{Parts: parts, Position: berth})
	require.ErrorIs(t, err, shape.ErrInvalid)
	require.ErrorContains(t, err, "can be a mesh")
	_, err = s.AddKinematic(physics.KinematicDef{Parts: parts, Position: berth, Sensor: true})
	require.ErrorContains(t, err, "can be a mesh")
}

func TestQueriesFindAKinematicMeshAsTheyDoAStaticOne(t *testing.T) {
	r, form := rng.New(1), barge(3)
	turn := r.Rotation()
	fixed, moving := flat(t, landblock.Static{Shape: form, Position: berth, Rotation: turn}), flat(t)
	moving.kinematic(physics.KinematicDef{Parts: []physics.Part{{Shape: ball, Position: v(0, 60, 0)}, {Shape: form, Rotation: turn}}, Position: berth})
	hits := 0
	for range 300 {
		probe, dir := collision.Probe{Shape: drum, Position: berth.AddScaled(r.Direction(), r.Range(0, 4)), Rotation: r.Rotation()}, r.Direction()
		ask := func(s *stage) []collision.Answer {
			return []collision.Answer{s.root.Raycast(probe.Position, dir, 4, collision.Filter{}), s.root.Sweep(probe, dir, 4, collision.Filter{}), s.root.Overlap(probe, collision.Filter{})}
		}
		want := ask(fixed)
		for k, got := range ask(moving) {
			require.Equal(t, want[k].Status, got.Status)
			require.InDelta(t, want[k].Distance, got.Distance, 1e-4)
			if got.Status == collision.Hit && k == 0 {
				require.Equal(t, want[k].Triangle+1, got.Triangle, "the ball comes first")
				hits++
			}
		}
	}
	assert.Greater(t, hits, 50)
}

func TestASensorSensesTheTrianglesOfAMeshAndNotItsBounds(t *testing.T) {
	s := flat(t)
	s.kinematic(physics.KinematicDef{Shape: barge(4), Position: berth, Velocity: v(1, 0, 0)})
	s.kinematic(physics.KinematicDef{Shape: ball, Position: berth.Add(v(-2, 1.5, 0)), Sensor: true})
	s.run(85)
	require.Empty(t, s.told(physics.SensorEntered))
	s.run(10)
	require.Len(t, s.told(physics.SensorEntered), 1)
}

func TestCargoAndCrewKeepTheirPlacesOnAMeshThatRisesSailsAndTurns(t *testing.T) {
	for _, framed := range []bool{false, true} {
		for name, motion := range map[string][2]geom.Vec3{"moored": {}, "lift": {v(0, 3, 0)}, "ship": {v(6, 0, 2), v(0, 0.1, 0)}} {
			s, why := flat(t), fmt.Sprint(name, " ", framed)
			ship := s.kinematic(physics.KinematicDef{Shape: barge(12), Position: berth, Velocity: motion[0], Spin: motion[1]})
			if framed {
				require.NoError(t, s.SetFrame(ship, geom.Box{Min: v(-12, 0, -12), Max: v(12, 4, 12)}))
			}
			var riders []physics.Body
			for k, sort := range []string{"box", "hull", "cap", "compound"} {
				def, at := sliders[sort], v(-9+4*float64(k), 0.5, 7.3)
				def.Position, def.Velocity, def.Spin = berth.Add(at), motion[0].Add(motion[1].Cross(at)), motion[1]
				riders = append(riders, s.add(def))
			}
			parked := s.car(berth.Add(v(0, 0.8, -5)), motion[0].Add(motion[1].Cross(v(0, 0, -5))))
			parked.drive(rigid.Controls{Brake: 1})
			riders = append(riders, parked.Body, fixture.Must(s.AddCharacter(physics.CharacterDef{Position: berth.Add(v(8, 0.05, 0))})).Body)
			s.run(90)
			var places []geom.Vec3
			for _, body := range riders {
				places = append(places, s.on(ship, body))
			}
			s.run(300)
			for k, body := range riders {
				s.near(places[k], s.on(ship, body), 0.02, why, k)
				assert.Positive(t, places[k].Y, why)
			}
			assert.InDelta(t, 0.5, places[0].Y, 0.003, why)
			if framed || name == "moored" {
				s.requireState(physics.Asleep, riders[:4]...)
			}
		}
	}
}

func TestACharacterWalksAcrossAMovingMeshUpToItsWall(t *testing.T) {
	s := flat(t)
	ship := s.kinematic(physics.KinematicDef{Shape: barge(6), Position: berth, Velocity: v(-4, 0.5, 3)})
	walker := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: berth.Add(v(-4, 0.03, 0.3))}))
	s.run(20)
	from := s.on(ship, walker.Body)
	require.NoError(t, walker.Move(v(3, 0, 0)))
	s.run(60)
	s.near(from.Add(v(3, 0, 0)), s.on(ship, walker.Body), 0.01)
	s.run(240)
	s.near(v(5.6, from.Y, from.Z), s.on(ship, walker.Body), 0.06)
}

func TestASheetPushesWhatIsInItsWayAtAnySpeed(t *testing.T) {
	for _, speed := range []float64{1, 15, 70} {
		for name, form := range map[string]*shape.Shape{"crate": crate, "pebble": shape.Sphere(0.03), "coin": coin} {
			s := flat(t)
			ship := s.kinematic(physics.KinematicDef{Shape: barge(4), Position: berth, Velocity: v(speed, 0, 0)})
			body := s.add(rigid.BodyDef{Shape: form, Position: berth.Add(v(-3.3, 1.5, 0.2)), Rotation: geom.AxisAngle(v(1, 2, 3), 1), Weightless: true})
			s.run(60, func() { require.Greater(t, s.on(ship, body).X, -4.0, "%s at %g", name, speed) })
			assert.Greater(t, s.get(body).Velocity.X, 0.0, name)
		}
	}
}

func TestNothingIsShotOrCrushedThroughAMovingMesh(t *testing.T) {
	s, r, velocity := flat(t), rng.New(2), v(5, 1, 0)
	ship := s.kinematic(physics.KinematicDef{Shape: barge(3), Position: berth, Velocity: velocity, Spin: v(0, 0.5, 0)})
	bodies := []physics.Body{s.add(rigid.BodyDef{Shape: shape.Box(v(0.1, 0.02, 0.1)), Position: berth.Add(v(0, 0.02, 0)), Velocity: velocity, Mass: 0.01})}
	s.add(rigid.BodyDef{Shape: crate, Position: berth.Add(v(0, 1.5, 0)), Velocity: velocity, Mass: 1e5})
	for k := range 40 {
		aim := r.Direction()
		aim.Y = -0.3 - math.Abs(aim.Y)
		bodies = append(bodies, s.add(rigid.BodyDef{
			Shape: []*shape.Shape{shape.Sphere(0.05), shape.Box(v(0.04, 0.1, 0.06))}[k%2], Position: berth.Add(v(float64(k%8)*0.5-1.8, 2.4, float64(k/8)-2)),
			Velocity: aim.Scale(120),
		}))
	}
	last := make([]geom.Vec3, len(bodies))
	s.run(120, func() {
		for k, body := range bodies {
			// One may leave over the top of a wall.
			if at := s.on(ship, body); last[k].Y < 3 {
				require.True(t, at.Y >= 3 || at.Y > 0 && max(math.Abs(at.X), math.Abs(at.Z)) < 3, "body %d went from %v to %v", k, last[k], at)
				last[k] = at
			}
		}
	})
}

// BenchmarkCargo should cost the same on a mesh of any size.
func BenchmarkCargo(b *testing.B) {
	for _, half := range []int{8, 90} {
		b.Run(fmt.Sprint(8*half*half, " triangles"), func(b *testing.B) {
			s, spin := flat(b), v(0, 0.1, 0)
			s.kinematic(physics.KinematicDef{Shape: barge(half), Position: berth, Spin: spin})
			for k := range 100 {
				at := v(1.3*float64(k%10)-6, 0.5, 1.3*float64(k/10)-6)
				s.add(rigid.BodyDef{Shape: crate, Position: berth.Add(at), Velocity: spin.Cross(at), Spin: spin, NeverSleep: true})
			}
			s.run(30)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, s.Step())
			}
		})
	}
}

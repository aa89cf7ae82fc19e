package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestBodiesStayUnderTheTerrainJustWhenACharacterDoes(t *testing.T) {
	floor, roof := block(v(30, -21, 30), v(70, -20, 70)), block(v(30, -15, 30), v(70, -14, 70))
	for room, statics := range map[string][]landblock.Static{"roofed": {floor, roof}, "open": {floor}, "no floor": {roof}} {
		for _, story := range []string{"placed first", "placed after", "reloaded", "demoted", "terrain raised"} {
			t.Run(room+", "+story, func(t *testing.T) {
				s := empty(t)
				whole := func(height float32) *landblock.Record {
					return s.record(0, 0, landblock.Content{Terrain: &landblock.Terrain{Heights: []float32{height, height, height, height}}, Statics: statics})
				}
				if story != "placed first" {
					s.publish(whole(0))
					s.run(1)
				}
				walker := s.character(v(40, -19.98, 40))
				bodies := []physics.Body{
					s.drop(crate, v(50, -19.5, 50)), s.drop(crate, v(50, -18.5, 50)),
					s.add(rigid.BodyDef{Shape: ball, Position: v(55, -19.5, 50), Velocity: v(0, 0, 1)}),
					s.add(rigid.BodyDef{Shape: ball, Position: v(60, -17, 50), Restitution: 1}),
				}
				s.run(60)
				switch story {
				case "reloaded":
					s.retire(0)
				case "demoted":
					s.publish(whole(0).Far())
				}
				s.run(5)
				if story == "terrain raised" {
					s.publish(whole(1))
				} else {
					s.publish(whole(0))
				}
				s.run(30)
				stays := room == "roofed" || room == "open" && story != "placed first"
				require.Equal(t, stays, s.get(walker.Body).Position.Y < -10)
				for k, b := range bodies {
					y := s.get(b).Position.Y
					assert.True(t, stays && y > -20 && y < -15 || !stays && y > 0, "body %d is at %g", k, y)
				}
			})
		}
	}
}

func TestABallThatHasRolledUnderTheTerrainStaysThere(t *testing.T) {
	s := empty(t)
	floor := block(v(20, -1, 40), v(190, 0, 60))
	// The terrain is a hill with a hole at its foot, and the floor runs in under it.
	hill := terrain(0, 0, func(x, _ float64) float64 { return map[bool]float64{true: 9, false: -9}[x > 49] })
	for row := range 97 {
		hill.Heights[97*row+25] = float32(math.NaN())
	}
	whole := s.record(0, 0, landblock.Content{Terrain: hill, Statics: []landblock.Static{floor}})
	s.publish(whole)
	b := s.add(rigid.BodyDef{Shape: ball, Position: v(45, 0.5, 50), Velocity: v(8, 0, 0)})
	s.run(150)
	s.retire(0)
	s.run(2)
	s.publish(whole)
	s.run(10)
	assert.Greater(t, s.get(b).Position.X, 55.0)
	assert.InDelta(t, 0.5, s.get(b).Position.Y, 0.01)
}

// raft is an open deck with loose cargo and a car, which has left the only landblock behind.
func raft(t *testing.T, keel float64) (s *stage, deck physics.Body, riders []physics.Body) {
	s = bare(t)
	deck = s.kinematic(physics.KinematicDef{Shape: shape.Box(v(8, 0.2, 5)), Position: v(170, 2, 50), Velocity: v(20, 0, 0)})
	require.NoError(t, s.SetFrame(deck, geom.Box{Min: v(-9, keel, -6), Max: v(9, 4, 6)}))
	for k, form := range []*shape.Shape{crate, ball, log} {
		riders = append(riders, s.add(rigid.BodyDef{Shape: form, Position: v(164+2*float64(k), 3.4, 50), Velocity: v(20, 0, 0), Mass: 20}))
	}
	car, err := s.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(174, 3, 50), Velocity: v(20, 0, 0)}})
	require.NoError(t, err)
	s.run(150)
	return s, deck, append(riders, car.Body)
}

func TestNoRiderGetsOffIntoAbsentGround(t *testing.T) {
	for name, upset := range map[string]func(s *stage, deck physics.Body, riders []physics.Body){
		"slide off": func(s *stage, _ physics.Body, riders []physics.Body) {
			for _, b := range riders {
				s.throw(b, v(20, 0, 12))
			}
		},
		"thrown off": func(s *stage, _ physics.Body, riders []physics.Body) {
			for k, b := range riders {
				s.throw(b, v(20-200*float64(k%2), 90, -60*float64(k)))
			}
		},
		"it brakes": func(s *stage, deck physics.Body, _ []physics.Body) { s.throw(deck, v(1, 0, 0)) },
		"it spins": func(s *stage, deck physics.Body, _ []physics.Body) {
			require.NoError(s.t, deck.SetVelocity(v(20, 0, 0), v(0, 3, 0)))
		},
		"it capsizes": func(s *stage, deck physics.Body, _ []physics.Body) {
			require.NoError(s.t, deck.SetVelocity(v(20, 0, 0), v(1, 0, 0)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, deck, riders := raft(t, 0)
			upset(s, deck, riders)
			s.run(200, func() {
				for k, b := range riders {
					ride, aboard := s.Ride(b)
					require.True(t, aboard && ride.Carrier == deck && s.get(b).State != physics.Parked, "rider %d, tick %d", k, s.Tick())
				}
			})
		})
	}
}

func TestRidersWaitWhereTheyAreIfTheirCarrierCeasesToShelterThem(t *testing.T) {
	for name, end := range map[string]func(*stage, physics.Body) error{
		"it stops":        func(_ *stage, deck physics.Body) error { return deck.SetVelocity(geom.Vec3{}, geom.Vec3{}) },
		"it is removed":   func(_ *stage, deck physics.Body) error { return deck.Remove() },
		"it has no frame": func(s *stage, deck physics.Body) error { return s.RemoveFrame(deck) },
	} {
		t.Run(name, func(t *testing.T) {
			s, deck, riders := raft(t, 0)
			before := s.motions(riders)
			require.NoError(t, end(s, deck))
			s.run(60)
			s.requireState(physics.Parked, riders...)
			for k, b := range riders {
				s.near(before[k].Position, s.get(b).Position, 0.01, k)
			}
		})
	}
}

func TestARiderThatHangsBelowTheGroundToComeEndsOnTop(t *testing.T) {
	s, _, riders := raft(t, -5)
	s.publish(s.record(2, 0, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}}))
	s.throw(riders[0], v(20, 0, 12))
	s.run(300)
	require.Less(t, s.get(riders[0]).Position.Y, -2.0)
	s.run(400)
	assert.InDelta(t, 0.5, s.get(riders[0]).Position.Y, 0.1)
}

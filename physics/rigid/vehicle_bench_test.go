package rigid_test

import (
	"testing"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
)

// BenchmarkVehiclesInTown steps 200 cars that circle on slabs, and ride up a kerb in each round.
func BenchmarkVehiclesInTown(b *testing.B) {
	benchmarkSteps(b, 120, func(s *stage) {
		var statics []landblock.Static
		for k := range 200 {
			at := v(float64(6+12*(k%15)), 0, float64(7+13*(k/15)))
			statics = append(statics, block(at.Add(v(-6, 0, -6.5)), at.Add(v(6, 0.2, 6.5))), block(at.Add(v(1, 0, -6)), at.Add(v(6, 0.3, 6))))
			c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: at.Add(v(-4.1, 0.9, 1))}, TopSpeed: 4})
			c.drive(rigid.Controls{Throttle: 1, Steer: 1})
		}
		s.publish(s.record(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: statics}))
	})
}

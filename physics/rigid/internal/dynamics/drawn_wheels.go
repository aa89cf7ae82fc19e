package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/sim"
)

// AppendWheels is that of [sim.Wheeled].
func (e *Engine) AppendWheels(to []sim.Wheel, i int32) []sim.Wheel {
	if v := e.Vehicle(i); v != nil {
		wheels, _ := e.Wheels(v)
		for k := range wheels {
			w := &wheels[k]
			hub := w.Hub.Add(e.World.Bodies[i].Centre).Add(geom.V(0, w.Compression, 0))
			to = append(to, sim.Wheel{Hub: hub, Axle: w.Frame().Rotate(geom.V(1, 0, 0)), Radius: w.Radius})
		}
	}
	return to
}

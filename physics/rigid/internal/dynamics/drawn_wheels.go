package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// AppendWheels is that of [physics.Stepper].
func (e *Engine) AppendWheels(to []physics.WheelPose, i int32) []physics.WheelPose {
	if v := e.Vehicle(i); v != nil {
		wheels, _ := e.Wheels(v)
		for k := range wheels {
			w := &wheels[k]
			hub := w.Hub.Add(e.World.Bodies[i].Centre).Add(geom.V(0, w.Compression, 0))
			to = append(to, physics.WheelPose{Hub: hub, Axle: w.Frame().Rotate(geom.V(1, 0, 0)), Radius: w.Radius})
		}
	}
	return to
}

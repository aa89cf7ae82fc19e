package sim

import "github.com/terrane/terrane/geom"

// Wheel is where a vehicle's wheel is, in the chassis's own axes. Axle is a unit direction.
type Wheel struct {
	Hub, Axle geom.Vec3
	Radius    float64
}

// Wheeled is a [Stepper] that has vehicles.
type Wheeled interface {
	// AppendWheels appends a dynamic body's wheels, if it has any. It only reads, so it needs no guard.
	AppendWheels(wheels []Wheel, body int32) []Wheel
}

package vehicle

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Saved is a vehicle out of any world, without its chassis.
type Saved struct {
	car    Car     `wire:"car"`
	grips  []Grip  `wire:"grips"`
	wheels []Wheel `wire:"wheels"`
}

// Save returns a copy of a body's vehicle, or nil if it has none.
func (s *Store) Save(i int32) *Saved {
	v := s.Of(i)
	if v == nil {
		return nil
	}
	wheels, _ := s.Wheels(v)
	return &Saved{v.Car, slices.Clone(v.Grips[:v.GripCount]), slices.Clone(wheels)}
}

// Valid reports whether the vehicle has wheels of a size that it can have, and its lists fit.
func (v *Saved) Valid() bool {
	unfit := func(w Wheel) bool {
		const largest, longestDroop = 1000, 1e7 // metres, beyond what a definition can give
		return uint(w.Partner) >= uint(len(v.wheels)) || !(w.Radius > 0) || !w.Hub.Within(8*shape.MaxSize) ||
			!geom.V(w.Radius, w.Width, w.Travel).Within(largest) || !geom.V(w.Droop, w.Compression, 0).Within(longestDroop) ||
			!geom.V(w.Steer, w.SteerAngle, v.car.Steering).Within(math.Pi)
	}
	return len(v.grips) <= MaxGrips && len(v.wheels) > 0 && !slices.ContainsFunc(v.wheels, unfit)
}

// AddSaved is Add for a vehicle that was saved. Its wheels go on turning as they did.
func (s *Store) AddSaved(i int32, saved *Saved) {
	v := Vehicle{Car: saved.car, GripCount: int32(len(saved.grips))}
	copy(v.Grips[:], saved.grips)
	s.Add(i, v, saved.wheels)
	s.Of(i).VelocitySet = saved.car.VelocitySet
}

// Any reports whether there is a vehicle.
func (s *Store) Any() bool { return len(s.vehicles) > 0 }

// EachUnder yields the bodies that a body's wheels stand on or against, each with the chassis.
func (s *Store) EachUnder(i int32, yield func(support, chassis int32)) {
	if v := s.Of(i); v != nil {
		s.eachBody(v, yield)
	}
}

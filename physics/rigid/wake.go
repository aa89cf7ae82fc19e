package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// These are the stepper's [body.Waker].

func (s *stepper) Activate(i int32) {
	for ; i != body.None; i = s.turns.Pending() {
		if !s.sleepsOn(i) {
			s.activateRing(i)
		}
	}
}

func (s *stepper) activateRing(i int32) {
	for !s.bodies.Awake.Has(i) {
		switch {
		case s.bodies.Held.Has(i):
			s.turns.Release(i)
		case s.bodies.Ballistic.Has(i):
			s.ballistic.Leave(i)
		case s.freezer.Frozen.Has(i):
			s.freezer.Thaw(i)
		case s.bodies.Carried.Has(i):
			s.carriers.Release(i)
		}
		next := s.islands.Activate(i)
		if shared := &s.world.Bodies[i]; shared.State == physics.Asleep {
			shared.State = physics.Awake
			s.world.Emit(physics.Woke, i)
		} else if s.bodies.At(i).Buried {
			s.parking.QueueBuried(i)
		}
		i = next
	}
}

func (s *stepper) Wake(i int32) {
	if i == body.None || s.bodies.Pose(i).Kind != physics.DynamicBody || len(s.arrivals.list) > 0 && s.touchedOnlyByArrivals(i) {
		return
	}
	b := s.bodies.At(i)
	b.StillTicks, b.WokenTick = 0, s.world.Tick
	if s.world.Bodies[i].Aboard != 0 {
		s.carriers.ResetTimer(i)
	}
	s.world.Owners.Touch(i)
	s.Activate(i)
}

func (s *stepper) Rejoin(i int32) {
	s.Activate(i)
	if s.air.Affected.Has(i) {
		s.air.ApplyStep(i)
	}
}

func (s *stepper) Stop(i int32) {
	var zero geom.Vec3
	b, shared := s.bodies.At(i), &s.world.Bodies[i]
	shared.Vel, shared.Spin, b.Force, b.Torque, b.Failed = zero, zero, zero, zero, false
	s.contacts.ClearImpulses(i)
	s.vehicles.StopWheels(i)
	s.world.Emit(physics.Stopped, i)
}

// CatchUp activates a body whose pose or velocity is behind the tick.
func (s *stepper) CatchUp(i int32) {
	if s.bodies.Ballistic.Has(i) || s.bodies.Held.Has(i) || s.freezer.Frozen.Has(i) {
		s.Activate(i)
	}
}

func (s *stepper) KeepUp(i int32) { s.ballistic.KeepUp(i) }

// setWind changes the wind, and wakes the sleepers that feel it. Those that owe ticks take them in the new wind.
func (s *stepper) setWind(wind Wind) {
	if wind == s.air.Wind {
		return
	}
	s.air.Wind = wind
	s.air.Affected.Each(func(i int32) {
		s.world.Owners.Touch(i)
		if !s.bodies.Ballistic.Has(i) && !s.bodies.Held.Has(i) && !s.freezer.Frozen.Has(i) {
			s.Wake(i)
		}
	})
}

// countAwake returns the number of dynamic bodies that are neither asleep nor parked.
func (s *stepper) countAwake() int {
	n := s.bodies.Ballistic.Count() + s.freezer.Waiting()
	s.bodies.Awake.Each(func(i int32) {
		if s.world.Bodies[i].State == physics.Awake {
			n++
		}
	})
	return n
}

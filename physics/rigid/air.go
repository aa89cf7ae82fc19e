package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/air"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

const maxDragArea = 1e6

// Flight is a body as its force model sees it: as it is expected to be halfway through the step. Its fields are
//
//	Owner          shadow.Owner
//	Tag            uint64    // that of its surface
//	Dt             float64   // the length of this body's step, in seconds
//	Reduced        bool      // it is at the reduced rate
//	Centre         geom.Vec3 // where its centre of mass is
//	Rotation       geom.Quat
//	Velocity, Spin geom.Vec3
//	Mass           float64
//	Air            geom.Vec3 // the velocity of the air: the wind and, at the full rate, turbulence
type Flight = air.Flight

// ForceModel returns the force at the centre of mass, and the torque, that act on an awake body throughout a step,
// besides gravity. It is called on the goroutine that changes the world, and may not change the world itself. For
// rollback and replay it must follow from its argument alone. A result that is not finite stops the body.
type ForceModel func(Flight) (force, torque geom.Vec3)

func (s *Solver) options(def *BodyDef) (body.Options, error) {
	o := body.Options{Model: air.Key(def.Model), DragArea: def.DragArea, Decimatable: def.Decimatable, Expendable: def.Expendable}
	if o.Model != 0 && s.stepper.air.Model(o.Model) == nil {
		return o, badArgument("the solver was given no force model named %q", def.Model)
	}
	if !(o.DragArea >= 0 && o.DragArea <= maxDragArea) {
		return o, badArgument("a drag area must be from 0 to %g m², not %g", maxDragArea, o.DragArea)
	}
	return o, nil
}

// Wind is the motion of the air. Only bodies with a DragArea or a Model feel it. Its fields are
//
//	Velocity   geom.Vec3
//	Turbulence float64 // the most, in m/s, that gusts add along each axis
//
// Gusts follow from the world's seed, differ from body to body, and are left out for a body at the reduced rate.
type Wind = air.Wind

// Wind returns the wind.
func (s *Solver) Wind() Wind {
	wind := s.stepper.air.Wind
	return Wind{Velocity: s.stepper.world.Space.Out(wind.Velocity), Turbulence: wind.Turbulence}
}

// SetWind changes the wind, and wakes the bodies that feel it.
func (s *Solver) SetWind(wind Wind) error { return apply(s, setWind{s, wind}) }

type setWind struct {
	solver *Solver `wire:"solver"`
	wind   Wind    `wire:"wind"`
}

func (setWind) Name() string { return "rigid.Solver.SetWind" }

func (c setWind) Run() error {
	if !c.wind.Velocity.Within(MaxSpeed) || !(c.wind.Turbulence >= 0 && c.wind.Turbulence <= MaxSpeed) {
		return badArgument("wind and turbulence must be finite and at most %d m/s, and turbulence not negative", MaxSpeed)
	}
	e := c.solver.stepper
	e.setWind(Wind{Velocity: e.world.Space.In(c.wind.Velocity), Turbulence: c.wind.Turbulence})
	return nil
}

// Reduced reports whether a body is at the reduced rate, so that its pose may be up to three ticks old.
func (s *Solver) Reduced(body physics.Body) (bool, error) {
	i, err := s.find(body)
	return err == nil && s.stepper.ballistic.Reduced.Has(i), err
}

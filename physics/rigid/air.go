package rigid

import (
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/dynamics"
	"github.com/terrane/terrane/shadow"
)

const maxDragArea = 1e6

// Flight is a body as its force model sees it: as it is expected to be halfway through the step.
type Flight struct {
	Owner shadow.Owner
	// Tag is that of its surface.
	Tag uint64
	// Dt is the length of this body's step, in seconds. Reduced says that it is at the reduced rate.
	Dt      float64
	Reduced bool
	// Centre is where its centre of mass is.
	Centre         geom.Vec3
	Rotation       geom.Quat
	Velocity, Spin geom.Vec3
	Mass           float64
	// Air is the velocity of the air around it: the wind and, at the full rate, turbulence.
	Air geom.Vec3
}

// ForceModel returns the force at the centre of mass, and the torque, that act on an awake body throughout a step,
// besides gravity. It is called on the goroutine that changes the world, and may not change the world itself. For
// rollback and replay it must follow from its argument alone. A result that is not finite stops the body.
type ForceModel func(Flight) (force, torque geom.Vec3)

type keyedModel struct {
	key   uint64
	model ForceModel
}

// modelKey stands for a model's name in state.
func modelKey(name string) uint64 {
	if name == "" {
		return 0
	}
	return max(1, xxh3.HashString(name))
}

func (s *Solver) takeModels(models map[string]ForceModel) {
	for name, model := range models {
		if name != "" && model != nil {
			s.models = append(s.models, keyedModel{modelKey(name), model})
		}
	}
	s.engine.Model = s.callModel
}

func (s *Solver) model(key uint64) ForceModel {
	for _, m := range s.models {
		if m.key == key {
			return m.model
		}
	}
	return nil
}

func (s *Solver) callModel(key uint64, f *dynamics.Flight) (force, torque geom.Vec3) {
	model, sc := s.model(key), s.engine.World
	if model == nil {
		return force, torque
	}
	space := sc.Space
	force, torque = model(Flight{
		Owner: sc.Owners.Handle(f.Body), Tag: sc.Owners.At(f.Body).Tag, Dt: float64(float64(f.Ticks) * physics.TickSeconds), Reduced: f.Reduced,
		Centre: space.Out(f.Centre), Rotation: space.OutQuat(f.Rot), Velocity: space.Out(f.Vel), Spin: space.Out(f.Spin),
		Mass: f.Mass, Air: space.Out(f.Air),
	})
	return space.In(force), space.In(torque)
}

func (s *Solver) options(def *BodyDef) (dynamics.Options, error) {
	o := dynamics.Options{Model: modelKey(def.Model), DragArea: def.DragArea, Decimatable: def.Decimatable, Expendable: def.Expendable}
	if o.Model != 0 && s.model(o.Model) == nil {
		return o, badArgument("the solver was given no force model named %q", def.Model)
	}
	if !(o.DragArea >= 0 && o.DragArea <= maxDragArea) {
		return o, badArgument("a drag area must be from 0 to %g m², not %g", maxDragArea, o.DragArea)
	}
	return o, nil
}

// Wind is the motion of the air. Only bodies with a DragArea or a Model feel it.
type Wind struct {
	Velocity geom.Vec3
	// Turbulence is the most, in m/s, that gusts add along each axis. They follow from the world's seed, differ from
	// body to body, and are left out for a body at the reduced rate.
	Turbulence float64
}

// Wind returns the wind.
func (s *Solver) Wind() Wind {
	wind := s.engine.Wind()
	return Wind{s.engine.World.Space.Out(wind.Velocity), wind.Turbulence}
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
	e := c.solver.engine
	e.SetWind(dynamics.Wind{Velocity: e.World.Space.In(c.wind.Velocity), Turbulence: c.wind.Turbulence})
	return nil
}

// Reduced reports whether a body is at the reduced rate, so that its pose may be up to three ticks old.
func (s *Solver) Reduced(body physics.Body) (bool, error) {
	i, err := s.find(body)
	return err == nil && s.engine.IsReduced(i), err
}

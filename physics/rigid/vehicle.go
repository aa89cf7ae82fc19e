package rigid

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// Vehicle is the handle of a vehicle. Its Body is the chassis, a dynamic body like any other: read, teleport, push,
// join and remove the vehicle through that. An observer can follow it.
type Vehicle struct{ physics.Body }

// Controls is what a driver asks for. Its fields are
//
//	Throttle         float64 // from -1, for reverse, to 1
//	Brake, Handbrake float64 // from 0 to 1
//	Steer            float64 // from -1 to 1
//
// A Steer of 1 is full lock to the left: toward +X for a chassis that faces +Z with Y up.
type Controls = vehicle.Controls

// AddVehicle adds a vehicle. It starts awake, with no brake on.
func (s *Solver) AddVehicle(def VehicleDef) (Vehicle, error) {
	c := &addVehicle{solver: s, def: def}
	err := apply(s, c)
	return c.added, err
}

type addVehicle struct {
	solver *Solver    `wire:"solver"`
	def    VehicleDef `wire:"def"`
	added  Vehicle    `wire:"-"`
}

func (*addVehicle) Name() string { return "rigid.Solver.AddVehicle" }

func (c *addVehicle) Run() error {
	s, w, filled := c.solver, c.solver.stepper.world, c.def
	filled.roadCar(w.Space)
	var built vehicle.Vehicle
	var wheels []vehicle.Wheel
	chassis, err := s.addBody(&filled.Chassis, func(m *shape.MassProperties, t *body.Traits) (err error) {
		built, wheels, err = filled.build(w.Space, m, max(0, float64(w.Gravity*t.GravityScale)))
		return err
	})
	if err != nil {
		return err
	}
	s.stepper.vehicles.Add(int32(chassis.Owner().Index), built, wheels)
	c.added.Body = chassis
	return nil
}

func (v Vehicle) find() (*stepper, *vehicle.Vehicle, error) {
	if _, err := v.Position(); err != nil {
		return nil, nil, physics.ErrRemoved
	}
	if e, ok := v.World().Table().Stepper.(*stepper); ok {
		if own := e.vehicles.Of(int32(v.Owner().Index)); own != nil {
			return e, own, nil
		}
	}
	return nil, nil, badArgument("the body is not a vehicle")
}

// Drive sets the controls, which are held until it is called again. It wakes the vehicle if they have changed.
func (v Vehicle) Drive(controls Controls) error {
	if v.World() == nil {
		return physics.ErrRemoved
	}
	return collision.Apply(v.World().Root(), drive{v, controls})
}

type drive struct {
	vehicle  Vehicle  `wire:"vehicle"`
	controls Controls `wire:"controls"`
}

func (drive) Name() string { return "rigid.Vehicle.Drive" }

func (c drive) Run() error {
	e, own, err := c.vehicle.find()
	if err != nil {
		return err
	}
	if k := c.controls; !(math.Abs(k.Throttle) <= 1 && math.Abs(k.Steer) <= 1 && min(k.Brake, k.Handbrake) >= 0 && max(k.Brake, k.Handbrake) <= 1) {
		return badArgument("throttle and steer must be from -1 to 1 and the brakes from 0 to 1, not %+v", k)
	}
	e.vehicles.Drive(own, c.controls)
	return nil
}

// Controls returns what Drive last set.
func (v Vehicle) Controls() (Controls, error) {
	_, own, err := v.find()
	if err != nil {
		return Controls{}, err
	}
	return own.Controls, nil
}

// Wheel is how a wheel stood in the last tick that its vehicle was awake.
type Wheel struct {
	// Pose is in the world, and Local in the chassis's own axes. With no rotation a wheel faces as the chassis does.
	physics.Pose
	Local physics.Pose
	// Lift is how far the hub is above where it rests, Steer its angle, and Spin how fast it rolls forward, in rad/s.
	Lift, Steer, Spin float64

	// Grounded is false in the air, and then the rest is not set.
	Grounded bool
	// Ground is what it stands on, at Point, where the surface has Normal.
	Ground        collision.Thing
	Point, Normal geom.Vec3
	landblock.Surface
	// Load is the force that it bears. Slip is how fast the tread slides over how fast it travels: above 0.2, it skids.
	Load, Slip float64
}

// Wheels replaces the contents of into by the vehicle's wheels, in the order of their definitions.
func (v Vehicle) Wheels(into []Wheel) ([]Wheel, error) {
	into = into[:0]
	e, own, err := v.find()
	if err != nil {
		return into, err
	}
	i, space := int32(v.Owner().Index), e.world.Space
	o := e.world.Owners.At(i)
	wheels, hits := e.vehicles.Wheels(own)
	for k := range wheels {
		w, t := &wheels[k], &hits[k]
		hub := w.Hub.Add(e.world.Bodies[i].Centre).Add(geom.V(0, w.Compression, 0))
		turn := w.Frame().Mul(geom.AxisAngle(geom.V(1, 0, 0), w.Roll))
		out := Wheel{
			Pose:  physics.Pose{Position: space.Out(o.Pos.Add(o.Rot.Rotate(hub))), Rotation: space.OutQuat(o.Rot.Mul(turn))},
			Local: physics.Pose{Position: space.Out(hub), Rotation: space.OutQuat(turn)},
			Lift:  w.Compression, Steer: w.SteerAngle, Spin: w.RimSpeed / w.Radius, Grounded: w.Load > 0,
		}
		if out.Grounded {
			out.Ground, out.Point, out.Normal, out.Load, out.Slip = e.world.Search.Thing(t.Ref), space.Out(t.Point), space.Out(t.Normal), w.Load, w.Slip
			out.Surface = t.Surface
			if t.Kind == collision.Owner {
				out.Ground.Owner.Generation = t.Generation
			}
		}
		into = append(into, out)
	}
	return into, nil
}

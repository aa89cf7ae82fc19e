package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Frame is the box within which a body carries others, in its own axes.
type Frame struct {
	Min Vec `json:"min" need:""`
	Max Vec `json:"max" need:""`
}

// check refuses a frame before its body is added, so that a bad command changes nothing.
func (v *Frame) check() error {
	if v == nil {
		return nil
	}
	low, high := v.Min.get(), v.Max.get()
	if low.X < high.X && low.Y < high.Y && low.Z < high.Z && low.Within(rigid.MaxFrameReach) && high.Within(rigid.MaxFrameReach) {
		return nil
	}
	return fmt.Errorf(`"frame" must have its min below its max, and be within %d m of the body`, rigid.MaxFrameReach)
}

// admitBody names a new body, and gives it its frame if it has one.
func (s *Session) admitBody(id string, body physics.Body, frame *Frame, keep bool) error {
	if err := s.names.nameBody(id, body, false, keep); err != nil || frame == nil {
		return err
	}
	return s.solver.SetFrame(body, geom.Box{Min: frame.Min.get(), Max: frame.Max.get()})
}

// Vehicle adds the default road car, facing +z, with its centre at Pos. To every other op it is a body.
type Vehicle struct {
	ID    string        `json:"id" need:""`
	Pos   Vec           `json:"pos" need:""`
	Rot   *Quat         `json:"rot"`
	Vel   *Vec          `json:"vel"`
	Frame *Frame        `json:"frame"`
	Group physics.Group `json:"group"`
	// Keep makes it an entity, which is stored while it is in no near ring.
	Keep bool `json:"keep"`
}

func (c Vehicle) run(s *Session) (none, error) {
	if err := errors.Join(s.names.free(c.ID), s.needSolver(true), c.Frame.check(), s.names.mayKeep(c.Keep)); err != nil {
		return none{}, err
	}
	vehicle, err := s.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: c.Pos.get(), Rotation: c.Rot.get(), Velocity: c.Vel.get(), Group: c.Group}})
	if err != nil {
		return none{}, err
	}
	return none{}, s.admitBody(c.ID, vehicle.Body, c.Frame, c.Keep)
}

// Drive sets all of a vehicle's controls, which are held. Throttle and Steer are from -1 to 1, and the brakes from 0.
type Drive struct {
	ID        string  `json:"id" need:""`
	Throttle  float64 `json:"throttle"`
	Brake     float64 `json:"brake"`
	Handbrake float64 `json:"handbrake"`
	Steer     float64 `json:"steer"`
}

func (c Drive) run(s *Session) (none, error) {
	e, err := s.names.changing(c.ID)
	if err != nil {
		return none{}, err
	}
	return none{}, rigid.Vehicle{Body: e.body}.Drive(rigid.Controls{Throttle: c.Throttle, Brake: c.Brake, Handbrake: c.Handbrake, Steer: c.Steer})
}

// Wheel is how a wheel stands in the world, as a rigid.Wheel says.
type Wheel struct {
	Pos      Vec     `json:"pos"`
	Rot      Quat    `json:"rot"`
	Grounded bool    `json:"grounded"`
	Load     float64 `json:"load"`
	Slip     float64 `json:"slip"`
}

// Ride is a rider's motion in its carrier's axes. Frame is the carrier's id.
type Ride struct {
	Frame        string `json:"frame"`
	Pos          Vec    `json:"pos"`
	Rot          Quat   `json:"rot"`
	Vel          Vec    `json:"vel"`
	Spin         Vec    `json:"spin"`
	Acceleration Vec    `json:"acceleration"`
}

func quatOf(q geom.Quat) Quat { return Quat{q.X, q.Y, q.Z, q.W} }

// addRiding adds what is said of a vehicle, a carrier and a rider.
func (s *Session) addRiding(reply *Motion, body physics.Body) {
	if s.solver == nil {
		return
	}
	wheels, _ := rigid.Vehicle{Body: body}.Wheels(nil) // any other body has none
	for _, w := range wheels {
		reply.Wheels = append(reply.Wheels, Wheel{vecOf(w.Position), quatOf(w.Rotation), w.Grounded, w.Load, w.Slip})
	}
	if frame, ok := s.solver.Frame(body); ok {
		reply.Acceleration = new(vecOf(frame.Acceleration))
	}
	if r, ok := s.solver.Ride(body); ok {
		reply.Local = &Ride{
			s.names.of(r.Carrier.Owner()), vecOf(r.Position), quatOf(r.Rotation), vecOf(r.Velocity), vecOf(r.Spin), vecOf(r.Acceleration),
		}
	}
}

package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// volume is a body's frame, in its own axes.
type volume struct {
	Min *vec `json:"min" need:""`
	Max *vec `json:"max" need:""`
}

// check refuses a volume before its body is added, so that a bad command changes nothing.
func (v *volume) check() error {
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
func (s *Session) admitBody(id string, body physics.Body, frame *volume) error {
	if s.names.addBody(id, body, false); frame == nil {
		return nil
	}
	return s.solver.SetFrame(body, geom.Box{Min: frame.Min.get(), Max: frame.Max.get()})
}

type vehicleCommand struct {
	idCommand
	Pos   *vec    `json:"pos" need:""`
	Rot   *quat   `json:"rot"`
	Vel   *vec    `json:"vel"`
	Frame *volume `json:"frame"`
}

func (s *Session) vehicle(c *vehicleCommand) (none, error) {
	if err := errors.Join(s.names.free(c.ID), c.Frame.check()); err != nil {
		return none{}, err
	}
	vehicle, err := s.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: c.Pos.get(), Rotation: c.Rot.get(), Velocity: c.Vel.get()}})
	if err != nil {
		return none{}, err
	}
	return none{}, s.admitBody(c.ID, vehicle.Body, c.Frame)
}

type driveCommand struct {
	idCommand
	Throttle  float64 `json:"throttle"`
	Brake     float64 `json:"brake"`
	Handbrake float64 `json:"handbrake"`
	Steer     float64 `json:"steer"`
}

func (s *Session) drive(c *driveCommand) (none, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return none{}, err
	}
	return none{}, rigid.Vehicle{Body: e.body}.Drive(rigid.Controls{Throttle: c.Throttle, Brake: c.Brake, Handbrake: c.Handbrake, Steer: c.Steer})
}

// riding is what get adds for a vehicle, a carrier and a rider.
type riding struct {
	Wheels       []wheelReply `json:"wheels,omitempty"`
	Acceleration *vec         `json:"acceleration,omitempty"`
	Local        *localReply  `json:"local,omitempty"`
}

type wheelReply struct {
	Pos      *vec    `json:"pos"`
	Rot      quat    `json:"rot"`
	Grounded bool    `json:"grounded"`
	Load     float64 `json:"load"`
	Slip     float64 `json:"slip"`
}

type localReply struct {
	Frame        string `json:"frame"`
	Pos          *vec   `json:"pos"`
	Rot          quat   `json:"rot"`
	Vel          *vec   `json:"vel"`
	Spin         *vec   `json:"spin"`
	Acceleration *vec   `json:"acceleration"`
}

func quatOf(q geom.Quat) quat { return quat{q.X, q.Y, q.Z, q.W} }

func (s *Session) riding(body physics.Body) (reply riding) {
	wheels, _ := rigid.Vehicle{Body: body}.Wheels(nil) // any other body has none
	for _, w := range wheels {
		reply.Wheels = append(reply.Wheels, wheelReply{vecOf(w.Position), quatOf(w.Rotation), w.Grounded, w.Load, w.Slip})
	}
	if frame, ok := s.solver.Frame(body); ok {
		reply.Acceleration = vecOf(frame.Acceleration)
	}
	if r, ok := s.solver.Ride(body); ok {
		reply.Local = &localReply{
			s.names.byOwner[r.Carrier.Owner()], vecOf(r.Position), quatOf(r.Rotation), vecOf(r.Velocity), vecOf(r.Spin), vecOf(r.Acceleration),
		}
	}
	return reply
}

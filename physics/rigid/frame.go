package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// MaxFrameReach bounds each coordinate of a frame's volume, in metres, since the volume is searched in every tick.
const MaxFrameReach = 1000

// SetFrame makes a kinematic or dynamic body carry a volume, given in its own axes, or replaces the one that it has.
//
// A dynamic body or a character whose middle is in the volume rides in that frame, or in the smallest if there are
// several. It sleeps there while the carrier moves, and is parked and teleported with it. Its position and velocity
// are still the world's.
func (s *Solver) SetFrame(carrier physics.Body, volume geom.Box) error {
	return apply(s, setFrame{s, carrier, volume})
}

type setFrame struct {
	solver  *Solver      `wire:"solver"`
	carrier physics.Body `wire:"carrier"`
	volume  geom.Box     `wire:"volume"`
}

func (setFrame) Name() string { return "rigid.Solver.SetFrame" }

func (c setFrame) Run() error {
	s, w, volume := c.solver, c.solver.stepper.world, c.volume
	i, err := s.find(c.carrier)
	switch size := volume.Max.Sub(volume.Min); {
	case err != nil:
		return err
	case w.Kind(i) == physics.CharacterBody:
		return badArgument("a character cannot carry a frame")
	case !volume.Min.Within(MaxFrameReach) || !volume.Max.Within(MaxFrameReach) || min(size.X, size.Y, size.Z) <= 0:
		return badArgument("a frame's volume must have its min below its max, and be within %v m of its body, not %v", MaxFrameReach, volume)
	}
	s.stepper.carriers.Set(i, w.Space.InBox(volume))
	return nil
}

// RemoveFrame takes a body's volume away, if it has one. What was in it keeps its position and velocity.
func (s *Solver) RemoveFrame(carrier physics.Body) error { return apply(s, removeFrame{s, carrier}) }

type removeFrame struct {
	solver  *Solver      `wire:"solver"`
	carrier physics.Body `wire:"carrier"`
}

func (removeFrame) Name() string { return "rigid.Solver.RemoveFrame" }

func (c removeFrame) Run() error {
	i, err := c.solver.find(c.carrier)
	if err == nil {
		c.solver.stepper.carriers.Remove(i)
	}
	return err
}

// Frame is a volume that a body carries.
type Frame struct {
	// Volume is in the carrier's own axes.
	Volume geom.Box
	// Acceleration and AngularAcceleration are how fast the carrier's velocity and spin changed over the last tick,
	// in the world's axes.
	Acceleration, AngularAcceleration geom.Vec3
}

// Frame returns the frame that a body carries. It reports false if there is none, or the body has been removed.
func (s *Solver) Frame(carrier physics.Body) (Frame, bool) {
	i, err := s.find(carrier)
	if err != nil || s.stepper.carriers.Of(i) == nil {
		return Frame{}, false
	}
	f, space := s.stepper.carriers.Of(i), s.stepper.world.Space
	return Frame{space.OutBox(f.Volume), space.Out(f.Acceleration), space.Out(f.SpinRate)}, true
}

// Ride is a body as the frame that it is in sees it. Everything is in the carrier's own axes.
type Ride struct {
	Carrier physics.Body
	physics.Pose
	// Velocity and Spin are relative to the frame.
	Velocity, Spin geom.Vec3
	// Acceleration is that of the frame where the body is, including what its turning adds. A rider leans into it.
	Acceleration geom.Vec3
}

// Ride returns how a body rides, as of the last tick. It reports false if the body is in no frame, or has been removed.
func (s *Solver) Ride(body physics.Body) (Ride, bool) {
	w := s.stepper.world
	i, err := s.find(body)
	if err != nil || w.Carrier(i) < 0 {
		return Ride{}, false
	}
	carrier, space := w.Carrier(i), w.Space
	own, frame := w.Owners.At(i), w.Owners.At(carrier)
	into := frame.Rot.Inverse()
	local := func(v geom.Vec3) geom.Vec3 { return space.Out(into.Rotate(v)) }
	centre := own.Pos.Add(own.Rot.Rotate(w.Bodies[i].Centre))
	ride := Ride{
		Pose:         physics.Pose{Position: local(own.Pos.Sub(frame.Pos)), Rotation: space.OutQuat(into.Mul(own.Rot))},
		Acceleration: local(s.stepper.carriers.AccelerationAt(s.stepper.carriers.Of(carrier), centre)),
	}
	if ride.Carrier, _ = s.world.Body(w.Owners.Handle(carrier)); w.Bodies[i].State != physics.Parked {
		ride.Velocity, ride.Spin = local(w.Bodies[i].Vel.Sub(w.PointVelocity(carrier, centre))), local(w.Bodies[i].Spin.Sub(w.Bodies[carrier].Spin))
	}
	return ride, true
}

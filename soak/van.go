package soak

import (
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	// The van is a closed box on a floor of these half sizes, whose middle rests vanRide above the ground.
	vanLength, vanWidth, vanFloor, vanWall = 2.1, 1, 0.15, 0.05
	vanHeight, vanRide                     = 2.2, 0.65
	// leastMeanSpeed allows for hills.
	leastMeanSpeed = 0.9 * driveSpeed
)

// van is what the observer drives, and what is seen of its journey.
type van struct {
	rigid.Vehicle
	lane *lane
	// forward is the way that a chassis faces in its own axes.
	forward   geom.Vec3
	passenger physics.Character
	cargo     []physics.Body

	last geom.Vec3
	// metres were covered in frames, which leave out those in which it was parked.
	metres float64
	frames int
	lost   faults
}

// drive is one frame of a stop with a lane. The van is placed before its ground loads, and sets off at full speed.
func (s *session) drive(at *place, frame int) (err error) {
	switch frame {
	case 0:
		s.van, err = s.crowd.addVan(at.lane)
		return err
	case arrivalFrames:
		err = errors.Join(s.van.launch(), s.observer.Follow(s.van))
	case arrivalFrames + travelFrames:
		err = errors.Join(s.observer.Follow(nil), s.observer.MoveTo(at.path[0]))
	}
	if frame < arrivalFrames {
		return nil
	}
	return errors.Join(err, s.van.steer())
}

func (c *crowd) addVan(l *lane) (*van, error) {
	v := &van{lane: l, forward: geom.V(0, 0, 1)}
	if c.world.Grid().Up == landblock.ZUp {
		v.forward = geom.V(1, 0, 0)
	}
	own := func(left, up, ahead float64) geom.Vec3 {
		return c.up.Cross(v.forward).Scale(left).AddScaled(c.up, up).AddScaled(v.forward, ahead)
	}
	rot := turnBetween(c.up, l.normal).Mul(turnBetween(v.forward, l.ahead))
	origin := l.start.AddScaled(l.normal, vanRide)
	floor := shape.Box(own(vanWidth, vanFloor, vanLength))
	side, end := shape.Box(own(vanWall, vanHeight/2, vanLength)), shape.Box(own(vanWidth, vanHeight/2, vanWall))
	const middle = vanFloor + vanHeight/2
	var err error
	v.Vehicle, err = c.solver.AddVehicle(rigid.VehicleDef{TopSpeed: driveSpeed + 0.5, Chassis: rigid.BodyDef{
		Shape: floor, Position: origin, Rotation: rot, Mass: 2000, CentreShift: own(0, -1, 0),
		Parts: []physics.Part{
			{Shape: side, Position: own(vanWidth, middle, 0)}, {Shape: side, Position: own(-vanWidth, middle, 0)},
			{Shape: end, Position: own(0, middle, vanLength)}, {Shape: end, Position: own(0, middle, -vanLength)},
			{Shape: shape.Box(own(vanWidth, vanWall, vanLength)), Position: own(0, vanFloor+vanHeight, 0)},
		},
	}})
	if err != nil {
		return nil, err
	}
	first := len(c.members)
	c.members = append(c.members, &member{body: v.Body, shape: floor})
	inside := func(left, up, ahead float64) geom.Vec3 { return origin.Add(rot.Rotate(own(left, vanFloor+up, ahead))) }
	err = errors.Join(
		c.solver.SetFrame(v.Body, geom.BoxAround(own(0, middle, 0), own(vanWidth, vanHeight/2, vanLength))),
		v.Drive(rigid.Controls{Brake: 1}),
		c.addCharacter(spot{feet: inside(0, 0.05, 0.8)}, shape.Capsule(characterRadius, characterHeight/2-characterRadius)),
	)
	if err != nil {
		return nil, err
	}
	v.passenger = *c.members[first+1].character
	for _, left := range []float64{0.4, -0.4} {
		crate, failure := c.addProp(spot{}, rigid.BodyDef{
			Shape: shape.Box(geom.V(propHalf, propHalf, propHalf)), Position: inside(left, propHalf, -1), Rotation: rot, Mass: 40,
		})
		v.cargo, err = append(v.cargo, crate), errors.Join(err, failure)
	}
	for _, m := range c.members[first:] {
		m.driven = true
	}
	return v, err
}

// turnBetween returns the least rotation from one unit vector to another that is not its opposite.
func turnBetween(from, to geom.Vec3) geom.Quat {
	axis := from.Cross(to)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: 1 + from.Dot(to)}.Unit()
}

// launch throws the van and its cargo. The passenger goes with what it stands on.
func (v *van) launch() error {
	m, err := v.Motion()
	v.last = m.Position
	for _, body := range append([]physics.Body{v.Body}, v.cargo...) {
		err = errors.Join(err, body.SetVelocity(m.Rotation.Rotate(v.forward).Scale(driveSpeed), geom.Vec3{}))
	}
	return err
}

// steer heads for the point of the lane that is a little way ahead.
func (v *van) steer() error {
	const lead, gain = 0.6, 0.5 // seconds, and lock for each metre
	m, err := v.Motion()
	off := m.Position.AddScaled(m.Rotation.Rotate(v.forward), lead*driveSpeed).Sub(v.lane.start).Dot(v.lane.left)
	return errors.Join(err, v.Drive(rigid.Controls{Throttle: 1, Steer: max(-1, min(1, -gain*off))}))
}

// watch looks at the van after a frame.
func (v *van) watch(solver *rigid.Solver, frame int) {
	for _, body := range append([]physics.Body{v.passenger.Body}, v.cargo...) {
		if ride, ok := solver.Ride(body); !ok || ride.Carrier != v.Body {
			at, _ := body.Position()
			v.lost.add("in frame %d, the load at %.2f is not in the van", frame, at)
		}
	}
	if m, err := v.Motion(); err == nil && frame >= arrivalFrames && m.State != physics.Parked {
		v.metres, v.frames, v.last = v.metres+m.Position.Sub(v.last).Len(), v.frames+1, m.Position
	}
}

// gate also notes the distance in the checkpoint.
func (v *van) gate(c *Checkpoint) Gate {
	if c.DrivenMetres = math.Round(v.metres); v.lost.count > 0 {
		return gate("drive", false, "load lost", "%s", v.lost.first)
	}
	return gate("drive", v.metres*physics.TickRate >= leastMeanSpeed*float64(v.frames), fmt.Sprintf("%.0f m", v.metres),
		"the van took its passenger and cargo %.0f m in %d frames; the least is %v m/s", v.metres, v.frames, leastMeanSpeed)
}

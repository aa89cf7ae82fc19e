package vehicle

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
)

type vec = geom.Vec3

const (
	// steerRate is how fast the steering follows its control, in full locks a second.
	steerRate = 4
	// With assists, full lock asks for this sideways acceleration, in m/s², plus steerSlip radians for the tyres.
	steerAcceleration, steerSlip = 9, 0.03
	// The engine's force fades over the last fade m/s before its top speed, which in reverse is at most reverseSpeed.
	fade, reverseSpeed = 1, 12
)

// Build is what never changes of a wheel.
type Build struct {
	// Hub is where its centre is at rest, from the chassis's centre of mass. It may rise by Travel and drop by Droop.
	Hub    vec     `wire:"Hub"`
	Radius float64 `wire:"Radius"`
	// Width is 0 for the default.
	Width  float64 `wire:"Width"`
	Travel float64 `wire:"Travel"`
	Droop  float64 `wire:"Droop"`
	// The suspension pushes with Preload + Spring·x + Damper·ẋ + AntiRoll·(x - the Partner's x), at compression x.
	Preload  float64 `wire:"Preload"`
	Spring   float64 `wire:"Spring"`
	Damper   float64 `wire:"Damper"`
	AntiRoll float64 `wire:"AntiRoll"`
	// Steer is its angle at full lock. Ackermann is how far it is to the side of the unsteered axle's middle, over
	// how far ahead: that turns the inner wheel more, so that all roll about one point.
	Steer     float64 `wire:"Steer"`
	Ackermann float64 `wire:"Ackermann"`
	// Drive is its share of the engine's force. Brake and Handbrake are forces at the rim.
	Drive     float64 `wire:"Drive"`
	Brake     float64 `wire:"Brake"`
	Handbrake float64 `wire:"Handbrake"`
	// Stiffness is the tyre's force for each unit of load and of slip, and Mass its inertia as a mass at the rim.
	Friction  float64 `wire:"Friction"`
	Stiffness float64 `wire:"Stiffness"`
	Mass      float64 `wire:"Mass"`
	// Partner is the number of the wheel at the other end of its axle, or its own.
	Partner int32 `wire:"Partner"`
}

// Wheel is all of a wheel that lasts from step to step.
type Wheel struct {
	Build `wire:"Build"`
	// Compression is how far the hub is above where it rests, and RimSpeed the speed of the tread about it.
	Compression float64 `wire:"Lift"`
	RimSpeed    float64 `wire:"Rim"`
	// Roll is the angle about the axle, and SteerAngle that of the steering.
	Roll       float64 `wire:"Roll"`
	SteerAngle float64 `wire:"Turn"`
	// Load is the force with which the ground supports it. Slip is how fast the tread slides, over how fast it travels.
	Load float64 `wire:"Load"`
	Slip float64 `wire:"Slip"`
	// The impulses of the last sub-step.
	springImpulse  float64 `wire:"spring"`
	bumpImpulse    float64 `wire:"stop"`
	forwardImpulse float64 `wire:"along"`
	sideImpulse    float64 `wire:"across"`
}

// Controls is what the driver asks for.
type Controls struct {
	Throttle  float64 `wire:"Throttle"`
	Brake     float64 `wire:"Brake"`
	Handbrake float64 `wire:"Handbrake"`
	Steer     float64 `wire:"Steer"`
}

// Car is all that lasts of a vehicle, beyond its chassis and its wheels.
type Car struct {
	// Force is the most that the engine pushes with, and Drag the air's force at 1 m/s.
	Force    float64 `wire:"Force"`
	Power    float64 `wire:"Power"`
	TopSpeed float64 `wire:"TopSpeed"`
	Drag     float64 `wire:"Drag"`
	// Lock is the greatest Steer of any wheel, and Wheelbase the distance between the first axle and the last.
	Lock      float64 `wire:"Lock"`
	Wheelbase float64 `wire:"Wheelbase"`
	Assisted  bool    `wire:"Assisted"`

	Controls `wire:"Controls"`
	// Steering follows Steer.
	Steering float64 `wire:"Steering"`
	// VelocitySet is true if the game has set the chassis's motion, so that the wheels should take it up without a skid.
	VelocitySet bool `wire:"Thrown"`
}

// width returns the wheel's, which by default is that of a road car's for its radius.
func (b *Build) width() float64 { return cmp.Or(b.Width, float64(0.6*b.Radius)) }

// Frame returns a wheel's axes within the chassis's, without its roll.
func (w *Wheel) Frame() geom.Quat { return geom.AxisAngle(vec{Y: 1}, w.SteerAngle) }

// steer moves the steering on by a step, and returns the share of full lock to use at a speed.
func (c *Car) steer(speed, dt float64) float64 {
	limit := float64(steerRate * dt)
	c.Steering += max(-limit, min(limit, c.Steer-c.Steering))
	if !c.Assisted || c.Lock == 0 || speed == 0 {
		return c.Steering
	}
	// A circle of radius r needs an angle of wheelbase/r, and an acceleration of speed²/r.
	angle := float64(steerAcceleration*c.Wheelbase)/float64(speed*speed) + steerSlip
	return float64(c.Steering * min(1, angle/c.Lock))
}

// heading turns a wheel to a share of full lock, and returns the way that it rolls in the chassis's axes.
func (w *Wheel) heading(lock float64) vec {
	angle := float64(lock * w.Steer)
	if angle == 0 {
		w.SteerAngle = 0
		return vec{Z: 1}
	}
	sine := geom.Sin(angle)
	heading := vec{X: sine, Z: geom.Cos(angle) - float64(w.Ackermann*sine)}.Unit()
	w.SteerAngle = geom.Atan2(heading.X, heading.Z)
	return heading
}

// engineForce returns the force of the whole engine, were all its wheels turning at a speed.
func (c *Car) engineForce(rim float64) float64 {
	top, speed := c.TopSpeed, rim
	if c.Throttle < 0 {
		top, speed = min(top, reverseSpeed), -rim
	}
	force := min(c.Force, c.Power/max(speed, 1e-3))
	return float64(c.Throttle * force * clamp(float64((top-speed)/fade), 0, 1))
}

// Stop forgets how the wheel was turning, and its impulses.
func (w *Wheel) Stop() {
	w.RimSpeed, w.Slip, w.springImpulse, w.bumpImpulse, w.forwardImpulse, w.sideImpulse = 0, 0, 0, 0, 0, 0
}

func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// wrap returns the same angle between -π and π.
func wrap(angle float64) float64 { return angle - float64(2*math.Pi*math.Round(angle/(2*math.Pi))) }

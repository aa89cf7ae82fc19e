package vehicle

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// minCosine bounds how much a steep face can multiply the motion of the suspension.
	minCosine = 0.3
	// A tyre loses skidLoss of its grip as its slip goes from skidFrom to skidTo. Below minSlipSpeed m/s, slip is
	// measured against that speed.
	skidLoss, skidFrom, skidTo, minSlipSpeed = 0.2, 0.2, 0.8, 3
	// With assists, a vehicle that flies faster than flightSpeed loses spin at this rate, so that the kick of a
	// crest does not land it on its nose.
	flightSpeed, flightDamping = 10, 4
)

// Body is the chassis, or what a wheel stands on, at the start of a step.
type Body struct {
	Motion *wide.Motion
	Frame  *wide.Frame
	Centre vec
}

// Ground is what a wheel's cast found.
type Ground struct {
	// Body has no Motion for the static world.
	Body
	Point, Normal vec
	// Compression is the suspension's if the wheel stood there, and Friction the tyre's coefficient on this ground.
	Compression, Friction float64
	Found                 bool
}

// row is the speed of the chassis over the ground G, at a wheel's point and along a direction u:
//
//	Ċ = (v + w×r - vG - wG×rG)·u
//	J = [u, r×u, -u, -(rG×u)]
//	K = 1/m + (r×u)·I⁻¹(r×u) + 1/mG + (rG×u)·IG⁻¹(rG×u)
type row struct {
	direction                     vec
	angular, response             vec // r×u, and I⁻¹(r×u)
	groundAngular, groundResponse vec
	k                             float64 // K: the speed that a unit impulse adds
}

// Patch is a point at which a wheel meets something, and its three rows.
type Patch struct {
	Ground
	normal, forward, side row
	groundInvMass         float64
}

// Tyre is a wheel during a step. The caller sets Ground and Wrap.
type Tyre struct {
	Patch
	// Wrap is the slope of the step that it wraps round.
	Wrap float64
	// motionRatio is the compression that a metre of motion into the ground gives, and travelSpeed the wheel's over it.
	motionRatio, travelSpeed float64
	// compression is as of this sub-step, startRimSpeed as of its start, and driveImpulse is the engine's in it.
	compression, startRimSpeed, driveImpulse float64
}

// Solver is a vehicle during a step.
type Solver struct {
	car     *Car
	wheels  []Wheel
	tyres   []Tyre
	stops   []Stop
	chassis *wide.Motion
	invMass float64
	air     vec
	h       float64
	// spinKept is the share of its spin that the chassis keeps in a sub-step.
	spinKept float64
	// vel and spin are the chassis's during a pass.
	vel, spin vec
}

// Prepare readies a vehicle for a step of dt seconds, in sub-steps of h. air is the velocity of the air about it.
func (s *Solver) Prepare(c *Car, wheels []Wheel, tyres []Tyre, chassis *Body, axes *geom.Mat3, air vec, dt, h float64) {
	*s = Solver{car: c, wheels: wheels, tyres: tyres, chassis: chassis.Motion, invMass: chassis.Frame.InvMass(), air: air, h: h}
	s.load()
	invInertia, lock := chassis.Frame.InvTensor(), c.steer(s.vel.Sub(air).Dot(axes.Z), dt)
	flying := true
	for k := range wheels {
		w, t := &wheels[k], &tyres[k]
		flying = flying && !t.Found
		heading := axes.Apply(w.heading(lock))
		if !t.Found {
			t.compression, w.Slip, w.springImpulse, w.bumpImpulse, w.forwardImpulse, w.sideImpulse = -w.Droop, 0, 0, 0, 0, 0
			if c.VelocitySet {
				w.RimSpeed = s.vel.Sub(air).Dot(heading)
			}
			continue
		}
		forward := axes.Y.Cross(heading).Cross(t.Normal).Unit()
		t.normal.direction, t.forward.direction, t.side.direction = t.Normal, forward, t.Normal.Cross(forward)
		t.setRows(t.Point.Sub(chassis.Centre), s.invMass, &invInertia)
		t.motionRatio, t.compression = 1/max(minCosine, t.Normal.Dot(axes.Y)), t.Compression

		forwardSpeed, sideSpeed := s.speed(&t.Patch, &t.forward), s.speed(&t.Patch, &t.side)
		if c.VelocitySet {
			w.RimSpeed = forwardSpeed
		}
		t.travelSpeed = math.Abs(forwardSpeed)
		w.Slip = vec{X: sideSpeed, Z: forwardSpeed - w.RimSpeed}.Len() / max(t.travelSpeed, minSlipSpeed)
		t.Friction = float64(t.Friction * (1 - float64(skidLoss*clamp(float64((w.Slip-skidFrom)/(skidTo-skidFrom)), 0, 1))))
	}
	c.VelocitySet = false
	s.spinKept = 1
	if c.Assisted && s.vel.Sub(air).LenSq() > flightSpeed*flightSpeed && flying {
		s.spinKept = 1 / (1 + float64(flightDamping*h))
	}
}

func (t *Patch) setRows(arm vec, invMass float64, invInertia *geom.Tensor) {
	rows := [...]*row{&t.normal, &t.forward, &t.side}
	for _, r := range rows {
		r.angular = arm.Cross(r.direction)
		r.response = invInertia.Apply(r.angular)
		r.k = invMass + r.angular.Dot(r.response)
	}
	t.groundInvMass = 0
	if t.Motion == nil {
		return
	}
	ground := t.Frame.InvTensor()
	t.groundInvMass, arm = t.Frame.InvMass(), t.Point.Sub(t.Centre)
	for _, r := range rows {
		r.groundAngular = arm.Cross(r.direction)
		r.groundResponse = ground.Apply(r.groundAngular)
		r.k += t.groundInvMass + r.groundAngular.Dot(r.groundResponse)
	}
}

func (s *Solver) load() { s.vel, s.spin = s.chassis.Vel.Vec(), s.chassis.Spin.Vec() }

func (s *Solver) store() {
	s.chassis.Vel.Set(s.vel)
	s.chassis.Spin.Set(s.spin)
}

// speed is Ċ = J·v.
func (s *Solver) speed(t *Patch, r *row) float64 {
	speed := r.direction.Dot(s.vel) + r.angular.Dot(s.spin)
	if m := t.Motion; m != nil {
		speed -= r.direction.Dot(m.Vel.Vec()) + r.groundAngular.Dot(m.Spin.Vec())
	}
	return speed
}

// applyImpulse gives the chassis an impulse, and what the wheel stands on its opposite.
func (s *Solver) applyImpulse(t *Patch, r *row, impulse float64) {
	s.vel, s.spin = s.vel.AddScaled(r.direction, float64(impulse*s.invMass)), s.spin.AddScaled(r.response, impulse)
	if m := t.Motion; t.groundInvMass > 0 {
		m.Vel.Set(m.Vel.Vec().AddScaled(r.direction, float64(-impulse*t.groundInvMass)))
		m.Spin.Set(m.Spin.Vec().AddScaled(r.groundResponse, -impulse))
	}
}

// WarmStart begins a sub-step with the air's drag and the impulses of the last.
func (s *Solver) WarmStart() {
	s.load()
	wind := s.vel.Sub(s.air)
	s.vel = s.air.AddScaled(wind, 1/(1+float64(s.car.Drag*s.invMass*s.h*wind.Len())))
	s.spin = s.spin.Scale(s.spinKept)
	for k := range s.wheels {
		w, t := &s.wheels[k], &s.tyres[k]
		t.startRimSpeed, t.driveImpulse = w.RimSpeed, 0
		if w.Drive > 0 && s.car.Throttle != 0 {
			t.driveImpulse = float64(s.car.engineForce(w.RimSpeed) * w.Drive * s.h)
		}
		if t.Found {
			s.applyImpulse(&t.Patch, &t.normal, w.springImpulse+w.bumpImpulse)
			s.applyImpulse(&t.Patch, &t.forward, w.forwardImpulse)
			s.applyImpulse(&t.Patch, &t.side, w.sideImpulse)
		}
	}
	for k := range s.stops {
		t := &s.stops[k]
		s.applyImpulse(&t.Patch, &t.normal, t.normalImpulse)
		s.applyImpulse(&t.Patch, &t.forward, t.forwardImpulse)
		s.applyImpulse(&t.Patch, &t.side, t.sideImpulse)
	}
	s.store()
}

// Solve solves the wheels before the bodies move.
func (s *Solver) Solve() { s.solveWheels(true) }

// Relax follows the bodies, which have moved, and solves the wheels again. The compression changes by
// -motionRatio·J·Δx.
func (s *Solver) Relax() {
	moved, turned := s.chassis.DeltaPos.Vec(), s.chassis.DeltaRot.Vec()
	for k := range s.tyres {
		if t := &s.tyres[k]; t.Found {
			t.compression = t.Compression - float64(t.rise(moved, turned)*t.motionRatio)
		}
	}
	for k := range s.stops {
		t := &s.stops[k]
		t.overlap = t.Compression - t.rise(moved, turned)
	}
	s.solveWheels(false)
}

// rise is J·Δx along the normal, for a chassis that has moved and turned since the step began.
func (t *Patch) rise(moved, turned vec) float64 {
	r := &t.normal
	rise := r.direction.Dot(moved) + r.angular.Dot(turned)
	if m := t.Motion; m != nil {
		rise -= r.direction.Dot(m.DeltaPos.Vec()) + r.groundAngular.Dot(m.DeltaRot.Vec())
	}
	return rise
}

func (s *Solver) solveWheels(beforeMove bool) {
	s.load()
	for k := range s.wheels {
		if t := &s.tyres[k]; t.Found {
			s.solveSpring(&s.wheels[k], t, beforeMove)
			s.solveBumpStop(&s.wheels[k], t, beforeMove)
		}
	}
	for k := range s.wheels {
		s.solveTyre(&s.wheels[k], &s.tyres[k])
	}
	for k := range s.stops {
		s.solveStop(&s.stops[k], beforeMove)
	}
	s.store()
}

// Finish records how the wheels stand after a step of dt seconds. If their numbers have failed, it stops them.
func (s *Solver) Finish(dt float64) {
	for k := range s.wheels {
		w, t := &s.wheels[k], &s.tyres[k]
		if !(math.Abs(w.RimSpeed+w.Slip+w.springImpulse+w.bumpImpulse+w.forwardImpulse+w.sideImpulse+t.compression) <= math.MaxFloat64) {
			w.Stop()
			t.compression = 0
		}
		w.Compression, w.Load = clamp(t.compression, -w.Droop, w.Travel), (w.springImpulse+w.bumpImpulse)/s.h
		w.Roll = wrap(w.Roll + float64(w.RimSpeed*dt)/w.Radius)
	}
}

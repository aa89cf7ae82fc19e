package wheel

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// leastCosine bounds how much a steep face can multiply the motion of the suspension.
	leastCosine = 0.3
	// A wheel past the end of its travel is pushed back at stopRate times the excess, and at most stopSpeed m/s.
	stopRate, stopSpeed = 10, 0.5
	// A tyre loses skidLoss of its grip as its slip goes from skidFrom to skidTo. Below crawl m/s, slip is measured
	// against that speed.
	skidLoss, skidFrom, skidTo, crawl = 0.2, 0.2, 0.8, 3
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

func (b *Body) inverse() geom.Tensor {
	f := b.Frame
	return geom.Tensor{XX: float64(f.InvInertia.X), YY: float64(f.InvInertia.Y), ZZ: float64(f.InvInertia.Z), XY: float64(f.X.W), XZ: float64(f.Y.W), YZ: float64(f.Z.W)}
}

// Ground is what a wheel's ray found.
type Ground struct {
	// Body has no Motion for the static world.
	Body
	Point, Normal vec
	// Compression is the wheel's if it stood there, and Grip the coefficient of friction.
	Compression, Friction float64
	Found                 bool
}

// row is the speed of the chassis over the ground, at a wheel and along a direction.
type row struct {
	along, arm, turn      vec
	groundArm, groundTurn vec
	give                  float64 // the speed that a unit impulse adds
}

// Tyre is a wheel during a step. The caller sets Ground.
type Tyre struct {
	Ground
	normal, forward, side row
	groundLight           float64
	// slant is the lift that a unit of motion into the ground gives, and pace how fast the wheel travels.
	slant, pace float64
	// lift is as of this sub-step, and rim as of its start. push is the engine's impulse in it.
	lift, rim, push float64
}

// Solver is a vehicle during a step.
type Solver struct {
	car     *Car
	wheels  []Wheel
	tyres   []Tyre
	chassis *wide.Motion
	light   float64
	air     vec
	h       float64
	// steady is the share of its spin that the chassis keeps in a sub-step.
	steady float64
	// vel and spin are the chassis's during a pass.
	vel, spin vec
}

// Prepare readies a vehicle for a step of dt seconds, in sub-steps of h. air is the velocity of the air about it.
func (s *Solver) Prepare(c *Car, wheels []Wheel, tyres []Tyre, chassis *Body, axes *geom.Mat3, air vec, dt, h float64) {
	*s = Solver{car: c, wheels: wheels, tyres: tyres, chassis: chassis.Motion, light: float64(chassis.Frame.InvInertia.W), air: air, h: h}
	s.load()
	inverse, lock := chassis.inverse(), c.steer(s.vel.Sub(air).Dot(axes.Z), dt)
	flying := true
	for k := range wheels {
		w, t := &wheels[k], &tyres[k]
		flying = flying && !t.Found
		heading := axes.Apply(w.heading(lock))
		if !t.Found {
			if t.lift, w.Slip, w.spring, w.stop, w.along, w.across = -w.Droop, 0, 0, 0, 0, 0; c.VelocitySet {
				w.RimSpeed = s.vel.Sub(air).Dot(heading)
			}
			continue
		}
		forward := axes.Y.Cross(heading).Cross(t.Normal).Unit()
		t.normal.along, t.forward.along, t.side.along = t.Normal, forward, t.Normal.Cross(forward)
		t.setRows(t.Point.Sub(chassis.Centre), s.light, &inverse)
		t.slant, t.lift = 1/max(leastCosine, t.Normal.Dot(axes.Y)), t.Compression

		ahead, aside := s.speed(t, &t.forward), s.speed(t, &t.side)
		if c.VelocitySet {
			w.RimSpeed = ahead
		}
		t.pace = math.Abs(ahead)
		w.Slip = vec{X: aside, Z: ahead - w.RimSpeed}.Len() / max(t.pace, crawl)
		t.Friction = float64(t.Friction * (1 - float64(skidLoss*clamp(float64((w.Slip-skidFrom)/(skidTo-skidFrom)), 0, 1))))
	}
	c.VelocitySet = false
	if s.steady = 1; c.Assisted && s.vel.Sub(air).LenSq() > flightSpeed*flightSpeed && flying {
		s.steady = 1 / (1 + float64(flightDamping*h))
	}
}

func (t *Tyre) setRows(lever vec, light float64, inverse *geom.Tensor) {
	rows := [...]*row{&t.normal, &t.forward, &t.side}
	for _, r := range rows {
		r.arm = lever.Cross(r.along)
		r.turn = inverse.Apply(r.arm)
		r.give = light + r.arm.Dot(r.turn)
	}
	if t.groundLight = 0; t.Motion == nil {
		return
	}
	ground := t.inverse()
	t.groundLight, lever = float64(t.Frame.InvInertia.W), t.Point.Sub(t.Centre)
	for _, r := range rows {
		r.groundArm = lever.Cross(r.along)
		r.groundTurn = ground.Apply(r.groundArm)
		r.give += t.groundLight + r.groundArm.Dot(r.groundTurn)
	}
}

func (s *Solver) load() { s.vel, s.spin = s.chassis.Vel.Vec(), s.chassis.Spin.Vec() }

func (s *Solver) save() {
	s.chassis.Vel.Set(s.vel)
	s.chassis.Spin.Set(s.spin)
}

func (s *Solver) speed(t *Tyre, r *row) float64 {
	speed := r.along.Dot(s.vel) + r.arm.Dot(s.spin)
	if m := t.Motion; m != nil {
		speed -= r.along.Dot(m.Vel.Vec()) + r.groundArm.Dot(m.Spin.Vec())
	}
	return speed
}

// strike gives the chassis an impulse, and what the wheel stands on its opposite.
func (s *Solver) strike(t *Tyre, r *row, impulse float64) {
	s.vel, s.spin = s.vel.AddScaled(r.along, float64(impulse*s.light)), s.spin.AddScaled(r.turn, impulse)
	if m := t.Motion; t.groundLight > 0 {
		m.Vel.Set(m.Vel.Vec().AddScaled(r.along, float64(-impulse*t.groundLight)))
		m.Spin.Set(m.Spin.Vec().AddScaled(r.groundTurn, -impulse))
	}
}

// WarmStart begins a sub-step with the air's drag and the impulses of the last.
func (s *Solver) WarmStart() {
	s.load()
	wind := s.vel.Sub(s.air)
	s.vel = s.air.AddScaled(wind, 1/(1+float64(s.car.Drag*s.light*s.h*wind.Len())))
	s.spin = s.spin.Scale(s.steady)
	for k := range s.wheels {
		w, t := &s.wheels[k], &s.tyres[k]
		if t.rim, t.push = w.RimSpeed, 0; w.Drive > 0 && s.car.Throttle != 0 {
			t.push = float64(s.car.push(w.RimSpeed) * w.Drive * s.h)
		}
		if t.Found {
			s.strike(t, &t.normal, w.spring+w.stop)
			s.strike(t, &t.forward, w.along)
			s.strike(t, &t.side, w.across)
		}
	}
	s.save()
}

// Solve solves the wheels before the bodies move.
func (s *Solver) Solve() { s.solveWheels(true) }

// Relax follows the bodies, which have moved, and solves the wheels again.
func (s *Solver) Relax() {
	moved, turned := s.chassis.DeltaPos.Vec(), s.chassis.DeltaRot.Vec()
	for k := range s.tyres {
		if t := &s.tyres[k]; t.Found {
			r := &t.normal
			rise := r.along.Dot(moved) + r.arm.Dot(turned)
			if m := t.Motion; m != nil {
				rise -= r.along.Dot(m.DeltaPos.Vec()) + r.groundArm.Dot(m.DeltaRot.Vec())
			}
			t.lift = t.Compression - float64(rise*t.slant)
		}
	}
	s.solveWheels(false)
}

func (s *Solver) solveWheels(moving bool) {
	s.load()
	for k := range s.wheels {
		if t := &s.tyres[k]; t.Found {
			s.suspend(&s.wheels[k], t, moving)
		}
	}
	for k := range s.wheels {
		s.grip(&s.wheels[k], &s.tyres[k])
	}
	s.save()
}

// suspend solves the spring and the damper implicitly, so that they are stable at any stiffness and on a body of
// any mass. The impulse is h·(force - damping·speed), at the speed that it leaves; if the bodies are still to move,
// the spring's own shortening, h·speed, counts as damping.
func (s *Solver) suspend(w *Wheel, t *Tyre, moving bool) {
	r, next := &t.normal, 0.0
	if t.lift > -w.Droop {
		lift, partner := min(t.lift, w.Travel), &s.wheels[w.Partner]
		twist := lift - clamp(s.tyres[w.Partner].lift, -partner.Droop, partner.Travel)
		force, damping := w.Preload+float64(w.Spring*lift)+float64(w.AntiRoll*twist), w.Damper
		if moving {
			damping += float64(w.Spring * s.h)
		}
		wanted := float64(s.h * (force - float64(damping*s.speed(t, r))))
		next = max(0, w.spring+(wanted-w.spring)/(1+float64(s.h*damping*r.give)))
	}
	s.strike(t, r, next-w.spring)
	w.spring = next

	// The end of its travel is a contact.
	room := (w.Travel - t.lift) / t.slant
	allowed := room / s.h
	if room < 0 {
		if allowed = 0; moving {
			allowed = max(float64(room*stopRate), -stopSpeed)
		}
	}
	if closing := -s.speed(t, r) - allowed; closing > 0 || w.stop > 0 {
		next = max(0, w.stop+closing/r.give)
		s.strike(t, r, next-w.stop)
		w.stop = next
	}
}

// Finish records how the wheels stand after a step of dt seconds. If their numbers have failed, it stops them.
func (s *Solver) Finish(dt float64) {
	for k := range s.wheels {
		w, t := &s.wheels[k], &s.tyres[k]
		if !(math.Abs(w.RimSpeed+w.Slip+w.spring+w.stop+w.along+w.across+t.lift) <= math.MaxFloat64) {
			w.Stop()
			t.lift = 0
		}
		w.Compression, w.Load = clamp(t.lift, -w.Droop, w.Travel), (w.spring+w.stop)/s.h
		w.Roll = wrap(w.Roll + float64(w.RimSpeed*dt)/w.Radius)
	}
}

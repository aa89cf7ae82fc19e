package body

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// AddForce adds a force at the centre, and a torque, for the next step. It does not wake the body.
func (t *Table) AddForce(i int32, force, torque geom.Vec3) {
	t.World.Owners.Touch(i)
	b := &t.Bodies[i]
	b.Force, b.Torque = b.Force.Add(force), b.Torque.Add(torque)
}

// AddImpulse changes a body's momentum and angular momentum at once. It does not wake the body.
func (t *Table) AddImpulse(i int32, linear, angular geom.Vec3) {
	shared := &t.World.Bodies[i]
	vel, spin := shared.Vel.AddScaled(linear, t.Bodies[i].InvMass), shared.Spin.Add(t.SpinFrom(i, angular))
	if !Finite(vel, spin) {
		t.Stop(i)
		return
	}
	shared.Vel, shared.Spin = Clamp(vel, MaxSpeed), Clamp(spin, t.Bodies[i].MaxSpin)
}

// SpinFrom returns the spin that an angular impulse gives.
func (t *Table) SpinFrom(i int32, impulse vec) vec {
	axes := &t.Poses[i].Axes
	return axes.Apply(t.Bodies[i].InvInertia.Apply(axes.ApplyTransposed(impulse)))
}

func (t *Table) angularAcceleration(i int32) vec {
	if torque := t.Bodies[i].Torque; torque != (vec{}) {
		return t.SpinFrom(i, torque)
	}
	return vec{}
}

// Gains returns what gravity and the forces add to a body's velocity and spin in a step of some ticks. A force that
// has been added lasts for one tick.
func (t *Table) Gains(i int32, ticks int) (linear, angular vec) {
	b := &t.Bodies[i]
	fall := t.fall(b, ticks)
	if b.onlyFalls(fall) {
		return vec{Y: -fall}, vec{}
	}
	linear = b.Force.Scale(b.InvMass * dt)
	linear.Y -= fall
	return Clamp(linear, 2*MaxSpeed), Clamp(t.angularAcceleration(i).Scale(dt), 2*MaxSpin)
}

// fall returns the speed that gravity adds in a step of some ticks.
func (t *Table) fall(b *Body, ticks int) float64 {
	return float64(t.World.Gravity * b.GravityScale * dt * float64(ticks))
}

// onlyFalls reports whether the body has no force and no torque, and its fall needs no limit.
func (b *Body) onlyFalls(fall float64) bool {
	return b.Force == vec{} && b.Torque == vec{} && fall*fall <= 4*MaxSpeed*MaxSpeed
}

// WithinLimits reports whether a velocity and a spin are finite, and no more than the body may have.
func (b *Body) WithinLimits(vel, spin vec) bool {
	return vel.LenSq() <= MaxSpeed*MaxSpeed && spin.LenSq() <= b.MaxSpin*b.MaxSpin
}

// ForcesFinite reports whether the accelerations that a body's force and torque give are finite.
func (t *Table) ForcesFinite(i int32) bool {
	b := &t.Bodies[i]
	return Finite(b.Force.Scale(b.InvMass), t.angularAcceleration(i))
}

// Predict works out where an awake body will go in this step if nothing stops it, and returns the rotation vector
// by which it will turn. A worker may call it.
func (t *Table) Predict(i int32) (turn vec) {
	// Four sub-steps of semi-implicit Euler move a body as if it had had this share of its gain all along.
	const meanGain = 0.625
	b, shared := &t.Bodies[i], &t.World.Bodies[i]
	linear, angular := vec{Y: -t.fall(b, t.Ticks)}, vec{}
	if b.Failed = false; !b.WithinLimits(shared.Vel, shared.Spin) || !b.onlyFalls(linear.Y) {
		if b.Failed = !Finite(shared.Vel, shared.Spin) || !t.ForcesFinite(i); b.Failed {
			shared.Vel, shared.Spin, b.Force, b.Torque = vec{}, vec{}, vec{}, vec{}
		}
		shared.Vel, shared.Spin = Clamp(shared.Vel, MaxSpeed), Clamp(shared.Spin, b.MaxSpin)
		linear, angular = t.Gains(i, t.Ticks)
	}
	vel := Clamp(shared.Vel.AddScaled(linear, meanGain), MaxSpeed)
	turn = shared.Spin.Add(angular).Scale(t.Seconds)
	t.SetMotion(i, vel.Scale(t.Seconds), turn)
	return turn
}

// Damp solves v̇ = gain/dt - rate·v over a tick. With x = rate·dt, the solution is
//
//	v′ = e⁻ˣ·v + (1 - e⁻ˣ)·gain/x
//
// Taking e⁻ˣ as 1/(1 + x + x²/2) gives v′ = (v + (1 + x/2)·gain)/(1 + x + x²/2). That never overshoots, and the
// speed at which gain and damping balance is exact.
func Damp(v, gain vec, rate float64) vec {
	if rate == 0 {
		return v.Add(gain)
	}
	x := float64(rate * dt)
	return v.AddScaled(gain, 1+float64(x/2)).Scale(1 / (1 + float64(x*(1+float64(x/2)))))
}

// Finite reports whether two vectors, and the squares of their lengths, are finite.
func Finite(a, b vec) bool { return a.LenSq()+b.LenSq() < 1e300 }

// Clamp shortens a vector that is longer than a limit.
func Clamp(v vec, limit float64) vec {
	// It is spelt out so that it inlines.
	if square := float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z); square > limit*limit {
		k := limit / math.Sqrt(square)
		return vec{X: float64(v.X * k), Y: float64(v.Y * k), Z: float64(v.Z * k)}
	}
	return v
}

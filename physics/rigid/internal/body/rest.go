package body

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const (
	// SleepSpeed is what no point of a still body exceeds, in m/s, unless the body has a speed of its own.
	SleepSpeed = 0.05
	// FreeSleepSpeed is the most for one that touches nothing. It is lower, or a slow drift would end in mid-air.
	FreeSleepSpeed = 1e-4
	// SleepTicks is how long every body of an island must be still before it sleeps.
	SleepTicks = physics.TickRate / 2

	// minAcceleration is the least that keeps a body awake, as a share of its sleep speed in each second. By default it
	// is 1 mm/s², which is what a slope of 1 in 7,000 gives a ball.
	minAcceleration = 0.02
	// An acceleration is steady if it changes by less than this share from one tick to the next. That of a body which
	// rocks or settles changes faster.
	steadyShare = 0.05
	// A body is accelerating from steadyTicks steady ticks. A swinging one is unsteady from 1/steadyShare ticks before it
	// passes its rest, so as many more are remembered. That also bridges a bump.
	steadyTicks = 4
	// dampingError is the share by which the effect of damping may be misjudged.
	dampingError = 0.2
)

// Drift tells a slow body that is at rest from one that is still accelerating, such as a ball at the top of its run. The
// zero value is for a body that has been fast.
type Drift struct {
	// velocity is the body's after the last step, and change what that step added.
	velocity geom.Vec3f `wire:"velocity"`
	change   geom.Vec3f `wire:"change"`
	steady   int32      `wire:"steady"`
}

// StillSpeed returns the speed under which a body counts as still.
func (b *Body) StillSpeed(touching bool) float64 {
	speed := cmp.Or(b.SleepSpeed, SleepSpeed)
	if !touching {
		return float64(speed * (FreeSleepSpeed / SleepSpeed))
	}
	return speed
}

// dampingRate returns the rate at which damping slows a body whose travel and spin are tied, as when it rolls or swings.
// That is the mean of its two rates, weighted by their energies. The inertia is taken to be the mean about its axes.
func (b *Body) dampingRate(vel, spin vec) float64 {
	if b.LinearDamping+b.AngularDamping == 0 {
		return 0
	}
	travel, turn := vel.LenSq(), float64((b.Inertia.XX+b.Inertia.YY+b.Inertia.ZZ)/3*b.InvMass*spin.LenSq())
	return (float64(b.LinearDamping*travel) + float64(b.AngularDamping*turn)) / (travel + turn + 1e-300)
}

// CountStill returns a body's sleep timer after a step of some ticks that left it slow. The timer cannot run out while
// the body accelerates steadily. Once it has, only speed restarts it, so bodies that sway gently need not all pass through
// their rest at the same moment.
func (b *Body) CountStill(timer int32, d *Drift, vel, spin vec, ticks int) int32 {
	if timer >= SleepTicks {
		return SleepTicks
	}
	// Spin counts at the least radius of gyration, or a pole would seem fast when it only rolls.
	gyration := math.Sqrt(min(b.Inertia.XX, b.Inertia.YY, b.Inertia.ZZ) * b.InvMass)
	seconds, velocity := float64(dt*float64(ticks)), vel.AddScaled(spin, gyration)
	// Damping slows a body for ever and never turns it back, so only the rest of the change counts.
	damped := velocity.Scale(float64(b.dampingRate(vel, spin) * seconds))
	change := velocity.Sub(d.velocity.Wide()).Add(damped)
	least := float64(minAcceleration*seconds*b.StillSpeed(true)) + float64(dampingError*damped.Len())
	if size := change.Len(); size > least && change.Sub(d.change.Wide()).Len() < steadyShare*float64(ticks)*size {
		d.steady = min(d.steady+int32(ticks), steadyTicks+1/steadyShare)
	} else {
		d.steady = max(d.steady-int32(ticks), 0)
	}
	d.velocity, d.change = velocity.Narrow(), change.Narrow()
	if d.steady >= steadyTicks {
		return min(timer+int32(ticks), SleepTicks-1)
	}
	return min(timer+int32(ticks), SleepTicks)
}

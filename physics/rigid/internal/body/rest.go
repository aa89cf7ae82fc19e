package body

import (
	"cmp"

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
	// A body is accelerating from steadyTicks steady ticks. Twice as many are remembered, to bridge a bump.
	steadyTicks = 4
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

// CountStill returns a body's sleep timer after a step of some ticks that left it slow. The timer cannot run out while
// the body accelerates steadily. Once it has, only speed restarts it, so bodies that sway gently need not all pass through
// their rest at the same moment.
func (b *Body) CountStill(timer int32, d *Drift, vel, spin vec, ticks int) int32 {
	if timer >= SleepTicks {
		return SleepTicks
	}
	seconds, velocity := float64(dt*float64(ticks)), vel.AddScaled(spin, b.Radius)
	change := velocity.Sub(d.velocity.Wide())
	size := change.Len()
	// Damping slows a body for ever, and never turns it back.
	if change.Dot(velocity) < 0 {
		size -= float64((b.LinearDamping + b.AngularDamping) * seconds * velocity.Len())
	}
	if size > minAcceleration*seconds*b.StillSpeed(true) && change.Sub(d.change.Wide()).Len() < steadyShare*float64(ticks)*change.Len() {
		d.steady = min(d.steady+1, 2*steadyTicks)
	} else {
		d.steady = max(d.steady-1, 0)
	}
	d.velocity, d.change = velocity.Narrow(), change.Narrow()
	if d.steady >= steadyTicks {
		return min(timer+int32(ticks), SleepTicks-1)
	}
	return min(timer+int32(ticks), SleepTicks)
}

package vehicle

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const h = 1.0 / 240

// fixture is one wheel under a chassis, on a level raft that is free to move.
type fixture struct {
	chassis, raft Body
	car           Car
	wheel         *Wheel
	tyre          *Tyre
	Solver
}

// newFixture lets edit change the wheel before the step. The chassis and the raft move at random, at about speed.
func newFixture(seed uint64, speed float64, edit func(*fixture)) *fixture {
	r := rand.New(rand.NewPCG(seed, 0))
	random := func(size float64) vec { return geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Scale(size) }
	body := func(y float64) Body {
		motion := &wide.Motion{Vel: wide.Pack(random(speed), 0), Spin: wide.Pack(random(speed), 0)}
		return Body{motion, &wide.Frame{InvInertia: wide.Pack(geom.V(0.002, 0.001, 0.003), 0.001+0.002*r.Float64())}, random(0.3).Add(vec{Y: y})}
	}
	f := &fixture{chassis: body(1), raft: body(-1)}
	wheels := []Wheel{{Build: Build{Radius: 0.3, Travel: 0.2, Droop: 0.2, Preload: 4000, Spring: 4e4, Damper: 3000, Stiffness: 10, Mass: 20, Brake: 1e7}}}
	tyres := []Tyre{{Patch: Patch{Ground: Ground{Body: f.raft, Normal: vec{Y: 1}, Compression: 0.1 * r.Float64(), Friction: 1, Found: true}}}}
	f.wheel, f.tyre = &wheels[0], &tyres[0]
	edit(f)
	axes := geom.Identity().Matrix()
	f.Prepare(&f.car, wheels, tyres, &f.chassis, &axes, vec{}, h, h)
	f.WarmStart()
	return f
}

// velocity is that of the chassis over the raft, at the wheel's point, which is the origin.
func (f *fixture) velocity() vec {
	at := func(b Body) vec { return b.Motion.Vel.Vec().Sub(b.Motion.Spin.Vec().Cross(b.Centre)) }
	return at(f.chassis).Sub(at(f.raft))
}

func (f *fixture) momentum() (sum vec) {
	for _, b := range []Body{f.chassis, f.raft} {
		sum = sum.AddScaled(b.Motion.Vel.Vec(), 1/b.Frame.InvMass())
	}
	return sum
}

func TestSpringGivesTheForceOfTheSpeedThatItLeaves(t *testing.T) {
	for seed := range uint64(50) {
		f := newFixture(seed, 0.1, func(f *fixture) { f.tyre.Friction = 0 })
		f.Solve()
		f.Finish(h)
		w, rise := f.wheel, f.velocity().Y
		require.InEpsilon(t, w.Preload+w.Spring*(f.tyre.Compression-h*rise)-w.Damper*rise, w.Load, 1e-5, "seed %d", seed)
	}
}

func TestBumpStopEndsTheTravel(t *testing.T) {
	for seed := range uint64(50) {
		f := newFixture(seed, 0.1, func(f *fixture) { f.tyre.Friction, f.tyre.Compression, f.chassis.Motion.Vel.Y = 0, 0.19, -10 })
		f.Solve()
		require.InDelta(t, f.wheel.Travel, 0.19-h*f.velocity().Y, 1e-6, "seed %d", seed)
	}
}

func TestTyreForceIsStiffnessTimesLoadTimesSlip(t *testing.T) {
	for seed := range uint64(50) {
		f := newFixture(seed, 0.02, func(f *fixture) { f.chassis.Motion.Vel.Z, f.wheel.RimSpeed = 20, 20.2 })
		for range 20 {
			f.Solve()
		}
		w, v := f.wheel, f.velocity()
		perSlide := -w.Stiffness * w.springImpulse / f.tyre.travelSpeed
		require.InDelta(t, perSlide*(v.Z-w.RimSpeed), w.forwardImpulse, 1e-3, "seed %d", seed)
		require.InDelta(t, perSlide*v.X, w.sideImpulse, 1e-3, "seed %d", seed)
	}
}

func TestLockedTyreSkidsAtItsFrictionAndKeepsMomentum(t *testing.T) {
	for seed := range uint64(50) {
		f := newFixture(seed, 0.1, func(f *fixture) { f.chassis.Motion.Vel.X, f.chassis.Motion.Vel.Z, f.car.Brake = 3, 10, 1 })
		before := f.momentum()
		f.Solve()
		w := f.wheel
		require.Zero(t, w.RimSpeed)
		require.InEpsilon(t, (1-skidLoss)*w.springImpulse, math.Hypot(w.forwardImpulse, w.sideImpulse), 1e-9, "seed %d", seed)
		require.Negative(t, w.forwardImpulse*f.velocity().Z)
		require.Negative(t, w.sideImpulse*f.velocity().X)
		require.Less(t, f.momentum().Sub(before).Len(), 1e-2)
	}
}

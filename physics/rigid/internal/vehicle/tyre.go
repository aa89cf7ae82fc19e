package vehicle

import "math"

const (
	// rollingResistance is a share of the load, and bearingDrag what slows a wheel in the air, in m/s².
	rollingResistance, bearingDrag = 0.015, 1
	// A tyre that is dented by a step resists more, by this share of its slope. Otherwise it would rock in a gap for ever.
	wrapResistance = 0.3
	// With assists, the engine and the brake use at most assistShare of the grip, and in the hardest turn
	// assistShare·(1 - turnShare), so that the wheel neither spins nor locks and still steers.
	assistShare, turnShare = 0.9, 0.65
)

// solveTyre solves a tyre, and the wheel's turning under the engine and the brakes.
//
// A tyre's force is Stiffness·load·slip, up to Friction·load, where slip is the speed of sliding over that of travel.
// With N the normal impulse and λ the tyre's, that is a soft constraint on the forward and the side row:
//
//	sliding + compliance·λ = 0, with |λ| ≤ Friction·N
//	compliance = travelSpeed/(Stiffness·N)
//
// So a tyre that is not travelling is rigid, and holds on a slope without creeping.
func (s *Solver) solveTyre(w *Wheel, t *Tyre) {
	load := w.springImpulse + w.bumpImpulse
	limit := float64(t.Friction * load)
	drive, brake := t.driveImpulse, float64(s.car.Brake*w.Brake*s.h)
	if s.car.Assisted {
		spare := 0.0
		if limit > 0 {
			turning := min(1, math.Abs(w.sideImpulse)/limit)
			spare = float64(assistShare * limit * (1 - float64(turnShare*turning*turning)))
		}
		brake = min(brake, spare+math.Abs(drive))
		drive = clamp(drive, -spare-brake, spare+brake)
	}
	brake += float64((float64(s.car.Handbrake*w.Handbrake)+float64(bearingDrag*w.Mass))*s.h) + float64((rollingResistance+float64(wrapResistance*t.Wrap))*load)
	momentum := float64(t.startRimSpeed*w.Mass) + drive

	if t.Found {
		var forward, side float64
		if limit > 0 {
			forward, side = s.tyreImpulses(w, t, t.travelSpeed/float64(w.Stiffness*load), momentum, brake, limit)
		}
		s.applyImpulse(&t.Patch, &t.forward, forward-w.forwardImpulse)
		s.applyImpulse(&t.Patch, &t.side, side-w.sideImpulse)
		w.forwardImpulse, w.sideImpulse = forward, side
	}
	momentum -= w.forwardImpulse
	w.RimSpeed = (momentum - clamp(momentum, -brake, brake)) / w.Mass
}

// tyreImpulses returns the tyre's impulses. A wheel is far lighter than its chassis, so solving the brake and the tread
// in turn would take very many passes. They are solved together: either the brake holds the wheel still, or it
// slips and gives all that it has. With Ċ a row's speed without this tyre, and p the wheel's momentum at the rim,
//
//	side, or forward and held:  Ċ + K·λ + compliance·λ = 0
//	forward and turning:        Ċ + K·λ - (p ∓ brake - λ)/Mass + compliance·λ = 0
//
// The two impulses are then scaled into the circle of friction.
func (s *Solver) tyreImpulses(w *Wheel, t *Tyre, compliance, momentum, brake, limit float64) (forward, side float64) {
	// These are the speeds without this tyre's impulses.
	forwardSpeed := s.speed(&t.Patch, &t.forward) - float64(w.forwardImpulse*t.forward.k)
	sideSpeed := s.speed(&t.Patch, &t.side) - float64(w.sideImpulse*t.side.k)
	forward, side = -forwardSpeed/(t.forward.k+compliance), -sideSpeed/(t.side.k+compliance)
	if left := momentum - clamp(forward, -limit, limit); math.Abs(left) > brake {
		forward = ((momentum-math.Copysign(brake, left))/w.Mass - forwardSpeed) / (t.forward.k + compliance + 1/w.Mass)
	}
	if lengthSq := float64(forward*forward) + float64(side*side); lengthSq > limit*limit {
		share := limit / math.Sqrt(lengthSq)
		return float64(forward * share), float64(side * share)
	}
	return forward, side
}

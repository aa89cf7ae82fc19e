package vehicle

import "math"

// sideFriction is that of the side of a wheel, like a body's by default.
const sideFriction = 0.5

// Stop is a wheel's contact with an obstacle during a step. The caller sets Ground, whose Compression is the overlap.
type Stop struct {
	Patch
	overlap                                    float64
	normalImpulse, forwardImpulse, sideImpulse float64
	// total is the normal impulse of the whole step.
	total float64
}

// PrepareStops gives a prepared vehicle its contacts with obstacles. up is the chassis's, and no stop's normal.
func (s *Solver) PrepareStops(stops []Stop, chassis *Body, up vec) {
	s.stops = stops
	for k := range stops {
		t, invInertia := &stops[k], chassis.Frame.InvTensor()
		forward := up.Cross(t.Normal).Unit()
		t.normal.direction, t.forward.direction, t.side.direction, t.overlap = t.Normal, forward, t.Normal.Cross(forward), t.Compression
		t.setRows(t.Point.Sub(chassis.Centre), s.invMass, &invInertia)
	}
}

// solveStop makes an obstacle a rigid contact, as the end of a suspension's travel is, with friction |λ| ≤ Friction·N.
func (s *Solver) solveStop(t *Stop, beforeMove bool) {
	t.normalImpulse = s.solveContact(&t.Patch, -t.overlap, t.normalImpulse, beforeMove)
	forward := t.forwardImpulse - s.speed(&t.Patch, &t.forward)/t.forward.k
	side := t.sideImpulse - s.speed(&t.Patch, &t.side)/t.side.k
	if limit, length := float64(t.Friction*t.normalImpulse), math.Sqrt(float64(forward*forward)+float64(side*side)); length > limit {
		forward, side = float64(forward*(limit/length)), float64(side*(limit/length))
	}
	s.applyImpulse(&t.Patch, &t.forward, forward-t.forwardImpulse)
	s.applyImpulse(&t.Patch, &t.side, side-t.sideImpulse)
	t.forwardImpulse, t.sideImpulse = forward, side
	if !beforeMove {
		t.total += t.normalImpulse
	}
}

package vehicle

// A wheel past the end of its travel is pushed back at bumpBiasRate times the excess, and at most bumpMaxSpeed m/s.
const bumpBiasRate, bumpMaxSpeed = 10, 0.5

// solveSpring solves the spring and the damper implicitly, so that they are stable at any stiffness and on a body of
// any mass. With Ċ and K those of the normal row, the impulse λ′ is the force at the speed that it leaves:
//
//	λ′ = h·(force - damping·Ċ′), where Ċ′ = Ċ + K·(λ′ - λ)
//	λ′ = λ + (h·(force - damping·Ċ) - λ)/(1 + h·damping·K) ≥ 0
//
// If the bodies are still to move, the spring will shorten by -h·Ċ′, which adds h·Spring to the damping.
func (s *Solver) solveSpring(w *Wheel, t *Tyre, beforeMove bool) {
	r, next := &t.normal, 0.0
	if t.compression > -w.Droop {
		compression, partner := min(t.compression, w.Travel), &s.wheels[w.Partner]
		overPartner := compression - clamp(s.tyres[w.Partner].compression, -partner.Droop, partner.Travel)
		force, damping := w.Preload+float64(w.Spring*compression)+float64(w.AntiRoll*overPartner), w.Damper
		if beforeMove {
			damping += float64(w.Spring * s.h)
		}
		explicit := float64(s.h * (force - float64(damping*s.speed(&t.Patch, r))))
		next = max(0, w.springImpulse+(explicit-w.springImpulse)/(1+float64(s.h*damping*r.k)))
	}
	s.applyImpulse(&t.Patch, r, next-w.springImpulse)
	w.springImpulse = next
}

// solveBumpStop makes the end of the travel a rigid contact, whose separation is (Travel - compression)/motionRatio.
func (s *Solver) solveBumpStop(w *Wheel, t *Tyre, beforeMove bool) {
	w.bumpImpulse = s.solveContact(&t.Patch, (w.Travel-t.compression)/t.motionRatio, w.bumpImpulse, beforeMove)
}

// solveContact keeps a separation C ≥ 0 on the normal row. It takes the impulse so far, and returns the next.
//
//	Δλ = -(Ċ + bias)/K, with λ ≥ 0
//
// While C ≥ 0 the bias is C/h, so the gap may just be closed. Past that, only the pass before the move pushes back.
func (s *Solver) solveContact(t *Patch, c, impulse float64, beforeMove bool) float64 {
	r, bias := &t.normal, 0.0
	switch {
	case !(c < 0):
		bias = c / s.h
	case beforeMove:
		bias = max(float64(c*bumpBiasRate), -bumpMaxSpeed)
	}
	closing := -s.speed(t, r) - bias
	if !(closing > 0 || impulse > 0) {
		return impulse
	}
	next := max(0, impulse+closing/r.k)
	s.applyImpulse(t, r, next-impulse)
	return next
}

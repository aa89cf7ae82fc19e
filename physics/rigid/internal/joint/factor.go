package joint

// coupling is an entry of K = J M⁻¹ Jᵀ: the speed on row q that a unit impulse on row r gives. With J = [u, a, -u, -b],
//
//	K = (1/mA + 1/mB)·uq·ur + aq·IA⁻¹ar + bq·IB⁻¹br
func (s *Solver) coupling(q, r *row) float64 {
	return float64((s.a.invMass+s.b.invMass)*q.linear.Dot(r.linear)) + q.angularA.Dot(r.responseA) + q.angularB.Dot(r.responseB)
}

// reciprocal returns 0 for a pivot that has all but cancelled, so that a redundant row does nothing.
func reciprocal(pivot, diagonal float64) float64 {
	if pivot > 1e-12*diagonal && pivot > 0 {
		return 1 / pivot
	}
	return 0
}

// factor writes the equalities' K as L·D·Lᵀ, and eliminates them from each bounded row. If k is that row's coupling
// to the equalities and k₀ to itself, a unit impulse on it needs -K⁻¹k on them to leave their speeds alone. So
//
//	reaction = K⁻¹k
//	effectiveMass = 1/(k₀ - k·K⁻¹k)
func (s *Solver) factor() {
	for i := range s.rows {
		if r := &s.rows[i]; s.active(i) {
			r.responseA, r.responseB = s.a.invInertia.Apply(r.angularA), s.b.invInertia.Apply(r.angularB)
		} else {
			s.joint.Impulses[i] = 0
		}
	}
	for i := range s.equalities {
		var scaled [maxEqualities]float64 // row i of L·D
		diagonal := s.coupling(&s.rows[i], &s.rows[i])
		pivot := diagonal
		for k := range i {
			scaled[k] = s.coupling(&s.rows[i], &s.rows[k])
			for m := range k {
				scaled[k] -= float64(scaled[m] * s.lower[k][m])
			}
			s.lower[i][k] = float64(scaled[k] * s.invDiagonal[k])
			pivot -= float64(scaled[k] * s.lower[i][k])
		}
		s.invDiagonal[i] = reciprocal(pivot, diagonal)
	}
	for k, on := range s.bounded {
		if !on {
			continue
		}
		r := &s.rows[maxEqualities+k]
		var column [maxEqualities]float64
		for f := range s.equalities {
			column[f] = s.coupling(&s.rows[f], r)
		}
		s.reaction[k] = column
		s.solveEqualities(&s.reaction[k])
		diagonal := s.coupling(r, r)
		pivot := diagonal
		for f := range s.equalities {
			pivot -= float64(column[f] * s.reaction[k][f])
		}
		s.effectiveMass[k] = reciprocal(pivot, diagonal)
	}
}

// solveEqualities replaces speeds x by the impulses that would give them, K⁻¹x.
func (s *Solver) solveEqualities(x *[maxEqualities]float64) {
	for i := range s.equalities {
		for k := range i {
			x[i] -= float64(s.lower[i][k] * x[k])
		}
	}
	for i := s.equalities - 1; i >= 0; i-- {
		x[i] = float64(x[i] * s.invDiagonal[i])
		for k := i + 1; k < s.equalities; k++ {
			x[i] -= float64(s.lower[k][i] * x[k])
		}
	}
}

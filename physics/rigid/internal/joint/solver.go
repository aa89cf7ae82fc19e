package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// side is one body, as the step found it.
type side struct {
	motion     *wide.Motion
	rot        geom.Quat
	invMass    float64
	invInertia geom.Tensor
}

// Solver is a joint during a step.
type Solver struct {
	joint    *Joint
	a, b     side
	offset   vec // from B's centre to A's
	armA     vec
	relative geom.Quat // as in pose
	h        float64
	soft     wide.Softness

	rows       [maxRows]row
	equalities int
	bounded    [maxRows - maxEqualities]bool
	// The equalities' K is L·D·Lᵀ.
	lower       [maxEqualities][maxEqualities]float64
	invDiagonal [maxEqualities]float64
	// A unit impulse on a bounded row needs -reaction on the equalities, and then adds 1/effectiveMass to its speed.
	reaction      [maxRows - maxEqualities][maxEqualities]float64
	effectiveMass [maxRows - maxEqualities]float64
}

// Body is one side of a joint at the start of a step.
type Body struct {
	Motion *wide.Motion
	Frame  *wide.Frame
	Centre vec
	Rot    geom.Quat
}

func (b *Body) side() side { return side{b.Motion, b.Rot, b.Frame.InvMass(), b.Frame.InvTensor()} }

// Prepare readies a joint for sub-steps of h seconds.
func (s *Solver) Prepare(j *Joint, a, b *Body, h float64, soft wide.Softness) {
	s.joint, s.a, s.b, s.offset, s.h, s.soft = j, a.side(), b.side(), a.Centre.Sub(b.Centre), h, soft
	s.buildRows()
}

// velocities is the two bodies' motion, in double precision.
type velocities struct{ velA, spinA, velB, spinB vec }

func (s *Solver) load() velocities {
	a, b := s.a.motion, s.b.motion
	return velocities{a.Vel.Vec(), a.Spin.Vec(), b.Vel.Vec(), b.Spin.Vec()}
}

func (s *Solver) store(v *velocities) {
	if s.a.invMass > 0 {
		s.a.motion.Vel.Set(v.velA)
		s.a.motion.Spin.Set(v.spinA)
	}
	if s.b.invMass > 0 {
		s.b.motion.Vel.Set(v.velB)
		s.b.motion.Spin.Set(v.spinB)
	}
}

// applyImpulse is v += M⁻¹ Jᵀ λ.
func (s *Solver) applyImpulse(v *velocities, r *row, impulse float64) {
	v.velA, v.spinA = v.velA.AddScaled(r.linear, float64(impulse*s.a.invMass)), v.spinA.AddScaled(r.responseA, impulse)
	v.velB, v.spinB = v.velB.AddScaled(r.linear, float64(-impulse*s.b.invMass)), v.spinB.AddScaled(r.responseB, -impulse)
}

func (s *Solver) accumulate(v *velocities, i int, impulse float64) {
	s.joint.Impulses[i] += impulse
	s.applyImpulse(v, &s.rows[i], impulse)
}

func (s *Solver) active(i int) bool {
	return i < s.equalities || i >= maxEqualities && s.bounded[i-maxEqualities]
}

// WarmStart applies the impulses of the previous sub-step.
func (s *Solver) WarmStart() {
	v := s.load()
	for i := range s.rows {
		if s.active(i) {
			s.applyImpulse(&v, &s.rows[i], s.joint.Impulses[i])
		}
	}
	s.store(&v)
}

// Solve holds the joint and draws it back to where it should be.
func (s *Solver) Solve() { s.solveRows(s.soft) }

// Relax follows the bodies, which have moved, and takes back the speed that Solve added.
func (s *Solver) Relax() {
	s.buildRows()
	s.solveRows(wide.Softness{MassScale: 1})
}

// solveRows makes one pass. wide.Softness derives the spring, and m is a bounded row's effective mass.
//
//	equalities:     Δλ = -MassScale·K⁻¹(Ċ + BiasRate·C) - ImpulseScale·λ
//	motor:          Δλ = -m·(Ċ - MotorSpeed), with |λ| ≤ MotorMax·h
//	limit, C > 0:   Δλ = -m·(Ċ + C/h), with λ ≥ 0: it may just be reached within the sub-step
//	limit, C ≤ 0:   Δλ = -MassScale·m·(Ċ + BiasRate·C) - ImpulseScale·λ, with λ ≥ 0
func (s *Solver) solveRows(soft wide.Softness) {
	biasRate, massScale, impulseScale := float64(soft.BiasRate), float64(soft.MassScale), float64(soft.ImpulseScale)
	j, v := s.joint, s.load()
	var x [maxEqualities]float64
	for i := range s.equalities {
		x[i] = s.rows[i].speed(&v) + float64(biasRate*s.rows[i].c)
	}
	s.solveEqualities(&x)
	for i := range s.equalities {
		s.accumulate(&v, i, float64(-massScale*x[i])-float64(impulseScale*j.Impulses[i]))
	}
	for k, on := range s.bounded {
		if !on {
			continue
		}
		i := maxEqualities + k
		r, old := &s.rows[i], j.Impulses[i]
		var next float64
		switch speed := r.speed(&v); {
		case i == motorRow:
			maxImpulse := float64(j.MotorMax * s.h)
			next = max(-maxImpulse, min(maxImpulse, old-float64(s.effectiveMass[k]*(speed-j.MotorSpeed))))
		case r.c > 0:
			next = max(0, old-float64(s.effectiveMass[k]*(speed+r.c/s.h)))
		default:
			next = max(0, old-float64(massScale*s.effectiveMass[k]*(speed+float64(biasRate*r.c)))-float64(impulseScale*old))
		}
		if next != old {
			s.accumulate(&v, i, next-old)
			for f := range s.equalities {
				s.accumulate(&v, f, float64((old-next)*s.reaction[k][f]))
			}
		}
	}
	s.store(&v)
}

// Finish records the load, and reports whether all is finite. If not, it forgets the impulses.
func (s *Solver) Finish() bool {
	j := s.joint
	if TraitsOf(j.Kind).twists {
		s.updateTwist()
	}
	var force, torque vec
	for i := range s.rows {
		if s.active(i) {
			force, torque = force.AddScaled(s.rows[i].linear, j.Impulses[i]/s.h), torque.AddScaled(s.rows[i].angularA, j.Impulses[i]/s.h)
		}
	}
	j.Force, j.Torque = force, torque.Sub(s.armA.Cross(force))
	if j.Force.Finite() && j.Torque.Finite() && math.Abs(j.Position) <= math.MaxFloat64 {
		return true
	}
	j.Impulses, j.Force, j.Torque, j.Position = [maxRows]float64{}, vec{}, vec{}, 0
	return false
}

// Package joint holds two bodies together.
//
// A joint is a few rows, each a speed that must be zero or within bounds. The rows that always hold are solved
// together, exactly, by factoring their matrix. A limit or a motor is then solved as it acts through them, so a
// hinge's motor feels the inertia about the hinge and not about the centre, and one pass is enough.
package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

type vec = geom.Vec3

// maxFixed is how many rows may always hold.
const maxFixed = 6

// The rows with bounds follow those.
const (
	motorRow = maxFixed + iota
	lowRow
	highRow
	coneRow
	maxRows
)

// End is where a joint is fixed to a body, in its axes and from its centre. The joint's axis is the Z of Rot.
type End struct {
	Anchor vec       `wire:"Anchor"`
	Rot    geom.Quat `wire:"Rot"`
}

// Joint is all that lasts from step to step. Angles and travel are those of A relative to B.
type Joint struct {
	Kind    Kind `wire:"Kind"`
	Limited bool `wire:"Limited"`
	A       End  `wire:"A"`
	B       End  `wire:"B"`
	// Low and High bound the angle about the axis, or the travel along it. High is a rope's length.
	Low  float64 `wire:"Low"`
	High float64 `wire:"High"`
	// Cone, if above 0, bounds the angle between the two axes of a spherical joint.
	Cone float64 `wire:"Cone"`
	// The motor is off while MotorMax, a force or a torque, is 0.
	MotorSpeed float64 `wire:"MotorSpeed"`
	MotorMax   float64 `wire:"MotorMax"`
	// Position is the angle, counting whole turns, or the travel, or the distance between a rope's ends.
	Position float64 `wire:"Position"`
	// Impulses is that of each row in the last sub-step.
	Impulses [maxRows]float64 `wire:"Impulses"`
	// Force and Torque are what the joint last applied to A, at its anchor.
	Force  vec `wire:"Force"`
	Torque vec `wire:"Torque"`
}

// row is a speed: along·(vA - vB) + armA·wA - armB·wB.
type row struct {
	along, armA, armB vec
	turnA, turnB      vec // I⁻¹·arm
	gap               float64
}

// side is one body, as the step found it.
type side struct {
	motion  *wide.Motion
	rot     geom.Quat
	light   float64
	inverse geom.Tensor
}

// Solver is a joint during a step.
type Solver struct {
	joint  *Joint
	a, b   side
	offset vec // from B's centre to A's
	leverA vec
	turn   geom.Quat // as in placing
	h      float64
	soft   wide.Softness

	rows    [maxRows]row
	fixed   int
	bounded [maxRows - maxFixed]bool
	// The fixed rows' matrix is L·D·Lᵀ, with lower holding L and per the reciprocals of D.
	lower [maxFixed][maxFixed]float64
	per   [maxFixed]float64
	// A unit impulse on a bounded row needs -through on the fixed ones, and then moves it at 1/heavy.
	through [maxRows - maxFixed][maxFixed]float64
	heavy   [maxRows - maxFixed]float64
}

// Body is one side of a joint at the start of a step.
type Body struct {
	Motion *wide.Motion
	Frame  *wide.Frame
	Centre vec
	Rot    geom.Quat
}

func (b *Body) side() side {
	f := b.Frame
	return side{b.Motion, b.Rot, float64(f.InvInertia.W), geom.Tensor{
		XX: float64(f.InvInertia.X), YY: float64(f.InvInertia.Y), ZZ: float64(f.InvInertia.Z), XY: float64(f.X.W), XZ: float64(f.Y.W), YZ: float64(f.Z.W),
	}}
}

// Prepare readies a joint for sub-steps of h seconds.
func (s *Solver) Prepare(j *Joint, a, b *Body, h float64, soft wide.Softness) {
	s.joint, s.a, s.b, s.offset, s.h, s.soft = j, a.side(), b.side(), a.Centre.Sub(b.Centre), h, soft
	s.place()
}

// velocities is the two bodies' motion, in double precision.
type velocities struct{ velA, spinA, velB, spinB vec }

func (s *Solver) load() velocities {
	a, b := s.a.motion, s.b.motion
	return velocities{a.Vel.Vec(), a.Spin.Vec(), b.Vel.Vec(), b.Spin.Vec()}
}

func (s *Solver) save(v *velocities) {
	if s.a.light > 0 {
		s.a.motion.Vel.Set(v.velA)
		s.a.motion.Spin.Set(v.spinA)
	}
	if s.b.light > 0 {
		s.b.motion.Vel.Set(v.velB)
		s.b.motion.Spin.Set(v.spinB)
	}
}

func (r *row) speed(v *velocities) float64 {
	return r.along.Dot(v.velA.Sub(v.velB)) + r.armA.Dot(v.spinA) - r.armB.Dot(v.spinB)
}

func (s *Solver) strike(v *velocities, r *row, impulse float64) {
	v.velA, v.spinA = v.velA.AddScaled(r.along, float64(impulse*s.a.light)), v.spinA.AddScaled(r.turnA, impulse)
	v.velB, v.spinB = v.velB.AddScaled(r.along, float64(-impulse*s.b.light)), v.spinB.AddScaled(r.turnB, -impulse)
}

func (s *Solver) add(v *velocities, i int, impulse float64) {
	s.joint.Impulses[i] += impulse
	s.strike(v, &s.rows[i], impulse)
}

func (s *Solver) live(i int) bool { return i < s.fixed || i >= maxFixed && s.bounded[i-maxFixed] }

// WarmStart applies the impulses of the previous sub-step.
func (s *Solver) WarmStart() {
	v := s.load()
	for i := range s.rows {
		if s.live(i) {
			s.strike(&v, &s.rows[i], s.joint.Impulses[i])
		}
	}
	s.save(&v)
}

// Solve holds the joint and draws it back to where it should be.
func (s *Solver) Solve() { s.solveRows(s.soft) }

// Relax follows the bodies, which have moved, and takes back the speed that Push added.
func (s *Solver) Relax() {
	s.place()
	s.solveRows(wide.Softness{MassScale: 1})
}

func (s *Solver) solveRows(soft wide.Softness) {
	rate, scale, leak := float64(soft.BiasRate), float64(soft.MassScale), float64(soft.ImpulseScale)
	j, v := s.joint, s.load()
	var x [maxFixed]float64
	for i := range s.fixed {
		x[i] = s.rows[i].speed(&v) + float64(rate*s.rows[i].gap)
	}
	s.divide(&x)
	for i := range s.fixed {
		s.add(&v, i, float64(-scale*x[i])-float64(leak*j.Impulses[i]))
	}
	for k, on := range s.bounded {
		if !on {
			continue
		}
		i := maxFixed + k
		r, old := &s.rows[i], j.Impulses[i]
		var next float64
		switch speed := r.speed(&v); {
		case i == motorRow:
			most := float64(j.MotorMax * s.h)
			next = max(-most, min(most, old-float64(s.heavy[k]*(speed-j.MotorSpeed))))
		case r.gap > 0:
			next = max(0, old-float64(s.heavy[k]*(speed+r.gap/s.h)))
		default:
			next = max(0, old-float64(scale*s.heavy[k]*(speed+float64(rate*r.gap)))-float64(leak*old))
		}
		if next != old {
			s.add(&v, i, next-old)
			for f := range s.fixed {
				s.add(&v, f, float64((old-next)*s.through[k][f]))
			}
		}
	}
	s.save(&v)
}

// Finish records the load, and reports whether all is finite. If not, it forgets the impulses.
func (s *Solver) Finish() bool {
	j := s.joint
	if j.Kind == Revolute || j.Kind == Spherical {
		s.followTwist()
	}
	var force, torque vec
	for i := range s.rows {
		if s.live(i) {
			force, torque = force.AddScaled(s.rows[i].along, j.Impulses[i]/s.h), torque.AddScaled(s.rows[i].armA, j.Impulses[i]/s.h)
		}
	}
	j.Force, j.Torque = force, torque.Sub(s.leverA.Cross(force))
	if j.Force.Finite() && j.Torque.Finite() && math.Abs(j.Position) <= math.MaxFloat64 {
		return true
	}
	j.Impulses, j.Force, j.Torque, j.Position = [maxRows]float64{}, vec{}, vec{}, 0
	return false
}

// coupling is the speed on row q that a unit impulse on row r gives.
func (s *Solver) coupling(q, r *row) float64 {
	return float64((s.a.light+s.b.light)*q.along.Dot(r.along)) + q.armA.Dot(r.turnA) + q.armB.Dot(r.turnB)
}

// reciprocal returns 0 for a pivot that has all but cancelled, so that a redundant row does nothing.
func reciprocal(pivot, whole float64) float64 {
	if pivot > 1e-12*whole && pivot > 0 {
		return 1 / pivot
	}
	return 0
}

func (s *Solver) factor() {
	for i := range s.rows {
		if r := &s.rows[i]; s.live(i) {
			r.turnA, r.turnB = s.a.inverse.Apply(r.armA), s.b.inverse.Apply(r.armB)
		} else {
			s.joint.Impulses[i] = 0
		}
	}
	for i := range s.fixed {
		var scaled [maxFixed]float64 // row i of L·D
		whole := s.coupling(&s.rows[i], &s.rows[i])
		pivot := whole
		for k := range i {
			scaled[k] = s.coupling(&s.rows[i], &s.rows[k])
			for m := range k {
				scaled[k] -= float64(scaled[m] * s.lower[k][m])
			}
			s.lower[i][k] = float64(scaled[k] * s.per[k])
			pivot -= float64(scaled[k] * s.lower[i][k])
		}
		s.per[i] = reciprocal(pivot, whole)
	}
	for k, on := range s.bounded {
		if !on {
			continue
		}
		r := &s.rows[maxFixed+k]
		var column [maxFixed]float64
		for f := range s.fixed {
			column[f] = s.coupling(&s.rows[f], r)
		}
		s.through[k] = column
		s.divide(&s.through[k])
		whole := s.coupling(r, r)
		pivot := whole
		for f := range s.fixed {
			pivot -= float64(column[f] * s.through[k][f])
		}
		s.heavy[k] = reciprocal(pivot, whole)
	}
}

// divide replaces speeds on the fixed rows by the impulses that would give them.
func (s *Solver) divide(x *[maxFixed]float64) {
	for i := range s.fixed {
		for k := range i {
			x[i] -= float64(s.lower[i][k] * x[k])
		}
	}
	for i := s.fixed - 1; i >= 0; i-- {
		x[i] = float64(x[i] * s.per[i])
		for k := i + 1; k < s.fixed; k++ {
			x[i] -= float64(s.lower[k][i] * x[k])
		}
	}
}

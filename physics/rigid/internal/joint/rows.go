package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// row is one constraint, with J = [linear, angularA, -linear, -angularB].
type row struct {
	linear, angularA, angularB vec
	responseA, responseB       vec     // I⁻¹·angular: the angular velocity that a unit impulse adds
	c                          float64 // C: the error of an equality, or how far a limit is from being reached
}

// speed is Ċ = J·v.
func (r *row) speed(v *velocities) float64 {
	return r.linear.Dot(v.velA.Sub(v.velB)) + r.angularA.Dot(v.spinA) - r.angularB.Dot(v.spinB)
}

// pose is a joint as its bodies now stand, in world axes.
type pose struct {
	armA, armB   vec // from each centre to its anchor
	separation   vec // from B's anchor to A's
	axesA, axesB geom.Mat3
	// relative takes B's end to A's, in the axes of B's, the short way round.
	relative geom.Quat
}

// end returns the arm to a joint's anchor, and the joint's axes, as the body now stands.
func (b *side) end(e *End) (arm vec, rot geom.Quat) {
	rot = geom.RotationVector(b.motion.DeltaRot.Vec()).Mul(b.rot)
	return rot.Rotate(e.Anchor), rot.Mul(e.Rot)
}

// buildRows builds the rows where the bodies now are, and factors them.
func (s *Solver) buildRows() {
	j := s.joint
	var p pose
	var rotA, rotB geom.Quat
	p.armA, rotA = s.a.end(&j.A)
	p.armB, rotB = s.b.end(&j.B)
	p.separation = s.offset.Add(s.a.motion.DeltaPos.Vec().Sub(s.b.motion.DeltaPos.Vec())).Add(p.armA).Sub(p.armB)
	p.axesA, p.axesB, p.relative = rotA.Matrix(), rotB.Matrix(), rotB.Inverse().Mul(rotA)
	if q := p.relative; q.W < 0 {
		p.relative = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	s.armA, s.relative, s.equalities, s.bounded = p.armA, p.relative, 0, [len(s.bounded)]bool{}

	s.addRows(&p)
	s.factor()
}

// linearRow is the speed along u of A's anchor, relative to the point of B at armB:
//
//	Ċ = (vA + wA×rA - vB - wB×rB)·u
//	J = [u, rA×u, -u, -(rB×u)]
//	K = 1/mA + 1/mB + (rA×u)·IA⁻¹(rA×u) + (rB×u)·IB⁻¹(rB×u)
func (p *pose) linearRow(u, armB vec, c float64) row {
	return row{linear: u, angularA: p.armA.Cross(u), angularB: armB.Cross(u), c: c}
}

// angularRow is how fast A turns about u, relative to B:
//
//	Ċ = (wA - wB)·u
//	J = [0, u, 0, -u]
//	K = u·(IA⁻¹ + IB⁻¹)u
func angularRow(u vec, c float64) row { return row{angularA: u, angularB: u, c: c} }

func (s *Solver) addEquality(r row) {
	s.rows[s.equalities] = r
	s.equalities++
}

func (s *Solver) addBounded(i int, r row) { s.rows[i], s.bounded[i-maxEqualities] = r, true }

// pinAnchors makes the anchors meet. For each world axis u, C = d·u, and J and K are linearRow's.
func (s *Solver) pinAnchors(p *pose) {
	s.addEquality(p.linearRow(vec{X: 1}, p.armB, p.separation.X))
	s.addEquality(p.linearRow(vec{Y: 1}, p.armB, p.separation.Y))
	s.addEquality(p.linearRow(vec{Z: 1}, p.armB, p.separation.Z))
}

// lockRotation forbids any turn. The relative rotation q, by θ about n, has the vector part n·sin(θ/2). For each of B's
// axes u, C = 2·q·u, which is about θ·n·u. Near C = 0, J and K are angularRow's.
func (s *Solver) lockRotation(p *pose) {
	s.addEquality(angularRow(p.axesB.X, float64(2*p.relative.X)))
	s.addEquality(angularRow(p.axesB.Y, float64(2*p.relative.Y)))
	s.addEquality(angularRow(p.axesB.Z, float64(2*p.relative.Z)))
}

// updateTwistIfLimited finds the angle only if a limit needs it. Otherwise Finish does, once a step.
func (s *Solver) updateTwistIfLimited() {
	if s.joint.Limited {
		s.updateTwist()
	}
}

// updateTwist moves Position to the angle about the axis, by the shorter way, so that whole turns count.
func (s *Solver) updateTwist() {
	angle := float64(2 * geom.Atan2(s.relative.Z, s.relative.W))
	s.joint.Position = angle + float64(2*math.Pi*math.Round((s.joint.Position-angle)/(2*math.Pi)))
}

// addMotorAndLimits adds the motor and the limits, given the row whose Ċ is the rate of Position:
//
//	motor:  Ċ = MotorSpeed
//	low:    C = Position - Low ≥ 0, with the row's J
//	high:   C = High - Position ≥ 0, with -J
func (s *Solver) addMotorAndLimits(r row) {
	j := s.joint
	if j.MotorMax > 0 {
		s.addBounded(motorRow, r)
	}
	if j.Limited {
		r.c = j.Position - j.Low
		s.addBounded(lowRow, r)
		s.addBounded(highRow, row{linear: r.linear.Neg(), angularA: r.angularA.Neg(), angularB: r.angularB.Neg(), c: j.High - j.Position})
	}
}

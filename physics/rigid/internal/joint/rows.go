package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// placing is a joint as its bodies now stand, in world axes.
type placing struct {
	leverA, leverB vec // from each centre to its anchor
	apart          vec // from B's anchor to A's
	axesA, axesB   geom.Mat3
	// turn takes B's end to A's, in the axes of B's, the short way round.
	turn geom.Quat
}

func (b *side) place(e *End) (lever vec, rot geom.Quat) {
	rot = geom.RotationVector(b.motion.DeltaRot.Vec()).Mul(b.rot)
	return rot.Rotate(e.Anchor), rot.Mul(e.Rot)
}

// place builds the rows where the bodies now are, and factors them.
func (s *Solver) place() {
	j := s.joint
	var p placing
	var rotA, rotB geom.Quat
	p.leverA, rotA = s.a.place(&j.A)
	p.leverB, rotB = s.b.place(&j.B)
	p.apart = s.offset.Add(s.a.motion.DeltaPos.Vec().Sub(s.b.motion.DeltaPos.Vec())).Add(p.leverA).Sub(p.leverB)
	p.axesA, p.axesB, p.turn = rotA.Matrix(), rotB.Matrix(), rotB.Inverse().Mul(rotA)
	if q := p.turn; q.W < 0 {
		p.turn = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	s.leverA, s.turn, s.fixed, s.bounded = p.leverA, p.turn, 0, [len(s.bounded)]bool{}

	switch j.Kind {
	case Weld:
		s.pin(&p)
		s.lock(&p)
	case Rope:
		j.Position = p.apart.Len()
		s.bound(highRow, p.linear(p.apart.Unit().Neg(), p.leverB, j.High-j.Position))
	case Spherical:
		s.pin(&p)
		s.swivel(&p)
	case Revolute:
		s.pin(&p)
		s.hinge(&p)
	case Prismatic:
		// The rail is fixed in B, so B is struck where A's anchor now is.
		onRail := p.leverB.Add(p.apart)
		s.fix(p.linear(p.axesB.X, onRail, p.axesB.X.Dot(p.apart)))
		s.fix(p.linear(p.axesB.Y, onRail, p.axesB.Y.Dot(p.apart)))
		s.lock(&p)
		j.Position = p.axesB.Z.Dot(p.apart)
		s.drive(p.linear(p.axesB.Z, onRail, 0))
	}
	s.factor()
}

func (p *placing) linear(along, leverB vec, gap float64) row {
	return row{along: along, armA: p.leverA.Cross(along), armB: leverB.Cross(along), gap: gap}
}

func angular(about vec, gap float64) row { return row{armA: about, armB: about, gap: gap} }

func (s *Solver) fix(r row) {
	s.rows[s.fixed] = r
	s.fixed++
}

func (s *Solver) bound(i int, r row) { s.rows[i], s.bounded[i-maxFixed] = r, true }

// pin makes the anchors meet.
func (s *Solver) pin(p *placing) {
	s.fix(p.linear(vec{X: 1}, p.leverB, p.apart.X))
	s.fix(p.linear(vec{Y: 1}, p.leverB, p.apart.Y))
	s.fix(p.linear(vec{Z: 1}, p.leverB, p.apart.Z))
}

// lock forbids any turn.
func (s *Solver) lock(p *placing) {
	s.fix(angular(p.axesB.X, float64(2*p.turn.X)))
	s.fix(angular(p.axesB.Y, float64(2*p.turn.Y)))
	s.fix(angular(p.axesB.Z, float64(2*p.turn.Z)))
}

// hinge keeps A's axis on B's.
func (s *Solver) hinge(p *placing) {
	tilt := p.axesB.Z.Cross(p.axesA.Z)
	s.fix(angular(p.axesB.X, tilt.Dot(p.axesB.X)))
	s.fix(angular(p.axesB.Y, tilt.Dot(p.axesB.Y)))
	s.followLimited()
	s.drive(angular(p.axesB.Z, 0))
}

// swivel bounds the swing of A's axis from B's, and the twist about them.
func (s *Solver) swivel(p *placing) {
	a, b := p.axesA.Z, p.axesB.Z
	if cone := s.joint.Cone; cone > 0 {
		across := a.Cross(b)
		s.bound(coneRow, angular(across.Unit(), cone-geom.Atan2(across.Len(), a.Dot(b))))
	}
	s.followLimited()
	// The twist changes at w·(a + b)/(1 + a·b). It has no meaning when the axes are opposite.
	if k := 1 + a.Dot(b); k > 1e-3 {
		s.drive(angular(a.Add(b).Scale(1/k), 0))
	}
}

// followLimited finds the angle only if a limit needs it. Otherwise Finish does, once a step.
func (s *Solver) followLimited() {
	if s.joint.Limited {
		s.followTwist()
	}
}

// followTwist moves Position to the angle about the axis, by the shorter way, so that whole turns count.
func (s *Solver) followTwist() {
	angle := float64(2 * geom.Atan2(s.turn.Z, s.turn.W))
	s.joint.Position = angle + float64(2*math.Pi*math.Round((s.joint.Position-angle)/(2*math.Pi)))
}

// drive adds the motor and the limits, along the row at which Position changes.
func (s *Solver) drive(r row) {
	j := s.joint
	if j.MotorMax > 0 {
		s.bound(motorRow, r)
	}
	if j.Limited {
		r.gap = j.Position - j.Low
		s.bound(lowRow, r)
		s.bound(highRow, row{along: r.along.Neg(), armA: r.armA.Neg(), armB: r.armB.Neg(), gap: j.High - j.Position})
	}
}

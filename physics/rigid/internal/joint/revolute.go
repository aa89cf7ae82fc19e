package joint

// revolute pins the anchors, C = d, and keeps A's axis a on B's axis b. For each of B's other two axes u,
//
//	C = (b×a)·u
//	Ċ = (b×((wA - wB)×a))·u = (wA - wB)·u, where a = b
//	J = [0, u, 0, -u]
//
// K is 5×5. The motor and the limits act on the angle about b, with J = [0, b, 0, -b].
func (s *Solver) revolute(p *pose) {
	s.pinAnchors(p)
	tilt := p.axesB.Z.Cross(p.axesA.Z)
	s.addEquality(angularRow(p.axesB.X, tilt.Dot(p.axesB.X)))
	s.addEquality(angularRow(p.axesB.Y, tilt.Dot(p.axesB.Y)))
	s.updateTwistIfLimited()
	s.addMotorAndLimits(angularRow(p.axesB.Z, 0))
}

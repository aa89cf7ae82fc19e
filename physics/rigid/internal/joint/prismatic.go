package joint

// prismatic keeps A's anchor on a rail along B's axis, and forbids any turn. For each of B's other two axes u, which
// turn with B,
//
//	C = d·u
//	Ċ = (vA + wA×rA - vB - wB×rB)·u + d·(wB×u)
//	J = [u, rA×u, -u, -((rB + d)×u)]
//
// So B takes the impulse where A's anchor now is. With the locked rotation, K is 5×5. The motor and the limits act on
// the travel, which is the same C with u along the rail.
func (s *Solver) prismatic(p *pose) {
	onRail := p.armB.Add(p.separation)
	s.addEquality(p.linearRow(p.axesB.X, onRail, p.axesB.X.Dot(p.separation)))
	s.addEquality(p.linearRow(p.axesB.Y, onRail, p.axesB.Y.Dot(p.separation)))
	s.lockRotation(p)
	s.joint.Position = p.axesB.Z.Dot(p.separation)
	s.addMotorAndLimits(p.linearRow(p.axesB.Z, onRail, 0))
}

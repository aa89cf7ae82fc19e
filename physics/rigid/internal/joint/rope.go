package joint

// rope keeps the anchors within a length of each other. With u = -d/|d|,
//
//	C = High - |d| ≥ 0
//	Ċ = ḋ·u
//	J = [u, rA×u, -u, -(rB×u)]
//
// K is linearRow's.
func (s *Solver) rope(p *pose) {
	j := s.joint
	j.Position = p.separation.Len()
	s.addBounded(highRow, p.linearRow(p.separation.Unit().Neg(), p.armB, j.High-j.Position))
}

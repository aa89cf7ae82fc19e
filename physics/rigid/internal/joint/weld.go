package joint

// weld leaves nothing free. With q the vector part of the relative rotation, and [r] the matrix of r×,
//
//	C = d      J = [1, -[rA], -1, [rB]]
//	C = 2q     J = [0, 1, 0, -1], in B's axes
//
// K is 6×6.
func (s *Solver) weld(p *pose) {
	s.pinAnchors(p)
	s.lockRotation(p)
}

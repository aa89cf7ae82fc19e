package joint

import "github.com/terrane/terrane/geom"

// spherical pins the anchors, C = d, with a 3×3 K. It may bound the swing θ between A's axis a and B's axis b:
//
//	C = Cone - θ ≥ 0
//	J = [0, u, 0, -u], with u = a×b/|a×b|, about which A turns toward B
//
// Its motor and limits act on the twist: the turn that is left when the swing is undone by the shortest way.
//
//	Ċ = (wA - wB)·(a + b)/(1 + a·b)
//
// Each has angularRow's K.
func (s *Solver) spherical(p *pose) {
	s.pinAnchors(p)
	a, b := p.axesA.Z, p.axesB.Z
	if cone := s.joint.Cone; cone > 0 {
		across := a.Cross(b)
		s.addBounded(coneRow, angularRow(across.Unit(), cone-geom.Atan2(across.Len(), a.Dot(b))))
	}
	s.updateTwistIfLimited()
	// The twist has no meaning when the axes are opposite.
	if k := 1 + a.Dot(b); k > 1e-3 {
		s.addMotorAndLimits(angularRow(a.Add(b).Scale(1/k), 0))
	}
}

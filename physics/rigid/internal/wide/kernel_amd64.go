package wide

//go:noescape
func prepareAVX2(b *Bundle, s *Step)

//go:noescape
func warmStartAVX2(b *Bundle, s *Step)

//go:noescape
func solveAVX2(b *Bundle, s *Step)

//go:noescape
func relaxAVX2(b *Bundle, s *Step)

//go:noescape
func applyRestitutionAVX2(b *Bundle, s *Step)

//go:noescape
func storeImpulsesAVX2(b *Bundle, s *Step)

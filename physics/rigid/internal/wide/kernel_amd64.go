package wide

//go:noescape
func prepareAVX2(b *Bundle, s *Step)

//go:noescape
func warmStartAVX2(b *Bundle, s *Step)

//go:noescape
func pushAVX2(b *Bundle, s *Step)

//go:noescape
func relaxAVX2(b *Bundle, s *Step)

//go:noescape
func bounceAVX2(b *Bundle, s *Step)

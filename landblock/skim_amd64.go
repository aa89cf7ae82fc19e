package landblock

//go:generate go run -C asm .

//go:noescape
func skimAVX2(s *skimmer, heights *float32, quads *Quad, n int)

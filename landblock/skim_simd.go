//go:build amd64 || arm64

package landblock

//go:generate go run -C ../internal/kernel/asm ./terrain

//go:noescape
func skimSIMD(s *skimmer, heights *float32, quads *Quad, n int)

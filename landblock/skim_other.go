//go:build !amd64 && !arm64

package landblock

// kernel.SIMD is false on these CPUs, so nothing calls this.
func skimSIMD(*skimmer, *float32, *Quad, int) {}

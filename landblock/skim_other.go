//go:build !amd64

package landblock

// kernel.AVX2 is false on these CPUs, so nothing calls this.
func skimAVX2(*skimmer, *float32, *Quad, int) {}

// Package kernel decides, once, whether the assembly kernels run.
package kernel

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// AVX2 is true when the AVX2 kernels are in use. Their portable twins give the same bits, so it changes speed
// and nothing else.
var AVX2 = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && os.Getenv("TERRANE_KERNEL") != "portable"

// Name returns "avx2" or "portable".
func Name() string {
	if AVX2 {
		return "avx2"
	}
	return "portable"
}

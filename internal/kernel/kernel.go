// Package kernel decides, once, whether the assembly kernels run. Their generators are in the module asm.
package kernel

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// SIMD is true when the kernels in assembly are in use: AVX2 on amd64, and on arm64 NEON, which every such CPU has. Their
// portable twins give the same bits, so it changes speed and nothing else.
var SIMD = (runtime.GOARCH == "arm64" || runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1) &&
	os.Getenv("TERRANE_KERNEL") != "portable"

// Name returns "avx2", "neon" or "portable".
func Name() string {
	switch {
	case !SIMD:
		return "portable"
	case runtime.GOARCH == "arm64":
		return "neon"
	}
	return "avx2"
}

package wide

import "math"

// The compiler in internal/kernel/asm/wide knows these functions by name, and writes instructions in place of their bodies.

// greater, lesser and ifAbove are one lane of VMAXPS, VMINPS, and VCMPPS with VANDPS. Go's own max and min differ from
// the first two in the sign of zero.
func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

// ifAbove is x if a > b, and otherwise 0.
func ifAbove(a, b, x float32) float32 {
	if a > b {
		return x
	}
	return 0
}

// ifAboveElse is x if a > b, and otherwise y.
func ifAboveElse(a, b, x, y float32) float32 {
	if a > b {
		return x
	}
	return y
}

func abs(a float32) float32 { return math.Float32frombits(math.Float32bits(a) &^ (1 << 31)) }

func sqrt(a float32) float32 { return float32(math.Sqrt(float64(a))) }

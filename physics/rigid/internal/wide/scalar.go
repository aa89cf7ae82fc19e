package wide

import "math"

// These are one lane of VMAXPS, VMINPS, VCMPPS with VANDPS, and VSQRTPS. Go's own min and max differ from the
// first two in the sign of zero.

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

func ifAbove(a, b, x float32) float32 {
	if a > b {
		return x
	}
	return 0
}

func root(a float32) float32 { return float32(math.Sqrt(float64(a))) }

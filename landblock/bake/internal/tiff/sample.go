package tiff

import "math"

// Format says how the bits of a sample hold a number.
type Format int

// The formats, as a file numbers them.
const (
	Unsigned Format = 1
	Signed   Format = 2
	Float    Format = 3
)

// Sample is the type of an image's samples.
type Sample struct {
	Format Format
	Bits   int
}

func (s Sample) readable() bool {
	switch s.Format {
	case Unsigned, Signed:
		return s.Bits >= 1 && s.Bits <= 32 && s.Bits != 24 || s.Bits == 64
	case Float:
		return s.Bits == 16 || s.Bits == 32 || s.Bits == 64
	}
	return false
}

// convert ignores the bits of a word above those of the sample, where a predictor's sums leave their carries.
func (s Sample) convert(dst []float64, words []uint64) {
	unused := uint(64 - s.Bits)
	for i, w := range words {
		switch {
		case s.Format == Unsigned:
			dst[i] = float64(w << unused >> unused)
		case s.Format == Signed:
			dst[i] = float64(int64(w<<unused) >> unused)
		case s.Bits == 32:
			dst[i] = float64(math.Float32frombits(uint32(w)))
		case s.Bits == 64:
			dst[i] = math.Float64frombits(w)
		default:
			dst[i] = halfFloat(uint16(w))
		}
	}
}

// halfFloat reads IEEE 754's 16-bit format: a sign, 5 bits of exponent and 10 of fraction.
func halfFloat(w uint16) float64 {
	sign, exponent, fraction := float64(1-2*int(w>>15)), int(w>>10&31), int(w&1023)
	switch {
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		return math.Inf(int(sign))
	case exponent > 0:
		fraction += 1024
	}
	return math.Copysign(math.Ldexp(float64(fraction), max(exponent, 1)-25), sign)
}

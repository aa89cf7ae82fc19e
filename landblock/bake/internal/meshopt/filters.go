package meshopt

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// quad is an element of four components, of 8 or 16 bits.
type quad []byte

func (q quad) unsigned(i int) uint16 {
	if len(q) == 4 {
		return uint16(q[i])
	}
	return binary.LittleEndian.Uint16(q[2*i:])
}

func (q quad) signed(i int) float64 {
	if len(q) == 4 {
		return float64(int8(q[i]))
	}
	return float64(int16(q.unsigned(i)))
}

func (q quad) put(i int, v int32) {
	if len(q) == 4 {
		q[i] = byte(v)
	} else {
		binary.LittleEndian.PutUint16(q[2*i:], uint16(v))
	}
}

// putSigned and putUnsigned store a fraction of one. They clamp, since converting a float that is
// out of range differs between CPUs.
func (q quad) putSigned(i int, x float64) {
	q.put(i, int32(math.Round(max(-1, min(1, x))*float64(int32(1)<<(2*len(q)-1)-1))))
}

func (q quad) putUnsigned(i int, x float64) {
	q.put(i, int32(math.Round(max(0, min(1, x))*float64(int32(1)<<(2*len(q))-1))))
}

// octahedral unfolds a point of an octahedron into a unit vector. The third component holds 1.
func octahedral(element []byte) {
	q := quad(element)
	one := max(q.signed(2), 1)
	x, y := q.signed(0)/one, q.signed(1)/one
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	q.putSigned(0, x/length)
	q.putSigned(1, y/length)
	q.putSigned(2, z/length)
}

// quaternion restores the largest component, whose place is in the low two bits of the stored 1.
func quaternion(element []byte) {
	q := quad(element)
	largest := int(q.unsigned(3) & 3)
	scale := 1 / math.Sqrt2 / float64(int16(q.unsigned(3)|3))
	x, y, z := float64(q.signed(0)*scale), float64(q.signed(1)*scale), float64(q.signed(2)*scale)
	for i, v := range [4]float64{math.Sqrt(max(0, 1-float64(x*x)-float64(y*y)-float64(z*z))), x, y, z} {
		q.putSigned((largest+i)%4, v)
	}
}

// exponential turns each signed 8-bit exponent over a signed 24-bit mantissa into a float.
func exponential(element []byte) {
	for at := 0; at < len(element); at += 4 {
		v := int32(binary.LittleEndian.Uint32(element[at:]))
		x := math.Ldexp(float64(v<<8>>8), int(v>>24))
		binary.LittleEndian.PutUint32(element[at:], math.Float32bits(float32(max(-math.MaxFloat32, min(math.MaxFloat32, x)))))
	}
}

// colour turns YCoCg into RGB. The top set bit of alpha gives the precision of all four.
func colour(element []byte) {
	q := quad(element)
	full := uint32(1)<<bits.Len16(q.unsigned(3)|1) - 1
	alpha := uint32(q.unsigned(3)) & (full >> 1)
	y, co, cg := float64(q.unsigned(0)), q.signed(1), q.signed(2)
	for i, v := range [4]float64{y + co - cg, y + cg, y - co - cg, float64(alpha<<1 | alpha&1)} {
		q.putUnsigned(i, v/float64(full))
	}
}

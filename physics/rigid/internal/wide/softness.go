package wide

import "math"

// Softness makes a constraint a damped spring. With the effective mass m = 1/K, the frequency ω and the damping
// ratio ζ, the spring's force is -mω²·C - 2mζω·Ċ. An implicit Euler step of h seconds takes both at its end, when the
// accumulated impulse λ has changed by Δλ:
//
//	Ċ′ = Ċ + Δλ/m
//	C′ = C + h·Ċ′
//	λ + Δλ = -h·m·(ω²·C′ + 2ζω·Ċ′)
//
// With a = 2ζ + hω and b = hω·a, that solves to
//
//	Δλ = -MassScale·m·(Ċ + BiasRate·C) - ImpulseScale·λ
//	BiasRate = ω/a,  MassScale = b/(1 + b),  ImpulseScale = 1/(1 + b) = 1 - MassScale
//
// A rigid constraint with no bias has a MassScale of 1, and the others 0.
type Softness struct{ BiasRate, MassScale, ImpulseScale float32 }

// NewSoftness returns the softness of a spring with a frequency and a damping ratio, in sub-steps of h seconds.
func NewSoftness(hertz, damping, h float64) Softness {
	omega := float64(2 * math.Pi * hertz)
	a := float64(2*damping) + float64(h*omega)
	b := float64(h * omega * a)
	return Softness{float32(omega / a), float32(b / (1 + b)), float32(1 / (1 + b))}
}

// Stiffer returns a spring that gives by so many times less under a load, and closes a gap at the same rate. Its ω and ζ are
// both √times as great.
func (s Softness) Stiffer(times float32) Softness {
	b := float32(times*s.MassScale) / s.ImpulseScale
	return Softness{s.BiasRate, b / (1 + b), 1 / (1 + b)}
}

// Slower returns a spring that closes a gap so many times more slowly, and gives as much under a load. Its ζ is greater.
func (s Softness) Slower(times float32) Softness {
	s = s.Stiffer(times)
	s.BiasRate /= times
	return s
}

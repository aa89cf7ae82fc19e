package geom

import "math"

// Sin returns the sine of x, to about 1e-15 for angles up to a million radians.
func Sin(x float64) float64 { return sine(x, 0) }

// Cos returns the cosine of x, to about 1e-15 for angles up to a million radians.
func Cos(x float64) float64 { return sine(x, 1) }

// sine returns sin(x + quarters·π/2).
func sine(x float64, quarters int64) float64 {
	if !(math.Abs(x) <= math.MaxFloat64) {
		return math.NaN()
	}
	if math.Abs(x) > 1e6 {
		x = math.Mod(x, 2*math.Pi)
	}
	// π/2 in two parts. The first has 33 bits, so its product with k is exact.
	const head, tail = 1.5707963267341256, math.Pi/2 - 1.57079632673412561416625976562500
	k := math.Round(x * (2 / math.Pi))
	r := x - float64(k*head) - float64(k*tail)
	quarter := (int64(k) + quarters) & 3

	// Taylor's series by Horner's rule. On |r| ≤ π/4 the first term left out is under 1e-19.
	sum, top := 1.0, float64(17+quarter&1)
	for n := top; n > 1; n -= 2 {
		sum = 1 - sum*r*r/(n*(n-1))
	}
	if quarter&1 == 0 {
		sum = float64(sum * r)
	}
	if quarter >= 2 {
		return -sum
	}
	return sum
}

// Atan2 returns the angle of the point (x, y) from the x axis, in [-π, π]. At the origin it is 0.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	if ax == 0 && ay == 0 {
		return 0
	}
	angle := atan(min(ax, ay) / max(ax, ay))
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan takes t in [0, 1]. Halving the angle twice brings t under 0.2, where twelve terms of the series suffice.
func atan(t float64) float64 {
	t /= 1 + math.Sqrt(1+float64(t*t))
	t /= 1 + math.Sqrt(1+float64(t*t))
	sum := 0.0
	for n := 23.0; n > 0; n -= 2 {
		sum = 1/n - float64(t*t*sum)
	}
	return float64(4 * t * sum)
}

// Acos returns the angle whose cosine is x, which is first clamped to [-1, 1].
func Acos(x float64) float64 {
	x = max(-1, min(1, x))
	return Atan2(math.Sqrt((1-x)*(1+x)), x)
}

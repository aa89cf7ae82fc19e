package heightmap

import (
	"fmt"
	"math"
)

// The WGS 84 ellipsoid.
const (
	equatorRadius       = 6378137.0
	eccentricitySquared = 0.00669437999014
)

const radiansPerDegree = math.Pi / 180

// spacingInDegrees converts steps of longitude and latitude to metres at one latitude.
func spacingInDegrees(column, row, latitude float64, basis string) Spacing {
	cos := cosine(float64(latitude * radiansPerDegree))
	w := 1 - float64(eccentricitySquared*(1-float64(cos*cos)))
	primeVertical := equatorRadius / math.Sqrt(w)
	meridian := primeVertical * (1 - eccentricitySquared) / w
	s := Spacing{Column: float64(column * radiansPerDegree * primeVertical * cos), Row: float64(row * radiansPerDegree * meridian)}
	s.Note = fmt.Sprintf("%s: at latitude %.6g, columns are %.5g m apart and rows %.5g m; --spacing overrides this",
		basis, latitude, s.Column, s.Row)
	return s
}

// cosine sums the Taylor series, for |x| <= π/2, because math.Cos differs between CPUs.
func cosine(x float64) float64 {
	sum := 1.0
	for n := 22.0; n > 0; n -= 2 {
		sum = 1 - sum*x*x/(n*(n-1))
	}
	return sum
}

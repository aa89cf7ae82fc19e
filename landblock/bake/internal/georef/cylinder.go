package georef

import (
	"cmp"
	"math"
	"strings"

	"github.com/terrane/terrane/geom"
)

// cylinder is a projection that draws every parallel as long as the equator, so that its metres are not the ground's.
// Other projections are made for one region, and are taken to be true to scale there.
type cylinder struct {
	kind cylinderKind
	// The scale is true at the latitude of parallel, in degrees, unless scale gives that at the equator.
	parallel, scale float64
	// falseNorthing is the northing of the equator, in metres.
	falseNorthing float64
}

type cylinderKind uint8

const (
	trueScale cylinderKind = iota
	// webMercator applies the sphere's formula to the ellipsoid's latitudes.
	webMercator
	mercator
	equidistant
	equalArea
)

// cylinderNamed takes the name of a projection's method, as any of the formats spells it.
func cylinderNamed(method string) cylinderKind {
	name := plain(method)
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("transverse") || has("oblique"):
		return trueScale
	case has("pseudomercator") || has("mercatorauxiliarysphere") || has("webmerc"):
		return webMercator
	case has("mercator") || name == "merc":
		return mercator
	case has("equirectangular") || has("equidistantcylindrical") || has("platecarr") || name == "eqc":
		return equidistant
	case has("cylindricalequalarea") || name == "cea":
		return equalArea
	}
	return trueScale
}

// spacing converts steps in the projection's metres to the ground's, at a northing.
//
// With a scale of k at the equator, x = k R λ. The northing y, from the equator, is R φ in the equidistant projection,
// R sin φ / k in the equal-area one, and k R asinh(tan φ) in Mercator's. The step in φ follows from the derivative.
func (c cylinder) spacing(g globe, column, row, northing float64) Spacing {
	trueParallel, _ := g.radii(c.parallel * radiansPerDegree)
	k := cmp.Or(c.scale, trueParallel/g.radius)
	if c.parallel != 0 {
		k = trueParallel / g.radius
	}
	y, dy := (northing-c.falseNorthing)/g.radius, row/g.radius
	var latitude, step float64
	switch c.kind {
	case webMercator, mercator:
		latitude = geom.Atan2(sinh(max(-10, min(y/k, 10))), 1)
		step = dy / k * geom.Cos(latitude)
		if c.kind == mercator { // that was the conformal latitude, and the scale is the same both ways
			latitude += float64(g.e2 / 2 * geom.Sin(2*latitude))
			parallel, meridian := g.radii(latitude)
			step = dy / k * parallel / meridian
		}
	case equidistant:
		latitude, step = y, dy
	case equalArea:
		sin := float64(y * k)
		cos := math.Sqrt(max(0, 1-float64(sin*sin)))
		latitude, step = geom.Atan2(sin, cos), dy*k/cos
	case trueScale:
	}
	if !(math.Abs(latitude) < 89.9*radiansPerDegree) {
		return Spacing{Note: "its projection puts it at a pole, or beyond: give --spacing"}
	}
	return g.spacing(column/(k*g.radius), step, latitude, "its projection stretches the ground")
}

// sinh sums the Taylor series, for |x| <= 10, because math.Sinh differs between CPUs.
func sinh(x float64) float64 {
	sum := 1.0
	for n := 51.0; n > 1; n -= 2 {
		sum = 1 + sum*x*x/(n*(n-1))
	}
	return x * sum
}

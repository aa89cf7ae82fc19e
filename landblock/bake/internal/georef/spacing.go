package georef

import (
	"cmp"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
)

// The WGS 84 ellipsoid.
const (
	equatorRadius       = 6378137.0
	eccentricitySquared = 0.00669437999014
)

const radiansPerDegree = math.Pi / 180

// Spacing is the distance on the ground between the samples of a map.
type Spacing struct {
	// Column and Row are the metres from one column, or row, to the next. Both are 0 if they are not known.
	Column, Row float64
	// Note says how they were found, or why they were not. Show it unless the user gave a spacing.
	Note string
}

// Guess returns the likeliest system for a grid that states none.
func (g Grid) Guess() System {
	largest := max(g.Axes[0].Step, g.Axes[1].Step)
	// A grid that starts at 0, 0 is a local one far more often than a survey of the Gulf of Guinea.
	local := true
	for _, a := range g.Axes {
		local = local && min(math.Abs(a.First), math.Abs(a.Last())) < a.Step
	}
	return System{Unit: 1, Degrees: g.onGlobe(1) && (largest < 0.005 || largest < 0.1 && !local)}
}

// onGlobe reports whether the grid's coordinates, in units of that many degrees, can be longitude and latitude.
func (g Grid) onGlobe(unit float64) bool {
	x, y := g.Axes[0], g.Axes[1]
	return x.First*unit >= -181 && x.Last()*unit <= 541 && x.First*unit <= 361 &&
		y.First*unit >= -91 && y.Last()*unit <= 91 && math.Abs(y.Middle()*unit) < 90
}

// Spacing returns the metres between samples at the middle of a grid that has steps.
func (g Grid) Spacing(s System) Spacing {
	if s.Unit == 0 {
		guess := g.Guess()
		found := g.Spacing(guess)
		found.Note = fmt.Sprintf("assumed that the cell size of %.6g is in %v; %s", g.Axes[0].Step, guess, cmp.Or(found.Note, overridden))
		return found
	}
	column, row, northing := float64(g.Axes[0].Step*s.Unit), float64(g.Axes[1].Step*s.Unit), -float64(g.Axes[1].Middle()*s.Unit)
	switch {
	case s.Degrees && !g.onGlobe(s.Unit):
		return Spacing{Note: "it is said to be in degrees, but its corners are not longitude and latitude: give --spacing"}
	case s.Degrees:
		return s.globe().spacing(column*radiansPerDegree, row*radiansPerDegree, northing*radiansPerDegree, "its cells are in degrees")
	case s.cylinder.kind != trueScale:
		return s.cylinder.spacing(s.globe(), column, row, northing)
	case s.Unit != 1:
		return Spacing{column, row, fmt.Sprintf("its cells are in %s, so columns are %.5g m apart and rows %.5g m", UnitName(s.Unit), column, row)}
	}
	return Spacing{Column: column, Row: row}
}

const overridden = "--spacing overrides this"

// globe is an ellipsoid: the radius of its equator, and its eccentricity squared.
type globe struct{ radius, e2 float64 }

// globe takes any other body than the Earth for a sphere.
func (s System) globe() globe {
	if s.radius != 0 {
		return globe{radius: s.radius}
	}
	return globe{equatorRadius, eccentricitySquared}
}

// radii returns the metres in a radian of longitude, and in one of latitude, at a latitude.
func (g globe) radii(latitude float64) (parallel, meridian float64) {
	cos := geom.Cos(latitude)
	w := 1 - float64(g.e2*(1-float64(cos*cos)))
	primeVertical := g.radius / math.Sqrt(w)
	return float64(primeVertical * cos), primeVertical * (1 - g.e2) / w
}

// spacing converts steps of longitude and latitude, in radians, to metres at one latitude.
func (g globe) spacing(column, row, latitude float64, basis string) Spacing {
	parallel, meridian := g.radii(latitude)
	s := Spacing{Column: float64(column * parallel), Row: float64(row * meridian)}
	s.Note = fmt.Sprintf("%s: at latitude %.6g, columns are %.5g m apart and rows %.5g m; %s", basis, latitude/radiansPerDegree, s.Column, s.Row, overridden)
	return s
}

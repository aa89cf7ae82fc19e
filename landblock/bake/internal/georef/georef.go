// Package georef reads where a map lies and what its units are, from a .prj file, a world file or the keys of a
// GeoTIFF, and works out the metres between its samples. It never reprojects.
package georef

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// Axis places the columns or the rows of a map: sample i is at First + i Step.
type Axis struct {
	First, Step float64
	Count       int
}

// At returns the coordinate of a sample, or of a place between two.
func (a Axis) At(i float64) float64 { return a.First + float64(i*a.Step) }

// Index is the inverse of At.
func (a Axis) Index(x float64) float64 { return (x - a.First) / a.Step }

// Last returns the coordinate of the last sample.
func (a Axis) Last() float64 { return a.At(float64(a.Count - 1)) }

// Middle returns the coordinate half way along.
func (a Axis) Middle() float64 { return a.At(float64(float64(a.Count-1) / 2)) }

// Grid places the samples of a map, in the units of its System. The zero value says nothing.
type Grid struct {
	// Axes are those of the columns, which counts east, and of the rows, which counts south: it is minus the northing.
	Axes [2]Axis
	// Cells is set if each sample stands for the cell around it, so that the map ends half a step beyond them.
	Cells bool
	// Placed is set if the map's corner is known, and north is up. Otherwise only the steps hold.
	Placed bool
}

// HasSteps reports whether the grid says anything.
func (g Grid) HasSteps() bool { return g.Axes[0].Step > 0 }

// Err reports steps and coordinates that no map has.
func (g Grid) Err() error {
	for _, a := range g.Axes {
		if !(a.Step >= 1e-12 && a.Step <= 1e9) {
			return fmt.Errorf("the cell size is %v, not a usable positive length", a.Step)
		}
		if !(math.Abs(a.First) <= 1e12) {
			return fmt.Errorf("the corner is at %v, not a usable coordinate", a.First)
		}
	}
	return nil
}

// System is what matters here of a coordinate reference system. The zero value says nothing.
type System struct {
	// Unit is the metres in one unit of the coordinates or, if Degrees is set, the degrees. It is 0 if it is not known.
	Unit    float64
	Degrees bool
	// HeightUnit is the metres in one unit of height, or 0 if it is not known.
	HeightUnit float64
	// Depths is set if values count downward, as on a chart of the sea bed.
	Depths bool

	// radius is that of the globe's equator, or 0 for the Earth's.
	radius   float64
	cylinder cylinder
	// A projection is known by any of its UTM zone, its EPSG code and a list of its parameters.
	zone, code int
	parameters string
}

// LonLat is longitude and latitude on the Earth, with heights in metres.
var LonLat = System{Unit: 1, Degrees: true, HeightUnit: 1}

// Matches reports whether coordinates mean the same in two systems, as far as they say. Datums are not compared: those
// in use today are within a few metres of each other.
func (s System) Matches(other System) bool {
	switch {
	case s.Degrees != other.Degrees || math.Abs(s.Unit/other.Unit-1) > 1e-4 || s.cylinder.kind != other.cylinder.kind:
		return false
	case s.Degrees || s.cylinder.kind == webMercator:
		return true
	case s.zone != 0 && other.zone != 0:
		return s.zone == other.zone
	case s.code != 0 && other.code != 0:
		return s.code == other.code
	}
	return s.parameters == "" || other.parameters == "" || s.parameters == other.parameters
}

// String names the system for a message.
func (s System) String() string {
	switch {
	case s.Degrees:
		return "degrees"
	case s.zone > 0:
		return fmt.Sprintf("UTM zone %dN", s.zone)
	case s.zone < 0:
		return fmt.Sprintf("UTM zone %dS", -s.zone)
	case s.code != 0:
		return fmt.Sprint("EPSG:", s.code)
	case s.parameters != "":
		return fmt.Sprintf("a projection in %s with the parameters %.80s", UnitName(s.Unit), s.parameters)
	}
	return UnitName(s.Unit)
}

// withCode returns the system that an EPSG code stands for.
func withCode(code int) System {
	s := System{Unit: unitOfSystem(code), cylinder: cylinders[code], code: code}
	switch family, zone := code/100, code%100; {
	case family == 326 && zone <= 60, family == 269 && zone <= 23, family == 258 && zone >= 28 && zone <= 38: // WGS 84, NAD83, ETRS89
		s.zone = zone
	case family == 327 && zone <= 60:
		s.zone = -zone
	}
	return s
}

var zoneName = regexp.MustCompile(`(?i)UTM[ _]zone[ _](\d\d?)[ _]?([NS])`)

// zoneIn returns the UTM zone that a system's name holds, negative in the south, or 0.
func zoneIn(name string) int {
	match := zoneName.FindStringSubmatch(name)
	if match == nil {
		return 0
	}
	if strings.EqualFold(match[2], "S") {
		return -int(number(match[1]))
	}
	return int(number(match[1]))
}

// checked forgets any number that makes no sense, so that what is left is safe to work with.
func (s System) checked() System {
	within := func(x, low, high float64) float64 {
		if x >= low && x <= high {
			return x
		}
		return 0
	}
	s.Unit, s.HeightUnit, s.radius = within(s.Unit, 1e-6, 1e4), within(s.HeightUnit, 1e-6, 1e4), within(s.radius, 1e4, 1e9)
	c := &s.cylinder
	c.parallel, c.scale, c.falseNorthing = within(c.parallel, -89, 89), within(c.scale, 0.01, 100), within(c.falseNorthing, -1e9, 1e9)
	if math.Abs(s.radius/equatorRadius-1) < 0.01 {
		s.radius = 0
	}
	if s.Unit == 0 {
		return System{HeightUnit: s.HeightUnit, Depths: s.Depths}
	}
	return s
}

// Or returns s, with what it does not say taken from other.
func (s System) Or(other System) System {
	height, depths := cmp.Or(s.HeightUnit, other.HeightUnit), s.Depths || other.Depths
	if s.Unit == 0 {
		s = other
	}
	s.HeightUnit, s.Depths = height, depths
	return s
}

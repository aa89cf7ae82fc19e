package georef

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strings"

	"github.com/terrane/terrane/geom"
)

// GeoTIFF is the fields that place a TIFF. Any may be empty.
type GeoTIFF struct {
	PixelScale, Tiepoints, Transformation []float64
	// Keys is the key directory, whose entries may point into Doubles and Text.
	Keys, Doubles []float64
	Text          string
}

// The keys that are read.
const (
	keyModelType      = 1024
	keyRasterType     = 1025
	keyCitation       = 1026
	keyAngleUnit      = 2054
	keyAngleUnitSize  = 2055
	keySemiMajorAxis  = 2057
	keyProjected      = 3072
	keyProjectedName  = 3073
	keyMethod         = 3075
	keyLengthUnit     = 3076
	keyLengthUnitSize = 3077
	keyParallel       = 3078
	keyFalseNorthing  = 3083
	keyScale          = 3092
	keyLastParameter  = 3096
	keyVertical       = 4096
	keyVerticalName   = 4097
	keyVerticalUnit   = 4099
)

// userDefined is in place of a code where other keys spell the thing out.
const userDefined = 32767

// entry returns the tag that holds a key's value, or 0 if the entry does, and the value's length and place.
func (g *GeoTIFF) entry(key int) (tag, count, at int) {
	for i := 4; i+4 <= len(g.Keys); i += 4 {
		if e := g.Keys[i : i+4]; e[0] == float64(key) && min(e[1], e[2], e[3]) >= 0 && max(e[1], e[2], e[3]) <= math.MaxUint16 {
			return int(e[1]), int(e[2]), int(e[3])
		}
	}
	return 0, 0, 0
}

// code returns 0 for a key that is absent or user-defined.
func (g *GeoTIFF) code(key int) int {
	if tag, _, value := g.entry(key); tag == 0 && value != userDefined {
		return value
	}
	return 0
}

func (g *GeoTIFF) number(key int) float64 {
	if tag, _, at := g.entry(key); tag != 0 && at < len(g.Doubles) {
		return g.Doubles[at]
	}
	return 0
}

func (g *GeoTIFF) text(key int) string {
	_, count, at := g.entry(key)
	return g.Text[min(at, len(g.Text)):min(at+count, len(g.Text))]
}

// Transform reports false if the file has none.
func (g *GeoTIFF) Transform() (t Transform, found bool, err error) {
	const pixelIsPoint = 2
	switch m, scale, tie := g.Transformation, g.PixelScale, g.Tiepoints; {
	case len(scale) >= 2 && scale[0] != 0 && scale[1] != 0:
		// Programs that write a negative scale mean north to be up, whatever the specification says, and GDAL shows them so.
		t.Column, t.Row = geom.V(scale[0], 0, 0), geom.V(0, -math.Abs(scale[1]), 0)
		if len(tie) >= 6 {
			t.First = geom.V(tie[3], tie[4], 0).Sub(t.Column.Scale(tie[0])).Sub(t.Row.Scale(tie[1]))
		}
	case len(m) == 16:
		t.Column, t.Row, t.First = geom.V(m[0], m[4], 0), geom.V(m[1], m[5], 0), geom.V(m[3], m[7], 0)
	case len(m) > 0:
		return t, false, errors.New("its transformation is not 16 numbers")
	default:
		return t, false, nil
	}
	if t == (Transform{Column: geom.V(1, 0, 0), Row: geom.V(0, 1, 0)}) { // what programs write for a plain image
		return t, false, nil
	}
	if t.Cells = g.code(keyRasterType) != pixelIsPoint; t.Cells {
		t.First = t.First.Add(t.Column.Add(t.Row).Scale(0.5))
	}
	return t, true, nil
}

// HeightScale returns how a stored value becomes a height, in a file that has a vertical system. Other files hold
// anything in those fields.
func (g *GeoTIFF) HeightScale() (scale, offset float64) {
	if _, count, _ := g.entry(keyVertical); count == 0 || len(g.PixelScale) < 3 || g.PixelScale[2] == 0 || len(g.Tiepoints) < 6 {
		return 1, 0
	}
	return g.PixelScale[2], g.Tiepoints[5] - float64(g.Tiepoints[2]*g.PixelScale[2])
}

// System reads the keys and, for what they do not say, the well-known text that ESRI's programs put among them.
func (g *GeoTIFF) System() System {
	const projected, geographic = 1, 2
	_, wkt, _ := strings.Cut(g.Text, "ESRI PE String = ")
	wkt, _, _ = strings.Cut(wkt, "|")
	described := parseWKT(wkt).checked()
	var s System
	switch model, code := g.code(keyModelType), g.code(keyProjected); {
	case model == geographic:
		s = System{Degrees: true, Unit: cmp.Or(angleUnits[g.code(keyAngleUnit)], degreesIn(g.number(keyAngleUnitSize)))}
	case code != 0:
		s = withCode(code)
		s.Unit = cmp.Or(g.lengthUnit(), s.Unit)
	case described.Unit != 0:
		s = described
	case model == projected || g.lengthUnit() != 0:
		s = g.projection()
	}
	s.radius = cmp.Or(g.number(keySemiMajorAxis), described.radius)
	s.zone = cmp.Or(s.zone, zoneIn(g.text(keyCitation)+g.text(keyProjectedName)))
	s.HeightUnit = cmp.Or(g.heightUnit(), described.HeightUnit)
	s.Depths = described.Depths || isAmong(g.code(keyVertical), depthSystems)
	return s.checked()
}

func (g *GeoTIFF) lengthUnit() float64 {
	return cmp.Or(lengthUnits[g.code(keyLengthUnit)], g.number(keyLengthUnitSize))
}

var inFeet = regexp.MustCompile(`(?i)(^|[^a-z])(ft|ftus|feet|foot)([^a-z]|$)`)

func (g *GeoTIFF) heightUnit() float64 {
	switch unit, code := lengthUnits[g.code(keyVerticalUnit)], g.code(keyVertical); {
	case unit != 0:
		return unit
	case code != 0:
		return unitOfSystem(code)
	case inFeet.MatchString(g.text(keyVerticalName)):
		return foot
	}
	return 0
}

// projection reads a system that has no code.
func (g *GeoTIFF) projection() System {
	s := System{Unit: cmp.Or(g.lengthUnit(), 1)}
	kinds := map[int]cylinderKind{7: mercator, 17: equidistant, 28: equalArea}
	s.cylinder = cylinder{kinds[g.code(keyMethod)], g.number(keyParallel), g.number(keyScale), g.number(keyFalseNorthing) * s.Unit}
	if webMercatorName.MatchString(g.text(keyCitation) + g.text(keyProjectedName)) {
		s.cylinder.kind = webMercator
	}
	var values []float64
	for key := keyParallel; key <= keyLastParameter; key++ {
		values = append(values, g.number(key))
	}
	s.parameters = listed(values)
	return s
}

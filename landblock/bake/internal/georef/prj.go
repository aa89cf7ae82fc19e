package georef

import (
	"cmp"
	"math"
	"regexp"
	"strings"
)

var (
	arcInfoStart = regexp.MustCompile(`(?im)^\s*Projection\s+\w`)
	codeOnly     = regexp.MustCompile(`(?i)^\s*(?:EPSG|ESRI):(\d{4,6})(?:\+(\d{4,5}))?\s*$`)
)

// ParsePrj reads the text of a .prj file: well-known text, ArcInfo's keywords, a PROJ string or an EPSG code.
func ParsePrj(text string) System {
	text = strings.ReplaceAll(text, "\r", "\n")
	switch codes := codeOnly.FindStringSubmatch(text); {
	case codes != nil:
		return parseCodes(int(number(codes[1])), int(number(codes[2])))
	case arcInfoStart.MatchString(text):
		return parseArcInfo(text).checked()
	case strings.Contains(text, "+proj=") && !strings.Contains(text, "["):
		return parseProj(text).checked()
	}
	return parseWKT(text).checked()
}

func parseCodes(horizontal, vertical int) System {
	s := withCode(horizontal)
	// Most geographic systems are numbered from 4000 to 4999, but so are some projected ones. These are the ones in wide use.
	if horizontal >= 4120 && horizontal <= 4326 && horizontal != 4217 || horizontal == 4979 || horizontal == 6318 || horizontal == 7844 {
		s = System{Unit: 1, Degrees: true}
	}
	if vertical != 0 {
		s.HeightUnit, s.Depths = unitOfSystem(vertical), isAmong(vertical, depthSystems)
	}
	return s
}

// parseArcInfo reads lines of a keyword and its value. After "Parameters" come lines of numbers, each with a comment.
func parseArcInfo(text string) System {
	keys := map[string]string{}
	var parameters []float64
	for line := range strings.Lines(strings.ToLower(text)) {
		line, _, _ = strings.Cut(line, "/*")
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case words[0][0] >= 'a':
			keys[words[0]] = strings.Join(words[1:], " ")
		case len(words) == 3: // degrees, minutes and seconds
			angle := math.Abs(number(words[0])) + float64(number(words[1])/60) + float64(number(words[2])/3600)
			parameters = append(parameters, math.Copysign(angle, number(words[0])))
		default:
			parameters = append(parameters, number(words[0]))
		}
	}
	s := System{HeightUnit: arcInfoUnit(keys["zunits"])}
	if s.Degrees = keys["projection"] == "geographic"; s.Degrees {
		s.Unit = cmp.Or(map[string]float64{"dm": 1.0 / 60, "ds": 1.0 / 3600, "radians": 1 / radiansPerDegree}[keys["units"]], 1)
		return s
	}
	s.Unit, s.cylinder.kind = cmp.Or(arcInfoUnit(keys["units"]), 1), cylinderNamed(keys["projection"])
	if s.cylinder.kind == mercator && len(parameters) == 4 { // the central meridian, the true parallel, and the false origin
		s.cylinder.parallel, s.cylinder.falseNorthing = parameters[1], parameters[3]
	}
	if zone := number(keys["zone"]); keys["projection"] == "utm" && math.Abs(zone) <= 60 {
		if s.zone = int(zone); zone > 0 && number(keys["yshift"]) == 1e7 {
			s.zone = -s.zone
		}
	}
	s.parameters = listed(append(parameters, number(cmp.Or(keys["fipszone"], keys["zone"]))))
	return s
}

// arcInfoUnit takes a name, in which a foot is the US survey's, or the number of units in a metre.
func arcInfoUnit(value string) float64 {
	if perMetre := number(value); perMetre > 0 {
		return 1 / perMetre
	}
	if value == "feet" {
		return surveyFoot
	}
	return UnitNamed(value)
}

// parseProj reads words such as +proj=merc.
func parseProj(text string) System {
	keys := map[string]string{}
	for word := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(strings.TrimPrefix(word, "+"), "=")
		keys[key] = cmp.Or(value, "yes")
	}
	s := System{Unit: 1, radius: number(cmp.Or(keys["a"], keys["R"])), HeightUnit: cmp.Or(number(keys["vto_meter"]), UnitNamed(keys["vunits"]))}
	if s.Degrees = strings.Contains(keys["proj"], "lat"); s.Degrees {
		return s
	}
	s.Unit = cmp.Or(number(keys["to_meter"]), UnitNamed(keys["units"]), 1)
	s.cylinder = cylinder{cylinderNamed(keys["proj"]), number(keys["lat_ts"]), number(cmp.Or(keys["k"], keys["k_0"])), number(keys["y_0"])}
	if s.cylinder.kind == mercator && keys["a"] == "6378137" && keys["b"] == keys["a"] {
		s.cylinder.kind = webMercator
	}
	if zone := number(keys["zone"]); math.Abs(zone) <= 60 {
		if s.zone = int(zone); keys["south"] != "" {
			s.zone = -s.zone
		}
	}
	return s
}

package heightmap

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// projection is what a .prj file beside a grid says of its units. The zero value says nothing.
type projection struct {
	degrees       bool
	metresPerUnit float64
}

var (
	geographic = regexp.MustCompile(`(?i)^\W*(GEOG|Projection\s+GEOGRAPHIC)`)
	// The last unit of a projected system is that of its axes.
	projected = regexp.MustCompile(`(?is)^\W*PROJ.*UNIT\s*\[\s*"[^"]*"\s*,\s*([0-9.]+)`)
)

// readProjection does without a .prj file that it cannot read: the spacing's note then says what was assumed.
func readProjection(gridPath string) projection {
	const maxBytes = 1 << 16
	for _, ext := range [...]string{".prj", ".PRJ"} {
		path := strings.TrimSuffix(gridPath, filepath.Ext(gridPath)) + ext
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		if geographic.Match(text) {
			return projection{degrees: true}
		}
		if match := projected.FindSubmatch(text); match != nil {
			if unit, err := strconv.ParseFloat(string(match[1]), 64); err == nil && unit <= 1000 {
				return projection{metresPerUnit: unit}
			}
		}
	}
	return projection{}
}

// gridSpacing finds the metres between the samples of an ESRI grid.
func gridSpacing(header map[string]float64, prj projection) (Spacing, error) {
	var step [2]float64
	for i, key := range [...]string{"dx", "dy"} {
		size, given := header[key]
		if !given {
			key = "cellsize"
			if size, given = header[key]; !given {
				return Spacing{Note: "the header has no cellsize: give --spacing"}, nil
			}
		}
		if step[i] = size; !(size >= 1e-12 && size <= MaxHeight) {
			return Spacing{}, fmt.Errorf("header: %s is %v, not a usable positive length", key, size)
		}
	}
	west, south := header["xll"], header["yll"]
	east, north := west+float64(step[0]*(header["ncols"]-1)), south+float64(step[1]*(header["nrows"]-1))
	latitude := float64((south + north) / 2)
	onGlobe := west >= -181 && east <= 361 && south >= -91 && north <= 91 && math.Abs(latitude) < 90
	largest := max(step[0], step[1])
	inMetres := Spacing{Column: step[0], Row: step[1]}
	switch {
	case prj.degrees && !onGlobe:
		return Spacing{Note: "the .prj file says degrees, but the corners are not longitude and latitude: give --spacing"}, nil
	case prj.degrees:
		return spacingInDegrees(step[0], step[1], latitude, "the .prj file says that the cell size is in degrees"), nil
	case prj.metresPerUnit == 1:
		return inMetres, nil
	case prj.metresPerUnit > 0:
		unit := prj.metresPerUnit
		return Spacing{Column: float64(step[0] * unit), Row: float64(step[1] * unit), Note: fmt.Sprintf(
			"the .prj file gives the cell size in units of %.6g m; if the heights are too, give --height-scale %.6g", unit, unit)}, nil
	// A grid at exactly 0, 0 is a local one far more often than a survey of the Gulf of Guinea.
	case onGlobe && (largest < 0.005 || largest < 0.1 && (west != 0 || south != 0)):
		return spacingInDegrees(step[0], step[1], latitude, fmt.Sprintf("assumed that the cell size of %.6g is in degrees", step[0])), nil
	}
	inMetres.Note = fmt.Sprintf("assumed that the cell size of %.6g is in metres; --spacing overrides this", step[0])
	return inMetres, nil
}

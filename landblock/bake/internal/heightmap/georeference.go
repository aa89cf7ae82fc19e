package heightmap

import (
	"fmt"
	"math"
)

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
		note := fmt.Sprintf("the .prj file gives the cell size in units of %.6g m", unit)
		if prj.metresPerHeight == 0 {
			note += fmt.Sprintf("; if the heights are too, give --height-scale %.6g", unit)
		}
		return Spacing{Column: float64(step[0] * unit), Row: float64(step[1] * unit), Note: note}, nil
	// A grid at exactly 0, 0 is a local one far more often than a survey of the Gulf of Guinea.
	case onGlobe && (largest < 0.005 || largest < 0.1 && (west != 0 || south != 0)):
		return spacingInDegrees(step[0], step[1], latitude, fmt.Sprintf("assumed that the cell size of %.6g is in degrees", step[0])), nil
	}
	inMetres.Note = fmt.Sprintf("assumed that the cell size of %.6g is in metres; --spacing overrides this", step[0])
	return inMetres, nil
}

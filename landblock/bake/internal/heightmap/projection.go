package heightmap

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// projection is what a .prj file beside a grid says of its units. The zero value says nothing.
type projection struct {
	degrees bool
	// metresPerUnit is for the cell size, and metresPerHeight for the samples.
	metresPerUnit, metresPerHeight float64
}

var (
	verticalSystem = regexp.MustCompile(`(?i)\bVERT(_?CS|CRS)\s*\[`)
	projected      = regexp.MustCompile(`(?i)\bPROJ(CS|CRS)\s*\[`)
	geographic     = regexp.MustCompile(`(?i)\bGEOG(CS|CRS)\s*\[|^\W*Projection\s+GEOGRAPHIC`)
	// The last unit of a system is that of its axes.
	lastUnit = regexp.MustCompile(`(?is)^.*UNIT\s*\[\s*"[^"]*"\s*,\s*([0-9.]+)`)
)

// readProjection does without a .prj file that it cannot read: the spacing's note then says what was assumed.
func readProjection(gridPath string) projection {
	const maxBytes = 1 << 16
	for _, ext := range [...]string{".prj", ".PRJ"} {
		path := strings.TrimSuffix(gridPath, filepath.Ext(gridPath)) + ext
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
			continue
		}
		if text, err := os.ReadFile(path); err == nil {
			return parseProjection(text)
		}
	}
	return projection{}
}

// parseProjection reads well-known text, in which a system for heights may follow the horizontal one.
func parseProjection(text []byte) (p projection) {
	if at := verticalSystem.FindIndex(text); at != nil {
		text, p.metresPerHeight = text[:at[0]], unitOf(text[at[0]:])
	}
	if projected.Match(text) {
		p.metresPerUnit = unitOf(text)
	} else {
		p.degrees = geographic.Match(text)
	}
	return p
}

// unitOf returns the metres in a system's unit, or 0.
func unitOf(system []byte) float64 {
	if match := lastUnit.FindSubmatch(system); match != nil {
		if unit, err := strconv.ParseFloat(string(match[1]), 64); err == nil && unit <= 1000 {
			return unit
		}
	}
	return 0
}

package heightmap

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	hgtVoid = -32768
	// Above 50 degrees, one-second tiles are also published with half the columns.
	hgtNarrowWidth, hgtNarrowHeight = 1801, 3601
)

// tileName matches the south-west corner in a name such as N44W072.
var tileName = regexp.MustCompile(`(?i)([NS])(\d\d)_?[EW]\d\d\d`)

// openHGT reads an SRTM tile: one degree square, as big-endian signed metres.
func openHGT(src source, _ Options) (*Map, error) {
	width, square := squareSide(src.size)
	height := width
	if src.size == 2*hgtNarrowWidth*hgtNarrowHeight {
		width, height = hgtNarrowWidth, hgtNarrowHeight
	} else if !square || width < 2 {
		return nil, fmt.Errorf("%d bytes is not a square of 16-bit samples, such as SRTM's 1201 or 3601 a side: "+
			"the file is truncated, or still zipped", src.size)
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	m := &Map{Width: int(width), Height: int(height)}
	if height != 1201 && height != 3601 {
		m.Notes = append(m.Notes, fmt.Sprintf("assumed a whole tile of %d samples a side, though SRTM's have 1201 or 3601", height))
	}
	m.Spacing = tileSpacing(filepath.Base(src.path), m.Width, m.Height)
	m.start = wordRows(src, m.Width, func(dst []float64, words []byte) {
		for i := range dst {
			v := int16(binary.BigEndian.Uint16(words[2*i:]))
			dst[i] = float64(v)
			if v == hgtVoid {
				dst[i] = math.NaN()
			}
		}
	})
	return m, nil
}

func tileSpacing(name string, width, height int) Spacing {
	if match := tileName.FindStringSubmatch(name); match != nil {
		south, err := strconv.Atoi(match[2])
		if strings.EqualFold(match[1], "S") {
			south = -south
		}
		if err == nil && south >= -90 && south < 90 {
			return spacingInDegrees(1/float64(width-1), 1/float64(height-1), float64(south)+0.5, "SRTM tile "+match[0])
		}
	}
	return Spacing{Note: "the name does not give the tile's latitude, as N44W072.hgt does, so its spacing is unknown: give --spacing"}
}

package heightmap

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

const (
	hgtVoid = -32768
	// Above 50 degrees, one-second tiles are also published with half the columns.
	hgtNarrowWidth, hgtNarrowHeight = 1801, 3601
)

// tileName matches the south-west corner in a name such as N44W072.
var tileName = regexp.MustCompile(`(?i)([NS])(\d\d)_?([EW])(\d\d\d)`)

// openHGT reads an SRTM tile: one degree square, as big-endian signed metres.
func openHGT(src source, opts Options) (*Map, error) {
	width, square := squareSide(src.size, 2)
	height := width
	if src.size == 2*hgtNarrowWidth*hgtNarrowHeight {
		width, height = hgtNarrowWidth, hgtNarrowHeight
	} else if !square || width < 2 {
		return nil, fmt.Errorf("%d bytes is not a square of 16-bit samples, such as SRTM's 1201 or 3601 a side: "+
			"the file is truncated, or is zipped and must be named .hgt.zip or .hgt.gz", src.size)
	}
	m, err := newMap(width, height)
	if err != nil {
		return nil, err
	}
	if height != 1201 && height != 3601 {
		m.note("assumed a whole tile of %d samples a side, though SRTM's have 1201 or 3601", height)
	}
	if opts.ByteOrder == "" {
		if err := checkHGTOrder(src); err != nil {
			return nil, err
		}
	}
	m.voids, m.suspect = []float64{hgtVoid}, "its bytes may be swapped (see --byte-order), or it may not be an SRTM tile"
	m.system, m.grid = georef.LonLat, tileGrid(src.base, m.Width, m.Height)
	m.Spacing.Note = "the name does not give the tile's latitude, as N44W072.hgt does, so its spacing is unknown: give --spacing"
	order := byteOrder(opts.ByteOrder, binary.BigEndian)
	m.start = packedRows(src, 2*m.Width, func(dst []float64, words []byte) {
		for i := range dst {
			dst[i] = float64(int16(order.Uint16(words[2*i:])))
		}
	})
	return m, nil
}

// tileGrid returns the zero value for a name that is not a tile's.
func tileGrid(name string, width, height int) georef.Grid {
	match := tileName.FindStringSubmatch(name)
	if match == nil {
		return georef.Grid{}
	}
	degrees := func(side, digits string) float64 {
		n, _ := strconv.Atoi(digits)
		if strings.ContainsAny(side, "SsWw") {
			n = -n
		}
		return float64(n)
	}
	south, west := degrees(match[1], match[2]), degrees(match[3], match[4])
	if south < -90 || south >= 90 || west < -180 || west >= 360 {
		return georef.Grid{}
	}
	return georef.Grid{Placed: true, Axes: [2]georef.Axis{
		{First: west, Step: 1 / float64(width-1), Count: width}, {First: -south - 1, Step: 1 / float64(height-1), Count: height},
	}}
}

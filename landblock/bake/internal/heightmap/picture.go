package heightmap

import (
	"fmt"
	"math"
)

// pixel holds the samples of an image as they are stored. In a grey one, only r counts.
type pixel struct {
	r, g, b float64
	clear   bool
}

// picture is an image of any format.
type picture struct {
	// colour is set if the channels can differ, eightBit if each is a byte, and transparency if a pixel can be clear.
	colour, eightBit, transparency bool
	// rows begins a pass. The function that it returns fills dst with the next row.
	rows func() (func(dst []pixel) error, error)
}

// readPicture makes the map's heights those of an image.
func (m *Map) readPicture(image picture, encoding Encoding) error {
	if encoding.packed() {
		if !image.colour || !image.eightBit {
			return fmt.Errorf("--encoding %s needs 8-bit colour, and this image is grey or has more bits: use --encoding grey", encoding)
		}
		m.Unitless, m.bare, m.system.HeightUnit = false, false, 1
		m.suspect = fmt.Sprintf("its colours may not be in --encoding %s, or may have been blended or lossily compressed", encoding)
	}
	transparent, err := m.countTransparent(image, encoding == "" && image.colour)
	if err != nil {
		return err
	}
	holes := transparent > 0 && transparent < int64(m.Width)*int64(m.Height)
	if holes {
		m.note("fully transparent pixels are taken for no data: %d", transparent)
	} else if transparent > 0 {
		m.note("every pixel is transparent, so transparency is ignored")
	}
	m.start = func() (rowReader, error) {
		next, err := image.rows()
		pixels := make([]pixel, m.Width)
		return func(_ int, dst []float64) error {
			if err := next(pixels); err != nil {
				return err
			}
			for i, p := range pixels {
				dst[i] = p.r
				if holes && p.clear {
					dst[i] = math.NaN()
				} else if encoding.packed() {
					dst[i] = encoding.height(float64(p.r*65536) + float64(p.g*256) + p.b)
				}
			}
			return nil
		}, err
	}
	return nil
}

// packed reports whether the three bytes of a colour are one number.
func (e Encoding) packed() bool { return e == TerrainRGB || e == Terrarium }

// steps returns the packed number of a height of 0, and how many make a metre.
func (e Encoding) steps() (zero, perMetre float64) {
	if e == TerrainRGB {
		return 100000, 10
	}
	return 32768 << 8, 256
}

func (e Encoding) height(packed float64) float64 {
	zero, perMetre := e.steps()
	return float64((packed - zero) / perMetre)
}

// checkEncoding refuses colours that are ground in the other encoding, and not in this one.
func (m *Map) checkEncoding(e Encoding) error {
	other := TerrainRGB
	if e == other {
		other = Terrarium
	}
	zero, perMetre := e.steps()
	s := m.summary
	if e.packed() && !isGround(s.Min, s.Max) && isGround(other.height(float64(s.Min*perMetre)+zero), other.height(float64(s.Max*perMetre)+zero)) {
		return fmt.Errorf("%s: as %s its heights run from %.7g to %.7g m, which no ground does: give --encoding %s", m.Name, e, s.Min, s.Max, other)
	}
	return nil
}

// countTransparent also makes sure, if it is asked to, that the other pixels are grey.
func (m *Map) countTransparent(image picture, mustBeGrey bool) (transparent int64, err error) {
	if !mustBeGrey && !image.transparency {
		return 0, nil
	}
	next, err := image.rows()
	if err != nil {
		return 0, err
	}
	pixels := make([]pixel, m.Width)
	// A colour under a transparent pixel matters only if transparency turns out to be ignored.
	var hidden error
	for row := range m.Height {
		if err := next(pixels); err != nil {
			return 0, err
		}
		for col, p := range pixels {
			if p.clear {
				transparent++
			}
			switch {
			case !mustBeGrey || p.r == p.g && p.g == p.b || math.IsNaN(p.r):
			case !p.clear:
				return 0, colourError(row, col, p)
			case hidden == nil:
				hidden = colourError(row, col, p)
			}
		}
	}
	if transparent == int64(m.Width)*int64(m.Height) {
		return transparent, hidden
	}
	return transparent, nil
}

func colourError(row, col int, p pixel) error {
	return fmt.Errorf("row %d, column %d: the colour (%g, %g, %g) is not grey, so say how it holds heights: "+
		"--encoding grey (the red channel), terrain-rgb or terrarium", row, col, p.r, p.g, p.b)
}

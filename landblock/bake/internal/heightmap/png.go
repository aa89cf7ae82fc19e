package heightmap

import (
	"fmt"
	"io"
	"math"

	"github.com/terrane/terrane/landblock/bake/internal/pngrows"
)

func openPNG(src source, opts Options) (*Map, error) {
	image, err := pngrows.Open(io.NewSectionReader(src, 0, src.size))
	if err != nil {
		return nil, err
	}
	if err := checkSize(int64(image.Width), int64(image.Height)); err != nil {
		return nil, err
	}
	m := &Map{Width: image.Width, Height: image.Height, Unitless: opts.Encoding == "" || opts.Encoding == Grey}
	m.Spacing.Note = "a PNG has no spacing of its own: give --spacing"
	if !m.Unitless && (!image.HasColour() || image.Bits() != 8) {
		return nil, fmt.Errorf("--encoding %s needs 8-bit colour, and this PNG is grey or 16-bit: use --encoding grey", opts.Encoding)
	}
	transparent, err := survey(image, opts.Encoding == "" && image.HasColour())
	if err != nil {
		return nil, err
	}
	holes := transparent > 0 && transparent < int64(m.Width)*int64(m.Height)
	if holes {
		m.Notes = append(m.Notes, fmt.Sprintf("fully transparent pixels are taken for no data: %d", transparent))
	} else if transparent > 0 {
		m.Notes = append(m.Notes, "every pixel is transparent, so transparency is ignored")
	}
	m.start = func() (rowReader, error) {
		rows, err := image.Rows()
		if err != nil {
			return nil, err
		}
		pixels := make([]pngrows.Pixel, m.Width)
		return func(_ int, dst []float64) error {
			if err := rows.Next(pixels); err != nil {
				return err
			}
			for i, p := range pixels {
				if dst[i] = opts.Encoding.height(p); holes && p.Clear {
					dst[i] = math.NaN()
				}
			}
			return nil
		}, nil
	}
	return m, nil
}

func (e Encoding) height(p pngrows.Pixel) float64 {
	packed := int32(p.R)<<16 | int32(p.G)<<8 | int32(p.B)
	switch e {
	case TerrainRGB:
		return float64(float64(packed-100000) / 10)
	case Terrarium:
		return float64(float64(packed-32768<<8) / 256)
	case Grey:
	}
	return float64(p.R)
}

// survey counts the transparent pixels and, if asked, makes sure that the others are grey.
func survey(image *pngrows.Image, mustBeGrey bool) (transparent int64, err error) {
	if !mustBeGrey && !image.HasTransparency() {
		return 0, nil
	}
	rows, err := image.Rows()
	if err != nil {
		return 0, err
	}
	pixels := make([]pngrows.Pixel, image.Width)
	// A colour under a transparent pixel matters only if transparency turns out to be ignored.
	var hidden error
	for row := range image.Height {
		if err := rows.Next(pixels); err != nil {
			return 0, err
		}
		for col, p := range pixels {
			if p.Clear {
				transparent++
			}
			switch {
			case !mustBeGrey || p.R == p.G && p.G == p.B:
			case !p.Clear:
				return 0, colourError(row, col, p)
			case hidden == nil:
				hidden = colourError(row, col, p)
			}
		}
	}
	if transparent == int64(image.Width)*int64(image.Height) {
		return transparent, hidden
	}
	return transparent, nil
}

func colourError(row, col int, p pngrows.Pixel) error {
	return fmt.Errorf("row %d, column %d: the colour (%d, %d, %d) is not grey, so say how it holds heights: "+
		"--encoding grey (the red channel), terrain-rgb or terrarium", row, col, p.R, p.G, p.B)
}

package heightmap

import (
	"cmp"
	"errors"

	"github.com/terrane/terrane/landblock/bake/internal/pngrows"
)

func openPNG(src source, opts Options) (*Map, error) {
	image, err := pngrows.Open(src.whole())
	if err != nil {
		return nil, err
	}
	m, err := newMap(int64(image.Width), int64(image.Height))
	if err != nil {
		return nil, err
	}
	m.Unitless, m.bare, m.Spacing.Note = true, true, "a PNG has no spacing of its own: give --spacing"
	flips, err := m.readWorldFile(src, ".pgw", ".pngw")
	if err = cmp.Or(err, m.readPrj(src)); err != nil {
		return nil, err
	}
	if flips.Rows || flips.Columns {
		return nil, errors.New("its world file has the south or the east first, and a PNG cannot be read backward: convert it with gdalwarp")
	}
	return m, m.readPicture(picture{image.HasColour(), image.Bits() == 8, image.HasTransparency(), func() (func([]pixel) error, error) {
		rows, err := image.Rows()
		stored := make([]pngrows.Pixel, m.Width)
		return func(dst []pixel) error {
			err := rows.Next(stored)
			for i, p := range stored {
				dst[i] = pixel{float64(p.R), float64(p.G), float64(p.B), p.Clear}
			}
			return err
		}, err
	}}, opts.Encoding)
}

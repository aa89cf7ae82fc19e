package heightmap

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
)

func colourRow(t testing.TB, pixels ...byte) []byte {
	return encodePNG(t, &image.NRGBA{Pix: pixels, Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels)/4, 1)})
}

func TestPNGEncodings(t *testing.T) {
	paletted := image.NewPaletted(image.Rect(0, 0, 2, 1), color.Palette{color.Gray{200}, color.Gray{7}})
	paletted.Pix[1] = 1
	for name, c := range map[string]struct {
		file     []byte
		encoding Encoding
		want     []float64
	}{
		"8-bit grey":          {encodePNG(t, &image.Gray{Pix: []byte{0, 255}, Stride: 2, Rect: paletted.Rect}), "", []float64{0, 255}},
		"grey palette":        {encodePNG(t, paletted), "", []float64{200, 7}},
		"grey as colour":      {colourRow(t, 5, 5, 5, 255, 200, 200, 200, 3), "", []float64{5, 200}},
		"red channel":         {colourRow(t, 5, 6, 7, 255), Grey, []float64{5}},
		"Terrain-RGB":         {colourRow(t, 1, 134, 160, 255, 2, 25, 38, 255), TerrainRGB, []float64{0, 3751}},
		"Terrarium":           {colourRow(t, 128, 0, 0, 255, 127, 254, 128, 255), Terrarium, []float64{0, -1.5}},
		"transparent is hole": {colourRow(t, 9, 9, 9, 255, 255, 0, 255, 0), "", []float64{9, hole}},
		"unused alpha":        {colourRow(t, 9, 9, 9, 0, 4, 4, 4, 0), "", []float64{9, 4}},
	} {
		m, values := mustLoad(t, "a.png", c.file, Options{Encoding: c.encoding})
		assert.Equal(t, c.want, values, name)
		assert.Equal(t, c.encoding == "" || c.encoding == Grey, m.Unitless, name)
	}
}

func TestColourWithoutAnEncodingNamesTheChoices(t *testing.T) {
	for _, alpha := range []byte{255, 0} {
		_, err := open(t.Context(), memory("a.png", colourRow(t, 1, 1, 1, alpha, 1, 1, 2, alpha)), Options{})
		assert.ErrorContains(t, err, "row 0, column 1")
		assert.ErrorContains(t, err, "--encoding grey (the red channel), terrain-rgb or terrarium")
	}
	_, _, err := load("a.png", ramps(t, 2)["a.png"], Options{Encoding: TerrainRGB})
	assert.ErrorContains(t, err, "needs 8-bit colour")
}

func FuzzPNG(f *testing.F) {
	f.Add(ramps(f, 5)["a.png"], byte(0))
	f.Add(colourRow(f, 1, 2, 3, 4, 5, 6, 7, 0), byte(2))
	f.Fuzz(func(t *testing.T, data []byte, encoding byte) {
		checkAnyInput(t, "a.png", data, Options{Encoding: []Encoding{"", Grey, TerrainRGB, Terrarium}[encoding%4]})
	})
}

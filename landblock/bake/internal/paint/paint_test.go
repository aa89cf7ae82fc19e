package paint

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func open(t *testing.T, canvas image.Image, colours map[Colour]uint16) *Map {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, canvas))
	m, err := Open(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), colours)
	require.NoError(t, err)
	return m
}

func TestOnlyTheRowsThatAreAskedForAreHeld(t *testing.T) {
	canvas := image.NewGray(image.Rect(0, 0, 1, 200))
	for row := range canvas.Pix {
		canvas.Pix[row] = byte(row)
	}
	m := open(t, canvas, nil)
	for _, rows := range [][2]int{{0, 0}, {0, 3}, {3, 3}, {3, 9}, {150, 155}, {199, 199}} {
		require.NoError(t, m.Hold(rows[0], rows[1]))
		assert.LessOrEqual(t, len(m.held), 7)
		for row := rows[0]; row <= rows[1]; row++ {
			assert.Equal(t, uint16(row), m.At(0, row))
		}
	}
}

func TestAColourMeansTheSameAtAnyDepth(t *testing.T) {
	inks, area := color.Palette{color.Black, color.White, color.Gray{Y: 0x55}, color.Gray{Y: 0xaa}}, image.Rect(0, 0, 4, 1)
	for _, canvas := range []interface {
		image.Image
		Set(x, y int, c color.Color)
	}{image.NewGray(area), image.NewGray16(area), image.NewRGBA64(area), image.NewPaletted(area, inks)} {
		for x, ink := range inks {
			canvas.Set(x, 0, ink)
		}
		m := open(t, canvas, map[Colour]uint16{{}: 1, {255, 255, 255}: 2, {0x50, 0x50, 0x50}: 4, {0x5a, 0x5a, 0x5a}: 3})
		require.NoError(t, m.Hold(0, 0))
		assert.Equal(t, []uint16{1, 2, 3, 0}, m.held[0])
		assert.Equal(t, "#aaaaaa", m.Stray.String())
	}
}

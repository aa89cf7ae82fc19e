package georef

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/terrane/terrane/geom"
)

// Transform places the samples of an image in the order that they are stored. Each vector is an easting and a northing.
type Transform struct {
	// First is where the first sample lies. Column and Row are the steps to the next.
	First, Column, Row geom.Vec3
	// Cells is as in Grid.
	Cells bool
}

// Flips says how to reorder an image's samples so that it is not mirrored, and has north up if it is not turned.
type Flips struct{ Columns, Rows bool }

// Grid returns the grid of an image once it has been flipped.
func (t Transform) Grid(width, height int) (Grid, Flips, error) {
	column, row := t.Column.Len(), t.Row.Len()
	g := Grid{Axes: [2]Axis{{Step: column, Count: width}, {Step: row, Count: height}}, Cells: t.Cells}
	g.Placed = math.Abs(t.Column.Y)*float64(width) <= row/100 && math.Abs(t.Row.X)*float64(height) <= column/100
	flips := Flips{Rows: t.Column.Cross(t.Row).Z > 0}
	if g.Placed {
		flips = Flips{t.Column.X < 0, t.Row.Y > 0}
	}
	middle := t.First.Add(t.Column.Scale(float64(width-1) / 2)).Add(t.Row.Scale(float64(height-1) / 2))
	g.Axes[0].First, g.Axes[1].First = middle.X-g.Axes[0].Middle(), -middle.Y-g.Axes[1].Middle()
	if err := g.Err(); err != nil {
		return Grid{}, Flips{}, err
	}
	if math.Abs(t.Column.Dot(t.Row)) > column*row/100 {
		return Grid{}, Flips{}, errors.New("its rows are not square to its columns: resample it with gdalwarp")
	}
	return g, flips, nil
}

// ParseWorldFile reads the six numbers of a .tfw, .pgw or .wld file.
func ParseWorldFile(text string) (Transform, error) {
	v, err := sixNumbers(strings.Fields(text))
	return Transform{Column: geom.V(v[0], v[1], 0), Row: geom.V(v[2], v[3], 0), First: geom.V(v[4], v[5], 0), Cells: true}, err
}

// ParseGeoTransform reads GDAL's six numbers, which start from the corner of the first cell. It returns the zero value for
// those of a plain image.
func ParseGeoTransform(text string) (Transform, error) {
	v, err := sixNumbers(strings.Fields(strings.ReplaceAll(text, ",", " ")))
	if v == [...]float64{0, 1, 0, 0, 0, 1} {
		return Transform{}, err
	}
	t := Transform{Column: geom.V(v[1], v[4], 0), Row: geom.V(v[2], v[5], 0), Cells: true}
	t.First = geom.V(v[0], v[3], 0).AddScaled(t.Column.Add(t.Row), 0.5)
	return t, err
}

func sixNumbers(words []string) (v [6]float64, err error) {
	if len(words) < len(v) {
		return v, fmt.Errorf("it has %d words, not six numbers", len(words))
	}
	for i := range v {
		if v[i], err = strconv.ParseFloat(strings.Replace(words[i], ",", ".", 1), 64); err != nil {
			return v, fmt.Errorf("%.40q is not a number", words[i])
		}
	}
	return v, nil
}

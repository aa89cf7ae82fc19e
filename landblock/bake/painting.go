package bake

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/paint"
)

// painter stretches a material map over the terrain. A quad takes the pixel under its middle.
type painter struct {
	*paint.Map
	file *os.File
	grid landblock.Grid
	area geom.Box
}

func openPainter(path string, colours map[paint.Colour]uint16, grid landblock.Grid, area geom.Box) (*painter, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	p := &painter{grid: grid, area: area}
	if p.file, err = os.Open(path); err != nil {
		return nil, err
	}
	if p.Map, err = paint.Open(io.NewSectionReader(p.file, 0, info.Size()), colours); err != nil {
		return nil, errors.Join(p.named(err), p.file.Close())
	}
	return p, nil
}

func (p *painter) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", p.file.Name(), err)
}

// pixel returns the one that is nearest to a place, given along I and J. Rows run as a height map's do.
func (p *painter) pixel(a, b float64) (col, row int) {
	a0, b0, _ := p.grid.Split(p.area.Min)
	a1, b1, _ := p.grid.Split(p.area.Max)
	if p.grid.Up == landblock.ZUp {
		b0, b1 = b1, b0
	}
	index := func(share float64, count int) int {
		return int(max(0, min(math.Floor(share*float64(count)), float64(count-1))))
	}
	return index((a-a0)/(a1-a0), p.Width), index((b-b0)/(b1-b0), p.Height)
}

// advance reads the pixels of a row of landblocks.
func (p *painter) advance(j int32) error {
	_, from := p.pixel(0, float64(float64(j)*p.grid.Side()))
	_, to := p.pixel(0, float64(float64(j+1)*p.grid.Side()))
	return p.named(p.Hold(min(from, to), max(from, to)))
}

// paint gives materials to the n×n quads of a landblock in that row.
func (p *painter) paint(id landblock.ID, t *landblock.Terrain, n int) {
	a, b, _ := p.grid.Split(p.grid.Origin(id))
	middle := func(i int) float64 { return (float64(i) + 0.5) * p.grid.Side() / float64(n) }
	for i := range n * n {
		material := p.At(p.pixel(a+middle(i%n), b+middle(i/n)))
		if material == 0 || material == t.Material {
			continue
		}
		if t.Quads == nil {
			t.Quads = make([]landblock.Quad, n*n)
		}
		t.Quads[i].Material = material
	}
}

// finish reads the rest of the image, which checks it, and says what was assumed.
func (p *painter) finish() (notes []string, err error) {
	if err := p.Hold(p.Height-1, p.Height-1); err != nil {
		return nil, p.named(err)
	}
	if p.Strays > 0 {
		notes = append(notes, fmt.Sprintf("pixels whose colour is near that of no [[material]] take the terrain's own: %d, such as %v", p.Strays, p.Stray))
	}
	return prefixed(p.file.Name(), notes), nil
}

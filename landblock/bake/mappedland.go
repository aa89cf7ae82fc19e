package bake

import (
	"context"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
)

// mappedLand is a scene's height map, with its holes and its materials.
type mappedLand struct {
	*baker
	// painter is nil without a material map.
	painter *painter
	// holes are those of the present band.
	holes []terrain.Hole
}

func (l *mappedLand) bands() (first, last int32) { return l.sheet.Bands() }

func (l *mappedLand) advance(band int32) (first, last int32, err error) {
	j := terrain.Band(l.grid, band)
	if err = l.sheet.Advance(band); err == nil && l.painter != nil {
		err = l.painter.advance(j)
	}
	first, last = l.sheet.Columns()
	l.holes = l.holesIn(j)
	return first, last, l.terrainError(err)
}

func (l *mappedLand) tile(_ context.Context, id landblock.ID) (*landblock.Terrain, geom.Box, error) {
	t, bounds := l.sheet.Tile(id, l.holes)
	if t == nil {
		return nil, bounds, nil
	}
	given := l.scene.Terrain.Surface
	if t.Surface = l.palette.resolve(given); l.painter != nil {
		l.painter.paint(id, t, l.sheet.Quads)
		t.Frictions = place.UsedFrictions(l.palette.frictionsFor(given), len(t.Quads), func(i int) uint16 { return t.Quads[i].Material })
	}
	return t, bounds, nil
}

func (l *mappedLand) finish() error {
	if err := l.sheet.Drain(); err != nil || l.painter == nil {
		return l.terrainError(err)
	}
	notes, err := l.painter.finish()
	l.Notes = append(l.Notes, notes...)
	return l.terrainError(err)
}

func (b *baker) holesIn(j int32) []terrain.Hole {
	var holes []terrain.Hole
	low := float64(float64(j) * b.grid.Side())
	for i := range b.scene.Holes {
		if h := b.scene.Holes[i].inner(); h.Cuts(math.Inf(-1), low, math.Inf(1), low+b.grid.Side()) {
			holes = append(holes, h)
		}
	}
	return holes
}

func (b *baker) terrainError(err error) error {
	return b.scene.locate("terrain", 0, b.scene.Terrain.line, err)
}

package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/heightmap"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
)

// files returns the paths of the height maps.
func (t *Terrain) files() []string {
	if t.File == "" && len(t.Files) > 0 {
		return t.Files
	}
	return append([]string{t.File}, t.Files...)
}

func (t *Terrain) checkFiles() (err error) {
	for _, file := range t.files() {
		err = cmp.Or(err, checkFile(file))
	}
	return err
}

// openTerrain lays the height maps on the grid, and returns what must be closed.
func (b *baker) openTerrain(ctx context.Context, t *Terrain) (io.Closer, error) {
	m, err := openHeights(ctx, t.files(), t.HeightReading)
	if err != nil {
		return nil, err
	}
	b.Notes = append(b.Notes, m.Notes...)
	at := terrain.Placement{Position: t.Position.Add(b.grid.Point(0, 0, t.Offset))}
	if at.Column, at.Row, err = b.spacing(t, m); err == nil {
		at.Scale, err = b.heightScale(t, m)
	}
	if err == nil {
		b.sheet, err = terrain.New(m, b.grid, at)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	if side := b.grid.Side(); !b.sheet.Exact {
		b.note("%s: its samples do not lie on a square grid that divides landblocks of %g m, so it was resampled to one of %.5g m; "+
			"a --spacing that divides --landblock-size keeps them exactly", m.Name, side, side/float64(b.sheet.Quads))
	}
	for i, h := range b.scene.Holes {
		area, hole := b.sheet.Area(), h.inner()
		a0, b0, _ := b.grid.Split(area.Min)
		if a1, b1, _ := b.grid.Split(area.Max); !hole.Cuts(a0, b0, a1, b1) {
			b.note("%s: it lies beyond the terrain, and cuts nothing", b.scene.where("hole", i, h.line))
		}
	}
	return m, nil
}

func (h *Hole) inner() terrain.Hole { return terrain.Hole{Min: h.Min, Max: h.Max, Radius: h.Radius} }

func (b *baker) spacing(t *Terrain, m *heightmap.Map) (column, row float64, err error) {
	switch {
	case t.Spacing > 0:
		return t.Spacing, t.Spacing, nil
	case m.Spacing.Column > 0 && m.Spacing.Row > 0:
		if m.Spacing.Note != "" {
			b.note("%s: %s", m.Name, m.Spacing.Note)
		}
		return m.Spacing.Column, m.Spacing.Row, nil
	case m.Unitless:
		b.note("%s: it does not say how far apart its samples are, so 1 m was assumed; --spacing sets that", m.Name)
		return 1, 1, nil
	}
	// Its heights are real metres, so a guess would give it the wrong slopes.
	return 0, 0, fmt.Errorf("%s: %s", m.Name, cmp.Or(m.Spacing.Note, "it does not say how far apart its samples are: give --spacing"))
}

// heightScale returns the metres in a value of 1. Heights that no ground has are an error, unless a scale was given.
func (b *baker) heightScale(t *Terrain, m *heightmap.Map) (float64, error) {
	if t.Scale != 0 {
		if m.Unit != 1 && math.Abs(t.Scale/m.Unit-1) > 1e-3 {
			b.note("%s: %s, and --height-scale %g takes the place of the %.7g that converts them", m.Name, m.UnitNote, t.Scale, m.Unit)
		}
		if err := m.CheckHeights(t.Scale, t.Offset); err != nil {
			b.note("%v", err)
		}
		return t.Scale, nil
	}
	scale := m.Unit
	switch {
	case m.Unitless && m.Unit == 1:
		b.note("%s: its values have no unit, and were taken as metres; --height-scale sets the metres in one", m.Name)
	case m.Unit == 1:
	case t.Spacing > 0:
		scale = 1
		b.note("%s: %s, but --spacing sets the file's units aside: give --height-scale %.7g too, for true heights", m.Name, m.UnitNote, m.Unit)
	default:
		b.note("%s: %s, and were converted to metres of height; --height-scale overrides this", m.Name, m.UnitNote)
	}
	if err := m.CheckHeights(scale, t.Offset); err != nil {
		return 0, fmt.Errorf("%w; --height-scale %.7g takes them as they are", err, m.Unit)
	}
	return scale, nil
}

// standing is an instance or a marker whose height counts from the terrain.
type standing struct {
	position    geom.Vec3
	height      *float64
	table       string
	index, line int
}

// findGround makes a pass over the height map for what stands on it.
func (b *baker) findGround(ctx context.Context) error {
	instances, markers := b.scene.Instances, b.scene.Markers
	b.groundHeights = make([]float64, len(instances)+len(markers))
	var all []standing
	for i := range instances {
		if in := &instances[i]; in.OnGround {
			all = append(all, standing{in.Position, &b.groundHeights[i], "instance", i, in.line})
		}
	}
	for i := range markers {
		if m := &markers[i]; m.OnGround {
			all = append(all, standing{m.Position, &b.groundHeights[len(instances)+i], m.table(), i, m.line})
		}
	}
	if len(all) == 0 {
		return nil
	}
	band := func(s standing) int32 { return b.sheet.BandAt(s.position) }
	slices.SortStableFunc(all, func(x, y standing) int { return cmp.Compare(band(x), band(y)) })
	for n, s := range all {
		if n == 0 || band(s) != band(all[n-1]) {
			if err := cmp.Or(ctx.Err(), b.terrainError(b.sheet.Advance(band(s)))); err != nil {
				return err
			}
		}
		if *s.height = b.sheet.Height(s.position); math.IsNaN(*s.height) {
			x, z, _ := b.grid.Split(s.position)
			return b.scene.locate(s.table, s.index, s.line, fmt.Errorf("it is on the ground, but there is no terrain at (%g, %g)", x, z))
		}
		b.progress("finding the ground", n+1, len(all))
	}
	b.sheet.Rewind()
	return nil
}

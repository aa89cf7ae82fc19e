package landblock

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// noData is the one NaN that records hold, since the bits of a computed NaN differ between CPUs.
const noData = 0x7fc00000

func (d *draft) addTerrain(t *Terrain) error {
	if t == nil {
		return nil
	}
	n := int(math.Sqrt(float64(len(t.Heights)))) - 1
	if n < 1 || n > MaxTerrainQuads || (n+1)*(n+1) != len(t.Heights) {
		return fmt.Errorf("%d heights are not a square of 2 to %d a side", len(t.Heights), MaxTerrainQuads+1)
	}
	if len(t.Quads) != 0 && len(t.Quads) != n*n {
		return fmt.Errorf("%d×%d heights need %d quads, not %d", n+1, n+1, n*n, len(t.Quads))
	}
	surface, err := t.Resolved()
	if err != nil {
		return err
	}
	g, size := &d.record.terrain, d.record.space.Size
	*g = Heightfield{heights: slices.Clone(t.Heights), n: n, step: size / float64(n), perStep: float64(n) / size, surface: surface}
	for i, q := range t.Quads {
		if q.Material = cmp.Or(q.Material, t.Material); q != (Quad{Material: t.Material}) {
			*special(g, i) = Quad(q)
		}
	}
	if err := g.setFrictions(t.Frictions); err != nil {
		return err
	}
	for i, h := range g.heights {
		if math.Abs(float64(h)) <= MaxHeight {
			continue
		}
		col, row := i%(n+1), i/(n+1)
		if !math.IsNaN(float64(h)) {
			return fmt.Errorf("the height at column %d, row %d is %g", col, row, h)
		}
		g.heights[i] = math.Float32frombits(noData)
		for r := max(0, row-1); r <= min(n-1, row); r++ {
			for c := max(0, col-1); c <= min(n-1, col); c++ {
				special(g, r*n+c).Hole = true
			}
		}
	}
	if d.record.space.ZUp {
		transpose(g.heights, n+1)
		transpose(g.quads, n)
	}
	g.plain = g.quads == nil
	g.index()
	d.record.terrainHash = d.hashGround(g)
	return nil
}

// setFrictions keeps only those that make a difference, so that a friction which a landblock does not use is no part of
// its hash.
func (g *Heightfield) setFrictions(frictions []shape.Friction) error {
	if len(frictions) == 0 {
		return nil
	}
	sorted, err := shape.SortFrictions(frictions)
	if err != nil {
		return err
	}
	if shape.FrictionOf(sorted, g.surface.Material, g.surface.Friction) != g.surface.Friction {
		special(g, 0) // plain terrain does not look at its frictions
	}
	var used [(math.MaxUint16 + 1) / 64]uint64
	for _, q := range g.quads {
		used[q.Material/64] |= 1 << (q.Material % 64)
	}
	for _, f := range sorted {
		if used[f.Material/64]>>(f.Material%64)&1 != 0 && f.Coefficient != g.surface.Friction {
			g.frictions = append(g.frictions, f)
		}
	}
	return nil
}

// special returns a quad to change, making room for all of them the first time.
func special(g *Heightfield, i int) *Quad {
	if g.quads == nil {
		g.quads = slices.Repeat([]Quad{{Material: g.surface.Material}}, g.n*g.n)
	}
	return &g.quads[i]
}

func transpose[T any](square []T, side int) {
	for i := range square {
		if j := i%side*side + i/side; i < j {
			square[i], square[j] = square[j], square[i]
		}
	}
}

func (d *draft) hashGround(g *Heightfield) uint64 {
	le, bytes := binary.LittleEndian, slices.Grow(d.bytes[:0], 4*len(g.heights))[:4*len(g.heights)]
	for i, h := range g.heights {
		if h == 0 {
			h = 0 // not -0
		}
		le.PutUint32(bytes[4*i:4*i+4], math.Float32bits(h))
	}
	for _, q := range g.quads {
		var flags byte
		if q.Hole {
			flags = 1
		}
		if q.Flip {
			flags |= 2
		}
		bytes = append(le.AppendUint16(bytes, q.Material), flags)
	}
	for _, f := range g.frictions {
		bytes = le.AppendUint32(le.AppendUint16(bytes, f.Material), floatBits(f.Coefficient))
	}
	d.bytes = bytes
	return rng.Hash(xxh3.Hash(bytes), g.surface.Tag, uint64(g.surface.Layers)<<32|uint64(floatBits(g.surface.Friction)), uint64(g.surface.Material))
}

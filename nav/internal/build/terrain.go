package build

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/tile"
)

// gentleSlope is the gradient up to which the capsule is taken to rest on the plane of the triangle that it is over. That errs
// by a few centimetres at a crease, which matters only beside a step.
const gentleSlope = 0.33

// patch is the quads of one landblock's terrain that are in the scene.
type patch struct {
	home  landblock.Square
	field *landblock.Heightfield
	// offset is the landblock's origin.
	offset geom.Vec3
	quads  cellRect
}

// quadsIn returns the quads that are under a box.
func (p *patch) quadsIn(box geom.Box) cellRect {
	index := func(x float64) int { return int(max(0, min(float64(p.field.Side()-1), x/p.field.Step()))) }
	box = box.Shift(p.offset.Neg())
	return cellRect{index(box.Min.X), index(box.Min.Z), index(box.Max.X) + 1, index(box.Max.Z) + 1}
}

// terrainMasks is what markTerrain finds for each block.
type terrainMasks struct {
	// rim is the blocks where the terrain ends, or has a hole.
	rim blockSet
	// areas has one more than the area of each block that has terrain.
	areas [blocks][blocks]uint16
}

func (s *scene) surveyTerrain() (h uint64) {
	space := s.Agent.Grid.Space
	s.patches = s.patches[:0]
	for home := range space.Under(s.box.Shift(s.origin)).All {
		record := s.World.Record(home)
		if record == nil || record.Heightfield().Side() == 0 || record.Heightfield().Surface().Layers&s.Agent.Mask == 0 {
			continue
		}
		p := patch{home: home, field: record.Heightfield(), offset: space.Origin(home).Sub(s.origin)}
		p.quads = p.quadsIn(s.box)
		s.patches, h = append(s.patches, p), rng.Hash(h, tile.HashOf(p.offset), uint64(p.field.Side()), p.hash())
	}
	return h
}

func (p *patch) hash() (h uint64) {
	for row := p.quads.z0; row <= p.quads.z1; row++ {
		for col := p.quads.x0; col <= p.quads.x1; col++ {
			word := uint64(math.Float32bits(p.sample(col, row)))
			if q := p.field.Quad(min(col, p.quads.x1-1), min(row, p.quads.z1-1)); q.Hole {
				word |= 1 << 32
			} else if word |= uint64(q.Material) << 34; q.Flip {
				word |= 1 << 33
			}
			h = rng.Hash(h ^ word)
		}
	}
	return h
}

// sample returns a height, or 0 where there is no data.
func (p *patch) sample(col, row int) float32 {
	if y := p.field.Sample(col, row); y == y { //nolint:staticcheck // NaN differs from itself
		return y
	}
	return 0
}

// quad is one of a patch.
type quad struct {
	landblock.Quad
	// cells is those whose centres are over it.
	cells     cellRect
	triangles [2][3]geom.Vec3
	// slopes has the gradient of each triangle, in X and Z.
	slopes [2]geom.Vec3
}

// eachQuad yields the quads of the scene that are near some blocks, or all of them if that is nil. A hole has no triangles.
func (b *Builder) eachQuad(near *blockSet, yield func(*quad)) {
	var q quad
	for i := range b.patches {
		p := &b.patches[i]
		step, perStep := p.field.Step(), 1/p.field.Step()
		for row := p.quads.z0; row < p.quads.z1; row++ {
			q.cells.z0, q.cells.z1 = b.firstCell(p.offset.Z+float64(float64(row)*step)), b.firstCell(p.offset.Z+float64(float64(row+1)*step))
			q.cells.x1 = b.firstCell(p.offset.X + float64(float64(p.quads.x0)*step))
			for col := p.quads.x0; col < p.quads.x1; col++ {
				q.cells.x0, q.cells.x1 = q.cells.x1, b.firstCell(p.offset.X+float64(float64(col+1)*step))
				if near != nil && !near.meets(cellRect{q.cells.x0 - 1, q.cells.z0 - 1, q.cells.x1 + 1, q.cells.z1 + 1}.within(b.bounds)) {
					continue
				}
				if q.Quad = p.field.Quad(col, row); !q.Hole {
					p.field.SetTriangles(&q.triangles, col, row, p.offset)
					q.setSlopes(perStep)
				}
				yield(&q)
			}
		}
	}
}

func (c cellRect) within(d cellRect) cellRect {
	return cellRect{max(c.x0, d.x0), max(c.z0, d.z0), min(c.x1, d.x1), min(c.z1, d.z1)}
}

func (q *quad) setSlopes(perStep float64) {
	// The corners are a and b along the low edge, and c and d along the high one.
	a, b, c, d := q.triangles[0][0].Y, q.triangles[0][2].Y, q.triangles[1][1].Y, q.triangles[1][2].Y
	left, right := float64((c-a)*perStep), float64((d-b)*perStep)
	if q.Flip {
		left, right = right, left
	}
	q.slopes[0].X, q.slopes[0].Z, q.slopes[1].X, q.slopes[1].Z = float64((b-a)*perStep), right, float64((d-c)*perStep), left
}

func (q *quad) bounds() geom.Box {
	t := &q.triangles
	return geom.Box{Min: t[0][0].Min(t[0][2]).Min(t[1][1]).Min(t[1][2]), Max: t[0][0].Max(t[0][2]).Max(t[1][1]).Max(t[1][2])}
}

// markTerrain finds the blocks that are open, and makes busy those that are steep, wet, mixed, or where the terrain ends.
func (b *Builder) markTerrain() {
	b.terrain = terrainMasks{}
	bare, steepSq := b.blocksWithoutTerrain(), float64(b.Build.MaxGradient()*b.Build.MaxGradient())
	b.eachQuad(nil, func(q *quad) {
		if q.Hole {
			bare.include(q.cells)
			return
		}
		b.open.include(q.cells)
		if max(q.slopes[0].LenSq(), q.slopes[1].LenSq()) > steepSq || b.water.any() && b.water.touches(q.bounds()) {
			b.markAround(q.bounds())
		}
		if len(b.Materials) > 0 {
			b.markArea(q.cells, b.areas.ofMaterial(q.Material))
		}
	})
	nearBare, nearTerrain := bare.grown(), b.open.grown()
	for z := range b.terrain.rim {
		b.terrain.rim[z] = nearBare[z] & nearTerrain[z]
	}
	for z, row := range b.terrain.rim.grown() {
		b.busy[z] |= row
	}
}

func (b *Builder) blocksWithoutTerrain() (bare blockSet) {
	space, next := b.Grid.Space, 0
	for home := range space.Under(b.box.Shift(b.origin)).All {
		if next < len(b.patches) && b.patches[next].home == home {
			next++
			continue
		}
		low := space.Origin(home).Sub(b.origin)
		bare.include(b.cellsIn(geom.Box{Min: low, Max: low.Add(geom.V(space.Size, 0, space.Size))}))
	}
	return bare
}

// markArea notes the area of some cells' blocks, and makes busy those that have several.
func (b *Builder) markArea(c cellRect, area uint16) {
	for z := c.z0 / tile.Block; z*tile.Block < c.z1 && c.x0 < c.x1; z++ {
		for x := c.x0 / tile.Block; x*tile.Block < c.x1; x++ {
			if was := &b.terrain.areas[z][x]; *was == 0 {
				*was = area + 1
			} else if *was != area+1 {
				b.busy[z] |= 1 << x
			}
		}
	}
}

// addTerrain adds the spans of the terrain in the busy blocks.
func (b *Builder) addTerrain() {
	near, gentleSq := b.busy.grown(), min(gentleSlope, b.Build.MaxGradient())
	gentleSq *= gentleSq
	nearRim := b.terrain.rim.grown()
	b.eachQuad(&near, func(q *quad) {
		if q.Hole {
			return
		}
		of := surface{area: b.areas.ofMaterial(q.Material), terrain: true}
		for half := range q.triangles {
			if q.slopes[half].LenSq() > gentleSq {
				b.addSheet(&q.triangles[half], 0, of, &b.busy)
				continue
			}
			b.addPlane(q, half, of)
			if nearRim.meets(q.cells) {
				b.addSheet(&q.triangles[half], 0, of, &b.terrain.rim)
			}
		}
	})
}

// addPlane adds a gentle triangle to the cells that are over it.
func (b *Builder) addPlane(q *quad, half int, of surface) {
	slope, corner := q.slopes[half], q.triangles[half][0]
	secant := math.Sqrt(1 + slope.LenSq())
	lift, up := float64(b.reach*secant), 1/secant
	over := top{leanX: float32(-slope.X * up), leanZ: float32(-slope.Z * up), surface: of}
	low, high := q.triangles[0][0], q.triangles[1][2]
	for z := q.cells.z0; z < q.cells.z1; z++ {
		// The diagonal cuts the row. The first triangle is beyond it, unless the quad is flipped.
		pz := b.centre(z)
		diagonal := low.X + (pz - low.Z)
		if q.Flip {
			diagonal = high.X - (pz - low.Z)
		}
		cut := max(q.cells.x0, min(q.cells.x1, b.firstCell(diagonal)))
		x0, x1 := q.cells.x0, cut
		if (half == 0) != q.Flip {
			x0, x1 = cut, q.cells.x1
		}
		for x := x0; x < x1; x++ {
			if b.busy.has(x, z) {
				y := corner.Y + float64(slope.X*(b.centre(x)-corner.X)) + float64(slope.Z*(pz-corner.Z))
				over.high, over.contact = y+lift-b.reach, y+lift-float64(b.reach*up)
				b.add(column(x, z), b.beneath(y-lift), &over)
			}
		}
	}
}

// copyTerrain gives a tile the quads that are under it, if any of its rectangles is on them.
func (b *Builder) copyTerrain(t *tile.Tile) {
	p := b.homePatch()
	if p == nil {
		return
	}
	inside := float64(b.Grid.Cell / 1024)
	quads := p.quadsIn(geom.Box{Min: geom.V(inside, 0, inside), Max: geom.V(b.Grid.Side()-inside, 0, b.Grid.Side()-inside)})
	g, step := &t.Terrain, p.field.Step()
	g.X, g.Z = (p.offset.X+float64(float64(quads.x0)*step))/b.Grid.Cell, (p.offset.Z+float64(float64(quads.z0)*step))/b.Grid.Cell
	g.Step, g.Cols, g.Rows = step/b.Grid.Cell, quads.x1-quads.x0, quads.z1-quads.z0
	g.Heights = make([]float32, 0, (g.Cols+1)*(g.Rows+1))
	for row := quads.z0; row <= quads.z1; row++ {
		for col := quads.x0; col <= quads.x1; col++ {
			if g.Heights = append(g.Heights, p.sample(col, row)); col < quads.x1 && row < quads.z1 && p.field.Quad(col, row).Flip {
				if g.Flips == nil {
					g.Flips = make([]bool, g.Cols*g.Rows)
				}
				g.Flips[(row-quads.z0)*g.Cols+col-quads.x0] = true
			}
		}
	}
}

// homePatch returns the terrain of the tile's own landblock, or nil.
func (b *Builder) homePatch() *patch {
	home, _, _ := b.Grid.Split(b.ID)
	for i := range b.patches {
		if b.patches[i].home == home {
			return &b.patches[i]
		}
	}
	return nil
}

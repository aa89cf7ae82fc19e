package scene

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// TerrainAt finds the resident terrain over or under a point. The hit's Distance is the point's height above it.
func (s *Scene) TerrainAt(p geom.Vec3) (Hit, bool) {
	id := s.Space.At(p)
	if hit, ok := s.terrainIn(id, p); ok || s.bordersNear(p.Sub(s.Space.Origin(id))) == 0 {
		return hit, ok
	}
	for id := range s.Space.Under(geom.Box{Min: p, Max: p}.Grow(shape.Slack)).All {
		if hit, ok := s.terrainIn(id, p); ok {
			return hit, true
		}
	}
	return Hit{}, false
}

func (s *Scene) terrainIn(id block.ID, p geom.Vec3) (Hit, bool) {
	b := s.Block(id)
	if b == nil {
		return Hit{}, false
	}
	local := p.Sub(s.Space.Origin(id))
	found, ok := b.Ground.Height(local.X, local.Z)
	if !ok {
		return Hit{}, false
	}
	hit := s.groundHit(b, &found)
	hit.Distance, hit.Point = p.Y-found.Distance, geom.V(p.X, found.Distance, p.Z)
	return hit, true
}

// CellAt returns the resident indoor cell that holds a point, and its block; or nils. Of several, it is the one
// with the least landblock and key.
func (s *Scene) CellAt(p geom.Vec3) (home *block.Block, cell *block.Cell) {
	id := s.Space.At(p)
	if c := s.column(id); c != nil {
		c.Blocks(block.Rect{Min: id, Max: id}, func(b *block.Block) {
			if b.CellTree != nil && (home == nil || b.ID.Less(home.ID)) {
				if i := b.CellAt(p.Sub(s.Space.Origin(b.ID))); i >= 0 {
					home, cell = b, &b.Cells[i]
				}
			}
		})
	}
	return home, cell
}

// NameCell returns the game's name for the cell at a point, as far as resident content tells.
func (s *Scene) NameCell(p geom.Vec3) shadow.Cell {
	if home, cell := s.CellAt(p); cell != nil {
		return shadow.Cell{Landblock: s.ID(home.ID), Key: landblock.Key(cell.Volume.Key)}
	}
	id := s.Space.At(p)
	local := p.Sub(s.Space.Origin(id))
	return s.OutdoorCell(id, s.Space.Cell(local.X), s.Space.Cell(local.Z))
}

// OutdoorCell returns the game's name for an outdoor cell.
func (s *Scene) OutdoorCell(id block.ID, x, z uint) shadow.Cell {
	column, row := s.Space.OutID(block.ID{X: int32(x), Z: int32(z)})
	return shadow.Cell{Landblock: s.ID(id), Column: uint8(column), Row: uint8(row)}
}

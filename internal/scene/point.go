package scene

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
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

func (s *Scene) terrainIn(id landblock.Square, p geom.Vec3) (Hit, bool) {
	b := s.Record(id)
	if b == nil {
		return Hit{}, false
	}
	local := p.Sub(s.Space.Origin(id))
	found, ok := b.Heightfield().Height(local.X, local.Z)
	if !ok {
		return Hit{}, false
	}
	hit := s.groundHit(b, &found)
	hit.Distance, hit.Point = p.Y-found.Distance, geom.V(p.X, found.Distance, p.Z)
	return hit, true
}

// CellAt returns the resident indoor cell that holds a point, and its block; or nils. Of several, it is the one
// with the least landblock and key.
func (s *Scene) CellAt(p geom.Vec3) (home *landblock.Record, cell *landblock.Room) {
	id := s.Space.At(p)
	if c := s.column(id); c != nil {
		c.Records(landblock.Rect{Min: id, Max: id}, func(b *landblock.Record) {
			if b.RoomTree() != nil && (home == nil || b.Square().Less(home.Square())) {
				if i := b.RoomAt(p.Sub(s.Space.Origin(b.Square()))); i >= 0 {
					home, cell = b, &b.Rooms()[i]
				}
			}
		})
	}
	return home, cell
}

// NameCell returns the game's name for the cell at a point, as far as resident content tells.
func (s *Scene) NameCell(p geom.Vec3) shadow.Cell {
	if home, cell := s.CellAt(p); cell != nil {
		return shadow.Cell{Landblock: s.Space.OutID(home.Square()), Key: landblock.Key(cell.Volume.Key)}
	}
	id := s.Space.At(p)
	local := p.Sub(s.Space.Origin(id))
	return s.OutdoorCell(id, s.Space.Cell(local.X), s.Space.Cell(local.Z))
}

// OutdoorCell returns the game's name for an outdoor cell.
func (s *Scene) OutdoorCell(id landblock.Square, x, z uint) shadow.Cell {
	at := s.Space.OutID(landblock.Square{X: int32(x), Z: int32(z)})
	return shadow.Cell{Landblock: s.Space.OutID(id), Column: uint8(at.I), Row: uint8(at.J)}
}

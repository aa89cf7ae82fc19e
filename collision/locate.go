package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// TerrainAt finds the resident terrain over or under a point. The hit's Distance is the point's height above it.
func (s *Residency) TerrainAt(p geom.Vec3) (SearchHit, bool) {
	id := s.space.At(p)
	if hit, ok := s.terrainIn(id, p); ok || s.bordersNear(p.Sub(s.space.Origin(id))) == 0 {
		return hit, ok
	}
	for id := range s.space.Under(geom.Box{Min: p, Max: p}.Grow(shape.Slack)).All {
		if hit, ok := s.terrainIn(id, p); ok {
			return hit, true
		}
	}
	return SearchHit{}, false
}

func (s *Residency) terrainIn(id landblock.Square, p geom.Vec3) (SearchHit, bool) {
	b := s.Record(id)
	if b == nil {
		return SearchHit{}, false
	}
	local := p.Sub(s.space.Origin(id))
	found, ok := b.Heightfield().Height(local.X, local.Z)
	if !ok {
		return SearchHit{}, false
	}
	hit := s.groundHit(b, &found)
	hit.Distance, hit.Point = p.Y-found.Distance, geom.V(p.X, found.Distance, p.Z)
	return hit, true
}

// CellAt returns the resident indoor cell that holds a point, and its record; or nils. Of several, it is the one
// with the least landblock and key.
func (s *Residency) CellAt(p geom.Vec3) (home *landblock.Record, cell *landblock.Room) {
	id := s.space.At(p)
	if c := s.column(id); c != nil {
		c.Records(landblock.Rect{Min: id, Max: id}, func(b *landblock.Record) {
			if b.RoomTree() != nil && (home == nil || b.Square().Less(home.Square())) {
				if i := b.RoomAt(p.Sub(s.space.Origin(b.Square()))); i >= 0 {
					home, cell = b, &b.Rooms()[i]
				}
			}
		})
	}
	return home, cell
}

// NameCell returns the game's name for the cell at a point, as far as resident content tells.
func (s *Residency) NameCell(p geom.Vec3) shadow.Cell {
	if home, cell := s.CellAt(p); cell != nil {
		return shadow.Cell{Landblock: s.space.OutID(home.Square()), Key: landblock.Key(cell.Volume.Key)}
	}
	id := s.space.At(p)
	local := p.Sub(s.space.Origin(id))
	return shadow.OutdoorCell(s.space, id, s.space.Cell(local.X), s.space.Cell(local.Z))
}

func (s *Residency) groundFeature(b *landblock.Record, found *landblock.TerrainHit) (surface landblock.Surface, triangle int32) {
	g := b.Heightfield()
	if surface = g.Surface(); !g.Plain() {
		surface.Material, surface.Friction = g.Material(found.Col, found.Row)
	}
	return surface, g.TriangleNumber(found.Col, found.Row, found.Half, s.space.ZUp)
}

func (s *Residency) groundHit(b *landblock.Record, found *landblock.TerrainHit) SearchHit {
	surface, triangle := s.groundFeature(b, found)
	return SearchHit{Distance: found.Distance, Normal: found.Normal.Scale(1 / found.Normal.Len()), Ref: terrainRef(b), Surface: surface, Triangle: triangle}
}

// bordersNear counts the borders that a local point is beyond, or within twice shape.Slack of.
func (s *Residency) bordersNear(p geom.Vec3) int32 {
	const low = 2 * shape.Slack
	high := s.space.Size - low
	return bit((p.X-low)*(high-p.X) < 0) + bit((p.Z-low)*(high-p.Z) < 0)
}

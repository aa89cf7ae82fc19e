package collision

import (
	"math"

	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/shadow"
)

// GroundHeight finds the terrain over or under a position, which the far ring can answer. On a hit, Point is on
// the terrain and Distance is the position's height above it, negative beneath. Over a hole it is Clear. For
// whatever there is to stand on, cast a ray down.
func (w *Querier) GroundHeight(p geom.Vec3) (a Answer) {
	s := w.Searcher()
	p, err := w.point(p)
	if err != nil {
		return refuse(err)
	}
	if hit, ok := s.TerrainAt(p); ok {
		a.setHit(s, &hit)
	} else if s.Known(geom.Box{Min: geom.V(p.X, -math.MaxFloat32, p.Z), Max: geom.V(p.X, math.MaxFloat32, p.Z)}, Terrain) {
		a.Status = Clear
	}
	return a
}

// CellAt returns the cell that holds a position. The status is Hit for an indoor cell, which wins over the
// outdoors, and Clear for an outdoor one. It is Unknown, with the outdoor cell, if an interior that is not
// resident may be there.
func (w *Querier) CellAt(p geom.Vec3) (shadow.Cell, Status) {
	s := w.Searcher()
	p, err := w.point(p)
	if err != nil {
		return shadow.Cell{}, Refused
	}
	cell := s.NameCell(p)
	switch {
	case cell.Indoor():
		return cell, Hit
	case s.Known(geom.Box{Min: p, Max: p}, Cell):
		return cell, Clear
	}
	return cell, Unknown
}

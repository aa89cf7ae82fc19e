package route

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// Random returns a point within some metres in plan of another, that can be got to from there without leaving the square around
// that circle. Each rectangle offers one point, and is chosen by its area. It is Unknown if the start is.
func (s *Search) Random(mesh *Mesh, around geom.Vec3, radius float64, seed uint64) (geom.Vec3, Status) {
	s.Open(mesh, around)
	s.number, s.stage = 0, ended
	start := s.locate(around, mesh.Snap())
	if !start.found {
		return around, start.status()
	}
	random, reach, chosen, total := rng.New(seed), radius/s.grid.Cell, start.spot, 0.0
	s.begin(sweepPlan{from: start.spot, to: spot{start.point, -1, 0}})
	for len(s.heap) > 0 {
		n := &s.nodes[s.heap[0].node]
		v := &s.visits[n.visit]
		r := &v.Tile.Rects[n.rect]
		low := point{max(v.corner.x+float64(r.X0), start.x-reach), max(v.corner.z+float64(r.Z0), start.z-reach)}
		high := point{min(v.corner.x+float64(r.X1), start.x+reach), min(v.corner.z+float64(r.Z1), start.z+reach)}
		if low.x >= high.x || low.z >= high.z || n.sibling != 0 || v.State != Fresh {
			s.pop()
			continue
		}
		p := point{random.Range(low.x, high.x), random.Range(low.z, high.z)}
		// The capsule may touch a wall in the outer half of a cell.
		p.x = clamp(p.x, v.corner.x+float64(r.X0)+0.5, v.corner.x+float64(r.X1)-0.5)
		p.z = clamp(p.z, v.corner.z+float64(r.Z0)+0.5, v.corner.z+float64(r.Z1)-0.5)
		if area := float64((high.x - low.x) * (high.z - low.z)); p.distance(start.point) <= reach {
			if total += area; random.Float()*total <= area {
				chosen = spot{p, n.visit, n.rect}
			}
		}
		s.advance()
	}
	return s.position(chosen), start.status()
}

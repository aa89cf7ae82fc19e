package destruction

import (
	"math"

	"github.com/terrane/terrane/collision"
)

// The solver lifts a body that terrain rises over, and one that is added sticking out of it. One that is added wholly
// beneath would fall for ever. So buried rubble stays frozen, and a piece is never added that deep.

// heights returns those of a lump's lowest and highest points.
func (s *System) heights(l *lump) (low, high float64) {
	if l.Points == nil {
		return s.height(l.bounds.Min), s.height(l.bounds.Max)
	}
	low, high = math.MaxFloat64, -math.MaxFloat64
	rotation := l.Rotation.Matrix()
	for _, p := range l.Points {
		h := s.height(rotation.Apply(p.Wide()).Add(l.Position))
		low, high = min(low, h), max(high, h)
	}
	return low, high
}

// buried reports whether rubble is wholly beneath the terrain, and not known to be indoors.
func (j *job) buried(l *lump) bool {
	_, high := j.system.heights(l)
	if ground := j.view.GroundHeight(l.Position); ground.Status != collision.Hit || j.system.height(ground.Point) < high {
		return false
	}
	_, indoors := j.view.CellAt(l.Position)
	return indoors != collision.Hit
}

// unearthed returns some pieces, with each that is outdoors raised until half of it is out of the terrain. That may have
// risen since they were worked out.
func (s *System) unearthed(all []loose) []loose {
	raised := make([]loose, len(all))
	for i, each := range all {
		l := each.Lump
		low, high := s.heights(l)
		ground := s.world.GroundHeight(l.Position)
		if depth := s.height(ground.Point) - float64((low+high)/2); ground.Status == collision.Hit && depth > 0 {
			if _, indoors := s.world.CellAt(l.Position); indoors == collision.Clear {
				pose := l.Pose
				pose.Position = pose.Position.Add(s.grid.Point(0, 0, depth))
				each.Lump = l.moved(pose)
			}
		}
		raised[i] = each
	}
	return raised
}

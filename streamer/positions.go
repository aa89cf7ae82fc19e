package streamer

import "github.com/terrane/terrane/geom"

// AppendPositions appends where each observer is now, in the order in which they were added.
func (s *Streamer) AppendPositions(to []geom.Vec3) []geom.Vec3 {
	space := s.space
	for _, o := range s.observers {
		at := space.Out(o.position)
		if o.follow != nil {
			if p, err := o.follow.Position(); err == nil && space.Holds(space.In(p)) {
				at = p
			}
		}
		to = append(to, at)
	}
	return to
}

package park

import "github.com/terrane/terrane/geom"

// wheelDepth returns how far a body must rise for its wheels to stand on the terrain. It is 0 unless it is upright, and a wheel has
// sunk by more than its suspension would push out.
func (s *Parking) wheelDepth(i int32) (depth float64) {
	const upright, sunkShare = 0.5, 0.5 // a cosine, and a share of the radius
	v, p := s.Vehicles.Of(i), s.Bodies.Pose(i)
	if v == nil || p.Axes.Y.Y < upright {
		return 0
	}
	wheels, _ := s.Vehicles.Wheels(v)
	for k := range wheels {
		w := &wheels[k]
		hub := p.Centre.Add(p.Axes.Apply(w.Hub.Add(geom.V(0, w.Compression, 0))))
		if ground, ok := s.world.Search.TerrainAt(hub); ok && ground.Distance < float64(sunkShare*w.Radius) {
			depth = max(depth, w.Radius-ground.Distance)
		}
	}
	return depth
}

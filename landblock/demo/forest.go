package demo

import "github.com/terrane/terrane/geom"

// No tree, rock or house reaches farther above or below the point where it stands.
const tallestTree, deepestRoot = 15, overhang

// addForest adds trees and rocks until the landblock has the given number of objects.
func (s *site) addForest(objects int) {
	inset := 0.0
	if !within(s.id, first+1, last-1) {
		inset = overhang // nothing hangs over the world's edge
	}
	for s.objects() < objects {
		p := s.freeGround(inset)
		switch kind := s.chance.Intn(20); {
		case kind < 9:
			s.addStatic(s.shapes.conifer, Wood, p, s.yaw(), s.uniform(0.8, 1.2))
		case kind < 15:
			s.addStatic(s.shapes.trunk, Wood, p.Add(geom.V(0, 2.5, 0)), geom.Quat{}, s.uniform(0.8, 1.4))
		case kind < 16:
			s.addStatic(s.shapes.trunk, Wood, p, s.yaw().Mul(geom.Quat{Z: 1, W: 1}), s.uniform(0.5, 0.9))
		case kind < 17:
			s.addStatic(s.shapes.ball, Stone, p, geom.Quat{}, s.uniform(0.4, 1.6))
		default:
			scale := s.chance.In(geom.Box{Min: geom.V(0.6, 0.5, 0.6), Max: geom.V(2.4, 1.6, 2.4)})
			if kind == 19 {
				scale.X = -scale.X
			}
			s.addStatic(s.shapes.rocks[s.chance.Intn(len(s.shapes.rocks))], Stone, p, s.yaw(), scale)
		}
	}
}

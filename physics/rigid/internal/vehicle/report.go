package vehicle

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
)

// maxTouched is how many things the game can know a vehicle's wheels to be touching. Another waits for room.
const maxTouched = 8

// report tells the game when a vehicle's wheels begin and cease to touch an obstacle, or a character that they roll over.
func (s *Store) report(v *Vehicle, stops []Stop) {
	wheels, hits := s.Wheels(v)
	var kept [maxTouched]bool
	touch := func(ref collision.Ref, point, normal vec, impulse float64) {
		thing := s.world.Search.Thing(ref)
		at := slices.Index(v.touched[:], thing)
		if at < 0 && impulse > 0 {
			if at = slices.Index(v.touched[:], collision.Thing{}); at >= 0 {
				event := s.world.Emit(physics.ContactBegan, v.body)
				event.Other, event.Point, event.Normal, event.Impulse, v.touched[at] = thing, point, normal, impulse, thing
				travel := s.bodies.Pose(v.body).Travel
				if thing.Kind == collision.Owner {
					travel = travel.Sub(s.bodies.Pose(int32(ref.Key)).Travel)
				}
				event.Speed = max(0, -travel.Dot(normal)/s.bodies.Seconds)
			}
		}
		if at >= 0 {
			kept[at] = true
		}
	}
	for n := range hits {
		t := &hits[n]
		if s.isCharacter(t.Ref) {
			touch(t.Ref, t.Point, t.Normal, float64(wheels[n].Load*s.bodies.Seconds))
		}
		for k := 0; k < maxObstacles && t.obstacles[k].Kind != 0; k++ {
			touch(t.obstacles[k].Ref, stops[0].Point, stops[0].Normal, stops[0].total)
			stops = stops[1:]
		}
	}
	s.endTouches(v, &kept)
}

// endTouches tells the game that a vehicle's wheels have left all but some of the things that they touched.
func (s *Store) endTouches(v *Vehicle, kept *[maxTouched]bool) {
	for at := range v.touched {
		if thing := &v.touched[at]; thing.Kind != 0 && !kept[at] {
			s.world.Emit(physics.ContactEnded, v.body).Other, *thing = *thing, collision.Thing{}
		}
	}
}

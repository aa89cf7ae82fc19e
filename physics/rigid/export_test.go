package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// GivesWay reports whether a press has given way to a body in the last step, or had before it.
func (s *Solver) GivesWay(press, body physics.Body) bool {
	q := s.stepper.bodies.SqueezeOf(int32(body.Owner().Index), int32(press.Owner().Index))
	return q != nil && (q.Give != geom.Vec3{} || q.Before != geom.Vec3{})
}

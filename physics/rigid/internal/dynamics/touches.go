package dynamics

import "github.com/terrane/terrane/physics"

// AppendTouches appends the points that bore an impulse, of the contacts in which a body is the second.
func (e *Engine) AppendTouches(touches []physics.ContactPoint, i int32) []physics.ContactPoint {
	o, centre := e.World.Owners.At(i), e.World.Bodies[i].Centre
	e.eachContact(i, func(at int32) {
		l, c := &e.links[at], &e.contacts[at]
		if l.b != i {
			return
		}
		normal := e.normal(at)
		for _, point := range c.Points[:l.points] {
			if point.A.W > 0 {
				core := o.Pos.Add(o.Rot.Rotate(centre.Add(point.B.Vec())))
				touches = append(touches, physics.ContactPoint{Point: core.AddScaled(normal, -float64(c.Radii.Y)), Normal: normal})
			}
		}
	})
	return touches
}

package dynamics

import "github.com/terrane/terrane/internal/sim"

// AppendTouches appends the points that bore an impulse, of the contacts in which a body is the second.
func (e *Engine) AppendTouches(touches []sim.Touch, i int32) []sim.Touch {
	o, centre := &e.World.Scene.Owners[i], e.World.Bodies[i].Centre
	e.eachContact(i, func(at int32) {
		l, c := &e.links[at], &e.contacts[at]
		if l.b != i {
			return
		}
		normal := e.normal(at)
		for _, point := range c.Points[:l.points] {
			if point.A.W > 0 {
				core := o.Pos.Add(o.Rot.Rotate(centre.Add(point.B.Vec())))
				touches = append(touches, sim.Touch{Point: core.AddScaled(normal, -float64(c.Radii.Y)), Normal: normal})
			}
		}
	})
	return touches
}

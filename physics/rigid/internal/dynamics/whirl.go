package dynamics

import "github.com/terrane/terrane/physics"

// Contacts keep their levers through a step, so friction would carry what lies on a turntable along the tangent, and
// it would creep outward. So such a body is solved in a frame that has the centripetal acceleration of the point
// under it: it is pulled the other way during the sub-steps, and is given that frame's motion after them. If it
// slides freely, the two cancel.

// maxWhirl is the centripetal acceleration, in m/s², above which friction is taken to hold nothing.
const maxWhirl = 20

// whirled is a body that lies on one that turns, or on another that does.
type whirled struct {
	body, about int32
	inward      vec
}

// whirl finds the bodies that are carried round, and pulls them outward.
func (e *Engine) whirl() {
	e.whirling = e.whirling[:0]
	for _, i := range e.held {
		if e.turntable(i) {
			e.whirlNeighbours(i, i)
		}
	}
	e.eachSupport(func(support, chassis int32) {
		if e.turntable(support) {
			e.addWhirled(chassis, support)
		}
	})
	for k := 0; k < len(e.whirling); k++ {
		e.whirlNeighbours(e.whirling[k].body, e.whirling[k].about)
	}
	for _, w := range e.whirling {
		e.marks[w.body] = false
		gain := &e.boosts[e.slot[w.body]].vel
		gain.Set(gain.Vec().AddScaled(w.inward, -e.h))
	}
}

// turntable reports whether a body turns, and is not just tumbling.
func (e *Engine) turntable(i int32) bool {
	b, shared := &e.bodies[i], &e.World.Bodies[i]
	return (shared.Kind == physics.KinematicBody || b.joints != none || b.frame != 0) && shared.Spin != vec{}
}

func (e *Engine) whirlNeighbours(i, about int32) {
	for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
		if p := &e.pairs[at]; p.first != none {
			e.addWhirled(p.other(i), about)
		}
	}
}

func (e *Engine) addWhirled(i, about int32) {
	b, spin := &e.bodies[i], e.World.Bodies[about].Spin
	if e.marks[i] || i == about || !e.awake.has(i) || b.joints != none || b.ground.first != none || b.reach > e.bodies[about].reach {
		return
	}
	if inward := spin.Cross(spin.Cross(e.poses[i].centre.Sub(e.poses[about].centre))); inward.LenSq() < maxWhirl*maxWhirl {
		e.marks[i], e.whirling = true, append(e.whirling, whirled{i, about, inward})
	}
}

// unwhirl gives the bodies that are carried round the motion of their frames.
func (e *Engine) unwhirl() {
	for _, w := range e.whirling {
		m, gain := &e.step.Motions[e.slot[w.body]], w.inward.Scale(e.lapse)
		m.Vel.Set(m.Vel.Vec().Add(gain))
		m.DeltaPos.Set(m.DeltaPos.Vec().AddScaled(gain, float64(e.lapse/2)))
	}
}

package wheel

import "math"

const (
	// rolling is the resistance to rolling, as a share of the load, and bearing what slows a wheel in the air, in m/s².
	rolling, bearing = 0.015, 1
	// With assists, the engine and the brake use at most assistShare of the grip, and in the hardest turn
	// assistShare·(1 - turnShare), so that the wheel neither spins nor locks and still steers.
	assistShare, turnShare = 0.9, 0.65
)

// grip solves a tyre, and the wheel's turning under the engine and the brakes.
//
// A tyre's force is Stiffness·load·slip, up to Grip·load, where slip is the speed of sliding over the pace. As an
// impulse j that is: sliding + soft·j = 0, with soft = pace/(Stiffness·load·h). So a tyre that is not travelling
// is rigid, and holds on a slope without creeping.
func (s *Solver) grip(w *Wheel, t *Tyre) {
	load := w.spring + w.stop
	most := float64(t.Friction * load)
	push, brake := t.push, float64(s.car.Brake*w.Brake*s.h)
	if s.car.Assisted {
		spare := 0.0
		if most > 0 {
			turning := min(1, math.Abs(w.across)/most)
			spare = float64(assistShare * most * (1 - float64(turnShare*turning*turning)))
		}
		brake = min(brake, spare+math.Abs(push))
		push = clamp(push, -spare-brake, spare+brake)
	}
	brake += float64((float64(s.car.Handbrake*w.Handbrake)+float64(bearing*w.Mass))*s.h) + float64(rolling*load)
	momentum := float64(t.rim*w.Mass) + push

	if t.Found {
		var along, across float64
		if most > 0 {
			along, across = s.wanted(w, t, t.pace/float64(w.Stiffness*load), momentum, brake, most)
		}
		s.strike(t, &t.forward, along-w.along)
		s.strike(t, &t.side, across-w.across)
		w.along, w.across = along, across
	}
	momentum -= w.along
	w.RimSpeed = (momentum - clamp(momentum, -brake, brake)) / w.Mass
}

// wanted returns the tyre's impulses. A wheel is far lighter than its chassis, so solving the brake and the tread
// in turn would take very many passes. They are solved together: either the brake holds the wheel still, or it
// slips and gives all that it has.
func (s *Solver) wanted(w *Wheel, t *Tyre, soft, momentum, brake, most float64) (along, across float64) {
	// These are the speeds without this tyre's impulses.
	ahead := s.speed(t, &t.forward) - float64(w.along*t.forward.give)
	aside := s.speed(t, &t.side) - float64(w.across*t.side.give)
	along, across = -ahead/(t.forward.give+soft), -aside/(t.side.give+soft)
	if left := momentum - clamp(along, -most, most); math.Abs(left) > brake {
		along = ((momentum-math.Copysign(brake, left))/w.Mass - ahead) / (t.forward.give + soft + 1/w.Mass)
	}
	if size := float64(along*along) + float64(across*across); size > most*most {
		share := most / math.Sqrt(size)
		return float64(along * share), float64(across * share)
	}
	return along, across
}

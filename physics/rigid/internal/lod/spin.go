package lod

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// A long step should turn a body once, and a steady body should come to the same bits at any stride. So a decimatable body that
// turns freely is always turned from its keyframe: how it was in the last tick that would be its turn at the greatest stride.

// keyframe is a body's rotation and spin in some tick.
type keyframe struct {
	rot  geom.Quat `wire:"rot"`
	spin vec       `wire:"spin"`
	tick uint64    `wire:"tick"`
}

// turn takes a ballistic body's rotation through the last few ticks, in each of which it gains some spin, and returns its spin.
func (s *Ballistic) turn(i int32, ticks int, gain vec) vec {
	c, b, p, spin := &s.flights[i], s.bodies.At(i), s.bodies.Pose(i), s.world.Bodies[i].Spin
	slow := s.Decimatable.Has(i) && s.turnsSlowly(i)
	if slow && gain == (vec{}) && b.AngularDamping == 0 {
		return s.turnFreely(i, s.tick-uint64(ticks))
	}
	turns, each := ticks, 1.0
	if c.keyed = false; slow {
		turns, each = 1, float64(ticks)
	}
	for seconds := float64(each * dt); turns > 0; turns-- {
		after := body.Damp(spin, gain.Scale(each), float64(b.AngularDamping*each))
		spin = b.Turn(p, body.Clamp(after, b.MaxSpin), spin.Add(after).Scale(float64(seconds/2)), seconds, true)
	}
	return spin
}

func (s *Ballistic) turnFreely(i int32, from uint64) vec {
	c, b, p := &s.flights[i], s.bodies.At(i), s.bodies.Pose(i)
	spin := s.world.Bodies[i].Spin
	for from < s.tick {
		key := keyframe{p.Rot, spin, from}
		if c.keyed {
			key = s.keyframes[i]
			p.Rot, p.Axes = key.rot, key.rot.Matrix()
		}
		next := from + physics.MaxStride - (from+turnOf(int(i)))%physics.MaxStride
		from = min(next, s.tick)
		seconds := float64(float64(from-key.tick) * dt)
		spin = b.Turn(p, key.spin, key.spin.Scale(seconds), seconds, true)
		if c.keyed = from < next; c.keyed {
			for int(i) >= len(s.keyframes) {
				s.keyframes = append(s.keyframes, keyframe{})
			}
			s.keyframes[i] = key
		}
	}
	return spin
}

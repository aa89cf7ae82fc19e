package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file finds the joints whose limits iteration cannot keep.
//
// An iterated joint solves its free rows one at a time. Where an impulse on one also moves another, the drive of the later
// row knocks the earlier past its limit, and a strong one can set the two fighting. Such a joint is solved directly.

const (
	// hardFrequency, in Hz, is that from which a spring drives hard.
	hardFrequency = 4
	// maxCoupling is the greatest |Kᵢⱼ|/√(Kᵢᵢ·Kⱼⱼ) between two turns of a ball joint that is left to iteration.
	maxCoupling = 0.3
)

func (a *Axis) hasMotor() bool   { return a.MotorMax > 0 && a.MotorSpeed != 0 }
func (a *Axis) drivesHard() bool { return a.hasMotor() || a.Frequency >= hardFrequency }

// drivenAgainstLimits reports whether a joint drives hard, has a limit, and has several free rows that may fight.
func (s *Store) drivenAgainstLimits(j *Entry) bool {
	if j.Kind == Spherical {
		return j.drivesHard() && (j.Limited || j.Cone > 0)
	}
	if j.Kind != SixAxis {
		return false
	}
	var hard, limited bool
	var acting [2]int // travels, and turns
	for row := range s.AxesOf(j).Axis {
		a := &s.AxesOf(j).Axis[row]
		if hard, limited = hard || a.drivesHard(), limited || a.Limited; a.drivesHard() || a.Limited {
			acting[row/wide.FirstTurnRow]++
		}
	}
	// A wheel that is centred on its strut turns and travels independently.
	return hard && limited && (acting[1] > 1 || acting[0]+acting[1] > 1 && s.swings(j))
}

// swings reports whether a push at the anchor turns the lighter body of a joint.
func (s *Store) swings(j *Entry) bool {
	side := 0
	if a, b := j.Bodies[0], j.Bodies[1]; !s.movable(a) || s.movable(b) && s.bodies.At(b).InvMass > s.bodies.At(a).InvMass {
		side = 1
	}
	return s.leverage(j, side) > maxCoupling
}

// fights reports whether a joint needs the direct solver to keep its limits. The rows of a ball joint are about the axes of
// A's end, so those of a limb that lies along its joint's axis hardly move each other, unless a motor fights the spring.
func (s *Store) fights(j *Entry) bool {
	if driven := s.drivenAgainstLimits(j); !driven || j.Kind != Spherical || j.hasMotor() {
		return driven
	}
	var k geom.Tensor
	for side, end := range [...]*End{&j.A, &j.B} {
		if s.movable(j.Bodies[side]) {
			// The inertia about the anchor is I + m·(r·r - r·rᵀ).
			b, r, toEnd := s.bodies.At(j.Bodies[side]), end.Anchor, end.Rot.Inverse().Matrix()
			mr := r.Scale(1 / b.InvMass)
			square := mr.Mul(r)
			inertia := b.Inertia.Add(geom.Tensor{
				XX: square.Y + square.Z, YY: square.X + square.Z, ZZ: square.X + square.Y,
				XY: -float64(mr.X * r.Y), XZ: -float64(mr.X * r.Z), YZ: -float64(mr.Y * r.Z),
			})
			inverse := inertia.Inverse()
			k = k.Add(inverse.Rotated(&toEnd))
		}
	}
	return max(math.Abs(k.XY)/math.Sqrt(k.XX*k.YY), math.Abs(k.XZ)/math.Sqrt(k.XX*k.ZZ), math.Abs(k.YZ)/math.Sqrt(k.YY*k.ZZ)) > maxCoupling
}

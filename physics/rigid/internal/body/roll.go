package body

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/shadow"
)

// rollAxis returns the axis of a body whose pieces are cylinders on one line through its centre, such as a drum or a
// pair of wheels, and otherwise zero. Turning about it moves no surface toward anything.
func rollAxis(pieces []shadow.Piece, centre vec) geom.Vec3f {
	const tolerance = 1e-6
	axis := pieces[0].Frame.Rot.Y
	for k := range pieces {
		f := &pieces[k].Frame
		if pieces[k].Shape.Kind() != shape.KindCylinder || f.Rot.Y.Cross(axis).Len() > tolerance || f.Pos.Sub(centre).Cross(axis).Len() > tolerance {
			return geom.Vec3f{}
		}
	}
	return axis.Narrow()
}

// Rolls reports whether the body has a roll axis.
func (p *Pose) Rolls() bool { return p.RollAxis != geom.Vec3f{} }

// Swing returns the part of a spin or a turn that moves the body's surface: all of it, less any roll.
func (p *Pose) Swing(turn vec) vec {
	if p.Rolls() {
		_, turn = p.splitRoll(turn)
	}
	return turn
}

// splitRoll returns the parts of a spin or a turn that are about the roll axis, and across it.
func (p *Pose) splitRoll(turn vec) (roll, swing vec) {
	axis := p.Axes.Apply(p.RollAxis.Wide())
	roll = axis.Scale(axis.Dot(turn) / axis.LenSq())
	return roll, turn.Sub(roll)
}

// roll is Turn for a body with a roll axis a, about which it may spin by many radians in a step. With k the ratio of its
// inertia about the axis to that across it, the spin across the axis goes round it:
//
//	ẇ⊥ = k·(w∥ × w⊥)
//
// A free body follows that exactly: it turns about its angular momentum, k·w∥ + w⊥, and about its axis by the rest. Any
// other swings its axis as the solver said. Its spin then follows by the implicit midpoint rule, which keeps the energy
// and gives a leaning wheel its true rate of turn. As the angle of a step grows, that rule comes to reverse w⊥, and the
// contacts would feed the wobble. So it gives the end of the step up to a half of extra weight, in the swing too.
func (b *Body) roll(p *Pose, spin, turned vec, seconds float64, free bool) vec {
	own := p.RollAxis.Wide().Unit()
	about := own.Dot(b.Inertia.Apply(own))
	k := 2 * about / (b.Inertia.XX + b.Inertia.YY + b.Inertia.ZZ - about)
	along, across := p.splitRoll(spin)
	twist, swing := p.splitRoll(turned)
	across, swing = Clamp(across, MaxSpin), Clamp(swing, MaxSpin*dt)
	if free {
		swing, twist = swing.AddScaled(twist, k), twist.Scale(1-k)
	} else {
		angle := along.Scale(k * seconds)
		extra := 0.5 - 2/(angle.LenSq()+4)
		next := across.AddScaled(angle.Cross(across), 0.5-extra)
		late := angle.Scale(0.5 + extra)
		next = next.Add(late.Cross(next)).Scale(1 / (1 + late.LenSq()))
		across, swing = next, swing.AddScaled(next.Sub(across), float64(extra*seconds))
	}
	swung := geom.AxisAngle(swing, swing.Len())
	p.Rot = swung.Mul(geom.AxisAngle(twist, twist.Len())).Mul(p.Rot).Unit()
	p.Axes = p.Rot.Matrix()
	return swung.Rotate(along.Add(across))
}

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

// splitRoll returns the parts of a spin or a turn that are about the roll axis, and across it.
func (p *Pose) splitRoll(turn vec) (roll, swing vec) {
	axis := p.Axes.Apply(p.RollAxis.Wide())
	roll = axis.Scale(axis.Dot(turn) / axis.LenSq())
	return roll, turn.Sub(roll)
}

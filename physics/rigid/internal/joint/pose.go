package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Pose is where a body's centre is, and its rotation.
type Pose struct {
	Centre vec
	Rot    geom.Quat
}

// End returns the end of a joint on a body at this pose, from its anchor and its axes in the world.
func (p Pose) End(anchor vec, axes geom.Quat) End {
	return End{Anchor: p.Rot.Inverse().Rotate(anchor.Sub(p.Centre)), Rot: p.Rot.Inverse().Mul(axes)}
}

// coordinates returns the travel along B's axes, the swing about its X and Y, and the twist, with the bodies at two poses.
func (j *Joint) coordinates(a, b Pose) [6]float64 {
	toB := b.Rot.Mul(j.B.Rot).Inverse()
	travel := toB.Rotate(a.Centre.Sub(b.Centre).Add(a.Rot.Rotate(j.A.Anchor)).Sub(b.Rot.Rotate(j.B.Anchor)))
	q := toB.Mul(a.Rot.Mul(j.A.Rot))
	twist := geom.Quat{Z: q.Z, W: q.W}.Unit()
	swing := q.Mul(twist.Inverse())
	axis := geom.V(swing.X, swing.Y, 0)
	axis = axis.Unit().Scale(float64(2 * geom.Atan2(axis.Len(), swing.W)))
	return [6]float64{travel.X, travel.Y, travel.Z, axis.X, axis.Y, float64(2 * geom.Atan2(twist.Z, twist.W))}
}

// position returns what Position would be at some coordinates. Of the angles that are whole turns apart, it takes
// the nearest to the limits, and of those the nearest to another angle.
func (a *Axis) position(kind JointKind, at *[6]float64, near float64) float64 {
	switch {
	case TraitsOf(kind).Spans:
		return geom.V(at[0], at[1], at[2]).Len()
	case kind == Prismatic:
		return at[2]
	case !kind.twists():
		return 0
	}
	if a.Limited {
		reach := min(math.Pi, float64((a.High-a.Low)/2))
		near = max(a.Low+reach, min(a.High-reach, near))
	}
	return at[5] + float64(2*math.Pi*math.Round((near-at[5])/(2*math.Pi)))
}

// Place sets the Position of a new joint from the poses of its bodies.
func (j *Entry) Place(a, b Pose) {
	at := j.coordinates(a, b)
	j.Position = j.position(j.Kind, &at, 0)
	j.last = j.Position
}

// SetLength sets the length of a rope, a rod or a distance spring.
func (j *Joint) SetLength(length float64) {
	if j.Kind == Rope {
		j.High = length
		return
	}
	j.Target = length
}

// isRod reports whether it is a distance joint that has neither a spring nor limits, and so keeps its length.
func (j *Joint) isRod() bool { return j.Kind == Distance && !j.Limited && j.Frequency == 0 }

// SetTargetPose makes a joint's springs pull toward where it would be with its bodies at two poses.
func (s *Store) SetTargetPose(j *Entry, a, b Pose) {
	at := j.coordinates(a, b)
	if j.Kind != SixAxis {
		j.Target, j.TargetSwing = j.position(j.Kind, &at, j.Position), [2]float64(at[3:5])
		return
	}
	axes := s.AxesOf(j)
	at[5] = axes.Axis[5].position(SixAxis, &at, j.Position)
	for k := range at {
		axes.Axis[k].Target = at[k]
	}
}

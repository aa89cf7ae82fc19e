package ragdoll

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// The tables below are of a person of this height and mass, who stands at the origin with Y up and faces +Z.
const humanHeight, humanMass = 1.8, 75

// segment is a bone of that person. Its points are from the origin.
type segment struct {
	name, parent string
	joint        geom.Vec3
	// Its shape is a capsule between two points or, with no radius, a box between two corners.
	from, to geom.Vec3
	radius   float64
	// share is its part of the whole mass, after Dempster's measurements.
	share float64
	// With no cone, its joint is a hinge.
	axis, coneAxis  geom.Vec3
	cone, low, high float64
	torque          float64
}

func trunkSegments() []segment {
	v, up := geom.V, geom.V(0, 1, 0)
	return []segment{
		{name: "pelvis", joint: v(0, 0.98, 0), from: v(-0.06, 0.97, 0), to: v(0.06, 0.97, 0), radius: 0.11, share: 0.142},
		{
			name: "spine", parent: "pelvis", joint: v(0, 1.08, 0), from: v(-0.05, 1.16, 0), to: v(0.05, 1.16, 0), radius: 0.105, share: 0.139,
			axis: up, coneAxis: v(0, 1, 0.2), cone: 0.5, low: -0.3, high: 0.3, torque: 350,
		},
		{
			name: "chest", parent: "spine", joint: v(0, 1.25, 0), from: v(-0.06, 1.37, 0), to: v(0.06, 1.37, 0), radius: 0.125, share: 0.216,
			axis: up, coneAxis: v(0, 1, 0.1), cone: 0.4, low: -0.4, high: 0.4, torque: 250,
		},
		{
			name: "head", parent: "chest", joint: v(0, 1.52, 0), from: v(0, 1.66, 0), to: v(0, 1.7, 0), radius: 0.1, share: 0.081,
			axis: up, cone: 0.75, low: -1.2, high: 1.2, torque: 40,
		},
	}
}

// leftSegments are the limbs toward +X.
func leftSegments() []segment {
	v := geom.V
	return []segment{
		{
			name: "upper arm", parent: "chest", joint: v(0.19, 1.45, 0), from: v(0.24, 1.45, 0), to: v(0.45, 1.45, 0), radius: 0.05, share: 0.028,
			axis: v(1, 0, 0), coneAxis: v(1, -0.2, 0.35), cone: 1.8, low: -1.4, high: 1.4, torque: 80,
		},
		{
			name: "forearm", parent: "upper arm", joint: v(0.49, 1.45, 0), from: v(0.53, 1.45, 0), to: v(0.86, 1.45, 0), radius: 0.04, share: 0.022,
			axis: v(0, -1, 0), high: 2.5, torque: 50,
		},
		{
			name: "thigh", parent: "pelvis", joint: v(0.09, 0.93, 0), from: v(0.09, 0.85, 0), to: v(0.09, 0.57, 0), radius: 0.075, share: 0.1,
			axis: v(0, -1, 0), coneAxis: v(0.2, -1, 0.8), cone: 1.2, low: -0.7, high: 0.7, torque: 250,
		},
		{
			name: "shin", parent: "thigh", joint: v(0.09, 0.51, 0), from: v(0.09, 0.46, 0), to: v(0.09, 0.14, 0), radius: 0.055, share: 0.0465,
			axis: v(1, 0, 0), high: 2.4, torque: 200,
		},
		{
			name: "foot", parent: "shin", joint: v(0.09, 0.08, 0), from: v(0.045, 0, -0.08), to: v(0.135, 0.07, 0.19), share: 0.0145,
			axis: v(1, 0, 0), low: -0.45, high: 0.8, torque: 150,
		},
	}
}

// mirrored returns a segment of the other side. A hinge's axis is mirrored as a rotation is, so it keeps its limits.
func (s segment) mirrored() segment {
	flip := geom.V(-1, 1, 1)
	s.joint, s.from, s.to, s.axis, s.coneAxis = s.joint.Mul(flip), s.from.Mul(flip), s.to.Mul(flip), s.axis.Mul(flip), s.coneAxis.Mul(flip)
	if s.cone == 0 {
		s.axis = s.axis.Neg()
	}
	return s
}

// Human returns the skeleton of a person with a height in metres and a mass in kg. A height of 0 means 1.8, and a mass of 0
// what 75 kg becomes at that height. It stands on the origin with its arms out, and no bone is rotated. With Y up it faces
// +Z and its left is +X; with Z up it faces +X and its left is +Y.
//
// Its bones are "pelvis", "spine", "chest" and "head", and then "left upper arm", "left forearm", "left thigh", "left shin"
// and "left foot", and the same on the right.
func Human(grid landblock.Grid, height, mass float64) (Skeleton, error) {
	scale := float64(cmp.Or(height, humanHeight) / humanHeight)
	if mass = cmp.Or(mass, float64(humanMass*scale*scale*scale)); !(scale >= 0.1/humanHeight && scale <= 100/humanHeight && mass >= 1e-3 && mass <= 1e9) {
		return nil, badArgument("a human must be from 0.1 to 100 m tall and from 1 g to 1e9 kg, not %g m and %g kg", height, mass)
	}
	segments := trunkSegments()
	for _, side := range []string{"left ", "right "} {
		for _, s := range leftSegments() {
			if s.name = side + s.name; s.parent != "chest" && s.parent != "pelvis" {
				s.parent = side + s.parent
			}
			if side == "right " {
				s = s.mirrored()
			}
			segments = append(segments, s)
		}
	}
	var skeleton Skeleton
	for _, s := range segments {
		parent, from := skeleton.Index(s.parent), geom.Vec3{}
		if parent != NoParent {
			from = segments[parent].joint
		}
		bone := s.bone(grid, scale, mass)
		bone.Parent, bone.Bind.Position = parent, grid.Space().Out(s.joint.Sub(from).Scale(scale))
		skeleton = append(skeleton, bone)
	}
	return skeleton, nil
}

// bone returns all but the segment's place in the skeleton. Torques go as mass times length, as gravity's do.
func (s *segment) bone(grid landblock.Grid, scale, mass float64) Bone {
	out := grid.Space().Out
	from, to := out(s.from.Sub(s.joint).Scale(scale)), out(s.to.Sub(s.joint).Scale(scale))
	part := physics.Part{Shape: shape.Box(to.Sub(from).Abs().Scale(0.5)), Position: from.Add(to).Scale(0.5)}
	if s.radius > 0 {
		part = Capsule(grid, from, to, float64(s.radius*scale))
	}
	b := Bone{Name: s.name, Parts: []physics.Part{part}, Mass: float64(s.share * mass)}
	if s.parent == "" {
		return b
	}
	b.Joint, b.Axis, b.Limits, b.Torque = rigid.Revolute, out(s.axis), &rigid.Limits{Low: s.low, High: s.high}, float64(s.torque*scale*mass/humanMass)
	if s.cone > 0 {
		b.Joint, b.Cone, b.ConeAxis = rigid.Spherical, s.cone, out(s.coneAxis)
	}
	return b
}

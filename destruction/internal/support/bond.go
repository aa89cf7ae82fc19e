package support

import (
	"math"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

// shearShare is the shear modulus as a share of Young's.
const shearShare = 0.4

// bond joins member a to member b, or with none to the ground. Its section is in a's lattice.
type bond struct {
	a, b int32
	section
	// side is 1 if b is on the high side of the section, and -1 if it is on the low.
	side float64
	// utilisation is that of a and of b, and overload the greater of those as a share of its limit.
	utilisation [2]float64
	overload    float64
}

// bondBetween measures in the lattice of one of the members, where the other's boxes are taken by their bounds. That
// overstates those that are turned, so then it tries both and takes the smaller.
func (s *Structure) bondBetween(a, b int32) bond {
	joint := s.measure(a, b)
	if s.members[a].Solid.Rot != s.members[b].Solid.Rot {
		if other := s.measure(b, a); other.area < joint.area {
			return other
		}
	}
	return joint
}

func (s *Structure) measure(a, b int32) bond {
	own, other := &s.members[a], &s.members[b]
	gap, same := voxel.Gap, own.Solid == other.Solid
	placed := other.Solid.Within(&own.Solid.Frame)
	if same {
		gap = sliver
	}
	sections := [3]section{{axis: 0}, {axis: 1}, {axis: 2}}
	for _, theirs := range other.boxes {
		if !same {
			theirs = boxOf(placed.Box(theirs.geom()))
		}
		for i := range own.boxes {
			if face, axis, ok := meet(&own.boxes[i], &theirs, gap); ok {
				sections[axis].add(&face)
			}
		}
	}
	joint, centre := bond{a: a, b: b}, placed.Point(other.centre)
	for k := range sections {
		if sections[k].area > joint.area {
			joint.section = sections[k]
		}
	}
	if joint.area == 0 { // they only graze each other
		nearest := centre.Max(vec(own.bounds.low)).Min(vec(own.bounds.high))
		joint.axis = own.upright
		joint.add(new(boxOf(geom.BoxAround(nearest, own.Chunk.Step.Scale(0.125)))))
	}
	joint.side = math.Copysign(1, array(centre.Sub(own.centre))[joint.axis])
	return joint
}

// sliver is the least width of a face that carries anything, in metres.
const sliver = 1e-4

// meet returns the face that two boxes share, which is across the axis along which they overlap least.
func meet(a, b *box, gap float64) (face box, axis int, ok bool) {
	for k := range 3 {
		face.low[k], face.high[k] = max(a.low[k], b.low[k]), min(a.high[k], b.high[k])
		if face.size(k) < -gap {
			return face, 0, false
		}
		if face.size(k) < face.size(axis) {
			axis = k
		}
	}
	u, v := across(axis)
	face.low[axis], face.high[axis] = face.middle(axis), face.middle(axis)
	return face, axis, min(face.size(u), face.size(v)) > sliver
}

// footing faces along the axis on which it has the least share of the member.
func (s *Structure) footing(i int32) bond {
	m := &s.members[i]
	face, joint := boxOf(m.Chunk.Local(m.Footing)), bond{a: i, b: none, section: section{axis: m.upright}}
	for k := range 3 {
		if face.size(k)/m.bounds.size(k) < face.size(joint.axis)/m.bounds.size(joint.axis) {
			joint.axis = k
		}
	}
	joint.add(&face)
	return joint
}

func (s *Structure) profileOf(b *bond) profile {
	layers := s.members[b.a].layers
	if b.b != none {
		layers = min(layers, s.members[b.b].layers)
	}
	return b.profile(&s.members[b.a], layers)
}

// spring is a bond as the equations see it.
type spring struct {
	bond    *bond
	at      geom.Vec3
	levers  [2]lever
	profile profile
	// stiffness takes the difference between the motions of the two sides to the force between them, as a node has those.
	stiffness geom.Mat3
	// force is that on a, and slip what it has given up by yielding.
	force, slip geom.Vec3
}

// spring takes a bond for a beam from the centre of one node to that of the other. With c the sum of length/E on both
// sides, it gives way by c/A along its axis and turns by c/I. Across its axis it gives way by c/(0.4·A) in shear and by
// c·L²/(12·I) in bending. With no sideways force, these add up by how much of each is along the vertical or the level.
func (s *Structure) spring(b *bond) spring {
	own := &s.members[b.a]
	axes := [3]geom.Vec3{own.Solid.Rot.X, own.Solid.Rot.Y, own.Solid.Rot.Z}
	at := own.Solid.Point(vec(b.centre))
	var length, c float64
	levers := [2]lever{{}, {node: none}}
	for k, i := range [...]int32{b.a, b.b} {
		if i != none {
			m := &s.members[i]
			levers[k] = s.leverTo(m, at)
			step := m.Chunk.Step
			half := max(math.Abs(at.Sub(s.nodes[m.node].centre).Dot(axes[b.axis])), float64(min(step.X, step.Y, step.Z)/2))
			length, c = length+half, c+half/m.Solid.stiffness()
		}
	}
	p := s.profileOf(b)
	var sink, xx, xz, zz float64
	for k, axis := range axes {
		slide, turn := c/b.area, c/p.inertia[k]
		if k == b.axis {
			turn /= shearShare
		} else {
			slide = float64(slide/shearShare) + c*length*length/(12*p.inertia[3-k-b.axis])
		}
		slope := slopesOf(axis)
		sink += float64(axis.Y * axis.Y * slide)
		xx, xz, zz = xx+float64(slope.X*slope.X*turn), xz+float64(slope.X*slope.Z*turn), zz+float64(slope.Z*slope.Z*turn)
	}
	per := 1 / (float64(xx*zz) - float64(xz*xz))
	stiffness := geom.Mat3{X: geom.V(zz, 0, -xz).Scale(per), Y: geom.V(0, 1/sink, 0), Z: geom.V(-xz, 0, xx).Scale(per)}
	return spring{bond: b, at: at, levers: levers, profile: p, stiffness: stiffness}
}

// slopesOf returns the slopes along x and z that a small rotation gives, and momentOf the moment that does work on slopes.
func slopesOf(rotation geom.Vec3) geom.Vec3 { return geom.V(rotation.Z, 0, -rotation.X) }
func momentOf(force geom.Vec3) geom.Vec3    { return geom.V(-force.Z, 0, force.X) }

package ccd

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// place is where a body's centre is, and how it is turned.
type place struct {
	centre vec
	rot    geom.Quat
}

// path is a body's motion in this step, taken to be steady. That of the static world has none for its body.
type path struct {
	body     int32
	from, to place
	// turn is the rotation vector that takes its surface from one to the other. The roll of a ball or a drum is left out.
	turn vec
}

var staticPath = path{body: none, from: place{rot: geom.Identity()}, to: place{rot: geom.Identity()}}

// at returns the place at a share of the step.
func (p *path) at(share float64) place {
	at := place{p.from.centre.AddScaled(p.shift(), share), p.from.rot}
	const slight = 0.5 // radians, up to which a short series is exact enough
	switch turn := p.turn.Scale(share); {
	case turn.LenSq() > slight*slight:
		at.rot = geom.AxisAngle(turn, turn.Len()).Mul(at.rot)
	case turn != (vec{}):
		at.rot = geom.RotationVector(turn).Mul(at.rot)
	}
	return at
}

func (p *path) shift() vec { return p.to.centre.Sub(p.from.centre) }

// carry returns where a place ends if it moves as one with the path's body.
func (p *path) carry(from place) place {
	if p.to.rot == p.from.rot {
		return place{from.centre.Add(p.shift()), from.rot}
	}
	turn := p.to.rot.Mul(p.from.rot.Inverse())
	return place{p.to.centre.Add(turn.Rotate(from.centre.Sub(p.from.centre))), turn.Mul(from.rot).Unit()}
}

// comesWithin reports whether the centres of two bodies are ever within a distance.
func comesWithin(a, b *path, distance float64) bool {
	offset, shift := b.from.centre.Sub(a.from.centre), b.shift().Sub(a.shift())
	share := max(0, min(1, -offset.Dot(shift)/(shift.LenSq()+1e-30)))
	return offset.AddScaled(shift, share).LenSq() < distance*distance
}

// pathOf returns the path that an awake body has taken, or that any other is about to take. A worker may call it.
func (s *Resolver) pathOf(i int32) path {
	var p path
	if s.setEnds(&p, i) {
		s.findTurn(&p)
	}
	return p
}

// setEnds is pathOf, less a turn that is costly to find. It reports whether the path needs findTurn.
func (s *Resolver) setEnds(p *path, i int32) (unturned bool) {
	pose, shared := s.bodies.Pose(i), &s.world.Bodies[i]
	p.body, p.from.centre, p.from.rot, p.to.centre, p.to.rot, p.turn = i, pose.Centre, pose.Rot, pose.Centre, pose.Rot, vec{}
	switch flying := s.bodies.Ballistic.Has(i); {
	case s.bodies.Awake.Has(i):
		if unturned = shared.Moved == s.world.Tick; unturned {
			if p.from.centre, p.from.rot = shared.PrevPos, shared.PrevRot; shared.Centre != (vec{}) {
				p.from.centre = p.from.centre.Add(shared.PrevRot.Rotate(shared.Centre))
			}
		}
	case flying || s.bodies.Carried.Has(i) || s.world.InMotion(i) && !s.bodies.Held.Has(i):
		if flying {
			owed := max(0, int64(s.world.Tick-shared.Moved)-int64(s.bodies.Ticks))
			p.from.centre = p.from.centre.AddScaled(shared.Vel, float64(float64(owed)*physics.TickSeconds))
		}
		p.to.centre, p.turn = p.from.centre.AddScaled(shared.Vel, s.bodies.Seconds), shared.Spin.Scale(s.bodies.Seconds)
		p.to.rot = p.at(1).rot
		p.turn = pose.Swing(p.turn)
	}
	return unturned
}

// findTurn sets the turn of a dynamic body's path from its two ends.
func (s *Resolver) findTurn(p *path) {
	p.turn = vec{}
	switch pose := s.bodies.Pose(p.body); {
	case p.from.rot == p.to.rot || pose.CoreRadius == 0:
	case pose.RollAxis != (geom.Vec3f{}):
		from, to := p.from.rot.Rotate(pose.RollAxis.Wide()), p.to.rot.Rotate(pose.RollAxis.Wide())
		across := from.Cross(to)
		p.turn = across.Unit().Scale(geom.Atan2(across.Len(), from.Dot(to)))
	default:
		q := p.to.rot.Mul(p.from.rot.Inverse())
		axis := vec{X: q.X, Y: q.Y, Z: q.Z}
		if q.W < 0 {
			axis, q.W = axis.Neg(), -q.W
		}
		p.turn = axis.Unit().Scale(2 * geom.Atan2(axis.Len(), q.W))
	}
}

// boundsOf returns a box that holds a dynamic body all along its path.
func (s *Resolver) boundsOf(p *path) geom.Box {
	return body.Sweep(geom.Box{Min: p.from.centre, Max: p.from.centre}.Grow(s.bodies.Form(p.body).Radius), p.shift())
}

// approach bounds how far two bodies have moved against each other, where they are near.
func (s *Resolver) approach(a, b *path) float64 {
	if s.bodies.Form(a.body).Radius < s.bodies.Form(b.body).Radius {
		a, b = b, a
	}
	// The bulge is how far a straight path strays, as seen from a body that turns, from the line between its ends.
	apart, turnA := b.to.centre.Sub(a.carry(b.from).centre).Len(), a.turn.Len()
	bulge := float64(turnA * turnA / 8 * b.from.centre.Sub(a.from.centre).Len())
	if a.turn == (vec{}) {
		apart = b.shift().Sub(a.shift()).Len()
	}
	return apart + bulge + float64(b.turn.Sub(a.turn).Len()*s.bodies.Pose(b.body).CoreRadius)
}

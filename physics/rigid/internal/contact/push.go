package contact

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// Push is a character leaning on a body. With the arm r and the direction d, the point's speed is d·v + (r × d)·w, and an
// impulse λ changes it by K·λ, where K = 1/m + (r × d)·I⁻¹(r × d). A character of mass M that has just arrived, faster than
// the point by u, also gives the u/(K + 1/M) of a collision.
//
// The impulse is spread over the next step, so that contacts bear it as a steady load. A body that has gone to sleep under a
// load sleeps on until the load moves.
func (s *Store) Push(i int32, point, direction geom.Vec3, speed, most, mass float64) (impulse float64) {
	const shifted = 0.01
	b, p, shared := s.bodies.At(i), s.bodies.Pose(i), &s.world.Bodies[i]
	if shared.State == physics.Parked {
		return 0
	}
	if s.bodies.Ballistic.Has(i) || s.bodies.Held.Has(i) {
		s.bodies.Wake(i)
	}
	lever := point.Sub(p.Centre)
	local := p.Axes.ApplyTransposed(lever)
	if shared.State == physics.Asleep && s.world.Tick-b.PushTick <= 1 && local.Sub(b.PushPoint.Wide()).LenSq() < shifted*shifted {
		b.PushTick = s.world.Tick
		return most
	}
	arm := lever.Cross(direction)
	turn := s.bodies.SpinFrom(i, arm)
	now := direction.Dot(shared.Vel.AddScaled(b.Force, float64(b.InvMass*dt))) + arm.Dot(shared.Spin) + float64(turn.Dot(b.Torque)*dt)
	k := b.InvMass + arm.Dot(turn)
	if impulse = max(0, min((speed-now)/k, most+(speed-now)*mass/(float64(k*mass)+1))); impulse > 0 {
		b.PushPoint, b.PushTick = local.Narrow(), s.world.Tick
		if shared.State == physics.Asleep {
			s.bodies.Wake(i)
		}
		s.passDown(i, point, direction, impulse/dt)
	}
	return impulse
}

// passDown applies a force along a direction. Contacts are springs tuned to a body's own mass, so a light body would be
// pressed into what it lies on. It takes only as much as it can bear, and passes the rest to what is beyond it.
func (s *Store) passDown(i int32, point, direction vec, force float64) {
	const mostAcceleration, mostLayers = 250, 8
	for layer := 1; force > 0 && s.bodies.Awake.Has(i); layer++ {
		own, under := force, int32(none)
		if most := mostAcceleration / s.bodies.At(i).InvMass; force > most {
			if other, lies := s.Beyond(i, direction); lies {
				own, under = most, other
			}
		}
		s.bodies.AddForce(i, direction.Scale(own), point.Sub(s.bodies.Pose(i).Centre).Cross(direction).Scale(own))
		if under == none || layer == mostLayers {
			return
		}
		i, force = under, force-own
	}
}

// Supported returns the body that lies on a contact, or is just above it, or else body.None.
func (s *Store) Supported(at int32) int32 {
	normal, upper := s.Normal(at), int32(none)
	if normal.Y > SupportCosine {
		upper = s.links[at].B
	} else if normal.Y < -SupportCosine {
		upper = s.links[at].A
	}
	if upper == none || s.Separation(at, normal) >= float64(s.bodies.Form(upper).InnerRadius)/2 {
		return none
	}
	return upper
}

// Separation returns that of a contact's first point.
func (s *Store) Separation(at int32, normal vec) float64 { return s.separationOf(at, 0, normal) }

// LeastSeparation returns that of a contact's deepest point.
func (s *Store) LeastSeparation(at int32, normal vec) float64 {
	least := s.separationOf(at, 0, normal)
	for point := uint8(1); point < s.links[at].Points; point++ {
		least = min(least, s.separationOf(at, point, normal))
	}
	return least
}

func (s *Store) separationOf(at int32, point uint8, normal vec) float64 {
	l, c := &s.links[at], &s.contacts[at]
	onA, b := c.Points[point].A.Vec(), s.bodies.Pose(l.B)
	if l.A == none {
		onA = onA.Add(s.bodies.At(l.B).Ground.Origin)
	} else {
		onA = s.bodies.Pose(l.A).Axes.Apply(onA).Add(s.bodies.Pose(l.A).Centre)
	}
	return b.Axes.Apply(c.Points[point].B.Vec()).Add(b.Centre).Sub(onA).Dot(normal) - float64(c.Radii.X+c.Radii.Y)
}

// Beyond returns what a body would be pressed most squarely against by a push, if anything.
func (s *Store) Beyond(i int32, direction vec) (other int32, found bool) {
	other, best := none, SupportCosine
	s.Each(i, func(c int32) {
		l, square := &s.links[c], s.Normal(c).Dot(direction)
		if l.B == i {
			square = -square
		}
		if square > best {
			other, best, found = l.A^l.B^i, square, true
		}
	})
	return other, found
}

// Package ccd is continuous collision detection, for what speculative contacts miss.
//
// Contacts are found along the path that a body was on before the step. They do not stop one that is struck or deflected
// during it, or is being crushed into a sheet. So the centre of the body's inner sphere is swept along the motion that the
// solver gave it, and the motion is cut short, or made to slide, a quarter of the sphere's radius from any surface. The
// velocity is left for the next step's contacts.
package ccd

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
	"github.com/terrane/terrane/shadow"
)

type vec = geom.Vec3

const none = body.None

// Sweeper sweeps the bodies of a world. It has no state.
type Sweeper struct {
	world  *physics.BodyTable
	bodies *body.Table
	pairs  *broadphase.Pairs
}

// New returns a sweeper.
func New(bodies *body.Table, pairs *broadphase.Pairs) *Sweeper {
	return &Sweeper{bodies.World, bodies, pairs}
}

// AgainstStatic returns as much of a body's motion as keeps the centre of its inner sphere, at inner, from passing
// through anything static or into absent content. A worker may call it.
func (s *Sweeper) AgainstStatic(pr *probe.Probe, i int32, inner, motion vec) vec {
	b, world := s.bodies.At(i), s.world
	keep := float64(b.InnerRadius / 4)
	box := body.Sweep(geom.Box{}, motion).Grow(keep)
	if !world.Search.Known(box.Shift(inner), b.Kinds) && !s.bodies.Sheltered(i) {
		return vec{}
	}
	pr.Gather(i, collision.Fixed, inner, box)
	pr.LoadGathered()
	return pr.Slide(motion, keep)
}

// AgainstCarrier is AgainstStatic for a rider and the walls of its carrier.
func (s *Sweeper) AgainstCarrier(pr *probe.Probe, motions []wide.Motion, i int32, inner, motion vec) vec {
	b, carrier := s.bodies.At(i), s.world.Carrier(i)
	o, common := s.world.Owners.At(carrier), s.bodies.Pose(carrier).Travel
	if (s.bodies.Awake.Has(carrier) || s.bodies.Pose(carrier).Kind == physics.KinematicBody) && s.bodies.Slots[carrier] != none {
		m := &motions[s.bodies.Slots[carrier]]
		common = m.DeltaPos.Vec().Add(m.DeltaRot.Vec().Cross(inner.Sub(s.bodies.Middle(carrier))))
	}
	own := motion.Sub(common)
	if own.LenSq() < b.InnerRadius*b.InnerRadius/16 || o.Kind == shadow.Sensor || b.Kinds == 0 || !s.bodies.MayCollide(i, carrier) {
		return motion
	}
	axes := o.Rot.Matrix()
	pr.LoadPieces(o.Pieces, &axes, o.Pos.Sub(inner))
	if kept := pr.Slide(own, float64(b.InnerRadius/4)); kept != own {
		return common.Add(kept)
	}
	return motion
}

// AgainstBodies cuts short the motion of each fast body whose inner sphere's centre would enter a body that it has a
// contact with, and that is no lighter. A blow on a corner mostly spins a small body, so its contact alone would let it
// pass through a thin one.
func (s *Sweeper) AgainstBodies(pr *probe.Probe, motions []wide.Motion) {
	for _, i := range s.bodies.Moving {
		b := s.bodies.At(i)
		if s.bodies.Slots[i] == none || motions[s.bodies.Slots[i]].DeltaPos.Vec().LenSq() <= b.InnerRadius*b.InnerRadius/4 {
			continue
		}
		for at := b.FirstPair; at != none; at = s.pairs.At(at).Next(i) {
			p := s.pairs.At(at)
			if j := p.Other(i); p.FirstContact != none && s.bodies.At(j).InvMass <= b.InvMass {
				s.slideAlong(pr, motions, i, j)
			}
		}
	}
}

// slideAlong takes from the motion of i, relative to j, the part that would carry it into j.
func (s *Sweeper) slideAlong(pr *probe.Probe, motions []wide.Motion, i, j int32) {
	b, p, other := s.bodies.At(i), s.bodies.Pose(i), s.bodies.Pose(j)
	own, theirs := &motions[s.bodies.Slots[i]], &motions[s.bodies.Slots[j]]
	lever := p.Axes.Apply(b.InnerCentre)
	inner := p.Centre.Sub(other.Centre).Add(lever)
	motion := own.DeltaPos.Vec().Sub(theirs.DeltaPos.Vec()).Sub(theirs.DeltaRot.Vec().Cross(inner))
	if !(motion.LenSq() > b.InnerRadius*b.InnerRadius/4) || !body.Finite(motion, vec{}) {
		return
	}
	o := s.world.Owners.At(j)
	pr.LoadPieces(o.Pieces, &other.Axes, o.Pos.Sub(other.Centre).Sub(inner))
	pr.Collider.SetSphere(vec{}, 0)
	for range probe.MaxSlides {
		share, normal := pr.Finder.Cast(&pr.Collider, motion, float64(b.InnerRadius/4))
		if share == 1 {
			return
		}
		back := normal.Scale(-normal.Dot(motion) * (1 - share))
		motion = motion.Add(back)
		own.DeltaPos.Set(own.DeltaPos.Vec().Add(back))
	}
}

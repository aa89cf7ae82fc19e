// Package ccd is continuous collision detection, for what speculative contacts miss.
//
// Contacts are found along the path that a body was on before the step. They do not stop one that is struck or deflected
// during it, or is being crushed into a sheet. So the centre of the body's inner sphere is swept along the motion that the
// solver gave it, and the motion is cut short, or made to slide, a quarter of the sphere's radius from any surface. The
// velocity is left for the next step's contacts.
package ccd

import (
	"math"
	"slices"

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
	inWorld := box.Shift(inner)
	if s.bodies.IsClear(i, &inWorld) {
		return vec{}.Add(motion) // as Slide would, to the sign of a zero
	}
	if !world.Search.Known(inWorld, b.Kinds) && !s.bodies.Sheltered(i) {
		return vec{}
	}
	pr.Gather(i, collision.Fixed, inner, box)
	pr.LoadGathered()
	return pr.Slide(motion, keep)
}

// AgainstCarrier is AgainstStatic for a rider and the walls of its carrier.
func (s *Sweeper) AgainstCarrier(pr *probe.Probe, motions []wide.Motion, i int32, inner, motion vec) vec {
	b, carrier := s.bodies.At(i), s.world.Carrier(i)
	if s.bodies.At(carrier).HasMesh || s.world.Owners.At(carrier).Kind == shadow.Sensor || b.Kinds == 0 || !s.bodies.MayCollide(i, carrier) {
		return motion
	}
	return s.against(pr, motions, i, carrier, inner, motion, float64(b.InnerRadius/4))
}

// AnyMesh reports whether any kinematic body has a mesh.
func (s *Sweeper) AnyMesh() bool {
	return slices.ContainsFunc(s.world.Kinematics, func(i int32) bool { return s.bodies.At(i).HasMesh })
}

// AgainstMeshes is AgainstStatic for the kinematic meshes near a body. A sheet has no thickness, so slow motions count too.
func (s *Sweeper) AgainstMeshes(pr *probe.Probe, motions []wide.Motion, i int32, inner, motion vec) vec {
	const still = 1e-6
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs.At(at).Next(i) {
		if j := s.pairs.At(at).Other(i); s.bodies.At(j).HasMesh {
			motion = s.against(pr, motions, i, j, inner, motion, still)
		}
	}
	return motion
}

// against is AgainstStatic for the pieces of j, unless i moves against those by less than least.
func (s *Sweeper) against(pr *probe.Probe, motions []wide.Motion, i, j int32, inner, motion vec, least float64) vec {
	o, common, arm := s.world.Owners.At(j), s.bodies.Pose(j).Travel, inner.Sub(s.bodies.Middle(j))
	switch kinematic := s.bodies.Pose(j).Kind == physics.KinematicBody; {
	case (s.bodies.Awake.Has(j) || kinematic) && s.bodies.Slots[j] != none:
		m := &motions[s.bodies.Slots[j]]
		common = m.DeltaPos.Vec().Add(m.DeltaRot.Vec().Cross(arm))
	case kinematic:
		common = common.AddScaled(s.world.Bodies[j].Spin.Cross(arm), s.bodies.Seconds)
	}
	own := motion.Sub(common)
	if own.LenSq() < least*least {
		return motion
	}
	axes, keep := o.Rot.Matrix(), float64(s.bodies.At(i).InnerRadius/4)
	pr.LoadPieces(o, &axes, o.Pos.Sub(inner), body.Sweep(geom.Box{}, own).Grow(float64(2*keep)))
	if kept := pr.Slide(own, keep); kept != own {
		return common.Add(kept)
	}
	return motion
}

// MustSlide reports whether [Sweeper.AgainstBodies] would cut short the motion of i because of j, with which it has a
// contact. A worker may call it.
func (s *Sweeper) MustSlide(pr *probe.Probe, motions []wide.Motion, i, j int32) bool {
	return s.slideAlong(pr, motions, i, j) != vec{}
}

// MayPass reports whether two bodies that touch have moved against each other by enough for either to need a sweep. It reads
// little, and leaves the rest to MustSlide. A worker may call it.
func (s *Sweeper) MayPass(motions []wide.Motion, i, j int32) bool {
	a, b, ofA, ofB := s.bodies.Form(i), s.bodies.Form(j), &motions[s.bodies.Slots[i]], &motions[s.bodies.Slots[j]]
	apart := ofA.DeltaPos.Vec().Sub(ofB.DeltaPos.Vec()).Len()
	turn := math.Sqrt(max(ofA.DeltaRot.Vec().LenSq(), ofB.DeltaRot.Vec().LenSq()))
	// Their centres are no farther apart than their radii, and the travel and the margin of a speculative contact.
	return apart+float64(turn*(float64(2*(a.Radius+b.Radius))+apart)) > min(a.InnerRadius, b.InnerRadius)/2
}

// AgainstBodies cuts short the motion of each fast body whose inner sphere's centre would enter a body that it has a
// contact with, and that is no lighter. A blow on a corner mostly spins a small body, so its contact alone would let it
// pass through a thin one.
//
// It looks at the marked bodies, and at those that touch one whose motion it has changed. It clears the marks.
func (s *Sweeper) AgainstBodies(pr *probe.Probe, motions []wide.Motion) {
	for _, i := range s.bodies.Moving {
		if !s.bodies.Marks[i] {
			continue
		}
		s.bodies.Marks[i] = false
		for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs.At(at).Next(i) {
			if p := s.pairs.At(at); p.FirstContact != none {
				j, moved := p.Other(i), &motions[s.bodies.Slots[i]].DeltaPos
				moved.Set(moved.Vec().Add(s.slideAlong(pr, motions, i, j)))
				if j > i && s.bodies.Awake.Has(j) {
					s.bodies.Marks[j] = true
				}
			}
		}
	}
}

// slideAlong returns what to add to the motion of i, so that it does not carry i into j.
func (s *Sweeper) slideAlong(pr *probe.Probe, motions []wide.Motion, i, j int32) (back vec) {
	form, moved := s.bodies.Form(i), motions[s.bodies.Slots[i]].DeltaPos.Vec()
	slow := float64(form.InnerRadius / 2)
	if moved.LenSq() <= slow*slow {
		return back
	}
	b, p, other, theirs := s.bodies.At(i), s.bodies.Pose(i), s.bodies.Pose(j), &motions[s.bodies.Slots[j]]
	inner, motion, turn := p.Centre.Sub(other.Centre), moved.Sub(theirs.DeltaPos.Vec()), theirs.DeltaRot.Vec()
	if motion.Sub(turn.Cross(inner)).Len()+float64(turn.Len()*form.Radius) <= slow {
		return back // wherever in it the inner sphere is
	}
	inner = inner.Add(p.Axes.Apply(b.InnerCentre))
	if motion = motion.Sub(turn.Cross(inner)); !(motion.LenSq() > slow*slow) || !body.Finite(motion, vec{}) || s.bodies.At(j).InvMass > b.InvMass || s.bodies.At(j).HasMesh {
		return back
	}
	// Sliding never lengthens the motion, but may turn it any way.
	o, keep := s.world.Owners.At(j), float64(b.InnerRadius/4)
	pr.LoadPieces(o, &other.Axes, o.Pos.Sub(other.Centre).Sub(inner), geom.Box{}.Grow(motion.Len()+keep))
	pr.Collider.SetSphere(vec{}, 0)
	for range probe.MaxSlides {
		share, normal := pr.Finder.Cast(&pr.Collider, motion.Add(back), keep)
		if share == 1 {
			break
		}
		back = back.AddScaled(normal, -normal.Dot(motion.Add(back))*(1-share))
	}
	return back
}

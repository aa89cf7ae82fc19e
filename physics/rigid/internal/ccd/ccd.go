// Package ccd is continuous collision detection, for what speculative contacts miss.
//
// Contacts are found along the path that a body was on before the step, and they are springs. They do not stop a body that is
// struck or deflected during the step, or one that is being crushed. So the motion that the solver gave a body is checked
// afterward. A [Sweeper] checks it against the static world, one body at a time. A [Resolver] then checks the bodies against
// each other, and pushes apart those that would pass. Both change positions, and mostly leave the velocities for the next
// step's contacts.
package ccd

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

type vec = geom.Vec3

const none = body.None

// Sweeper sweeps bodies against the static world. It has no state.
type Sweeper struct {
	world  *physics.BodyTable
	bodies *body.Table
}

// New returns a sweeper.
func New(bodies *body.Table) *Sweeper { return &Sweeper{bodies.World, bodies} }

// Room returns how far the centre of a body's inner sphere may move without a sweep. It is negative if any move needs one.
func Room(b *body.Body) float64 {
	return float64(b.InnerRadius/2) + float64(b.Ground.Separation)
}

// AgainstStatic returns as much of a body's motion as keeps the centre of its inner sphere, at inner, a quarter of that
// sphere's radius from anything static, and out of absent content. A worker may call it.
func (s *Sweeper) AgainstStatic(pr *probe.Probe, i int32, inner, motion vec) vec {
	b, world := s.bodies.At(i), s.world
	keep := float64(b.InnerRadius / 4)
	low, high := body.SweepCorners(geom.V(-keep, -keep, -keep), geom.V(keep, keep, keep), motion)
	var inWorld geom.Box
	inWorld.Min, inWorld.Max = low.Add(inner), high.Add(inner)
	if s.bodies.IsClear(i, &inWorld) {
		return vec{}.Add(motion) // as Slide would, to the sign of a zero
	}
	if !world.Search.Known(inWorld, b.Kinds) && !s.bodies.Sheltered(i) {
		return vec{}
	}
	pr.Gather(i, collision.Fixed, inner, &geom.Box{Min: low, Max: high})
	pr.LoadGathered()
	return pr.Slide(motion, keep)
}

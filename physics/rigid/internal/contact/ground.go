package contact

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// CollideGround predicts the motion of each body in Moving, and brings its contacts with the static world up to date.
// It marks as blocked those that would reach absent content, and queues for the broad phase those that left their boxes.
func (s *Store) CollideGround() {
	s.bodies.Pool.Run(s.jobs.ground, len(s.bodies.Moving), 64)
	for _, c := range s.takeChanges() {
		s.replace(&s.bodies.At(c.id).Ground.FirstContact, none, c.id, none, s.candidates(c))
	}
	for _, i := range s.bodies.Moving {
		if s.bodies.At(i).Failed {
			s.bodies.Stop(i)
		}
		s.pairs.Queue(i)
	}
}

func (s *Store) groundJob(worker, first, end int) {
	for _, i := range s.bodies.Moving[first:end] {
		s.bodies.Predict(i)
		s.pairs.CheckBox(i)
		b, p := s.bodies.At(i), s.bodies.Pose(i)
		if b.Ground.Valid(p.Centre.Sub(b.Ground.Origin), p.Rot, p.CoreRadius, p.Travel.Len()+p.TurnTravel) {
			continue
		}
		if b.Blocked = !s.GroundKnown(i); !b.Blocked {
			s.findGround(&s.workers[worker], i)
		}
	}
}

// Region returns the box in which a body must know the static world to take its step.
func (s *Store) Region(i int32) geom.Box {
	return s.vehicles.WithRays(i, s.bodies.Pose(i).Swept.Grow(body.Margin/2))
}

// GroundKnown reports whether enough of the static world is resident for a body to take its step.
func (s *Store) GroundKnown(i int32) bool {
	world := s.world
	return world.Search.Known(s.Region(i), s.bodies.At(i).Kinds) && !world.Search.Beneath(s.bodies.Pose(i).Centre) || s.bodies.Sheltered(i)
}

// findGround finds a body's contacts with the static world.
func (s *Store) findGround(w *worker, i int32) {
	b, p, o := s.bodies.At(i), s.bodies.Pose(i), s.world.Owners.At(i)
	g := &b.Ground
	g.Origin, g.Box, g.Separation = p.Centre, p.Swept.Grow(body.Margin/2).Shift(p.Centre.Neg()), 0
	w.Gather(i, collision.Fixed, g.Origin, g.Box)
	g.Hash = w.HashAll()
	g.Set(vec{}, p.Rot, 0, b.InnerRadius, p.Travel.Len()+p.TurnTravel)
	w.collided++

	start := len(w.pending)
	w.LoadGathered()
	if len(w.Finder.Features) > 0 {
		for k := range o.Pieces {
			probe.Place(&w.Collider, &o.Pieces[k], &p.Axes, o.Pos.Sub(p.Centre))
			g.Separation = float32(min(float64(g.Separation), w.Finder.Find(&w.Collider, p.Travel, body.Margin+p.TurnTravel)))
			for n := range w.Finder.Manifolds {
				manifold := &w.Finder.Manifolds[n]
				f := w.Feature(w.Finder.Features[manifold.Feature].Source)
				w.addCandidate(manifold, &body.Identity, &p.Axes, vec{}, k, &surface{f.Friction, s.world.Bodies[i].Restitution, f.Ref}, o.Friction)
			}
		}
	}
	if g.FirstContact != none || len(w.pending) > start {
		s.update(w, i, g.FirstContact, start, false)
	}
}

// RecheckGround drops a body's cached contacts with the static world if a commit has changed what they were found
// from. So it makes no difference to the result how near a commit must come for this to be called.
func (s *Store) RecheckGround(i int32) {
	w, g := &s.workers[0], &s.bodies.At(i).Ground
	if g.Slack == 0 {
		return
	}
	w.Gather(i, collision.Fixed, g.Origin, g.Box)
	if w.HashAll() != g.Hash || !s.world.Search.Known(g.Box.Shift(g.Origin), s.bodies.At(i).Kinds) {
		g.Slack = 0
	}
}

// NearsGround reports whether a carried body is about to touch something static, such as a low bridge, or to reach
// absent content.
func (s *Store) NearsGround(i int32) bool {
	if !s.GroundKnown(i) {
		return true
	}
	w, p, o := &s.workers[0], s.bodies.Pose(i), s.world.Owners.At(i)
	w.Gather(i, collision.Fixed, p.Centre, p.Swept.Grow(body.Margin/2).Shift(p.Centre.Neg()))
	w.LoadGathered()
	for k := 0; k < len(o.Pieces) && len(w.Finder.Features) > 0; k++ {
		probe.Place(&w.Collider, &o.Pieces[k], &p.Axes, o.Pos.Sub(p.Centre))
		w.Finder.Find(&w.Collider, p.Travel, body.Margin+p.TurnTravel)
		if len(w.Finder.Manifolds) > 0 {
			return true
		}
	}
	return false
}

// SupportHash hashes the static things that a body at rest touches, and the terrain over it.
func (s *Store) SupportHash(i int32) (sum uint64) {
	w, p, o := &s.workers[0], s.bodies.Pose(i), s.world.Owners.At(i)
	w.Gather(i, collision.Fixed, p.Centre, o.Bounds.Grow(body.Margin).Shift(p.Centre.Neg()))
	w.LoadGathered()
	for k := range o.Pieces {
		probe.Place(&w.Collider, &o.Pieces[k], &p.Axes, o.Pos.Sub(p.Centre))
		for n := range w.Finder.Features {
			if w.Finder.Within(n, &w.Collider, body.Margin) {
				sum += w.Hash(w.Finder.Features[n].Source)
			}
		}
	}
	if hit, ok := s.world.Search.TerrainAt(p.Centre); ok && hit.Distance < 0 && s.Outdoors(i) {
		sum += probe.Mix(1, math.Float64bits(hit.Distance))
	}
	return sum + s.vehicles.SupportHash(i)
}

// Outdoors reports whether a body's centre is in no cell.
func (s *Store) Outdoors(i int32) bool {
	_, cell := s.world.Search.CellAt(s.bodies.Pose(i).Centre)
	return cell == nil
}

// OnTerrain reports whether terrain bore a body when its contacts were last found.
func (s *Store) OnTerrain(i int32) bool {
	for c := s.bodies.At(i).Ground.FirstContact; c != none; c = s.links[c].next {
		if s.contacts[c].thing.Kind == collision.Terrain && s.Normal(c).Y > SupportCosine {
			return true
		}
	}
	return false
}

package contact

import (
	"math"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// Collide brings the contacts of the active pairs up to date, and wakes the bodies that they newly touch.
func (s *Store) Collide() {
	s.near = s.pairs.Active.List(s.near)
	s.bodies.Pool.Run(s.jobs.collide, len(s.near), 128)
	s.pairs.ClearLeftBox()
	s.bodies.Activated = false
	for _, c := range s.takeChanges() {
		if c.count < 0 {
			s.RemovePair(c.id)
			continue
		}
		p := s.pairs.At(c.id)
		s.replace(&p.FirstContact, p.Bodies[0], p.Bodies[1], c.id, s.candidates(c))
		s.wakePair(p)
	}
	s.pairs.DropStopped()
	if s.bodies.Activated {
		s.bodies.ListAwake()
	}
}

func (s *Store) collideJob(worker, first, end int) {
	w := &s.workers[worker]
	for _, at := range s.near[first:end] {
		p := s.pairs.At(at)
		i, j := p.Bodies[0], p.Bodies[1]
		a, b := s.bodies.Pose(i), s.bodies.Pose(j)
		if (a.LeftBox || b.LeftBox) && !s.pairs.Tree.Box(s.bodies.At(i).Leaf).Overlaps(*s.pairs.Tree.Box(s.bodies.At(j).Leaf)) {
			w.changes = append(w.changes, change{id: at, count: -1})
			continue
		}
		if a.Kind != physics.DynamicBody && !s.bodies.Awake.Has(j) && s.world.Bodies[j].State == physics.Parked || s.ridesWith(i, j) || s.ridesWith(j, i) {
			continue
		}
		start := len(w.pending)
		if p.FirstContact != none || a.Swept.Overlaps(b.Swept) {
			offset, travel := b.Centre.Sub(a.Centre), b.Travel.Sub(a.Travel)
			place, turn, coming := a.Axes.ApplyTransposed(offset), a.Rot.Inverse().Mul(b.Rot), travel.Len()+a.TurnTravel+b.TurnTravel
			if p.Valid(place, turn, b.CoreRadius, coming) && (a.Kind == physics.DynamicBody || p.FirstContact == none || a.Kind == physics.KinematicBody && s.bodies.Awake.Has(j)) {
				continue
			}
			separation := s.collidePair(w, i, j, offset, travel)
			p.Set(place, turn, separation, min(s.bodies.At(i).InnerRadius, s.bodies.At(j).InnerRadius), coming)
		}
		if p.FirstContact != none || len(w.pending) > start {
			// A sleeper must be woken even if its contacts are like the old ones.
			s.update(w, at, p.FirstContact, start, !s.bodies.Awake.Has(j) || a.Kind == physics.DynamicBody && !s.bodies.Awake.Has(i))
		}
	}
}

// collidePair adds the contacts of two bodies to the worker's candidates, and returns a lower bound on their separation.
func (s *Store) collidePair(w *worker, i, j int32, offset, travel vec) float64 {
	a, b, owners := s.bodies.Pose(i), s.bodies.Pose(j), s.world.Owners
	near := body.Margin + a.TurnTravel + b.TurnTravel
	reach := s.bodies.At(j).Radius + near + travel.Len()
	if separation := offset.Len() - s.bodies.At(i).Radius - s.bodies.At(j).Radius; separation > near+travel.Len() {
		return separation
	}
	w.collided++
	w.Finder.Reset()
	separation := math.MaxFloat64
	origin := owners.At(i).Pos.Sub(b.Centre)
	for k := range owners.At(i).Pieces {
		piece := &owners.At(i).Pieces[k]
		if len(owners.At(i).Pieces) > 1 {
			bounds := piece.Shape.Bounds()
			if a.Axes.Apply(piece.Frame.Pos).Add(origin).Len()-bounds.Max.Max(bounds.Min.Neg()).Len() > reach {
				separation = near
				continue
			}
		}
		// Manifolds merge only if they are about cores of the same radius.
		probe.Place(&w.Finder.Add(math.Float64bits(piece.Shape.Radius()), k).Collider, piece, &a.Axes, origin)
	}

	surface := surface{
		friction:    owners.At(i).Friction,
		restitution: max(s.world.Bodies[i].Restitution, s.world.Bodies[j].Restitution),
		thing:       body.Ref(i),
	}
	origin = owners.At(j).Pos.Sub(b.Centre)
	for k := range owners.At(j).Pieces {
		probe.Place(&w.Collider, &owners.At(j).Pieces[k], &b.Axes, origin)
		separation = min(separation, w.Finder.Find(&w.Collider, travel, near))
		for n := range w.Finder.Manifolds {
			if manifold := &w.Finder.Manifolds[n]; a.Kind != physics.CharacterBody || s.meetsCharacter(i, j, manifold.Normal) {
				w.addCandidate(manifold, &a.Axes, &b.Axes, offset, k, &surface, owners.At(j).Friction)
			}
		}
	}
	if a.Kind == physics.CharacterBody {
		return min(separation, body.Margin)
	}
	return separation
}

// ridesWith reports whether i sleeps in a moving frame, and j is its carrier or sleeps there too.
func (s *Store) ridesWith(i, j int32) bool {
	carrier := s.world.Carrier(i)
	return carrier != none && s.bodies.Carried.Has(i) && (j == carrier || s.bodies.Carried.Has(j) && s.world.Carrier(j) == carrier)
}

// meetsCharacter reports whether a contact is the solver's business: the body lies on the character or runs into
// it. A character that stands on a body or walks into one says how hard by Push.
func (s *Store) meetsCharacter(character, i int32, normal vec) bool {
	const steep, closing = 0.5, 0.05
	w := s.world
	if w.Carrier(character) == i || w.StandsOn(character) == i {
		return false
	}
	vel := w.Bodies[i].Vel.Sub(w.Character(character).Carried)
	return normal.Y > steep || normal.Y > -steep && normal.Dot(vel) < -closing
}

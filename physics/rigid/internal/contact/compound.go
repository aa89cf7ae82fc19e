package contact

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/shadow"
)

// lookAhead is how far beyond the pieces that may touch a compound is searched, in steps of the motion and its margin.
// Finding nothing there saves the next steps from looking, and has the next search go twice as far, up to mostAhead.
const lookAhead, mostAhead = 6, 48

// collidePieces adds the contacts of any two bodies to the worker's candidates, and returns a lower bound on their
// separation. Each piece of the second is tested against all the pieces of the first that are near it, so that the seams
// between those are smooth.
func (s *Store) collidePieces(w *worker, m *meeting) float64 {
	a, b := s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	first, second := s.world.Owners.At(m.i), s.world.Owners.At(m.j)
	// Positions are from the centre of the second.
	originA, originB := first.Pos.Sub(b.Centre), second.Pos.Sub(b.Centre)
	axesA, axesB, travel := &a.Axes, &b.Axes, m.travel
	if l := &w.lead; w.leading {
		axesA, axesB, originA, originB, travel = &l.first.axes, &l.second.axes, l.first.origin, l.second.origin, travel.Sub(l.slide)
	}
	originA = originA.Add(axesA.Apply(m.give))
	stride := m.near + m.travel.Len()
	separation, ahead := math.MaxFloat64, max(float64(lookAhead*stride), min(float64(2*m.clearance), float64(mostAhead*stride)))
	if s.pairs.At(m.at).FirstContact != none {
		ahead = stride // they are most likely still touching
	}
	compound := len(first.Pieces) > 1 || len(second.Pieces) > 1
	if w.ofSecond = append(w.ofSecond[:0], 0); compound {
		separation = ahead
		w.ofSecond = second.PiecesIn(shadow.InAxes(&b.Axes, first.Bounds.Shift(second.Pos.Neg())).Grow(ahead+m.astray), w.ofSecond[:0])
	}
	// These place the second in the axes of the first.
	var axes geom.Mat3
	turnInto(&axes, axesA, axesB)
	origin := axesA.ApplyTransposed(originB.Sub(originA))
	for _, k := range w.ofSecond {
		piece := &second.Pieces[k]
		w.Finder.Reset()
		near := m.near
		if compound {
			frame := piece.Placed(&axes, origin)
			box, sphere := body.BoundsOf(piece.Shape, &frame)
			if !w.leading && a.Kind == physics.DynamicBody {
				near = s.nearOf(m, sphere)
			}
			separation = min(separation, w.listNear(first, &box, sphere, m.ownTravel, near, ahead))
		} else {
			w.ofFirst = append(w.ofFirst[:0], 0)
		}
		var reached geom.Box
		if s.bodies.At(m.i).HasMesh {
			// Nothing is known of the triangles beyond that.
			frame := piece.Placed(axesB, originB)
			reached, separation = body.Sweep(piece.Shape.BoundsIn(&frame).Grow(m.near), travel), min(separation, m.near)
		}
		for _, n := range w.ofFirst {
			w.AddPiece(first, n, axesA, originA, &reached)
		}
		if len(w.Finder.Features) == 0 {
			continue
		}
		probe.Place(&w.Collider, piece, axesB, originB)
		separation = min(separation, w.Finder.Find(&w.Collider, travel, near))
		for n := range w.Finder.Manifolds {
			if manifold := &w.Finder.Manifolds[n]; a.Kind != physics.CharacterBody || s.meetsCharacter(m, manifold.Normal, b.Centre.Add(manifold.Points[0].OnBody)) {
				if w.leading {
					w.lead.undo(manifold)
				}
				if s.bodies.At(m.i).HasMesh {
					m.surface.friction = w.PieceFriction(first, &w.Finder.Features[manifold.Feature])
				}
				w.addCandidate(manifold, &a.Axes, &b.Axes, m.offset, int(k), &m.surface, second.Friction)
			}
		}
	}
	if a.Kind == physics.CharacterBody {
		return min(separation, body.Margin)
	}
	return separation
}

// nearOf returns the separation under which a piece of the second body gets a contact, given its sphere in the axes of the first.
// Turning takes a point off its path in proportion to its distance from the centre, and most pieces are well short of the tips.
func (s *Store) nearOf(m *meeting, piece body.Sphere) float64 {
	a, b, fromA := s.bodies.Pose(m.i), s.bodies.Pose(m.j), piece.Centre.Sub(s.world.Bodies[m.i].Centre)
	armA, armB := fromA.Len()+piece.Radius+m.near+m.travel.Len(), fromA.Sub(m.place).Len()+piece.Radius
	return body.Margin + float64(a.TurnTravel*min(1, armA/a.CoreRadius)) + float64(b.TurnTravel*min(1, armB/b.CoreRadius))
}

// listNear sets ofFirst to the pieces of a body that come near a piece of another, whose box, sphere and travel are in its axes.
// It returns a lower bound on that piece's distance from the rest.
func (w *worker) listNear(o *shadow.Placement, box *geom.Box, sphere body.Sphere, travel vec, near, ahead float64) float64 {
	reached, separation := body.Sweep(box.Grow(near), travel), ahead
	found := o.PiecesIn(box.Grow(ahead), w.ofFirst[:0])
	w.ofFirst = found[:0]
	for _, n := range found {
		if bounds := o.PieceBounds(n); !bounds.Overlaps(reached) {
			separation = min(separation, bounds.Min.Sub(box.Max).Max(box.Min.Sub(bounds.Max)).Max(vec{}).Len())
			continue
		}
		other := body.SphereOf(o.Pieces[n].Shape, &o.Pieces[n].Frame)
		if offset, radii := sphere.Centre.Sub(other.Centre), sphere.Radius+other.Radius; comesWithin(offset, travel, radii+near) {
			w.ofFirst = append(w.ofFirst, n)
		} else {
			separation = min(separation, offset.Len()-radii)
		}
	}
	return separation
}

package contact

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// candidate is a contact that has been found and not yet stored.
type candidate struct {
	Contact
	begun bool
}

// change asks for the contacts of a pair, or of a body with the ground, to be replaced by count of a worker's
// candidates.
type change struct{ id, worker, first, count int32 }

// surface is what a body touches.
type surface struct {
	friction, restitution float32
	thing                 collision.Ref
}

// same reports whether two contacts are with one thing. All terrain is one, so a border starts no new contact.
func same(a, b *collision.Ref) bool {
	return a.Kind == b.Kind && (a.Kind == collision.Terrain || a.Key == b.Key && a.Home == b.Home)
}

// addCandidate turns a manifold, which is relative to B's centre, into a contact in the axes of the two bodies.
func (w *worker) addCandidate(p *narrow.Manifold, a, b *geom.Mat3, offset vec, piece int, s *surface, friction float32) {
	w.pending = index.Resize(w.pending, len(w.pending)+1)
	c := &w.pending[len(w.pending)-1]
	*c = candidate{}
	c.thing, c.piece, c.Normal.W = s.thing, int32(piece), float32(p.Count)
	c.Offset.W = float32(math.Sqrt(float64(s.friction) * float64(friction)))
	c.Radii.X, c.Radii.Y, c.Radii.Z = float32(p.RadiusA), float32(p.RadiusB), s.restitution
	turned := a != &body.Identity
	if c.Normal.Set(p.Normal); turned {
		c.Normal.Set(a.ApplyTransposed(p.Normal))
	}
	for k := range p.Points[:p.Count] {
		onA := p.Points[k].OnFeature.Add(offset)
		if turned {
			onA = a.ApplyTransposed(onA)
		}
		c.Points[k].A.Set(onA)
		c.Points[k].B.Set(b.ApplyTransposed(p.Points[k].OnBody))
	}
}

// update warm-starts the worker's candidates, from start on, from a list of old contacts. If the two match one for one
// it overwrites the list in place. Otherwise, or if mustRequest is set, it requests a change.
func (s *Store) update(w *worker, id, old int32, start int, mustRequest bool) {
	pending := w.pending[start:]
	n, alike := 0, !mustRequest
	for at := old; at != none; at = s.links[at].next {
		s.warmStart(at, pending)
		alike = alike && n < len(pending) && same(&s.contacts[at].thing, &pending[n].thing)
		n++
	}
	if !alike || n != len(pending) {
		w.changes = append(w.changes, change{id, w.index, int32(start), int32(len(pending))})
		return
	}
	for k, at := 0, old; at != none; k, at = k+1, s.links[at].next {
		s.contacts[at] = pending[k].Contact
		s.links[at].Points = uint8(pending[k].Normal.W)
	}
	w.pending = w.pending[:start]
}

// warmStart adds an old contact's impulses to the candidate most like it, and each point's to the nearest point. No
// impulse is lost, so a stack stays up however its points are renumbered.
func (s *Store) warmStart(at int32, pending []candidate) {
	const alike = 0.9 // the cosine between normals
	old, begun := &s.contacts[at], s.links[at].Begun
	var match *candidate
	var least float32 // how unlike that is, once it has a rival
	rivalled := false
	for k := range pending {
		c := &pending[k]
		if !same(&old.thing, &c.thing) {
			continue
		}
		if begun {
			c.begun, c.thing = true, old.thing
		}
		switch {
		case c.piece != old.piece || old.cosine(&c.Contact) <= alike:
		case match == nil:
			match = c
		default:
			if !rivalled {
				least, rivalled = old.unlike(&match.Contact), true
			}
			if own := old.unlike(&c.Contact); own < least {
				match, least = c, own
			}
		}
	}
	if match == nil {
		return
	}
	to, from := &match.Friction, &old.Friction
	to.X, to.Y, to.Z, match.Radii.W, match.Rolling = to.X+from.X, to.Y+from.Y, to.Z+from.Z, match.Radii.W+old.Radii.W, old.Rolling
	for k := range old.Points[:s.links[at].Points] {
		nearest := 0
		if from := &old.Points[k]; match.Normal.W > 1 && from.A.W > 0 {
			nearest, _ = match.nearest(&from.B)
		}
		match.Points[nearest].A.W += old.Points[k].A.W
	}
}

// cosine returns that between the normals of two contacts.
func (c *Contact) cosine(other *Contact) float32 {
	a, b := &c.Normal, &other.Normal
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// nearest returns which of a contact's points is nearest to a place in B's axes, and the square of the distance.
func (c *Contact) nearest(place *wide.Quad) (point int, least float32) {
	least = math.MaxFloat32
	for n := range c.Points[:int(c.Normal.W)] {
		own := &c.Points[n].B
		x, y, z := own.X-place.X, own.Y-place.Y, own.Z-place.Z
		if d := float32(x*x) + float32(y*y) + float32(z*z); d < least {
			point, least = n, d
		}
	}
	return point, least
}

// unlike measures how far another contact's normal is from c's. To tell apart manifolds that share one, it adds the squared
// distance from the point with the greatest impulse to the other's nearest.
func (c *Contact) unlike(other *Contact) float32 {
	most := &c.Points[0]
	for k := range c.Points[:int(c.Normal.W)] {
		if c.Points[k].A.W > most.A.W {
			most = &c.Points[k]
		}
	}
	_, away := other.nearest(&most.B)
	return away - c.cosine(other)
}

// takeChanges returns the workers' changes in order. Their candidates last until a worker next makes one.
func (s *Store) takeChanges() []change {
	s.changes = s.changes[:0]
	for i := range s.workers {
		w := &s.workers[i]
		s.changes, w.changes, w.pending = append(s.changes, w.changes...), w.changes[:0], w.pending[:0]
	}
	slices.SortFunc(s.changes, func(a, b change) int { return cmp.Compare(a.id, b.id) })
	return s.changes
}

func (s *Store) candidates(c change) []candidate {
	return s.workers[c.worker].pending[c.first : c.first+c.count]
}

// replace replaces a list of contacts by candidates, and reports the things that b no longer touches.
func (s *Store) replace(first *int32, a, b, pair int32, pending []candidate) {
	for at := *first; at != none; at = s.links[at].next {
		if s.links[at].Begun && s.isLast(at, pending) {
			s.world.Emit(physics.ContactEnded, b).Other = s.world.Search.Thing(s.contacts[at].thing)
		}
		s.Awake.Remove(at)
		s.free, s.links[at].Points = append(s.free, at), 0
	}
	*first = none
	for k := len(pending) - 1; k >= 0; k-- {
		at := index.Take(&s.contacts, &s.free)
		s.links = index.Resize(s.links, len(s.contacts))
		s.contacts[at] = pending[k].Contact
		s.links[at] = Link{a, b, *first, pair, uint8(pending[k].Normal.W), pending[k].begun}
		*first = at
		s.Awake.Add(at)
	}
}

// isLast reports whether neither a later contact of its list nor a candidate is with the same thing.
func (s *Store) isLast(at int32, pending []candidate) bool {
	thing := &s.contacts[at].thing
	for later := s.links[at].next; later != none; later = s.links[later].next {
		if same(thing, &s.contacts[later].thing) {
			return false
		}
	}
	for k := range pending {
		if same(thing, &pending[k].thing) {
			return false
		}
	}
	return true
}

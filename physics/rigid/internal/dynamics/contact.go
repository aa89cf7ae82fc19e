package dynamics

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// contact is one patch, with the impulses that it last needed.
type contact struct {
	wide.Contact `wire:"Contact"`
	// thing is what the second body touches, and piece the part of it that does.
	thing collision.Ref `wire:"thing"`
	piece int32         `wire:"piece"`
}

// link is what colouring and islands read of a contact.
type link struct {
	a int32 `wire:"a"`
	b int32 `wire:"b"` // a is none for the static world
	// next links the contacts of a pair, or of one body with the static world, for which pair is none.
	next   int32 `wire:"next"`
	pair   int32 `wire:"pair"`
	points uint8 `wire:"points"`
	// begun is true once the game has been told that the two things touch.
	begun bool `wire:"begun"`
}

// draft is a contact that has no place yet.
type draft struct {
	contact
	begun bool
}

// change is a pair, or a body's ground, whose contacts are to be count of a worker's drafts. A pair is to be
// removed if count is negative.
type change struct{ id, worker, first, count int32 }

// surface is what a body touches.
type surface struct {
	friction, restitution float32
	thing                 collision.Ref
}

func (c *contact) forget() {
	c.Friction, c.Radii.W = wide.Quad{}, 0
	for k := range c.Points {
		c.Points[k].A.W = 0
	}
}

// same reports whether two contacts are with one thing. All terrain is one, so a border starts no new contact.
func same(a, b *collision.Ref) bool {
	return a.Kind == b.Kind && (a.Kind == collision.Terrain || a.Key == b.Key && a.Home == b.Home)
}

// addDraft turns a patch, which is relative to B's centre, into a contact in the axes of the two bodies.
func (w *worker) addDraft(p *narrow.Manifold, a, b *geom.Mat3, offset vec, piece int, s *surface, friction float32) {
	w.fresh = append(w.fresh, draft{})
	c := &w.fresh[len(w.fresh)-1]
	c.thing, c.piece = s.thing, int32(piece)
	c.Normal = wide.Pack(a.ApplyTransposed(p.Normal), float64(p.Count))
	c.Offset.W = float32(math.Sqrt(float64(s.friction) * float64(friction)))
	c.Radii = wide.Quad{X: float32(p.RadiusA), Y: float32(p.RadiusB), Z: s.restitution}
	for k, point := range p.Points[:p.Count] {
		c.Points[k].A.Set(a.ApplyTransposed(point.OnFeature.Add(offset)))
		c.Points[k].B.Set(b.ApplyTransposed(point.OnBody))
	}
}

// settle hands the drafts from start what the old contacts had learnt. If they match one for one it writes them
// in place; otherwise, or if it must, it leaves a change to be made in order.
func (e *Engine) settle(w *worker, id, old int32, start int, must bool) {
	fresh := w.fresh[start:]
	n, alike := 0, !must
	for at := old; at != none; at = e.links[at].next {
		e.bequeath(at, fresh)
		alike = alike && n < len(fresh) && same(&e.contacts[at].thing, &fresh[n].thing)
		n++
	}
	if !alike || n != len(fresh) {
		w.changes = append(w.changes, change{id, w.index, int32(start), int32(len(fresh))})
		return
	}
	for k, at := 0, old; at != none; k, at = k+1, e.links[at].next {
		e.contacts[at], e.links[at].points = fresh[k].contact, uint8(fresh[k].Normal.W)
	}
	w.fresh = w.fresh[:start]
}

// bequeath gives an old contact's impulses to the draft most like it, each point's to the nearest. None is lost,
// so a stack stays up however its points are renumbered.
func (e *Engine) bequeath(at int32, fresh []draft) {
	const alike = 0.9 // the cosine between normals
	old := &e.contacts[at]
	var heir *draft
	least := math.MaxFloat64
	for k := range fresh {
		c := &fresh[k]
		if !same(&old.thing, &c.thing) {
			continue
		}
		if e.links[at].begun {
			c.begun, c.thing = true, old.thing
		}
		if likeness := c.Normal.Vec().Dot(old.Normal.Vec()); c.piece == old.piece && likeness > alike {
			unlike := 1 - likeness
			if len(fresh) > 1 {
				unlike += old.awayFrom(&c.contact)
			}
			if unlike < least {
				heir, least = c, unlike
			}
		}
	}
	if heir == nil {
		return
	}
	heir.Friction.Set(heir.Friction.Vec().Add(old.Friction.Vec()))
	heir.Radii.W += old.Radii.W
	for k := range old.Points[:int(old.Normal.W)] {
		from := &old.Points[k]
		nearest, _ := heir.nearest(from.B.Vec())
		heir.Points[nearest].A.W += from.A.W
	}
}

// nearest returns which of a contact's points is nearest to a place in B's axes, and the square of the distance.
func (c *contact) nearest(place vec) (point int, least float64) {
	least = math.MaxFloat64
	for n := range c.Points[:int(c.Normal.W)] {
		if d := c.Points[n].B.Vec().Sub(place).LenSq(); d < least {
			point, least = n, d
		}
	}
	return point, least
}

// awayFrom returns the square of how far the point that bears most is from another contact. It tells apart patches
// that share a normal.
func (c *contact) awayFrom(other *contact) float64 {
	most := &c.Points[0]
	for k := range c.Points[:int(c.Normal.W)] {
		if c.Points[k].A.W > most.A.W {
			most = &c.Points[k]
		}
	}
	_, away := other.nearest(most.B.Vec())
	return away
}

// takeChanges returns the workers' changes in order. Their drafts last until a worker next makes one.
func (e *Engine) takeChanges() []change {
	e.changes = e.changes[:0]
	for i := range e.workers {
		w := &e.workers[i]
		e.changes, w.changes, w.fresh = append(e.changes, w.changes...), w.changes[:0], w.fresh[:0]
	}
	if len(e.workers) > 1 {
		slices.SortFunc(e.changes, func(a, b change) int { return cmp.Compare(a.id, b.id) })
	}
	return e.changes
}

func (e *Engine) drafts(c change) []draft {
	return e.workers[c.worker].fresh[c.first : c.first+c.count]
}

// replaceContacts makes a list of contacts the drafts, and reports the things that b no longer touches.
func (e *Engine) replaceContacts(first *int32, a, b, pair int32, fresh []draft) {
	for at := *first; at != none; at = e.links[at].next {
		if e.links[at].begun && e.isLast(at, fresh) {
			e.World.Emit(physics.ContactEnded, b).Other = e.World.Search.Thing(e.contacts[at].thing)
		}
		e.live.remove(at)
		e.freeContacts = append(e.freeContacts, at)
	}
	*first = none
	for k := len(fresh) - 1; k >= 0; k-- {
		at := take(&e.contacts, &e.freeContacts)
		e.links = resize(e.links, len(e.contacts))
		e.contacts[at], e.links[at] = fresh[k].contact, link{a, b, *first, pair, uint8(fresh[k].Normal.W), fresh[k].begun}
		*first = at
		e.live.add(at)
	}
}

// isLast reports whether neither a later contact of its list nor a draft is with the same thing.
func (e *Engine) isLast(at int32, fresh []draft) bool {
	thing := &e.contacts[at].thing
	for later := e.links[at].next; later != none; later = e.links[later].next {
		if same(thing, &e.contacts[later].thing) {
			return false
		}
	}
	for k := range fresh {
		if same(thing, &fresh[k].thing) {
			return false
		}
	}
	return true
}

// eachContact yields a body's contacts.
func (e *Engine) eachContact(i int32, yield func(int32)) {
	for c := e.bodies[i].ground.first; c != none; c = e.links[c].next {
		yield(c)
	}
	for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
		for c := e.pairs[at].first; c != none; c = e.links[c].next {
			yield(c)
		}
	}
}

// normal returns a contact's normal in world axes.
func (e *Engine) normal(at int32) vec {
	if a := e.links[at].a; a != none {
		return e.poses[a].axes.Apply(e.contacts[at].Normal.Vec())
	}
	return e.contacts[at].Normal.Vec()
}

// reportContacts tells of the things that pressed on each other for the first time.
func (e *Engine) reportContacts() {
	for _, at := range e.untold {
		l, c := &e.links[at], &e.contacts[at]
		if l.begun || !(c.Friction.W > 0) {
			continue
		}
		event := e.World.Emit(physics.ContactBegan, l.b)
		event.Other, event.Normal = e.World.Search.Thing(c.thing), e.normal(at)
		// The point is the mean of those that are down, or of all if the bodies have already rebounded.
		var sum vec
		weights := 0.0
		for _, point := range c.Points[:l.points] {
			weight := float64(point.A.W) + float64(1e-6*float64(c.Friction.W))
			sum, weights = sum.AddScaled(point.B.Vec(), weight), weights+weight
		}
		p := &e.poses[l.b]
		event.Point = p.centre.Add(p.axes.Apply(sum.Scale(1/weights))).AddScaled(event.Normal, -float64(c.Radii.Y))

		first := e.bodies[l.b].ground.first
		if l.pair != none {
			first = e.pairs[l.pair].first
		}
		for k := first; k != none; k = e.links[k].next {
			if same(&c.thing, &e.contacts[k].thing) {
				e.links[k].begun, e.contacts[k].thing = true, c.thing
				event.Impulse += float64(e.contacts[k].Friction.W)
			}
		}
	}
}

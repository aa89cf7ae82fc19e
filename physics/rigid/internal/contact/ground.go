package contact

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// CollideGround predicts the motion of each body in Moving, and brings its contacts with the static world up to date.
// It marks as blocked those that would reach absent content, and queues for the broad phase those that left their boxes.
func (s *Store) CollideGround() {
	probe.RenewPatches(s.probes)
	s.notable = index.Resize(s.notable, len(s.bodies.Moving))
	s.bodies.Pool.Run(s.jobs.ground, len(s.bodies.Moving), max(1, s.bodies.Grain))
	s.setGrain()
	for _, c := range s.takeChanges() {
		s.replace(&s.bodies.At(c.id).Ground.FirstContact, none, c.id, none, s.candidates(c))
	}
	for k, i := range s.bodies.Moving {
		if !s.notable[k] {
			continue
		}
		if s.bodies.At(i).Failed {
			s.bodies.Stop(i)
		}
		s.bodies.MayBeBlocked = s.bodies.MayBeBlocked || s.bodies.At(i).Blocked
		s.pairs.Queue(i)
	}
}

// setGrain sets how many bodies a worker takes at once, by what they have just cost.
func (s *Store) setGrain() {
	const most, costOfGrain = 64, 128
	cost := 0
	for k := range s.workers {
		cost, s.workers[k].groundCost = cost+s.workers[k].groundCost, 0
	}
	s.bodies.Grain = max(1, min(most, costOfGrain*(len(s.bodies.Moving)+1)/(cost+1)))
}

// due is a body whose contacts with the static world must be found again, with the rotation vector by which it will turn.
type due struct {
	// place is where it is in Moving.
	place int
	turn  vec
}

// groundJob predicts a run of bodies before it collides any. It then knows which will need their triangles, and fetches those
// one body ahead.
func (s *Store) groundJob(worker, first, end int) {
	w, moving := &s.workers[worker], s.bodies.Moving
	var run [64]due
	for ; first < end; first += len(run) {
		count := 0
		for k := first; k < min(first+len(run), end); k++ {
			if k+2 < end {
				s.bodies.PrefetchPrediction(moving[k+2])
			}
			i := moving[k]
			run[count].place, run[count].turn = k, s.bodies.Predict(i)
			b, p := s.bodies.At(i), s.bodies.Pose(i)
			count += index.Bit(!b.Ground.Valid(p.Centre.Sub(b.Ground.Origin), p.Rot, p.CoreRadius, p.Travel.Len()+p.TurnTravel))
			s.notable[k] = s.pairs.CheckBox(i) || b.Failed || b.Blocked
		}
		for n := range run[:count] {
			if n+2 < count {
				s.prefetchGround(moving[run[n+1].place], moving[run[n+2].place])
			}
			k := run[n].place
			i := moving[k]
			b, p, patch := s.bodies.At(i), s.bodies.Pose(i), w.Cover(i)
			if b.Blocked = (patch == nil || b.Vehicle != 0) && !s.GroundKnown(i); b.Blocked {
				s.notable[k] = true
			} else {
				s.updateGround(w, i, run[n].turn, patch, body.IsFast(p.Travel.Len()+p.TurnTravel))
			}
		}
	}
}

// prefetchGround starts to fetch the triangles of the next body, and the records that lead to those of the one after.
func (s *Store) prefetchGround(next, later int32) {
	patch, form := bvh.Address(&s.bodies.Patches.Of[later]), bvh.Address(s.bodies.Form(later))
	link := form
	if first := s.bodies.At(later).Ground.FirstContact; first != none {
		link = bvh.Address(&s.links[first])
	}
	bvh.PrefetchTwoLines(patch, patch+64)
	bvh.PrefetchTwoLines(form, link)
	s.bodies.PrefetchPatch(next)
}

// Region returns the box in which a body must know the static world to take its step.
func (s *Store) Region(i int32) geom.Box {
	low, high := s.bodies.Pose(i).Reach()
	return s.vehicles.WithWheels(i, geom.Box{Min: low, Max: high})
}

// GroundKnown reports whether enough of the static world is resident for a body to take its step.
func (s *Store) GroundKnown(i int32) bool {
	world := s.world
	return world.Search.Known(s.Region(i), s.bodies.At(i).Kinds) && !world.Search.Beneath(s.bodies.Pose(i).Centre) || s.bodies.Sheltered(i)
}

// updateGround is findGround, given the body's patch or nil. A fast body that is in the clear remembers nothing.
func (s *Store) updateGround(w *worker, i int32, turn vec, patch *body.Patch, fast bool) {
	g, start := &s.bodies.At(i).Ground, len(w.pending)
	w.collided++
	clear := patch != nil && len(patch.Triangles) == 0 && g.FirstContact == none
	if !clear || !fast {
		s.findGround(w, i, turn, clear)
	}
	if fast && g.FirstContact == none && len(w.pending) == start && (clear || g.Separation == 0) {
		*g = body.Ground{}
		g.FirstContact = none
	}
}

// findGround finds the contacts with the static world of a body that is about to turn by a rotation vector.
// One that is in the clear has none.
func (s *Store) findGround(w *worker, i int32, turn vec, clear bool) {
	b, p := s.bodies.At(i), s.bodies.Pose(i)
	g, start := &b.Ground, len(w.pending)
	low, high := p.Reach()
	g.Origin, g.Box.Min, g.Box.Max = p.Centre, low.Sub(p.Centre), high.Sub(p.Centre)
	if g.Slack = body.SlackOf(0, b.InnerRadius, p.Travel.Len()+p.TurnTravel); g.Slack > 0 {
		g.Set(vec{}, p.Rot)
	}
	w.leading = b.HasCylinder && g.FirstContact != none && s.setLead(&w.lead, none, i)
	if w.leading {
		g.Slack = 0
	}
	if g.Hash, g.Separation = 0, 0; clear {
		return
	}
	if form := s.bodies.Form(i); form.Shape != nil {
		s.collideForm(w, i, form)
	} else {
		s.collideCompound(w, i, turn)
	}
	if g.FirstContact != none || len(w.pending) > start {
		s.update(w, i, g.FirstContact, start, false)
	}
}

// prefetchContacts starts to fetch a list of contacts.
func (s *Store) prefetchContacts(first int32) {
	for at := first; at != none; at = s.links[at].next {
		bvh.Prefetch(&s.contacts[at])
	}
}

// collideForm adds to the worker's candidates the contacts of a body of one shape with the static world.
func (s *Store) collideForm(w *worker, i int32, form *body.Form) {
	g, p := &s.bodies.At(i).Ground, s.bodies.Pose(i)
	w.groundCost++
	if w.Gather(i, collision.Fixed, g.Origin, &g.Box); w.Count() > 0 {
		s.prefetchContacts(g.FirstContact)
		probe.PlaceForm(&w.Collider, form, &p.Axes)
		s.collideGathered(w, i, 0, p.Travel, body.Margin+p.TurnTravel)
	}
}

// collideCompound is collideForm for a body of several pieces, which is about to turn by a rotation vector.
func (s *Store) collideCompound(w *worker, i int32, turn vec) {
	b, start := s.bodies.At(i), len(w.pending)
	s.prefetchContacts(b.Ground.FirstContact)
	var c course
	s.setCourse(&c, i, &b.Ground.Box)
	if s.bodies.Pose(i).TurnTravel > body.Margin {
		c.turn, c.leeway = turn, body.Margin
		if b.FirstPair != none || b.FirstJoint != none {
			// Another body may stop it turning, or turn it back.
			c.leeway += c.greatestSwing(s.world.Owners.At(i))
		}
	}
	if blow := s.collideCourse(w, i, &c); blow > c.leeway && c.turn != (vec{}) {
		// What stops one piece may send any other about as far off its path.
		w.pending, c.leeway, b.Ground.Hash, b.Ground.Separation = w.pending[:start], blow, 0, 0
		s.collideCourse(w, i, &c)
	}
}

// collideCourse collides each piece of a compound. It returns the most by which a contact will cut a piece's travel short.
func (s *Store) collideCourse(w *worker, i int32, c *course) (blow float64) {
	g, p, o := &s.bodies.At(i).Ground, s.bodies.Pose(i), s.world.Owners.At(i)
	gathering := c
	if g.Slack > 0 {
		cached := s.cachedCourse(i)
		gathering = &cached
	}
	s.eachPiece(w, i, g.Origin, gathering, func(piece int) {
		travel, margin := c.of(o, piece)
		probe.Place(&w.Collider, &o.Pieces[piece], &p.Axes, c.origin)
		s.collideGathered(w, i, piece, travel, margin)
		for n := 0; n < len(w.Finder.Manifolds) && c.turn != (vec{}); n++ {
			m := &w.Finder.Manifolds[n]
			for k := range m.Count {
				blow = max(blow, -m.Normal.Dot(travel)-max(0, m.Points[k].Separation))
			}
		}
	})
	w.groundCost += len(o.Pieces)
	return blow
}

// collideGathered adds to the worker's candidates the contacts of its collider, a piece of a body, with what has been gathered.
func (s *Store) collideGathered(w *worker, i int32, piece int, travel vec, margin float64) {
	g, axes, form := &s.bodies.At(i).Ground, &s.bodies.Pose(i).Axes, s.bodies.Form(i)
	if g.Slack > 0 {
		g.Hash += w.HashAll()
	}
	w.groundCost += w.Count()
	w.LoadGathered()
	if w.leading {
		probe.Place(&w.Collider, &s.world.Owners.At(i).Pieces[piece], &w.lead.second.axes, w.lead.second.origin)
		travel = travel.Sub(w.lead.slide)
	}
	if separation := float32(w.Finder.Find(&w.Collider, travel, margin)); separation < g.Separation {
		g.Separation = separation
	}
	for n := range w.Finder.Manifolds {
		m := &w.Finder.Manifolds[n]
		f := w.Feature(w.Finder.Features[m.Feature].Source)
		if w.leading {
			w.lead.undo(m)
		}
		w.addCandidate(m, &body.Identity, axes, vec{}, piece, &surface{f.Friction, form.Restitution, f.Ref}, form.Friction)
	}
}

// RecheckGround drops a body's cached contacts with the static world if a commit has changed what they were found
// from. So it makes no difference to the result how near a commit must come for this to be called.
func (s *Store) RecheckGround(i int32) {
	w, g := &s.workers[0], &s.bodies.At(i).Ground
	if g.Slack == 0 {
		return
	}
	c, hash := s.cachedCourse(i), uint64(0)
	s.eachPiece(w, i, g.Origin, &c, func(int) { hash += w.HashAll() })
	if hash != g.Hash || !s.world.Search.Known(g.Box.Shift(g.Origin), s.bodies.At(i).Kinds) {
		g.Slack = 0
	}
}

// NearsGround reports whether a carried body is about to touch something static, such as a low bridge, or to reach
// absent content.
func (s *Store) NearsGround(i int32) bool {
	if !s.GroundKnown(i) {
		return true
	}
	w, p, near := &s.workers[0], s.bodies.Pose(i), false
	var c course
	low, high := p.Reach()
	region := geom.Box{Min: low.Sub(p.Centre), Max: high.Sub(p.Centre)}
	s.setCourse(&c, i, &region)
	s.eachPiece(w, i, p.Centre, &c, func(piece int) {
		s.load(w, i, piece)
		w.Finder.Find(&w.Collider, c.travel, c.margin)
		near = near || len(w.Finder.Manifolds) > 0
	})
	return near
}

// SupportHash hashes the static things that a body at rest touches, the terrain over it and the water that it is in.
func (s *Store) SupportHash(i int32) (sum uint64) {
	w, p := &s.workers[0], s.bodies.Pose(i)
	var c course
	region := s.world.Owners.At(i).Bounds.Grow(body.Margin).Shift(p.Centre.Neg())
	s.setCourse(&c, i, &region)
	c.travel, c.margin = vec{}, body.Margin
	s.eachPiece(w, i, p.Centre, &c, func(piece int) {
		s.load(w, i, piece)
		for n := range w.Finder.Features {
			if w.Finder.Within(n, &w.Collider, body.Margin) {
				sum += w.Hash(w.Finder.Features[n].Source)
			}
		}
	})
	if hit, ok := s.world.Search.TerrainAt(p.Centre); ok && hit.Distance < 0 && s.Outdoors(i) {
		sum += probe.Mix(1, math.Float64bits(hit.Distance))
	}
	return sum + s.vehicles.SupportHash(i) + s.world.WaterHash(i)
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

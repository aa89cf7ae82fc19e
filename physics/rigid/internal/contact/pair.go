package contact

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// Collide brings the contacts of the active pairs up to date, and wakes the bodies that they newly touch.
func (s *Store) Collide() {
	s.bodies.Pool.Run(s.jobs.collide, s.pairs.ListActive(), broadphase.SiftBatch)
	s.bodies.Activated = false
	s.pairs.RemoveParted(s.RemovePair)
	for _, c := range s.takeChanges() {
		p := s.pairs.At(c.id)
		s.replace(&p.FirstContact, p.Bodies[0], p.Bodies[1], c.id, s.candidates(c))
		s.pairs.ContactsChanged(c.id)
		s.wakePair(p)
	}
	s.pairs.DropStopped()
	if s.bodies.Activated {
		s.bodies.ListAwake()
	}
}

// collideJob fetches each pair's contacts one test ahead, so that it seldom waits for memory.
func (s *Store) collideJob(worker, first, end int) {
	w := &s.workers[worker]
	var batch [broadphase.SiftBatch]int32
	for ; first < end; first += len(batch) {
		stale := s.keepStale(s.pairs.Sift(first, min(first+len(batch), end), &batch))
		for k, at := range stale {
			if k+1 < len(stale) {
				s.prefetchTest(s.pairs.At(stale[k+1]))
			}
			s.collidePair(w, at)
		}
	}
	s.collideBoxes(w)
}

// keepStale drops the pairs whose contacts are still good. It fetches their poses a few pairs ahead, and takes no branch on what
// it finds, so that the work on one pair overlaps that on the next.
func (s *Store) keepStale(pairs []int32) []int32 {
	const ahead = 4
	for _, at := range pairs[:min(ahead, len(pairs))] {
		s.pairs.Prefetch(at)
	}
	kept := 0
	for k, at := range pairs {
		if k+ahead < len(pairs) {
			s.pairs.Prefetch(pairs[k+ahead])
		}
		pairs[kept] = at
		kept += index.Bit(s.isStale(s.pairs.At(at)))
	}
	return pairs[:kept]
}

// prefetchTest starts to fetch what a pair's test reads beyond its poses.
func (s *Store) prefetchTest(p *broadphase.Pair) {
	a, b := bvh.Address(s.bodies.Form(p.Bodies[0])), bvh.Address(s.bodies.Form(p.Bodies[1]))
	if p.FirstContact == none {
		bvh.PrefetchLines(&[8]uintptr{a, b, a, a, a, a, a, a})
		return
	}
	c := bvh.Address(&s.contacts[p.FirstContact])
	bvh.PrefetchLines(&[8]uintptr{a, b, c, c + 64, c + 128, c + 192, bvh.Address(&s.links[p.FirstContact]), a})
}

// isStale reports whether a pair's contacts must be found again.
func (s *Store) isStale(p *broadphase.Pair) bool {
	i, j := p.Bodies[0], p.Bodies[1]
	a, b := s.bodies.Pose(i), s.bodies.Pose(j)
	if a.Kind != physics.DynamicBody && !s.bodies.Awake.Has(j) && s.world.Bodies[j].State == physics.Parked ||
		a.Kind == physics.CharacterBody && s.restsUnder(i, j, p.FirstContact) ||
		!s.bodies.Carried.Unused() && (s.ridesWith(i, j) || s.ridesWith(j, i)) {
		return false
	}
	if p.Slack == 0 || a.Kind != physics.DynamicBody && p.FirstContact != none && (a.Kind != physics.KinematicBody || !s.bodies.Awake.Has(j)) {
		return true
	}
	// Most are settled by the travel of the centres, which is quicker to find than the closer bound for a kinematic body.
	left := p.Left(a.Axes.ApplyTransposed(b.Centre.Sub(a.Centre)), a.Rot.Inverse().Mul(b.Rot), b.CoreRadius)
	allowed := body.Allows(left, b.Travel.Sub(a.Travel).Len()+a.TurnTravel+b.TurnTravel)
	if a.Kind != physics.KinematicBody || allowed || left <= 0 {
		return !allowed
	}
	travel, turnTravel := s.relativeTravel(i, j)
	return !body.Allows(left, travel.Len()+turnTravel)
}

// relativeTravel returns the travel of j against i, and how far their turning may take any point off that path. It is
// against the centre of i or, if i is kinematic and that is closer, against its part that is near j. So what lies on a ship
// that turns needs no margin for the swing of its bow.
func (s *Store) relativeTravel(i, j int32) (travel vec, turnTravel float64) {
	a, b := s.bodies.Pose(i), s.bodies.Pose(j)
	if travel, turnTravel = b.Travel.Sub(a.Travel), a.TurnTravel+b.TurnTravel; a.Kind != physics.KinematicBody || a.TurnTravel == 0 {
		return travel, turnTravel
	}
	turn := s.world.Bodies[i].Spin.Scale(s.bodies.Seconds)
	swing := turn.Cross(b.Centre.Sub(a.Centre))
	if own := b.TurnTravel + float64(turn.Len()*(s.bodies.Form(j).Radius+travel.Len()+float64(swing.Len()/2))); own < turnTravel {
		return travel.Sub(swing), own
	}
	return travel, turnTravel
}

// meeting is two bodies that are being tested.
type meeting struct {
	// at is their pair.
	at, i, j int32
	// offset is from the centre of i to that of j, and travel is how far that changes in this step. place and
	// ownTravel are the same in the axes of i.
	offset, travel, place, ownTravel vec
	// near is the separation under which they get a contact.
	near float64
	// turnTravel is how far their turning may take any point off its path.
	turnTravel float64
	// clearance is how far they could move after their last test, and not need another.
	clearance float64
	// give is that of a press. astray bounds how far the two are tested from where their bounds are.
	give    vec
	astray  float64
	surface surface
	// touched is true for a character and a body that had a contact in the last step.
	touched bool
	// watched says that contacts may not be enough to keep them apart.
	watched bool
}

// collidePair finds the contacts of a pair, or leaves it to wait for other pairs of boxes.
func (s *Store) collidePair(w *worker, at int32) {
	p, m := s.pairs.At(at), &w.boxes.meetings[w.boxes.count]
	m.at, m.i, m.j = at, p.Bodies[0], p.Bodies[1]
	a, b, formA, formB := s.bodies.Pose(m.i), s.bodies.Pose(m.j), s.bodies.Form(m.i), s.bodies.Form(m.j)
	m.travel, m.turnTravel = s.relativeTravel(m.i, m.j)
	m.offset, m.clearance, m.give, m.astray, m.touched = b.Centre.Sub(a.Centre), float64(p.Slack), vec{}, 0, false
	m.place, m.near = a.Axes.ApplyTransposed(m.offset), body.Margin+m.turnTravel
	start, radii := len(w.pending), formA.Radius+formB.Radius
	squeeze := s.squeezeOf(p)
	if squeeze != nil {
		m.give, m.astray = squeeze.Give, squeeze.Give.Len()
	}
	swings := a.Kind != physics.CharacterBody && s.swings(m)
	if w.leading, m.watched = false, squeeze != nil; swings {
		m.travel, m.near = b.Travel.Sub(a.Travel), body.Margin
	}
	if !comesWithin(m.offset, m.travel, radii+m.near+m.astray) {
		s.finishPair(w, m, start, m.offset.Len()-radii-m.astray)
		return
	}
	w.collided++
	m.ownTravel = a.Axes.ApplyTransposed(m.travel)
	m.surface.friction, m.surface.restitution, m.surface.thing = formA.Friction, max(formA.Restitution, formB.Restitution), body.Ref(m.i)
	switch {
	case swings:
		separation := m.offset.Len() - radii - m.astray
		m.astray, m.watched = m.astray+m.travel.Len()+float64(2*radii), true
		s.collideSwing(w, m)
		s.finishPair(w, m, start, separation)
	case a.Kind == physics.CharacterBody:
		s.finishPair(w, m, start, s.collideCharacter(w, m, p.FirstContact != none))
	case squeeze == nil && formA.IsPlainBox() && formB.IsPlainBox():
		s.queueBoxes(w)
	default:
		separation, found := s.collideShapes(w, m, p)
		if !found {
			w.leading = p.FirstContact != none && s.setLead(&w.lead, m.i, m.j)
			separation = s.collidePieces(w, m)
		}
		s.finishPair(w, m, start, separation)
	}
}

// finishPair stores what a pair's test has found: a separation, and the worker's candidates from start on.
func (s *Store) finishPair(w *worker, m *meeting, start int, separation float64) {
	p, a, b := s.pairs.At(m.at), s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	inner := float64(min(s.bodies.Form(m.i).InnerRadius, s.bodies.Form(m.j).InnerRadius))
	if p.Slack = body.SlackOf(separation, inner, m.travel.Len()+m.turnTravel); p.Slack > 0 {
		p.Set(m.place, a.Rot.Inverse().Mul(b.Rot))
	}
	watched := m.watched || s.isDeep(m, separation)
	if watched {
		w.watched = append(w.watched, m.at)
	}
	if w.leading || watched {
		p.Slack = 0
	}
	if p.FirstContact != none || len(w.pending) > start {
		// A sleeper must be woken even if its contacts are like the old ones.
		s.update(w, m.at, p.FirstContact, start, !s.bodies.Awake.Has(m.j) || a.Kind == physics.DynamicBody && !s.bodies.Awake.Has(m.i))
	}
}

// squeezeOf returns the squeeze of a pair's second body by its first, or nil.
func (s *Store) squeezeOf(p *broadphase.Pair) *body.Squeeze {
	if len(s.bodies.Squeezes) == 0 {
		return nil
	}
	return s.bodies.SqueezeOf(p.Bodies[1], p.Bodies[0])
}

// isDeep reports whether two bodies at a separation are near the most that they may overlap by.
func (s *Store) isDeep(m *meeting, separation float64) bool {
	const near = 0.5
	return separation < -float64(near*s.bodies.LeastOverlap()) && separation < -float64(near*s.bodies.FirmOverlap(m.i, m.j)) && separation < -float64(near*s.bodies.MaxOverlap(m.i, m.j))
}

// TakeWatched returns the pairs, found since the last call, whose contacts may not be enough to keep them apart. They are in no
// order, and the list lasts until the next step.
func (s *Store) TakeWatched() []int32 {
	all := s.workers[0].watched
	for k := range s.workers[1:] {
		w := &s.workers[k+1]
		all, w.watched = append(all, w.watched...), w.watched[:0]
	}
	s.workers[0].watched = all[:0]
	return all
}

// comesWithin reports whether two points come within a distance, as the offset between them changes by travel.
func comesWithin(offset, travel vec, distance float64) bool {
	if offset.LenSq() <= distance*distance {
		return true
	}
	share := max(0, min(1, -offset.Dot(travel)/(travel.LenSq()+1e-30)))
	return offset.AddScaled(travel, share).LenSq() <= distance*distance
}

// collideShapes is collidePieces for two bodies of one shape each. It reports false if the
// narrow phase has no short way for them.
func (s *Store) collideShapes(w *worker, m *meeting, p *broadphase.Pair) (separation float64, found bool) {
	a, b, pair := s.bodies.Form(m.i), s.bodies.Form(m.j), &w.pair
	if a.Shape == nil || b.Shape == nil || m.give != (vec{}) {
		return 0, false
	}
	var axes geom.Mat3 // of j, in those of i
	turnInto(&axes, &s.bodies.Pose(m.i).Axes, &s.bodies.Pose(m.j).Axes)
	pair.A, pair.B, pair.Pos, pair.Hint = a.Shape, b.Shape, axes.Apply(b.Origin).Add(m.place).Sub(a.Origin), vec{}
	if pair.Rot.X, pair.Rot.Y, pair.Rot.Z = axes.X, axes.Y, axes.Z; b.Turn != nil {
		pair.Rot = axes.Mul(b.Turn)
	}
	if pair.Nearest = p.Nearest; p.FirstContact != none {
		pair.Hint = s.contacts[p.FirstContact].Normal.Vec()
	}
	travel, turn := m.ownTravel, a.Turn
	if turn != nil {
		turnInto(&pair.Rot, turn, &pair.Rot)
		pair.Pos, pair.Hint, travel = turn.ApplyTransposed(pair.Pos), turn.ApplyTransposed(pair.Hint), turn.ApplyTransposed(travel)
	}
	separation, found = w.Finder.FindPair(pair, travel, m.near)
	if p.Nearest = pair.Nearest; len(w.Finder.Manifolds) == 0 {
		return separation, found
	}
	manifold, origin := &w.Finder.Manifolds[0], a.Origin.Sub(m.place)
	if turn != nil {
		manifold.Normal = turn.Apply(manifold.Normal)
	}
	for k := range manifold.Points[:manifold.Count] {
		q := &manifold.Points[k]
		if turn != nil {
			q.OnFeature, q.OnBody = turn.Apply(q.OnFeature), turn.Apply(q.OnBody)
		}
		q.OnFeature, q.OnBody = q.OnFeature.Add(origin), q.OnBody.Add(origin)
	}
	w.addCandidate(manifold, &body.Identity, &axes, m.place, 0, &m.surface, b.Friction)
	return separation, true
}

// turnInto writes a rotation as it is seen in some axes.
func turnInto(seen, axes, rot *geom.Mat3) {
	seen.X, seen.Y, seen.Z = axes.ApplyTransposed(rot.X), axes.ApplyTransposed(rot.Y), axes.ApplyTransposed(rot.Z)
}

// ridesWith reports whether i sleeps in a moving frame, and j is its carrier or sleeps there too.
func (s *Store) ridesWith(i, j int32) bool {
	carrier := s.world.Carrier(i)
	return carrier != none && s.bodies.Carried.Has(i) && (j == carrier || s.bodies.Carried.Has(j) && s.world.Carrier(j) == carrier)
}

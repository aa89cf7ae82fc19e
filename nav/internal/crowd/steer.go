package crowd

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/nav/internal/tile"
	"github.com/terrane/terrane/physics"
)

// Of two walkers that meet, one has the right of way, and the other keeps a little room around it. So the first can always move,
// and nobody presses on a queue from behind. Of two that go the same way, the one in front is first. Otherwise the one that has had
// its goal for longer is, with all those that go its way near it: a stream passes through a door together, and then it is the
// other side's turn. One that cannot give way, so that the stream gets nowhere, takes the right of way for its own side.

const (
	// A walker keeps roomShare of its radius from one that has the right of way, and closes any gap within about closingTime seconds.
	roomShare, closingTime = 0.5, 0.25
	// It turns aside for a walker that it would meet within foresight seconds.
	foresight = 1.5
	// sameWay is the least cosine between the courses of two that go the same way.
	sameWay = 0.3
	// A rank that is not heard again from its owner is forgotten after rankTicks.
	rankTicks = 2 * physics.TickRate
	// A stream that has stood for corneredTicks loses the right of way after as many more. One stands at under standingShare of its speed.
	corneredTicks, standingShare = 2 * physics.TickRate / 3, 0.05
)

// steer chooses a walker's velocity.
func (c *Crowd) steer(w *Walker, s *stance) geom.Vec3 {
	near, speed := c.lookAround(w, s), w.Goal.Speed
	c.settleRights(w, s, near)
	velocity := detour(w, s, near).Scale(min(speed, s.room/dt))
	for i := range near {
		if n := &near[i]; n.walker != nil && (n.walker.Heading.Dot(w.Heading) < 0.7 || speed > 1.2*n.walker.Goal.Speed) {
			velocity = velocity.Add(sidestep(velocity, n, s))
		}
	}
	if out, ok := c.wayOut(w, s, near); ok {
		velocity = out
	}
	if velocity = c.keepClear(w, s, near, velocity); w.Heading == (geom.Vec3{}) && velocity.Len() < speed/100 {
		return geom.Vec3{}
	}
	if s.onMesh && s.hold.Off == (geom.Vec3{}) {
		// So nobody is jostled off a ledge, or into a locked volume.
		velocity = keepOnMesh(s, velocity.Scale(dt)).Scale(1 / dt)
	}
	return velocity
}

// keepOnMesh returns how much of a move stays on the mesh. Its edges are ragged, and a walker that catches on a corner steps aside by
// up to a cell.
func keepOnMesh(s *stance, move geom.Vec3) geom.Vec3 {
	slid := s.window.Slide(&s.hold, move)
	if slid.Dot(move) >= move.LenSq()/4 {
		return slid
	}
	for _, side := range [...]float64{1, -1} {
		aside := leftOf(move).Unit().Scale(side * s.build.Radius / 3)
		if hold, ok := s.window.Stand(s.feet.Add(aside)); ok && hold.Off == (geom.Vec3{}) && s.window.Slide(&hold, move) == move {
			return s.window.Slide(&s.hold, aside.Scale(min(1, move.Len()/aside.Len())))
		}
	}
	return slid
}

// wayOut returns a velocity for a walker that is getting nowhere, if it has another to try. One that hovers at the edge of the mesh
// steps on to it. In a jam that the right of way has not cleared, each in turn shuffles aside or back, at random. One that
// finds no way round bystanders tries to squeeze between them.
func (c *Crowd) wayOut(w *Walker, s *stance, near []neighbour) (velocity geom.Vec3, ok bool) {
	const shuffleTicks = 2 * physics.TickRate / 3
	tick := c.table.Tick
	if w.Heading == (geom.Vec3{}) || tick <= w.Flowed+patience {
		return velocity, false
	}
	if s.onMesh && s.hold.Off != (geom.Vec3{}) {
		return s.hold.Off.Scale(1 / dt), true
	}
	opposed := slices.ContainsFunc(near, func(n neighbour) bool {
		return n.walker != nil && n.gap < s.build.Radius && n.walker.Heading.Dot(w.Heading) < sameWay
	})
	random := rng.New(w.Serial, (tick+w.Serial)/shuffleTicks)
	if random.Intn(2) == 0 {
		return velocity, false
	}
	if !opposed {
		return w.Heading.Scale(min(w.Goal.Speed, s.room/dt)), w.Side != 0
	}
	return leftOf(w.Heading).Scale(random.Range(-1, 1)).AddScaled(w.Heading, -random.Float()).Unit().Scale(w.Goal.Speed / 2), true
}

// settleRights decides which of its neighbours a walker gives way to, and passes on what a stream shares.
func (c *Crowd) settleRights(w *Walker, s *stance, near []neighbour) {
	if w.RankAge++; w.RankAge > rankTicks || w.Rank >= w.OwnRank {
		w.Rank, w.RankAge = w.OwnRank, 0
	}
	pressedBy := int64(math.MaxInt64)
	for i := range near {
		n := &near[i]
		other := n.walker
		if other == nil {
			continue
		}
		close := n.gap < 2*s.build.Radius
		switch stands, otherStands := w.Heading == (geom.Vec3{}), other.Heading == (geom.Vec3{}); {
		case stands != otherStands:
			n.first = stands && other.Path.Whole || otherStands && !w.Path.Whole
			if n.first && close && other.Activity == Waiting {
				w.Flowed = c.table.Tick
			}
		case w.Course.Dot(other.Course) >= sameWay:
			ahead := n.centre.Dot(w.Heading.Add(other.Heading))
			if w.Heading.Dot(other.Heading) < sameWay {
				ahead = s.room - c.stances[c.slots[n.owner]-1].room // they come to a door from its two sides
			}
			n.first = ahead > 0 || ahead == 0 && other.Serial < w.Serial
			if close && (other.Rank < w.Rank && other.RankAge < rankTicks || other.Rank == w.Rank && other.RankAge < w.RankAge) {
				w.Rank, w.RankAge = other.Rank, other.RankAge+1
			}
		default:
			n.first = other.Rank < w.Rank || other.Rank == w.Rank && other.Serial < w.Serial
			if n.first && n.gap < s.build.Radius && n.velocity.Dot(other.Heading) < standingShare*other.Goal.Speed {
				pressedBy = min(pressedBy, other.Rank)
			}
		}
		if n.first && close {
			w.Flowed = max(w.Flowed, other.Flowed)
		}
	}
	if pressedBy == math.MaxInt64 || c.table.Tick < w.Flowed+corneredTicks {
		w.Cornered = max(0, w.Cornered-1)
	} else if w.Cornered++; w.Cornered > corneredTicks {
		w.OwnRank, w.Rank, w.RankAge, w.Cornered = pressedBy-1, pressedBy-1, 0, 0
	}
}

// sidestep returns the change of velocity by which a walker does its share of missing another. Two that meet head on keep right.
func sidestep(velocity geom.Vec3, n *neighbour, s *stance) geom.Vec3 {
	closing := velocity.Sub(n.velocity)
	if n.centre.Dot(closing) <= 0 || n.centre.Dot(closing) > foresight*closing.LenSq() {
		return geom.Vec3{}
	}
	time, left := n.centre.Dot(closing)/closing.LenSq(), leftOf(closing).Unit()
	// miss is how far to the left it would pass.
	miss, wanted := n.centre.Dot(left), n.radius+float64(roomShare*s.build.Radius)
	if miss < -atPoint {
		miss, left = -miss, left.Neg()
	}
	share := 0.3
	if n.first {
		share = 0.7
	}
	return left.Scale(-share * max(0, wanted-miss) / max(time, closingTime))
}

// keepClear returns the velocity nearest to a wished one that runs into no walker, and makes room for those that have the right
// of way. The controller stops it at a body, or lets it push.
func (c *Crowd) keepClear(w *Walker, s *stance, near []neighbour, wish geom.Vec3) geom.Vec3 {
	l, room := &c.limits, float64(roomShare*s.build.Radius)
	l.begin(wish, w.Goal.Speed)
	unhindered, pressed := l.best, false
	for i := range near {
		if n := &near[i]; n.walker != nil {
			most := n.mostClosing(room)
			l.add(n.toward, max(0, most))
			pressed = pressed || most < 0
		}
	}
	if pressed || l.best != unhindered {
		c.keepOffWalls(w, s)
	}
	if off := s.hold.Off.Len(); s.onMesh && off > 0 {
		l.retreat(s.hold.Off.Scale(-1/off), float64(off/closingTime))
	}
	for i := 0; i < len(near) && pressed; i++ {
		if n := &near[i]; n.first && n.mostClosing(room) < 0 {
			l.retreat(n.toward, min(w.Goal.Speed/2, -n.mostClosing(room)))
		}
	}
	return l.best
}

// mostClosing returns how fast a walker may go toward another. It is negative if it must draw back.
func (n *neighbour) mostClosing(room float64) float64 {
	if leaving := n.velocity.Dot(n.toward); n.first {
		return float64((n.gap-room)/closingTime) + leaving
	} else if leaving > 0 {
		return float64(n.gap/closingTime) + leaving
	}
	return float64(max(0, n.gap) / closingTime)
}

// keepOffWalls limits the velocity by the edges of the mesh, and by what the character presses on. So one that must give way does
// so along a wall, and not into it.
func (c *Crowd) keepOffWalls(w *Walker, s *stance) {
	const ticks = 3
	if s.onMesh {
		for side, room := range s.window.Room(&s.hold, float64(ticks*dt*w.Goal.Speed)) {
			dx, dz := tile.Side(side).Step()
			c.limits.add(geom.V(float64(dx), 0, float64(dz)), float64(room/(ticks*dt)))
		}
	}
	if state := c.table.Character(int32(w.Owner.Index)); state.AtWall && state.Wall.Kind&collision.Fixed != 0 {
		c.limits.add(inPlan(state.Wall.Normal).Unit().Neg(), 0)
	}
}

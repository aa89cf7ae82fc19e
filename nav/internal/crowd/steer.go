package crowd

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// Of two walkers that meet, one has the right of way, and the other keeps a little room around it. So the first can always move,
// and nobody presses on a queue from behind. Of two that go the same way, the one in front is first. Otherwise the one that has had
// its goal for longer is, with all those that go its way near it: a stream passes through a door together, and then it is the
// other side's turn.

const (
	// A walker keeps roomShare of its radius from one that has the right of way, and closes any gap within about closingTime seconds.
	roomShare, closingTime = 0.5, 0.25
	// It turns aside for a walker that it would meet within foresight seconds.
	foresight = 1.5
	// sameWay is the least cosine between the headings of two that go the same way.
	sameWay = 0.2
	// A rank that is not heard again from its owner is forgotten after rankTicks.
	rankTicks = 2 * physics.TickRate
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
	velocity = keepClear(velocity, near, s, speed)
	if length := velocity.Len(); length > speed {
		velocity = velocity.Scale(speed / length)
	} else if length < speed/100 && w.Heading == (geom.Vec3{}) {
		return geom.Vec3{}
	}
	return keepOnMesh(velocity, s, speed)
}

// settleRights decides which of its neighbours a walker gives way to, and passes on what a stream shares.
func (c *Crowd) settleRights(w *Walker, s *stance, near []neighbour) {
	if w.RankAge++; w.RankAge > rankTicks || w.Rank == w.Serial {
		w.Rank, w.RankAge = w.Serial, 0
	}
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
		case w.Heading.Dot(other.Heading) >= sameWay:
			ahead := n.centre.Dot(w.Heading.Add(other.Heading))
			n.first = ahead > 0 || ahead == 0 && other.Serial < w.Serial
			if close && (other.Rank < w.Rank && other.RankAge < rankTicks || other.Rank == w.Rank && other.RankAge < w.RankAge) {
				w.Rank, w.RankAge = other.Rank, other.RankAge+1
			}
		default:
			n.first = other.Rank < w.Rank || other.Rank == w.Rank && other.Serial < w.Serial
		}
		if n.first && close {
			w.Flowed = max(w.Flowed, other.Flowed)
		}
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

// keepClear takes from a velocity what would close on a neighbour too fast. Those with the right of way have the last word.
func keepClear(velocity geom.Vec3, near []neighbour, s *stance, speed float64) geom.Vec3 {
	const rounds = 3
	limit := func(n *neighbour, most float64) {
		if excess := velocity.Dot(n.toward) - max(most, -speed); excess > 0 {
			velocity = velocity.AddScaled(n.toward, -excess)
		}
	}
	for range rounds {
		before := velocity
		for i := range slices.Backward(near) {
			// The controller stops it at a body, or lets it push.
			if n := &near[i]; !n.first && n.walker != nil {
				limit(n, float64(max(0, n.gap)/closingTime)+max(0, n.velocity.Dot(n.toward)))
			}
		}
		for i := range slices.Backward(near) {
			if n := &near[i]; n.first {
				limit(n, float64((n.gap-float64(roomShare*s.build.Radius))/closingTime)+n.velocity.Dot(n.toward))
			}
		}
		if velocity == before {
			break
		}
	}
	return velocity
}

// keepOnMesh turns a velocity along the mesh's edges, so that nobody is jostled off a ledge or into a locked volume. One that is
// off the mesh goes back.
func keepOnMesh(velocity geom.Vec3, s *stance, speed float64) geom.Vec3 {
	if !s.onMesh {
		return velocity
	}
	velocity = s.window.Slide(&s.hold, velocity.Scale(dt)).Scale(1/dt).AddScaled(s.hold.Off, 1/closingTime)
	if length := velocity.Len(); length > speed {
		velocity = velocity.Scale(speed / length)
	}
	return velocity
}

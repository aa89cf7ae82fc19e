package crowd

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// clearShare is the share of its radius by which a walker means to miss what does not give way.
const clearShare = 0.15

// detour returns the direction nearest to a walker's heading that misses the neighbours that do not steer: bodies, and characters
// that stand or that the game moves. It keeps to the side that it chose, so that it follows a row of them to the end. With no way
// round, it goes straight on, and pushes what can be pushed.
func detour(w *Walker, s *stance, near []neighbour) geom.Vec3 {
	// It need not mind what lies beyond its goal, or beyond a link.
	room := math.MaxFloat64
	if w.Heading != (geom.Vec3{}) && (w.Beyond == 0 || w.crossingFrom(w.Next) != nil) {
		room = s.room
	}
	if w.Heading == (geom.Vec3{}) || firstInTheWay(w, s, near, w.Heading, room) == nil {
		w.Side = 0
		return w.Heading
	}
	left, leftOK := goRound(w, s, near, 1, room)
	right, rightOK := goRound(w, s, near, -1, room)
	switch {
	case leftOK && (!rightOK || w.Side > 0 || w.Side == 0 && left.Dot(w.Heading) > right.Dot(w.Heading)):
		w.Side = 1
		return left
	case rightOK:
		w.Side = -1
		return right
	}
	return w.Heading
}

// goRound turns from the heading toward one side until nothing is in the way. It reports false if that leaves the mesh.
func goRound(w *Walker, s *stance, near []neighbour, side, room float64) (geom.Vec3, bool) {
	direction, farthest := w.Heading, 0.0
	for range 2 * maxNeighbours {
		n := firstInTheWay(w, s, near, direction, room)
		if n == nil {
			move := direction.Scale(min(farthest, room))
			return direction, !s.onMesh || s.window.Slide(&s.hold, move).Dot(move) > 0.7*move.LenSq()
		}
		centre, radius := n.ahead(w), n.radius+float64(clearShare*s.build.Radius)
		direction = tangent(centre.Add(n.half), radius, side)
		if other := tangent(centre.Sub(n.half), radius, side); side*other.Dot(leftOf(direction)) > 0 {
			direction = other
		}
		if radius > n.radius+n.gap {
			direction = leftOf(n.toward).Scale(side)
		}
		farthest = max(n.gap, 0) + n.radius
	}
	return direction, false
}

// ahead returns where the neighbour's centre will be when the walker could get to it.
func (n *neighbour) ahead(w *Walker) geom.Vec3 {
	closing := max(w.Goal.Speed/2, w.Goal.Speed-n.velocity.Dot(n.toward))
	return n.centre.AddScaled(n.velocity, min(foresight, max(0, n.gap)/closing))
}

// tangent returns the unit direction that passes a circle on one side. From within it, that is along its rim.
func tangent(centre geom.Vec3, radius, side float64) geom.Vec3 {
	along := math.Sqrt(max(0, centre.LenSq()-float64(radius*radius)))
	return centre.Scale(along).AddScaled(leftOf(centre), side*radius).Unit()
}

// firstInTheWay returns the nearest neighbour that does not steer, and that a straight walk of some length would touch; or nil.
func firstInTheWay(w *Walker, s *stance, near []neighbour, direction geom.Vec3, length float64) *neighbour {
	for i := range near {
		n := &near[i]
		if n.walker != nil || n.gap > length || n.velocity.Dot(direction) >= w.Goal.Speed {
			continue
		}
		radius := n.radius + float64(clearShare*s.build.Radius/2)
		if radius > n.radius+n.gap {
			if n.toward.Dot(direction) > 1e-6 {
				return n
			}
			continue
		}
		// It is in the way if an end is ahead and near the line, or if it crosses the line ahead.
		centre, left := n.ahead(w), leftOf(direction)
		a, b := centre.Add(n.half), centre.Sub(n.half)
		sideA, sideB := a.Dot(left), b.Dot(left)
		if math.Abs(sideA) < radius && a.Dot(direction) > 0 || math.Abs(sideB) < radius && b.Dot(direction) > 0 ||
			sideA*sideB < 0 && float64(a.Dot(direction)*math.Abs(sideB))+float64(b.Dot(direction)*math.Abs(sideA)) > 0 {
			return n
		}
	}
	return nil
}

package crowd

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// limits finds the velocity nearest to a wished one that has at most some speed, and at most so much along each of some
// directions. It is a linear program in two dimensions, which takes its constraints one at a time: if the best velocity so far
// breaks the next, then the new best lies on that one's line.
type limits struct {
	wish, best geom.Vec3
	speed      float64
	list       [2*maxNeighbours + 8]limit
	count      int
}

// limit allows the velocities v with v·along ≤ most. along has unit length.
type limit struct {
	along geom.Vec3
	most  float64
}

func (l *limits) begin(wish geom.Vec3, speed float64) {
	l.wish, l.speed, l.count, l.best = wish, speed, 0, wish
	if length := wish.Len(); length > speed {
		l.best = wish.Scale(speed / length)
	}
}

// add adds a limit, and reports false, with no change, if no velocity meets it with the others.
func (l *limits) add(along geom.Vec3, most float64) bool {
	if most >= l.speed {
		return true
	}
	if l.best.Dot(along) > most {
		// The line is along·most + t·across, for t from low to high.
		foot, across := along.Scale(most), leftOf(along)
		high := math.Sqrt(max(0, float64(l.speed*l.speed)-float64(most*most)))
		low := -high
		for _, other := range l.list[:l.count] {
			switch rate, room := across.Dot(other.along), other.most-foot.Dot(other.along); {
			case rate > 1e-9:
				high = min(high, room/rate)
			case rate < -1e-9:
				low = max(low, room/rate)
			case room < -1e-9:
				return false
			}
		}
		if low > high+1e-9 || most < -l.speed {
			return false
		}
		l.best = foot.AddScaled(across, max(low, min(high, l.wish.Dot(across))))
	}
	l.list[l.count] = limit{along, most}
	l.count++
	return true
}

// retreat asks for some speed against a direction, or for as much of that as the other limits allow.
func (l *limits) retreat(from geom.Vec3, speed float64) {
	const tries = 4
	for i := 0; i < tries && !l.add(from, -speed); i++ {
		speed /= 3
	}
}

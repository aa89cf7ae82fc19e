package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
)

// support is what holds the capsule up.
type support struct {
	obstacle             *obstacle // nil if nothing does
	point, normal, slope geom.Vec3
	// onEdge is true on the edge of ground, where the contact itself is too steep to stand on.
	onEdge bool
	// contactNormal differs from normal, which is the ground's, on an edge.
	contactNormal geom.Vec3
}

// These are the least Y of the contact normal at which an edge supports a character: one that is walking, and one
// that is falling past it.
const walkingEdgeMinUp, fallingEdgeMinUp = 0.02, 0.45

// findSupport finds the best of the three things that can hold the capsule up: ground, the edge of ground such as a
// stair, and a crease between two steep things.
func (set *obstacleSet) findSupport(feet geom.Vec3, edge float64) support {
	var best support
	var storage [8]*obstacle
	steep := storage[:0]
	set.eachContact(feet, contactDistance, func(o *obstacle, c *narrow.Contact) {
		sup := support{obstacle: o, point: c.Point, normal: c.Normal, slope: c.Normal, contactNormal: c.Normal}
		if sup.onEdge = c.Normal.Y < set.params.MinUp; sup.onEdge {
			if c.Normal.Y > -1e-6 && len(steep) < cap(steep) {
				steep = append(steep, o)
			}
			if c.Normal.Y < edge {
				return
			}
			// Of the faces at the contact, find the one that faces most nearly up. A round shape has no faces and
			// returns the direction that it is given, so that is scaled to fail the test against MinUp.
			if sup.normal, sup.slope = o.FaceNormal(c.Point, up.Scale(set.params.MinUp/2)), up; sup.normal.Y < set.params.MinUp || sup.normal.Dot(c.Normal) <= 0 {
				return
			}
		}
		if best.obstacle == nil || sup.contactNormal.Y > best.contactNormal.Y {
			best = sup
		}
	})
	for i := 0; best.obstacle == nil && i < len(steep); i++ {
		for _, other := range steep[:i] {
			if floor, ok := set.creaseFloor(steep[i].closest.Normal, other.closest.Normal); ok {
				best = support{obstacle: other, point: other.closest.Point, normal: floor, slope: floor, contactNormal: floor}
			}
		}
	}
	return best
}

// creaseFloor returns the floor that two steep contacts make between them: the most level plane through their line.
func (set *obstacleSet) creaseFloor(a, b geom.Vec3) (geom.Vec3, bool) {
	line := a.Cross(b)
	if line.LenSq() < 1e-6 {
		return geom.Vec3{}, false
	}
	floor := up.AddScaled(line, -line.Y/line.LenSq()).Unit()
	between := a.Cross(floor).Dot(line) >= 0 && floor.Cross(b).Dot(line) >= 0
	return floor, between && floor.Y >= set.params.MinUp
}

// drop lowers the capsule onto a support within a depth. Where it meets something steep first, it slides on down.
func (set *obstacleSet) drop(feet geom.Vec3, depth float64, slide bool) (geom.Vec3, support) {
	hit := set.cast(feet, down, depth)
	if hit.obstacle == nil {
		return feet, support{}
	}
	feet.Y -= hit.Distance
	sup := set.findSupport(feet, walkingEdgeMinUp)
	if sup.obstacle == nil && slide {
		feet, _ = set.slide(feet, down.Scale(depth-hit.Distance), true)
		sup = set.findSupport(feet, walkingEdgeMinUp)
	}
	return feet, sup
}

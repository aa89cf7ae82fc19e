package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
)

// footing is what holds the capsule up.
type footing struct {
	obstacle             *obstacle // nil if nothing does
	point, normal, slope geom.Vec3
	// perched is true on the edge of ground, where the contact itself is too steep to stand on.
	perched bool
	// side is the normal of the contact.
	side geom.Vec3
}

// An edge holds a character that is walking if the normal of the contact rises by the first of these, and one that
// is falling past it only by the second.
const walkingEdge, fallingEdge = 0.02, 0.45

// support finds the best of the three things that can hold the capsule up: ground, the edge of ground such as a
// stair, and a crease between two steep things.
func (n *nearby) support(feet geom.Vec3, edge float64) footing {
	var best footing
	var storage [8]*obstacle
	steep := storage[:0]
	n.touching(feet, contact, func(o *obstacle, c *narrow.Contact) {
		f := footing{obstacle: o, point: c.Point, normal: c.Normal, slope: c.Normal, side: c.Normal}
		if f.perched = c.Normal.Y < n.build.MinUp; f.perched {
			if c.Normal.Y > -1e-6 && len(steep) < cap(steep) {
				steep = append(steep, o)
			}
			if c.Normal.Y < edge {
				return
			}
			// Of the faces at the contact, find the most upright. A round shape has none and gives back the
			// direction, so that is made too short to pass.
			if f.normal, f.slope = o.FaceNormal(c.Point, up.Scale(n.build.MinUp/2)), up; f.normal.Y < n.build.MinUp || f.normal.Dot(c.Normal) <= 0 {
				return
			}
		}
		if best.obstacle == nil || f.side.Y > best.side.Y {
			best = f
		}
	})
	for i := 0; best.obstacle == nil && i < len(steep); i++ {
		for _, other := range steep[:i] {
			if floor, ok := n.crease(steep[i].near.Normal, other.near.Normal); ok {
				best = footing{obstacle: other, point: other.near.Point, normal: floor, slope: floor, side: floor}
			}
		}
	}
	return best
}

// crease returns the floor that two steep contacts make between them: the most upright plane through their line.
func (n *nearby) crease(a, b geom.Vec3) (geom.Vec3, bool) {
	line := a.Cross(b)
	if line.LenSq() < 1e-6 {
		return geom.Vec3{}, false
	}
	floor := up.AddScaled(line, -line.Y/line.LenSq()).Unit()
	between := a.Cross(floor).Dot(line) >= 0 && floor.Cross(b).Dot(line) >= 0
	return floor, between && floor.Y >= n.build.MinUp
}

// drop lowers the capsule onto a footing within a depth. Where it meets something steep first, it slides on down.
func (n *nearby) drop(feet geom.Vec3, depth float64, slide bool) (geom.Vec3, footing) {
	hit := n.cast(feet, down, depth)
	if hit.obstacle == nil {
		return feet, footing{}
	}
	feet.Y -= hit.Distance
	f := n.support(feet, walkingEdge)
	if f.obstacle == nil && slide {
		feet, _ = n.glide(feet, down.Scale(depth-hit.Distance), true)
		f = n.support(feet, walkingEdge)
	}
	return feet, f
}

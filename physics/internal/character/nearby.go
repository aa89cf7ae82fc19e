package character

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// The capsule rests Skin away from what it touches, but is cast with only inner around it, and then backed off.
// So whatever lies in the plane of the floor or wall that it is sliding along, such as the edge of the next
// triangle, is never hit.
const (
	Skin  = 0.02
	inner = 0.01
	// contact is the gap up to which something counts as touched.
	contact = Skin + 0.002
)

// obstacle is one convex thing near the character, relative to where the tick began.
type obstacle struct {
	narrow.Convex
	bounds geom.Box
	// Feature has no Kind for a wall that stands in for absent content.
	collision.Feature
	// fixed is false for an owner. along is true for one that moves with what carries the character.
	fixed, along bool

	// near is the closest approach to the capsule when its feet are at nearTo. A tick asks about one place
	// several times.
	near   narrow.Contact
	nearTo geom.Vec3
	known  bool

	// The obstacle is convex, so it lies behind a plane. With the feet at p, the gap is at least p·away - offset.
	away   geom.Vec3
	offset float64
}

// beyond reports that the capsule is certain to be more than a gap from the obstacle.
func (o *obstacle) beyond(feet geom.Vec3, gap float64) bool {
	return feet.Dot(o.away)-o.offset > gap+1e-5
}

// fence bounds a triangle by the plane that faces the capsule at the origin. That is far cheaper than an approach.
func (n *nearby) fence(o *obstacle, corners *[3]geom.Vec3) {
	low, high := n.build.Radius, n.build.Height-n.build.Radius
	away := corners[0].Add(corners[1]).Add(corners[2]).Scale(-1.0 / 3)
	away.Y += min(max(-away.Y, low), high)
	o.away = away.Scale(1 / (away.Len() + 1e-9))
	reach := max(corners[0].Dot(o.away), corners[1].Dot(o.away), corners[2].Dot(o.away))
	o.offset = reach + n.build.Radius - min(float64(low*o.away.Y), float64(high*o.away.Y))
}

// nearby is the obstacles of one character for one tick, and the tests against them.
type nearby struct {
	build     Params
	obstacles []obstacle
	patch     collision.Gathered
	touched   []*obstacle
	// carried limits the obstacles to those that do not move with the character.
	carried bool
}

// gather lists what q accepts in a box relative to origin.
func (n *nearby) gather(s *collision.Searcher, q *collision.Search, origin geom.Vec3, box geom.Box) {
	s.Gather(&n.patch, q, origin, box)
	n.obstacles, n.carried = n.obstacles[:0], false
	for i := range n.patch.Triangles {
		t := &n.patch.Triangles[i]
		o := n.add(&t.Feature)
		o.bounds.Min, o.bounds.Max = t.Corners[0].Min(t.Corners[1]).Min(t.Corners[2]), t.Corners[0].Max(t.Corners[1]).Max(t.Corners[2])
		o.SetTriangle(t.Corners[0], t.Corners[1], t.Corners[2])
		n.fence(o, &t.Corners)
	}
	for i := range n.patch.Shapes {
		c := &n.patch.Shapes[i]
		o := n.add(&c.Feature)
		o.bounds.Min, o.bounds.Max = c.Shape.Corners(&c.Frame)
		o.Set(c.Shape, &c.Frame)
	}
}

// wallOffAbsent adds a wall for whatever is absent in or under the box.
func (n *nearby) wallOffAbsent(s *collision.Searcher, origin geom.Vec3, box geom.Box) {
	under := box.Shift(origin)
	under.Min.Y = -math.MaxFloat32
	s.EachUnknown(under, collision.Fixed, func(absent geom.Box) {
		wall, limit := absent.Shift(origin.Neg()), box.Grow(float64(4*n.build.Height))
		wall = geom.Box{Min: wall.Min.Max(limit.Min), Max: wall.Max.Min(limit.Max)}
		wall.Min.Y, wall.Max.Y = limit.Min.Y, limit.Max.Y
		o := n.add(&collision.Feature{})
		o.bounds, o.Convex = wall, narrow.BoxConvex(wall)
	})
}

func (n *nearby) add(f *collision.Feature) *obstacle {
	if len(n.obstacles) == cap(n.obstacles) {
		n.obstacles = append(n.obstacles, obstacle{})
	} else {
		n.obstacles = n.obstacles[:len(n.obstacles)+1]
	}
	o := &n.obstacles[len(n.obstacles)-1]
	o.Feature, o.fixed, o.along, o.known = *f, f.Kind&collision.Owner == 0, false, false
	o.away, o.offset = geom.Vec3{}, math.MaxFloat32
	return o
}

func (o *obstacle) absent() bool { return o.Kind == 0 }

func (n *nearby) capsule(feet geom.Vec3, margin float64) (c narrow.Convex) {
	r := n.build.Radius
	c.SetCapsule(geom.V(feet.X, feet.Y+r, feet.Z), geom.V(feet.X, feet.Y+n.build.Height-r, feet.Z), r+margin)
	return c
}

// bound writes the box around the capsule and a gap, for feet anywhere between two corners.
func (n *nearby) bound(box *geom.Box, low, high geom.Vec3, gap float64) {
	r := n.build.Radius + gap
	box.Min, box.Max = low.Sub(geom.V(r, gap, r)), high.Add(geom.V(r, n.build.Height+gap, r))
}

// approach returns how near an obstacle is to the capsule.
func (n *nearby) approach(o *obstacle, feet geom.Vec3) *narrow.Contact {
	if !o.known || o.nearTo != feet {
		capsule := n.capsule(feet, 0)
		if o.known, o.nearTo = true, feet; !narrow.Closest(&capsule, &o.Convex, math.MaxFloat32, &o.near) {
			o.near = narrow.Contact{Normal: up, Distance: math.MaxFloat32}
		} else if o.near.Distance > 0 {
			o.away, o.offset = o.near.Normal, feet.Dot(o.near.Normal)-o.near.Distance
		}
	}
	return &o.near
}

// touching yields the obstacles within a gap of the capsule. It leaves out any whose nearest point is not in front
// of the plane of a nearer one: that is the edge of the next piece of the same surface, and its normal is false.
func (n *nearby) touching(feet geom.Vec3, gap float64, yield func(*obstacle, *narrow.Contact)) {
	var box geom.Box
	n.bound(&box, feet, feet, gap)
	n.touched = n.touched[:0]
	for i := range n.obstacles {
		if o := &n.obstacles[i]; !o.beyond(feet, gap) && landblock.Overlap(&o.bounds, &box) && n.approach(o, feet).Distance <= gap {
			n.touched = append(n.touched, o)
		}
	}
	for _, o := range n.touched {
		hides := func(other *obstacle) bool {
			c := &other.near
			return c.Distance < o.near.Distance-1e-7 && c.Distance >= 0 && o.near.Point.Sub(c.Point).Dot(c.Normal) < shape.Slack
		}
		if !slices.ContainsFunc(n.touched, hides) {
			yield(o, &o.near)
		}
	}
}

// bump is where a cast stopped. Its Distance is how far the capsule may go and keep its skin.
type bump struct {
	narrow.Contact
	obstacle *obstacle // nil if there was none
}

// cast moves the capsule along a unit direction.
func (n *nearby) cast(feet, dir geom.Vec3, length float64) bump {
	// Looking a little farther finds what the skin would reach by the end.
	first := bump{Contact: narrow.Contact{Distance: length + 2*(Skin-inner)}}
	end := feet.AddScaled(dir, first.Distance)
	var box geom.Box
	n.bound(&box, feet.Min(end), feet.Max(end), inner)
	capsule := n.capsule(feet, inner)
	for i := range n.obstacles {
		o := &n.obstacles[i]
		if n.carried && o.along || o.beyond(feet, inner) && o.beyond(end, inner) || !landblock.Overlap(&o.bounds, &box) {
			continue
		}
		// An obstacle is convex, so it lies behind the plane of its closest approach.
		near := n.approach(o, feet)
		closing := -dir.Dot(near.Normal)
		if closing < 1e-6 || near.Distance-inner > closing*first.Distance {
			continue
		}
		if near.Distance > inner+1e-6 {
			var c narrow.Contact
			if narrow.Sweep(&capsule, &o.Convex, dir, first.Distance, &c) && c.Distance < first.Distance {
				first, end = bump{c, o}, feet.AddScaled(dir, c.Distance)
			}
		} else if first.Distance > 0 || closing > -dir.Dot(first.Normal) {
			first = bump{narrow.Contact{Point: near.Point, Normal: near.Normal}, o}
		}
	}
	if first.obstacle != nil {
		first.Distance = n.backOff(&first, feet, dir, length)
	}
	if first.obstacle == nil || first.Distance > length {
		return bump{Contact: narrow.Contact{Distance: length}}
	}
	return first
}

// backOff returns how far along a cast the capsule is a skin away from what it hit. Backing off from the plane of
// the hit is exact for a face. It goes too far for an edge, and Newton's method then closes in, always from outside.
func (n *nearby) backOff(hit *bump, feet, dir geom.Vec3, length float64) float64 {
	t := hit.Distance - (Skin-inner)/max(1e-9, -dir.Dot(hit.Normal))
	if t < 1e-6 {
		t = 0
	}
	for i := 0; i < 8 && t <= length; i++ {
		near := n.approach(hit.obstacle, feet.AddScaled(dir, t))
		if near.Distance < Skin+1e-5 {
			break
		}
		t = min(hit.Distance, t+(near.Distance-Skin)/max(1e-9, -dir.Dot(near.Normal)))
	}
	return t
}

// floorWithin reports whether there is anything straight below a point, within a depth.
func (n *nearby) floorWithin(p geom.Vec3, depth float64) bool {
	var probe narrow.Convex
	var c narrow.Contact
	probe.SetCapsule(p, p, inner)
	for i := range n.obstacles {
		if narrow.Sweep(&probe, &n.obstacles[i].Convex, down, depth, &c) {
			return true
		}
	}
	return false
}

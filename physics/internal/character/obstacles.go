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

// The capsule rests Skin away from what it touches, but is cast with only castMargin around it, and then backed off.
// So whatever lies in the plane of the floor or wall that it is sliding along, such as the edge of the next
// triangle, is never hit.
const (
	Skin       = 0.02
	castMargin = 0.01
	// contactDistance is the separation up to which something counts as touched.
	contactDistance = Skin + 0.002
	// planeSlack allows for the rounding of a separating plane.
	planeSlack = 1e-5
)

// obstacle is one convex thing near the character, relative to where the tick began.
type obstacle struct {
	narrow.Convex
	bounds geom.Box
	// Feature has no Kind for a wall that stands in for absent content.
	collision.Feature
	// fixed is false for an owner.
	fixed bool

	// closest caches the closest points to the capsule with its feet at closestFeet, since a tick asks about one
	// place several times.
	closest     narrow.Contact
	closestFeet geom.Vec3
	hasClosest  bool

	// The obstacle is convex, so it lies behind a plane. With the feet at p, the separation is at least
	// p·planeNormal - planeOffset.
	planeNormal geom.Vec3
	planeOffset float64
}

// fartherThan reports that the capsule is certain to be more than a gap from the obstacle.
func (o *obstacle) fartherThan(feet geom.Vec3, gap float64) bool {
	return feet.Dot(o.planeNormal)-o.planeOffset > gap+planeSlack
}

// obstacleSet is the obstacles of one character for one tick, and the tests against them.
type obstacleSet struct {
	params     Params
	obstacles  []obstacle
	gathered   collision.Gathered
	touched    []*obstacle
	candidates []candidate
	// filter says which obstacles a cast meets. only and passing are owners.
	filter  filter
	only    int32
	passing []int32
}

// gather lists what q accepts in a box relative to origin.
func (set *obstacleSet) gather(s *collision.Searcher, q *collision.Search, origin geom.Vec3, box geom.Box) {
	s.Gather(&set.gathered, q, origin, box)
	set.obstacles = set.obstacles[:0]
	triangles := set.gathered.Triangles
	for i := range triangles {
		t := &triangles[i]
		set.add(&t.Feature).SetTriangle(t.Corners[0], t.Corners[1], t.Corners[2])
	}
	var b planeBundle
	for i := range triangles {
		b.corners[b.lanes], b.obstacles[b.lanes] = &triangles[i].Corners, &set.obstacles[i]
		if b.lanes++; b.lanes == planeLanes || i+1 == len(triangles) {
			b.enclose(&set.params)
			b.lanes = 0
		}
	}
	for i := range set.gathered.Shapes {
		c := &set.gathered.Shapes[i]
		o := set.add(&c.Feature)
		o.bounds.Min, o.bounds.Max = c.Shape.Corners(&c.Frame)
		o.Set(c.Shape, &c.Frame)
	}
}

// wallOffAbsent adds a wall for whatever is absent in or under the box.
func (set *obstacleSet) wallOffAbsent(s *collision.Searcher, origin geom.Vec3, box geom.Box) {
	under := box.Shift(origin)
	under.Min.Y = -math.MaxFloat32
	s.EachUnknown(under, collision.Fixed, func(absent geom.Box) {
		wall, limit := absent.Shift(origin.Neg()), box.Grow(float64(4*set.params.Height))
		wall = geom.Box{Min: wall.Min.Max(limit.Min), Max: wall.Max.Min(limit.Max)}
		wall.Min.Y, wall.Max.Y = limit.Min.Y, limit.Max.Y
		o := set.add(&collision.Feature{})
		o.bounds, o.Convex = wall, narrow.BoxConvex(wall)
	})
}

func (set *obstacleSet) add(f *collision.Feature) *obstacle {
	if len(set.obstacles) == cap(set.obstacles) {
		set.obstacles = append(set.obstacles, obstacle{})
	} else {
		set.obstacles = set.obstacles[:len(set.obstacles)+1]
	}
	o := &set.obstacles[len(set.obstacles)-1]
	o.Feature, o.fixed, o.hasClosest = *f, f.Kind&collision.Owner == 0, false
	o.planeNormal, o.planeOffset = geom.Vec3{}, math.MaxFloat32
	return o
}

func (o *obstacle) absent() bool { return o.Kind == 0 }

// owner returns the owner that the obstacle is part of, or -1.
func (o *obstacle) owner() int32 {
	if o.fixed {
		return -1
	}
	return int32(o.Key)
}

func (set *obstacleSet) capsule(feet geom.Vec3, margin float64) (c narrow.Convex) {
	r := set.params.Radius
	c.SetCapsule(geom.V(feet.X, feet.Y+r, feet.Z), geom.V(feet.X, feet.Y+set.params.Height-r, feet.Z), r+margin)
	return c
}

// sweptBounds writes the box around the capsule and a gap, for feet anywhere between two corners.
func (set *obstacleSet) sweptBounds(box *geom.Box, low, high geom.Vec3, gap float64) {
	r := set.params.Radius + gap
	box.Min, box.Max = low.Sub(geom.V(r, gap, r)), high.Add(geom.V(r, set.params.Height+gap, r))
}

// closestTo returns the closest points of an obstacle and the capsule, and updates its separating plane.
func (set *obstacleSet) closestTo(o *obstacle, feet geom.Vec3) *narrow.Contact {
	if !o.hasClosest || o.closestFeet != feet {
		capsule := set.capsule(feet, 0)
		if o.hasClosest, o.closestFeet = true, feet; !narrow.Closest(&capsule, &o.Convex, math.MaxFloat32, &o.closest) {
			o.closest = narrow.Contact{Normal: up, Distance: math.MaxFloat32}
		} else if o.closest.Distance > 0 {
			o.planeNormal, o.planeOffset = o.closest.Normal, feet.Dot(o.closest.Normal)-o.closest.Distance
		}
	}
	return &o.closest
}

// eachContact yields the obstacles within a gap of the capsule. It leaves out ghost contacts: a nearest point that
// is not in front of the plane of a nearer obstacle is on an internal edge of that surface, and its normal is false.
func (set *obstacleSet) eachContact(feet geom.Vec3, gap float64, yield func(*obstacle, *narrow.Contact)) {
	var box geom.Box
	set.sweptBounds(&box, feet, feet, gap)
	set.touched = set.touched[:0]
	for i := range set.obstacles {
		if o := &set.obstacles[i]; !o.fartherThan(feet, gap) && landblock.Overlap(&o.bounds, &box) && set.closestTo(o, feet).Distance <= gap {
			set.touched = append(set.touched, o)
		}
	}
	for _, o := range set.touched {
		hides := func(other *obstacle) bool {
			c := &other.closest
			return c.Distance < o.closest.Distance-1e-7 && c.Distance >= 0 && o.closest.Point.Sub(c.Point).Dot(c.Normal) < shape.Slack
		}
		if !slices.ContainsFunc(set.touched, hides) {
			yield(o, &o.closest)
		}
	}
}

// touchesOwner reports whether the capsule is within its skin of an owner.
func (set *obstacleSet) touchesOwner(owner int32, feet geom.Vec3) bool {
	for i := range set.obstacles {
		if o := &set.obstacles[i]; o.owner() == owner && set.closestTo(o, feet).Distance < contactDistance {
			return true
		}
	}
	return false
}

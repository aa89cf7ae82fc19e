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
)

// obstacle is one convex thing near the character, relative to where the tick began.
type obstacle struct {
	narrow.Convex
	bounds geom.Box
	// Feature has no Kind for a wall that stands in for absent content.
	collision.Feature
	// fixed is false for an owner. excluded is true for one that casts skip while the set is excluding.
	fixed, excluded bool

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
	return feet.Dot(o.planeNormal)-o.planeOffset > gap+1e-5
}

// setSeparatingPlane gives a triangle a plane that faces the capsule at the origin. That is far cheaper than
// finding the closest points.
func (set *obstacleSet) setSeparatingPlane(o *obstacle, corners *[3]geom.Vec3) {
	low, high := set.params.Radius, set.params.Height-set.params.Radius
	away := corners[0].Add(corners[1]).Add(corners[2]).Scale(-1.0 / 3)
	away.Y += min(max(-away.Y, low), high)
	o.planeNormal = away.Scale(1 / (away.Len() + 1e-9))
	reach := max(corners[0].Dot(o.planeNormal), corners[1].Dot(o.planeNormal), corners[2].Dot(o.planeNormal))
	o.planeOffset = reach + set.params.Radius - min(float64(low*o.planeNormal.Y), float64(high*o.planeNormal.Y))
}

// obstacleSet is the obstacles of one character for one tick, and the tests against them.
type obstacleSet struct {
	params    Params
	obstacles []obstacle
	gathered  collision.Gathered
	touched   []*obstacle
	// excluding makes casts skip the obstacles that are marked excluded.
	excluding bool
}

// gather lists what q accepts in a box relative to origin.
func (set *obstacleSet) gather(s *collision.Searcher, q *collision.Search, origin geom.Vec3, box geom.Box) {
	s.Gather(&set.gathered, q, origin, box)
	set.obstacles, set.excluding = set.obstacles[:0], false
	for i := range set.gathered.Triangles {
		t := &set.gathered.Triangles[i]
		o := set.add(&t.Feature)
		o.bounds.Min, o.bounds.Max = t.Corners[0].Min(t.Corners[1]).Min(t.Corners[2]), t.Corners[0].Max(t.Corners[1]).Max(t.Corners[2])
		o.SetTriangle(t.Corners[0], t.Corners[1], t.Corners[2])
		set.setSeparatingPlane(o, &t.Corners)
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
	o.Feature, o.fixed, o.excluded, o.hasClosest = *f, f.Kind&collision.Owner == 0, false, false
	o.planeNormal, o.planeOffset = geom.Vec3{}, math.MaxFloat32
	return o
}

func (o *obstacle) absent() bool { return o.Kind == 0 }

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

// castHit is where a cast stopped. Its Distance is how far the capsule may go and keep its skin.
type castHit struct {
	narrow.Contact
	obstacle *obstacle // nil if there was none
}

// cast sweeps the capsule along a unit direction, and returns the first hit.
func (set *obstacleSet) cast(feet, dir geom.Vec3, length float64) castHit {
	// Looking a little farther finds what the skin would reach by the end.
	first := castHit{Contact: narrow.Contact{Distance: length + 2*(Skin-castMargin)}}
	end := feet.AddScaled(dir, first.Distance)
	var box geom.Box
	set.sweptBounds(&box, feet.Min(end), feet.Max(end), castMargin)
	capsule := set.capsule(feet, castMargin)
	for i := range set.obstacles {
		o := &set.obstacles[i]
		if set.excluding && o.excluded || o.fartherThan(feet, castMargin) && o.fartherThan(end, castMargin) || !landblock.Overlap(&o.bounds, &box) {
			continue
		}
		// An obstacle is convex, so it lies behind the plane through its closest point.
		near := set.closestTo(o, feet)
		closing := -dir.Dot(near.Normal)
		if closing < 1e-6 || near.Distance-castMargin > closing*first.Distance {
			continue
		}
		if near.Distance > castMargin+1e-6 {
			var c narrow.Contact
			if narrow.Sweep(&capsule, &o.Convex, dir, first.Distance, &c) && c.Distance < first.Distance {
				first, end = castHit{c, o}, feet.AddScaled(dir, c.Distance)
			}
		} else if first.Distance > 0 || closing > -dir.Dot(first.Normal) {
			first = castHit{narrow.Contact{Point: near.Point, Normal: near.Normal}, o}
		}
	}
	if first.obstacle != nil {
		first.Distance = set.backOff(&first, feet, dir, length)
	}
	if first.obstacle == nil || first.Distance > length {
		return castHit{Contact: narrow.Contact{Distance: length}}
	}
	return first
}

// backOff returns how far along a cast the capsule is a skin away from what it hit. Backing off from the plane of
// the hit is exact for a face. It goes too far for an edge, and Newton's method then closes in, always from outside.
func (set *obstacleSet) backOff(hit *castHit, feet, dir geom.Vec3, length float64) float64 {
	t := hit.Distance - (Skin-castMargin)/max(1e-9, -dir.Dot(hit.Normal))
	if t < 1e-6 {
		t = 0
	}
	for i := 0; i < 8 && t <= length; i++ {
		near := set.closestTo(hit.obstacle, feet.AddScaled(dir, t))
		if near.Distance < Skin+1e-5 {
			break
		}
		t = min(hit.Distance, t+(near.Distance-Skin)/max(1e-9, -dir.Dot(near.Normal)))
	}
	return t
}

// floorWithin reports whether there is anything straight below a point, within a depth.
func (set *obstacleSet) floorWithin(p geom.Vec3, depth float64) bool {
	var probe narrow.Convex
	var c narrow.Contact
	probe.SetCapsule(p, p, castMargin)
	for i := range set.obstacles {
		if narrow.Sweep(&probe, &set.obstacles[i].Convex, down, depth, &c) {
			return true
		}
	}
	return false
}

package vehicle

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// maxObstacles is how many a wheel can be stopped by at once: one ahead, and one beside it.
const maxObstacles = 2

// maxLean is the greatest cosine, with the suspension's axis, of an obstacle's normal. The rest is ground or roof.
const maxLean = 0.5

// Obstacle is something too high to roll onto, which a wheel touches or will meet in this step.
type Obstacle struct {
	// Ref has no Kind if there is none. Generation is that of an owner.
	collision.Ref `wire:"Thing"`
	Generation    uint32 `wire:"Generation" digest:"-"`
	// Point is on it, and Normal points at the wheel, which is Separation away along that.
	Point      vec     `wire:"Point"`
	Normal     vec     `wire:"Normal"`
	Separation float64 `wire:"Separation"`
	// Friction is the coefficient of the wheel's side on it. The tread rolls.
	Friction float64 `wire:"Friction"`
	// reached is how far the wheel travels before it touches.
	reached float64 `wire:"-" digest:"-"`
}

// findObstacles returns the first obstacles of a wheel, and marks all of them as tall. travelPast gives how far the wheel
// goes past a thing in this step. last is the normal of the ground that it was on, or up.
func (p *probe) findObstacles(last vec, travelPast func(*collision.Feature) vec) (first [maxObstacles]Obstacle) {
	p.tall, p.obstacles = slices.Grow(p.tall[:0], p.count())[:p.count()], p.obstacles[:0]
	var other narrow.Convex
	for source := range p.tall {
		travel := travelPast(p.feature(source))
		p.load(&other, source)
		p.tall[source] = !p.clearsByPlane(source, &other, last, travel) && p.meet(source, &other, travel)
	}
	slices.SortStableFunc(p.obstacles, func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(a.reached, b.reached), cmp.Compare(a.Separation, b.Separation))
	})
	// What is behind the plane of an earlier one cannot be reached. So the seams of a wall do not catch a wheel.
	n := 0
	for _, o := range p.obstacles {
		hidden := func(by Obstacle) bool { return by.Normal.Dot(o.Point.Sub(by.Point)) < float64(body.Margin/2) }
		if n < maxObstacles && !slices.ContainsFunc(first[:n], hidden) {
			first[n] = o
			n++
		}
	}
	return first
}

// upperBox returns the box around the part of the wheel that is above what it can climb, with the hub at a point.
func (p *probe) upperBox(hub vec) shape.Frame {
	return shape.Frame{
		Rot:   geom.Mat3{X: p.axle, Y: p.up, Z: p.axle.Cross(p.up)},
		Scale: geom.V(p.halfWidth, float64(p.radius*(2-climbShare)/2), p.radius), Pos: hub.AddScaled(p.up, float64(p.radius*climbShare/2)),
	}
}

// clearsByPlane reports whether one plane shows that a source stays away from the upper box: a triangle's own, or for a
// shape that of the last ground. So the ground itself costs no search.
func (p *probe) clearsByPlane(source int, other *narrow.Convex, normal, travel vec) bool {
	box := p.upperBox(p.hub)
	if source < len(p.Triangles) {
		t := &p.Triangles[source].Corners
		if normal = t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit(); normal.Dot(box.Pos.Sub(t[0])) < 0 {
			normal = normal.Neg()
		}
	}
	return normal.Dot(box.Pos.Sub(other.Support(normal)))-box.Rot.ApplyTransposed(normal).Abs().Dot(box.Scale)+min(0, normal.Dot(travel)) > body.Margin
}

// meet adds a source to the obstacles, and reports true, if the wheel meets it side on, and above what it can climb.
func (p *probe) meet(source int, other *narrow.Convex, travel vec) bool {
	var wheel narrow.Convex
	var c narrow.Contact
	p.loadWheel(&wheel, p.hub)
	if !narrow.Closest(&wheel, other, body.Margin+travel.Len(), &c) {
		return false
	}
	// The nearest point of a pole that is passed by would be a plane across the way, so what is far must be swept.
	o, touching := Obstacle{Separation: c.Distance}, p.hub.AddScaled(c.Normal, -max(0, c.Distance))
	if c.Distance > body.Margin {
		if !narrow.Sweep(&wheel, other, travel.Unit(), travel.Len(), &c) {
			return false
		}
		way := travel.Unit().Scale(c.Distance)
		o.reached, o.Separation, touching = c.Distance, -way.Dot(c.Normal), p.hub.Add(way)
	}
	if math.Abs(c.Normal.Dot(p.up)) > maxLean || o.Separation < -body.Margin && p.isLevel(source) {
		return false
	}
	var upper narrow.Convex
	box := p.upperBox(touching)
	upper.Set(p.cube, &box)
	if !narrow.Closest(&upper, other, float64(flexShare*p.radius), new(narrow.Contact)) {
		return false
	}
	f := p.feature(source)
	o.Ref, o.Point, o.Normal = f.Ref, c.Point, c.Normal
	o.Friction = float64(math.Sqrt(float64(sideFriction*float64(f.Friction))) * math.Abs(c.Normal.Dot(p.axle)))
	p.obstacles = append(p.obstacles, o)
	return true
}

// isLevel reports whether a source is a triangle of ground. A wheel that is sunk in it must leave upward, not by an edge.
func (p *probe) isLevel(source int) bool {
	if source >= len(p.Triangles) {
		return false
	}
	t := &p.Triangles[source].Corners
	return math.Abs(t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit().Dot(p.up)) > maxLean
}

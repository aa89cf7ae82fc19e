package crowd

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// A walker heeds the nearest maxNeighbours things that are within sightRadii of its own radius.
	maxNeighbours = 10
	sightRadii    = 8
)

// neighbour is a character or a body that is in a walker's way, seen from above as a segment with a radius.
type neighbour struct {
	owner int32
	// walker is nil unless it steers too.
	walker *Walker
	// centre is relative to the walker, and the segment runs half to each side of it. radius includes the walker's own.
	centre, half, velocity geom.Vec3
	radius                 float64
	// toward is the unit direction of its nearest point, and gap the room between the two.
	toward geom.Vec3
	gap    float64
	// first is true if it has the right of way.
	first bool
}

// surroundings is a walker's neighbours, nearest first.
type surroundings struct {
	list  [maxNeighbours]neighbour
	count int
}

func (s *surroundings) all() []neighbour { return s.list[:s.count] }

// add keeps a neighbour if it is among the nearest. Ties go by owner, since owners are found in no fixed order.
func (s *surroundings) add(n *neighbour) {
	i := s.count
	for ; i > 0 && (n.gap < s.list[i-1].gap || n.gap == s.list[i-1].gap && n.owner < s.list[i-1].owner); i-- {
	}
	if i < maxNeighbours {
		s.count = min(s.count+1, maxNeighbours)
		copy(s.list[i+1:s.count], s.list[i:])
		s.list[i] = *n
	}
}

// lookAround finds a walker's neighbours. In a throng it looks little farther than the last of them was.
func (c *Crowd) lookAround(w *Walker, s *stance) []neighbour {
	self, b := int32(w.Owner.Index), s.build
	sight := float64(sightRadii * b.Radius)
	if w.Throng > 0 {
		sight = min(sight, w.Throng+float64(b.Radius/2))
	}
	reach := sight + b.Radius
	// What is lower than half a step is walked over.
	box := geom.Box{Min: s.feet.Add(geom.V(-reach, float64(b.StepUp/2)+atPoint, -reach)), Max: s.feet.Add(geom.V(reach, b.Height, reach))}
	ground := c.table.Character(self).GroundOwner()
	c.near.count = 0
	c.table.Owners.Each(box, func(owner int32) {
		o := c.table.Owners.At(owner)
		if owner == self || owner == ground || o.Kind != shadow.Solid || !c.table.MayCollide(owner, self) {
			return
		}
		n := neighbour{owner: owner}
		if c.table.Kind(owner) == physics.CharacterBody {
			n.centre, n.radius = inPlan(o.Pos.Sub(s.feet)), c.table.Character(owner).Reach()
			if n.walker = c.walkerOf(owner); n.walker != nil && !c.stances[c.slots[owner]-1].steers {
				n.walker = nil
			}
		} else if n.setFootprint(o, s.feet); n.nearest().Len() < n.radius/2 {
			return // it is inside the thing, as in a cabin
		}
		if c.table.Kind(owner) != physics.NoBody {
			n.velocity = inPlan(c.table.PointVelocity(owner, o.Pos))
		}
		n.radius, n.toward = n.radius+b.Radius, n.nearest()
		distance := n.toward.Len()
		if n.gap = distance - n.radius; n.gap <= sight && distance > 0 {
			n.toward = n.toward.Scale(1 / distance)
			c.near.add(&n)
		}
	})
	if w.Throng = 0; c.near.count == maxNeighbours {
		w.Throng = max(c.near.list[maxNeighbours-1].gap, atPoint)
	}
	return c.near.all()
}

// nearest returns the point of the neighbour's segment that is nearest to the walker.
func (n *neighbour) nearest() geom.Vec3 {
	if n.half == (geom.Vec3{}) {
		return n.centre
	}
	return n.centre.AddScaled(n.half, max(-1, min(1, -n.centre.Dot(n.half)/n.half.LenSq())))
}

// setFootprint gives the neighbour a segment and a radius that hold a body's box, seen from above.
func (n *neighbour) setFootprint(o *shadow.Placement, feet geom.Vec3) {
	own := geom.EmptyBox()
	for k := range o.Pieces {
		own = own.Union(o.PieceBounds(int32(k)))
	}
	axes, size := o.Rot.Matrix(), own.Half()
	edges := [...]geom.Vec3{inPlan(axes.X).Scale(size.X), inPlan(axes.Y).Scale(size.Y), inPlan(axes.Z).Scale(size.Z)}
	longest := edges[0]
	for _, e := range edges {
		if e.LenSq() > longest.LenSq() {
			longest = e
		}
	}
	along := longest.Unit()
	var length, width float64
	for _, e := range edges {
		length, width = length+math.Abs(e.Dot(along)), width+math.Abs(e.Dot(leftOf(along)))
	}
	n.centre = inPlan(o.Pos.Add(axes.Apply(own.Centre())).Sub(feet))
	n.half, n.radius = along.Scale(max(0, length-width)), float64(math.Sqrt2*width)
}

// leftOf turns a direction a quarter turn to the left, seen with X to the right and Z up.
func leftOf(v geom.Vec3) geom.Vec3 { return geom.V(-v.Z, 0, v.X) }

package contact

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/shadow"
)

// A compound meets the static world a piece at a time: each gathers only what is near its own path. A long body that
// turns moves its ends far and its middle little, so each piece also has its own travel and margin.

// course is how the pieces of a body are taken to move in a step.
type course struct {
	// axes are the body's, and origin is where its own is from its centre.
	axes   geom.Mat3
	origin vec
	// Every piece moves by travel, and stays within margin of that path.
	travel vec
	margin float64
	// With a turn, which is a rotation vector, a piece's own path is used if that has less margin. leeway is then what a
	// blow elsewhere on the body may add to it.
	turn   vec
	leeway float64
	// region is about the centre, and holds all that the body may touch.
	region geom.Box
}

// setCourse makes c, which is zero, the course of a body that moves as a whole within a region.
func (s *Store) setCourse(c *course, i int32, region *geom.Box) {
	p := s.bodies.Pose(i)
	c.axes, c.origin, c.travel, c.margin = p.Axes, s.world.Owners.At(i).Pos.Sub(p.Centre), p.Travel, body.Margin+p.TurnTravel
	c.region.Min, c.region.Max = region.Min, region.Max
}

// cachedCourse returns a course that covers a body's while its contacts are good for reuse. It depends only on what is
// saved with them, so that the same things can be gathered again.
func (s *Store) cachedCourse(i int32) course {
	g := &s.bodies.At(i).Ground
	axes := g.Turn().Matrix()
	return course{axes: axes, origin: axes.Apply(s.world.Bodies[i].Centre).Neg(), margin: 2 * body.Margin, region: g.Box}
}

// of returns the travel and the margin of one piece. Its middle, at r from the centre, goes turn × r farther than that
// does, give or take |turn|²·|r|/2. Its corners go around the middle.
func (c *course) of(o *shadow.Placement, piece int) (travel vec, margin float64) {
	if c.turn == (vec{}) {
		return c.travel, c.margin
	}
	bounds := o.PieceBounds(int32(piece))
	arm, half, w := c.axes.Apply(bounds.Centre()).Add(c.origin), bounds.Half(), c.axes.ApplyTransposed(c.turn).Abs()
	around := geom.V(w.Y, w.Z, w.X).Mul(geom.V(half.Z, half.X, half.Y)).Add(geom.V(w.Z, w.X, w.Y).Mul(geom.V(half.Y, half.Z, half.X))).Len()
	swing := c.turn.Cross(arm)
	if margin = c.leeway + around + float64(c.turn.Len()*(swing.Len()+around)/2); margin >= c.margin {
		return c.travel, c.margin
	}
	return c.travel.Add(swing), margin
}

// greatestSwing returns the farthest that turning takes the middle of any piece.
func (c *course) greatestSwing(o *shadow.Placement) float64 {
	turn, origin, most := c.axes.ApplyTransposed(c.turn), c.axes.ApplyTransposed(c.origin), 0.0
	for k := range o.Pieces {
		most = max(most, turn.Cross(o.PieceBounds(int32(k)).Centre().Add(origin)).LenSq())
	}
	return math.Sqrt(most)
}

// eachPiece gathers, for each piece of a body, the static things near its course, and yields it if there are any.
func (s *Store) eachPiece(w *worker, i int32, centre vec, c *course, yield func(piece int)) {
	o := s.world.Owners.At(i)
	if len(o.Pieces) == 1 {
		w.Gather(i, collision.Fixed, centre, &c.region)
		if w.Count() > 0 {
			yield(0)
		}
		return
	}
	// No piece dips by more than the travel and the margin, so most of what is in the air is ruled out by its height.
	low := w.Survey(i, collision.Fixed, centre, c.region) + c.margin - min(0, c.travel.Y) - c.origin.Y
	up := geom.V(c.axes.X.Y, c.axes.Y.Y, c.axes.Z.Y)
	for k := range o.Pieces {
		if bounds := o.PieceBounds(int32(k)); up.Dot(bounds.Centre())-up.Abs().Dot(bounds.Half()) > low {
			continue
		}
		travel, margin := c.of(o, k)
		frame := o.Pieces[k].Placed(&c.axes, c.origin)
		box, _ := body.BoundsOf(o.Pieces[k].Shape, &frame)
		box = body.Sweep(box.Grow(margin), travel)
		box.Min, box.Max = box.Min.Max(c.region.Min), box.Max.Min(c.region.Max)
		w.Gathered.Select(&box)
		if w.Count() > 0 {
			yield(k)
		}
	}
	w.Gathered.Release()
}

// load gives the finder what was gathered, and the piece to test against it.
func (s *Store) load(w *worker, i int32, piece int) {
	p, o := s.bodies.Pose(i), s.world.Owners.At(i)
	w.LoadGathered()
	probe.Place(&w.Collider, &o.Pieces[piece], &p.Axes, o.Pos.Sub(p.Centre))
}

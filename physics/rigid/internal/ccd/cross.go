package ccd

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/shadow"
)

// Two bodies have gone wrong in a step if either of these holds.
//
//   - The centre of a piece's inner sphere has come within a quarter of that sphere's radius of the other body, at any time.
//     It is put back to half of the radius, so that no number of small steps takes it through.
//   - They end deeper in each other than is allowed, and than they began. They are put back to how deep they began.

const (
	// A path is swept in straight stretches, in which the bodies turn by at most stretchTurn radians.
	stretchTurn, maxStretches = 0.1, 64
	// overshoot is the share of the allowed overlap that a push undoes besides what the step added, so that pushes come to an end.
	overshoot = 0.1
	// partingSpeed is the least at which a light body and a heavy one come out of each other, in m/s.
	partingSpeed = 1
	// anyOverlap is allowed of two bodies that are only to be kept from passing.
	anyOverlap = math.MaxFloat64
	// negligible is a length, in metres, that is only rounding.
	negligible = 1e-9
)

// tester tests the paths of two bodies. There is one for each worker.
type tester struct {
	*probe.Probe
	world        *physics.BodyTable
	bodies       *body.Table
	pieces, near []int32
	stations     []station
	// strays and grounded list the bodies that it has been told of, and faulty the pairs of bodies that have gone wrong.
	strays, grounded []int32
	faulty           [][2]int32
	_                [64]byte // keeps workers out of each other's cache lines
}

// meeting is a dynamic body b, and an obstacle a of any kind.
type meeting struct {
	a, b *path
	// give is that of a press when the step begins and when it ends.
	give [2]vec
}

func (w *tester) meet(a, b *path) meeting {
	m := meeting{a: a, b: b}
	if q := w.bodies.SqueezeOf(b.body, a.body); q != nil {
		m.give = [2]vec{q.Before, q.Give}
	}
	return m
}

// fault returns the push on the second body that puts right the first thing that has gone wrong, or zero.
func (w *tester) fault(a, b *path, allowed float64) vec {
	m := w.meet(a, b)
	if push := w.crossing(&m); push != (vec{}) {
		return push
	}
	switch w.kindOf(a) {
	case physics.NoBody, physics.KinematicBody:
	case physics.CharacterBody:
		return vec{}
	case physics.DynamicBody:
		if push := w.crossing(&meeting{a: b, b: a}); push != (vec{}) {
			return push.Neg()
		}
	}
	if allowed == anyOverlap {
		return vec{}
	}
	depth, normal := w.depth(&m, 1, 0)
	if depth <= allowed {
		return vec{}
	}
	before, _ := w.depth(&m, 0, 0)
	if w.mustPart(a, b) {
		before -= float64(partingSpeed * w.bodies.Seconds)
	}
	if depth <= before+negligible {
		return vec{}
	}
	return normal.Scale(depth - max(0, before-float64(overshoot*allowed)))
}

// mustPart reports whether two bodies that overlap need help to come apart. A contact is too soft for a light body to lift a
// heavy one off itself.
func (w *tester) mustPart(a, b *path) bool {
	return w.kindOf(a) == physics.DynamicBody && w.bodies.Uneven(a.body, b.body) && w.bodies.At(a.body).FirstJoint == none && w.bodies.At(b.body).FirstJoint == none
}

func (w *tester) kindOf(p *path) physics.BodyKind {
	if p.body == none {
		return physics.NoBody
	}
	return w.bodies.Pose(p.body).Kind
}

// obstacleAt returns where the obstacle's origin is at a share of the step. The static world's is where the body began.
func (w *tester) obstacleAt(m *meeting, share float64) place {
	if m.a.body == none {
		return place{m.b.from.centre, geom.Identity()}
	}
	at, give := m.a.at(share), m.give[0].AddScaled(m.give[1].Sub(m.give[0]), share)
	at.centre = at.centre.Add(at.rot.Rotate(give.Sub(w.world.Bodies[m.a.body].Centre)))
	return at
}

// crossing returns the push that keeps the first of the body's inner spheres that needs it out of the obstacle.
func (w *tester) crossing(m *meeting) vec {
	pieces := w.world.Owners.At(m.b.body).Pieces
	w.stations = w.stations[:0]
	for k := range pieces {
		centre, radius := pieces[k].Shape.InnerSphere()
		arm := pieces[k].Frame.Rot.Apply(centre).Add(pieces[k].Frame.Pos).Sub(w.world.Bodies[m.b.body].Centre)
		if m.a.body != none && !comesWithin(m.a, m.b, w.bodies.Form(m.a.body).Radius+m.give[0].Len()+m.give[1].Len()+arm.Len()+float64(radius/4)) {
			continue
		}
		if push := w.slide(m, arm, radius); push != (vec{}) {
			return push
		}
	}
	return vec{}
}

// slide follows a point of the body through the step, in the obstacle's axes, and returns how far that deflects it.
func (w *tester) slide(m *meeting, arm vec, radius float64) (push vec) {
	turn := m.a.turn.Len()
	if arm.LenSq() > negligible {
		turn += m.b.turn.Len()
	}
	w.setStations(m, 1+int(min(turn/stretchTurn, maxStretches)))
	var from vec
	for k := range w.stations {
		at := &w.stations[k]
		to := at.obstacle.ApplyTransposed(at.offset.Add(at.own.Apply(arm)).Add(push))
		if k > 0 {
			kept := w.deflect(m, from, to, radius)
			push, to = push.Add(at.obstacle.Apply(kept.Sub(to))), kept
		}
		from = to
	}
	return push
}

// station is where a body and an obstacle are at the end of a stretch: their axes, and the offset from the obstacle's origin to
// the body's centre.
type station struct {
	own, obstacle geom.Mat3
	offset        vec
}

// setStations splits a meeting into stretches, unless the last piece has done the same.
func (w *tester) setStations(m *meeting, stretches int) {
	if len(w.stations) == stretches+1 {
		return
	}
	w.stations = index.Resize(w.stations, stretches+1)
	for k := range w.stations {
		share := float64(k) / float64(stretches)
		own, obstacle, at := m.b.at(share), w.obstacleAt(m, share), &w.stations[k]
		at.own, at.obstacle, at.offset = own.rot.Matrix(), obstacle.rot.Matrix(), own.centre.Sub(obstacle.centre)
	}
}

// deflect returns a point near to that can be reached in a straight line from another.
func (w *tester) deflect(m *meeting, from, to vec, radius float64) vec {
	for range probe.MaxSlides + 1 {
		hit, found := w.cast(m, from, to, float64(radius/4))
		if !found {
			return to
		}
		to = to.AddScaled(hit.Normal, float64(radius/2)-to.Sub(hit.Point).Dot(hit.Normal))
	}
	return from
}

// cast returns where a sphere first runs into the obstacle. A shape that its centre starts inside does not count.
func (w *tester) cast(m *meeting, from, to vec, radius float64) (first narrow.Contact, found bool) {
	motion := to.Sub(from)
	length := motion.Len()
	if !(length > negligible) {
		return first, false
	}
	var sphere, solid narrow.Convex
	var c narrow.Contact
	sphere.SetCapsule(from, from, radius)
	dir, box := motion.Scale(1/length), geom.Box{Min: from, Max: from}.Include(to).Grow(radius)
	consider := func(hit bool) {
		if hit && (!found || c.Distance < first.Distance) && from.Sub(c.Point).Dot(c.Normal) > 0 && motion.Dot(c.Normal) < -negligible {
			first, found = c, true
		}
	}
	convex := func(s *shape.Shape, frame *shape.Frame) {
		solid.Set(s, frame)
		consider(narrow.Sweep(&sphere, &solid, dir, length, &c))
	}
	triangles := func() {
		for k := range w.Gathered.Triangles {
			consider(narrow.SweepTriangle(&sphere, &w.Gathered.Triangles[k].Corners, dir, length, &c))
		}
	}
	if m.a.body == none {
		w.Gather(m.b.body, collision.Fixed, m.b.from.centre, &box)
		triangles()
		for k := range w.Gathered.Shapes {
			convex(w.Gathered.Shapes[k].Shape, &w.Gathered.Shapes[k].Frame)
		}
		return first, found
	}
	o := w.world.Owners.At(m.a.body)
	w.near = o.PiecesIn(box, w.near[:0])
	for _, k := range w.near {
		if piece := &o.Pieces[k]; piece.Shape.Kind() == shape.KindMesh {
			w.Gathered.SetMesh(piece.Shape, &piece.Frame, &box)
			triangles()
		} else {
			convex(piece.Shape, &piece.Frame)
		}
	}
	return first, found
}

// depth returns how deep the body is in the obstacle at a share of the step, and the way out. If they are apart, it is minus
// a lower bound on their distance, as far as reach.
func (w *tester) depth(m *meeting, share, reach float64) (depth float64, normal vec) {
	own, obstacle, o := m.b.at(share), w.obstacleAt(m, share), w.world.Owners.At(m.b.body)
	// Positions are from the body's centre.
	axes, theirs, origin := own.rot.Matrix(), obstacle.rot.Matrix(), obstacle.centre.Sub(own.centre)
	ownOrigin := axes.Apply(w.world.Bodies[m.b.body].Centre).Neg()
	around := geom.Box{}.Grow(w.bodies.Form(m.b.body).Radius).Shift(w.world.Bodies[m.b.body].Centre)
	if m.a.body != none && len(o.Pieces) > 1 {
		centre := origin.Add(theirs.Apply(w.world.Bodies[m.a.body].Centre)).Sub(ownOrigin)
		around = shadow.InAxes(&axes, geom.Box{Min: centre, Max: centre}).Grow(w.bodies.Form(m.a.body).Radius + reach)
	}
	depth, w.pieces = -reach, o.PiecesIn(around, w.pieces[:0])
	for _, k := range w.pieces {
		frame := o.Pieces[k].Placed(&axes, ownOrigin)
		box, sphere := body.BoundsOf(o.Pieces[k].Shape, &frame)
		box, sphere.Radius = box.Grow(reach+body.Margin), sphere.Radius+reach+body.Margin
		if m.a.body == none {
			w.Gather(m.b.body, collision.Fixed, own.centre, &box)
			w.LoadGathered()
		} else {
			w.LoadPieces(w.world.Owners.At(m.a.body), &theirs, origin, box, sphere)
		}
		if len(w.Finder.Features) == 0 {
			continue
		}
		probe.Place(&w.Collider, &o.Pieces[k], &axes, ownOrigin)
		w.Finder.Find(&w.Collider, vec{}, reach)
		for n := range w.Finder.Manifolds {
			manifold := &w.Finder.Manifolds[n]
			for _, point := range manifold.Points[:manifold.Count] {
				if -point.Separation > depth {
					depth, normal = -point.Separation, manifold.Normal
				}
			}
		}
	}
	return depth, normal
}

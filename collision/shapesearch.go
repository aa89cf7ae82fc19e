package collision

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
)

// SearchShape is the convex shape of a sweep or an overlap, called the probe.
type SearchShape struct {
	// Origin is in the world. Convex, and Bounds which holds it, are relative to that.
	Origin geom.Vec3
	Convex narrow.Convex
	Bounds geom.Box
}

// Set places a shape, which is not a mesh, about the probe's origin.
func (p *SearchShape) Set(s *shape.Shape, f *shape.Frame) {
	p.Convex.Set(s, f)
	p.Bounds.Min, p.Bounds.Max = s.Corners(f)
}

// probeMargin pads a probe's bounds, so that rounding loses nothing that it only just touches.
const probeMargin = 1e-6

// setCast makes b the box cast that covers the probe, grown by a margin.
func (p *SearchShape) setCast(b *boxCast, margin float64) {
	margin += probeMargin
	b.origin = p.Origin
	if from, to, radius, round := p.Convex.Capsule(); round {
		b.halfSegment, b.radius = to.Sub(from).Scale(0.5), radius+margin
		b.centre, b.half = from.Add(b.halfSegment), b.halfSegment.Abs().Add(geom.V(b.radius, b.radius, b.radius))
		return
	}
	b.centre = p.Bounds.Min.Add(p.Bounds.Max).Scale(0.5)
	b.half = p.Bounds.Max.Sub(p.Bounds.Min).Scale(0.5).Add(geom.V(margin, margin, margin))
}

func (b *boxCast) moves() bool { return b.dir != geom.Vec3{} }

// needless reports whether no hit on a feature, or on those numbered after it, could change the answer. A sweep that starts in
// contact has only ties left to break.
func (b *boxCast) needless(q *Search, f *Feature) bool {
	return q.done() || q.Found && q.Best.Distance == 0 && b.moves() && cmp.Or(f.Compare(q.Best.Ref), cmp.Compare(f.Number, q.Best.Triangle)) >= 0
}

func (b *boxCast) probeTriangle(q *Search, corners *[3]geom.Vec3, f *Feature) {
	var c narrow.Contact
	switch p := &b.probe.Convex; {
	case b.needless(q, f):
	case b.moves() && narrow.SweepTriangle(p, corners, b.dir, q.limit, &c), !b.moves() && narrow.ClosestTriangle(p, corners, q.limit, &c):
		b.offer(q, &c, f)
	}
}

func (b *boxCast) probeConvex(q *Search, other *narrow.Convex, f *Feature) {
	var c narrow.Contact
	if p := &b.probe.Convex; b.moves() && narrow.Sweep(p, other, b.dir, q.limit, &c) || !b.moves() && narrow.Closest(p, other, q.limit, &c) {
		b.offer(q, &c, f)
	}
}

func (b *boxCast) offer(q *Search, c *narrow.Contact, f *Feature) {
	q.offer(c.Distance, c.Point.Add(b.origin), c.Normal, f.Ref, f.Surface, f.Number)
	if b.moves() {
		b.far = min(b.far, q.limit)
	} else if q.done() {
		b.far = -1
	} else if _, _, radius, round := b.probe.Convex.Capsule(); round {
		// A better hit must be nearer the capsule's segment than this one, or be pierced by it, so the cast shrinks.
		b.probe.setCast(b, max(q.limit, -radius))
	}
}

// Sweep searches with a probe that moves along a unit direction, up to limit.
func (s *Searcher) Sweep(q *Search, p *SearchShape, dir geom.Vec3, limit float64) {
	q.begin(limit)
	var b boxCast
	var box geom.Box
	p.setCast(&b, 0)
	b.probe, b.dir = p, dir

	// A long sweep goes a landblock at a time, so that it visits only the columns along its way.
	end, stride := q.limit, float64(endless)
	if end > s.space.Size {
		extent := s.extent.Grow(1 + b.half.Len())
		b.near, end = clipToBox(&extent, p.Origin.Add(b.centre), dir, 0, min(end, maxDistance))
		stride = (s.space.Size + b.half.X + b.half.Z) / max(math.Abs(dir.X), math.Abs(dir.Z), 1/maxDistance)
	}
	for count := 0; b.near <= min(end, q.limit); count++ {
		if count == maxColumns || count > 0 && !s.space.Holds(p.Origin.AddScaled(geom.V(dir.X, 0, dir.Z), b.near)) {
			q.unknownAt(b.near)
			break
		}
		stop := min(end, b.near+stride)
		b.far = min(stop, q.limit)
		b.bounds(&box)
		rect := s.space.Between(box.Min, box.Max)
		s.eachUnknownIn(rect, &box, q.Kinds, func(absent geom.Box) { s.sweepUnknown(q, p, &b, absent) })
		s.castIn(&b, q, rect, &box)
		if b.near = stop; stop == end {
			break
		}
	}
	q.end()
}

// maxExactSweep is how far, in metres, a sweep is tested exactly against one box of absent content. Such a box may
// have no top, and a probe whose bounds graze it for longer than this is taken to have reached it.
const maxExactSweep = 1 << 17

// sweepUnknown finds where the probe meets a box of absent content: first by its bounds, and then exactly, against
// as much of the box as is near.
func (s *Searcher) sweepUnknown(q *Search, p *SearchShape, b *boxCast, absent geom.Box) {
	absent = absent.Shift(p.Origin.Neg())
	wide := geom.Box{Min: absent.Min.Sub(b.half), Max: absent.Max.Add(b.half)}
	in, out := clipToBox(&wide, b.centre, b.dir, b.near, b.far)
	if in > out {
		return
	}
	checked := min(out, in+maxExactSweep)
	near := segmentBox(b.centre, b.dir, in, checked).Grow(b.half.Len() + 1)
	box := narrow.BoxConvex(intersect(absent, near))
	var c narrow.Contact
	if narrow.Sweep(&p.Convex, &box, b.dir, checked, &c) {
		q.unknownAt(c.Distance)
	} else if checked < out {
		q.unknownAt(checked)
	}
}

// Overlap searches for what is no farther than within from a probe; a hit's Distance is the separation. With within 0
// that is what it overlaps, and the best is the deepest.
func (s *Searcher) Overlap(q *Search, p *SearchShape, within float64) {
	q.begin(within)
	var b boxCast
	var box geom.Box
	p.setCast(&b, within)
	b.probe = p
	box.Min, box.Max = b.origin.Add(b.centre).Sub(b.half), b.origin.Add(b.centre).Add(b.half)
	rect := s.space.Between(box.Min, box.Max)
	s.eachUnknownIn(rect, &box, q.Kinds, func(absent geom.Box) {
		var c narrow.Contact
		if near := narrow.BoxConvex(intersect(absent, box.Grow(1)).Shift(p.Origin.Neg())); narrow.Closest(&p.Convex, &near, within, &c) {
			q.unknownAt(max(0, c.Distance))
		}
	})
	s.castIn(&b, q, rect, &box)
	q.end()
}

// Closest is Overlap for any distance. It looks in ever larger boxes, so that it costs what is near the answer.
func (s *Searcher) Closest(q *Search, p *SearchShape, within float64) {
	for reach := min(within, 2); ; reach = min(within, 3*reach) {
		s.Overlap(q, p, reach)
		if q.Found || q.Unknown != Never || reach == within {
			return
		}
		bounds := p.Bounds.Shift(p.Origin)
		if bounds.Grow(float64(reach/2)).Contains(s.extent) || s.extent.Empty() {
			return
		}
		if s.space.Under(bounds.Grow(float64(3*reach))).Count() > maxColumns {
			q.unknownAt(reach)
			return
		}
	}
}

package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/solid"
)

// Probe is a convex shape that searches the scene.
type Probe struct {
	// Origin is in the world. Convex, and Bounds which holds it, are relative to that.
	Origin geom.Vec3
	Convex narrow.Convex
	Bounds geom.Box
}

// Set places a solid, which is not a mesh, about the probe's origin.
func (p *Probe) Set(s *solid.Solid, f *solid.Frame) {
	p.Convex.Set(s, f)
	p.Bounds = s.BoundsIn(f)
}

// BoxConvex returns a box as a convex shape.
func BoxConvex(b geom.Box) (c narrow.Convex) {
	axes := geom.Mat3{X: geom.V(1, 0, 0), Y: geom.V(0, 1, 0), Z: geom.V(0, 0, 1)}
	c.Set(&solid.Solid{Kind: solid.Box, Half: b.Half()}, &solid.Frame{Rot: axes, Scale: geom.V(1, 1, 1), Pos: b.Centre()})
	return c
}

// probeMargin pads a probe's bounds, so that rounding loses nothing that it only just touches.
const probeMargin = 1e-6

func (p *Probe) beam(margin float64) beam {
	return beam{origin: p.Origin, centre: p.Bounds.Centre(), half: p.Bounds.Grow(margin + probeMargin).Half()}
}

func (p *Probe) hit(c *narrow.Contact, f *Feature) Hit {
	return Hit{c.Distance, c.Point.Add(p.Origin), c.Normal, f.Thing, f.Surface, f.Number}
}

// Sweep searches with a probe that moves along a unit direction, up to limit.
func (s *Scene) Sweep(q *Query, p *Probe, dir geom.Vec3, limit float64) {
	q.begin(limit)
	b := p.beam(0)
	b.dir = dir
	try := func(other *narrow.Convex, f *Feature) {
		var c narrow.Contact
		if !q.done() && narrow.Sweep(&p.Convex, other, dir, q.limit, &c) {
			hit := p.hit(&c, f)
			q.offer(&hit)
			b.far = min(b.far, q.limit)
		}
	}
	b.triangle = func(t [3]geom.Vec3, f Feature) {
		var other narrow.Convex
		other.SetTriangle(t[0], t[1], t[2])
		try(&other, &f)
	}
	b.convex = func(form *solid.Solid, frame solid.Frame, f Feature) {
		var other narrow.Convex
		other.Set(form, &frame)
		try(&other, &f)
	}

	// A long sweep goes a landblock at a time, so that it visits only the columns along its way.
	end, stride := q.limit, float64(endless)
	if end > s.Space.Size {
		extent := s.extent.Grow(1 + b.half.Len())
		b.near, end = span(&extent, p.Origin.Add(b.centre), dir, 0, min(end, farthest))
		stride = (s.Space.Size + b.half.X + b.half.Z) / max(math.Abs(dir.X), math.Abs(dir.Z), 1/farthest)
	}
	for count := 0; b.near <= min(end, q.limit); count++ {
		if count == maxColumns || count > 0 && !s.Space.Holds(p.Origin.AddScaled(geom.V(dir.X, 0, dir.Z), b.near)) {
			q.unknownAt(b.near)
			break
		}
		stop := min(end, b.near+stride)
		b.far = min(stop, q.limit)
		box := b.bounds()
		s.EachUnknown(box, q.Kinds, func(absent geom.Box) { s.sweepUnknown(q, p, &b, absent) })
		s.shine(&b, q, box)
		if b.near = stop; stop == end {
			break
		}
	}
	q.end()
}

// exactStretch is how far, in metres, a sweep is tested exactly against one box of absent content. Such a box may
// have no top, and a probe whose bounds graze it for longer than this is taken to have reached it.
const exactStretch = 1 << 17

// sweepUnknown finds where the probe meets a box of absent content: first by its bounds, and then exactly, against
// as much of the box as is near.
func (s *Scene) sweepUnknown(q *Query, p *Probe, b *beam, absent geom.Box) {
	absent = absent.Shift(p.Origin.Neg())
	wide := geom.Box{Min: absent.Min.Sub(b.half), Max: absent.Max.Add(b.half)}
	in, out := span(&wide, b.centre, b.dir, b.near, b.far)
	if in > out {
		return
	}
	checked := min(out, in+exactStretch)
	near := segmentBox(b.centre, b.dir, in, checked).Grow(b.half.Len() + 1)
	box := BoxConvex(intersect(absent, near))
	var c narrow.Contact
	if narrow.Sweep(&p.Convex, &box, b.dir, checked, &c) {
		q.unknownAt(c.Distance)
	} else if checked < out {
		q.unknownAt(checked)
	}
}

// Overlap searches for what is no farther than within from a probe; a hit's Distance is the gap. With within 0
// that is what it overlaps, and the best is the deepest.
func (s *Scene) Overlap(q *Query, p *Probe, within float64) {
	q.begin(within)
	b := p.beam(within)
	try := func(other *narrow.Convex, f *Feature) {
		var c narrow.Contact
		if !q.done() && narrow.Closest(&p.Convex, other, q.limit, &c) {
			hit := p.hit(&c, f)
			if q.offer(&hit); q.done() {
				b.far = -1
			}
		}
	}
	b.triangle = func(t [3]geom.Vec3, f Feature) {
		var other narrow.Convex
		other.SetTriangle(t[0], t[1], t[2])
		try(&other, &f)
	}
	b.convex = func(form *solid.Solid, frame solid.Frame, f Feature) {
		var other narrow.Convex
		other.Set(form, &frame)
		try(&other, &f)
	}
	box := b.bounds()
	s.EachUnknown(box, q.Kinds, func(absent geom.Box) {
		var c narrow.Contact
		if near := BoxConvex(intersect(absent, box.Grow(1)).Shift(p.Origin.Neg())); narrow.Closest(&p.Convex, &near, within, &c) {
			q.unknownAt(max(0, c.Distance))
		}
	})
	s.shine(&b, q, box)
	q.end()
}

// Closest is Overlap for any distance. It looks in ever larger boxes, so that it costs what is near the answer.
func (s *Scene) Closest(q *Query, p *Probe, within float64) {
	bounds := p.Bounds.Shift(p.Origin)
	for reach := min(within, 2); ; reach = min(within, 3*reach) {
		s.Overlap(q, p, reach)
		if q.Found || q.Unknown != Never || reach == within || bounds.Grow(float64(reach/2)).Contains(s.extent) || s.extent.Empty() {
			return
		}
		if s.Space.Under(bounds.Grow(float64(3*reach))).Count() > maxColumns {
			q.unknownAt(reach)
			return
		}
	}
}

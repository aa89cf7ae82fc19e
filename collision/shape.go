package collision

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Probe is a sphere, a capsule, a cylinder, a box or a hull, placed in the world to query with. With no Shape it is a point.
type Probe struct {
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
}

// maxProbeSpan is the most landblocks that a probe may be across.
const maxProbeSpan = 256

var (
	errMeshProbe = fmt.Errorf("%w: a mesh cannot be a probe", shape.ErrInvalid)
	errRotation  = fmt.Errorf("%w: the rotation is not finite", ErrArgument)
	errProbeSize = fmt.Errorf("%w: the probe is over %d landblocks across", ErrArgument, maxProbeSpan)
)

func (p *Probe) place(w *Querier, out *SearchShape) (err error) {
	s := w.Searcher()
	if out.Origin, err = w.point(p.Position); err != nil || p.Shape == nil {
		return err
	}
	if err := p.Shape.Err(); err != nil {
		return err
	}
	form := p.Shape
	if form.Kind() == shape.KindMesh {
		return errMeshProbe
	}
	if !p.Rotation.Finite() {
		return errRotation
	}
	var frame shape.Frame
	frame.Place(form.Kind(), geom.Vec3{}, p.Rotation, geom.V(1, 1, 1), s.space.ZUp)
	out.Set(form, &frame)
	if size := out.Bounds.Max.Sub(out.Bounds.Min); size.X > maxProbeSpan*s.space.Size || size.Z > maxProbeSpan*s.space.Size {
		return errProbeSize
	}
	return nil
}

// Sweep returns the first thing that a probe meets as it moves. dir and distance are as for [Querier.Raycast].
// A probe that starts in contact hits at 0, whichever way it moves. The answer is Unknown from where any part of
// the probe reaches content that is not resident.
func (w *Querier) Sweep(probe Probe, dir geom.Vec3, distance float64, filter Filter) (a Answer) {
	var q Search
	a.Err = w.sweep(&q, &probe, dir, distance, &filter)
	a.conclude(w.Searcher(), &q, distance)
	return a
}

// SweepAny is [Querier.Sweep] for whichever hit is found first.
func (w *Querier) SweepAny(probe Probe, dir geom.Vec3, distance float64, filter Filter) (a Answer) {
	q := Search{Any: true}
	a.Err = w.sweep(&q, &probe, dir, distance, &filter)
	a.conclude(w.Searcher(), &q, distance)
	return a
}

// SweepAll is [Querier.Sweep] for every thing on the way, as many as buffer has room for.
func (w *Querier) SweepAll(probe Probe, dir geom.Vec3, distance float64, filter Filter, buffer []Answer) Many {
	c := collector{hits: buffer[:0]}
	q := Search{Each: func(h SearchHit) float64 { return c.add(w.Searcher(), &h) }}
	err := w.sweep(&q, &probe, dir, distance, &filter)
	return c.concludeCast(&q, distance, err)
}

func (w *Querier) sweep(q *Search, p *Probe, dir geom.Vec3, distance float64, f *Filter) (err error) {
	s := w.Searcher()
	var probe SearchShape
	if err = p.place(w, &probe); err != nil {
		return err
	}
	if dir, err = heading(s, dir, distance); err != nil {
		return err
	}
	return f.run(s, q, &probe, geom.Vec3{}, dir, distance)
}

// Overlap returns the deepest contact of a probe. Its Distance is minus the depth: moving the probe that far
// along Normal would part it from that convex shape or triangle. It is Unknown if the probe touches nothing that
// is resident, and reaches something that is not.
func (w *Querier) Overlap(probe Probe, filter Filter) Answer { return w.Closest(probe, 0, filter) }

// OverlapAny is [Querier.Overlap] for whichever contact is found first.
func (w *Querier) OverlapAny(probe Probe, filter Filter) (a Answer) {
	q := Search{Any: true}
	a.Err = w.around(&q, &probe, 0, &filter)
	a.conclude(w.Searcher(), &q, 0)
	return a
}

// OverlapAll is [Querier.Overlap] for every thing that is touched, as many as buffer has room for.
func (w *Querier) OverlapAll(probe Probe, filter Filter, buffer []Answer) Many {
	c := collector{hits: buffer[:0]}
	q := Search{Each: func(h SearchHit) float64 { return c.add(w.Searcher(), &h) }}
	err := w.around(&q, &probe, 0, &filter)
	return c.conclude(&q, 0, err)
}

// Closest returns the point nearest to a probe on anything within a distance of it, which may be infinite. It is
// Unknown, with the distance that is known to be clear, if content that is not resident may be nearer.
func (w *Querier) Closest(probe Probe, within float64, filter Filter) (a Answer) {
	var q Search
	a.Err = w.around(&q, &probe, within, &filter)
	a.conclude(w.Searcher(), &q, within)
	return a
}

func (w *Querier) around(q *Search, p *Probe, within float64, f *Filter) error {
	var probe SearchShape
	if err := p.place(w, &probe); err != nil {
		return err
	}
	if !(within >= 0) {
		return errDistance
	}
	return f.run(w.Searcher(), q, &probe, geom.Vec3{}, geom.Vec3{}, within)
}

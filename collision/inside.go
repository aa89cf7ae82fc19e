package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// probeInside offers a hit for a probe that starts within a solid mesh, where it may touch no triangle.
func (b *boxCast) probeInside(q *Search, s *shape.Shape, frame *shape.Frame, f *Feature) {
	probe := &b.probe.Convex
	point := probe.Support(geom.V(0, 1, 0))
	if q.done() || b.near > 0 || !s.Contains(frame.Local(point)) {
		return
	}
	nearest, found := b.probe.nearestTriangle(s, frame)
	switch out := nearest.Normal.Neg(); {
	case !found || nearest.Distance <= 0: // the triangles give the hit
	case b.moves():
		q.offer(0, point.Add(b.origin), b.dir.Neg(), f.Ref, f.Surface, f.Number)
		b.far = min(b.far, q.limit)
	default:
		// It is out once all of it has passed that triangle.
		width := probe.Support(out).Sub(probe.Support(nearest.Normal)).Dot(out)
		q.offer(-nearest.Distance-width, nearest.Point, out, f.Ref, f.Surface, f.Number)
	}
}

// nearestTriangle looks in ever larger boxes, so that it costs what is near the answer.
func (p *SearchShape) nearestTriangle(s *shape.Shape, frame *shape.Frame) (SearchHit, bool) {
	var q Search
	for reach := 0.25; !q.Found && reach < endless; reach *= 3 {
		b := boxCast{probe: p}
		p.setCast(&b, reach)
		q.begin(reach)
		b.visitMesh(&q, s, frame, &Feature{})
	}
	return q.Best, q.Found
}

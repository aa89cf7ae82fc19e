package narrow

import "math"

// maxPoints is how many points a patch may have.
const maxPoints = 4

// ManifoldPoint is where the body meets a feature.
type ManifoldPoint struct {
	// OnBody is on the body's core: its surface, less its radius.
	OnBody vec
	// Separation is the distance between the surfaces along the patch's normal, and negative in overlap.
	Separation float64
	// OnFeature is where, on the feature's core, the point will arrive. It is set only in a patch.
	OnFeature vec
}

// Manifold is points that share a normal, which leads from the feature to the body.
type Manifold struct {
	Normal           vec
	Feature          int
	Count            int
	Points           [maxPoints]ManifoldPoint
	RadiusA, RadiusB float64 // the feature's and the body's
}

// spread fills f.points with the points of an axis whose gaps are at most reach, and returns their normal.
//
// A face is preferred to an axis that is only a little better, so the shapes may turn out not to meet over it. The
// edges that cross then give the point, or else GJK does.
func (f *Finder) spread(a, b *Collider, x *axis, reach float64) vec {
	f.points = f.points[:0]
	radii, normal := a.radius+b.radius, x.normal
	switch x.source {
	case faceOfA:
		f.clip(a, x.face, b, reach, false)
		normal = a.planes[x.face].Normal
	case faceOfB:
		f.clip(b, x.face, a, reach, true)
		normal = b.planes[x.face].Normal.Neg()
	}
	for i := range f.points {
		if f.points[i].Separation <= x.gap+2*faceBias {
			return normal
		}
	}
	if exact := x.source == segmentPair && radii > 0; !exact && !x.meets(radii) {
		if x.gap > 1.5*landed {
			return normal
		}
		if separateByGJK(a, b, reach, x); x.gap > reach {
			return normal
		}
	}
	x.source, f.points = segmentPair, f.points[:0]
	f.alongSegments(x, radii, reach)
	if a.kind == oval && b.kind != ball {
		f.aroundOval(a, b, x.normal, reach)
	}
	return x.normal
}

// meets reports whether the two edges of an axis really cross, seen along it. Their lines may do so beyond their ends.
func (x *axis) meets(radii float64) bool {
	p, q := nearest(&x.onA, &x.onB)
	return x.crossed && q.Sub(p).AddScaled(x.normal, -x.gap-radii).LenSq() < faceBias*faceBias
}

// alongSegments gives one point, or the two ends of the stretch over which parallel segments lie side by side.
func (f *Finder) alongSegments(x *axis, radii, reach float64) {
	const parallel = 0.995 // the square of a cosine
	u, v := x.onA[1].Sub(x.onA[0]), x.onB[1].Sub(x.onB[0])
	_, closest := nearest(&x.onA, &x.onB)
	if uu, uv := u.LenSq(), u.Dot(v); uv*uv > parallel*uu*v.LenSq() {
		start := u.Dot(x.onA[0].Sub(x.onB[0])) / uv
		if t0, t1 := clamp01(start), clamp01(start+uu/uv); math.Abs(t1-t0) > 0.01 {
			for _, t := range [2]float64{t0, t1} {
				at := x.onB[0].AddScaled(v, t)
				if gap := x.normal.Dot(at.Sub(along(x.onA[0], x.onA[1], at))) - radii; gap <= reach {
					f.points = append(f.points, ManifoldPoint{OnBody: at, Separation: gap})
				}
			}
			if len(f.points) == 2 {
				return
			}
		}
	}
	f.points = append(f.points[:0], ManifoldPoint{OnBody: closest, Separation: x.gap})
}

// clip appends the points where the near side of incident lies over a face of reference, which is the body if
// swapped.
func (f *Finder) clip(reference *Collider, face int, incident *Collider, reach float64, swapped bool) {
	plane := &reference.planes[face]
	outline := incident.nearSide(plane.Normal, f.outline[:0])
	loop, up := reference.faces[face], reference.winding(face)
	from := reference.vertices[loop[len(loop)-1]]
	for _, i := range loop {
		to := reference.vertices[i]
		out := to.Sub(from).Cross(up)
		// The allowance keeps faces of the same size, squarely stacked, from being cut by rounding.
		outline = f.cut(outline, out, out.Dot(from)+float64(1e-7*out.LenSq()))
		from = to
	}
	for _, p := range outline {
		h := height(plane, p)
		if gap := h - incident.radius; gap <= reach {
			if swapped {
				p = p.AddScaled(plane.Normal, -h)
			}
			f.points = append(f.points, ManifoldPoint{OnBody: p, Separation: gap})
		}
	}
	f.outline = outline
}

// nearSide appends the point, the segment or the face that c turns against n. A face has c's nearest corner.
func (c *Collider) nearSide(n vec, out []vec) []vec {
	switch c.kind {
	case ball:
		return append(out, c.centre)
	case rod, triangleKind:
		return append(out, c.vertices...)
	}
	corner := c.lowest(n)
	face, least := 0, math.MaxFloat64
	for i := range c.planes {
		p := &c.planes[i]
		// A face is marked down by how far the corner is from it, as faces are flat only to a tolerance.
		if score := p.Normal.Dot(n) - float64(1e3*height(p, corner)); score < least {
			face, least = i, score
		}
	}
	for _, i := range c.faces[face] {
		out = append(out, c.vertices[i])
	}
	return out
}

// cut returns what of a point, a segment or a polygon has out·p ≤ offset.
func (f *Finder) cut(outline []vec, out vec, offset float64) []vec {
	farthest := -math.MaxFloat64
	for _, p := range outline {
		farthest = max(farthest, out.Dot(p))
	}
	if farthest <= offset {
		return outline
	}
	kept := f.spare[:0]
	from := outline[len(outline)-1]
	before := out.Dot(from) - offset
	for i, to := range outline {
		after := out.Dot(to) - offset
		if (before > 0) != (after > 0) && (i > 0 || len(outline) > 2) {
			kept = append(kept, from.AddScaled(to.Sub(from), before/(before-after)))
		}
		if after <= 0 {
			kept = append(kept, to)
		}
		from, before = to, after
	}
	f.spare = outline
	return kept
}

// keep gives the patch the points that hold the body best: a deep one far from the middle, the farthest from
// that, and those that add most area on either side.
func (p *Manifold) keep(points []ManifoldPoint) {
	const (
		// apart is the distance under which two points are one.
		apart = 1e-4
		// lean is how much depth a metre from the middle is worth.
		lean = 0.02
	)
	if len(points) == 1 {
		p.Points[0], p.Count = points[0], 1
		return
	}
	middle, deepest := vec{}, math.MaxFloat64
	for i := range points {
		middle, deepest = middle.Add(points[i].OnBody), min(deepest, points[i].Separation)
	}
	middle = middle.Scale(1 / float64(len(points)))
	// worth prefers the points that touch to those that only might.
	worth := func(q *ManifoldPoint) float64 { return 1 / (1 + float64((q.Separation-deepest)*25)) }

	first, most := 0, -math.MaxFloat64
	for i := range points {
		if score := float64(lean*points[i].OnBody.Sub(middle).Len()) - points[i].Separation; score > most {
			first, most = i, score
		}
	}
	origin := points[first].OnBody
	p.Points[0], p.Count = points[first], 1

	second, most := -1, 0.0
	for i := range points {
		if d := points[i].OnBody.Sub(origin).LenSq(); d > apart*apart && d*worth(&points[i]) > most {
			second, most = i, float64(d*worth(&points[i]))
		}
	}
	if second < 0 {
		return
	}
	p.Points[1], p.Count = points[second], 2

	// The third is the farthest from the line of the first two, and the fourth the farthest outside all three.
	var sides [3]vec
	sides[0] = points[second].OnBody.Sub(origin).Cross(p.Normal)
	least := float64(apart * sides[0].Len())
	third, most := -1, 0.0
	for i := range points {
		if d := math.Abs(sides[0].Dot(points[i].OnBody.Sub(origin))); d > least && d*worth(&points[i]) > most {
			third, most = i, float64(d*worth(&points[i]))
		}
	}
	if third < 0 {
		return
	}
	p.Points[2], p.Count = points[third], 3
	apex, up := points[third].OnBody, p.Normal
	if sides[0].Dot(apex.Sub(origin)) > 0 {
		sides[0], up = sides[0].Neg(), up.Neg()
	}
	sides[1], sides[2] = apex.Sub(points[second].OnBody).Cross(up), origin.Sub(apex).Cross(up)
	most = 0
	for i := range points {
		at := points[i].OnBody
		if d := max(sides[0].Dot(at.Sub(origin)), sides[1].Dot(at.Sub(apex)), sides[2].Dot(at.Sub(apex))); d > least && d*worth(&points[i]) > most {
			p.Points[3], p.Count, most = points[i], 4, float64(d*worth(&points[i]))
		}
	}
}

// shields reports whether q cannot sink in while the patch's own points do not.
func (p *Manifold) shields(q ManifoldPoint) bool {
	// proud is the height of a bump that counts.
	const proud = 0.0002
	for i := range p.Points[:p.Count] {
		if own := &p.Points[i]; q.Separation >= own.Separation-proud && q.OnBody.Sub(own.OnBody).LenSq() < seam*seam {
			return true
		}
	}
	return q.Separation >= max(p.gapAt(q.OnBody, 2), p.gapAt(q.OnBody, max(2, p.Count-1)))-proud
}

// gapAt returns the gap at a place, going by the first two points and a third, as far as the patch has them.
func (p *Manifold) gapAt(place vec, third int) float64 {
	origin := &p.Points[0]
	if p.Count == 1 {
		return origin.Separation
	}
	to, u := place.Sub(origin.OnBody), p.Points[1].OnBody.Sub(origin.OnBody)
	slope := u.Scale((p.Points[1].Separation - origin.Separation) / u.LenSq())
	if third < p.Count {
		v, across := p.Points[third].OnBody.Sub(origin.OnBody), u.Cross(p.Normal)
		if width := v.Dot(across); width != 0 {
			slope = slope.AddScaled(across, (p.Points[third].Separation-origin.Separation-slope.Dot(v))/width)
		}
	}
	return origin.Separation + slope.Dot(to)
}

package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	// underside is the least cosine between a face of the body and a facet for the face to lie on one of its peaks.
	underside = 0.35
	// blunt is the least cosine between the facets around a peak that is part of a sheet.
	blunt = 0.7
	// maxFan is the most facets around such a peak.
	maxFan = 16
)

// addRidgePoints finds where a shape with faces meets a facet's ridges and the peaks at which they start. Points with
// the facet's normal go to f.points, and each of the others is a manifold. It returns false if one is deep.
func (f *Finder) addRidgePoints(index int, body *Collider, travel geom.Vec3) bool {
	t := &f.facets[index]
	if !t.sides[0].nearRidge() && !t.sides[1].nearRidge() && !t.sides[2].nearRidge() {
		return true
	}
	// An edge with two low ends is listed from the first. Which those are is hard to foresee, so that takes no branch.
	low, heights, spokes := f.margin-negativePart(t.normal.Dot(travel)), f.heights, boxSpokes
	if h := body.convex.polytope(); h != nil {
		spokes = h.Spokes
	}
	edges, count := resize(f.lowEdges, len(body.edges)+1), 0
	for _, i := range f.low {
		for _, spoke := range spokes[i] {
			edges[count] = [2]uint16{i, spoke.To}
			count += bit(heights[spoke.To] > low) | bit(i < spoke.To)
		}
	}
	f.lowEdges = edges[:count]
	for k := range t.sides {
		if s := &t.sides[k]; s.nearRidge() && (!f.addCrossings(index, k, body, travel) || !s.cornerFenced && !f.addPeak(sideRef(index<<2|k), body, travel)) {
			return false
		}
	}
	return true
}

func (s *side) nearRidge() bool { return s.kind == ridge && !s.fenced }

// addCrossings finds where the body's edges cross a ridge. Let an edge run outward from p, at a slope k to the facet.
// With h a height over the facet and σ a distance beyond the side, it passes over the ridge at
//
//	gap = h(p) - k·σ(p)
//
// If it falls outward less than the neighbour does, it can rest on the ridge, with the normal n - k·out. Each of the two
// facets takes half of those slopes. If it rises outward, the facet's face holds it first, and the ridge only if it tips.
func (f *Finder) addCrossings(index, k int, body *Collider, travel geom.Vec3) bool {
	t := &f.facets[index]
	s := &t.sides[k]
	run := t.sides[next(k)].corner.Sub(s.corner)
	outward, upward := s.drift, t.normal.Dot(travel)
	steepest := s.bend + flatBend
	if f.facets[s.twin.facet()].general {
		steepest = 2 * s.bend / (1 - float64(s.bend*s.bend))
	}
	least, most := negativePart(-outward), -negativePart(outward)
	for _, e := range f.lowEdges {
		i, j := e[0], e[1]
		inner, outer := s.outside(body.vertices[i]), s.outside(body.vertices[j])
		if bit(inner > most)&bit(outer > most)|bit(inner < least)&bit(outer < least) != 0 {
			continue
		}
		if inner > outer {
			i, j, inner, outer = j, i, outer, inner
		}
		width, rise := outer-inner, f.heights[j]-f.heights[i]
		if width < onSide || rise > width || rise < -steepest*width {
			continue
		}
		slope := rise / width
		gap, rate := f.heights[i]-float64(slope*inner), upward-float64(slope*outward)
		if gap+negativePart(rate) > f.margin {
			continue
		}
		// The place on the edge that is over the ridge is now start, and moves along the edge by slide.
		along := body.vertices[j].Sub(body.vertices[i]).Scale(1 / width)
		start, slide := body.vertices[i].AddScaled(along, -inner), along.Scale(-outward)
		at, drift, length := run.Dot(start.Sub(s.corner)), run.Dot(slide.Add(travel)), run.LenSq()
		crossing := interval{0, 1}.while(inner, outward).while(-outer, -outward).while(-at-float64(onSide*length), -drift).while(at-float64((1+onSide)*length), drift)
		when := max(crossing.from, closingTime(gap, rate).from)
		switch {
		case when > crossing.to, crossing.from > 0 && (gap < -seamWidth || slope > levelSlope):
		case gap < -shallow:
			return false
		case slope > -flatBend && crossing.from == 0 && (gap+upward >= 0 || gap <= arrival):
			f.newPoint().set(start, gap, 0, t.normal, geom.Vec3{})
		case slope > levelSlope && when == 0: // the place would stop on the facet's plane, though the edge misses the ridge
		default:
			normal := t.normal.AddScaled(s.out, -negativePart(slope)).Unit()
			onBody := start.AddScaled(slide, when)
			var point *ManifoldPoint
			if when > 0 && gap+float64(rate*when) < underneath {
				point = f.newSecondContact(index, normal)
			} else {
				point = f.newLonePoint(t.feature, body, normal)
			}
			point.set(onBody, normal.Dot(onBody.Sub(s.corner)), 0, normal, travel.Scale(when))
		}
	}
	return true
}

// addPeak finds where a face of the body meets the corner at which a ridge starts. Of the ridges that start there, the
// first has the task.
func (f *Finder) addPeak(own sideRef, body *Collider, travel geom.Vec3) bool {
	t, peak := &f.facets[own.facet()], f.side(own).corner
	f.fan = f.fan[:0]
	for r := own; len(f.fan) == 0 || r != own; r = f.side(r).twin.next() {
		switch kind := f.side(r).kind; {
		case kind == rim, kind == ridge && r < own && !f.facets[r.facet()].general: // the general path has the corners of a rim
			return true
		case len(f.fan) == maxFan || f.facets[r.facet()].normal.Dot(t.normal) < blunt:
			return false
		}
		f.fan = append(f.fan, r)
	}

	face, gap, when, arrives := body.faceOver(peak, t.normal, travel)
	switch {
	case face < 0, gap > f.margin, when > 0 && gap < -seamWidth:
		return true
	case gap < -shallow:
		return false
	}
	shift := travel.Scale(when)
	onBody, normal := peak.AddScaled(t.normal, gap).Sub(shift), f.normalAtPeak(body.planes[face].Normal.Neg())
	separation := normal.Dot(onBody.Sub(peak))
	if (when == 0 || separation >= -seamWidth) && (arrives || separation+normal.Dot(travel) >= 0) {
		f.newLonePoint(t.feature, body, normal).set(onBody, separation, 0, normal, shift)
	}
	return true
}

// faceOver returns the face that is over a point, or -1, and its height along up. It looks when the moving shape
// arrives at the point or, if it never does, when it is lowest.
func (c *Collider) faceOver(p, up, travel geom.Vec3) (face int, gap, when float64, arrives bool) {
	meeting := interval{0, 1}
	for i := 0; i < len(c.planes) && !meeting.empty(); i++ {
		plane := &c.planes[i]
		meeting = meeting.while(height(plane, p)+float64(arrival*negativePart(plane.Normal.Dot(up))), -plane.Normal.Dot(travel))
	}
	if arrives = !meeting.empty(); arrives {
		when = meeting.from
	} else if up.Dot(travel) < 0 {
		when = 1
	}
	p, face, gap = p.AddScaled(travel, -when), -1, -math.MaxFloat64
	for i := range c.planes {
		if facing := -c.planes[i].Normal.Dot(up); facing > underside {
			if h := height(&c.planes[i], p) / facing; h > gap {
				face, gap = i, h
			}
		}
	}
	p = p.AddScaled(up, gap)
	for i := 0; i < len(c.planes) && face >= 0; i++ {
		if height(&c.planes[i], p) > faceBias {
			face = -1
		}
	}
	return face, gap, when, arrives
}

// normalAtPeak returns the direction nearest to wanted along which no side of f.fan rises. Any other would be felt as a
// bump where there is none.
func (f *Finder) normalAtPeak(wanted geom.Vec3) geom.Vec3 {
	steepest := func(normal geom.Vec3) (run geom.Vec3, slope float64) {
		for _, r := range f.fan {
			if d := f.side(r.next()).corner.Sub(f.side(r).corner); d.Dot(normal) > 0 {
				if d = d.Scale(1 / d.Len()); d.Dot(normal) > slope {
					run, slope = d, d.Dot(normal)
				}
			}
		}
		return run, slope
	}
	run, slope := steepest(wanted)
	if slope <= levelSlope {
		return wanted
	}
	normal := wanted.AddScaled(run, -slope).Unit()
	if _, slope = steepest(normal); slope <= levelSlope && normal.Dot(wanted) > underside {
		return normal
	}
	most := -math.MaxFloat64
	for _, r := range f.fan {
		if n := f.facets[r.facet()].normal; n.Dot(wanted) > most {
			normal, most = n, n.Dot(wanted)
		}
	}
	return normal
}

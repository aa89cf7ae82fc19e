package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// disc is a cylinder's cap: the points centre + u·x + v·z with x² + z² ≤ 1.
type disc struct {
	centre, u, v geom.Vec3
	normal       geom.Vec3 // outward
}

// lowestCap returns the cap of a cylinder that is farthest back along n.
func (c *Collider) lowestCap(n geom.Vec3) disc {
	face := bit(n.Dot(c.convex.v[1]) > 0)
	return disc{c.capCentre(face), c.convex.v[0].Scale(c.convex.half.X), c.convex.v[2].Scale(c.convex.half.Z), c.planes[face].Normal}
}

// local returns a point's x and z.
func (d *disc) local(p geom.Vec3) geom.Vec3 {
	p = p.Sub(d.centre)
	return geom.V(d.u.Dot(p)/d.u.LenSq(), 0, d.v.Dot(p)/d.v.LenSq())
}

// along returns how far p must go along n to reach the disc's plane.
func (d *disc) along(p, n geom.Vec3) float64 { return d.centre.Sub(p).Dot(d.normal) / n.Dot(d.normal) }

// corners returns the four points of the rim that stand for the disc on a surface of normal n. The first is the lowest.
// If the disc lies flat, which point is lowest is noise, and they are set by the world: the first is downhill, where a
// drum on a slope bears its load, or else toward +x.
func (d *disc) corners(n geom.Vec3) [4]geom.Vec3 {
	const flatSlope, levelGround = 0.005, 0.02
	size := max(d.u.LenSq(), d.v.LenSq())
	toward := geom.V(-d.u.Dot(n), 0, -d.v.Dot(n))
	if toward.LenSq() < min(faceBias*faceBias, flatSlope*flatSlope*size) {
		if toward = geom.V(-d.u.Y, 0, -d.v.Y); toward.LenSq() < levelGround*levelGround*size {
			toward = geom.V(d.u.X, 0, d.v.X)
		}
	}
	if toward = toward.Unit(); toward == (geom.Vec3{}) {
		toward.X = 1
	}
	first, second := d.u.Scale(toward.X).AddScaled(d.v, toward.Z), d.v.Scale(toward.X).AddScaled(d.u, -toward.Z)
	return [4]geom.Vec3{d.centre.Add(first), d.centre.Add(second), d.centre.Sub(first), d.centre.Sub(second)}
}

// moveToCorners replaces the points of a cap that stands wholly on one plane, of several features, by its corners.
// Otherwise some would be where the rim crosses the seams.
func (f *Finder) moveToCorners(body *Collider, m *Manifold) {
	if m.Count < maxPoints {
		return
	}
	first, d := m.Points[0], body.lowestCap(m.Normal)
	for _, p := range m.Points {
		if math.Abs(m.Normal.Dot(p.OnFeature.Sub(first.OnFeature))) > faceBias/2 {
			return
		}
	}
	var points [maxPoints]ManifoldPoint
	for i, corner := range d.corners(m.Normal) {
		way := corner.Sub(first.OnBody)
		rise := m.Normal.Dot(way)
		points[i] = ManifoldPoint{OnBody: corner, Separation: first.Separation + rise, OnFeature: first.OnFeature.Add(way).AddScaled(m.Normal, -rise)}
		if !f.covered(-1, points[i].OnFeature, geom.Vec3{}) {
			return
		}
	}
	m.Points = points
}

// flattenRim replaces the point at which a tilted cap stands on a face of another shape by the two ends of a short
// chord, as if the rim gave a little. side is 0 if c is the body, and 1 if it is the feature.
//
// The less a cap is tilted, the farther the least turn sends its lowest point. A force that follows that point from step
// to step overshoots, and the cap would chatter. Between the ends of a chord the solver can put it where it is needed.
func (f *Finder) flattenRim(m *Manifold, c, other *Collider, side int) {
	// The rim gives this share of its radius, and nothing by the time that the cylinder is on its side.
	const give = 0.001
	sign := float64(1 - 2*side)
	n, radius := m.Normal.Scale(sign), c.convex.half.X
	if !c.presentsCap(n) {
		return
	}
	d := c.lowestCap(n)
	down := d.normal.Scale(n.Dot(d.normal)).Sub(n)
	tilt := down.Len()
	depth := float64(min(faceBias/2, float64(give*radius)) * (1 - float64(tilt/onCap)))
	if tilt*radius < 4*depth {
		return
	}
	down = down.Scale(1 / tilt)
	lowest, found, highest := d.centre.AddScaled(down, radius), -1, 0
	for i, p := range m.Points[:m.Count] {
		if [2]geom.Vec3{p.OnBody, p.OnFeature}[side].Sub(lowest).LenSq() < radius*radius/1e4 {
			found = i
		}
		if p.Separation > m.Points[highest].Separation {
			highest = i
		}
	}
	face, along := other.faceAlong(n)
	if found < 0 || along < 1-1e-9 || m.Count == maxPoints && highest == found {
		return
	}
	inset, ends := depth/tilt, [2]ManifoldPoint{m.Points[found], m.Points[found]}
	half := d.normal.Cross(down).Scale(math.Sqrt(inset * (float64(2*radius) - inset)))
	for k, move := range [2]geom.Vec3{half.AddScaled(down, -inset), half.Neg().AddScaled(down, -inset)} {
		p, moves := ends[k], [2]geom.Vec3{move, move.AddScaled(n, -depth)}
		p.OnBody, p.OnFeature, p.Separation = p.OnBody.Add(moves[side]), p.OnFeature.Add(moves[1-side]), p.Separation+depth
		// An end that nothing is under stays at the lowest point.
		if other.overFace(face, [2]geom.Vec3{p.OnFeature, p.OnBody}[side], 0) || side == 0 && f.covered(m.Feature, p.OnFeature, geom.Vec3{}) {
			ends[k] = p
		}
	}
	if ends[0] == ends[1] {
		return
	}
	if m.Count < maxPoints {
		highest, m.Count = m.Count, m.Count+1
	}
	m.Points[found], m.Points[highest] = ends[0], ends[1]
}

// capContact collects the points at which a cap meets another shape.
type capContact struct {
	disc
	finder *Finder
	// normal points from the other shape to the cylinder, and radius is the other shape's.
	normal        geom.Vec3
	radius, reach float64
	// isBody says that the cylinder is the body.
	isBody bool
}

// add takes a point of the cap, and its height over the other shape's core.
func (k *capContact) add(p geom.Vec3, height float64) {
	if separation := height - k.radius; separation <= k.reach {
		if !k.isBody {
			p = p.AddScaled(k.normal, -height)
		}
		k.finder.appendPoint(p, separation)
	}
}

// clipCap is clip where the reference face is a cap, or the incident one is.
func (f *Finder) clipCap(reference *Collider, face int, incident *Collider, reach float64, swapped bool) {
	n := reference.planes[face].Normal
	k := capContact{finder: f, normal: n, reach: reach, isBody: !swapped}
	own, other := incident, reference
	if reference.isCylinder() {
		own, other, k.normal, k.isBody, k.radius = reference, incident, n.Neg(), swapped, incident.convex.radius
		f.outline = incident.incidentFace(n, f.outline[:0])
	} else {
		f.outline = f.outline[:0]
		for _, i := range reference.faces[face] {
			f.outline = append(f.outline, reference.vertices[i])
		}
	}
	k.disc = own.lowestCap(k.normal)
	if own.isRound() && other.isRound() && math.Abs(n.Dot(other.convex.v[1])) > nearlyFace {
		k.meetDisc(other.lowestCap(n))
		return
	}
	k.meetEdges(f.outline)
	if len(f.outline) > 2 {
		k.meetPolygon(f.outline)
	}
}

// meetEdges adds the ends of what lies over the cap of a point, a segment, or each side of a polygon.
func (k *capContact) meetEdges(outline []geom.Vec3) {
	from := outline[len(outline)-1]
	fromHeight := k.along(from, k.normal)
	from = from.AddScaled(k.normal, fromHeight)
	start := k.local(from)
	for i, to := range outline {
		height := k.along(to, k.normal)
		to = to.AddScaled(k.normal, height)
		end := k.local(to)
		if end.LenSq() <= 1 {
			k.add(to, height)
		}
		if run := end.Sub(start); (i > 0 || len(outline) > 2) && run.LenSq() > 0 {
			nearest := -start.Dot(run) / run.LenSq()
			if inside := 1 - start.AddScaled(run, nearest).LenSq(); inside > 0 {
				half := math.Sqrt(inside / run.LenSq())
				for _, t := range [2]float64{nearest - half, nearest + half} {
					if t >= 0 && t <= 1 {
						k.add(from.AddScaled(to.Sub(from), t), fromHeight+float64((height-fromHeight)*t))
					}
				}
			}
		}
		from, fromHeight, start = to, height, end
	}
}

// meetPolygon adds the cap's corners that lie over a convex polygon.
func (k *capContact) meetPolygon(outline []geom.Vec3) {
	// leastFacing is the cosine under which a polygon is seen edge on.
	const leastFacing = 0.01
	var up geom.Vec3
	for i := 2; i < len(outline); i++ {
		up = up.Add(outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])))
	}
	up = up.Unit()
	facing := up.Dot(k.normal)
	if math.Abs(facing) < leastFacing {
		return
	}
corner:
	for _, p := range k.corners(up.Scale(math.Copysign(1, facing))) {
		height := p.Sub(outline[0]).Dot(up) / facing
		under, from := p.AddScaled(k.normal, -height), outline[len(outline)-1]
		for _, to := range outline {
			if to.Sub(from).Cross(up).Dot(under.Sub(from)) > 0 {
				continue corner
			}
			from = to
		}
		k.add(p, height)
	}
}

// meetDisc adds the points of two round caps that are nearly parallel. If one lies within the other, they are its
// corners. Otherwise they are the two ends and the two sides of the lens in which the caps overlap.
func (k *capContact) meetDisc(other disc) {
	// overhang is the share of its radius by which a cap may reach beyond another, and count as within it.
	const overhang = 0.01
	// put takes a point of either cap.
	put := func(p geom.Vec3) {
		p = p.AddScaled(k.normal, k.along(p, k.normal))
		k.add(p, -other.along(p, k.normal))
	}
	way := other.centre.AddScaled(k.normal, k.along(other.centre, k.normal)).Sub(k.centre)
	apart, radius, otherRadius := way.Len(), k.u.Len(), other.u.Len()
	own, theirs := k.corners(other.normal), other.corners(k.normal.Neg())
	switch {
	case apart >= radius+otherRadius:
	case apart+float64(radius*(1-overhang)) <= otherRadius:
		for _, p := range own {
			put(p)
		}
	case apart+float64(otherRadius*(1-overhang)) <= radius:
		for _, p := range theirs {
			put(p)
		}
	default:
		way = way.Scale(1 / apart)
		chord := (float64(apart*apart) + float64(radius*radius) - float64(otherRadius*otherRadius)) / (2 * apart)
		middle, side := k.centre.AddScaled(way, chord), way.Cross(k.normal).Scale(math.Sqrt(max(0, float64(radius*radius)-float64(chord*chord))))
		put(k.centre.AddScaled(way, radius))
		put(middle.Add(side))
		put(k.centre.AddScaled(way, apart-otherRadius))
		put(middle.Sub(side))
		if tilt := other.normal.Cross(k.normal).Len(); tilt*min(radius, otherRadius) < faceBias {
			return
		}
		// The lowest point of either rim may lie between those.
		if other.local(own[0]).LenSq() <= 1 {
			put(own[0])
		}
		if k.local(theirs[0]).LenSq() <= 1 {
			put(theirs[0])
		}
	}
}

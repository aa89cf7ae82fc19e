package narrow

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
)

// placedBox is a box by its middle, its unit axes, and half its size along each. Its faces are numbered as a Collider's.
type placedBox struct {
	centre geom.Vec3
	axes   [3]geom.Vec3
	half   [3]float64
	// crossing is the axis of its edge, if the separating axis is square to an edge of each box.
	crossing int
}

// clipRoom is the room for the outline of a box's face. It gains at most a point at each side, unless rounding dents it.
const clipRoom = 16

// after holds the axis that follows each, and then the one that follows that.
var after = [3][2]int{{1, 2}, {2, 0}, {0, 1}}

func (b *placedBox) set(half geom.Vec3, rot *geom.Mat3) {
	b.axes[0], b.axes[1], b.axes[2] = rot.X, rot.Y, rot.Z
	b.half[0], b.half[1], b.half[2] = half.X, half.Y, half.Z
}

// along returns a direction in the box's axes.
func (b *placedBox) along(d geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: b.axes[0].Dot(d), Y: b.axes[1].Dot(d), Z: b.axes[2].Dot(d)}
}

// faceToward returns the face across an axis that is on the side of a direction, and its normal.
func (b *placedBox) faceToward(axis int, d geom.Vec3) (int, geom.Vec3) {
	side := b.axes[axis].Dot(d)
	return axis + 3*int(math.Float64bits(side)>>63), b.axes[axis].Scale(math.Copysign(1, side))
}

// reachAlong returns the half of an axis that points with a direction.
func (b *placedBox) reachAlong(axis int, d geom.Vec3) geom.Vec3 {
	return b.axes[axis].Scale(math.Copysign(b.half[axis], b.axes[axis].Dot(d)))
}

// edgeToward writes the edge along an axis that is farthest in a direction.
func (b *placedBox) edgeToward(axis int, d geom.Vec3, edge *[2]geom.Vec3) {
	middle := b.centre.Add(b.reachAlong(after[axis][0], d)).Add(b.reachAlong(after[axis][1], d))
	edge[0], edge[1] = middle.AddScaled(b.axes[axis], -b.half[axis]), middle.AddScaled(b.axes[axis], b.half[axis])
}

// facesCorner reports whether the lowest corner of another box lies over the face across an axis, which has a normal.
func (b *placedBox) facesCorner(axis int, normal geom.Vec3, other *placedBox) bool {
	up := other.along(normal)
	corner := other.centre.Sub(b.centre).AddScaled(other.axes[0], -math.Copysign(other.half[0], up.X)).
		AddScaled(other.axes[1], -math.Copysign(other.half[1], up.Y)).AddScaled(other.axes[2], -math.Copysign(other.half[2], up.Z))
	u, v := after[axis][0], after[axis][1]
	return bit(math.Abs(corner.Dot(b.axes[u])) <= b.half[u])&bit(math.Abs(corner.Dot(b.axes[v])) <= b.half[v]) != 0
}

// greatest returns which component of v is greatest, and its value. It takes no branch.
func greatest(v geom.Vec3) (int, float64) {
	third, values := bit(v.Z > v.X)&bit(v.Z > v.Y), [3]float64{v.X, v.Y, v.Z}
	best := third<<1 | bit(v.Y > v.X)&^third
	return best, values[best]
}

// boxesAxis is polytopeAxis for two boxes, of which a is square to the axes at the origin. Along a unit direction n, they
// are apart by |n·t| - Σ hᵢ|n·uᵢ|, where t is between their middles and the sum is over the axes u of both.
func boxesAxis(a, b *placedBox, limit float64, x *axis) {
	t, halfA, halfB := b.centre, geom.V(a.half[0], a.half[1], a.half[2]), geom.V(b.half[0], b.half[1], b.half[2])
	u, v, w := b.axes[0].Abs(), b.axes[1].Abs(), b.axes[2].Abs()
	across, separation := greatest(t.Abs().Sub(halfA).Sub(u.Scale(halfB.X).AddScaled(v, halfB.Y).AddScaled(w, halfB.Z)))
	face, normal := a.faceToward(across, t)
	if x.setFace(faceOfA, face, normal, separation); separation > limit {
		return
	}
	settled := separation > -shallow && a.facesCorner(across, normal, b)
	if settled && separation > -faceBias {
		return
	}
	if across, other := greatest(b.along(t).Abs().Sub(halfB).Sub(geom.V(u.Dot(halfA), v.Dot(halfA), w.Dot(halfA)))); other > separation+faceBias {
		face, normal = b.faceToward(across, t.Neg())
		x.setFace(faceOfB, face, normal.Neg(), other)
		settled = other > limit || other > -shallow && b.facesCorner(across, normal, a)
	}
	if !settled {
		tryBoxEdges(a, b, x)
	}
}

// tryBoxEdges tries the nine directions that are square to an axis of each box, those of one axis of a at a time.
func tryBoxEdges(a, b *placedBox, x *axis) {
	// doubt keeps a separation between parallel edges, which is only rounding, from counting.
	doubt := float64(1e-12 * (b.half[0] + b.half[1] + b.half[2]))
	u, v, w := &b.axes[0], &b.axes[1], &b.axes[2]
	rows, t := [3]geom.Vec3{{X: u.X, Y: v.X, Z: w.X}, {X: u.Y, Y: v.Y, Z: w.Y}, {X: u.Z, Y: v.Z, Z: w.Z}}, [3]float64{b.centre.X, b.centre.Y, b.centre.Z}
	var ofB [3]int
	var separations [3]float64
	for i := range 3 {
		j, k := after[i][0], after[i][1]
		own, p, q := rows[i].Abs(), rows[j], rows[k]
		reachB := geom.V(own.Z, own.X, own.Y).Mul(geom.V(b.half[1], b.half[2], b.half[0])).Add(geom.V(own.Y, own.Z, own.X).Mul(geom.V(b.half[2], b.half[0], b.half[1])))
		apart := p.Scale(t[k]).AddScaled(q, -t[j]).Abs().AddScaled(q.Abs(), -a.half[j]).AddScaled(p.Abs(), -a.half[k]).Sub(reachB)
		square := p.Mul(p).Add(q.Mul(q))
		ofB[i], separations[i] = greatest(geom.V(
			(apart.X-doubt)/math.Sqrt(square.X), (apart.Y-doubt)/math.Sqrt(square.Y), (apart.Z-doubt)/math.Sqrt(square.Z)))
	}
	ofA, best := greatest(geom.V(separations[0], separations[1], separations[2]))
	if !(best > x.separation+1e-9) {
		return
	}
	normal := a.axes[ofA].Cross(b.axes[ofB[ofA]])
	normal = normal.Scale(math.Copysign(1/normal.Len(), normal.Dot(b.centre)))
	a.crossing, b.crossing = ofA, ofB[ofA]
	if best > x.separation+faceBias && normal.Dot(x.normal) < nearlyFace {
		x.source = segmentPair
	}
	x.normal, x.separation, x.crossed = normal, best, true
}

// findBoxPoints is findPoints for two boxes. It reports false where that would ask GJK.
func (f *Finder) findBoxPoints(a, b *placedBox, x *axis, reach float64) (normal geom.Vec3, ok bool) {
	switch normal = x.normal; x.source {
	case segmentPair: // below
	case faceOfA:
		normal = f.clipBoxes(a, x.face, b, reach, false)
	case faceOfB:
		normal = f.clipBoxes(b, x.face, a, reach, true).Neg()
	}
	if f.hasPointAt(x.separation) {
		return normal, true
	}
	a.edgeToward(a.crossing, x.normal, &x.onA)
	b.edgeToward(b.crossing, x.normal.Neg(), &x.onB)
	if !x.edgesCross(0) {
		return normal, x.separation > 1.5*arrival
	}
	f.points = f.points[:0]
	f.addSegmentPoints(x, 0, reach)
	return x.normal, true
}

// clipBoxes is clip for two boxes, and returns the face's normal. It works in the face's axes, where Z is the height.
func (f *Finder) clipBoxes(reference *placedBox, face int, incident *placedBox, reach float64, swapped bool) geom.Vec3 {
	across := face - 3*bit(face >= 3)
	u, v := after[across][0], after[across][1]
	var frame geom.Mat3
	frame.X, frame.Y, frame.Z = reference.axes[u], reference.axes[v], reference.axes[across].Scale(float64(1-2*bit(face >= 3)))
	origin := reference.centre.AddScaled(frame.Z, reference.half[across])

	opposed, _ := greatest(incident.along(frame.Z).Abs())
	j, k := after[opposed][0], after[opposed][1]
	middle := frame.ApplyTransposed(incident.centre.Sub(origin).Sub(incident.reachAlong(opposed, frame.Z)))
	p, q := frame.ApplyTransposed(incident.axes[j]).Scale(incident.half[j]), frame.ApplyTransposed(incident.axes[k]).Scale(incident.half[k])
	outline, kept, count := &f.corners[0], &f.corners[1], 4
	set := func(k int, at geom.Vec3) { outline[k][0], outline[k][1] = at.X, at.Y }
	set(0, middle.Add(p).Add(q))
	set(1, middle.Sub(p).Add(q))
	set(2, middle.Sub(p).Sub(q))
	set(3, middle.Add(p).Sub(q))

	// The outline is cut as it is seen from above, by those sides that it reaches past.
	limits := [2]float64{reference.half[u] + float64(2*sideAllowance*reference.half[v]), reference.half[v] + float64(2*sideAllowance*reference.half[u])}
	roomX, roomY := limits[0]-math.Abs(p.X)-math.Abs(q.X), limits[1]-math.Abs(p.Y)-math.Abs(q.Y)
	for sides := bit(middle.X > roomX) | bit(middle.Y > roomY)<<1 | bit(-middle.X > roomX)<<2 | bit(-middle.Y > roomY)<<3; sides != 0; sides &= sides - 1 {
		side := bits.TrailingZeros(uint(sides))
		count = cutOutline(outline[:count], kept, side&1, float64(1-side&2), limits[side&1])
		outline, kept = kept, outline
	}
	tilt, up := p.Cross(q), frame.Z.Scale(float64(bit(!swapped)))
	slopeX, slopeY := -tilt.X/tilt.Z, -tilt.Y/tilt.Z
	points := resize(f.points, count)
	count = 0
	for i := range outline[:len(points)] {
		at := &outline[i]
		z := middle.Z + float64(slopeX*(at[0]-middle.X)) + float64(slopeY*(at[1]-middle.Y))
		points[count].OnBody, points[count].Separation = origin.AddScaled(frame.X, at[0]).AddScaled(frame.Y, at[1]).AddScaled(up, z), z
		count += bit(z <= reach)
	}
	f.points = points[:count]
	return frame.Z
}

// cutOutline writes the part of a flat outline where a coordinate, times a sign, is within a limit. It returns the number of
// its points. Which are cut is hard to foresee, so it takes no branch.
func cutOutline(outline [][2]float64, kept *[clipRoom][2]float64, axis int, sign, limit float64) (n int) {
	if len(outline) == 0 {
		return 0
	}
	own, other, from := axis&1, ^axis&1, &outline[len(outline)-1]
	before := float64(sign*from[own]) - limit
	for i := range outline {
		to := &outline[i]
		after, crossing := float64(sign*to[own])-limit, &kept[n&(clipRoom-1)]
		crossing[own], crossing[other] = float64(sign*limit), from[other]+float64(before/(before-after)*(to[other]-from[other]))
		n += bit(before > 0) ^ bit(after > 0)
		kept[n&(clipRoom-1)][0], kept[n&(clipRoom-1)][1] = to[0], to[1]
		n, from, before = n+bit(after <= 0), to, after
	}
	return min(n, clipRoom)
}

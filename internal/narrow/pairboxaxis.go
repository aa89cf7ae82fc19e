package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// boxAxis is an axis for two boxes.
type boxAxis struct {
	normal     geom.Vec3
	separation float64
	// face is the axis across the best face, which is the second box's if swapped.
	face geom.Vec3
	// If crossed, the normal is square to edges along edgeA and edgeB. If also edgewise, no face can stand in for those.
	edgeA, edgeB               geom.Vec3
	swapped, crossed, edgewise bool
}

// boxView is another box, as it is seen in the axes of one.
type boxView struct {
	rot                geom.Mat3
	centre, own, other geom.Vec3
}

// views returns each box's view of the other.
func (t *Boxes) views() (fromA, fromB boxView) {
	r, centre := &t.Rot, t.Pos.Add(t.shift)
	transposed := geom.Mat3{X: geom.V(r.X.X, r.Y.X, r.Z.X), Y: geom.V(r.X.Y, r.Y.Y, r.Z.Y), Z: geom.V(r.X.Z, r.Y.Z, r.Z.Z)}
	return boxView{*r, centre, t.HalfA, t.HalfB}, boxView{transposed, r.ApplyTransposed(centre).Neg(), t.HalfB, t.HalfA}
}

// bestFace returns the axis across the face that the other box is farthest in front of, that face's normal, and how far.
func (v *boxView) bestFace() (axis, normal geom.Vec3, separation float64) {
	spread := v.rot.X.Abs().Scale(v.other.X).AddScaled(v.rot.Y.Abs(), v.other.Y).AddScaled(v.rot.Z.Abs(), v.other.Z)
	axis, separation = greatest(v.centre.Abs().Sub(v.own).Sub(spread))
	return axis, withSigns(axis, v.centre), separation
}

// facesCorner reports whether the lowest corner of the other box lies over a face.
func (v *boxView) facesCorner(axis, normal geom.Vec3) bool {
	corner := v.centre.Sub(v.rot.Apply(withSigns(v.other, v.rot.ApplyTransposed(normal))))
	beyond := corner.Abs().Sub(v.own).Mul(others(axis))
	return beyond.X <= 0 && beyond.Y <= 0 && beyond.Z <= 0
}

// findAxis is polytopeAxis for two boxes. Along a unit direction n, they are apart by |n·t| - Σ hᵢ|n·uᵢ|, where t is between their
// middles and the sum is over the axes u of both.
func (t *Boxes) findAxis() {
	fromA, fromB := t.views()
	var x boxAxis
	x.face, x.normal, x.separation = fromA.bestFace()
	settled := x.separation > -shallow && fromA.facesCorner(x.face, x.normal)
	if x.separation <= t.reach && (!settled || x.separation <= -faceBias) {
		if face, normal, separation := fromB.bestFace(); separation > x.separation+faceBias {
			x.face, x.normal, x.separation, x.swapped = face, t.Rot.Apply(normal).Neg(), separation, true
			settled = separation > t.reach || separation > -shallow && fromB.facesCorner(face, normal)
		}
		if !settled {
			x.tryEdges(&fromA)
		}
	}
	t.boxAxis = x
}

// tryEdges tries the nine directions that are square to an axis of each box, those of one axis of the first at a time.
func (x *boxAxis) tryEdges(v *boxView) {
	// doubt keeps a separation between parallel edges, which is only rounding, from counting.
	doubt, r := float64(1e-12*(v.other.X+v.other.Y+v.other.Z)), &v.rot
	rows := [3]geom.Vec3{{X: r.X.X, Y: r.Y.X, Z: r.Z.X}, {X: r.X.Y, Y: r.Y.Y, Z: r.Z.Y}, {X: r.X.Z, Y: r.Y.Z, Z: r.Z.Z}}
	t, half := [3]float64{v.centre.X, v.centre.Y, v.centre.Z}, [3]float64{v.own.X, v.own.Y, v.own.Z}
	var ofB [3]geom.Vec3
	var separations [3]float64
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		own, p, q := following(rows[i].Abs()), rows[j], rows[k]
		reachB := own.Mul(following(following(v.other))).Add(following(own).Mul(following(v.other)))
		apart := p.Scale(t[k]).AddScaled(q, -t[j]).Abs().Sub(q.Abs().Scale(half[j])).Sub(p.Abs().Scale(half[k])).Sub(reachB)
		square := p.Mul(p).Add(q.Mul(q))
		ofB[i], separations[i] = greatest(geom.V(
			(apart.X-doubt)/math.Sqrt(square.X), (apart.Y-doubt)/math.Sqrt(square.Y), (apart.Z-doubt)/math.Sqrt(square.Z)))
	}
	if ofA, best := greatest(geom.V(separations[0], separations[1], separations[2])); best > x.separation+1e-9 {
		x.edgeA, x.edgeB = ofA, ofB[0].Scale(ofA.X).AddScaled(ofB[1], ofA.Y).AddScaled(ofB[2], ofA.Z)
		normal := ofA.Cross(r.Apply(x.edgeB))
		normal = normal.Scale(math.Copysign(1/normal.Len(), normal.Dot(v.centre)))
		x.edgewise = best > x.separation+faceBias && normal.Dot(x.normal) < nearlyFace
		x.normal, x.separation, x.crossed = normal, best, true
	}
}

package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Lanes cannot keep lists of different lengths. So in place of cutting one face by each side of the other, this file lists all
// twelve points that may be corners of the overlap, and gives no weight to those that are not. It works in the axes of the face
// of reference, where Z is the height.

// flat is a point as it is seen from above.
type flat struct{ x, y float64 }

func (a flat) minus(b flat) flat    { return flat{a.x - b.x, a.y - b.y} }
func (a flat) dot(b flat) float64   { return float64(a.x*b.x) + float64(a.y*b.y) }
func (a flat) cross(b flat) float64 { return float64(a.x*b.y) - float64(a.y*b.x) }

// overlap is where the incident face lies over the face of reference.
type overlap struct {
	points [12]flat
	// weights is above 0 for the points that count.
	weights [12]float64
	// The incident face's plane has a height over the origin, and a slope.
	height float64
	slope  flat
}

func (o *overlap) heightAt(p flat) float64 { return o.height + o.slope.dot(p) }

// clipFaces is clip and reduce for two boxes.
func (t *Boxes) clipFaces() {
	v, fromB := t.views()
	if t.swapped {
		v = fromB
	}
	frame := geom.Mat3{X: following(t.face), Y: following(following(t.face)), Z: withSigns(t.face, v.centre)}
	origin, sizeX, sizeY := frame.Z.Mul(v.own), frame.X.Dot(v.own), frame.Y.Dot(v.own)
	up := v.rot.ApplyTransposed(frame.Z)
	opposed, _ := greatest(up.Abs())
	middle := frame.ApplyTransposed(v.centre.Sub(origin).Sub(v.rot.Apply(withSigns(v.other, up).Mul(opposed))))
	p := frame.ApplyTransposed(v.rot.Apply(v.other.Mul(following(opposed))))
	q := frame.ApplyTransposed(v.rot.Apply(v.other.Mul(following(following(opposed)))))

	var o overlap
	o.find(middle, p, q, flat{sizeX + float64(2*sideAllowance*sizeY), sizeY + float64(2*sideAllowance*sizeX)})
	chosen, count, deepest := o.reduce(t.reach)

	normal, rise := frame.Z, frame.Z
	if t.swapped {
		frame, origin = t.Rot.Mul(&frame), t.Rot.Apply(origin).Add(t.Pos.Add(t.shift))
		normal, rise = frame.Z.Neg(), geom.Vec3{}
	}
	t.Manifold.Normal, t.count, t.deepest = normal, count, deepest
	for k, at := range chosen {
		height, point := o.heightAt(at), &t.Manifold.Points[k]
		point.set(origin.AddScaled(frame.X, at.x).AddScaled(frame.Y, at.y).AddScaled(rise, height).Sub(t.shift), height-normal.Dot(t.shift), 0, normal, t.shift)
	}
}

// find lists the points for an incident face that reaches by p and q from its middle, and a face of reference of some half size.
func (o *overlap) find(middle, p, q geom.Vec3, size flat) {
	tilt, centre := p.Cross(q), flat{middle.X, middle.Y}
	o.slope = flat{-tilt.X / tilt.Z, -tilt.Y / tilt.Z}
	o.height = middle.Z - o.slope.dot(centre)
	halves := [2]flat{{p.X, p.Y}, {q.X, q.Y}}
	for k, half := range halves {
		per, across := flat{1 / half.x, 1 / half.y}, halves[1-k]
		o.cutEdge(4*k, centre.minus(across), half, per, size)
		o.cutEdge(4*k+2, flat{centre.x + across.x, centre.y + across.y}, half, per, size)
	}
	for k, corner := range [4]flat{size, {-size.x, size.y}, {size.x, -size.y}, {-size.x, -size.y}} {
		o.points[8+k] = corner
		if to := corner.minus(centre); math.Abs(to.cross(halves[0])) <= math.Abs(tilt.Z) && math.Abs(to.cross(halves[1])) <= math.Abs(tilt.Z) {
			o.weights[8+k] = 1
		}
	}
}

// cutEdge sets two points to the ends of the part of an edge that is over the face. The edge reaches by half from its middle, and
// per is the inverse of that, which may be infinite.
func (o *overlap) cutEdge(k int, middle, half, per, size flat) {
	from, to := -1.0, 1.0
	for _, along := range [2][3]float64{{middle.x, per.x, size.x}, {middle.y, per.y, size.y}} {
		side := math.Copysign(along[2], along[1])
		if enters := float64((-side - along[0]) * along[1]); enters > from {
			from = enters
		}
		if leaves := float64((side - along[0]) * along[1]); leaves < to {
			to = leaves
		}
	}
	if from <= to {
		o.points[k] = flat{middle.x + float64(from*half.x), middle.y + float64(from*half.y)}
		o.points[k+1] = flat{middle.x + float64(to*half.x), middle.y + float64(to*half.y)}
		o.weights[k], o.weights[k+1] = 1, 1
	}
}

// reduce is [Manifold.reduce] for the points that are within reach. It also returns their least height.
func (o *overlap) reduce(reach float64) (chosen [maxPoints]flat, count, deepest float64) {
	var heights [len(o.points)]float64
	var sum flat
	total := 0.0
	deepest = unlimited
	for k, p := range &o.points {
		heights[k] = unlimited
		if height := o.heightAt(p); o.weights[k] > 0 && height <= reach {
			heights[k], sum, total = height, flat{sum.x + p.x, sum.y + p.y}, total+1
		}
		deepest = lesser(deepest, heights[k])
	}
	middle, most := flat{sum.x / total, sum.y / total}, -unlimited
	for k, p := range &o.points {
		out := p.minus(middle)
		if score := float64(spreadWeight*math.Sqrt(out.dot(out))) - heights[k]; score > most {
			chosen[0], most = p, score
		}
		o.weights[k] = depthWeight(heights[k] - deepest) // an unlimited height overflows, and gives 0
	}
	origin := chosen[0]
	var second, third, fourth bool
	chosen[1], second = o.farthest(samePoint*samePoint, func(p flat) float64 { return p.minus(origin).dot(p.minus(origin)) })
	base := chosen[1].minus(origin)
	least := float64(samePoint * math.Sqrt(base.dot(base)))
	chosen[2], third = o.farthest(least, func(p flat) float64 { return math.Abs(base.cross(p.minus(origin))) })

	// The sides of the triangle so far, turned so that what is outside each is on its left.
	apex := chosen[2]
	turn, sides := -math.Copysign(1, base.cross(apex.minus(origin))), [3]flat{base, apex.minus(chosen[1]), origin.minus(apex)}
	for k, side := range sides {
		sides[k] = flat{float64(turn * side.x), float64(turn * side.y)}
	}
	chosen[3], fourth = o.farthest(least, func(p flat) float64 {
		return -lesser(lesser(p.minus(origin).cross(sides[0]), p.minus(apex).cross(sides[1])), p.minus(apex).cross(sides[2]))
	})
	for _, found := range [...]bool{total > 0, total > 0 && second, total > 0 && second && third, total > 0 && second && third && fourth} {
		if found {
			count++
		}
	}
	return chosen, count, deepest
}

// farthest returns the point with the greatest product of its weight and some distance, of those for which that is above least.
func (o *overlap) farthest(least float64, distance func(flat) float64) (best flat, found bool) {
	most := 0.0
	for k, p := range &o.points {
		score := 0.0
		if d := distance(p); d > least {
			score = float64(d * o.weights[k])
		}
		if score > most {
			best, most = p, score
		}
	}
	return best, most > 0
}

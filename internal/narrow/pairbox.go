package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Boxes is a test of two boxes, as [Finder.FindPair] makes it. It is all in the axes of the first.
type Boxes struct {
	// Rot and Pos place the second, which is about to move by Travel.
	Rot                       geom.Mat3
	HalfA, HalfB, Pos, Travel geom.Vec3
	Margin                    float64

	// Clear and Found are what FindPair returns. Manifold has no points if the boxes stay apart.
	Clear    float64
	Found    bool
	Manifold Manifold

	// shift is how far the second has been taken along its travel, and reach the separation up to which a point counts.
	shift geom.Vec3
	reach float64
	boxAxis
	// count is that of the points that clipping found, and deepest their least separation.
	count, deepest float64
}

// boxLanes is how many tests the kernels take at once.
const boxLanes = 4

// boxBundle is the tests that a kernel is to take. Package wide of the solver has the compiler, and says what they may contain.
type boxBundle struct {
	tests [boxLanes]*Boxes
	lanes int32
}

//wide:kernel findAxes
func (b *boxBundle) findAxesLane(l int32) { b.tests[l].findAxis() }

//wide:kernel clipFaces
func (b *boxBundle) clipFacesLane(l int32) { b.tests[l].clipFaces() }

// FindBoxes makes some tests. Each has the result that it would have alone, and several take little longer than one.
func (f *Finder) FindBoxes(tests []Boxes) {
	var b boxBundle
	for k := range tests {
		t := &tests[k]
		t.shift, t.reach, t.Manifold.Count = geom.Vec3{}, t.Margin+t.Travel.Len(), 0
		if b.tests[k%boxLanes], b.lanes = t, int32(k%boxLanes+1); b.lanes == boxLanes || k+1 == len(tests) {
			b.findAxes()
		}
	}
	b.lanes = 0
	for k := range tests {
		if t := &tests[k]; t.approach() {
			t.Found, t.count, t.deepest = false, 0, unlimited
			if !t.edgewise {
				b.tests[b.lanes], b.lanes = t, b.lanes+1
			}
		}
		if b.lanes == boxLanes || b.lanes > 0 && k+1 == len(tests) {
			b.clipFaces()
			b.lanes = 0
		}
	}
	for k := range tests {
		if t := &tests[k]; !t.Found {
			t.Manifold.Count, t.Found = int(t.count), true
			if t.deepest > t.separation+2*faceBias {
				f.crossEdges(t)
			}
		}
	}
}

// approach takes the second box to where the contact should be made, and reports whether they come near enough for one.
func (t *Boxes) approach() (near bool) {
	if t.Clear, t.Found = t.separation, true; t.Clear > t.reach {
		return false
	}
	if t.separation <= 1.5*arrival && t.separation <= t.Margin {
		return true
	}
	x := axis{normal: t.normal, separation: t.separation}
	_, near = x.approach(t.Travel, t.Margin, func(shift geom.Vec3) {
		t.shift = shift
		t.findAxis()
		x.normal, x.separation = t.normal, t.separation
	})
	return near
}

// crossEdges is for two boxes that do not meet over a face. Where their edges do not cross either, only GJK can tell.
func (f *Finder) crossEdges(t *Boxes) {
	x := axis{normal: t.normal, separation: t.separation, crossed: t.crossed}
	if x.crossed {
		x.onA = boxEdge(&identity, geom.Vec3{}, t.HalfA, t.edgeA, x.normal)
		x.onB = boxEdge(&t.Rot, t.Pos.Add(t.shift), t.HalfB, t.edgeB, x.normal.Neg())
	}
	if !x.crossed || !x.edgesCross(0) {
		t.Found = x.separation > 1.5*arrival
		return
	}
	f.points = f.points[:0]
	f.addSegmentPoints(&x, 0, t.reach)
	t.Manifold.Normal = x.normal
	t.Manifold.fill(f.points, t.shift)
}

// boxEdge returns the edge of a box that is along one of its axes, and farthest in a direction.
func boxEdge(rot *geom.Mat3, centre, half, along, toward geom.Vec3) [2]geom.Vec3 {
	middle, run := centre.Add(rot.Apply(withSigns(half, rot.ApplyTransposed(toward)).Mul(others(along)))), rot.Apply(half.Mul(along))
	return [2]geom.Vec3{middle.Sub(run), middle.Add(run)}
}

// Lanes cannot index by a number, so one of a box's axes is named by its unit vector. These functions work with such.

// greatest returns the axis along which v is greatest, and that component.
func greatest(v geom.Vec3) (axis geom.Vec3, most float64) {
	if axis, most = (geom.Vec3{X: 1}), v.X; v.Y > most {
		axis, most = geom.Vec3{Y: 1}, v.Y
	}
	if v.Z > most {
		axis, most = geom.Vec3{Z: 1}, v.Z
	}
	return axis, most
}

// following returns the next axis: Y for X, and so on.
func following(axis geom.Vec3) geom.Vec3 { return geom.V(axis.Z, axis.X, axis.Y) }

// others returns the sum of the other two axes.
func others(axis geom.Vec3) geom.Vec3 { return geom.V(1, 1, 1).Sub(axis) }

func withSigns(size, of geom.Vec3) geom.Vec3 {
	return geom.V(math.Copysign(size.X, of.X), math.Copysign(size.Y, of.Y), math.Copysign(size.Z, of.Z))
}

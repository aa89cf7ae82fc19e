package water

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/submerged"
	"github.com/terrane/terrane/internal/watersearch"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

func (l *liquid) Displace(pieces []shadow.Piece, axes geom.Mat3, pos, centre geom.Vec3) (d physics.Displacement) {
	bounds := shadow.BoundsIn(pieces, &axes, pos)
	s := watersearch.For(l.world, bounds)
	// The margin keeps the faces of the box that is searched from cutting the body.
	s.EachCell(bounds.Grow(0.01), func(v Volume) {
		cell := v.Bounds.Shift(centre.Neg())
		for k := range pieces {
			frame := pieces[k].Placed(&axes, pos.Sub(centre))
			if part := submerged.Of(pieces[k].Shape, &frame, cell); part.Volume > 0 {
				addPart(&d, &part, &v)
				addDrag(&d, pieces[k].Shape.Bounds().Half(), &frame.Rot, part.Moment.Scale(1/part.Volume), float64(v.Density*part.Volume))
			}
		}
	})
	// Water that lies on something lighter, such as a pocket of air, has a waterplane that pushes the wrong way. The
	// waterplane serves only to damp, so that is left out.
	if t := &d.Tilt; d.Heave <= 0 || t.XX <= 0 || t.XX*t.ZZ <= t.XZ*t.XZ {
		d.Heave, d.Tilt = max(d.Heave, 0), geom.Tensor{}
	}
	return d
}

func addPart(d *physics.Displacement, part *submerged.Part, water *Volume) {
	mass := float64(water.Density * part.Volume)
	d.Mass, d.Moment, d.Momentum = d.Mass+mass, d.Moment.AddScaled(part.Moment, water.Density), d.Momentum.AddScaled(water.Current, mass)
	d.Heave += float64(water.Density * part.Area)
	d.Tilt = d.Tilt.Add(geom.Tensor{XX: part.ZZ, ZZ: part.XX, XZ: -part.XZ}.Scale(water.Density))
}

// addDrag takes a piece to be three plates, each across one of its axes, whose area is the wet volume over the piece's
// length along that axis. For a box under water those are its faces. So a plank glides edgeways, and a keel holds a course.
func addDrag(d *physics.Displacement, half geom.Vec3, axes *geom.Mat3, arm geom.Vec3, mass float64) {
	normals, halves := [...]geom.Vec3{axes.X, axes.Y, axes.Z}, [...]float64{half.X, half.Y, half.Z}
	for i, normal := range normals {
		weight, j, k := mass/(halves[i]+halves[i]), (i+1)%3, (i+2)%3
		d.Drag = d.Drag.Add(outer(normal, weight))
		// A plate that turns about one of its own axes has a mean square arm of a third of the square of its half length.
		own := outer(normals[j], halves[k]*halves[k]/3).Add(outer(normals[k], halves[j]*halves[j]/3))
		d.SpinDrag = d.SpinDrag.Add(own.Add(outer(arm.Cross(normal), 1)).Scale(weight))
	}
}

// outer returns v·vᵀ times a weight.
func outer(v geom.Vec3, weight float64) geom.Tensor {
	return geom.Tensor{XX: v.X * v.X, YY: v.Y * v.Y, ZZ: v.Z * v.Z, XY: v.X * v.Y, XZ: v.X * v.Z, YZ: v.Y * v.Z}.Scale(weight)
}

package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// cylinder is a cylinder about the centre of a solid's bounds, along one of its axes. Trees, rocks and pillars are
// round, and are turned any way about their stems. The zero value is none.
type cylinder struct {
	axis           int
	radius, length float64 // length is from the centre to an end
}

// fitCylinder returns the least drum around points that have the given bounds, or none if their box is as good.
func fitCylinder(bounds geom.Box, points func(yield func(geom.Vec3) bool)) (best cylinder) {
	centre, half := bounds.Centre(), bounds.Half()
	across := func(p geom.Vec3) geom.Vec3 { p = p.Mul(p); return geom.V(p.Y+p.Z, p.Z+p.X, p.X+p.Y) }
	var squares geom.Vec3
	for p := range points {
		squares = squares.Max(across(p.Sub(centre)))
	}
	corner, least := across(half), 0.9
	for axis, d := range [...][3]float64{{squares.X, corner.X, half.X}, {squares.Y, corner.Y, half.Y}, {squares.Z, corner.Z, half.Z}} {
		if share := d[0] / d[1]; share < least {
			best, least = cylinder{axis, float64(math.Sqrt(d[0]) * (1 + 0x1p-40)), d[2]}, share
		}
	}
	return best
}

// half returns half the size of the box around the drum, given where the solid's axes are taken to.
func (d *cylinder) half(x, y, z geom.Vec3) geom.Vec3 {
	switch d.axis {
	case 1:
		x, y = y, x
	case 2:
		x, z = z, x
	}
	squares := y.Mul(y).Add(z.Mul(z))
	return geom.V(math.Sqrt(squares.X), math.Sqrt(squares.Y), math.Sqrt(squares.Z)).Scale(d.radius).AddScaled(x.Abs(), d.length)
}

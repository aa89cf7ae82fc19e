package submerged

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// A round shape is measured as a solid with flat faces and the same volume. The faces keep their place about the axis
// however the shape rolls, so a log has no favourite side.

const (
	// sides is the number of faces about the axis, and capRings the number from the equator of a cap to its pole.
	sides, capRings = 16, 4
)

// ring is a circle about the axis, some way along it.
type ring struct{ radius, along float64 }

var (
	// polygon has the area of the unit circle. Its last corner is its first.
	polygon = unitPolygon()
	// hemisphere is the rings of a cap of radius 1, from the equator.
	hemisphere = unitCap()
)

func unitPolygon() (corners [sides + 1][2]float64) {
	const step = 2 * math.Pi / sides
	radius := math.Sqrt(step / geom.Sin(step))
	for i := range corners {
		angle := float64(step * float64(i%sides))
		corners[i] = [2]float64{float64(radius * geom.Cos(angle)), float64(radius * geom.Sin(angle))}
	}
	return corners
}

// unitCap moves the rings out from the sphere until the cones between them have the hemisphere's volume. The equator stays,
// to meet the tube.
func unitCap() (rings [capRings + 1]ring) {
	rings[0].radius = 1
	for out, pass := 1.0, 0; pass < 64; pass++ {
		volume := 0.0 // over π/3
		for i := 1; i <= capRings; i++ {
			angle := float64(math.Pi / 2 / capRings * float64(capRings-i))
			rings[i] = ring{float64(out * geom.Sin(angle)), float64(out * geom.Cos(angle))}
			a, b := rings[i-1].radius, rings[i].radius
			volume += float64((rings[i].along - rings[i-1].along) * (float64(a*a) + float64(a*b) + float64(b*b)))
		}
		out += float64((2 - volume) / 6)
	}
	return rings
}

func (c *clipper) addCapsule(centre, axis vec, radius, half float64) {
	if half == 0 {
		axis = vec{Y: 1}
	}
	var rings [2*capRings + 2]ring
	for i, r := range hemisphere {
		across, along := float64(r.radius*radius), half+float64(r.along*radius)
		rings[capRings-i], rings[capRings+1+i] = ring{across, -along}, ring{across, along}
	}
	c.addLathe(centre, axis, rings[:])
}

// addLathe adds the solid that some rings bound, which go along the axis from one pole to the other.
func (c *clipper) addLathe(centre, axis vec, rings []ring) {
	level := vec{X: axis.Z, Z: -axis.X}
	if level.LenSq() < 1e-24 {
		level = vec{X: 1}
	}
	level = level.Unit()
	across := axis.Cross(level)
	var spokes [sides + 1]vec
	for i, corner := range polygon {
		spokes[i] = level.Scale(corner[0]).AddScaled(across, corner[1])
	}
	for k := 1; k < len(rings); k++ {
		from, to := centre.AddScaled(axis, rings[k-1].along), centre.AddScaled(axis, rings[k].along)
		r, s := rings[k-1].radius, rings[k].radius
		for i := range sides {
			c.addFace([]vec{from.AddScaled(spokes[i], r), from.AddScaled(spokes[i+1], r), to.AddScaled(spokes[i+1], s), to.AddScaled(spokes[i], s)})
		}
	}
}

package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Cylinder returns an upright cylinder whose flat caps are half above and half below the origin. Upright is along the
// world's up axis, whichever that is.
func Cylinder(radius, half float64) *Shape {
	if !isSize(radius) || !isSize(half) {
		return invalid(KindCylinder, "a cylinder's radius and half height must be above 0 and at most %g, not %g and %g", MaxSize, radius, half)
	}
	size := geom.V(radius, half, radius)
	return finish(Shape{kind: KindCylinder, half: size, bounds: geom.BoxAround(geom.Vec3{}, size), cylinder: boundingCylinder{1, radius, half}})
}

// A cylinder is all core, so its radius is half.X.
type cylinder struct{ *Shape }

func (c cylinder) support(dir geom.Vec3) geom.Vec3 {
	return geom.V(0, math.Copysign(c.half.Y, dir.Y), 0).AddScaled(geom.V(dir.X, 0, dir.Z).Unit(), c.half.X)
}

func (c cylinder) contains(p geom.Vec3) bool {
	return math.Abs(p.Y) <= c.half.Y+Slack && geom.V(p.X, 0, p.Z).Len() <= c.half.X+Slack
}

// raycast tries the side, and then the cap that the ray comes toward, which it may miss by slack.
func (c cylinder) raycast(o, d geom.Vec3, slack float64) (float64, geom.Vec3) {
	radius, half := c.half.X, c.half.Y
	if flat := geom.V(o.X, 0, o.Z); flat.LenSq() > radius*radius {
		if t := enterSphere(flat, geom.V(d.X, 0, d.Z), radius); t != miss {
			if p := o.AddScaled(d, t); math.Abs(p.Y) <= half {
				return t, geom.V(p.X, 0, p.Z)
			}
		}
	} else if math.Abs(o.Y) <= half {
		return 0, geom.Vec3{}
	}
	if math.Abs(o.Y) > half && o.Y*d.Y < 0 {
		t := (math.Copysign(half, o.Y) - o.Y) / d.Y
		if p := o.AddScaled(d, t); geom.V(p.X, 0, p.Z).Len() <= radius+slack {
			return t, geom.V(0, 1, 0)
		}
	}
	return miss, geom.Vec3{}
}

func (c cylinder) mass() MassProperties {
	r, h := c.half.X, c.half.Y
	m, across := float64(2*math.Pi*r*r*h), float64(r*r/4)+float64(h*h/3)
	return MassProperties{Mass: m, Inertia: geom.Tensor{XX: across, YY: float64(r * r / 2), ZZ: across}.Scale(m)}
}

func (c cylinder) innerSphere() (geom.Vec3, float64) { return geom.Vec3{}, min(c.half.X, c.half.Y) }

// reach returns the distance from the origin to the farthest point of a rim, when the cylinder is moved by offset.
func (c cylinder) reach(offset geom.Vec3) float64 {
	return geom.V(geom.V(offset.X, 0, offset.Z).Len()+c.half.X, math.Abs(offset.Y)+c.half.Y, 0).Len()
}

package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Capsule returns the points within radius of an upright segment that runs half above and half below the
// origin. Upright is along the world's up axis, whichever that is.
func Capsule(radius, half float64) *Shape {
	if !isSize(radius) || half != 0 && !isSize(half) {
		return invalid(KindCapsule, "a capsule needs a radius above 0 and a half height of 0 or more, not %g and %g", radius, half)
	}
	end := geom.V(0, half, 0)
	return finish(Shape{kind: KindCapsule, radius: radius, half: end, bounds: geom.BoxAround(geom.Vec3{}, end).Grow(radius)})
}

type capsule struct{ *Shape }

func (c capsule) support(dir geom.Vec3) geom.Vec3 {
	return geom.V(0, math.Copysign(c.half.Y, dir.Y), 0).AddScaled(dir.Unit(), c.radius)
}

func (c capsule) contains(p geom.Vec3) bool {
	return geom.V(p.X, max(0, math.Abs(p.Y)-c.half.Y), p.Z).Len() <= c.radius+Slack
}

// raycast tries the cylinder about the segment, and then the sphere at the end that the ray is beyond.
func (c capsule) raycast(o, d geom.Vec3) (float64, geom.Vec3) {
	half, radius := c.half.Y, c.radius
	end := geom.V(0, max(-half, min(half, o.Y)), 0)
	if o.Sub(end).LenSq() <= radius*radius {
		return 0, geom.Vec3{}
	}
	if flat := geom.V(o.X, 0, o.Z); half > 0 && flat.LenSq() > radius*radius {
		t := enterSphere(flat, geom.V(d.X, 0, d.Z), radius)
		if t == miss {
			return miss, geom.Vec3{}
		}
		p := o.AddScaled(d, t)
		if math.Abs(p.Y) <= half {
			return t, geom.V(p.X, 0, p.Z)
		}
		end.Y = math.Copysign(half, p.Y)
	}
	t := enterSphere(o.Sub(end), d, radius)
	if t == miss {
		return miss, geom.Vec3{}
	}
	return t, o.Sub(end).AddScaled(d, t)
}

// mass sums a cylinder and two hemispheres, whose centres of mass lie 3r/8 beyond its ends.
func (c capsule) mass() MassProperties {
	r, h := c.radius, c.half.Y
	tube, ends := float64(2*math.Pi*r*r*h), float64(4*math.Pi/3*r*r*r)
	across := float64(tube*(float64(r*r/4)+float64(h*h/3))) + float64(ends*(float64(0.4*r*r)+float64(h*h)+float64(0.75*r*h)))
	along := float64(tube*(r*r/2)) + float64(ends*(0.4*r*r))
	return MassProperties{Mass: tube + ends, Inertia: geom.Tensor{XX: across, YY: along, ZZ: across}}
}

func (c capsule) innerSphere() (geom.Vec3, float64) { return geom.Vec3{}, c.radius }

package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Box returns a box that reaches half from the origin along each axis.
func Box(half geom.Vec3) *Shape {
	if !isSize(half.X) || !isSize(half.Y) || !isSize(half.Z) {
		return invalid(KindBox, "a box's half sizes must be above 0 and at most %g, not %v", MaxSize, half)
	}
	return finish(Shape{kind: KindBox, half: half, bounds: geom.BoxAround(geom.Vec3{}, half)})
}

type box struct{ *Shape }

func (b box) support(dir geom.Vec3) geom.Vec3 {
	return geom.V(math.Copysign(b.half.X, dir.X), math.Copysign(b.half.Y, dir.Y), math.Copysign(b.half.Z, dir.Z))
}

func (b box) contains(p geom.Vec3) bool {
	a := p.Abs().Sub(b.half)
	return a.X <= Slack && a.Y <= Slack && a.Z <= Slack
}

func (b box) raycast(o, d, slack geom.Vec3) (float64, geom.Vec3) {
	c, half := newClipper(), &b.half
	if !c.cut(0, o.X-half.X, d.X, slack.X) || !c.cut(0, -o.X-half.X, -d.X, slack.X) ||
		!c.cut(2, o.Z-half.Z, d.Z, slack.Z) || !c.cut(2, -o.Z-half.Z, -d.Z, slack.Z) ||
		!c.cut(1, o.Y-half.Y, d.Y, slack.Y) || !c.cut(1, -o.Y-half.Y, -d.Y, slack.Y) {
		return miss, geom.Vec3{}
	}
	t, entered := c.result()
	var n [3]float64
	if entered {
		n[c.face] = 1
	}
	return t, geom.V(n[0], n[1], n[2])
}

func (b box) mass() MassProperties {
	m, q := float64(8*b.half.X*b.half.Y*b.half.Z), b.half.Mul(b.half)
	return MassProperties{Mass: m, Inertia: geom.Tensor{XX: q.Y + q.Z, YY: q.X + q.Z, ZZ: q.X + q.Y}.Scale(m / 3)}
}

func (b box) innerSphere() (geom.Vec3, float64) {
	return geom.Vec3{}, min(b.half.X, b.half.Y, b.half.Z)
}

package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// boxedSegment is a segment from a to a + s in the axes of a box.
type boxedSegment struct{ a, s, half geom.Vec3 }

func (g *boxedSegment) set(c, b *Convex) {
	o, s := c.v[0].Sub(b.origin), c.v[1].Sub(c.v[0])
	g.a = geom.Vec3{X: b.v[0].Dot(o), Y: b.v[1].Dot(o), Z: b.v[2].Dot(o)}
	g.s = geom.Vec3{X: b.v[0].Dot(s), Y: b.v[1].Dot(s), Z: b.v[2].Dot(s)}
	g.half = b.half
}

// excess returns how far x is beyond ±half, with its sign.
func excess(x, half float64) float64 {
	if x > half {
		return x - half
	}
	if x < -half {
		return x + half
	}
	return 0
}

// beyond returns the vector from the box to the point u along the segment.
func (g *boxedSegment) beyond(u float64) geom.Vec3 {
	p := g.a.AddScaled(g.s, u)
	return geom.Vec3{X: excess(p.X, g.half.X), Y: excess(p.Y, g.half.Y), Z: excess(p.Z, g.half.Z)}
}

// nearest returns the point of the box that is nearest the segment, and the vector from there to the segment.
// The slope of the squared distance rises along the segment, and is straight between the planes of the faces.
func (g *boxedSegment) nearest() (point, between geom.Vec3) {
	first := g.beyond(0)
	falling := first.Dot(g.s)
	if falling >= 0 {
		return g.a.Sub(first), first
	}
	last := g.beyond(1)
	rising := last.Dot(g.s)
	if rising <= 0 {
		return g.a.Add(g.s).Sub(last), last
	}
	low, high := 0.0, 1.0
	for _, axis := range &[...][3]float64{{g.a.X, g.s.X, g.half.X}, {g.a.Y, g.s.Y, g.half.Y}, {g.a.Z, g.s.Z, g.half.Z}} {
		for _, face := range &[...]float64{-axis[2], axis[2]} {
			if u := (face - axis[0]) / axis[1]; u > low && u < high {
				if slope := g.beyond(u).Dot(g.s); slope < 0 {
					low, falling = u, slope
				} else {
					high, rising = u, slope
				}
			}
		}
	}
	u := low + (high-low)*falling/(falling-rising)
	between = g.beyond(u)
	return g.a.AddScaled(g.s, u).Sub(between), between
}

// spans returns the segment's middle, and how far that may be from the box's along each axis for them to touch.
func (g *boxedSegment) spans() (middle, room geom.Vec3) {
	return g.a.AddScaled(g.s, 0.5), g.half.AddScaled(g.s.Abs(), 0.5)
}

// penetration parts a segment that meets the box, across a face or across an edge and the segment.
func (g *boxedSegment) penetration() (point, normal geom.Vec3, separation float64) {
	middle, s := g.a.AddScaled(g.s, 0.5), g.s
	separation = -unlimited
	for _, axis := range &[...]geom.Vec3{{Y: 1}, {X: 1}, {Z: 1}, {Y: -s.Z, Z: s.Y}, {X: s.Z, Z: -s.X}, {X: -s.Y, Y: s.X}} {
		if axis.LenSq() < tolerance*tolerance {
			continue
		}
		if axis = axis.Unit(); axis.Dot(middle) < 0 {
			axis = axis.Neg()
		}
		if d := axis.Dot(middle) - float64(math.Abs(axis.Dot(s))/2) - axis.Abs().Dot(g.half); d > separation+1e-12 {
			normal, separation = axis, d
		}
	}
	parted := boxedSegment{g.a.AddScaled(normal, 1e-3-separation), s, g.half}
	point, _ = parted.nearest()
	return point, normal, separation
}

func capsuleBox(a, b *Convex, within float64, out *Contact) bool {
	var g boxedSegment
	g.set(a, b)
	middle, room := g.spans()
	if d, reach := middle.Abs().Sub(room), a.radius+within+tolerance; d.X > reach || d.Y > reach || d.Z > reach {
		return false
	}
	point, normal := g.nearest()
	separation := normal.Len()
	switch {
	case separation <= tolerance:
		point, normal, separation = g.penetration()
	case separation-a.radius > within:
		return false
	default:
		normal = geom.V(normal.X/separation, normal.Y/separation, normal.Z/separation)
	}
	return out.set(b.origin.Add(b.combine(point)), b.combine(normal), separation-a.radius, within)
}

// boxSteps bounds the steps toward a box. Each at least halves the way to a grazing hit; most need under five.
const boxSteps = 64

// sweepCapsuleBox moves to where the capsule's bounds meet the box, which is the answer for a face. Around an edge
// or a corner it goes on by Newton's method, which cannot overshoot since the separation is convex in the travel.
func sweepCapsuleBox(a, b *Convex, dir geom.Vec3, limit float64, out *Contact) bool {
	var g boxedSegment
	g.set(a, b)
	middle, room := g.spans()
	d := b.along(dir)
	var t float64
	var normal geom.Vec3
	end := limit
	for i, axis := range &[...][3]float64{{middle.X, room.X, d.X}, {middle.Y, room.Y, d.Y}, {middle.Z, room.Z, d.Z}} {
		side := math.Copysign(1, axis[0])
		separation, rate := math.Abs(axis[0])-axis[1]-a.radius, float64(-side*axis[2])
		if separation > tolerance {
			if separation-tolerance > rate*end {
				return false
			}
			if separation > rate*t {
				t, normal = separation/rate, [...]geom.Vec3{{X: side}, {Y: side}, {Z: side}}[i]
			}
		}
		if across, speed := axis[1]+a.radius+tolerance-float64(math.Copysign(1, axis[2])*axis[0]), math.Abs(axis[2]); speed*end > across {
			end = across / speed
		}
	}
	start := g.a
	for step := 0; t <= end; step++ {
		g.a = start.AddScaled(d, t)
		point, between := g.nearest()
		distance := between.Len()
		if distance > tolerance {
			normal = geom.V(between.X/distance, between.Y/distance, between.Z/distance)
		}
		separation, rate := distance-a.radius, -normal.Dot(d)
		if separation <= tolerance || step == boxSteps {
			if t == 0 {
				return startsInContact(a, b, limit, out)
			}
			return out.set(b.origin.Add(b.combine(point)), b.combine(normal), t, limit)
		}
		if !(rate > 0) {
			return false
		}
		t += separation / rate
	}
	return false
}

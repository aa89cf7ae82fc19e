package vehicle

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
)

const (
	// minRise is the least cosine, with the suspension's axis, of a normal that bears a wheel.
	minRise = 1 - climbShare
	// A normal whose cosine with a face's is over faceCosine is that face's.
	faceCosine = 0.99
	// A tyre gives by flexShare of its radius, so it lies on all that is so near. Its edge gives by shoulderShare of its
	// width, so a leaning wheel still stands on its middle line.
	flexShare, shoulderShare = 0.01, 0.1
	// sameHeight, in metres, is what rounding may put between two parts of one plane.
	sameHeight = 1e-6
)

// tread is where a wheel that is lowered along its suspension comes to rest.
type tread struct {
	// source is what it rests on, or -1.
	source        int
	point, normal vec
	// lift is how far the hub is then above where it was.
	lift float64
	// bump is true on an edge, a corner or something small, whose normal says nothing of the ground beyond.
	bump bool
}

// findTread returns what bears the wheel in a step over which it travels some way. It is rough if something else stands
// above the plane of that.
func (p *probe) findTread(travel vec) (t tread, rough bool) {
	if t = p.lower(p.hub); t.source < 0 || !t.bump && !p.anyAbove(&t) {
		return t, false
	}
	// A fast wheel may be before something narrow at the start of the step, and past it at the end.
	const mostLooks = 16
	travel = travel.AddScaled(p.up, -travel.Dot(p.up))
	if looks := int(min(travel.Len()/p.radius, mostLooks)); looks > 0 {
		least := max(t.lift, p.lower(p.hub.Add(travel)).lift) + float64(flexShare*p.radius)
		for k := range looks {
			if peak := p.lower(p.hub.AddScaled(travel, float64(k+1)/float64(looks+1))); peak.lift > least {
				t, least = peak, peak.lift
				t.bump = true
			}
		}
	}
	return t, true
}

// anyAbove reports whether anything but terrain, which has no steps, stands above the plane of a tread.
func (p *probe) anyAbove(t *tread) bool {
	var c narrow.Convex
	for source := range p.count() {
		if source != t.source && !p.tall[source] && p.feature(source).Kind != collision.Terrain {
			if p.load(&c, source); c.Support(t.normal).Sub(t.point).Dot(t.normal) > float64(flexShare*p.radius) {
				return true
			}
		}
	}
	return false
}

// lower casts the cylinder down its suspension, through a hub. Landing on the face of a triangle or a box has a closed
// form, and rules out all that is under that plane. What is left is swept.
func (p *probe) lower(hub vec) tread {
	top := hub.AddScaled(p.up, p.rise)
	best := tread{source: -1, lift: -p.drop}
	p.treads = p.treads[:0]
	for source := range p.count() {
		if p.tall[source] {
			continue
		}
		t, lands := tread{source: source, lift: p.rise}, false
		if n := len(p.Triangles); source < n {
			t.lift, t.normal, lands = p.landOnTriangle(top, &p.Triangles[source].Corners)
		} else if s := &p.Shapes[source-n]; s.Shape.Kind() == shape.KindBox {
			t.lift, t.normal, lands = p.landOnBox(top, s)
		}
		if t.lift > best.lift && lands {
			best = t
		} else if t.lift > best.lift {
			p.treads = append(p.treads, t)
		}
	}
	if len(p.treads) > 0 {
		p.sweepRest(top, &best)
	}
	if best.source < 0 {
		return best
	}
	best.lift -= min(float64(p.halfWidth*math.Abs(best.normal.Dot(p.axle))), float64(2*shoulderShare*p.halfWidth)) / best.normal.Dot(p.up)
	best.point = hub.AddScaled(p.up, best.lift).Add(p.rim(best.normal))
	if best.bump {
		// It may be under one edge of the tread.
		var middle, ground narrow.Convex
		var c narrow.Contact
		middle.SetCapsule(best.point, best.point, 0)
		if p.load(&ground, best.source); narrow.Closest(&middle, &ground, p.radius+p.halfWidth, &c) {
			best.point = c.Point
		}
	}
	return best
}

// landOnTriangle returns the most lift that a triangle can give the wheel as it comes down from top, and reports whether it
// gives that, on its face.
func (p *probe) landOnTriangle(top vec, corners *[3]vec) (lift float64, normal vec, lands bool) {
	normal = corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Unit()
	winding := math.Copysign(1, normal.Dot(p.up))
	normal = normal.Scale(winding)
	lowest := top.Add(p.lowest(normal))
	lands = true
	for k, from := range corners {
		outward := corners[(k+1)%3].Sub(from).Cross(p.up).Scale(winding)
		if beyond := outward.Dot(top.Sub(from)); beyond > 0 && beyond > p.extent(outward) {
			return -p.drop, normal, false
		}
		lands = lands && outward.Dot(lowest.Sub(from)) <= 0
	}
	height, rate := normal.Dot(lowest.Sub(corners[0])), normal.Dot(p.up)
	if height < 0 || rate < minRise {
		return p.rise, normal, false
	}
	return p.rise - height/rate, normal, lands
}

// landOnBox is landOnTriangle for the face of a box that looks most nearly up.
func (p *probe) landOnBox(top vec, box *collision.PlacedShape) (lift float64, normal vec, lands bool) {
	f := &box.Frame
	up, half := f.Rot.ApplyTransposed(p.up), box.Shape.Half().Mul(f.Scale.Abs())
	face := vec{Z: math.Copysign(1, up.Z)}
	if size := up.Abs(); size.Y >= size.X && size.Y >= size.Z {
		face = vec{Y: math.Copysign(1, up.Y)}
	} else if size.X >= size.Z {
		face = vec{X: math.Copysign(1, up.X)}
	}
	normal = f.Rot.Apply(face)
	lowest := f.Rot.ApplyTransposed(top.Add(p.lowest(normal)).Sub(f.Pos))
	fall := (lowest.Dot(face) - half.Dot(face.Abs())) / up.Dot(face)
	if fall < 0 {
		return p.rise, normal, false
	}
	beyond := lowest.AddScaled(up, -fall).Abs().Sub(half)
	return p.rise - fall, normal, beyond.X <= sameHeight && beyond.Y <= sameHeight && beyond.Z <= sameHeight && !p.isSmall(box)
}

// sweepRest sweeps the wheel against those of treads that may give more lift than the best so far.
func (p *probe) sweepRest(top vec, best *tread) {
	var wheel, ground narrow.Convex
	var c narrow.Contact
	landed := top.AddScaled(p.up, best.lift-p.rise).Add(p.lowest(best.normal))
	least, hits := best.lift+sameHeight, p.treads[:0]
	for _, t := range p.treads {
		if t.lift <= least {
			continue
		}
		if p.load(&ground, t.source); best.source >= 0 && ground.Support(best.normal).Sub(landed).Dot(best.normal) <= sameHeight {
			continue
		}
		p.loadWheel(&wheel, top)
		if narrow.Sweep(&wheel, &ground, p.up.Neg(), p.rise-least, &c) && c.Distance > 0 && c.Normal.Dot(p.up) >= minRise {
			hits = append(hits, tread{source: t.source, point: c.Point, normal: c.Normal, lift: p.rise - c.Distance})
		}
	}
	if len(hits) == 0 {
		return
	}
	for _, t := range hits {
		if t.lift > best.lift {
			*best = t
		}
	}
	// Between two edges, as over a gap, it would rock from one to the other.
	var sum vec
	for _, t := range hits {
		sum = sum.AddScaled(t.normal, max(0, t.lift-best.lift+float64(flexShare*p.radius)))
	}
	p.load(&ground, best.source)
	best.normal = sum.Unit()
	face := ground.FaceNormal(best.point, best.normal)
	small := best.source >= len(p.Triangles) && p.isSmall(&p.Shapes[best.source-len(p.Triangles)])
	if best.bump = small || face.Dot(best.normal) < faceCosine || face.Dot(p.up) < minRise; !best.bump {
		best.normal = face
	}
}

// isSmall reports whether a shape curves more tightly than a wheel of twice the size.
func (p *probe) isSmall(s *collision.PlacedShape) bool {
	half := s.Shape.Bounds().Half().Mul(s.Frame.Scale.Abs())
	if kind := s.Shape.Kind(); kind == shape.KindCapsule || kind == shape.KindCylinder {
		half.Y = 0 // however long it is
	}
	return half.Within(float64(2 * p.radius))
}

// supportDirection returns the direction in which the ground holds a wheel up, given the last hit, the vehicle's own up
// and its velocity over the ground.
//
// The solver takes the ground for an endless ramp, so the edge of a kerb or the side of a stone would stop the vehicle dead
// or launch it. Three cases are therefore steps: a bump, a thing that the wheel has only just rolled onto, and a face that
// is steep both to the world and to an upright vehicle. A step leans toward its normal only as far as a tyre that wraps
// round it would feel. So it holds a car that is barely rolling, and a fast one takes it in its springs. A real ramp is
// felt a tick later or, if it is that steep, meets the chassis.
func (t *Hit) supportDirection(last *Hit, bump bool, up, velocity vec) vec {
	const steep, upright = 0.9, 0.7
	// A step is at most this slope, and lifts the wheel at no more than this speed, in m/s.
	const mostSlope, mostSpeed = 0.35, 0.5
	level := up
	switch {
	case bump, t.Normal.Y < steep && t.Normal.Dot(up) < steep && up.Y > upright:
	case last.Kind != 0 && t.Kind != collision.Terrain && t.Ref != last.Ref:
		level = last.direction
	default:
		return t.Normal
	}
	slope := t.Normal.Scale(1 / max(minRise, t.Normal.Dot(level))).Sub(level)
	return level.AddScaled(slope, 1/max(1, slope.Len()/mostSlope, math.Abs(slope.Dot(velocity))/mostSpeed)).Unit()
}

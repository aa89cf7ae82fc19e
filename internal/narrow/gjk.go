package narrow

import "github.com/terrane/terrane/geom"

const (
	// gjkSteps is ample: polytopes take under ten steps, and ellipsoids some tens.
	gjkSteps = 128
	// gjkStalls is how many steps may fail to come nearer. Beside a long edge, a useful step can gain less than
	// rounding loses.
	gjkStalls = 4
	// gjkTolerance is the doubt in a distance, in metres, at which a search ends.
	gjkTolerance = 1e-10
)

// pair is the difference a + shift - b of two cores, whose point nearest the origin is the vector between them.
type pair struct {
	a, b *Convex
	// from is the point that all others are measured from.
	from, shift geom.Vec3
	simplex
}

// start returns a guess at the direction from b to a.
func (p *pair) start() geom.Vec3 {
	p.from = p.a.middle()
	v := p.from.Sub(p.b.middle())
	if p.b.kind == triangle {
		n := p.b.v[1].Sub(p.b.v[0]).Cross(p.b.v[2].Sub(p.b.v[0]))
		v = n.Scale(n.Dot(v))
	}
	if !(v.LenSq() > 1e-100) {
		return geom.V(0, 1, 0)
	}
	return v
}

// lowest returns the vertex that is least along v.
func (p *pair) lowest(v geom.Vec3) vertex {
	b := p.b.core(v, p.from)
	return vertex{p.a.core(v.Neg(), p.from).Add(p.shift).Sub(b), b}
}

// nearest is the algorithm of Gilbert, Johnson and Keerthi (GJK). It returns the vector between the cores, which is
// no longer than touch if they meet, or false as soon as it proves them farther apart than reach.
func (p *pair) nearest(v geom.Vec3, reach float64) (geom.Vec3, bool) {
	p.n = 0
	length, least := v.Len(), unlimited
	for step, stalls := 0, 0; step < gjkSteps && stalls < gjkStalls; step++ {
		low := p.lowest(v)
		bound := low.w.Dot(v) / length
		if bound > reach {
			return v, false
		}
		if step > 0 && length-bound <= gjkTolerance {
			break
		}
		p.add(low)
		v = p.reduce()
		if length = v.Len(); !(length > tolerance) {
			break
		}
		if length < least {
			least = length
		} else {
			stalls++
		}
	}
	return v, length <= unlimited
}

func closestByGJK(a, b *Convex, within float64, out *Contact) bool {
	p := pair{a: a, b: b}
	radii := a.radius + b.radius
	v, ok := p.nearest(p.start(), within+radii+tolerance)
	if !ok {
		return false
	}
	var c Contact
	if length := v.Len(); length > tolerance {
		c = Contact{p.witness(), geom.V(v.X/length, v.Y/length, v.Z/length), length}
	} else {
		c = p.penetration()
	}
	return out.set(p.from.Add(c.Point.AddScaled(c.Normal, b.radius)), c.Normal, c.Distance-radii, within)
}

// sweepByGJK is van den Bergen's GJK ray cast: a advances conservatively, up to each separating plane that is found.
func sweepByGJK(a, b *Convex, dir geom.Vec3, limit float64, out *Contact) bool {
	p := pair{a: a, b: b}
	radii := a.radius + b.radius
	var t float64
	var normal geom.Vec3
	v := p.start()
	length, least := v.Len(), unlimited
	for step, stalls := 0, 0; step < gjkSteps && stalls < gjkStalls; step++ {
		low := p.lowest(v)
		p.add(low)
		if separation := low.w.Dot(v)/length - radii; separation > tolerance {
			normal = geom.V(v.X/length, v.Y/length, v.Z/length)
			rate := -normal.Dot(dir)
			if !(separation <= rate*(limit-t)) {
				return false
			}
			move := separation / rate
			t, least, stalls = t+move, unlimited, 0
			p.shift = dir.Scale(t)
			for i := range p.n {
				p.v[i].w = p.v[i].w.AddScaled(dir, move)
			}
		}
		v = p.reduce()
		if length = v.Len(); !(length > radii+2*tolerance) {
			break
		}
		if length < least {
			least = length
		} else {
			stalls++
		}
	}
	if t == 0 {
		return startsInContact(a, b, limit, out)
	}
	if radii > 1e-6 && length > radii/2 {
		normal = geom.V(v.X/length, v.Y/length, v.Z/length)
	}
	return out.set(p.from.Add(p.witness().AddScaled(normal, b.radius)), normal, min(t, limit), limit)
}

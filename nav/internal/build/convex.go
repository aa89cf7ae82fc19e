package build

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// solidShape collects the one span that a convex shape has in each column, from its upper and its lower faces.
type solidShape struct {
	cells   cellRect
	columns []solidColumn
	centre  geom.Vec3
	surface
	points []geom.Vec3
}

type solidColumn struct {
	top
	low float64
}

func (s *solidShape) at(x, z int) *solidColumn {
	return &s.columns[(z-s.cells.z0)*(s.cells.x1-s.cells.x0)+x-s.cells.x0]
}

// addConvex adds the spans of a sphere, a capsule, a cylinder, a box or a hull.
func (b *Builder) addConvex(p *collision.PlacedShape) {
	of, frame, scale := surface{area: b.areas.ofMaterial(p.Material)}, &p.Frame, p.Frame.Scale.Abs()
	if radius := p.Shape.Radius(); radius > 0 && scale.X == scale.Y && scale.Y == scale.Z {
		end := geom.Vec3{}
		if p.Shape.Kind() == shape.KindCapsule {
			end.Y = p.Shape.Half().Y
		}
		b.addSheet(&[3]geom.Vec3{frame.Point(end.Neg()), frame.Point(end), frame.Point(end)}, float64(radius*scale.X), of, &b.busy)
		return
	}
	s := &b.solid
	s.cells, s.surface, s.columns, s.points = b.cellsIn(p.Shape.BoundsIn(frame).Grow(b.reach)), of, s.columns[:0], s.points[:0]
	for range (s.cells.x1 - s.cells.x0) * (s.cells.z1 - s.cells.z0) {
		s.columns = append(s.columns, solidColumn{top{high: -math.MaxFloat64}, math.MaxFloat64})
	}
	inner, _ := p.Shape.InnerSphere()
	s.centre = frame.Point(inner)
	switch p.Shape.Kind() {
	case shape.KindBox:
		b.addBox(p.Shape.Half(), frame)
	case shape.KindHull, shape.KindMesh:
		b.addHull(p.Shape, frame)
	case shape.KindCylinder, shape.KindSphere, shape.KindCapsule:
		b.addRound(p.Shape, frame)
	}
	for z := s.cells.z0; z < s.cells.z1; z++ {
		for x := s.cells.x0; x < s.cells.x1; x++ {
			if c := s.at(x, z); c.high > -math.MaxFloat64 {
				b.add(column(x, z), min(c.low, c.high-b.axis), &c.top)
			}
		}
	}
}

func (b *Builder) addBox(half geom.Vec3, frame *shape.Frame) {
	var corners [8]geom.Vec3
	for i := range corners {
		corners[i] = frame.Point(half.Mul(geom.V(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1))))
	}
	for _, face := range [...][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		b.addFace(corners[face[0]], corners[face[1]], corners[face[2]])
		b.addFace(corners[face[0]], corners[face[2]], corners[face[3]])
	}
}

func (b *Builder) addHull(hull *shape.Shape, frame *shape.Frame) {
	vertices, triangles := hull.Triangles()
	s := &b.solid
	for _, v := range vertices {
		s.points = append(s.points, frame.Point(v.Wide()))
	}
	for _, t := range triangles {
		b.addFace(s.points[t[0]], s.points[t[1]], s.points[t[2]])
	}
}

// addRound adds a cylinder, or a sphere or a capsule that is stretched, as flat faces that are within a centimetre of it.
func (b *Builder) addRound(round *shape.Shape, frame *shape.Frame) {
	const tolerance, most = 0.01, 128
	radius, half := round.Radius(), 0.0
	if round.Kind() != shape.KindSphere {
		half = round.Half().Y
	}
	scale := frame.Scale.Abs()
	// A chord of a circle that has n of them is within radius·(π/n)²/2 of it.
	size := float64(max(radius, round.Half().X) * max(scale.X, scale.Y, scale.Z))
	quarter := int(max(2, min(most/4, math.Ceil(math.Pi*math.Sqrt(size/(2*tolerance))/4))))
	turn := func(step int) (sin, cos float64) {
		angle := math.Pi / 2 * float64(step) / float64(quarter)
		return geom.Sin(angle), geom.Cos(angle)
	}
	// The profile, from the bottom to the top, has each ring's radius in X and its height in Y.
	profile := b.solid.points
	if r := round.Half().X; round.Kind() == shape.KindCylinder {
		profile = append(profile, geom.V(0, -half, 0), geom.V(r, -half, 0), geom.V(r, half, 0), geom.V(0, half, 0))
	} else {
		for ring := range 2*quarter + 2 {
			upper := ring / (quarter + 1)
			sin, cos := turn(ring - upper)
			profile = append(profile, geom.V(float64(radius*sin), float64(float64(2*upper-1)*half)-float64(radius*cos), 0))
		}
	}
	for step := range 4 * quarter {
		sin0, cos0 := turn(step)
		sin1, cos1 := turn(step + 1)
		on := func(p geom.Vec3, sin, cos float64) geom.Vec3 {
			return frame.Point(geom.V(float64(p.X*cos), p.Y, float64(p.X*sin)))
		}
		for i, upper := range profile[1:] {
			lower := profile[i]
			b.addFace(on(lower, sin0, cos0), on(lower, sin1, cos1), on(upper, sin1, cos1))
			b.addFace(on(lower, sin0, cos0), on(upper, sin1, cos1), on(upper, sin0, cos0))
		}
	}
	b.solid.points = profile
}

// addFace adds a triangle of the solid's surface to its tops if that faces up, and to its bottoms if it faces down. An upright
// one adds nothing to those that it joins.
func (b *Builder) addFace(p, q, r geom.Vec3) {
	s, normal := &b.solid, q.Sub(p).Cross(r.Sub(p))
	if normal.Dot(p.Sub(s.centre)) < 0 {
		normal = normal.Neg()
	}
	if normal.Y*normal.Y <= 1e-12*normal.LenSq() || normal.LenSq() < 1e-20 {
		return
	}
	t := facet{surface: s.surface}
	t.set(&[3]geom.Vec3{p, q, r}, 0, b.reach)
	if normal.Y > 0 {
		t.raise(&t.dome, b.reach)
	} else {
		t.lower(&t.dome, b.reach)
	}
	var at rest
	var over top
	cells := b.cellsIn(t.bounds)
	cells.z0, cells.z1 = max(cells.z0, s.cells.z0), min(cells.z1, s.cells.z1)
	b.eachRow(&t.dome, &t.bounds, cells, func(x0, x1, z int) {
		for x := max(x0, s.cells.x0); x < min(x1, s.cells.x1); x++ {
			if c := s.at(x, z); normal.Y < 0 {
				if t.drop(b.centre(x), b.centre(z), b.beneath(-c.low), &at) {
					c.low = b.beneath(-at.centre)
				}
			} else if t.drop(b.centre(x), b.centre(z), c.high+b.reach-tie, &at) {
				b.topOf(&t, &at, &over)
				c.raise(&over)
			}
		}
	})
}

package narrow

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// model is a shape as brute force sees it: the hull of some points, grown by a sphere and by an ellipsoid, which may be flat.
type model struct {
	points    []geom.Vec3
	radius    float64
	ellipsoid *geom.Mat3
	convex    Convex
}

func (m model) String() string {
	return fmt.Sprintf("%d %v r=%v %v", m.convex.kind, m.points, m.radius, m.ellipsoid)
}

func (m model) moved(by geom.Vec3) model {
	points := make([]geom.Vec3, len(m.points))
	for i, p := range m.points {
		points[i] = p.Add(by)
	}
	m.points = points
	m.convex.Translate(by)
	return m
}

func (m *model) reach(n geom.Vec3) float64 {
	most := math.Inf(-1)
	for _, p := range m.points {
		if d := p.Dot(n); d > most {
			most = d
		}
	}
	if m.ellipsoid != nil {
		most += m.ellipsoid.ApplyTransposed(n).Len()
	}
	return most + m.radius
}

// separationAlong is the separation between the shapes' shadows on a unit axis. Its greatest value is the signed
// distance.
func separationAlong(a, b *model, n geom.Vec3) float64 { return -a.reach(n.Neg()) - b.reach(n) }

func chords(points []geom.Vec3) (all []geom.Vec3) {
	for i, p := range points {
		for _, q := range points[:i] {
			all = append(all, p.Sub(q))
		}
	}
	return all
}

// bruteSeparation tries every axis that two features could give. Around an ellipsoid it also climbs from the best, and
// may fall short.
func bruteSeparation(a, b *model) float64 {
	best, axis := math.Inf(-1), geom.Vec3{}
	try := func(n geom.Vec3) {
		if n.LenSq() > 1e-60 {
			n = n.Unit()
			for _, n := range [...]geom.Vec3{n, n.Neg()} {
				if s := separationAlong(a, b, n); s > best {
					best, axis = s, n
				}
			}
		}
	}
	edges := append(append(chords(a.points), chords(b.points)...), geom.V(1, 0, 0), geom.V(0, 1, 0))
	for i, e := range edges {
		for _, f := range edges[:i] {
			try(e.Cross(f))
		}
	}
	for _, pair := range [...][2]*model{{a, b}, {b, a}} {
		for _, p := range pair[0].points {
			for i, q := range pair[1].points {
				try(p.Sub(q))
				for _, r := range pair[1].points[:i] {
					try(r.Sub(q).Cross(p.Sub(q).Cross(r.Sub(q))))
				}
			}
		}
	}
	if a.ellipsoid != nil || b.ellipsoid != nil {
		chance := rng.New(1)
		for step := 2.0; step > 1e-7; step *= 0.97 {
			try(axis.AddScaled(chance.Direction(), step))
		}
	}
	return best
}

func capsuleModel(a, b geom.Vec3, radius float64) model {
	m := model{points: []geom.Vec3{a, b}, radius: radius}
	m.convex.SetCapsule(a, b, radius)
	return m
}

func triangleModel(p, q, r geom.Vec3) model {
	m := model{points: []geom.Vec3{p, q, r}}
	m.convex.SetTriangle(p, q, r)
	return m
}

func placedModel(s *shape.Shape, pos geom.Vec3, rot geom.Quat, scale geom.Vec3) model {
	var m model
	f := shape.Frame{Rot: rot.Matrix(), Scale: scale, Pos: pos}
	m.convex.Set(s, &f)
	switch s.Kind() {
	case shape.KindBox:
		for i := range 8 {
			m.points = append(m.points, f.Point(s.Half().Mul(geom.V(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1)))))
		}
	case shape.KindHull:
		vertices, _ := s.Triangles()
		for _, v := range vertices {
			m.points = append(m.points, f.Point(v.Wide()))
		}
	case shape.KindCylinder:
		k, end := scale.Mul(s.Half()), geom.V(0, s.Half().Y, 0)
		m.points = []geom.Vec3{f.Point(end), f.Point(end.Neg())}
		m.ellipsoid = &geom.Mat3{X: f.Rot.X.Scale(k.X), Z: f.Rot.Z.Scale(k.Z)}
	case shape.KindMesh:
		panic("a mesh is not convex")
	case shape.KindSphere, shape.KindCapsule:
		k := scale.Scale(s.Radius())
		m.points = []geom.Vec3{f.Point(s.Half()), f.Point(s.Half().Neg())}
		m.ellipsoid = &geom.Mat3{X: f.Rot.X.Scale(k.X), Y: f.Rot.Y.Scale(k.Y), Z: f.Rot.Z.Scale(k.Z)}
	}
	return m
}

// dealer makes random shapes. On a lattice they are often parallel, coincident or exactly touching, and a turn
// of the whole lattice leaves them so but for rounding.
type dealer struct {
	rng.Rand
	lattice bool
	turn    geom.Quat
}

func newDealer(seeds ...uint64) *dealer {
	d := &dealer{Rand: rng.New(seeds...), turn: geom.Identity()}
	if d.lattice = d.Intn(2) == 0; d.lattice && d.Intn(2) == 0 {
		d.turn = d.Rotation()
	}
	return d
}

func (d *dealer) number(low, high float64) float64 {
	if d.lattice {
		return math.Ceil(2*d.Range(low, high)) / 2
	}
	return d.Range(low, high)
}

func (d *dealer) vector(low, high float64) geom.Vec3 {
	return geom.V(d.number(low, high), d.number(low, high), d.number(low, high))
}

func (d *dealer) point() geom.Vec3 { return d.turn.Rotate(d.vector(-1.5, 1)) }

func (d *dealer) heading() geom.Vec3 {
	for {
		if p := d.point(); p.Len() > 0.1 {
			return p.Unit()
		}
	}
}

func (d *dealer) placed(s *shape.Shape) model {
	rot, scale := d.turn, d.vector(0.3, 1.5)
	if !d.lattice {
		rot = d.Rotation()
	}
	if d.Intn(2) == 0 {
		scale.Y = -scale.Y
	}
	return placedModel(s, d.point(), rot, scale)
}

var sorts = []string{"sphere", "capsule", "segment", "triangle", "sliver", "vast", "box", "slab", "hull", "ellipsoid", "cylinder"}

func (d *dealer) deal(sort string) model {
	p := d.point()
	switch sort {
	case "sphere":
		return capsuleModel(p, p, max(0, d.number(-0.1, 1)))
	case "capsule":
		return capsuleModel(p, d.point(), d.number(0.05, 1))
	case "segment":
		return capsuleModel(p, d.point(), 0)
	case "triangle":
		return triangleModel(p, d.point(), d.point())
	case "sliver":
		e := d.point().Scale(math.Pow(10, d.number(0, 1.5)))
		return triangleModel(p.Sub(e), p.Add(e), p.AddScaled(e, d.number(-2, 1)).AddScaled(d.point(), math.Pow(10, d.number(-13, -2))))
	case "vast":
		u, v := d.heading().Scale(100), d.heading().Scale(100)
		return triangleModel(p.Add(u), p.Sub(u), p.Add(v)).moved(v.Scale(d.number(-0.5, 0.5) / 2 * float64(d.Intn(2))))
	case "box":
		return d.placed(shape.Box(d.vector(0.1, 1)))
	case "slab":
		return d.placed(shape.Box(geom.V(100, d.number(0.01, 0.3), 3)))
	case "cylinder":
		return d.placed(shape.Cylinder(d.number(0.1, 1), d.number(0.01, 1)))
	case "hull":
		for {
			points := make([]geom.Vec3f, 4+d.Intn(4))
			for i := range points {
				points[i] = d.vector(-1.5, 1).Narrow()
			}
			if s := shape.Hull(points); s.Err() == nil {
				return d.placed(s)
			}
		}
	}
	return d.placed(shape.Capsule(d.number(0.2, 1), d.number(0, 1)*float64(d.Intn(2))))
}

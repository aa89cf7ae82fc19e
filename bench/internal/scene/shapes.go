package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Kind tells shapes apart, with the numbers of drivers/scene.h.
type Kind uint32

// The kinds of shape.
const (
	Sphere Kind = iota
	Capsule
	Box
	Hull
	Mesh
	Compound
)

// Shape is one shared shape. Boxes and hulls have triangles too, for a peer that knows no solids.
type Shape struct {
	Kind Kind
	// Size is half a box. X is a radius, and Y half a capsule's segment.
	Size      geom.Vec3f
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
	// Parts are a compound's convex shapes, which come before it in the scene.
	Parts []Placement
}

// Build returns s as terrane's shape. A compound has none.
func (s *Shape) Build() *shape.Shape {
	size := s.Size.Wide()
	switch s.Kind {
	case Sphere:
		return shape.Sphere(size.X)
	case Capsule:
		return shape.Capsule(size.X, size.Y)
	case Box:
		return shape.Box(size)
	case Hull:
		return shape.Hull(s.Vertices)
	case Mesh:
		return shape.Mesh(s.Vertices, s.Triangles)
	case Compound:
	}
	return nil
}

func sphere(radius float32) Shape { return Shape{Kind: Sphere, Size: geom.Vec3f{X: radius}} }

func capsule(radius, half float32) Shape {
	return Shape{Kind: Capsule, Size: geom.Vec3f{X: radius, Y: half}}
}

func box(x, y, z float64) Shape {
	s := Shape{Kind: Box, Size: geom.V(x, y, z).Narrow()}
	s.addBox(geom.Vec3{}, geom.V(x, y, z))
	return s
}

// boulder is the hull of points on an ellipsoid.
func boulder(d dice, points int, half geom.Vec3) Shape {
	cloud := make([]geom.Vec3f, points)
	for i := range cloud {
		cloud[i] = d.direction().Mul(half).Narrow()
	}
	vertices, triangles := shape.Hull(cloud).Triangles()
	return Shape{Kind: Hull, Vertices: vertices, Triangles: triangles}
}

// addSheet adds cols × rows quads of a surface whose two parameters run from 0 to 1.
func (s *Shape) addSheet(cols, rows int, at func(u, v float64) geom.Vec3) {
	for row := range rows + 1 {
		for col := range cols + 1 {
			i, above := uint32(len(s.Vertices)), uint32(len(s.Vertices)+cols+1)
			s.Vertices = append(s.Vertices, at(float64(col)/float64(cols), float64(row)/float64(rows)).Narrow())
			if row < rows && col < cols {
				s.Triangles = append(s.Triangles, [3]uint32{i, above, above + 1}, [3]uint32{i, above + 1, i + 1})
			}
		}
	}
}

func (s *Shape) addBox(centre, half geom.Vec3) {
	axes := [3]geom.Vec3{{X: half.X}, {Y: half.Y}, {Z: half.Z}}
	for i := range axes {
		for _, side := range [2]float64{-1, 1} {
			s.addSheet(1, 1, func(u, v float64) geom.Vec3 {
				return centre.AddScaled(axes[i], side).AddScaled(axes[(i+1)%3], 2*v-1).AddScaled(axes[(i+2)%3], side*(2*u-1))
			})
		}
	}
}

// addLathe adds a lumpy upright surface, whose radius at each share of its height is given by profile.
func (s *Shape) addLathe(base geom.Vec3, cols, rows int, height float64, profile func(v float64) float64) {
	s.addSheet(cols, rows, func(u, v float64) geom.Vec3 {
		angle := 2 * math.Pi * math.Mod(u, 1)
		radius := profile(v) * (1 + 0.12*math.Sin(3*angle+7*v) + 0.06*math.Sin(5*angle-11*v))
		return base.Add(geom.V(radius*math.Cos(angle), height*v, radius*math.Sin(angle)))
	})
}

// scenery returns the ring's 16 shapes: six convex ones, and ten meshes of 250 to 2,000 triangles that are rocks
// and trees by turns.
func scenery() []Shape {
	d := seeded(1)
	shapes := []Shape{
		sphere(1), capsule(0.35, 3), box(0.6, 0.6, 0.6), box(4, 2.5, 3),
		boulder(d, 16, geom.V(1.5, 1, 1.2)), boulder(d, 32, geom.V(2.5, 2, 2)),
	}
	for i := range 10 {
		radius, rows := d.between(1.5, 4), 5+35*i/9
		height, profile := 1.5*radius, func(v float64) float64 { return radius * (0.02 + math.Sqrt(1-v*v)) }
		if i%2 == 1 {
			height, profile = 3*radius, func(v float64) float64 { return 0.3 + radius*max(0, min(6*(v-0.3), 1.6*(1-v))) }
		}
		mesh := Shape{Kind: Mesh}
		mesh.addLathe(geom.V(0, -0.8, 0), 25, rows, height, profile)
		shapes = append(shapes, mesh)
	}
	return shapes
}

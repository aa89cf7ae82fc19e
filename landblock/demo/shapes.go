package demo

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

// shapes is all that a world places.
type shapes struct {
	cube, ball, trunk, barrel, conifer, paving *shape.Shape
	rocks                                      [4]*shape.Shape
	home, crypt                                *kit
	houses                                     [2]house
}

func newShapes() *shapes {
	s := &shapes{
		cube: shape.Box(geom.V(1, 1, 1)), ball: shape.Sphere(1), trunk: shape.Capsule(0.35, 3),
		barrel:  shape.Hull(lathe([][2]float64{{0.35, 0}, {0.45, 0.5}, {0.35, 1}}).vertices),
		conifer: lathe([][2]float64{{0.45, -1}, {0.3, 3.5}, {2.5, 3.5}, {1, 7}, {1.8, 7}, {0, 12}}).shape(),
		paving:  newPaving(),
		home:    newKit(measures{half: 2.5, storey: 3, height: 2.75, doorHalf: 0.75, doorHeight: 2.5}, Wood),
		crypt:   newKit(measures{half: cryptTile / 2, storey: cryptStorey, height: cryptHeight, doorHalf: 1.5, doorHeight: 3}, Stone),
	}
	for i := range s.rocks {
		chance, points := rng.New(uint64(i)), make([]geom.Vec3f, 12+4*i)
		for j := range points {
			points[j] = chance.Direction().Narrow()
		}
		s.rocks[i] = shape.Hull(points)
	}
	s.houses = [2]house{newCottage(s.home), newTownhouse(s.home)}
	return s
}

// lathe turns a profile of radii and heights about the vertical.
func lathe(profile [][2]float64) *sheet {
	const d = 0.7071
	ring := [...][2]float64{{1, 0}, {d, d}, {0, 1}, {-d, d}, {-1, 0}, {-d, -d}, {0, -1}, {d, -d}, {1, 0}}
	at := func(i, j int) geom.Vec3 {
		return geom.V(float64(ring[j][0]*profile[i][0]), profile[i][1], float64(ring[j][1]*profile[i][0]))
	}
	var s sheet
	for i := range len(profile) - 1 {
		for j := range len(ring) - 1 {
			s.quad(at(i, j), at(i+1, j), at(i+1, j+1), at(i, j+1))
		}
	}
	return &s
}

// sheet is a mesh that is being built.
type sheet struct {
	vertices  []geom.Vec3f
	triangles [][3]uint32
}

func (s *sheet) vertex(p geom.Vec3) uint32 {
	i := slices.Index(s.vertices, p.Narrow())
	if i < 0 {
		i, s.vertices = len(s.vertices), append(s.vertices, p.Narrow())
	}
	return uint32(i)
}

func (s *sheet) triangle(a, b, c geom.Vec3) {
	if a != b && b != c && c != a {
		s.triangles = append(s.triangles, [3]uint32{s.vertex(a), s.vertex(b), s.vertex(c)})
	}
}

func (s *sheet) quad(a, b, c, d geom.Vec3) {
	s.triangle(a, b, c)
	s.triangle(a, c, d)
}

func (s *sheet) shape() *shape.Shape { return shape.Mesh(s.vertices, s.triangles) }

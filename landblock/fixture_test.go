package landblock

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

var (
	here  = ID{3, -2}
	grids = []Grid{{}, {Size: 100, Up: ZUp}}
	cube  = shape.Box(geom.V(1, 1, 1))
	stock = []*shape.Shape{
		cube, shape.Sphere(1), shape.Capsule(0.5, 1), shape.Hull([]geom.Vec3f{{}, {X: 1}, {Y: 2}, {Z: 3}}),
		shape.Mesh([]geom.Vec3f{{}, {X: 1}, {Y: 2}}, [][3]uint32{{0, 1, 2}}),
	}
	nan = math.NaN()
)

func randomStatic(r *rng.Rand) Static {
	s := Static{Shape: stock[r.Intn(len(stock))], Position: r.Direction().Scale(80)}
	if r.Intn(2) == 0 {
		s.Rotation, s.Scale = r.Rotation(), r.Direction().Scale(3)
		s.Rotation.W *= float64(1 + r.Intn(2))
		s.Surface = Surface{Tag: r.Uint64(), Material: uint16(r.Intn(3)), Layers: Layers(r.Intn(4)), Friction: float32(r.Intn(3) - 1)}
	}
	return s
}

// randomContent has some of everything. Building 1 has cells 10 to 15 in a row, with a door into the first.
func randomContent(seed uint64) Content {
	r := rng.New(seed)
	n := 2 + r.Intn(10)
	c := Content{
		Terrain:   &Terrain{Surface: Surface{Material: uint16(r.Intn(2))}},
		Buildings: []Static{{Key: 1, Shape: stock[4]}, randomStatic(&r)},
		Visitors:  []Visitor{{ID{4, -2}, geom.Box{Max: geom.V(1, 2, 3)}}, {ID{3, 0}, geom.Box{Max: geom.V(4, 5, 6)}}},
	}
	for range (n + 1) * (n + 1) {
		c.Terrain.Heights = append(c.Terrain.Heights, float32(r.Range(-5, 5)))
	}
	for i := 0; seed%2 == 0 && i < n*n; i++ {
		c.Terrain.Quads = append(c.Terrain.Quads, Quad{Hole: r.Intn(9) == 0, Flip: r.Intn(2) == 0, Material: uint16(r.Intn(3))})
	}
	if seed%3 == 0 {
		c.Terrain.Heights[1] = float32(nan)
	}
	for i := range 30 {
		s := randomStatic(&r)
		s.Key = Key(i % 2 * (100 + i))
		c.Statics = append(c.Statics, s)
	}
	c.Statics = append(c.Statics, c.Statics[0], c.Statics[0])
	for i := range 6 {
		key, at := Key(10+i), geom.V(float64(2*i), 0, 0)
		c.Cells = append(c.Cells, Cell{Key: key, Building: 1, Volume: cube, Walls: []*shape.Shape{nil, stock[4]}[i%2], Position: at})
		c.Portals = append(c.Portals, Portal{key, (key - 1) * Key(min(i, 1)), geom.BoxAround(at.Sub(geom.V(1, 0, 0)), geom.V(0, 0.5, 0.25))})
	}
	return c
}

func mustPrepare(t *testing.T, grid Grid, c Content) *Record {
	t.Helper()
	r, err := Prepare(grid, here, c)
	require.NoError(t, err)
	return r
}

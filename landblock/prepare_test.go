package landblock

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
)

func TestBadContentIsRefusedWithItsPlaceAndCause(t *testing.T) {
	for cause, spoil := range map[string]func(c *Content){
		"static 2: invalid shape: none":       func(c *Content) { c.Statics[2].Shape = nil },
		"static 2: invalid shape: a sphere's": func(c *Content) { c.Statics[2].Shape = shape.Sphere(0) },
		"static 3: its position":              func(c *Content) { c.Statics[3].Position.Y = nan },
		"static 4: its position":              func(c *Content) { c.Statics[4].Position.X = 1e9 },
		"static 3: its rotation":              func(c *Content) { c.Statics[3].Rotation.W = math.Inf(1) },
		"static 3: its scale":                 func(c *Content) { c.Statics[3].Scale = geom.V(1, 0, 1) },
		"static 4: its scale":                 func(c *Content) { c.Statics[4].Scale = geom.V(1, nan, 1) },
		"static 3: its friction":              func(c *Content) { c.Statics[3].Friction = -0.5 },
		"static 3: its key":                   func(c *Content) { c.Statics[3].Key = TerrainKey },
		"building 1: its position":            func(c *Content) { c.Buildings[1].Position.Z = nan },
		"key 101 is used twice":               func(c *Content) { c.Statics[3].Key = 101 },
		"key 10 is used twice":                func(c *Content) { c.Statics[3].Key = 10 },
		"key 11 is used twice":                func(c *Content) { c.Cells = append(c.Cells, c.Cells[1]) },
		"split it":                            func(c *Content) { c.Statics[0].Position = geom.V(1e6, 0, 1e6) },
		"cell 2: it needs a key":              func(c *Content) { c.Cells[2].Key = 0 },
		"cell 2: no building has the key 101": func(c *Content) { c.Cells[2].Building = 101 },
		"cell 2: its volume":                  func(c *Content) { c.Cells[2].Volume = stock[1] },
		"cell 2: invalid shape":               func(c *Content) { c.Cells[2].Volume = nil },
		"cell 2: its walls":                   func(c *Content) { c.Cells[2].Walls = shape.Mesh(nil, nil) },
		"portal 1: both its ends":             func(c *Content) { c.Portals[1].B = 11 },
		"portal 1: no cell has the key 1":     func(c *Content) { c.Portals[1].B = 1 },
		"portal 0: no cell":                   func(c *Content) { c.Cells = nil },
		"portal 1: its bounds":                func(c *Content) { c.Portals[1].Bounds.Min.X = nan },
		"terrain: 0 heights":                  func(c *Content) { c.Terrain.Heights = nil },
		"terrain: 5 heights":                  func(c *Content) { c.Terrain.Heights = make([]float32, 5) },
		"quads, not 1":                        func(c *Content) { c.Terrain.Quads = make([]Quad, 1) },
		"column 2, row 0 is +Inf":             func(c *Content) { c.Terrain.Heights[2] = float32(math.Inf(1)) },
		"terrain: its friction":               func(c *Content) { c.Terrain.Friction = float32(nan) },
		"visitor 0 needs":                     func(c *Content) { c.Visitors[0].Home = here },
		"visitor 1 needs":                     func(c *Content) { c.Visitors[1].Bounds = geom.EmptyBox() },
		"the home of visitor 1":               func(c *Content) { c.Visitors[1].Home.I = math.MinInt32 },
	} {
		c := randomContent(1)
		spoil(&c)
		r, err := Prepare(Grid{}, here, c)
		assert.Nil(t, r)
		assert.ErrorIs(t, err, ErrInvalid, cause)
		assert.ErrorContains(t, err, here.String())
		assert.ErrorContains(t, err, cause)
	}
	for _, grid := range []Grid{{Size: 0.5}, {Size: nan}, {Size: -192}, {Size: 1e6}, {Up: 2}} {
		_, err := Prepare(grid, here, Content{})
		assert.ErrorIs(t, err, ErrInvalid)
	}
	_, err := PrepareFar(Grid{}, ID{J: math.MaxInt32}, Content{})
	assert.ErrorContains(t, err, "indices")
}

func shuffle[T any](r *rng.Rand, list []T) {
	for i := range list {
		j := r.Intn(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

func TestKeysAndHashesDoNotDependOnTheOrderOfLists(t *testing.T) {
	for seed := range uint64(20) {
		r, grid, c := rng.New(seed), grids[seed%2], randomContent(seed)
		want := mustPrepare(t, grid, c)
		shuffle(&r, c.Statics)
		shuffle(&r, c.Buildings)
		shuffle(&r, c.Cells)
		shuffle(&r, c.Portals)
		shuffle(&r, c.Visitors)
		c.Portals[0].A, c.Portals[0].B = c.Portals[0].B, c.Portals[0].A
		got := mustPrepare(t, grid, c)
		require.Equal(t, want.Ledger(), got.Ledger())
		require.Equal(t, want.parts, got.parts)
		require.Equal(t, want.rooms, got.rooms)
		require.Equal(t, want.visits, got.visits)
		require.Equal(t, want.Hash(), got.Hash())
	}
}

func TestIdenticalStaticsKeepKeysOfTheirOwn(t *testing.T) {
	var c Content
	before := mustPrepare(t, Grid{}, c)
	for count := 1; count < 20; count++ {
		c.Statics = append(c.Statics, Static{Shape: cube})
		after := mustPrepare(t, Grid{}, c)
		require.Equal(t, count, after.Leaves())
		require.Subset(t, after.Ledger(), before.Ledger())
		added, _, err := before.With(Static{Shape: cube})
		require.NoError(t, err)
		require.Equal(t, after.Hash(), added.Hash())
		before = after
	}
}

func TestAChangeAltersOnlyItsOwnLeaves(t *testing.T) {
	for name, c := range map[string]struct {
		leaves int
		change func(c *Content)
	}{
		"position":    {1, func(c *Content) { c.Statics[1].Position.X++ }},
		"rotation":    {1, func(c *Content) { c.Statics[1].Rotation = geom.Quat{X: 1} }},
		"scale":       {1, func(c *Content) { c.Statics[1].Scale = geom.V(-1, 1, 1) }},
		"shape":       {1, func(c *Content) { c.Statics[1].Shape = shape.Sphere(7) }},
		"tag":         {1, func(c *Content) { c.Statics[1].Tag++ }},
		"material":    {1, func(c *Content) { c.Statics[1].Material++ }},
		"layers":      {1, func(c *Content) { c.Statics[1].Layers = 64 }},
		"friction":    {1, func(c *Content) { c.Statics[1].Friction = 0.3 }},
		"no key":      {1, func(c *Content) { c.Statics[2].Position.X++ }},
		"height":      {1, func(c *Content) { c.Terrain.Heights[0]++ }},
		"flip":        {1, func(c *Content) { c.Terrain.Quads[0].Flip = !c.Terrain.Quads[0].Flip }},
		"hole":        {1, func(c *Content) { c.Terrain.Quads[0].Hole = !c.Terrain.Quads[0].Hole }},
		"terrain tag": {1, func(c *Content) { c.Terrain.Tag++ }},
		"walls":       {1, func(c *Content) { c.Cells[2].Walls = cube }},
		"building":    {1, func(c *Content) { c.Cells[2].Building = 0 }},
		"portal":      {2, func(c *Content) { c.Portals[2].Bounds.Max.Y++ }},
		"visitor":     {0, func(c *Content) { c.Visitors[0].Bounds.Max.Y++ }},
	} {
		content := randomContent(2)
		before := mustPrepare(t, Grid{}, content)
		c.change(&content)
		after, changed := mustPrepare(t, Grid{}, content), 0
		for _, leaf := range after.Ledger() {
			if !slices.Contains(before.Ledger(), leaf) {
				changed++
			}
		}
		assert.Equal(t, c.leaves, changed, name)
		assert.NotEqual(t, before.Hash(), after.Hash(), name)
	}
}

func TestDefaultsSpeltOutChangeNothing(t *testing.T) {
	minusZero, surface := math.Copysign(0, -1), Surface{Layers: DefaultLayer, Friction: 0.5}
	short := Content{Terrain: &Terrain{Heights: make([]float32, 4)}, Statics: []Static{{Shape: cube}}}
	long := Content{
		Terrain: &Terrain{Heights: []float32{0, float32(minusZero), 0, 0}, Quads: []Quad{{}}, Surface: surface},
		Statics: []Static{{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(minusZero, 0, 0), Rotation: geom.Quat{W: 2}, Scale: geom.V(1, 1, 1), Surface: surface}},
	}
	assert.Equal(t, mustPrepare(t, Grid{}, short).Hash(), mustPrepare(t, Grid{Size: DefaultSize}, long).Hash())
}

func TestContentRoundTripsOnBothUpAxes(t *testing.T) {
	for seed := range uint64(30) {
		for _, grid := range grids {
			c := randomContent(seed)
			r := mustPrepare(t, grid, c)
			copied := r.Content()
			again := mustPrepare(t, grid, copied)
			require.Equal(t, r.Hash(), again.Hash())
			require.Equal(t, r.parts, again.parts)
			require.Equal(t, here, r.ID())
			require.Equal(t, c.Terrain.Heights[2:], copied.Terrain.Heights[2:])
			require.ElementsMatch(t, c.Visitors, copied.Visitors)
			require.Equal(t, 1+len(c.Statics)+len(c.Buildings)+len(c.Cells), r.Leaves())
			for _, s := range c.Statics {
				at := s.Position.Add(grid.Origin(here))
				require.True(t, r.Bounds().Contains(geom.Box{Min: at, Max: at}))
			}
			// Neither what was given nor what was copied out is shared with the record.
			clear(c.Terrain.Heights)
			clear(copied.Terrain.Heights)
			require.Equal(t, r.Hash(), mustPrepare(t, grid, r.Content()).Hash())
		}
	}
}

func TestTerrainLiesAndIsNumberedAsDocumentedOnBothUpAxes(t *testing.T) {
	for _, grid := range grids {
		const n = 3
		terrain := &Terrain{Heights: make([]float32, (n+1)*(n+1)), Quads: make([]Quad, n*n)}
		for i := range terrain.Heights {
			terrain.Heights[i] = float32(i%(n+1) + 10*(i/(n+1)))
		}
		terrain.Heights[n] = float32(nan)
		terrain.Quads[1].Flip, terrain.Quads[3].Hole = true, true
		b := mustPrepare(t, grid, Content{Terrain: terrain})
		for triangle := range 2 * n * n {
			col, row := float64(triangle/2%n)+0.5, float64(triangle/2/n)+0.25+0.5*float64(triangle%2)
			p := b.space.In(grid.Point(col*grid.Side()/n, row*grid.Side()/n, 0))
			hit, ok := b.terrain.Height(p.X, p.Z)
			require.Equal(t, triangle/2 != 2 && triangle/2 != 3, ok)
			if ok {
				require.InDelta(t, col+10*row, hit.Distance, 1e-9)
				require.EqualValues(t, triangle, b.terrain.TriangleNumber(hit.Col, hit.Row, hit.Half, b.space.ZUp))
			}
		}
	}
}

func TestACellsDepthIsItsShortestWayOut(t *testing.T) {
	for _, grid := range grids {
		c := randomContent(1)
		depths := func() (all []float64) {
			b := mustPrepare(t, grid, c)
			for i, cell := range b.rooms {
				require.Equal(t, i, b.RoomAt(b.space.In(c.Cells[i].Position)))
				all = append(all, cell.Depth)
			}
			require.Equal(t, 0, b.RoomAt(b.space.In(geom.V(1, 0, 0))), "the lower key wins on a shared face")
			require.Equal(t, -1, b.RoomAt(b.space.In(geom.V(1, 1.01, 0))))
			return all
		}
		assert.InDeltaSlice(t, []float64{1, 3, 5, 7, 9, 11}, depths(), 1e-9)
		c.Portals = append(c.Portals, Portal{Outside, 14, geom.BoxAround(geom.V(8, 0, 1), geom.V(0.5, 0.5, 0))})
		assert.InDeltaSlice(t, []float64{1, 3, 5, 3, 1, 3}, depths(), 1e-9)
		c.Portals = slices.Delete(c.Portals, 5, 6)
		assert.Equal(t, float64(math.MaxFloat32), depths()[5])
	}
}

func TestALandblockHoldsItsLowBordersAndNotItsHighOnes(t *testing.T) {
	for _, grid := range append(grids, Grid{Size: 1}, Grid{Size: 76.8}, Grid{Size: 1000.1, Up: ZUp}) {
		for i := int32(-300); i <= 300; i++ {
			id := ID{i, 7 - 2*i}
			a, b, height := grid.Split(grid.Origin(id))
			require.Equal(t, [3]float64{float64(id.I) * grid.Side(), float64(id.J) * grid.Side(), 0}, [3]float64{a, b, height})
			require.Equal(t, id, grid.At(grid.Point(a, b, 99)), grid)
			require.Equal(t, ID{id.I - 1, id.J}, grid.At(grid.Point(a-1e-9, b, 99)), grid)
		}
	}
}

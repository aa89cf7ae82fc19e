package debugdraw

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var (
	home   = landblock.ID{I: 9000, J: -7000}
	scales = []geom.Vec3{{}, geom.V(2, 2, 2), geom.V(-1, 1, 1), geom.V(1, 2, -3)}
)

type stage struct {
	*terrane.World
	Geometry
	solver *rigid.Solver
	grid   landblock.Grid
	region geom.Box
}

// onEachAxis runs a test on a landblock far from the middle of the world, with Y up and with Z up.
func onEachAxis(t *testing.T, content func(landblock.Grid) landblock.Content, test func(*testing.T, *stage)) {
	for name, up := range map[string]landblock.Axis{"y up": landblock.YUp, "z up": landblock.ZUp} {
		t.Run(name, func(t *testing.T) {
			s := &stage{grid: landblock.Grid{Size: 32, Up: up}}
			s.World = fixture.Must(terrane.New(nil, terrane.Config{Grid: s.grid}))
			defer s.Close()
			s.solver = fixture.Must(rigid.Attach(s.Physics(), rigid.Config{}))
			fixture.Must(s.Streamer().Put(fixture.Must(landblock.Prepare(s.grid, home, content(s.grid)))))
			s.region = geom.Box{Min: s.at(0, 0, -20), Max: s.at(31.99, 31.99, 20)}
			test(t, s)
		})
	}
}

func (s *stage) at(a, b, height float64) geom.Vec3 {
	return s.grid.Origin(home).Add(s.grid.Point(a, b, height))
}

func (s *stage) draw(t *testing.T, kinds Kind) {
	s.Reset(s.region.Centre())
	require.NoError(t, s.AddStatic(s.Querier, s.region, kinds))
	require.NoError(t, s.AddMoving(s.World, s.region, kinds))
}

func (s *stage) point(vertex uint32) geom.Vec3 { return s.Origin.Add(s.Vertices[vertex].Wide()) }

func (s *stage) bounds(item Item) geom.Box {
	box := geom.EmptyBox()
	for v := item.Vertices.First; v < item.Vertices.End; v++ {
		box = box.Include(s.point(uint32(v)))
	}
	return box
}

// cast tries a ray on every triangle, and says whether it met the nearest from the front.
func (s *stage) cast(from, dir geom.Vec3) (nearest float64, hit Item, front bool) {
	nearest = math.Inf(1)
	for _, item := range s.Items {
		for _, tri := range s.Triangles[item.Triangles.First:item.Triangles.End] {
			a, b, c := s.point(tri[0]).Sub(from), s.point(tri[1]).Sub(from), s.point(tri[2]).Sub(from)
			u, v, w, normal := a.Cross(b).Dot(dir), b.Cross(c).Dot(dir), c.Cross(a).Dot(dir), b.Sub(a).Cross(c.Sub(a))
			if d := a.Dot(normal) / dir.Dot(normal); (min(u, v, w) >= 0 || max(u, v, w) <= 0) && d >= 0 && d < nearest {
				nearest, hit, front = d, item, normal.Dot(dir) < 0
			}
		}
	}
	return nearest, hit, front
}

func flat(landblock.Grid) landblock.Content { return landblock.Content{Terrain: fixture.Flat(0)} }

func TestTerrainIsWhatRaysHitWithItsHolesAndDiagonals(t *testing.T) {
	onEachAxis(t, func(grid landblock.Grid) landblock.Content {
		r := rng.New(1)
		terrain := fixture.Terrain(grid, home, 8, func(_, _ float64) float64 { return r.Range(-3, 3) })
		terrain.Heights[12] = float32(math.NaN())
		for range 64 {
			terrain.Quads = append(terrain.Quads, landblock.Quad{Hole: r.Intn(6) == 0, Flip: r.Intn(2) == 0})
		}
		return landblock.Content{Terrain: terrain}
	}, func(t *testing.T, s *stage) {
		s.region = geom.Box{Min: s.at(5, 0, -9), Max: s.at(31, 22, 9)}
		s.draw(t, All)
		assert.Less(t, len(s.Vertices), 81, "only the quads in the region")
		assert.False(t, slices.ContainsFunc(s.Vertices, func(v geom.Vec3f) bool { return !v.Wide().Finite() }))
		r, down, holes := rng.New(2), s.grid.Point(0, 0, -1), 0
		for range 2000 {
			from := r.In(s.region).AddScaled(down, -15)
			want := s.Raycast(from, down, 50, collision.Filter{})
			got, item, front := s.cast(from, down)
			if want.Status != collision.Hit {
				holes++
				require.True(t, math.IsInf(got, 1))
				continue
			}
			require.InDelta(t, want.Distance, got, 1e-4)
			require.True(t, front && item.Kind == Terrain && item.Landblock == home)
		}
		assert.Greater(t, holes, 100)

		s.region = s.region.Shift(s.grid.Point(0, 0, 13))
		s.draw(t, All)
		assert.Empty(t, s.Vertices, "the region is above the ground")
	})
}

func TestEveryShapeIsWhatRaysHitAsAStaticAndAsABody(t *testing.T) {
	r := rng.New(3)
	shapes := fixture.Shapes(&r)
	spot := func(row, column int) (a, b, height float64) {
		return float64(4 + 6*row), float64(3 + 5*column), float64(12 * ((row + column) % 2))
	}
	onEachAxis(t, func(grid landblock.Grid) (c landblock.Content) {
		r := rng.New(4)
		for row, scale := range scales {
			for column, form := range shapes {
				if form.Radius() > 0 && row == 3 {
					scale = geom.V(-1.5, 1.5, 1.5)
				}
				c.Statics = append(c.Statics, landblock.Static{
					Shape: form, Position: grid.Point(spot(row, column)), Rotation: r.Rotation(), Scale: scale.Scale(0.5),
					Surface: landblock.Surface{Tag: uint64(column)},
				})
			}
		}
		return c
	}, func(t *testing.T, s *stage) {
		r := rng.New(5)
		for column, form := range shapes[:len(shapes)-1] {
			part := physics.Part{Shape: form, Position: r.Direction().Scale(0.3), Rotation: r.Rotation()}
			fixture.Must(s.Physics().AddKinematic(physics.KinematicDef{
				Parts: []physics.Part{part}, Position: s.at(spot(len(scales), column)), Rotation: r.Rotation(), Surface: landblock.Surface{Tag: uint64(column)},
			}))
		}
		s.draw(t, Solid)
		require.Len(t, s.Items, (len(scales)+1)*len(shapes)-1)
		for _, target := range s.Items {
			form, bounds, hits := shapes[target.Tag], s.bounds(target), 0
			radius := form.Radius()
			if form.Kind() == shape.KindCylinder {
				radius = form.Half().X
			}
			for range 40 {
				dir := r.Direction()
				from := bounds.Centre().AddScaled(dir, -1.1*bounds.Half().Len())
				got, item, front := s.cast(from, dir)
				want := s.Raycast(from, dir, 2.2*bounds.Half().Len(), collision.Filter{})
				if want.Status != collision.Hit {
					require.NotEqual(t, target, item)
					continue
				}
				hits++
				require.Equal(t, []any{want.Thing.Key, want.Thing.Owner}, []any{item.Key, item.Owner})
				require.True(t, front || form.Kind() == shape.KindMesh, "shape %d faces in", target.Tag)
				require.Greater(t, got, want.Distance-1e-4)
				require.Less(t, (got-want.Distance)*-want.Normal.Dot(dir), 1e-4+0.04*radius)
			}
			assert.Positive(t, hits)
		}
	})
}

func TestWhatReachesInIsDrawnOnceAndARecordAloneIsTheSame(t *testing.T) {
	onEachAxis(t, func(grid landblock.Grid) landblock.Content {
		return landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{
			fixture.Box(grid.Point(1, 1, 1), grid.Point(100, 2, 2)), fixture.Box(grid.Point(5, 5, 1), grid.Point(6, 6, 2)),
		}}
	}, func(t *testing.T, s *stage) {
		s.region = s.region.Grow(200)
		s.draw(t, All)
		alone := Geometry{Origin: s.Origin}
		alone.AddRecord(s.Record(home), All)
		alone.AddRecord(nil, All)
		assert.Len(t, s.Items, 3)
		assert.Equal(t, []any{s.Items, s.Vertices, s.Triangles}, []any{alone.Items, alone.Vertices, alone.Triangles})

		s.Reset(s.at(0, 0, 0))
		require.NoError(t, s.AddStatic(fixture.Must(s.Root().View()), geom.Box{Min: s.at(40, 0, 0), Max: s.at(99, 9, 9)}, All))
		require.Len(t, s.Items, 1)
		assert.Equal(t, geom.Box{Min: s.at(1, 1, 1), Max: s.at(100, 2, 2)}, s.bounds(s.Items[0]))
	})
}

func TestEachKindIsDrawnWhenItIsChosenAndThenWithoutAllocating(t *testing.T) {
	ball := shape.Sphere(0.5)
	onEachAxis(t, func(grid landblock.Grid) landblock.Content {
		c := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{{Shape: ball}}, Buildings: []landblock.Static{{Shape: ball, Key: 99}}}
		c.Cells, c.Portals = fixture.Rooms(grid, 2, 4, grid.Point(20, 20, 5))
		c.Cells[1].Walls = ball
		return c
	}, func(t *testing.T, s *stage) {
		fixture.Must(s.Root().AddOwner(collision.OwnerDef{Shape: ball, Position: s.at(22, 22, 7)}))
		fixture.Must(s.Physics().AddKinematic(physics.KinematicDef{Shape: ball, Position: s.at(6, 6, 3)}))
		fixture.Must(s.Physics().AddKinematic(physics.KinematicDef{Shape: ball, Position: s.at(6, 6, 6), Sensor: true}))
		fixture.Must(s.AddCharacter(physics.CharacterDef{Position: s.at(9, 9, 0)}))
		fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: ball, Position: s.at(14, 6, 0.5)}))
		require.NoError(t, s.Physics().Step())
		for kind, count := range map[Kind]int{
			Terrain: 1, Static: 1, Building: 1, Walls: 1, Cell: 2, Portal: 2, Owner: 1, Kinematic: 1, Body: 1, Character: 1, Sensor: 1, Shadow: 5, Contact: 1,
		} {
			s.draw(t, kind)
			require.Len(t, s.Items, count, kind)
			assert.Equal(t, kind, s.Items[0].Kind)
			assert.Equal(t, []bool{kind&Solid != 0, kind&Solid == 0}, []bool{len(s.Triangles) > 0, len(s.Lines) > 0}, kind)
		}
		assert.Zero(t, testing.AllocsPerRun(3, func() {
			s.Reset(s.Origin)
			_, _ = s.AddStatic(s.Querier, s.region, All), s.AddMoving(s.World, s.region, All)
		}))

		s.region = geom.Box{Min: s.at(22, 22, 7), Max: s.at(22, 22, 7)}
		s.draw(t, Shadow)
		assert.Equal(t, geom.Box{Min: s.at(20, 20, 5), Max: s.at(24, 24, 9)}, s.bounds(s.Items[0]), "its room")
		s.region = s.region.Shift(s.grid.Point(-8, -16, -6.5))
		s.draw(t, Shadow)
		assert.Equal(t, geom.BoxAround(s.at(14, 6, 0), s.grid.Point(2, 2, 0)), onTheGround(s.bounds(s.Items[0]), s.grid), "its square")
	})
}

func onTheGround(b geom.Box, grid landblock.Grid) geom.Box {
	return geom.Box{Min: b.Min.Mul(grid.Point(1, 1, 0)), Max: b.Max.Mul(grid.Point(1, 1, 0))}
}

func TestContactsAreWhereAStackRestsEvenAsleep(t *testing.T) {
	onEachAxis(t, flat, func(t *testing.T, s *stage) {
		fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: s.at(10, 17, 1)}))
		fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: s.at(10, 17, 2.5)}))
		for range 120 {
			require.NoError(t, s.Physics().Step())
		}
		s.draw(t, Contact)
		assert.Equal(t, physics.Asleep, s.Items[0].State)
		require.Len(t, s.Lines, 5)
		for _, want := range []geom.Vec3{s.at(9, 16, 0), s.at(9, 18, 0), s.at(11, 16, 0), s.at(11, 18, 0), s.at(10, 17, 2)} {
			assert.True(t, slices.ContainsFunc(s.Lines, func(l [2]uint32) bool {
				return s.point(l[0]).Sub(want).Len() < 0.02 && s.point(l[1]).Sub(want).Sub(s.grid.Point(0, 0, 0.25)).Len() < 0.02
			}), want)
		}
	})
}

func TestABadRegionIsRefused(t *testing.T) {
	onEachAxis(t, flat, func(t *testing.T, s *stage) {
		for _, region := range []geom.Box{geom.EmptyBox(), s.region.Grow(1e7), s.region.Grow(math.NaN()), s.region.Grow(math.Inf(1))} {
			assert.ErrorIs(t, s.AddStatic(s.Querier, region, All), collision.ErrArgument)
			assert.ErrorIs(t, s.AddMoving(s.World, region, All), collision.ErrArgument)
		}
	})
}

func TestAnOBJIsInTheWorldsCoordinatesAndAxes(t *testing.T) {
	onEachAxis(t, flat, func(t *testing.T, s *stage) {
		s.draw(t, All)
		var text strings.Builder
		require.NoError(t, s.WriteOBJ(&text))
		corner := map[landblock.Axis]string{landblock.YUp: "288000 0 -224000", landblock.ZUp: "288000 -224000 0"}[s.grid.Up]
		assert.True(t, strings.HasPrefix(text.String(), "o terrain_9000_-7000\nv "+corner+"\n"), text.String())
		assert.Equal(t, len(s.Triangles), strings.Count(text.String(), "\nf "))
	})
}

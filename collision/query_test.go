package collision_test

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/rng"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

var (
	down, east = geom.V(0, -1, 0), geom.V(1, 0, 0)
	everything collision.Filter
	ball       = shape.Sphere(1)
	forever    = math.Inf(1)
)

func newRoot(layout landblock.Layout) *collision.Root {
	return fixture.Must(collision.NewRoot(layout, nil))
}

func put(root *collision.Root, i, j int32, c landblock.Content) {
	fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(root.Grid(), landblock.ID{I: i, J: j}, c))))
}

func is(t *testing.T, status collision.Status, distance float64, a collision.Answer) {
	t.Helper()
	require.Equal(t, status, a.Status)
	require.InDelta(t, distance, a.Distance, 1e-3)
}

func TestTerrainIsSolidOnEveryEdgeBorderAndRim(t *testing.T) {
	for _, grid := range []landblock.Grid{{Size: 48}, {Size: 33.3, Up: landblock.ZUp}} {
		const base = -30001 // far from the origin, where borders are not round numbers
		side, corner, root := grid.Side(), grid.Origin(landblock.ID{I: base, J: base}), newRoot(landblock.Layout{Grid: grid})
		for k := range int32(16) {
			put(root, base-1+k%4, base-1+k/4, landblock.Content{})
		}
		for k := range int32(4) {
			id := landblock.ID{I: base + k%2, J: base + k/2}
			put(root, id.I, id.J, landblock.Content{Terrain: fixture.Terrain(grid, id, 12, fixture.Hills)})
		}
		r := rng.New(1)
		for k := range 49 * 49 {
			over := corner.Add(grid.Point(float64(k%49)*side/24, float64(k/49)*side/24, 0))
			ground := root.GroundHeight(over)
			require.Equal(t, collision.Hit, ground.Status)
			if k%49 == 0 || k%49 == 48 || k < 49 || k >= 48*49 {
				is(t, collision.Hit, 20, root.Raycast(ground.Point.Add(grid.Point(0, 0, 20)), grid.Point(0, 0, -1), 40, everything))
				continue
			}
			for _, dir := range []geom.Vec3{grid.Point(0, 0, -1), grid.Point(1, 0, -2), grid.Point(0, 1, 2), grid.Point(-1, -1, -3), grid.Point(r.Float(), r.Float(), -3)} {
				is(t, collision.Hit, 3, root.Raycast(ground.Point.AddScaled(dir.Unit(), -3), dir, 6, everything))
			}
		}
	}
}

func TestNothingSlipsBetweenTerrainsOfDifferentResolution(t *testing.T) {
	root := newRoot(landblock.Layout{})
	for i, n := range []int{4, 48} {
		put(root, int32(i), 0, landblock.Content{Terrain: fixture.Terrain(root.Grid(), landblock.ID{I: int32(i)}, n, fixture.Hills)})
	}
	r, pea := rng.New(2), shape.Sphere(0.005)
	for range 5000 {
		from, to := geom.V(191.5, 0, r.Range(1, 191)), geom.V(192.5, 0, r.Range(1, 191))
		if to.Z = from.Z; r.Intn(2) == 0 {
			from, to = to, from
		}
		from.Y, to.Y = root.GroundHeight(from).Point.Y+r.Range(0.01, 1), root.GroundHeight(to).Point.Y-r.Range(0.01, 1)
		require.Equal(t, collision.Hit, root.Raycast(from, to.Sub(from), to.Sub(from).Len(), everything).Status)
		require.Equal(t, collision.Hit, root.Sweep(collision.Probe{Shape: pea, Position: from}, to.Sub(from), to.Sub(from).Len(), everything).Status)

		// Nothing is added over both terrains.
		from.Y = max(root.GroundHeight(geom.V(191.99, 0, from.Z)).Point.Y, root.GroundHeight(geom.V(192.01, 0, from.Z)).Point.Y) + 0.03
		require.Equal(t, collision.Clear, root.Overlap(collision.Probe{Shape: pea, Position: geom.V(192, from.Y, from.Z)}, everything).Status)
	}
}

func TestNoRaySlipsBetweenStaticsThatMeet(t *testing.T) {
	root := newRoot(landblock.Layout{})
	tile := shape.Mesh([]geom.Vec3f{{}, {X: 0.7}, {X: 0.7, Z: 0.7}, {Z: 0.7}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	var c landblock.Content
	for k := range 200 {
		x := 30.1 + 0.7*float64(k)
		c.Statics = append(c.Statics, fixture.Box(geom.V(x, 0, 10), geom.V(x+0.7, 1, 11)), landblock.Static{Shape: tile, Position: geom.V(x, 1, 20)})
	}
	put(root, 0, 0, c)
	for k := range 201 {
		for _, z := range []float64{10.5, 20.35} {
			is(t, collision.Hit, 4, root.Raycast(geom.V(30.1+0.7*float64(k), 5, z), down, 9, everything))
		}
	}
}

type manifests func(landblock.ID) landblock.Manifest

func (m manifests) Manifest(id landblock.ID) landblock.Manifest { return m(id) }

func TestManifestsMakeEmptySpaceClearAndNothingElse(t *testing.T) {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, manifests(func(id landblock.ID) landblock.Manifest {
		if id.J == 5 {
			panic("a fault in the source")
		}
		return landblock.Manifest{Empty: id.I < 3, Low: 10, High: 50}
	})))
	is(t, collision.Unknown, 3*192-10, root.Raycast(geom.V(10, 20, 10), east, 5000, everything))
	is(t, collision.Clear, 5000, root.Raycast(geom.V(10, 60, 10), east, 5000, everything))
	is(t, collision.Unknown, 3*192-11, root.Sweep(collision.Probe{Shape: ball, Position: geom.V(10, 20, 10)}, east, forever, everything))
	assert.InDelta(t, 50, root.Raycast(geom.V(600, 100, 10), down, forever, everything).Distance, 0.01)
	is(t, collision.Unknown, 0, root.Raycast(geom.V(10, 900, 5*192+10), down, 1, everything))
	assert.Equal(t, collision.Clear, root.GroundHeight(geom.V(10, 0, 10)).Status)
	assert.Equal(t, collision.Unknown, root.GroundHeight(geom.V(600, 900, 10)).Status)

	// An endless search through an endless sky ends, and does not claim to be clear.
	assert.Equal(t, collision.Unknown, root.Raycast(geom.V(10, 60, 10), east, forever, everything).Status)
	assert.Equal(t, collision.Unknown, root.Sweep(collision.Probe{Shape: ball, Position: geom.V(10, 60, 10)}, east, forever, everything).Status)
	assert.Equal(t, collision.Clear, root.Raycast(geom.V(10, 60, 10), down, forever, everything).Status)
}

func TestEndlessQueriesLeaveABoundedWorldClear(t *testing.T) {
	root := newRoot(landblock.Layout{Bounds: geom.Box{Min: geom.V(1, -1, 1), Max: geom.V(191, 1, 191)}})
	assert.Equal(t, collision.Unknown, root.Raycast(geom.V(-9e6, 0, 9), east, forever, everything).Status)
	put(root, 0, 0, landblock.Content{Terrain: fixture.Flat(0)})
	assert.Equal(t, collision.Clear, root.Raycast(geom.V(9, 5, 9), geom.V(1, 0, 0.3), forever, everything).Status)
	assert.Equal(t, collision.Clear, root.Sweep(collision.Probe{Shape: ball, Position: geom.V(9, 5, 9)}, east, forever, everything).Status)
	assert.Equal(t, collision.Clear, root.Closest(collision.Probe{Position: geom.V(9, 5, 9)}, forever, collision.Filter{Layers: 2}).Status)
	is(t, collision.Hit, 700, root.Closest(collision.Probe{Position: geom.V(9, 700, 9)}, forever, everything))

	// What the game adds beyond the bounds is still found.
	fixture.Must(root.AddOwner(collision.OwnerDef{Shape: ball, Position: geom.V(5009, 5, 9)}))
	is(t, collision.Hit, 4999, root.Raycast(geom.V(9, 5, 9), east, forever, everything))
}

func TestWhatMayReachInIsUnknownUntilItsHomeIsWhole(t *testing.T) {
	root := newRoot(landblock.Layout{Overhang: 5})
	bridge := fixture.Box(geom.V(-300, 9, 90), geom.V(20, 10, 100))
	put(root, 0, 0, landblock.Content{Terrain: fixture.Flat(0), Visitors: []landblock.Visitor{
		{Home: landblock.ID{I: 2}, Bounds: geom.Box{Min: geom.V(84, 9, 90), Max: geom.V(192, 10, 100)}},
	}})
	is(t, collision.Unknown, 10, root.Raycast(geom.V(100, 20, 95), down, 50, everything))
	is(t, collision.Hit, 20, root.Raycast(geom.V(100, 20, 95), down, 50, collision.Filter{Only: collision.Terrain}))
	is(t, collision.Hit, 20, root.Raycast(geom.V(100, 20, 80), down, 50, everything))
	is(t, collision.Unknown, 87, root.Raycast(geom.V(100, 20, 80), east, 90, everything))
	assert.False(t, root.Ready(geom.BoxAround(geom.V(100, 9, 95), unit)))

	put(root, 2, 0, landblock.Content{Statics: []landblock.Static{bridge}})
	is(t, collision.Hit, 10, root.Raycast(geom.V(100, 20, 95), down, 50, everything))
	assert.True(t, root.Ready(geom.BoxAround(geom.V(100, 9, 95), unit)))
	put(root, 1, 0, landblock.Content{})
	is(t, collision.Clear, 90, root.Raycast(geom.V(100, 20, 80), east, 90, everything))
	all := root.SweepAll(collision.Probe{Shape: ball, Position: geom.V(20, 9.5, 95)}, east, 250, everything, make([]collision.Answer, 8))
	assert.Len(t, all.Hits, 1, "a bridge over three landblocks is one thing")
}

func TestFiltersAndHitsCarryTheGamesOwnData(t *testing.T) {
	root := newRoot(landblock.Layout{})
	c := landblock.Content{Terrain: fixture.Flat(0)}
	c.Terrain.Quads = make([]landblock.Quad, 64)
	c.Terrain.Quads[8+2].Material = 7
	for k := range 3 {
		s := fixture.Box(geom.V(50, float64(2*k+1), 30), geom.V(52, float64(2*k+2), 32))
		s.Key, s.Tag, s.Layers = landblock.Key(k+1), math.MaxUint64-uint64(k), 2<<k
		c.Statics = append(c.Statics, s)
	}
	put(root, 0, 0, c)
	cast := func(f collision.Filter) collision.Answer { return root.Raycast(geom.V(51, 10, 31), down, 20, f) }
	top := cast(everything)
	assert.Equal(t, collision.Thing{Kind: collision.Static, Key: 3}, top.Thing)
	assert.Equal(t, landblock.Surface{Tag: math.MaxUint64 - 2, Layers: 8, Friction: 0.5}, top.Surface)
	is(t, collision.Hit, 6, cast(collision.Filter{Ignore: []collision.Thing{top.Thing}}))
	is(t, collision.Hit, 8, cast(collision.Filter{Layers: 2}))
	ground := cast(collision.Filter{Accept: func(_ collision.Thing, s landblock.Surface) bool { return s.Tag == 0 }})
	assert.Equal(t, []int{7, 2*(8+2) + 1}, []int{int(ground.Material), int(ground.Triangle)})

	two := root.RaycastAll(geom.V(51, 10, 31), down, 20, everything, make([]collision.Answer, 2))
	assert.True(t, two.Truncated)
	assert.Equal(t, []landblock.Key{3, 2}, []landblock.Key{two.Hits[0].Thing.Key, two.Hits[1].Thing.Key})
}

func TestBadQueriesAreRefused(t *testing.T) {
	root := newRoot(landblock.Layout{})
	nan, p := math.NaN(), collision.Probe{Shape: ball}
	mesh := shape.Mesh([]geom.Vec3f{{}, {X: 1}, {Z: 1}}, [][3]uint32{{0, 1, 2}})
	for i, a := range []collision.Answer{
		root.Raycast(geom.V(nan, 0, 0), down, 1, everything),
		root.Raycast(geom.V(1e300, 0, 0), down, 1, everything),
		root.Raycast(geom.Vec3{}, geom.Vec3{}, 1, everything),
		root.Raycast(geom.Vec3{}, geom.V(forever, 0, 0), 1, everything),
		root.Raycast(geom.Vec3{}, down, -1, everything),
		root.Raycast(geom.Vec3{}, down, nan, everything),
		root.Sweep(p, geom.V(0, nan, 0), 1, everything),
		root.Sweep(collision.Probe{Shape: shape.Sphere(-1)}, down, 1, everything),
		root.Overlap(collision.Probe{Shape: mesh}, everything),
		root.Overlap(collision.Probe{Shape: shape.Sphere(1e6)}, everything),
		root.Overlap(collision.Probe{Shape: ball, Rotation: geom.Quat{W: nan}}, everything),
		root.Closest(p, -1, everything),
		root.GroundHeight(geom.V(0, nan, 0)),
	} {
		assert.Equal(t, collision.Refused, a.Status, i)
		assert.Error(t, a.Err, i)
	}
	put(root, 0, 0, landblock.Content{Terrain: fixture.Flat(0)})
	for _, size := range []float64{1e-300, 1e300} {
		is(t, collision.Hit, 5, root.Raycast(geom.V(9, 5, 9), down.Scale(size), 9, everything))
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	root, r := newRoot(landblock.Layout{Overhang: 2}), rng.New(3)
	shapes, c := fixture.Shapes(&r), fixture.Village(100)
	for i := range c.Statics {
		c.Statics[i].Shape = shapes[i%6]
	}
	c.Cells, c.Portals = fixture.Rooms(root.Grid(), 9, 6, geom.V(20, 0, 20))
	put(root, 0, 0, c)
	put(root, 1, 0, c)
	owner := fixture.Must(root.AddOwner(collision.OwnerDef{Shape: ball, Position: geom.V(25, 1, 22)}))
	view, buffer, hits := fixture.Must(root.View()), make([]collision.Answer, 8), 0
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for i := range 400 {
			w := []*collision.Querier{&root.Querier, view}[i%2]
			f := collision.Filter{Ignore: []collision.Thing{{Kind: collision.Owner, Owner: owner}}}
			f.Accept = func(collision.Thing, landblock.Surface) bool { hits++; return true }
			p := collision.Probe{Shape: shapes[i%5], Position: geom.V(r.Range(0, 380), r.Range(0, 2), 21.5)}
			w.Raycast(p.Position, east, 400, f)
			w.RaycastAll(p.Position, r.Direction(), 400, f, buffer)
			w.Sweep(p, east, 400, f)
			w.SweepAll(p, r.Direction(), 40, f, buffer)
			w.OverlapAll(p, f, buffer)
			w.Closest(p, forever, f)
			w.GroundHeight(p.Position)
			w.CellAt(p.Position)
		}
	}))
	assert.Greater(t, hits, 1000)
}

func TestAViewKeepsItsAnswersWhileCommitsGoOn(t *testing.T) {
	root := newRoot(landblock.Layout{})
	level := func(height int) landblock.Content {
		h := float64(height)
		return landblock.Content{Terrain: fixture.Flat(h), Statics: []landblock.Static{fixture.Box(geom.V(180, h, 0), geom.V(220, h+1, 9))}}
	}
	put(root, 1, 0, landblock.Content{})
	var readers sync.WaitGroup
	for height := range 20 {
		put(root, 0, 0, level(height))
		view := fixture.Must(root.View())
		readers.Go(func() {
			for range 200 {
				assert.InDelta(t, 50-height, view.Raycast(geom.V(9, 50, 9), down, 99, everything).Distance, 1e-6)
				assert.InDelta(t, 48-height, view.Sweep(collision.Probe{Shape: ball, Position: geom.V(210, 50, 5)}, down, 99, everything).Distance, 1e-6)
			}
		})
		var p staging.Publication
		require.NoError(t, p.Retire(root, landblock.ID{}))
		fixture.Must(p.Finish())
		assert.Equal(t, collision.Unknown, fixture.Must(root.View()).Raycast(geom.V(9, 50, 9), down, 99, everything).Status)
	}
	readers.Wait()
}

func TestRenewingAViewCostsWhatChanged(t *testing.T) {
	var copied []int
	for _, resident := range []int32{32, 256} {
		root := newRoot(landblock.Layout{})
		for i := range resident {
			put(root, i%16, i/16, fixture.Village(4))
		}
		assert.Same(t, fixture.Must(root.View()), fixture.Must(root.View()))
		put(root, 3, 1, fixture.Village(9))
		n := collision.CopiedForView(root)
		copied = append(copied, n)
	}
	assert.Equal(t, []int{9, 9}, copied)
}

func TestStaleOwnersAndOverlappingCallsAreNamed(t *testing.T) {
	root := newRoot(landblock.Layout{})
	old := fixture.Must(root.AddOwner(collision.OwnerDef{Shape: ball}))
	require.NoError(t, root.RemoveOwner(old))
	owner := fixture.Must(root.AddOwner(collision.OwnerDef{Shape: ball}))
	assert.ErrorIs(t, root.MoveOwner(old, unit, geom.Quat{}), collision.ErrStale)
	assert.ErrorIs(t, root.MoveOwner(owner, geom.V(math.NaN(), 0, 0), geom.Quat{}), collision.ErrArgument)

	require.NoError(t, root.Guard().Enter(guard.Seal))
	moved, asked := root.MoveOwner(owner, unit, geom.Quat{}), root.Raycast(unit, down, 1, everything).Err
	assert.ErrorIs(t, moved, collision.ErrBusy)
	assert.ErrorContains(t, moved, "a change began during a seal")
	assert.ErrorContains(t, asked, "a query began during a seal")
}

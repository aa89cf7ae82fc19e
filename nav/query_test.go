package nav_test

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
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func TestAPathOverOpenHillsIsStraightWhereverTilesMeet(t *testing.T) {
	for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
		grid := landblock.Grid{Size: 64, Up: up}
		l := open(t, nil, synchronous(grid), nav.MapDef{})
		for _, id := range []landblock.ID{{I: -1, J: -1}, {I: -1}, {J: -1}, {}} {
			l.put(id.I, id.J, landblock.Content{Terrain: fixture.Terrain(grid, id, 16, fixture.Hills)})
		}
		r := rng.New(1)
		on := func(a, b float64) geom.Vec3 { return grid.Point(a, b, fixture.Hills(a, b)) }
		for range 50 {
			path := l.path(on(r.Range(-60, 60), r.Range(-60, 60)), on(r.Range(-60, 60), r.Range(-60, 60)))
			require.Equal(t, nav.Found, path.Status)
			require.Len(t, path.Points, 2)
			assert.InDelta(t, 0, l.GroundHeight(path.Points[1]).Distance, 1e-4)
		}
		assert.InDelta(t, 128*math.Sqrt2*0.5, l.walked(on(-32, -32), on(32, 32)), 0.1, "through the corners of tiles")
	}
}

func TestOnlyWhatTheAgentFitsIsAWay(t *testing.T) {
	log := landblock.Static{Shape: shape.Capsule(0.15, 3), Position: geom.V(29.5, 0.15, 32), Rotation: geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)}
	kerb := func(height float64) landblock.Static {
		var points []geom.Vec3f
		for _, z := range []float64{30, 34} {
			for _, p := range [][2]float64{{28, 0}, {31, 0}, {28 + height/2, height}, {31 - height/2, height}} {
				points = append(points, geom.V(p[0], p[1], z).Narrow())
			}
		}
		return landblock.Static{Shape: shape.Hull(points)}
	}
	for name, c := range map[string]struct {
		gate landblock.Static
		want nav.Status
	}{
		"slit":                 {box(29, 0, 30, 30, 3, 33.2), nav.None},
		"low lintel":           {box(29, 1.8, 30, 30, 3, 34), nav.None},
		"lintel":               {box(29, 1.86, 30, 30, 3, 34), nav.Found},
		"high sill":            {box(28, 0, 30, 31, 0.41, 34), nav.None},
		"sill of a whole step": {box(28, 0, 30, 31, 0.4, 34), nav.Found},
		"log":                  {log, nav.Found},
		"bevelled kerb":        {kerb(0.35), nav.Found},
		"steep bank":           {kerb(0.6), nav.None},
	} {
		t.Run(name, func(t *testing.T) {
			l := yard(t, nav.MapDef{}, append(pen(), c.gate)...)
			if require.Equal(t, c.want, l.path(inPen, outOfPen).Status); c.want == nav.Found {
				assert.Less(t, l.walked(inPen, outOfPen), 21.5)
			}
			assert.Equal(t, c.want, l.path(outOfPen, inPen).Status)
		})
	}
}

func TestADoorOfOneMetreIsFoundWhereverItIsAndHoweverItIsTurned(t *testing.T) {
	fixture.SkipUnderRace(t)
	r := rng.New(2)
	for range 12 {
		centre, turn := geom.V(r.Range(30, 34), 0, r.Range(30, 34)), yaw(r.Range(0, 7)*float64(r.Intn(2)))
		var walls []landblock.Static
		for _, w := range []landblock.Static{box(-5, 0, -5, 0, 3, -4.8), box(-5, 0, 4.8, 0, 3, 5), box(-5, 0, -5, -4.8, 3, 5), box(-0.2, 0, -5, 0, 3, -0.5), box(-0.2, 0, 0.5, 0, 3, 5)} {
			w.Position, w.Rotation = centre.Add(turn.Rotate(w.Position)), turn
			walls = append(walls, w)
		}
		assert.Less(t, yard(t, nav.MapDef{}, walls...).walked(centre.Add(turn.Rotate(geom.V(-3, 0, 2))), centre.Add(turn.Rotate(geom.V(3, 0, 2)))), 8.2)
	}
}

func TestACrackIsCrossedOnlyIfTheCapsuleBridgesIt(t *testing.T) {
	for _, at := range []float64{30, 30.04, 30.08} {
		for width, want := range map[float64]nav.Status{0.5: nav.Found, 0.7: nav.None} {
			l := yard(t, nav.MapDef{}, box(20, 0, 28, at, 3, 36), box(at+width, 0, 28, 40, 3, 36))
			if assert.Equal(t, want, l.path(geom.V(25, 3, 32), geom.V(35, 3, 32)).Status); want == nav.Found {
				l.walked(geom.V(25, 3, 32), geom.V(35, 3, 32))
			}
		}
	}
}

func TestEachFloorOfATowerIsItsOwn(t *testing.T) {
	statics := []landblock.Static{box(20, 2.8, 20, 30, 3, 30), box(20, 5.8, 20, 30, 6, 30)}
	for i := range 15 {
		statics = append(statics, box(30+0.3*float64(i), 0, 21, 30.3+0.3*float64(i), 3-0.2*float64(i), 23))
	}
	l := yard(t, nav.MapDef{}, statics...)
	ground := geom.V(25, 0, 22)
	assert.InDelta(t, 21, l.walked(ground, geom.V(25, 3, 22)), 2.5)
	assert.Equal(t, nav.None, l.path(ground, geom.V(25, 6, 22)).Status)
	assert.Equal(t, nav.None, l.query.Line(l.people.Mesh(), geom.V(22, 0, 28), geom.V(25, 3, 28)).Status, "the line ends on another floor")
	assert.InDelta(t, 6, l.query.Nearest(l.people.Mesh(), geom.V(25, 5, 25), 3).Point.Y, 1e-6)
}

func TestAbsentGroundLeavesTheAnswerOpenOnlyIfItCouldMatter(t *testing.T) {
	closed := append(pen(), box(29, 0, 30, 30, 3, 34))
	l := yard(t, nav.MapDef{}, append(closed, box(50, 0, 0, 51, 3, 64))...)
	beyondWall, absent := geom.V(58, 0, 32), geom.V(20, 0, 100)
	for name, c := range map[string]struct {
		from, to geom.Vec3
		want     nav.Status
	}{
		"to absent ground":                 {outOfPen, absent, nav.Unknown},
		"from absent ground":               {absent, outOfPen, nav.Unknown},
		"past a wall from rim to rim":      {outOfPen, beyondWall, nav.Unknown},
		"into a closed pen":                {outOfPen, inPen, nav.None},
		"out of it":                        {inPen, outOfPen, nav.None},
		"out of it, to absent ground":      {inPen, absent, nav.None},
		"to a point high above the ground": {outOfPen, geom.V(40, 30, 40), nav.None},
	} {
		assert.Equal(t, c.want, l.path(c.from, c.to).Status, name)
		assert.Equal(t, c.want, l.query.Reachable(l.people.Mesh(), c.from, c.to).Status, name)
	}
	best := l.path(outOfPen, absent)
	require.NoError(t, l.walk(best.Points, 3))
	assert.InDelta(t, 63.5, best.Points[len(best.Points)-1].Z, 0.2, "the best way so far ends where the ground does")
	assert.Equal(t, nav.Unknown, l.query.Line(l.people.Mesh(), geom.V(40, 0, 50), geom.V(40, 0, 70)).Status)
	assert.Equal(t, nav.Unknown, l.query.Nearest(l.people.Mesh(), geom.V(40, 0, 66), 5).Status)

	l.put(0, 1, landblock.Content{Terrain: fixture.Flat(0)})
	assert.Greater(t, l.walked(outOfPen, beyondWall), 64.0)
	fixture.Must(l.Streamer().Retire(landblock.ID{J: 1}))
	assert.Equal(t, nav.Unknown, l.pathNow(outOfPen, beyondWall).Status, "at once")
}

// A crowd's search is scratch space that no snapshot has, so a tick that is run again relies on this.
func TestAnAnswerDoesNotDependOnTheSearchBefore(t *testing.T) {
	l := yard(t, nav.MapDef{}, append(pen(), box(29, 0, 30, 30, 3, 34))...)
	l.settle()
	mesh := l.people.Mesh()
	aloft, atTheRim, absent := geom.V(40, 30, 40), geom.V(40, 0, 63.8), geom.V(20, 0, 100)
	places := []geom.Vec3{inPen, outOfPen, aloft, atTheRim, absent}
	for _, from := range places {
		for _, to := range places {
			var want, got nav.Path
			new(nav.Query).Path(mesh, from, to, &want)
			for _, before := range places {
				var used nav.Query
				used.Path(mesh, outOfPen, before, new(nav.Path))
				require.Equal(t, want.Status, used.Path(mesh, from, to, &got), "from %v to %v, after a search for %v", from, to, before)
				require.Equal(t, want, got)
			}
		}
	}
}

func TestTerrainsThatDoNotMeetAreACliff(t *testing.T) {
	for rise, want := range map[float64]nav.Status{0.3: nav.Found, 1: nav.Unknown} {
		l := yard(t, nav.MapDef{})
		l.put(1, 0, landblock.Content{Terrain: fixture.Flat(rise)})
		if assert.Equal(t, want, l.path(geom.V(60, 0, 32), geom.V(70, rise, 32)).Status); want == nav.Found {
			l.walked(geom.V(60, 0, 32), geom.V(70, rise, 32))
		}
		require.NoError(t, l.walk(l.path(geom.V(60, 0, 32), geom.V(63.9, 0, 32)).Points, 3), "right up to it")
	}
}

// shortestAmong returns the length of the shortest way between two points that enters none of some rectangles, by trying every
// line between their corners.
func shortestAmong(blocks []geom.Box, from, to geom.Vec3) float64 {
	points := []geom.Vec3{from, to}
	for _, b := range blocks {
		points = append(points, geom.V(b.Min.X, 0, b.Min.Z), geom.V(b.Min.X, 0, b.Max.Z), geom.V(b.Max.X, 0, b.Min.Z), geom.V(b.Max.X, 0, b.Max.Z))
	}
	open := func(a, b geom.Vec3) bool {
		for _, block := range blocks {
			block, d := block.Grow(-1e-6), b.Sub(a).Add(geom.V(1e-12, 0, 1e-12))
			x0, x1, z0, z1 := (block.Min.X-a.X)/d.X, (block.Max.X-a.X)/d.X, (block.Min.Z-a.Z)/d.Z, (block.Max.Z-a.Z)/d.Z
			if max(0, min(x0, x1), min(z0, z1)) < min(1, max(x0, x1), max(z0, z1)) {
				return false
			}
		}
		return true
	}
	cost, done := make([]float64, len(points)), make([]bool, len(points))
	for i := range cost[1:] {
		cost[i+1] = math.Inf(1)
	}
	for {
		best := 1
		for i := range points {
			if !done[i] && cost[i] < cost[best] {
				best = i
			}
		}
		if done[best] = true; best == 1 {
			return cost[1]
		}
		for i, p := range points {
			if by := cost[best] + p.Sub(points[best]).Len(); by < cost[i] && open(points[best], p) {
				cost[i] = by
			}
		}
	}
}

func TestPathsAreNearlyTheShortestAndNoneIsMissed(t *testing.T) {
	t.Parallel()
	worst := 1.0
	for seed := range eachSeed {
		r := rng.New(seed)
		statics := []landblock.Static{box(9, 0, 9, 55, 3, 10), box(9, 0, 54, 55, 3, 55), box(9, 0, 9, 10, 3, 55), box(54, 0, 9, 55, 3, 55)}
		for range 1 + r.Intn(24) {
			x, z, size := r.Range(10, 50), r.Range(10, 50), geom.V(r.Range(0.2, 25), 0, r.Range(0.2, 2))
			if r.Intn(2) == 0 {
				size.X, size.Z = size.Z, size.X
			}
			statics = append(statics, box(x, 0, z, x+size.X, 3, z+size.Z))
		}
		// A way that is open with square corners and a cell to spare must be found, and one that is found is open to a thinner agent.
		var stout, slim []geom.Box
		for _, s := range statics {
			b := geom.BoxAround(s.Position, s.Shape.Half())
			stout, slim = append(stout, b.Grow(0.56)), append(slim, b.Grow(0.2))
		}
		l := yard(t, nav.MapDef{}, statics...)
		for range 20 {
			from, to := geom.V(r.Range(11, 53), 0, r.Range(11, 53)), geom.V(r.Range(11, 53), 0, r.Range(11, 53))
			path, most := l.path(from, to), shortestAmong(stout, from, to)
			if !math.IsInf(most, 1) {
				require.Equal(t, nav.Found, path.Status)
				assert.Less(t, path.Length(), 1.06*most+0.01)
				worst = max(worst, path.Length()/most)
			} else if path.Status == nav.Found {
				first, last := path.Points[min(1, len(path.Points)-2)], path.Points[len(path.Points)-1]
				require.False(t, math.IsInf(shortestAmong(slim, first, last), 1))
			}
		}
	}
	t.Logf("the longest was %.3f times the model's", worst)
}

// switchback is some landblocks with posts all over them, and walls that leave a gap at alternate ends.
func switchback(t testing.TB) (l *lab, from, to geom.Vec3) {
	l = open(t, nil, synchronous(small), nav.MapDef{})
	r, post := rng.New(3), shape.Capsule(0.3, 1)
	for id := range (landblock.Rect{Max: landblock.Square{X: 2, Z: 2}}).All {
		content := landblock.Content{Terrain: fixture.Flat(0)}
		for range 60 {
			content.Statics = append(content.Statics, landblock.Static{Shape: post, Position: geom.V(r.Range(4, 60), 1, r.Range(4, 60))})
		}
		if id.X < 2 && id.Z != 2*(1-id.X) {
			content.Statics = append(content.Statics, box(62, 0, 0, 63, 3, 64))
		}
		l.put(id.X, id.Z, content)
	}
	return l, geom.V(2, 0, 2), geom.V(190, 0, 190)
}

func TestALongDetourIsFoundOverTheCoarseGraphAndInSlices(t *testing.T) {
	fixture.SkipUnderRace(t)
	l, from, to := switchback(t)
	corners := &nav.Path{Points: []geom.Vec3{from, geom.V(62, 0, 128), geom.V(127, 0, 64), to}}
	assert.InEpsilon(t, corners.Length(), l.walked(from, to), 0.04)

	var sliced nav.Path
	var q nav.Query
	q.Start(l.people.Mesh(), from, to)
	slices := 1
	for !q.Continue(100, &sliced) {
		slices++
	}
	assert.Equal(t, l.path(from, to), &sliced)
	assert.Greater(t, slices, 15, "more than a direct sweep may take")
}

func TestQueriesDoNotAllocateAndRunOnAnyGoroutine(t *testing.T) {
	l, from, to := switchback(t)
	require.NoError(t, l.people.PutLink(nav.Link{ID: 1, From: geom.V(60, 0, 30), To: geom.V(65, 0, 30), Cost: 500}))
	want, mesh := l.path(from, to), l.people.Mesh()
	ask := func(q *nav.Query, path *nav.Path) {
		q.Reachable(mesh, from, to)
		q.Line(mesh, from, to)
		q.Nearest(mesh, geom.V(62.5, 1, 40), 9)
		q.Random(mesh, from, 30, 1)
		q.Path(mesh, from, geom.V(400, 0, 0), path)
		q.Path(mesh, from, to, path)
		mesh.Stale(path)
	}
	var path nav.Path
	assert.Zero(t, testing.AllocsPerRun(3, func() { ask(&l.query, &path) }))

	var running sync.WaitGroup
	for range 3 {
		running.Go(func() {
			var path nav.Path
			ask(new(nav.Query), &path)
			assert.Equal(t, want, &path)
		})
	}
	l.build(900, box(0, 0, 10, 64, 3, 11))
	l.settle()
	running.Wait()
}

func TestALineStopsAtWhatIsInItsWay(t *testing.T) {
	l := yard(t, nav.MapDef{}, pen()...)
	l.settle()
	assert.Equal(t, nav.Answer{Status: nav.Found, Point: outOfPen}, l.query.Line(l.people.Mesh(), inPen, outOfPen))
	blocked := l.query.Line(l.people.Mesh(), geom.V(20, 0, 26), geom.V(40, 0, 26))
	assert.Equal(t, nav.None, blocked.Status)
	assert.InDelta(t, 29-0.42, blocked.Point.X, 0.1)
}

func TestTheNearestPointIsOneThatTheAgentFitsAt(t *testing.T) {
	l := yard(t, nav.MapDef{}, box(20, 0, 20, 30, 9, 30))
	l.settle()
	near := l.query.Nearest(l.people.Mesh(), geom.V(22, 0, 25), 3)
	assert.Equal(t, nav.Found, near.Status)
	assert.InDelta(t, 20-0.42-0.07, near.Point.X, 0.07)
	assert.Equal(t, nav.None, l.query.Nearest(l.people.Mesh(), geom.V(25, 0, 25), 3).Status)
}

func TestRandomPointsFollowTheSeedAreReachableAndAreSpreadEvenly(t *testing.T) {
	l := yard(t, nav.MapDef{}, append(pen(), box(29, 0, 30, 30, 3, 34))...)
	l.settle()
	mesh, around := l.people.Mesh(), geom.V(25, 0, 32)
	var quarters [4]int
	for seed := range uint64(2000) {
		a := l.query.Random(mesh, around, 20, seed)
		require.Equal(t, nav.Found, a.Status)
		require.True(t, a.Point.Sub(inPen).Within(9), "%v is outside the pen", a.Point)
		require.Equal(t, a, l.query.Random(mesh, around, 20, seed))
		require.LessOrEqual(t, l.query.Random(mesh, around, 2, seed).Point.Sub(around).Len(), 2.0)
		quarters[int(a.Point.X/20)+2*int(a.Point.Z/32)]++
	}
	for _, n := range quarters {
		assert.InDelta(t, 500, n, 70)
	}
}

func TestBadAgentsAndPointsAreRefusedWithTheReason(t *testing.T) {
	l := yard(t, nav.MapDef{})
	for reason, def := range map[string]nav.MapDef{
		"radius of at least": {Character: physics.CharacterDef{Radius: -1}},
		"MaxSlope":           {Character: physics.CharacterDef{MaxSlope: 50}},
		"too wide":           {Character: physics.CharacterDef{Radius: 30, Height: 60}},
		"material 3":         {Materials: map[uint16]float64{3: math.NaN()}},
		"swimming":           {Swim: -2},
		"MaxDrop":            {MaxDrop: math.Inf(1)},
		"Within":             {Within: []geom.Box{geom.EmptyBox()}},
	} {
		_, err := l.system.AddMap(def)
		assert.ErrorIs(t, err, collision.ErrArgument)
		assert.ErrorContains(t, err, reason)
	}
	assert.Len(t, l.system.Maps(), 1)

	var path nav.Path
	for _, bad := range []geom.Vec3{{X: math.NaN()}, {Y: math.Inf(-1)}, {Z: 1e300}} {
		assert.Equal(t, nav.Refused, l.query.Path(l.people.Mesh(), inPen, bad, &path))
		assert.ErrorIs(t, path.Err, collision.ErrArgument)
		assert.Error(t, l.query.Line(l.people.Mesh(), bad, inPen).Err)
		assert.Error(t, l.people.Send(l.add(inPen), nav.Goal{Position: bad}))
		assert.Error(t, l.people.PutLink(nav.Link{ID: 1, To: bad}))
		assert.Error(t, l.people.PutVolume(nav.Volume{ID: 1, Half: bad}))
	}
	assert.Error(t, l.query.Random(l.people.Mesh(), inPen, 1e9, 0).Err)
	assert.ErrorContains(t, l.people.Send(must(l.AddCharacter(physics.CharacterDef{Radius: 0.6})), nav.Goal{}), "wider")
	assert.True(t, new(nav.Query).Continue(1, &path))
	assert.ErrorContains(t, path.Err, "no search")

	require.NoError(t, l.people.Remove())
	assert.ErrorIs(t, l.people.PutLink(nav.Link{ID: 1}), collision.ErrStale)
	assert.Equal(t, nav.Refused, l.query.Path(l.people.Mesh(), inPen, outOfPen, &path))
	assert.Equal(t, nav.Refused, l.query.Nearest(nav.Map{}.Mesh(), inPen, 1).Status)
}

package nav_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/water"
)

// West and east are 24 m apart, on either side of a patch that is 16 m square.
var west, east = geom.V(20, 0, 32), geom.V(44, 0, 32)

const straight, round = 24, 34.2

func TestAPathGoesRoundAMaterialOnlyIfThatIsCheaper(t *testing.T) {
	const mud = 7
	painted := fixture.Terrain(small, landblock.ID{}, 8, func(_, _ float64) float64 { return 0 })
	painted.Quads = make([]landblock.Quad, 64)
	for _, i := range []int{27, 28, 35, 36} {
		painted.Quads[i].Material = mud
	}
	slab := box(24, -1, 24, 40, 0.01, 40)
	slab.Material = mud
	for name, content := range map[string]landblock.Content{"terrain": {Terrain: painted}, "static": {Terrain: fixture.Flat(0), Statics: []landblock.Static{slab}}} {
		for cost, want := range map[float64]float64{1.3: straight, 3: round, nav.Forbidden: round} {
			l := open(t, nil, synchronous(small), nav.MapDef{Materials: map[uint16]float64{mud: cost}})
			l.put(0, 0, content)
			assert.InDelta(t, want, l.walked(west, east), 0.6, "%s at %g", name, cost)
		}
	}
}

func TestWaterCostsByItsDepthAndASwimmerGetsAcross(t *testing.T) {
	const roundPond, roundDeep = 31.5, 29.2
	for _, c := range []struct {
		depth float64
		def   nav.MapDef
		want  float64
	}{
		{0.8, nav.MapDef{Wade: 1.2}, straight}, {0.8, nav.MapDef{Wade: 4}, roundPond},
		{3, nav.MapDef{Wade: 1, Swim: 1.2}, straight}, {3, nav.MapDef{Wade: 1}, roundDeep}, {3, nav.MapDef{Wade: 4, Swim: nav.Forbidden}, roundPond},
	} {
		l := open(t, nil, synchronous(small), c.def)
		l.put(0, 0, landblock.Content{Terrain: fixture.Terrain(small, landblock.ID{}, 16, func(a, b float64) float64 {
			if a > 25 && a < 39 && b > 25 && b < 39 {
				return -c.depth
			}
			return 0
		})})
		require.NoError(t, l.Edit(func(b *edit.Batch) {
			water.Fill(b, water.Volume{Bounds: geom.Box{Min: geom.V(22, -9, 22), Max: geom.V(42, 0, 42)}})
		}))
		assert.InDelta(t, straight, l.path(west, east).Length(), 0.1, "water does nothing until it is attached")
		require.NoError(t, water.Attach(l.Physics()))
		assert.InDelta(t, c.want, l.walked(west, east), 1.5, "%+v", c)
	}
}

func TestAVolumeIsSwitchedAtOnceAndBuildsNothing(t *testing.T) {
	l := yard(t, nav.MapDef{}, pen()...)
	door := nav.Volume{ID: 5, Position: geom.V(29.5, 1.5, 32), Half: geom.V(2, 1.5, 0.01), Rotation: yaw(1.5)}
	require.NoError(t, l.people.PutVolume(door))
	path := l.path(inPen, outOfPen)
	require.Equal(t, nav.Found, path.Status)
	built := l.system.Stats().Published

	door.Cost = nav.Forbidden
	require.NoError(t, l.people.PutVolume(door))
	assert.True(t, l.people.Mesh().Stale(path))
	assert.Equal(t, nav.None, l.pathNow(inPen, outOfPen).Status)
	assert.Equal(t, nav.None, l.query.Line(l.people.Mesh(), inPen, outOfPen).Status)
	assert.Equal(t, nav.None, l.pathNow(geom.V(29.2, 0, 32), outOfPen).Status, "from within it")

	door.Cost = 0
	require.NoError(t, l.people.PutVolume(door))
	assert.Equal(t, nav.Found, l.path(inPen, outOfPen).Status)
	assert.Equal(t, built, l.system.Stats().Published)

	door.Cost, door.Position.Y = nav.Forbidden, 4
	require.NoError(t, l.people.PutVolume(door))
	assert.Equal(t, nav.Found, l.path(inPen, outOfPen).Status, "it is overhead")
}

func TestALinkJoinsWhatCannotBeWalked(t *testing.T) {
	l := yard(t, nav.MapDef{}, box(30, 0, 28, 40, 4, 36))
	top, link := geom.V(35, 4, 32), nav.Link{ID: 9, From: geom.V(29.5, 0, 32), To: geom.V(30.5, 4, 32), Kind: nav.Climb}
	assert.Equal(t, nav.None, l.path(west, top).Status)
	require.NoError(t, l.people.PutLink(link))
	up := l.pathNow(west, top)
	require.Equal(t, []nav.PathLink{{From: 1, Kind: nav.Climb, Link: 9}}, up.Crossings)
	assert.InDelta(t, 4, up.Points[2].Y-up.Points[1].Y, 0.1)
	assert.Equal(t, nav.Found, l.pathNow(top, west).Status)

	link.OneWay = true
	require.NoError(t, l.people.PutLink(link))
	assert.Equal(t, nav.Found, l.pathNow(west, top).Status)
	assert.Equal(t, nav.None, l.pathNow(top, west).Status)

	link.From = geom.V(300, 0, 0)
	require.NoError(t, l.people.PutLink(link))
	assert.Equal(t, nav.Unknown, l.pathNow(west, top).Status, "it starts on absent ground")
	require.NoError(t, l.people.RemoveLink(9))
	assert.Equal(t, nav.None, l.pathNow(west, top).Status)
}

func TestATeleporterIsTakenThoughItLeadsAwayFirst(t *testing.T) {
	l := yard(t, nav.MapDef{})
	require.NoError(t, l.people.PutLink(nav.Link{ID: 1, From: geom.V(2, 0, 2), To: geom.V(60, 0, 2), Cost: 0.01}))
	assert.Len(t, l.path(geom.V(2, 0, 20), geom.V(60, 0, 20)).Crossings, 1)
	assert.Empty(t, l.path(geom.V(2, 0, 40), geom.V(60, 0, 40)).Crossings)
}

func TestDropsAreFoundUpToTheirLimitAndOnlyGoDown(t *testing.T) {
	for limit, want := range map[float64]nav.Status{0: nav.None, 1.9: nav.None, 2: nav.Found} {
		// Its sides are at the borders of tiles, or near them.
		l := yard(t, nav.MapDef{MaxDrop: limit}, box(32, 0, 28, 40, 2, 31.7))
		top := geom.V(35, 2, 30)
		down := l.path(top, west)
		if assert.Equal(t, want, down.Status); want == nav.Found {
			require.Len(t, down.Crossings, 1)
			assert.Equal(t, nav.Drop, down.Crossings[0].Kind)
			assert.Less(t, down.Length(), 17.5)
		}
		assert.Equal(t, nav.None, l.path(west, top).Status)
	}
}

package stored

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

var furnished, bare = landblock.ID{I: -40, J: 70}, landblock.ID{I: -40, J: 71}

func openPack(t *testing.T) *pack.Pack {
	p, err := pack.OpenFS(os.DirFS(folder), "everything.pack")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

func TestAPackKeepsItsHeaderAndDirectory(t *testing.T) {
	p := openPack(t)
	summary, err := p.Verify(t.Context())
	require.NoError(t, err)
	assert.Equal(t, pack.Summary{
		Version: 1, Grid: zUp, Bounds: box(-1283, 2238, -2, -1248, 2304, 13), Bytes: int64(len(frozen("everything.pack"))),
		Landblocks: 2, Terrain: 2, Statics: 5, Cells: 2, Portals: 1,
	}, summary)
	assert.Equal(t, []landblock.ID{furnished}, p.Landmarks())
	assert.InDelta(t, -2, p.Manifest(furnished).Low, 0.01)
	assert.InDelta(t, 13, p.Manifest(furnished).High, 0.01)
	assert.True(t, p.Manifest(yard).Empty)
}

func TestAPackKeepsEveryKindOfContent(t *testing.T) {
	corners := []geom.Vec3f{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: -1, Y: -1, Z: 1}}
	crate, hull, mesh := shape.Box(geom.V(1, 2, 3)), shape.Hull(corners), shape.Mesh(corners, [][3]uint32{{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}})
	position, rotation, even, uneven := geom.V(4, 5, 6), geom.Quat{X: 0.5, Y: -0.5, Z: 0.5, W: 0.5}, geom.V(2, 2, 2), geom.V(1.5, 1.25, -0.75)
	surface := landblock.Surface{Tag: 51, Material: 52, Layers: 5, Friction: 0.625}
	static := func(key landblock.Key, s *shape.Shape, scale geom.Vec3) landblock.Static {
		return landblock.Static{Key: key, Shape: s, Position: position, Rotation: rotation, Scale: scale, Surface: surface}
	}
	assert.Equal(t, landblock.Content{
		Terrain: &landblock.Terrain{
			Heights: []float32{1, -2, 3.5, 4, 5.1, 6, 7, 8, 9}, Quads: []landblock.Quad{{Hole: true}, {Flip: true}, {Material: 7}, {}}, Surface: paving,
		},
		Statics: []landblock.Static{
			static(1, shape.Sphere(0.5), even), static(2, shape.Capsule(0.25, 0.75), even),
			static(3, crate, uneven), static(4, hull, uneven), static(5, mesh, uneven),
		},
		Destructibles: []landblock.Destructible{{Key: 3, Material: "brick", Voxel: 0.25}},
		Cells: []landblock.Cell{
			{Key: 6, Volume: crate, Position: position, Rotation: rotation, Scale: even, Surface: surface},
			{Key: 7, Volume: hull, Position: position, Rotation: rotation, Scale: uneven, Surface: surface},
		},
		Portals:  []landblock.Portal{{A: 6, B: 7, Bounds: box(3, 4, 5, 5, 6, 7)}},
		Visitors: []landblock.Visitor{{Home: bare, Bounds: box(1, 31, 2, 3, 33, 4)}},
	}, fixture.Must(openPack(t).Load(t.Context(), furnished, landblock.Near)))
}

func TestAPackKeepsCompressedTerrainWithMissingData(t *testing.T) {
	c := fixture.Must(openPack(t).Load(t.Context(), bare, landblock.Far))
	assert.True(t, c.Bare)
	assert.True(t, math.IsNaN(float64(c.Terrain.Heights[0])))
	assert.Equal(t, slices.Repeat([]float32{2.5}, 33*33-1), c.Terrain.Heights[1:])
}

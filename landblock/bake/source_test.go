package bake

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/landblock/pack"
)

// county is a source of 3 × 3 landblocks that have some of everything, much of which overhangs.
type county struct {
	grid landblock.Grid
	err  error
}

func (county) Name() string { return "county" }

func (c county) Layout() landblock.Layout {
	return landblock.Layout{
		Grid: c.grid, Overhang: 20, Sea: &landblock.Sea{Level: -3}, Bounds: geom.Box{Min: c.grid.Point(-16, -16, -1e9), Max: c.grid.Point(31, 31, 1e9)},
	}
}

func (c county) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (content landblock.Content, _ error) {
	if max(id.I, -id.I, id.J, -id.J) > 1 || id == (landblock.ID{I: 1}) {
		return content, c.err
	}
	dice := rng.New(uint64(id.I), uint64(id.J))
	shapes, ice := fixture.Shapes(&dice), shape.Friction{Material: 5}
	shapes[5] = shapes[5].WithMaterials([]uint16{11: 5}, ice)
	content.Terrain = fixture.Terrain(c.grid, id, 2, fixture.Hills)
	content.Terrain.Quads, content.Terrain.Frictions = []landblock.Quad{{Hole: true}, {Material: 5}, {Flip: true}, {}}, []shape.Friction{ice}
	for _, form := range append(shapes, shapes[0], shapes[0]) {
		content.Statics = append(content.Statics, landblock.Static{
			Shape: form, Position: c.grid.Point(dice.Range(0, 16), dice.Range(0, 16), 5), Rotation: dice.Rotation(), Scale: geom.V(2, -1, 3),
			Surface: landblock.Surface{Tag: dice.Uint64(), Friction: landblock.None},
		})
	}
	content.Statics[2].Key, content.Destructibles = 7, []landblock.Destructible{{Key: 7, Material: "brick"}}
	content.Buildings = []landblock.Static{{Key: 8, Shape: shapes[5], Position: c.grid.Point(15, 1, 9)}}
	content.Cells, content.Portals = fixture.Rooms(c.grid, 4, 4, c.grid.Point(12, 3, -9))
	content.Cells[1].Building, content.Cells[2].Walls = 8, shapes[5]
	layers, err := marker.LayerIn(c.grid, id, marker.Marker{ID: dice.Uint64()>>3 + 1, Position: c.grid.Origin(id)})
	content.DataLayers = layers
	return content, err
}

func fromSource(t *testing.T, source landblock.Source, workers int) (*pack.Pack, Report, []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "world.pack")
	report, err := FromSource(t.Context(), source, path, Config{Workers: workers})
	require.NoError(t, err)
	p := fixture.Must(pack.Open(path))
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p, report, fixture.Must(os.ReadFile(path))
}

// hashOf leaves out the visitors, which a pack has more of.
func hashOf(t *testing.T, source landblock.Source, id landblock.ID) uint64 {
	c := fixture.Must(source.Load(t.Context(), id, landblock.Near))
	c.Visitors = nil
	return fixture.Must(landblock.Prepare(source.Layout().Grid, id, c)).Hash()
}

// requirePromisesKept checks the manifests, the bounds and the visitors of a pack against what it holds.
func requirePromisesKept(t *testing.T, p *pack.Pack) {
	t.Helper()
	grid, resident := p.Layout().Grid, fixture.Must(collision.NewRoot(p.Layout(), p)).Searcher()
	record := func(id landblock.ID) *landblock.Record {
		return fixture.Must(landblock.Prepare(grid, id, fixture.Must(p.Load(t.Context(), id, landblock.Near))))
	}
	for square := range grid.Space().Under(grid.Space().InBox(p.Layout().Bounds)).All {
		for _, reach := range fixture.Must(resident.CheckPromises(record(grid.Space().OutID(square)))) {
			require.NoError(t, resident.CheckListed(&reach, square, record(grid.Space().OutID(reach.Into()))))
		}
	}
}

func TestAPackOfASourceHasAllThatItsLandblocksHold(t *testing.T) {
	for _, up := range bothAxes {
		source := county{grid: landblock.Grid{Size: 16, Up: up}}
		p, report, bytes := fromSource(t, source, 1)
		_, _, again := fromSource(t, source, 3)
		require.Equal(t, bytes, again)
		summary := fixture.Must(p.Verify(t.Context()))
		assert.Equal(t, []int{64, 8, 32, 8}, []int{report.Statics, report.Buildings, report.Cells, report.Markers})
		assert.Equal(t, []int64{64, 8, 32, 8}, []int64{summary.Statics, summary.Buildings, summary.Cells, summary.Markers})
		assert.Equal(t, "county", p.Name())
		assert.Equal(t, source.Layout().Sea, p.Layout().Sea)
		for i := range int32(25) {
			id := landblock.ID{I: i%5 - 2, J: i/5 - 2}
			require.Equal(t, hashOf(t, source, id), hashOf(t, p, id), id)
		}
		requirePromisesKept(t, p)
	}
}

// corner is the landblocks of the demo that are around one.
type corner struct {
	*demo.Source
	middle landblock.ID
}

func (c corner) Layout() landblock.Layout {
	layout := c.Source.Layout()
	layout.Bounds = geom.BoxAround(layout.Grid.Origin(c.middle), geom.V(100, 1e4, 100))
	return layout
}

func TestATownOfTheDemoKeepsItsBuildingsAndWalls(t *testing.T) {
	world := demo.New(1)
	town := world.Landmarks()[0]
	p, report, _ := fromSource(t, corner{world, town}, 0)
	assert.Positive(t, report.Buildings)
	assert.Equal(t, hashOf(t, world, town), hashOf(t, p, town))
	assert.Equal(t, town, p.Landmarks()[0])
}

type endless struct{ county }

func (endless) Layout() landblock.Layout { return landblock.Layout{} }

func TestASourceThatFailsOrHasNoEndLeavesNoPack(t *testing.T) {
	path, errLost := filepath.Join(t.TempDir(), "world.pack"), errors.New("lost")
	_, err := FromSource(t.Context(), county{landblock.Grid{Size: 16}, errLost}, path, Config{})
	require.ErrorIs(t, err, errLost)
	_, err = FromSource(t.Context(), endless{}, path, Config{})
	require.ErrorContains(t, err, "the source has no end")
	assert.NoFileExists(t, path)
}

package nav

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/nav/internal/tile"
	"github.com/terrane/terrane/staging"
)

// FuzzBakedTiles checks that whatever is accepted as the tiles of a pack can be searched.
func FuzzBakedTiles(f *testing.F) {
	grid := landblock.Grid{Size: 8}
	agent := fixture.Must((&MapDef{MaxDrop: 2}).agent(grid.Space()))
	root := fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))
	content := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{fixture.Box(geom.V(3, 0, 3), geom.V(5, 1, 5))}}
	fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(grid, landblock.ID{}, content))))
	built := new(build.Builder).Tile(build.Job{Agent: agent, World: root.Searcher()})
	f.Add(bakedLayer.Encode([]bakedTiles{{agent.Hash, agent.Grid.Cells, []*tile.Tile{built}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		kinds, err := decodeBaked(data)
		if err != nil || len(kinds) == 0 || kinds[0].Cells != agent.Grid.Cells || len(kinds[0].Tiles) == 0 {
			return
		}
		mesh := Mesh{route.New(agent)}
		for x := range int32(2) {
			mesh.mesh.Add(landblock.Square{X: x})
			mesh.mesh.Set(tile.ID{X: int64(x)}, route.Slot{Tile: kinds[0].Tiles[0], State: route.Fresh})
		}
		var q Query
		var path Path
		for _, to := range []geom.Vec3{geom.V(7, 0, 7), geom.V(12, 0, 1), geom.V(40, 0, 0)} {
			require.NotEqual(t, Refused, q.Path(mesh, geom.V(4, 1, 4), to, &path))
			q.Reachable(mesh, to, geom.V(1, 0, 1))
			q.Line(mesh, geom.V(1, 0, 1), to)
			q.Random(mesh, to, 9, 0)
		}
		mesh.EachQuad(geom.Box{Max: geom.V(8, 0, 8)}, func(Quad) {})
	})
}

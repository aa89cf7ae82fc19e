package nav

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func TestTheCrowdKeepsNoEarlierMeshAlive(t *testing.T) {
	world := fixture.Must(terrane.New(nil, terrane.Config{Grid: landblock.Grid{Size: 32}}))
	defer world.Close()
	fixture.Must(world.Streamer().Put(fixture.Must(landblock.Prepare(world.Grid(), landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0)}))))
	system := fixture.Must(Attach(world, Config{}))
	ground := fixture.Must(system.AddMap(MapDef{}))
	require.NoError(t, system.Settle(t.Context()))
	require.NoError(t, ground.Send(fixture.Must(world.AddCharacter(physics.CharacterDef{Position: geom.V(9, 0, 9)})), Goal{Position: geom.V(20, 0, 9)}))
	for range 5 {
		require.NoError(t, world.Physics().Step())
	}
	mesh := weak.Make(ground.Mesh().mesh)
	for walker := range system.Walkers {
		require.NoError(t, walker.Remove())
	}
	require.NoError(t, ground.SetWithin([]geom.Box{}))
	require.NoError(t, world.Physics().Step())
	runtime.GC()
	assert.Nil(t, mesh.Value())
}

package route

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/tile"
)

func TestTheLandblocksThatWaitAreThoseWithTilesToBuild(t *testing.T) {
	agent := &build.Agent{}
	agent.Grid.Tiles = 2
	rapid.Check(t, func(t *rapid.T) {
		m := &Mesh{Agent: agent}
		for range 60 {
			m = m.Next()
			home := landblock.Square{X: rapid.Int32Range(-1, 1).Draw(t, "x")}
			switch rapid.IntRange(0, 5).Draw(t, "change") {
			case 0:
				m.Add(home)
			case 1:
				m.Remove(home)
			case 2:
				m.Dirty(tile.Range{Min: agent.Grid.Of(home).Min, Max: agent.Grid.Of(home).Min})
			default:
				for id := range agent.Grid.Of(home).All {
					m.Set(id, Slot{Tile: new(tile.Tile), State: State(min(2, rapid.IntRange(1, 6).Draw(t, "state")))})
				}
			}
			want := maps.Collect(m.Landblocks)
			maps.DeleteFunc(want, func(_ landblock.Square, c Count) bool { return c.Pending == 0 })
			require.Equal(t, want, maps.Collect(m.Waiting))
		}
	})
}

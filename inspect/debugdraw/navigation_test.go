package debugdraw

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func TestNavigationIsDrawnWhereTheAgentCanWalk(t *testing.T) {
	hut := func(grid landblock.Grid) landblock.Content {
		return landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{{Shape: shape.Box(grid.Point(3, 3, 1.5)), Position: grid.Point(16, 16, 1.5)}}}
	}
	onEachAxis(t, hut, func(t *testing.T, s *stage) {
		system := fixture.Must(nav.Attach(s.World, nav.Config{}))
		ground := fixture.Must(system.AddMap(nav.MapDef{}))
		require.NoError(t, ground.PutLink(nav.Link{ID: 7, From: s.at(16, 12, 0), To: s.at(16, 14, 3), OneWay: true}))
		require.NoError(t, ground.PutVolume(nav.Volume{ID: 1, Position: s.at(26, 26, 0), Half: geom.V(1, 1, 1), Cost: nav.Forbidden}))
		require.NoError(t, system.Settle(t.Context()))
		walker := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: s.at(8, 16, 0)}))
		require.NoError(t, ground.Send(walker, nav.Goal{Position: s.at(24, 16, 0)}))
		for range 3 {
			require.NoError(t, s.Physics().Step())
		}
		draw := func(region geom.Box, kinds Kind) {
			s.Reset(s.region.Centre())
			if err := s.AddNavigation(s.World, ground, region, kinds); err != nil {
				t.Fatal(err)
			}
		}

		draw(s.region, Navigation)
		for at, want := range map[[2]float64][2]float64{{5, 5}: {0, 1}, {16, 16}: {3, 1}, {26, 26}: {0, nav.Forbidden}} {
			distance, item, front := s.cast(s.at(at[0], at[1], 10), s.grid.Point(0, 0, -1))
			assert.InDelta(t, want[0]+hover, 10-distance, 0.03, at)
			assert.Equal(t, []any{Navigation, home, want[1], false, true}, []any{item.Kind, item.Landblock, item.Cost, item.Outdated, front}, at)
		}
		_, item, _ := s.cast(s.at(12.8, 16, 10), s.grid.Point(0, 0, -1))
		assert.Zero(t, item, "the agent does not fit against the wall")

		draw(s.region, Link|Path)
		require.Len(t, s.Items, 2)
		link, path := s.Items[0], s.Items[1]
		assert.Equal(t, []any{"link", landblock.Key(7), Span{0, 3}}, []any{link.Kind.String(), link.Key, link.Lines})
		assert.Less(t, s.point(s.Lines[0][1]).Sub(s.at(16, 14, 3+hover)).Len(), 1e-3)
		assert.Equal(t, []any{"path", walker.Owner()}, []any{path.Kind.String(), path.Owner})
		assert.Greater(t, path.Lines.End-path.Lines.First, 2, "it goes round the hut")
		assert.Less(t, s.point(uint32(path.Vertices.First)).Sub(fixture.Must(walker.Position())).Len(), 2*hover)
		assert.Less(t, s.point(uint32(path.Vertices.End-1)).Sub(s.at(24, 16, 0)).Len(), 2*hover)

		draw(s.region.Shift(s.grid.Point(0, 0, 50)), All)
		assert.Empty(t, s.Items)
		assert.Zero(t, testing.AllocsPerRun(2, func() { draw(s.region, All) }))
	})
}

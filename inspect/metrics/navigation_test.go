package metrics

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func TestSeriesSayHowWalkersAreGettingOn(t *testing.T) {
	g := newGame(t, New())
	ground := fixture.Must(fixture.Must(nav.Attach(g.World, nav.Config{})).AddMap(nav.MapDef{Within: []geom.Box{{Min: geom.V(9, 0, 9), Max: geom.V(9, 0, 9)}}}))
	g.play(2)
	assert.Positive(t, scrape(t, g.collector)["pending_navigation_tiles"])
	require.NoError(t, g.Settle(t.Context()))
	for from, to := range map[geom.Vec3]geom.Vec3{
		geom.V(150, 0, 150): geom.V(180, 0, 150), geom.V(150, 0, 160): geom.V(180, 0, 160),
		geom.V(150, 0, 170): geom.V(150, 50, 170), geom.V(9000, 0, 0): geom.V(9010, 0, 0),
	} {
		require.NoError(t, ground.Send(fixture.Must(g.AddCharacter(physics.CharacterDef{Position: from})), nav.Goal{Position: to}))
	}
	g.play(10)
	assertSeries(t, g.collector, map[string]float64{
		"navigation_tiles": 121, "pending_navigation_tiles": 0, "published_navigation_tiles_total": float64(nav.Of(g.World).Stats().Published),
		"walkers walking": 2, "walkers waiting": 1, "walkers stuck": 1, "path_searches_total": 4,
	})
	assert.Positive(t, scrape(t, g.collector)["navigation_bytes"])
	assert.Zero(t, testing.AllocsPerRun(5, func() { g.collector.Observe(g.World, tick) }))
}

package sandbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

func TestTheConsoleCanSendACharacterToAGoal(t *testing.T) {
	source := uniform{content: landblock.Content{Terrain: fixture.Flat(5)}, bounds: geom.Box{Min: geom.V(0, 5, 0), Max: geom.V(191, 5, 191)}}
	s := fixture.Must(Open(t.Context(), source, Config{Settings: terrane.Config{Streaming: streamer.Config{Synchronous: true}}}))
	defer s.Close()
	session, from, to := s.player.session, protocol.Vec{90, 5, 90}, protocol.Vec{93, 5, 90}
	fixture.Must(protocol.Call(session, protocol.Navigation{}))
	fixture.Must(protocol.Call(session, protocol.Character{ID: "ann", Pos: from}))
	fixture.Must(protocol.Call(session, protocol.Send{ID: "ann", Pos: &to}))
	for range 2 * physics.TickRate {
		require.NoError(t, s.update(time.Second/physics.TickRate+1))
	}
	assert.Equal(t, "found", fixture.Must(protocol.Call(session, protocol.Path{From: from, To: to})).Status)
	assert.InDelta(t, to[0], fixture.Must(protocol.Call(session, protocol.Get{ID: "ann"})).Pos[0], 0.2)
}

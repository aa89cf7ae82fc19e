package protocol_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
)

func TestDamageAndDeltasCarryOverToAnotherSession(t *testing.T) {
	var sessions [2]*protocol.Session
	for i := range sessions {
		sessions[i] = fixture.Must(protocol.New(nil, protocol.Config{}))
		defer sessions[i].Close()
		fixture.Must(protocol.Call(sessions[i], protocol.Destructible{ID: "wall", Box: &protocol.Vec{8, 4, 0.2}}))
	}
	from, to := sessions[0], sessions[1]
	matter := func(s *protocol.Session) protocol.Matter {
		return fixture.Must(protocol.Call(s, protocol.Volumes{ID: "wall"}))
	}
	fixture.Must(protocol.Call(from, protocol.Blast{Radius: 1}))
	saved := fixture.Must(protocol.Call(from, protocol.Damage{}))
	fixture.Must(protocol.Call(to, protocol.LoadDamage{Overlay: saved}))
	assert.Positive(t, matter(to).Vaporised)
	fixture.Must(protocol.Call(from, protocol.Blast{Pos: protocol.Vec{4, 0, 0}, Radius: 1}))
	fixture.Must(protocol.Call(to, protocol.LoadDamage{Delta: fixture.Must(protocol.Call(from, protocol.Damage{Since: saved}))}))
	assert.Equal(t, matter(from), matter(to))
}

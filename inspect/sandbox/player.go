package sandbox

import (
	"errors"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
)

const (
	// playerID is the id by which the page knows the character that it walks.
	playerID = "player"
	// longestFall is how far below all that there is the player may fall, in metres.
	longestFall = 30
)

// player is a character with an observer that follows it.
type player struct {
	session *protocol.Session
	start   protocol.Vec
	// lowest is the height below which it has fallen off the world.
	lowest float64
}

func addPlayer(session *protocol.Session, source landblock.Source, start geom.Vec3) (*player, error) {
	p := &player{session, vec(start), math.Inf(-1)}
	if source != nil && source.Layout().Bounds != (geom.Box{}) {
		_, _, bottom := session.World().Grid().Split(source.Layout().Bounds.Min.Min(start))
		p.lowest = bottom - longestFall
	}
	_, errCharacter := protocol.Call(session, protocol.Character{ID: playerID, Pos: p.start})
	_, errObserver := protocol.Call(session, protocol.Observer{ID: "camera", Pos: p.start, Follow: playerID})
	return p, errors.Join(errCharacter, errObserver)
}

// rescue puts a player who has fallen off the world back at the start. A command may have removed the player.
func (p *player) rescue() {
	motion, err := protocol.Call(p.session, protocol.Get{ID: playerID})
	if _, _, height := p.session.World().Grid().Split(geom.V(motion.Pos[0], motion.Pos[1], motion.Pos[2])); err == nil && height < p.lowest {
		_, _ = protocol.Call(p.session, protocol.Set{ID: playerID, Pos: &p.start, Vel: &protocol.Vec{}}) // it stood there before
	}
}

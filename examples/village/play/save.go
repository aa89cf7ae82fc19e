package play

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// The player is an entity like any other, with the number of coins as its data. So there is no code to write a save: the
// world's has the player, the things, the blocks and the damage, all as of one tick.
var playerID = entity.IDOf("player")

// Open begins a game, or goes on with the one in the store. The map may have been patched since that was saved.
func Open(source landblock.Source, saves store.Store, config kit.Config) (g *Game, err error) {
	g = &Game{Camera: Camera{Pitch: 0.18}}
	config.Entities.Spawn = g.spawn
	if g.World, err = kit.Open(source, saves, config); err != nil {
		return nil, err
	}
	if err := g.begin(); err != nil {
		return nil, errors.Join(err, g.World.Close())
	}
	g.World.Saver().SetInterval(10 * time.Second) // and once more when the world closes
	return g, nil
}

func (g *Game) begin() (err error) {
	if err = g.loadPlayer(); err != nil {
		return err
	}
	if _, err = g.World.AddObserver(streamer.ObserverDef{Follow: g.Player, Near: 2, Far: 5, KeepOutdoors: true}); err != nil {
		return err
	}
	village := geom.BoxAround(geom.Vec3{}, geom.V(30, 30, 30))
	g.paths, err = g.World.Navigation.AddMap(nav.MapDef{Within: []geom.Box{village}})
	return err
}

func (g *Game) loadPlayer() error {
	saved, err := g.World.Entities.Fetch(playerID)
	if errors.Is(err, entity.ErrNotFound) {
		return g.newPlayer()
	}
	if err != nil {
		return err
	}
	g.Player = physics.Character{Body: saved.Bodies[0]}
	return json.Unmarshal(saved.Data, &g.Coins)
}

func (g *Game) newPlayer() (err error) {
	if g.Player, err = g.World.AddCharacter(kit.CharacterDef{Position: level.Start, Surface: loose(0)}); err != nil {
		return err
	}
	_, err = g.World.Entities.Keep(entity.Def{ID: playerID, Bodies: []physics.Body{g.Player.Body}, Data: []byte("0")})
	return err
}

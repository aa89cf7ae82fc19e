package play

import (
	"errors"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

func (g *Game) spawnVillager(m marker.Marker) (entity.Def, error) {
	villager, err := g.World.AddCharacter(kit.CharacterDef{Position: m.Position, Surface: loose(0)})
	return single(villager.Body, err)
}

// send starts a villager on its way. The navigation system walks it there, round other people and whatever is built meanwhile.
func (g *Game) send(villager *Thing) error {
	house := level.Houses[(uint64(villager.ID)+uint64(villager.Visits))%uint64(len(level.Houses))]
	pace := 1.3 + 0.1*float64(villager.ID%5)
	return g.paths.Send(physics.Character{Body: villager.Body}, nav.Goal{Position: house, Speed: pace, Radius: 1.5})
}

// visitNext is for a villager that has arrived. One that is walled in waits, and goes on when there is a way.
func (g *Game) visitNext(villager *Thing) error {
	if villager == nil {
		return nil
	}
	villager.Visits++
	return errors.Join(g.send(villager), g.remember(villager))
}

package play

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Thing is a live entity. Its handles are new each time that it arrives, and its State is saved with it.
type Thing struct {
	State
	ID     entity.ID
	Body   physics.Body
	Joints []rigid.Joint
}

// State is the game's own data about a thing.
type State struct {
	// Kind is that of its marker.
	Kind string
	// On is true of a door that is open, a lift that was sent up, and a dummy that was knocked down.
	On bool
	// Visits counts the houses that a villager has been to, and so says which is next.
	Visits int
}

func (t *Thing) is(kind string) bool { return t != nil && t.Kind == kind }

// spawn makes what a marker stands for. The world calls it once for each: after that, the save game has the thing.
func (g *Game) spawn(m marker.Marker) (def entity.Def, err error) {
	switch m.Kind { // a trigger needs no case, since it becomes a sensor by itself
	case "door":
		def, err = g.spawnDoor(m)
	case "lift":
		def, err = g.spawnLift(m)
	case "boat":
		def, err = g.spawnBoat(m)
	case "crate":
		def, err = g.spawnCrate(m)
	case "dummy":
		def, err = g.spawnDummy(m)
	case "villager":
		def, err = g.spawnVillager(m)
	}
	data, bad := json.Marshal(State{Kind: m.Kind})
	def.Data = data
	return def, errors.Join(err, bad)
}

// arrive takes in an entity that has been spawned, or has come back from the save game.
func (g *Game) arrive(e entity.Entity) error {
	if e.ID == playerID {
		return nil
	}
	t := &Thing{ID: e.ID, Body: e.Bodies[0], Joints: e.Joints}
	if err := json.Unmarshal(e.Data, &t.State); err != nil {
		return err
	}
	g.Things = append(g.Things, t)
	if t.is("villager") {
		return g.send(t) // a goal is not saved
	}
	return nil
}

func (g *Game) forget(id entity.ID) {
	g.Things = slices.DeleteFunc(g.Things, func(t *Thing) bool { return t.ID == id })
}

// remember puts a thing's state in the next save.
func (g *Game) remember(t *Thing) error {
	data, err := json.Marshal(t.State)
	if err != nil {
		return err
	}
	return g.World.Entities.SetData(t.ID, data)
}

// thingOf returns what a query or an event has named, or nil if that is no Thing.
func (g *Game) thingOf(named collision.Thing) *Thing {
	id, _ := g.World.Entities.Of(named.Owner)
	for _, t := range g.Things {
		if t.ID == id {
			return t
		}
	}
	return nil
}

// single is an entity of one body.
func single(body physics.Body, err error) (entity.Def, error) {
	return entity.Def{Bodies: []physics.Body{body}}, err
}

package main

import (
	"encoding/json"
	"errors"
	"math/rand/v2"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const botSpeed, roam = 4, 20 // m/s, and how many metres a bot goes from the middle of the border

// bot is an entity, and its goal is the entity's data. So both go with it to the other zone.
type bot struct {
	body physics.Character
	goal geom.Vec3
}

// somewhere returns a goal, and the same as an entity's data.
func somewhere() (geom.Vec3, []byte) {
	goal := border.AddScaled(geom.V(2*rand.Float64()-1, 0, 2*rand.Float64()-1), roam)
	data, _ := json.Marshal(goal) // finite numbers cannot fail
	return goal, data
}

// addBots puts some just west of the border. What starts beneath the terrain is put on top of it.
func (z *zone) addBots(count int) error {
	for i := range count {
		body, err := z.world.AddCharacter(physics.CharacterDef{Position: border.Add(geom.V(float64(-1-i/40), 0, float64(i%40-roam)))})
		if err != nil {
			return err
		}
		_, goal := somewhere()
		if _, err := z.entities.Keep(entity.Def{Bodies: []physics.Body{body.Body}, Data: goal}); err != nil {
			return err
		}
	}
	return nil
}

// followBots keeps z.bots to those that are live here. Package zones does the handing over.
func (z *zone) followBots() (err error) {
	for _, e := range z.entities.AppendEvents(nil) {
		switch e.Kind {
		case entity.Arrived:
			z.bots[e.ID] = &bot{body: physics.Character{Body: e.Bodies[0]}}
			err = errors.Join(err, json.Unmarshal(e.Data, &z.bots[e.ID].goal))
		case entity.Left, entity.Removed:
			delete(z.bots, e.ID)
			z.handedOver++
		case entity.Failed:
			z.out.Print(e.Err)
		}
	}
	return err
}

// steerBots walks each straight toward its goal, and gives it another when it is there or something is in the way.
func (z *zone) steerBots() (err error) {
	for id, b := range z.bots {
		at := b.body.At()
		way := geom.V(b.goal.X-at.X, 0, b.goal.Z-at.Z)
		notMe := collision.Filter{Ignore: []collision.Thing{b.body.Thing()}}
		if way.Len() > 1 && z.world.RaycastAny(at.Add(geom.V(0, 1, 0)), way.Unit(), 1, notMe).Status == collision.Clear {
			err = errors.Join(err, b.body.Move(way.Unit().Scale(botSpeed)))
			continue
		}
		var data []byte
		b.goal, data = somewhere()
		err = errors.Join(err, z.entities.SetData(id, data))
	}
	return err
}

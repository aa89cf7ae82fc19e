package main

import (
	"context"
	"errors"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// report is what the server sends after each tick.
type report struct {
	tick  uint64
	state physics.CharacterState
}

// peer is what the server and the client both have.
type peer struct {
	world  *terrane.World
	player physics.Character
}

func join(ctx context.Context) (p peer, err error) {
	if p.world, err = terrane.New(demo.New(1), terrane.Config{Physics: physics.Config{History: kept}}); err != nil {
		return peer{}, err
	}
	if p.player, err = p.world.AddCharacter(physics.CharacterDef{Position: geom.V(96, 0, 96)}); err == nil {
		_, err = p.world.AddObserver(streamer.ObserverDef{Follow: p.player, Near: 1, Far: 1})
	}
	if err = errors.Join(err, p.world.Settle(ctx)); err != nil {
		return peer{}, errors.Join(err, p.world.Close())
	}
	return p, nil
}

// tick runs one tick with an input.
func (p peer) tick(in physics.CharacterInput) (report, error) {
	if err := errors.Join(p.player.Control(in), p.world.Step()); err != nil {
		return report{}, err
	}
	state, err := p.player.State()
	return report{p.world.Physics().Tick(), state}, err
}

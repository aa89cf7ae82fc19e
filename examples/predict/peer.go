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

// input is what the client sends for each tick.
type input struct {
	wish geom.Vec3
	jump bool
}

// state is what the server sends after each tick: all that a character's next one depends on.
type state struct {
	tick             uint64
	position, thrown geom.Vec3
	grounded         bool
}

// peer is what the server and the client both have.
type peer struct {
	world  *terrane.World
	player physics.Character
}

func join(ctx context.Context) (p peer, err error) {
	if p.world, err = terrane.New(demo.New(1), terrane.Config{}); err != nil {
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

// tick applies an input, and has step run one tick.
func (p peer) tick(in input, step func() error) (state, error) {
	err := p.player.Move(in.wish)
	if in.jump {
		err = errors.Join(err, p.player.Jump(4))
	}
	if err = errors.Join(err, step()); err != nil {
		return state{}, err
	}
	return p.state()
}

func (p peer) state() (state, error) {
	position, _ := p.player.Position()
	footing, err := p.player.Footing()
	return state{p.world.Physics().Tick(), position, footing.Thrown, footing.Grounded}, err
}

// setState undoes state, apart from the tick.
func (p peer) setState(s state) error {
	if err := p.player.SetPose(physics.Pose{Position: s.position}); err != nil || s.grounded {
		return err
	}
	return p.player.SetVelocity(s.thrown, geom.Vec3{})
}

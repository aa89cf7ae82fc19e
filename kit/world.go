// Package kit is a world with every part attached: rigid bodies, water, destruction, entities and navigation. It is the
// shortest way to start a game, and one loop over [World.Events] sees all that happened in a frame.
//
// It only wires those parts together. A game that wants to link fewer opens a [terrane.World] and attaches its own choice.
package kit

import (
	"context"
	"errors"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// The definitions that nearly every game needs, so that it need not import their packages.
type (
	// CharacterDef describes a character.
	CharacterDef = physics.CharacterDef
	// BodyDef describes a dynamic body.
	BodyDef = rigid.BodyDef
)

// Config has the settings of the world and of each part. The zero value works.
type Config struct {
	World       terrane.Config
	Solver      rigid.Config
	Destruction destruction.Config
	Entities    entity.Config
	Navigation  nav.Config
}

// World is a [terrane.World] and its parts. Advance it by its own Update, Step and Settle, which take the parts' events: read those
// from [World.Events], and not from the parts.
type World struct {
	*terrane.World
	Solver      *rigid.Solver
	Destruction *destruction.System
	Entities    *entity.System
	Navigation  *nav.System

	frame frame
}

// New opens a world on a source, with no save game.
func New(source landblock.Source, config Config) (*World, error) { return Open(source, nil, config) }

// Open opens a world as the last save in a store left it. See [terrane.Open].
func Open(source landblock.Source, saves store.Store, config Config) (*World, error) {
	world, err := terrane.Open(source, saves, config.World)
	if err != nil {
		return nil, err
	}
	w := &World{World: world}
	if err := w.attach(config); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	return w, nil
}

func (w *World) attach(config Config) (err error) {
	if w.Solver, err = rigid.Attach(w.Physics(), config.Solver); err != nil {
		return err
	}
	if err = water.Attach(w.Physics()); err != nil {
		return err
	}
	if w.Destruction, err = destruction.Attach(w.World, w.Solver, config.Destruction); err != nil {
		return err
	}
	if w.Entities, err = entity.Attach(w.World, w.Solver, config.Entities); err != nil {
		return err
	}
	w.Navigation, err = nav.Attach(w.World, config.Navigation)
	return err
}

// AddPlayer adds a character, and an observer with the default rings that keeps the world loaded around it.
func (w *World) AddPlayer(def CharacterDef) (physics.Character, *streamer.Observer, error) {
	player, err := w.AddCharacter(def)
	if err != nil {
		return physics.Character{}, nil, err
	}
	observer, err := w.AddObserver(streamer.ObserverDef{Follow: player})
	if err != nil {
		return physics.Character{}, nil, errors.Join(err, player.Remove())
	}
	return player, observer, nil
}

// Update runs one frame, as [terrane.World.Update] does, and gathers its events.
func (w *World) Update(elapsed time.Duration) error { return w.gather(w.World.Update(elapsed), true) }

// Step runs one tick, as [terrane.World.Step] does, and gathers its events.
func (w *World) Step() error { return w.gather(w.World.Step(), true) }

// Settle loads all that is wanted, as [terrane.World.Settle] does, and gathers the events of that.
func (w *World) Settle(ctx context.Context) error { return w.gather(w.World.Settle(ctx), false) }

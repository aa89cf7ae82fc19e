// Package sandbox runs a world by itself in real time, with a player and a writable inspector, as `terrane serve`
// does. It is for looking at a source before there is a game.
package sandbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Config sets up a sandbox. The zero value works.
type Config struct {
	Settings terrane.Config
	// Workers is the number of goroutines that step rigid bodies.
	Workers int
	// Inspector's Places come before those that are found in the source. The player starts at the first.
	Inspector inspect.Config
	// Toys puts things to knock over and to blow up on the 8 m about the start, which should be level and open.
	Toys bool
	// Frame, if it is set, is called before each frame.
	Frame func(*terrane.World)
}

// Sandbox is a world and its inspector.
type Sandbox struct {
	// Inspector answers while Run is running.
	Inspector *inspect.Inspector

	world    *terrane.World
	solver   *rigid.Solver
	breaking *destruction.System
	player   *player // or nil
	frame    func(*terrane.World)
}

// Open makes a world on a source. With a nil source it is empty, and has no player unless a place is given.
func Open(ctx context.Context, source landblock.Source, config Config) (*Sandbox, error) {
	world, err := terrane.New(source, config.Settings)
	if err != nil {
		return nil, err
	}
	solver, err := rigid.Attach(world.Physics(), rigid.Config{Workers: config.Workers})
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	breaking, err := destruction.Attach(world, solver, destruction.Config{Specks: 2048})
	if err != nil {
		return nil, errors.Join(err, solver.Close(), world.Close())
	}
	s, session := &Sandbox{world: world, solver: solver, breaking: breaking, frame: config.Frame}, protocol.Attach(world, solver)
	if source != nil {
		config.Inspector.Places = slices.Concat(config.Inspector.Places, sights(ctx, source))
	}
	if places := config.Inspector.Places; len(places) > 0 {
		if s.player, err = addPlayer(session, source, places[0].Position); err == nil && config.Toys {
			err = addToys(session, places[0].Position)
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	s.Inspector = inspect.New(session, config.Inspector)
	return s, nil
}

// Run runs 60 frames a second until ctx is done, and then returns nil.
func (s *Sandbox) Run(ctx context.Context) error {
	ticker := time.NewTicker(time.Second / physics.TickRate)
	defer ticker.Stop()
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case due := <-ticker.C:
			if err := s.update(due.Sub(last)); err != nil {
				return err
			}
			last = due
		}
	}
}

func (s *Sandbox) update(elapsed time.Duration) error {
	if s.frame != nil {
		s.frame(s.world)
	}
	if s.player != nil {
		s.player.rescue()
	}
	started := time.Now()
	if err := s.world.Update(elapsed); err != nil {
		return err
	}
	s.Inspector.Update(time.Since(started))
	return nil
}

// Close closes the world, and not its source. Call it when Run has returned.
func (s *Sandbox) Close() error {
	return errors.Join(s.breaking.Close(), s.solver.Close(), s.world.Close())
}

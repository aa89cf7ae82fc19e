package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// Config sets up a sandbox. The zero value works.
type Config struct {
	// Settings are the world's.
	Settings terrane.Config
	// Store, if it is set, is where the world lasts: it is saved every second, and when the sandbox closes. The caller
	// closes it after that. Warn, if it is set, is told on Run's goroutine when saves begin to fail, of entities that
	// cannot be read, and of edits whose statics have gone.
	Store store.Store
	Warn  func(error)
	// Workers is the number of goroutines that step rigid bodies.
	Workers int
	// Inspector must be Writable for the player to walk. Its Places come before those that are found in the source,
	// and the player starts at the first.
	Inspector inspect.Config
	// Toys puts things to knock over and to blow up, a pool and some villagers on the 12 m about the start, which should be level and open.
	Toys bool
	// Frame, if it is set, is called before each frame, on Run's goroutine, and may change the world.
	Frame func(*terrane.World)
}

// Sandbox is a world and its inspector. Call Run and Close from one goroutine at a time.
type Sandbox struct {
	inspector *inspect.Inspector
	world     *terrane.World
	solver    *rigid.Solver
	breaking  *destruction.System
	entities  *entity.System
	player    *player    // or nil
	villagers *villagers // or nil
	frame     func(*terrane.World)
	warn      func(error) // or nil
	// failing is true if the last save failed.
	failing bool
}

// Open makes a world on a source, in a sandbox that the caller must close. It loads a few landblocks to find places worth a visit,
// for up to 5 s or until ctx is done. With a nil source it is empty, and has no player unless a place is given.
func Open(ctx context.Context, source landblock.Source, config Config) (*Sandbox, error) {
	world, err := terrane.Open(source, config.Store, config.Settings)
	if err != nil {
		return nil, err
	}
	solver, err := rigid.Attach(world.Physics(), rigid.Config{Workers: config.Workers})
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	if err := water.Attach(world.Physics()); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	if _, err := nav.Attach(world, nav.Config{}); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	breaking, err := destruction.Attach(world, solver, destruction.Config{Specks: 2048})
	if err != nil {
		return nil, errors.Join(err, solver.Close(), world.Close())
	}
	// A trigger becomes a sensor, by its name. Other markers mean something only to a game.
	entities, err := entity.Attach(world, solver, entity.Config{Spawn: func(m marker.Marker) (entity.Def, error) {
		return entity.Def{Data: []byte(m.Name)}, nil
	}})
	if err != nil {
		return nil, errors.Join(err, world.Close())
	}
	s, session := &Sandbox{world: world, entities: entities, solver: solver, breaking: breaking, frame: config.Frame, warn: config.Warn}, protocol.Attach(world, solver)
	saved, err := terrane.ReadIdentity(context.WithoutCancel(ctx), world.Saver().View())
	if err = errors.Join(err, session.KeepObjects()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	config.Inspector.Places = slices.Clone(config.Inspector.Places)
	if source != nil {
		config.Inspector.Places = append(config.Inspector.Places, findPlaces(ctx, source)...)
	}
	if places := config.Inspector.Places; len(places) > 0 {
		if s.player, err = addPlayer(session, source, places[0].Position); err == nil && config.Toys {
			places[0].Facing = world.Grid().Point(-0.3, -1, 0) // which has the tower behind the other toys
			s.villagers, err = addVillagers(session, places[0].Position)
			err = errors.Join(err, addToys(session, places[0].Position, saved == nil))
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	world.Saver().SetInterval(time.Second)
	s.inspector = inspect.New(session, config.Inspector)
	return s, nil
}

// Inspector returns the world's inspector, to listen with or to mount. It answers while Run is running.
func (s *Sandbox) Inspector() *inspect.Inspector { return s.inspector }

// Run runs 60 frames a second until ctx is done, and then returns nil, or until an update fails.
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
	if s.villagers != nil {
		s.villagers.stroll()
	}
	started := time.Now()
	if err := s.world.Update(elapsed); err != nil {
		return err
	}
	s.inspector.Update(time.Since(started))
	s.reportStore()
	return nil
}

func (s *Sandbox) reportStore() {
	entityEvents := s.entities.AppendEvents(nil) // they wait until they are taken
	if s.warn == nil {
		return
	}
	for _, e := range entityEvents {
		if e.Kind == entity.Failed {
			s.warn(e.Err)
		}
	}
	for _, e := range s.world.Saver().Events() {
		if e.Kind == store.Failed && !s.failing {
			s.warn(fmt.Errorf("the world is not being saved: %w", e.Err))
		}
		s.failing = e.Kind == store.Failed || e.Kind == store.Slow && s.failing
	}
	for _, e := range s.world.Streamer().Events() {
		if e.Kind == streamer.Loaded && e.Err != nil {
			s.warn(e.Err)
		}
	}
}

// Close closes the world, and not its source or its store. Call it when Run has returned.
func (s *Sandbox) Close() error {
	return errors.Join(s.world.Close(), s.breaking.Close(), s.solver.Close())
}

package zones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

const (
	// DefaultInterval is the time between rounds, unless a Config says otherwise.
	DefaultInterval = 250 * time.Millisecond
	// hurry is how many times as often the rounds come while a lock is in use.
	hurry = 8

	systemName = "terrane.zones"
)

// Config sets up a server. The zero value works.
type Config struct {
	// Zone is this server's own land: the landblocks whose middles are in the box, at any height. It gets those back from a
	// server that holds them only because it has them near. Without a zone, it holds what it is first to have near.
	Zone geom.Box
	// Interval is the time between rounds. In each, the server saves, claims its land, and reads what others have changed.
	// 0 means DefaultInterval.
	Interval time.Duration
}

// Server is a world's place among the others. Its methods belong to the goroutine that may change the world.
type Server struct {
	world  *terrane.World
	shared store.Shared
	config Config
	zone   zone
	// entities and damage are nil if the world has none.
	entities *entity.System
	damage   *destruction.System

	land map[landblock.ID]*tenure
	// revised is the landblocks that others have changed, and that this world has yet to take up.
	revised []landblock.ID

	changes []*change
	// locking is true while any landblock is not unlocked, and unlockedAt is when that last ended.
	locking    bool
	unlockedAt time.Time
	// hurried is true while this server waits for a lock, or another waits for it.
	hurried bool

	// round is the one in hand, or nil, and begun is when the last one began.
	round   *round
	begun   time.Time
	open    context.Context
	shut    context.CancelFunc
	running sync.WaitGroup

	stats Stats
	// fatal is why this server can go no further.
	fatal error
}

// Attach makes a server of a world that was opened on a [store.Shared]. Attach the world's entities and destruction first.
// From then on, call the server's Update, Step and Settle in place of the world's.
func Attach(world *terrane.World, config Config) (*Server, error) {
	if world == nil || config.Interval < 0 {
		return nil, fmt.Errorf("%w: a server needs a world, and an interval that is not negative", collision.ErrArgument)
	}
	own := zoneIn(world.Grid(), config.Zone)
	if config.Zone.Empty() || own.empty() && config.Zone != (geom.Box{}) {
		return nil, fmt.Errorf("%w: the zone %v is inside out, or has the middle of no landblock", collision.ErrArgument, config.Zone)
	}
	shared, ok := world.Saver().Store().(store.Shared)
	if !ok {
		return nil, fmt.Errorf("%w: the world's store is not a shared one, as pgstore.Join and Memory.Join return", collision.ErrArgument)
	}
	config.Interval = cmp.Or(config.Interval, DefaultInterval)
	s := &Server{
		world: world, shared: shared, config: config, zone: own,
		entities: entity.Of(world), damage: destruction.Of(world), land: map[landblock.ID]*tenure{},
	}
	if err := physics.AddSystem(world.Physics(), physics.SystemDef[struct{}]{Name: systemName, Class: physics.Cosmetic, Value: s}); err != nil {
		return nil, err
	}
	s.open, s.shut = context.WithCancel(context.Background())
	world.Streamer().WatchNear(func(id landblock.ID, near bool) { s.tenureOf(id).near = near })
	world.Saver().SetGate(s.checkRecord)
	if s.entities != nil {
		s.entities.SetGate(s.Holds)
	}
	return s, nil
}

// Of returns the server that is attached to a world, or nil.
func Of(world *terrane.World) *Server {
	if world == nil {
		return nil
	}
	attached, _ := world.Physics().System(systemName).(*Server)
	return attached
}

// Update is the world's Update, and waits for nothing. While the lease has lapsed it runs no tick, since another server
// may be running the same entities. An error that wraps [store.ErrFenced] means that one is: close this server, its world
// and its store, and join again.
func (s *Server) Update(elapsed time.Duration) error {
	if running, err := s.attend(); !running {
		return err
	}
	return s.world.Update(elapsed)
}

// Step is [Server.Update] for the world's Step.
func (s *Server) Step() error {
	if running, err := s.attend(); !running {
		return err
	}
	return s.world.Step()
}

// attend sees to the rounds, and reports whether the world may run.
func (s *Server) attend() (running bool, err error) {
	lease := s.shared.Lease()
	if s.stats.Paused = errors.Is(lease, store.ErrLapsed); s.stats.Paused {
		return false, s.err()
	}
	if s.round != nil && s.round.ended() {
		s.finishRound()
	}
	if lease != nil {
		s.stop(lease)
	}
	if err := s.err(); err != nil {
		return false, err
	}
	s.makeChanges()
	if s.round == nil && s.roundIsDue() {
		s.beginRound()
	}
	return true, nil
}

// stop keeps the first reason why the server can go no further.
func (s *Server) stop(why error) {
	s.fatal = cmp.Or(s.fatal, why)
	s.dropChanges()
}

func (s *Server) err() error {
	switch {
	case s.fatal != nil:
		return s.fatal
	case entity.Of(s.world) != s.entities || destruction.Of(s.world) != s.damage:
		return fmt.Errorf("%w: entities and destruction must be attached to the world before the server is", collision.ErrArgument)
	}
	return nil
}

// roundIsDue lets a blast take effect first if it soon will, since a save would make the frame wait for it.
func (s *Server) roundIsDue() bool {
	interval := s.config.Interval
	if s.hurried || s.mayAsk() && len(s.changes) > 0 {
		interval /= hurry
	}
	if s.damage != nil && s.damage.Pending() {
		interval += s.config.Interval / 2
	}
	return time.Since(s.begun) >= interval
}

// Settle is the world's Settle. When it returns, the server also holds the near landblocks that were free, with their entities.
func (s *Server) Settle(ctx context.Context) error {
	var doubt error
	// The first round brings the edits up to date, and the second claims what has then loaded.
	for rounds := 0; rounds < 2 || doubt != nil || s.gaining(); {
		revisions := s.stats.Revisions
		if err := s.runRound(ctx); err != nil {
			return err
		}
		switch err := cmp.Or(s.stats.Err, s.world.Settle(ctx)); {
		case err == nil:
			rounds, doubt = rounds+1, nil
		case errors.Is(err, store.ErrDamaged) && (doubt == nil || s.stats.Revisions > revisions):
			doubt = err // edits that another server has just changed seem damaged until the next round
		default:
			return errors.Join(doubt, err)
		}
	}
	return nil
}

// runRound waits for the round in hand, and then for a new one.
func (s *Server) runRound(ctx context.Context) error {
	if err := s.waitForRound(ctx); err != nil {
		return err
	}
	if err := s.err(); err != nil {
		return err
	}
	s.beginRound()
	return s.waitForRound(ctx)
}

func (s *Server) waitForRound(ctx context.Context) error {
	if s.round == nil {
		return nil
	}
	select {
	case <-s.round.done:
		s.finishRound()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close saves once more, and waits for that. Close the world after it, and then the store, which frees the land at once.
func (s *Server) Close() error {
	if errors.Is(s.open.Err(), context.Canceled) {
		return nil
	}
	s.shut()
	s.running.Wait()
	s.stop(collision.ErrClosed)
	return s.world.Saver().Save().Wait(context.Background())
}

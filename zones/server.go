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
	"github.com/terrane/terrane/store"
)

// DefaultInterval is the time between rounds, unless a Config says otherwise.
const DefaultInterval = 250 * time.Millisecond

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
	// entities and damage are nil if the world has none.
	entities *entity.System
	damage   *destruction.System

	land map[landblock.ID]*tenure
	// revised is the landblocks that others have changed, and that this world has yet to take up.
	revised []landblock.ID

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
	if world == nil || config.Interval < 0 || config.Zone.Empty() {
		return nil, fmt.Errorf("%w: a server needs a world, a zone that is not inside out, and an interval that is not negative", collision.ErrArgument)
	}
	shared, ok := world.Saver().Store().(store.Shared)
	if !ok {
		return nil, fmt.Errorf("%w: the world's store is not a shared one, as pgstore.Join returns", collision.ErrArgument)
	}
	config.Interval = cmp.Or(config.Interval, DefaultInterval)
	s := &Server{
		world: world, shared: shared, config: config, entities: entity.Of(world), damage: destruction.Of(world), land: map[landblock.ID]*tenure{},
	}
	s.open, s.shut = context.WithCancel(context.Background())
	world.Streamer().WatchNear(s.noteNear)
	if s.entities != nil {
		s.entities.SetGate(s.Holds)
	}
	return s, nil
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
	if err := cmp.Or(s.err(), lease); err != nil {
		return false, err
	}
	if s.round == nil && s.roundIsDue() {
		s.beginRound()
	}
	return true, nil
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
	since := time.Since(s.begun)
	return since >= s.config.Interval && (s.damage == nil || !s.damage.Pending() || since >= s.config.Interval*3/2)
}

// Settle is the world's Settle. When it returns, the server also holds the near landblocks that were free, with their entities.
func (s *Server) Settle(ctx context.Context) error {
	// The first round brings the edits up to date, and the second claims what has then loaded.
	for rounds := 0; rounds < 2 || s.gaining(); rounds++ {
		if err := s.waitForRound(ctx); err != nil {
			return err
		}
		if err := s.err(); err != nil {
			return err
		}
		s.beginRound()
		if err := s.waitForRound(ctx); err != nil {
			return err
		}
		if err := cmp.Or(s.stats.Err, s.world.Settle(ctx)); err != nil {
			return err
		}
	}
	return nil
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
	s.fatal = collision.ErrClosed
	return s.world.Saver().Save().Wait(context.Background())
}

// Stats counts what a server holds and has done. The world's saver counts its saves.
type Stats struct {
	// Held is the landblocks that it holds, and Foreign the other ones that it has near.
	Held, Foreign int
	// Gained and Released count landblocks, and Revisions the times that it has taken up another server's changes to one.
	Gained, Released, Revisions uint64
	// Rounds counts those that have ended, and Failures those of them that failed. Err is why the last did, or nil.
	Rounds, Failures uint64
	Err              error
	// Paused is true while the lease has lapsed.
	Paused bool
}

// Stats returns the counts.
func (s *Server) Stats() Stats {
	stats := s.stats
	for _, t := range s.land {
		if t.phase == held {
			stats.Held++
		} else if t.near {
			stats.Foreign++
		}
	}
	return stats
}

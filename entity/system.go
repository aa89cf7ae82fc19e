package entity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/store"
)

const systemName = "terrane.entities"

var (
	// ErrNotFound is wrapped by the error for an id that no entity has.
	ErrNotFound = errors.New("there is no such entity")
	// ErrExists is wrapped by the error for keeping a second entity with one id, or a body or a joint twice.
	ErrExists = errors.New("it is already kept")
	// ErrNotAllowed is wrapped by the error for changing a stored entity in a landblock that the [Gate] refuses.
	ErrNotAllowed = errors.New("its landblock may not be live here")
)

// Config sets up a system. The zero value works.
type Config struct {
	// Spawn is called for each marker that has no entity yet, when its landblock comes near. It adds what the marker stands for to
	// the world and returns that, or else adds nothing. The entity gets the marker's id. If it returns no bodies, or is nil, a
	// trigger becomes a sensor, and any other marker is offered again the next time.
	Spawn func(marker.Marker) (Def, error)
	// Budget is the most that arriving and leaving may take of a tick. 0 means 1 ms, or less while the governor finds entities over
	// their budget. It counts work at the rates of a slow CPU and reads no clock, so peers in lockstep need the same.
	Budget time.Duration
}

// System is the entities of one world. Its methods belong to the goroutine that may change the world.
type System struct {
	world  *terrane.World
	solver *rigid.Solver
	table  *physics.BodyTable
	saver  *store.Saver
	config Config
	gate   Gate
	// server keeps apart the ids that are chosen by servers which share a store.
	server uint16

	state
	// nearNow is the landblocks that the streamer has near.
	nearNow landblockSet
	// firstSerial is that of the first id to be chosen since the store was opened.
	firstSerial uint64

	index   index
	reader  reader
	history history
	news    news
	// walk is scratch. surveying is the walk of a large group, which takes several ticks, and is empty if there is none.
	walk, surveying walk
	linked          []shadow.Owner
	unsaved         unsaved
	codec           codec
	// codecs has those of look-ups, which may run on other goroutines. era is for their keys.
	codecs sync.Pool
	era    uint64
	meter  meter
	tally  digest.Tally
	stats  Stats
	closed bool
}

// landblockSet is by [keyOf].
type landblockSet = persist.Map[uint64, bool]

func keyOf(id landblock.ID) uint64 { return uint64(uint32(id.J))<<32 | uint64(uint32(id.I)) }

func landblockOf(key uint64) landblock.ID { return landblock.ID{I: int32(key), J: int32(key >> 32)} }

// Attach gives a world its entities. solver is the world's. It reads one record of the store, and no entity until a landblock is near.
func Attach(world *terrane.World, solver *rigid.Solver, config Config) (*System, error) {
	if world == nil || solver == nil || solver.World() != world.Physics() || config.Budget < 0 {
		return nil, fmt.Errorf("%w: entities need a world, its rigid-body solver, and a budget that is not negative", collision.ErrArgument)
	}
	s := &System{world: world, solver: solver, table: world.Physics().Table(), saver: world.Saver(), config: config}
	if shared, ok := s.saver.Store().(store.Shared); ok {
		s.server, s.gate = shared.Number(), func(landblock.ID) bool { return false }
	}
	var err error
	if s.firstSerial, err = readSerial(s.saver.View(), s.server); err != nil {
		return nil, err
	}
	s.serial, s.savedSerial = s.firstSerial, s.firstSerial
	err = physics.AddSystem(world.Physics(), physics.SystemDef[state]{
		Name: systemName, Class: physics.Authoritative, Value: s, Step: s.step, Hash: s.hash, Close: s.close,
		Save: s.save, Load: s.load, Encode: (*state).encode, Decode: decodeState, Line: physics.EntityLine, Usage: s.usage,
	})
	if err != nil {
		return nil, err
	}
	s.codecs.New = func() any { return new(codec) }
	s.index.open()
	s.reader.open(world.Streamer())
	s.saver.AddPart(s.cut)
	world.AddSettler(s.Settle)
	if s.reader.lockstep > 0 {
		world.AddWaiter(s.late)
	}
	world.Streamer().WatchSwitches(s.refreshNear)
	world.Streamer().WatchNear(func(id landblock.ID, near bool) { s.nearNow.Set(keyOf(id), near) })
	return s, nil
}

// Of returns the system that is attached to a world, or nil.
func Of(world *terrane.World) *System { return terrane.SystemOf[*System](world, systemName) }

func (s *System) close() error {
	s.closed = true
	s.reader.close()
	return nil
}

// changing returns an error unless the entities may be changed now.
func (s *System) changing() error {
	if s.closed {
		return collision.ErrClosed
	}
	return s.world.Root().Guard().Check(guard.Change)
}

// step does a tick's share of the coming and going.
func (s *System) step() error {
	if s.closed {
		return nil
	}
	tick := s.world.Physics().Tick()
	limit := s.table.Savings.Limits[physics.EntityLine]
	budget := cmp.Or(s.config.Budget, time.Duration(limit.Of(int(time.Millisecond))))
	s.meter.begin(budget)
	s.follow(s.history.begin(tick, s.nearNow))
	if tick%reviewTicks == 0 {
		s.epoch++
	}
	s.unchecked = max(s.unchecked, min(patrolled, len(s.live)))
	var err error
	if s.transit.busy() {
		err = s.goOnInTransit()
	} else if err = s.leave(len(s.reads) > 0); !s.transit.busy() && !limit.Full {
		s.arrive(false)
	}
	s.stats.LastTick = s.meter.spent
	if s.meter.spent > budget {
		s.stats.Overruns++
	}
	return err
}

func (s *System) usage() physics.Usage {
	const entryBytes = 256 // with its places in the index
	return physics.Usage{Time: s.stats.LastTick, Bytes: int64(len(s.index.byID))*entryBytes + s.index.dataBytes}
}

// Settle runs no tick, and returns once every entity has come or gone that should, whatever the budget. It waits for the store.
// The Settle of a terrane.World includes it. Its error is that of a landblock which could not be read; the rest have settled.
func (s *System) Settle(ctx context.Context) error {
	if err := s.changing(); err != nil {
		return err
	}
	if err := s.finishTransit(); err != nil {
		return err
	}
	s.endSurvey()
	s.history.forget()
	s.meter.begin(unlimited)
	s.follow(s.nearNow)
	s.epoch += largeStay
	for k := range s.reads {
		s.reads[k].retry = 0
		s.start(&s.reads[k])
	}
	for k := range s.reads {
		select {
		case <-s.reads[k].job.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.arrive(true)
	s.unchecked = len(s.live)
	if err := s.leave(false); err != nil {
		return err
	}
	for _, r := range s.reads {
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// Stats counts a system's entities, and what it has done.
type Stats struct {
	Live int
	// Settled is true if nothing waits to come or go, but for landblocks that cannot be read.
	Settled bool
	// Pending is the near landblocks whose entities have not all arrived, and Unreadable those of them that wait to be read again.
	Pending, Unreadable int
	// Arrived, Left and Spawned count entities, and Failures the events of that kind.
	Arrived, Left, Spawned, Failures uint64
	// LastTick is the work that the last tick counted. Overruns counts the ticks in which one group took more than the budget.
	LastTick time.Duration
	Overruns uint64
}

// Stats returns the counts.
func (s *System) Stats() Stats {
	stats := s.stats
	stats.Live, stats.Pending = len(s.live)-len(s.free), len(s.reads)
	for k := range s.reads {
		if s.reads[k].err != nil {
			stats.Unreadable++
		}
	}
	stats.Settled = stats.Pending == stats.Unreadable && s.unchecked+len(s.suspects)+len(s.surveying.slots) == 0 && !s.transit.busy() && s.near == s.nearNow
	return stats
}

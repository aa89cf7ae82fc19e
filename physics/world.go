package physics

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
)

// TickRate is the number of ticks in a second, and TickSeconds the length of one.
const (
	TickRate    = 60
	TickSeconds = 1.0 / TickRate
)

// None is for a setting that should be zero, where 0 means the default: no Gravity, no StepUp, no Drag.
const None = -1

// MaxHistory is ten seconds.
const MaxHistory = 10 * TickRate

// ErrWaiting is the error of a Step that did not run, because in lockstep a landblock is late.
var ErrWaiting = errors.New("the tick waits for a landblock")

// Config sets up a world. The zero value works.
type Config struct {
	// Gravity is the downward acceleration in m/s². 0 means 9.81; see None.
	Gravity float64
	// MaxCatchUp is the most ticks that one Advance runs. Time beyond that is dropped. 0 means 4.
	MaxCatchUp int
	// Seed is that of every system's [Random].
	Seed uint64
	// History is how many ticks back a query's filter may look, or [Character.Resimulate] go, up to MaxHistory. It costs
	// memory for each owner that moves in each of them.
	History int
}

// World is a simulation. A root can have one.
type World struct {
	root       *collision.Root
	table      BodyTable
	sensors    sensorOverlaps
	hashes     ownerHashes
	pointPaths pointPaths
	// systems are in the order in which they step.
	systems                  []*system
	pacer                    Pacer // or nil
	streams, cosmeticStreams []stream
	closed                   bool

	maxCatchUp int64
	// owed is the time that has passed and not been simulated, in sixtieths of a nanosecond, so that a tick is
	// exactly a second's worth of them.
	owed    int64
	dropped uint64
	events  []Event
	drawing *Drawing
}

// New returns a world with no bodies.
func New(root *collision.Root, config Config) (*World, error) {
	if root == nil {
		return nil, fmt.Errorf("%w: there is no root to simulate on", collision.ErrArgument)
	}
	gravity := cmp.Or(config.Gravity, 9.81)
	if gravity == None {
		gravity = 0
	}
	if !(gravity >= 0 && gravity <= 1000) || config.MaxCatchUp < 0 {
		return nil, fmt.Errorf("%w: gravity must be from 0 to 1000 and MaxCatchUp not negative, not %g and %d",
			collision.ErrArgument, config.Gravity, config.MaxCatchUp)
	}
	if config.History < 0 || config.History > MaxHistory {
		return nil, fmt.Errorf("%w: History must be from 0 to %d ticks, not %d", collision.ErrArgument, MaxHistory, config.History)
	}
	w := &World{root: root, maxCatchUp: int64(cmp.Or(config.MaxCatchUp, 4))}
	w.table = BodyTable{Space: root.Space(), Owners: root.Owners(), Search: root.Searcher(), Gravity: gravity, Seed: config.Seed, world: w}
	w.table.recent = make([]tickLog, config.History+1)
	root.Owners().KeepHistory(config.History)
	return w, nil
}

// Root returns the root that the world runs on.
func (w *World) Root() *collision.Root { return w.root }

// Table returns the world's bodies, for a package that simulates or inspects them.
func (w *World) Table() *BodyTable { return &w.table }

// Pacer decides when ticks run, and what they give up. A terrane.World is its simulation's pacer. Both methods are
// called outside the guard.
type Pacer interface {
	// BeforeTick reports false if the tick must wait for a landblock.
	BeforeTick() (ready bool, err error)
	// AfterTick is called once the bodies have moved and the systems have stepped.
	AfterTick()
}

// SetPacer gives the world its pacer.
func (w *World) SetPacer(p Pacer) { w.pacer = p }

// Step runs one tick, or returns ErrWaiting.
func (w *World) Step() error {
	ran, err := w.run(1)
	if err == nil && ran == 0 {
		return ErrWaiting
	}
	return err
}

// Advance runs the ticks that fall due in the elapsed time, and returns how many. Those that must wait for a
// landblock stay due.
func (w *World) Advance(elapsed time.Duration) (ticks int, err error) {
	const tick = int64(time.Second)
	owed := w.owed + int64(max(0, min(elapsed, 24*time.Hour)))*TickRate
	due := min(owed/tick, w.maxCatchUp)
	if ticks, err = w.run(int(due)); err == nil || ticks > 0 {
		w.owed, w.dropped = owed%tick+(due-int64(ticks))*tick, w.dropped+uint64(owed/tick-due)
	}
	return ticks, err
}

func (w *World) run(ticks int) (ran int, err error) {
	if err := w.root.Guard().Check(guard.Step); err != nil {
		return 0, err
	}
	w.events = w.events[:0]
	for stepped := true; stepped && err == nil && ran < ticks; {
		if stepped, err = w.tick(); stepped {
			ran++
		}
	}
	if w.drawing != nil && ran > 0 {
		w.drawing.write(&w.table)
	}
	return ran, err
}

// tick runs one tick, and reports whether it did. A system's error does not undo it.
func (w *World) tick() (ran bool, err error) {
	if w.pacer != nil {
		if ready, err := w.pacer.BeforeTick(); !ready || err != nil {
			return false, err
		}
	}
	if err := w.simulate(); err != nil {
		return false, err
	}
	err = w.stepSystems()
	if w.pacer != nil {
		w.pacer.AfterTick()
	}
	w.table.Owners.Settle()
	if j := w.root.Journal(); j != nil {
		j.EndedTick()
	}
	return true, err
}

// Tick returns the number of ticks that have run.
func (w *World) Tick() uint64 { return w.table.Tick }

// DroppedTicks returns the number of ticks that Advance has dropped rather than catch up on.
func (w *World) DroppedTicks() uint64 { return w.dropped }

// Alpha returns how far the present is, from 0 to 1, between the last tick and the next.
func (w *World) Alpha() float64 { return min(1, float64(w.owed)/float64(time.Second)) }

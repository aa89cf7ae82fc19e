package physics

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/sim"
)

// TickRate is the number of ticks in a second.
const TickRate = sim.Rate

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
	// History is how many ticks back a query's filter may look, up to MaxHistory. It costs memory for each owner
	// that moves in each of them.
	History int
}

type handle = sim.Handle //nolint:unused // sim.Of reaches the inside through it

// World is a simulation. A root can have one.
type World struct {
	handle     //nolint:unused // as above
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
	w := &World{maxCatchUp: int64(cmp.Or(config.MaxCatchUp, 4))}
	w.sim().Scene, w.sim().Gravity = (*scene.Handle)(&root.Querier).Scene(), gravity
	w.sim().Seed = config.Seed
	w.sim().Scene.History.Keep(config.History)
	return w, nil
}

func (w *World) sim() *sim.World { return sim.Of(w) }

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
	s := w.sim()
	if err := s.Scene.Guard.Check(guard.Step); err != nil {
		return 0, err
	}
	w.events = w.events[:0]
	for ready := true; ran < ticks; ran++ {
		if s.Scene.Gate != nil {
			ready, err = s.Scene.Gate()
		}
		if ready && err == nil {
			err = w.governedTick()
		}
		if ready && err == nil && s.Extension != nil {
			if err = s.Extend(); err != nil {
				ran++
			}
		}
		if !ready || err != nil {
			break
		}
	}
	if w.drawing != nil && ran > 0 {
		w.drawing.write(s)
	}
	return ran, err
}

func (w *World) tick() error {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Step); err != nil {
		return err
	}
	defer s.Scene.Guard.Leave()
	s.Step()
	w.takeEvents()
	if j := s.Scene.Journal(); j != nil && s.Extension != nil {
		j.Called(sim.StepEntry)
	} else if j != nil {
		j.Stepped()
	}
	return nil
}

// Tick returns the number of ticks that have run.
func (w *World) Tick() uint64 { return w.sim().Tick }

// DroppedTicks returns the number of ticks that Advance has dropped rather than catch up on.
func (w *World) DroppedTicks() uint64 { return w.dropped }

// Alpha returns how far the present is, from 0 to 1, between the last tick and the next.
func (w *World) Alpha() float64 { return min(1, float64(w.owed)/float64(time.Second)) }

package terrane

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// Snapshot is a world at one moment: everything that affects its future. It keeps the records of the resident
// landblocks alive, and copies none. The zero value is empty. Do not copy one. Package replay writes one to a file.
type Snapshot struct {
	simulation physics.Snapshot  `wire:"simulation"`
	streaming  streamer.Snapshot `wire:"streaming"`
	pacing     pacing            `wire:"pacing"`
}

// Tick returns the number of ticks that had run.
func (s *Snapshot) Tick() uint64 { return s.simulation.Tick() }

// Physics returns the part of the snapshot that holds the simulation, its systems and the root.
func (s *Snapshot) Physics() *physics.Snapshot { return &s.simulation }

// Source returns the one that the world had, or nil if the snapshot was read from a file.
func (s *Snapshot) Source() landblock.Source { return s.streaming.Source() }

var (
	errNoSnapshot  = fmt.Errorf("%w: the snapshot is nil", collision.ErrArgument)
	errSharedStore = fmt.Errorf("%w: a world on a shared store cannot be restored, since the other servers would not go back with it",
		collision.ErrArgument)
)

// Save fills a snapshot. Into one that has been as large before, it does not allocate.
func (w *World) Save(into *Snapshot) error {
	if into == nil {
		return errNoSnapshot
	}
	// The streamer goes first, since it is what refuses a closed world, and the snapshot must then stay whole.
	if err := w.streamer.Save(&into.streaming); err != nil {
		return err
	}
	if err := w.physics.Save(&into.simulation); err != nil {
		return err
	}
	w.pacer.save(&into.pacing)
	return nil
}

// Restore puts the world back as it was, as often as it is asked to: the landblocks, the set of bodies, all
// their state, and any damage. The same calls then give the same bits as if it had never left. Handles from before the snapshot
// are good again; drop those made since, which the same calls will make again.
//
// In synchronous or lockstep streaming, the observers, the pins and what was being loaded go back too. Otherwise
// they stay as they are, and the streamer's commits of the last two seconds are made again before the same ticks.
// The governor likewise goes back if it counts work, and otherwise repeats its decisions of the last two seconds.
//
// The snapshot may be another world's, with the same source and configuration. Then the observers and pins are new
// ones, which follow nothing: take them from the streamer's Observers.
//
// After a [World.Switch], a snapshot of the other source is refused.
//
// A world on a [store.Shared] is refused: an entity that it had handed over would then be on two servers.
func (w *World) Restore(from *Snapshot) error {
	if from == nil {
		return errNoSnapshot
	}
	if _, shared := w.saver.Store().(store.Shared); shared {
		return errSharedStore
	}
	if err := w.streamer.Restore(&from.streaming, func() error { return w.physics.Restore(&from.simulation) }); err != nil {
		return err
	}
	return w.pacer.restore(&from.pacing)
}

// Hash returns a hash of all simulation state, the same on every CPU. It costs what has changed since the last.
func (w *World) Hash() (uint64, error) { return w.physics.Hash() }

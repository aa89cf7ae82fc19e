package physics

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/sim"
)

// Snapshot is a world and its root at one moment: everything that affects the future. It keeps the records of the
// resident landblocks alive, and copies none. The zero value is empty. Do not copy one.
//
// With a streamer or destruction, use the snapshots of a terrane.World, which also keep those in step.
type Snapshot sim.Holder

func (s *Snapshot) moment() *sim.Moment { return (*sim.Holder)(s).Moment() }

// Tick returns the number of ticks that had run.
func (s *Snapshot) Tick() uint64 { return s.moment().Tick }

var errNoSnapshot = fmt.Errorf("%w: the snapshot is nil", collision.ErrArgument)

// Save fills a snapshot. Into one that has been as large before, it does not allocate.
func (w *World) Save(into *Snapshot) error {
	if into == nil {
		return errNoSnapshot
	}
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Snapshot); err != nil {
		return err
	}
	defer s.Scene.Guard.Leave()
	s.Save(into.moment())
	return nil
}

// Restore puts the world and its root back as they were, as often as it is asked to. Running on gives the same bits
// as if they had never left. Handles from before the snapshot are good again; drop those made since, which the
// same calls will make again. The snapshot may be another world's, with the same source and solver settings.
func (w *World) Restore(from *Snapshot) error {
	if from == nil {
		return errNoSnapshot
	}
	s, m := w.sim(), from.moment()
	if err := s.Scene.Guard.Enter(guard.Snapshot); err != nil {
		return err
	}
	defer s.Scene.Guard.Leave()
	if m.Scene.Space != s.Scene.Space {
		return fmt.Errorf("%w: the snapshot is empty, or of a world with another grid", collision.ErrArgument)
	}
	if m.Tuning != s.Tuning() {
		return fmt.Errorf("%w: the snapshot's rigid-body solver had %d sub-steps, and this world's has %d (0 is no solver)",
			collision.ErrArgument, m.Tuning, s.Tuning())
	}
	s.Restore(m)
	w.events = w.events[:0]
	if j := s.Scene.Journal(); j != nil {
		j.Jumped()
	}
	return nil
}

// Hash returns a hash of all simulation state: owners, bodies, contacts, joints, vehicles, characters, the
// deterministic random streams, and which version of each landblock is resident. It is the same on every CPU and
// with any number of workers. The first costs the whole world, and each later one what has changed since.
func (w *World) Hash() (uint64, error) {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Snapshot); err != nil {
		return 0, err
	}
	defer s.Scene.Guard.Leave()
	return s.Hash(), nil
}

package physics

import "github.com/terrane/terrane/internal/sim"

// Class says how a system of the game takes part in hashes, snapshots and recordings.
type Class uint8

// The classes of system.
const (
	// Deterministic runs on every peer, from the same inputs. It is hashed, saved and recorded.
	Deterministic = Class(sim.Deterministic)
	// Authoritative runs on one peer, and the others get its results as inputs. It is saved and recorded, and
	// only those results are hashed.
	Authoritative = Class(sim.Authoritative)
	// Cosmetic changes nothing that is simulated, and is not hashed, saved or recorded.
	Cosmetic = Class(sim.Cosmetic)
)

// Random is the random numbers of one system, which follow from the world's seed and the system's name. Drawing
// from one system never shifts another's. It is a math/rand/v2 Source, for the goroutine that may change the world.
type Random struct {
	world  *World `wire:"world"`
	system string `wire:"system"`
	class  Class  `wire:"class"`
}

// Random returns a system's stream. Every call with one name and class gives the same stream.
func (w *World) Random(system string, class Class) Random {
	return Random{w, system, min(class, Cosmetic)}
}

// Uint64 draws a number.
func (r Random) Uint64() uint64 {
	s := r.world.sim()
	if j := s.Scene.Journal(); j != nil && r.class != Cosmetic {
		j.Called("physics.Random.Uint64", r)
	}
	return s.Draw(r.system, sim.Class(r.class))
}

// Range draws a number from low up to high, the same on every CPU.
func (r Random) Range(low, high float64) float64 {
	return low + float64((high-low)*float64(float64(r.Uint64()>>11)*0x1p-53))
}

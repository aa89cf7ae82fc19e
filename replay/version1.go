package replay

import (
	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Version 1 had two places for systems: the rigid-body solver's state was in the simulation, and destruction's beside
// it. Its recordings are of the first simulation, so they open and are not played.

// readVersion1 teaches a decoder the fields that have since moved.
func (d *decoder) readVersion1() {
	wire.Retired(&d.codec, "moment", func(into, simulation *physics.Snapshot) error {
		*into = *simulation
		return nil
	})
	wire.Retired(&d.codec, "Stepper", func(into *physics.Snapshot, state *string) error {
		return d.systemState(into.System(rigid.SystemName), *state)
	})
	wire.Retired(&d.codec, "extensionHash", func(into *physics.Snapshot, hash *uint64) error {
		into.System("destruction").Hash = *hash
		return nil
	})
	wire.Retired(&d.codec, "extension", func(into *terrane.Snapshot, state *string) error {
		return d.systemState(into.Physics().System("destruction"), *state)
	})
}

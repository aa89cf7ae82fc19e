package replay

import (
	"math"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Version 1 had two places for systems: the rigid-body solver's state was in the simulation, and destruction's beside
// it. It logged a command as its fields, one after another.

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

// readCommandVersion1 reads the arguments of the command that pointer points to.
func readCommandVersion1(log *wire.Reader, name string, pointer any) {
	fields := math.MaxInt
	if name == "sim.World.SetExtensionHash" {
		fields = 2 // it named no system
	}
	log.ReadFields(pointer, fields)
}

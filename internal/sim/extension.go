package sim

import (
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/wire"
)

// Extension is a system above the simulation that has state of its own. All that it does to the world goes through
// calls and commits that a recording logs, and so does its hash, so a replay needs no extension.
type Extension interface {
	// AfterTick is called outside the guard.
	AfterTick() error
	// Save copies its state into one that it returned before, or into a new one. Load restores that, or with nil its
	// first state; left is the tick that the world was at.
	Save(reuse Extended) Extended
	Load(from Extended, left uint64)
	// Read undoes [Extended.Append].
	Read(*wire.Reader) (Extended, error)
	// Close ends its goroutines. It is called outside the guard.
	Close() error
}

// Extended is an extension's saved state.
type Extended interface {
	// Empty reports whether it is the same as the extension's first state.
	Empty() bool
	Append(with *wire.Codec, to []byte) []byte
}

// ExtensionState is an Extended, or nil, as a field that a codec can stand in for.
type ExtensionState struct{ Value Extended }

// StepEntry is logged for a tick that an extension goes on with. What that does is then logged, and the tick's end.
const StepEntry = "step"

// Extend ends a tick in a world that has an extension.
func (w *World) Extend() error {
	err := w.Extension.AfterTick()
	if j := w.Scene.Journal(); j != nil {
		j.Stepped()
	}
	return err
}

// SetExtensionHash gives the world's hash that of the extension's state. of is the world's public face.
func (w *World) SetExtensionHash(of interface{ inside() *World }, hash uint64) {
	if hash == w.ExtensionHash {
		return
	}
	w.ExtensionHash = hash
	if j := w.Scene.Journal(); j != nil {
		j.Called("sim.World.SetExtensionHash", of, hash)
	}
}

// SetSurplus tells the scene what the extension has put in a column. of is the world's public face.
func (w *World) SetSurplus(of interface{ inside() *World }, u scene.Surplus) {
	if j := w.Scene.Journal(); w.Scene.SetSurplus(u) && j != nil {
		j.Called("sim.World.SetSurplus", of, u)
	}
}

// Package overlay lets a package above the streamer change each landblock on its way into the root.
package overlay

import (
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Compose returns a record with the present overlay in it, in place of any that it has, or the record itself if
// those are the same. Any goroutine may call it.
type Compose func(*landblock.Record) (*landblock.Record, error)

// Hook is a streamer's overlay.
type Hook struct {
	// Replace commits new versions of resident landblocks as one, and changes nothing else about them. The streamer
	// sets it.
	Replace func([]*landblock.Record) error
	// AppendObservers appends where each observer is now, in the order in which they were added. It sets that too.
	AppendObservers func(to []geom.Vec3) []geom.Vec3

	compose atomic.Pointer[Compose]
	version atomic.Uint64
}

// Attach sets the overlay, which must not change anything yet.
func (h *Hook) Attach(compose Compose) { h.compose.Store(&compose) }

// Changed says that what has been composed may be out of date.
func (h *Hook) Changed() { h.version.Add(1) }

// Version counts the calls of Changed. Read it before composing.
func (h *Hook) Version() uint64 { return h.version.Load() }

// Compose returns the record itself if it is nil or there is no overlay.
func (h *Hook) Compose(record *landblock.Record) (*landblock.Record, error) {
	if compose := h.compose.Load(); compose != nil && record != nil {
		return (*compose)(record)
	}
	return record, nil
}

// Handle is embedded in streamer.Streamer, and keeps Hook out of the public API: [Of] returns it.
type Handle struct{ hook Hook }

func (h *Handle) inside() *Hook { return &h.hook }

// Of returns the hook of a *streamer.Streamer.
func Of(s interface{ inside() *Hook }) *Hook { return s.inside() }

package kit

import (
	"cmp"
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// Event is one thing that happened. One of its fields is set, and the others are zero. No kind of event is 0, so a test
// such as e.Walker.Kind == nav.Arrived is safe on any event.
type Event struct {
	// Landblock is one that was loaded, changed or unloaded, or that failed to load.
	Landblock streamer.Event
	// Damaged is a destructible object whose surface has changed.
	Damaged destruction.ID
	// Entity is one that arrived, left or was removed, or that could not be read.
	Entity entity.Event
	// Physics is what happened to a body, a character, a sensor or a joint.
	Physics physics.Event
	// Walker is what happened to a character on its way to a goal.
	Walker nav.Event
	// Save is news of a save.
	Save store.Event
}

// Err returns what went wrong, if the event reports a problem of any kind.
func (e *Event) Err() error { return cmp.Or(e.Landblock.Err, e.Entity.Err, e.Save.Err) }

// Events returns all that happened in the last Update, Step or Settle, in the order of the fields of [Event]. So an entity
// has arrived before any event that names its bodies. The loop over them may change the world. The next frame reuses the slice.
func (w *World) Events() []Event { return w.frame.events }

// frame holds the events of one frame, and the buffers that they are taken into.
type frame struct {
	events   []Event
	entities []entity.Event
	walkers  []nav.Event
}

// gather takes the events of a call that returned err, and passes that on. Only a call that ticks renews the events of
// bodies and saves.
func (w *World) gather(err error, ticks bool) error {
	if errors.Is(err, collision.ErrBusy) {
		return err // the call that is under way owns the events
	}
	f := &w.frame
	clear(f.events)
	f.events = f.events[:0]
	if errors.Is(err, collision.ErrClosed) {
		return err
	}
	for _, e := range w.Streamer().Events() {
		f.events = append(f.events, Event{Landblock: e})
	}
	for _, id := range w.Destruction.TakeChanged() {
		f.events = append(f.events, Event{Damaged: id})
	}
	f.entities = w.Entities.AppendEvents(f.entities[:0])
	for _, e := range f.entities {
		f.events = append(f.events, Event{Entity: e})
	}
	if !ticks {
		return err
	}
	for _, e := range w.Physics().Events() {
		f.events = append(f.events, Event{Physics: e})
	}
	f.walkers = w.Navigation.AppendEvents(f.walkers[:0])
	for _, e := range f.walkers {
		f.events = append(f.events, Event{Walker: e})
	}
	for _, e := range w.Saver().Events() {
		f.events = append(f.events, Event{Save: e})
	}
	return err
}

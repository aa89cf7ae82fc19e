package sim

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// EventKind says what happened. Its values are those of physics.EventKind, which describes them.
type EventKind uint8

// The kinds of event.
const (
	ContactBegan EventKind = iota + 1
	ContactEnded
	SensorEntered
	SensorLeft
	FellAsleep
	Woke
	WasParked
	Resumed
	JointBroke
	Stopped
	FrameEntered
	FrameLeft
)

// Event is something that happened to a body. It is in the inner axes until package physics hands it on.
type Event struct {
	Kind  EventKind       `wire:"Kind"`
	Tick  uint64          `wire:"Tick"`
	Body  shadow.Owner    `wire:"Body"`
	Other collision.Thing `wire:"Other"`
	// Point, Normal (from Other to Body) and Impulse describe a contact that began.
	Point   geom.Vec3 `wire:"Point"`
	Normal  geom.Vec3 `wire:"Normal"`
	Impulse float64   `wire:"Impulse"`
	// Joint is the solver's id of a joint that broke.
	Joint uint64 `wire:"Joint"`
}

// Emit appends an event for a body, and returns it for the rest to be filled in.
func (w *World) Emit(kind EventKind, body int32) *Event {
	w.Scene.Touched.Add(body)
	w.Events = append(w.Events, Event{Kind: kind, Tick: w.Tick, Body: w.Scene.Handle(body)})
	return &w.Events[len(w.Events)-1]
}

// Name returns the game's name for a thing. For an owner, call it while the owner is still there.
func (w *World) Name(t scene.Thing) collision.Thing {
	if t.Kind&scene.FixedKinds == 0 {
		return collision.Thing{Kind: collision.Kind(t.Kind), Owner: w.Scene.Handle(int32(t.Key))}
	}
	return collision.Thing{Kind: collision.Kind(t.Kind), Landblock: w.Scene.Space.OutID(t.Home), Key: landblock.Key(t.Key)}
}

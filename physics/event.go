package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/sim"
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	// ContactBegan and ContactEnded are a dynamic Body starting and ceasing to touch Other.
	ContactBegan = EventKind(sim.ContactBegan)
	ContactEnded = EventKind(sim.ContactEnded)
	// SensorEntered and SensorLeft are Other starting and ceasing to overlap the sensor Body. Removing either is
	// leaving.
	SensorEntered = EventKind(sim.SensorEntered)
	SensorLeft    = EventKind(sim.SensorLeft)
	// FellAsleep and Woke are a dynamic Body coming to rest and being disturbed.
	FellAsleep = EventKind(sim.FellAsleep)
	Woke       = EventKind(sim.Woke)
	// WasParked and Resumed are Body stopping for want of absent content, and going on when that arrives.
	WasParked = EventKind(sim.WasParked)
	Resumed   = EventKind(sim.Resumed)
	// JointBroke is Joint, on Body, giving way.
	JointBroke = EventKind(sim.JointBroke)
	// Stopped is Body being halted because it was about to leave the world, or its numbers to stop being finite.
	Stopped = EventKind(sim.Stopped)
	// FrameEntered and FrameLeft are Body starting and ceasing to ride in the frame that Other carries.
	FrameEntered = EventKind(sim.FrameEntered)
	FrameLeft    = EventKind(sim.FrameLeft)
)

func (k EventKind) String() string {
	return [...]string{"none", "contact began", "contact ended", "sensor entered", "sensor left", "fell asleep", "woke",
		"parked", "resumed", "joint broke", "stopped", "frame entered", "frame left"}[min(k, FrameLeft)]
}

// Event is something that happened to a body.
type Event struct {
	Kind EventKind
	// Tick is the tick that it happened in, counting from 1.
	Tick uint64
	// Body may have been removed since.
	Body  Body
	Other collision.Thing
	// Point, Normal (from Other to Body) and Impulse, in N·s, describe a contact that began.
	Point, Normal geom.Vec3
	Impulse       float64
	// Joint is the ID of the joint that broke.
	Joint uint64
}

// Events returns what happened in the last Step or Advance, in order. The next one reuses the slice.
func (w *World) Events() []Event { return w.events }

func (w *World) takeEvents() {
	s := w.sim()
	for i := range s.Events {
		e := &s.Events[i]
		w.events = append(w.events, Event{
			EventKind(e.Kind), e.Tick, Body{w, e.Body}, e.Other, s.Scene.Space.Out(e.Point), s.Scene.Space.Out(e.Normal), e.Impulse, e.Joint,
		})
	}
	s.Events = s.Events[:0]
}

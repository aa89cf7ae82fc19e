package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	// ContactBegan and ContactEnded are a dynamic Body starting and ceasing to touch Other.
	ContactBegan EventKind = iota + 1
	ContactEnded
	// SensorEntered and SensorLeft are Other starting and ceasing to overlap the sensor Body. Removing either is
	// leaving. What crosses within one tick does both, in that order.
	SensorEntered
	SensorLeft
	// FellAsleep and Woke are a dynamic Body coming to rest and being disturbed.
	FellAsleep
	Woke
	// WasParked and Resumed are Body stopping for want of absent content, and going on when that arrives.
	WasParked
	Resumed
	// JointBroke is Joint, on Body, giving way.
	JointBroke
	// Stopped is Body being halted because it was about to leave the world, or its numbers to stop being finite.
	Stopped
	// FrameEntered and FrameLeft are Body starting and ceasing to ride in the frame that Other carries.
	FrameEntered
	FrameLeft
	// Crushed is Body, a dynamic body or a character, beginning to be squeezed by Other with nowhere to go.
	Crushed
	// Landed is the character Body coming down on Other. HitWall and HitCeiling are it beginning to press on Other.
	Landed
	HitWall
	HitCeiling
	// WaterEntered and WaterLeft are Body starting and ceasing to touch water.
	WaterEntered
	WaterLeft
	// ContactHit is a dynamic Body being stopped from [HitSpeed] or more by a static or the terrain that it already touches,
	// such as by the wall of a room whose floor it rolls on.
	ContactHit
)

// HitSpeed is the least speed of a [ContactHit], in m/s.
const HitSpeed = 4

func (k EventKind) String() string {
	return [...]string{"none", "contact began", "contact ended", "sensor entered", "sensor left", "fell asleep", "woke",
		"parked", "resumed", "joint broke", "stopped", "frame entered", "frame left",
		"crushed", "landed", "hit wall", "hit ceiling", "water entered", "water left", "contact hit"}[min(k, ContactHit)]
}

// Event is something that happened to a body.
type Event struct {
	Kind EventKind
	// Tick is the tick that it happened in, counting from 1.
	Tick uint64
	// Body may have been removed since.
	Body  Body
	Other collision.Thing
	// Point, Normal (from Other to Body) and Impulse, in N·s, describe a contact that began, or a hit.
	Point, Normal geom.Vec3
	Impulse       float64
	// Speed is how fast a character met what it landed on or hit, or a body the water, in m/s. For a contact, it
	// is how fast the centres were closing along the normal.
	Speed float64
	// Joint is the ID of the joint that broke.
	Joint uint64
}

// Events returns what happened in the last Step or Advance, in order. The next one reuses the slice.
func (w *World) Events() []Event { return w.events }

// Emit appends an event for a body, and returns it for the rest to be filled in, in the inner axes.
func (w *BodyTable) Emit(kind EventKind, body int32) *Event {
	w.Owners.Touch(body)
	w.events = append(w.events, Event{Kind: kind, Tick: w.Tick, Body: Body{w.world, w.Owners.Handle(body)}})
	return &w.events[len(w.events)-1]
}

// takeEvents hands the events that have been emitted to the game.
func (w *World) takeEvents() {
	t := &w.table
	for _, e := range t.events {
		e.Point, e.Normal = t.Space.Out(e.Point), t.Space.Out(e.Normal)
		w.events = append(w.events, e)
	}
	t.events = t.events[:0]
}

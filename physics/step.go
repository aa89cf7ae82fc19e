package physics

import (
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/shadow"
)

// Stepper is a rigid-body solver, as the tick sees it. Its methods are called within the root's guard.
type Stepper interface {
	// Step advances the dynamic bodies by one tick, and tells [BodyTable.Move] where they went.
	Step()
	// Carry says that the kinematic bodies have moved too, and Board that everything has.
	Carry()
	Board()
	// Disturbed says that a commit changed something near a dynamic body, or whether that is resident.
	Disturbed(body int32, cause shadow.Cause)
	// CatchUp says that the game is about to change a dynamic body, which must first take any ticks that it skipped.
	CatchUp(body int32)
	// KeepUp has a body at the reduced rate take the ticks that it owes now, because a sensor is near.
	KeepUp(body int32)
	// Changed says that a body of any kind has been added, or that the game has set its pose or velocity.
	Changed(body int32)
	// FilterChanged says that the game has changed what a body of any kind may collide with.
	FilterChanged(body int32)
	// Removing says that a body of any kind is about to be removed.
	Removing(body int32)
	// Push is a character walking into a dynamic body. It should apply, at the point, the impulse along the unit direction
	// that brings the point up to speed, but no more than most, and return it. If mass is not 0, the character has just
	// arrived at that speed, and what a collision of that mass would give comes on top of most.
	Push(body int32, point, direction geom.Vec3, speed, most, mass float64) float64

	// Tuning returns a number above 0 that stands for those of its settings that affect results.
	Tuning() int
	// Digest takes what it keeps for a body into a tally. When that changes, it calls Owners.Touch.
	Digest(t *digest.Tally, body int32)

	// AppendTouches appends a dynamic body's contact points. One between two dynamic bodies is listed for only one of
	// them. AppendWheels appends its wheels. Both only read, so they need no guard.
	AppendTouches(touches []ContactPoint, body int32) []ContactPoint
	AppendWheels(wheels []WheelPose, body int32) []WheelPose
}

// ContactPoint is a point of a body, and the direction in which something presses on it there.
type ContactPoint struct{ Point, Normal geom.Vec3 }

// WheelPose is where a vehicle's wheel is, in the chassis's own axes. Axle is a unit direction.
type WheelPose struct {
	Hub, Axle geom.Vec3
	Radius    float64
}

// simulate runs the part of a tick that moves bodies.
func (w *World) simulate() error {
	if err := w.root.Guard().Enter(guard.Step); err != nil {
		return err
	}
	defer w.root.Guard().Leave()
	t, journal := &w.table, w.root.Journal()
	t.Tick++
	t.beginTick()
	w.sensors.search.beginTick()
	if t.Surveying() && (t.Savings.Far > 0 || t.Savings.Stride > 1) {
		t.survey()
	}
	t.Owners.TakeDisturbed(t.resting, t.disturb)
	log := t.beginLog()
	log.moves = t.planKinematics(log.moves)
	t.prepareCharacters(log)
	t.Spent[Other] += t.Lap(0)

	// Dynamic bodies go first. The others are still where the last tick left them, and their velocities say where
	// they are going.
	if t.Stepper != nil {
		t.Stepper.Step()
	}
	t.moveKinematics(log.moves)
	if t.Stepper != nil {
		t.Stepper.Carry()
	}
	walked := t.moveCharacters(log)
	if t.Stepper != nil {
		t.Stepper.Board()
	}
	t.trackWaterOfDriven()
	t.Spent[Walking] += t.Lap(time.Duration(walked)*characterCost + time.Duration(len(t.Kinematics))*kinematicCost)
	t.Used[CharacterLine].Bytes = int64(len(t.Characters)) * characterBytes

	sensing := w.sensors.update(t)
	t.Owners.EndTick()
	t.Spent[Other] += t.Lap(sensing)
	t.endTick()
	w.takeEvents()
	if invariants.On {
		w.audit()
	}
	if journal != nil {
		journal.Stepped()
	}
	return nil
}

// resting reports whether a body stays as it is until something looks at it.
func (w *BodyTable) resting(i int32) bool {
	return w.Kind(i) == DynamicBody && (w.Bodies[i].State == Asleep || w.Bodies[i].State == Parked)
}

// disturb tells a body that a commit has changed something near it.
func (w *BodyTable) disturb(i int32, cause shadow.Cause) {
	w.Owners.Touch(i)
	switch w.Kind(i) {
	case DynamicBody:
		w.Stepper.Disturbed(i, cause)
	case CharacterBody:
		w.Character(i).Disturb(cause)
	case NoBody, KinematicBody:
	}
}

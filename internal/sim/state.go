package sim

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/walker"
)

// Version counts the changes to the simulation that alter its results. Two runs agree bit for bit only within one.
const Version = 1

// Moment is all that affects the future of a world and its scene.
type Moment struct {
	Scene   scene.State `wire:"Scene"`
	Tick    uint64      `wire:"Tick"`
	Gravity float64     `wire:"Gravity"`
	Seed    uint64      `wire:"Seed"`

	extensionHash uint64 `wire:"extensionHash"`

	detail    Detail      `wire:"detail"`
	observers []geom.Vec3 `wire:"observers"`

	bodies     []Body          `wire:"bodies"`
	kinematics []int32         `wire:"kinematics"`
	sensors    []int32         `wire:"sensors"`
	characters []int32         `wire:"characters"`
	walkers    []walker.Walker `wire:"walkers"`
	sensed     []Sensed        `wire:"sensed"`
	streams    []Stream        `wire:"streams"`
	// events are those that the game's own calls have caused since the last tick.
	events []Event `wire:"events"`

	// Stepper is the stepper's state, if there is one, and Tuning is its Tuning.
	Stepper StepperState `wire:"Stepper"`
	Tuning  int          `wire:"Tuning"`
}

// StepperState is what [Stepper.Save] returns, whose type only the stepper knows.
type StepperState struct{ Value any }

// Save copies the world into a moment. It allocates only if that has never been as large.
func (w *World) Save(to *Moment) {
	w.Scene.Save(&to.Scene)
	to.Tick, to.Gravity, to.Seed, to.extensionHash = w.Tick, w.Gravity, w.Seed, w.ExtensionHash
	to.detail, to.observers = w.Detail, append(to.observers[:0], w.Observers...)
	to.bodies, to.walkers = append(to.bodies[:0], w.Bodies...), append(to.walkers[:0], w.Walkers...)
	to.kinematics, to.sensors = append(to.kinematics[:0], w.Kinematics...), append(to.sensors[:0], w.Sensors...)
	to.characters, to.sensed = append(to.characters[:0], w.Characters...), append(to.sensed[:0], w.Sensed...)
	to.streams, to.events = append(to.streams[:0], w.streams...), append(to.events[:0], w.Events...)
	if to.Tuning = w.Tuning(); w.Stepper != nil {
		to.Stepper.Value = w.Stepper.Save(to.Stepper.Value)
	} else {
		to.Stepper.Value = nil
	}
}

// Tuning is 0 with no stepper, and otherwise a number that stands for those of its settings that affect results.
func (w *World) Tuning() int {
	if w.Stepper == nil {
		return 0
	}
	return w.Stepper.Tuning()
}

// Restore puts the world back at a moment with the same Space and Tuning.
func (w *World) Restore(from *Moment) {
	w.Scene.Restore(&from.Scene)
	w.Tick, w.Gravity, w.Seed, w.ExtensionHash = from.Tick, from.Gravity, from.Seed, from.extensionHash
	w.Detail, w.Observers = from.detail, append(w.Observers[:0], from.observers...)
	w.Bodies, w.Walkers = append(w.Bodies[:0], from.bodies...), append(w.Walkers[:0], from.walkers...)
	w.Kinematics, w.Sensors = append(w.Kinematics[:0], from.kinematics...), append(w.Sensors[:0], from.sensors...)
	w.Characters, w.Sensed = append(w.Characters[:0], from.characters...), append(w.Sensed[:0], from.sensed...)
	w.streams, w.Events = append(w.streams[:0], from.streams...), append(w.Events[:0], from.events...)
	if w.forget(); w.Stepper != nil {
		w.Stepper.Load(from.Stepper.Value)
	}
	if invariants.On {
		w.audit()
	}
}

// Holder is the underlying type of physics.Snapshot, which keeps Moment out of the public API.
type Holder struct {
	moment Moment `wire:"moment"`
}

// Moment returns what the holder wraps.
func (h *Holder) Moment() *Moment { return &h.moment }

// Package sim is the inside of a physics world: the table of bodies that characters, kinematic bodies and the
// rigid-body solver share, the order of a tick, and its events. Package physics is its public face.
//
// Everything here is in the inner axes, where Y is up; Scene.Space converts. Every body is an owner of the
// scene and has its owner's index, so its shape, pose and bounds are Scene.Owners[i], and the rest is Bodies[i].
//
// A tick runs in this order:
//
//  1. The owners that commits have disturbed are told, in the order of their indices.
//  2. The [Stepper] moves the dynamic bodies. Kinematic bodies and characters are still where the last tick left
//     them, and their velocities say where they are going.
//  3. Kinematic bodies move, and then what sleeps in a moving frame.
//  4. Characters move, in the order of their indices, and push dynamic bodies. Bodies then change frame.
//  5. Sensors compare what they overlap with what they did.
package sim

import (
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/flood"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/internal/scene"
)

// Rate is the number of ticks in a second, and Dt the length of one.
const (
	Rate = 60
	Dt   = 1.0 / Rate
)

// Stepper is a rigid-body solver, as the tick sees it. Its methods are called with the scene's guard held.
type Stepper interface {
	// Step advances the dynamic bodies by one tick, and tells [World.Move] where they went.
	Step()
	// Carry says that the kinematic bodies have moved too, and Board that everything has.
	Carry()
	Board()
	// Disturbed says that a commit changed something near a dynamic body, or whether that is resident.
	Disturbed(body int32, cause flood.Cause)
	// Changed says that a body of any kind has been added, or that the game has set its pose or velocity.
	Changed(body int32)
	// Removing says that a body of any kind is about to be removed.
	Removing(body int32)
	// Push is a character leaning or standing on a dynamic body. It should apply, at the point, the impulse along
	// the unit direction that brings the point up to speed, but no more than most.
	Push(body int32, point, direction geom.Vec3, speed, most float64)
	// AppendTouches appends the points at which a dynamic body is pressed on. One between two dynamic bodies is
	// listed for only one of them. It only reads, so it needs no guard.
	AppendTouches(touches []Touch, body int32) []Touch

	// Save copies the stepper's state into one that it returned before, or into a new one; Load restores that.
	Save(reuse any) any
	Load(from any)
	// Tuning returns a number above 0 that stands for those of its settings that affect results.
	Tuning() int
	// Digest takes what it keeps for a body into a tally. When that changes, it tells Scene.Touched.
	Digest(t *digest.Tally, body int32)
	// Close ends its goroutines. Steps go on without them.
	Close()
}

// Touch is a point of a body, and the direction in which something presses on it there.
type Touch struct{ Point, Normal geom.Vec3 }

// World is a simulation on one scene.
type World struct {
	Scene *scene.Scene
	// Tick is the number of ticks that have begun.
	Tick uint64
	// Gravity is the downward acceleration, in m/s².
	Gravity float64
	// Bodies is indexed like Scene.Owners, and may be shorter.
	Bodies []Body
	// Kinematics lists the kinematic bodies, and Sensors the bodies of any kind that only sense, both in order.
	Kinematics, Sensors []int32
	// Events is appended to by each system in its turn, in an order that never varies.
	Events  []Event
	Stepper Stepper // or nil
	// Extension may be nil. ExtensionHash stands for its state.
	Extension     Extension
	ExtensionHash uint64
	// Skipped is, while the stepper runs, the ticks before this one that its step also takes in.
	Skipped uint8
	// Closed is true once nothing more may be attached, since nothing would stop its goroutines.
	Closed bool

	crowd
	sensing
	randomness
	governed
	hashes hashing
}

// Handle is embedded in physics.World, and keeps World out of the public API: [Of] returns it.
type Handle struct{ world World }

func (h *Handle) inside() *World { return &h.world }

// Of returns the inside of a *physics.World.
func Of(w interface{ inside() *World }) *World { return w.inside() }

// Step runs one tick. The caller holds the scene's guard.
func (w *World) Step() {
	w.Scene.Journal() // so that the commits before this tick are recorded before it
	w.Tick++
	w.beginTick()
	w.Scene.Shadows.TakeDisturbed(func(i int32, cause flood.Cause) {
		w.Scene.Touched.Add(i)
		switch w.Kind(i) {
		case Dynamic:
			w.Stepper.Disturbed(i, cause)
		case Character:
			w.Walker(i).Disturb(cause)
		case None, Kinematic:
		}
	})
	w.Spent[Other] += w.Lap(0)
	if w.Stepper != nil {
		w.Stepper.Step()
	}
	w.moveKinematics()
	if w.Stepper != nil {
		w.Stepper.Carry()
	}
	w.moveCharacters()
	if w.Stepper != nil {
		w.Stepper.Board()
	}
	w.Spent[Walking] += w.Lap(time.Duration(len(w.Characters))*characterCost + time.Duration(len(w.Kinematics))*kinematicCost)
	w.sense()
	w.Scene.History.EndTick()
	w.Spent[Other] += w.Lap(time.Duration(len(w.Sensors)) * sensorCost)
	w.endTick()
	if invariants.On {
		w.audit()
	}
}

// Close ends the goroutines of the extension and the stepper.
func (w *World) Close() error {
	if w.Extension != nil {
		if err := w.Extension.Close(); err != nil {
			return err
		}
	}
	if err := w.Scene.Guard.Enter(guard.Close); err != nil {
		return err
	}
	defer w.Scene.Guard.Leave()
	if w.Closed = true; w.Stepper != nil {
		w.Stepper.Close()
	}
	return nil
}

func (w *World) moveKinematics() {
	for _, i := range w.Kinematics {
		b, o := &w.Bodies[i], &w.Scene.Owners[i]
		if b.Vel == (geom.Vec3{}) && b.Spin == (geom.Vec3{}) {
			continue
		}
		pos, rot := o.Pos.AddScaled(b.Vel, Dt), o.Rot
		if b.Spin != (geom.Vec3{}) {
			rot = geom.AxisAngle(b.Spin, float64(b.Spin.Len()*Dt)).Mul(rot).Unit()
		}
		if bounds := scene.BoundsOf(o.Pieces, pos, rot); w.Scene.Shadows.Holds(bounds) {
			w.Move(i, pos, rot, bounds)
		} else {
			b.Vel, b.Spin = geom.Vec3{}, geom.Vec3{}
			w.Emit(Stopped, i)
		}
	}
}

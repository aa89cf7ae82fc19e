package physics

import (
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// BodyTable is the bodies of a world, which characters, kinematic bodies and the rigid-body solver share. It is for
// packages that simulate or inspect: a game uses [Body] handles instead. It works in the inner axes, where Y is up, and
// trusts its arguments. Change it only within a command or a step.
//
// Every body is an owner of the root, and has its owner's index. So its shape, pose and bounds are Owners.At(i), and
// the rest is Bodies[i].
type BodyTable struct {
	Space  landblock.Space
	Owners *shadow.Owners
	Search *collision.Searcher
	// Bodies may be shorter than Owners.
	Bodies []BodyData
	// Kinematics lists the kinematic bodies, and Sensors the bodies of any kind that only sense, both in order.
	Kinematics, Sensors []int32
	crowd
	exclusions exclusions

	// Tick is the number of ticks that have begun.
	Tick uint64
	// Gravity is the downward acceleration, in m/s².
	Gravity float64
	Seed    uint64
	// Stepper moves the dynamic bodies, or is nil. While it runs, Skipped is the number of earlier ticks that its step
	// also covers.
	Stepper Stepper
	Skipped uint8
	// Liquid is the world's water, or nil.
	Liquid Liquid

	levelOfDetail
	Meter
	// events are those that the game has yet to be given.
	events []Event
	world  *World
}

var (
	errPose     = fmt.Errorf("%w: the pose is not finite, or the body there is outside the world or covers too much of it", collision.ErrArgument)
	errVelocity = fmt.Errorf("%w: a velocity or a spin is not finite, or is over %g", collision.ErrArgument, MaxSetSpeed)
	// ErrRemoved is the error for a stale handle of a body.
	ErrRemoved = fmt.Errorf("%w: the body has been removed", collision.ErrStale)
)

// Check turns a definition into what [BodyTable.Add] takes, and changes nothing.
func (w *BodyTable) Check(def *CommonDef) (o shadow.Placement, b BodyData, err error) {
	parts := def.Parts
	if def.Shape != nil {
		parts = append([]Part{{Shape: def.Shape}}, parts...)
	}
	if len(parts) == 0 {
		return o, b, (*shape.Shape)(nil).Err()
	}
	o = shadow.Placement{Kind: shadow.Solid, Managed: true, Pieces: make([]shadow.Piece, len(parts))}
	if def.Sensor {
		o.Kind = shadow.Sensor
	}
	numbers := int64(0)
	for i, p := range parts {
		if o.Pieces[i], err = shadow.NewPiece(w.Space, p.Shape, p.Position, p.Rotation); err != nil {
			return o, b, err
		}
		if p.Shape.Kind() == shape.KindMesh && (def.Kind != KinematicBody || def.Sensor) {
			return o, b, shadow.ErrMesh
		}
		if numbers += int64(o.Pieces[i].Numbers()); numbers > shape.MaxTriangles {
			return o, b, fmt.Errorf("%w: a body may have at most %d triangles and parts", shape.ErrInvalid, shape.MaxTriangles)
		}
	}
	f := def.Surface
	if o.Surface, err = f.Resolved(); err != nil {
		return o, b, fmt.Errorf("%w: %w", collision.ErrArgument, err)
	}
	var ok bool
	switch o.Pos, o.Rot, o.Bounds, ok = w.Owners.Pose(o.Pieces, def.Position, def.Rotation); {
	case !ok:
		return o, b, errPose
	case !def.Velocity.Within(MaxSetSpeed) || !def.Spin.Within(MaxSetSpeed):
		return o, b, errVelocity
	case !(def.Restitution >= 0 && def.Restitution <= 1):
		return o, b, fmt.Errorf("%w: restitution must be from 0 to 1, not %g", collision.ErrArgument, def.Restitution)
	}
	b = BodyData{Kind: def.Kind, Vel: w.Space.In(def.Velocity), Spin: w.Space.In(def.Spin), Mask: def.Mask, Group: def.Group, Restitution: float32(def.Restitution)}
	if b.Mask == 0 {
		b.Mask = ^landblock.Layers(0)
	}
	b.PrevPos, b.PrevRot = o.Pos, o.Rot
	return o, b, nil
}

// Add adds a checked body and returns its index. The stepper is told of any but a dynamic one, which is its own.
func (w *BodyTable) Add(o shadow.Placement, b BodyData) int32 {
	i := w.Owners.Add(o, rng.Hash(uint64(b.Kind), uint64(b.Mask), math.Float64bits(b.Vel.X), math.Float64bits(b.Vel.Y), math.Float64bits(b.Vel.Z)))
	for int(i) >= len(w.Bodies) {
		w.Bodies = append(w.Bodies, BodyData{})
	}
	w.Bodies[i] = b
	w.addToSurvey(i)
	w.notePlaced(i)
	if b.Kind == KinematicBody {
		w.Kinematics = insertSorted(w.Kinematics, i)
	}
	if o.Kind == shadow.Sensor {
		w.Sensors = insertSorted(w.Sensors, i)
	}
	if b.Kind != DynamicBody {
		w.Changed(i)
	}
	return i
}

// Remove removes a body of any kind.
func (w *BodyTable) Remove(i int32) {
	if w.Bodies[i].Wet {
		w.Emit(WaterLeft, i).Point = w.Owners.At(i).Pos
	}
	if w.Stepper != nil {
		w.Stepper.Removing(i)
	}
	if w.Bodies[i].Kind == CharacterBody {
		w.removeCharacter(i)
	}
	w.removeExclusions(i)
	w.Kinematics, w.Sensors = removeSorted(w.Kinematics, i), removeSorted(w.Sensors, i)
	w.Bodies[i] = BodyData{}
	w.Owners.Remove(i)
}

func insertSorted(list []int32, i int32) []int32 {
	at, _ := slices.BinarySearch(list, i)
	return slices.Insert(list, at, i)
}

func removeSorted(list []int32, i int32) []int32 {
	if at, ok := slices.BinarySearch(list, i); ok {
		return slices.Delete(list, at, at+1)
	}
	return list
}

// Kind returns the kind of the owner at an index.
func (w *BodyTable) Kind(i int32) BodyKind {
	if int(i) < len(w.Bodies) {
		return w.Bodies[i].Kind
	}
	return NoBody
}

// Commits returns a number that changes whenever the static world does.
func (w *BodyTable) Commits() uint64 { return w.world.root.Commits() }

// Carrier returns the body whose frame a body is in, or -1.
func (w *BodyTable) Carrier(i int32) int32 { return w.Bodies[i].Aboard - 1 }

// InMotion reports whether a body is awake and moving.
func (w *BodyTable) InMotion(i int32) bool {
	b := &w.Bodies[i]
	return b.State == Awake && (b.Vel != geom.Vec3{} || b.Spin != geom.Vec3{})
}

// Changed tells the stepper that the game has changed a body.
func (w *BodyTable) Changed(i int32) {
	w.Owners.Touch(i)
	if w.Stepper != nil {
		w.Stepper.Changed(i)
	}
}

// Move records where a body has gone in this tick. bounds must hold it there, and pass Owners.Holds.
func (w *BodyTable) Move(i int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	w.savePrevPose(i)
	w.noteStray(i)
	w.Owners.Move(i, pos, rot, bounds)
}

// Pad is Owners.Pad for a body, whose last step the box need not hold.
func (w *BodyTable) Pad(i int32, box geom.Box) {
	w.noteStray(i)
	w.Owners.Pad(i, box)
}

// Shift is Move for the workers of a step, each with bodies of its own. It reports false if the body needs Move after
// all. Call Owners.Shifted afterward.
func (w *BodyTable) Shift(i int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) bool {
	if w.Bodies[i].Moved+1 != w.Tick || len(w.Sensors) > 0 && w.swingsWide(i, rot) {
		return false
	}
	w.savePrevPose(i)
	return w.Owners.Shift(i, pos, rot, bounds)
}

// Moving is Move for a body that is known to stay within its padded bounds. The caller writes the pose and the bounds.
func (w *BodyTable) Moving(i int32) *shadow.Placement {
	w.savePrevPose(i)
	return w.Owners.Changing(i)
}

// savePrevPose keeps the pose that a body is about to move from, once in each tick.
func (w *BodyTable) savePrevPose(i int32) {
	if b, o := &w.Bodies[i], w.Owners.At(i); b.Moved != w.Tick {
		if b.Moved+1 != w.Tick {
			w.invalidateSurvey(i)
		}
		b.PrevPos, b.PrevRot, b.Moved, b.Skipped = o.Pos, o.Rot, w.Tick, w.Skipped
	}
}

// Drawn returns the pose to draw a body at, a fraction alpha of a tick after the last. A step of several ticks is shown
// over as many.
func (w *BodyTable) Drawn(i int32, alpha float64) (geom.Vec3, geom.Quat) {
	b, o := &w.Bodies[i], w.Owners.At(i)
	switch t := (float64(w.Tick-b.Moved) + alpha) / float64(b.Skipped+1); {
	case t >= 1:
		return o.Pos, o.Rot
	case t > 0:
		return b.PrevPos.AddScaled(o.Pos.Sub(b.PrevPos), t), b.PrevRot.Nlerp(o.Rot, t)
	}
	return b.PrevPos, b.PrevRot
}

// Teleport puts a body somewhere without its having passed between.
func (w *BodyTable) Teleport(i int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	w.catchUp(i)
	b := &w.Bodies[i]
	b.PrevPos, b.PrevRot = pos, rot
	w.notePlaced(i)
	w.invalidateSurvey(i)
	w.Owners.Move(i, pos, rot, bounds)
	if b.Kind == CharacterBody {
		b.Vel = b.Vel.Sub(w.Character(i).Carried)
		w.Character(i).Reset()
	}
	w.Changed(i)
}

// PointVelocity returns the velocity of the point of an owner that is at p.
func (w *BodyTable) PointVelocity(i int32, p geom.Vec3) geom.Vec3 {
	if w.Kind(i) == NoBody || w.Bodies[i].State == Parked {
		return geom.Vec3{}
	}
	b, o := &w.Bodies[i], w.Owners.At(i)
	return b.Vel.Add(b.Spin.Cross(p.Sub(o.Pos).Sub(o.Rot.Rotate(b.Centre))))
}

// catchUp has a dynamic body take the ticks that it skipped, before the game changes it.
func (w *BodyTable) catchUp(i int32) {
	if w.Kind(i) == DynamicBody {
		w.Stepper.CatchUp(i)
	}
}

// SetVelocity gives a dynamic or kinematic body a velocity and a spin, after it has taken any ticks that it skipped.
func (w *BodyTable) SetVelocity(i int32, vel, spin geom.Vec3) {
	w.catchUp(i)
	w.Bodies[i].Vel, w.Bodies[i].Spin = vel, spin
}

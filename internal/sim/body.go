package sim

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/landblock"
)

// Kind says what moves a body.
type Kind uint8

// The kinds of body.
const (
	// None is an index that is free, or an owner that the game moves itself.
	None Kind = iota
	Kinematic
	Dynamic
	Character
)

// State says whether a body is being simulated. Its values are those of physics.State.
type State uint8

// The states of a body.
const (
	Awake State = iota
	Asleep
	Parked
)

// MaxSpeed bounds the speeds and spins that a game may set.
const MaxSpeed = 1e5

// Body is the part of a body that its owner does not hold.
type Body struct {
	// Vel is the velocity of the body's centre, and Spin its angular velocity. The centre is at Centre in the
	// body's own axes: the centre of mass of a dynamic body, and the origin of any other.
	Vel    geom.Vec3 `wire:"Vel"`
	Spin   geom.Vec3 `wire:"Spin"`
	Centre geom.Vec3 `wire:"Centre"`
	// PrevPos and PrevRot are the pose before tick Moved, the last in which it moved.
	PrevPos geom.Vec3 `wire:"PrevPos"`
	PrevRot geom.Quat `wire:"PrevRot"`
	Moved   uint64    `wire:"Moved"`
	// Mask is the layers that it collides with. Two bodies collide if each is on a layer in the other's mask.
	Mask        landblock.Layers `wire:"Mask"`
	Restitution float32          `wire:"Restitution"`
	// Slot is for the system that moves the body, to find its own state by.
	Slot int32 `wire:"Slot"`
	// Aboard is one more than the index of the body whose frame it is in, or 0. The stepper sets it.
	Aboard int32 `wire:"Aboard"`
	Kind   Kind  `wire:"Kind"`
	State  State `wire:"State"`
	// Relevance is as of the last survey.
	Relevance Relevance `wire:"Relevance"`
	// Skipped is the ticks before Moved that its last step also took in.
	Skipped uint8 `wire:"Skipped"`
}

// Part is one shape of a body, in the game's axes. It has the fields of physics.Part.
type Part struct {
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
}

// Def is what every kind of body is made from, in the game's axes and with its defaults still to be filled in.
type Def struct {
	Kind           Kind
	Parts          []Part
	Position       geom.Vec3
	Rotation       geom.Quat
	Velocity, Spin geom.Vec3
	Surface        landblock.Surface
	Mask           landblock.Layers
	Restitution    float64
	Sensor         bool
}

// Errors for bad arguments.
var (
	ErrPose     = fmt.Errorf("%w: the pose is not finite, or the body there is outside the world or covers too much of it", collision.ErrArgument)
	ErrVelocity = fmt.Errorf("%w: a velocity or a spin is not finite, or is over %g", collision.ErrArgument, MaxSpeed)
	ErrStale    = fmt.Errorf("%w: the body has been removed", collision.ErrStale)
)

// Check turns a definition into what [World.Add] takes, and changes nothing.
func (w *World) Check(def *Def) (o scene.Owner, b Body, err error) {
	s := w.Scene
	if len(def.Parts) == 0 {
		return o, b, (*shape.Shape)(nil).Err()
	}
	o = scene.Owner{Kind: scene.OwnerKind, Managed: true, Pieces: make([]scene.Piece, len(def.Parts))}
	if def.Sensor {
		o.Kind = scene.SensorKind
	}
	for i, p := range def.Parts {
		if o.Pieces[i], err = s.NewPiece(p.Shape, p.Position, p.Rotation); err != nil {
			return o, b, err
		}
	}
	f := def.Surface
	if o.Surface, err = f.Resolved(); err != nil {
		return o, b, fmt.Errorf("%w: %w", collision.ErrArgument, err)
	}
	var ok bool
	switch o.Pos, o.Rot, o.Bounds, ok = s.Pose(o.Pieces, def.Position, def.Rotation); {
	case !ok:
		return o, b, ErrPose
	case !def.Velocity.Within(MaxSpeed) || !def.Spin.Within(MaxSpeed):
		return o, b, ErrVelocity
	case !(def.Restitution >= 0 && def.Restitution <= 1):
		return o, b, fmt.Errorf("%w: restitution must be from 0 to 1, not %g", collision.ErrArgument, def.Restitution)
	}
	b = Body{Kind: def.Kind, Vel: s.Space.In(def.Velocity), Spin: s.Space.In(def.Spin), Mask: def.Mask, Restitution: float32(def.Restitution)}
	if b.Mask == 0 {
		b.Mask = ^landblock.Layers(0)
	}
	b.PrevPos, b.PrevRot = o.Pos, o.Rot
	return o, b, nil
}

// Add adds a checked body and returns its index. The stepper is told of any but a dynamic one, which is its own.
func (w *World) Add(o scene.Owner, b Body) int32 {
	i := w.Scene.AddOwner(o)
	for int(i) >= len(w.Bodies) {
		w.Bodies = append(w.Bodies, Body{})
	}
	w.Bodies[i] = b
	w.watch(i)
	if b.Kind == Kinematic {
		w.Kinematics = insert(w.Kinematics, i)
	}
	if o.Kind == scene.SensorKind {
		w.Sensors = insert(w.Sensors, i)
	}
	if b.Kind != Dynamic {
		w.Changed(i)
	}
	return i
}

// Remove removes a body of any kind.
func (w *World) Remove(i int32) {
	if w.Stepper != nil {
		w.Stepper.Removing(i)
	}
	if w.Bodies[i].Kind == Character {
		w.removeWalker(i)
	}
	w.Kinematics, w.Sensors = remove(w.Kinematics, i), remove(w.Sensors, i)
	w.Bodies[i] = Body{}
	w.Scene.RemoveOwner(i)
}

func insert(list []int32, i int32) []int32 {
	at, _ := slices.BinarySearch(list, i)
	return slices.Insert(list, at, i)
}

func remove(list []int32, i int32) []int32 {
	if at, ok := slices.BinarySearch(list, i); ok {
		return slices.Delete(list, at, at+1)
	}
	return list
}

// Kind returns the kind of the owner at an index.
func (w *World) Kind(i int32) Kind {
	if int(i) < len(w.Bodies) {
		return w.Bodies[i].Kind
	}
	return None
}

// Carrier returns the body whose frame a body is in, or -1.
func (w *World) Carrier(i int32) int32 { return w.Bodies[i].Aboard - 1 }

// Underway reports whether a body is awake and moving.
func (w *World) Underway(i int32) bool {
	b := &w.Bodies[i]
	return b.State == Awake && (b.Vel != geom.Vec3{} || b.Spin != geom.Vec3{})
}

// Changed tells the stepper that the game has changed a body.
func (w *World) Changed(i int32) {
	w.Scene.Touched.Add(i)
	if w.Stepper != nil {
		w.Stepper.Changed(i)
	}
}

// Move records where a body has gone in this tick. bounds must hold it there, and Scene.Shadows.Holds them.
func (w *World) Move(i int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	w.leave(i)
	w.Scene.MoveOwner(i, pos, rot, bounds)
}

// Moving is Move for a body that is known to stay within its padded bounds. The caller writes the pose and the bounds.
func (w *World) Moving(i int32) *scene.Owner {
	w.leave(i)
	return w.Scene.Changing(i)
}

// leave keeps the pose that a body is about to move from.
func (w *World) leave(i int32) {
	if b, o := &w.Bodies[i], &w.Scene.Owners[i]; b.Moved != w.Tick {
		if b.Moved+1 != w.Tick {
			w.stir(i)
		}
		b.PrevPos, b.PrevRot, b.Moved, b.Skipped = o.Pos, o.Rot, w.Tick, w.Skipped
	}
}

// Drawn returns the pose to draw a body at, a share of a tick after the last. A step of several ticks is shown over
// as many.
func (w *World) Drawn(i int32, alpha float64) (geom.Vec3, geom.Quat) {
	b, o := &w.Bodies[i], &w.Scene.Owners[i]
	switch t := (float64(w.Tick-b.Moved) + alpha) / float64(b.Skipped+1); {
	case t >= 1:
		return o.Pos, o.Rot
	case t > 0:
		return b.PrevPos.AddScaled(o.Pos.Sub(b.PrevPos), t), b.PrevRot.Nlerp(o.Rot, t)
	}
	return b.PrevPos, b.PrevRot
}

// Teleport puts a body somewhere without its having passed between.
func (w *World) Teleport(i int32, pos geom.Vec3, rot geom.Quat, bounds geom.Box) {
	w.catchUp(i)
	b := &w.Bodies[i]
	b.PrevPos, b.PrevRot = pos, rot
	w.stir(i)
	w.Scene.MoveOwner(i, pos, rot, bounds)
	if b.Kind == Character {
		b.Vel = b.Vel.Sub(w.Walker(i).Carried)
		w.Walker(i).Reset()
	}
	w.Changed(i)
}

// PointVelocity returns the velocity of the point of an owner that is at p.
func (w *World) PointVelocity(i int32, p geom.Vec3) geom.Vec3 {
	if w.Kind(i) == None || w.Bodies[i].State == Parked {
		return geom.Vec3{}
	}
	b, o := &w.Bodies[i], &w.Scene.Owners[i]
	return b.Vel.Add(b.Spin.Cross(p.Sub(o.Pos).Sub(o.Rot.Rotate(b.Centre))))
}

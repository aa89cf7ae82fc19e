package physics

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/shadow"
)

// State says whether a body is being simulated.
type State uint8

// The states of a body.
const (
	Awake State = iota
	Asleep
	// Parked is waiting, unmoved, for content that is not resident.
	Parked
)

// String returns "awake", "asleep" or "parked".
func (s State) String() string { return [...]string{"awake", "asleep", "parked"}[min(s, Parked)] }

// Part is one convex shape of a body, placed in the body's own axes.
type Part struct {
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
}

// Body is the handle of a kinematic body, a dynamic body or a character. It can be copied and compared. Once the
// body is removed, those of its methods that can fail return an error that wraps collision.ErrStale.
type Body struct {
	world *World       `wire:"world"`
	owner shadow.Owner `wire:"owner"`
}

// Body returns the body that an owner is, such as one that a query hit.
func (w *World) Body(owner shadow.Owner) (Body, bool) {
	b := Body{w, owner}
	if _, _, err := b.find(); err != nil {
		return Body{}, false
	}
	return b, true
}

// Owner returns the owner that queries know the body as.
func (b Body) Owner() shadow.Owner { return b.owner }

// Thing returns what queries report when they hit the body. Put it in a filter's Ignore to cast a ray from inside the
// body, as from a character's eye.
func (b Body) Thing() collision.Thing {
	if s, i, err := b.find(); err == nil && s.Owners.At(i).Kind == shadow.Sensor {
		return collision.Thing{Kind: collision.Sensor, Owner: b.owner}
	}
	return collision.Thing{Kind: collision.Owner, Owner: b.owner}
}

// World returns the world that the body is in, or nil for the zero Body.
func (b Body) World() *World { return b.world }

func (b Body) find() (*BodyTable, int32, error) {
	if b.world != nil {
		if s, i := b.world.Table(), int32(b.owner.Index); s.Owners.Find(b.owner) != nil && s.Kind(i) != NoBody {
			return s, i, nil
		}
	}
	return nil, 0, ErrRemoved
}

// apply applies a command that changes a body.
func apply[C collision.Command](b Body, command C) error {
	if b.world == nil {
		return ErrRemoved
	}
	return collision.Apply(b.world.root, command)
}

// Pose is a position and a rotation.
type Pose struct {
	Position geom.Vec3
	Rotation geom.Quat
}

// Motion is where a body is and how it is moving, as of the last tick.
type Motion struct {
	Pose
	// Velocity is that of the centre of mass of a dynamic body, and of the position of any other. Spin is the
	// angular velocity, in the world's axes.
	Velocity, Spin geom.Vec3
	State          State
}

// Motion returns where the body is and how it is moving.
func (b Body) Motion() (Motion, error) {
	s, i, err := b.find()
	if err != nil {
		return Motion{}, err
	}
	space, o, body := s.Space, s.Owners.At(i), &s.Bodies[i]
	return Motion{Pose{space.Out(o.Pos), space.OutQuat(o.Rot)}, space.Out(body.Vel), space.Out(body.Spin), body.State}, nil
}

// Position returns where the body is. It lets an observer follow the body.
func (b Body) Position() (geom.Vec3, error) {
	m, err := b.Motion()
	return m.Position, err
}

// Interpolated returns the pose to draw: between those of its last two steps, by the world's Alpha.
func (b Body) Interpolated() (Pose, error) {
	s, i, err := b.find()
	if err != nil {
		return Pose{}, err
	}
	pos, rot := s.Drawn(i, b.world.Alpha())
	return Pose{s.Space.Out(pos), s.Space.OutQuat(rot)}, nil
}

// nowhere is the position of a body that has been removed. Queries and setters refuse it, which they would not the origin.
func nowhere() geom.Vec3 { return geom.V(math.NaN(), math.NaN(), math.NaN()) }

// Exists reports whether the body is in a world. It is false once the body has been removed, and for the zero Body.
func (b Body) Exists() bool {
	_, _, err := b.find()
	return err == nil
}

// At is [Body.Position] for use within an expression. For a body that has been removed, each coordinate is NaN.
func (b Body) At() geom.Vec3 {
	at, err := b.Position()
	if err != nil {
		return nowhere()
	}
	return at
}

// Drawn is [Body.Interpolated] for use within an expression. For a body that has been removed, each coordinate of the
// position is NaN.
func (b Body) Drawn() Pose {
	pose, err := b.Interpolated()
	if err != nil {
		return Pose{nowhere(), geom.Identity()}
	}
	return pose
}

// SetPose teleports the body, and wakes it. A character stays upright, whatever the rotation, and stops
// falling or flying.
func (b Body) SetPose(pose Pose) error { return apply(b, setPose{b, pose}) }

type setPose struct {
	body Body `wire:"body"`
	pose Pose `wire:"pose"`
}

func (setPose) Name() string { return "physics.Body.SetPose" }

func (c setPose) Run() error {
	t, i, err := c.body.find()
	if err != nil {
		return err
	}
	if t.Kind(i) == CharacterBody {
		c.pose.Rotation = geom.Quat{}
	}
	pos, rot, bounds, ok := t.Owners.Pose(t.Owners.At(i).Pieces, c.pose.Position, c.pose.Rotation)
	if !ok {
		return errPose
	}
	t.Teleport(i, pos, rot, bounds)
	return nil
}

// SetVelocity sets the body's velocity and spin, and wakes it. It throws a character, which keeps that velocity,
// on top of its own walk, until it lands. To copy a character, use [Character.State].
func (b Body) SetVelocity(velocity, spin geom.Vec3) error {
	return apply(b, setVelocity{b, velocity, spin})
}

type setVelocity struct {
	body     Body      `wire:"body"`
	velocity geom.Vec3 `wire:"velocity"`
	spin     geom.Vec3 `wire:"spin"`
}

func (setVelocity) Name() string { return "physics.Body.SetVelocity" }

func (c setVelocity) Run() error {
	t, i, err := c.body.find()
	switch {
	case err != nil:
		return err
	case !c.velocity.Within(MaxSetSpeed) || !c.spin.Within(MaxSetSpeed):
		return errVelocity
	case t.Kind(i) != CharacterBody:
		t.SetVelocity(i, t.Space.In(c.velocity), t.Space.In(c.spin))
	case !c.velocity.Within(MaxCharacterSpeed):
		return errSpeed
	default:
		t.Bodies[i].Vel = t.Space.In(c.velocity)
		t.Character(i).Throw(t.Bodies[i].Vel)
	}
	t.Changed(i)
	return nil
}

// Remove removes the body, and any joints on it.
func (b Body) Remove() error { return apply(b, removeBody{b}) }

type removeBody struct {
	body Body `wire:"body"`
}

func (removeBody) Name() string { return "physics.Body.Remove" }

func (c removeBody) Run() error {
	t, i, err := c.body.find()
	if err == nil {
		t.Remove(i)
	}
	return err
}

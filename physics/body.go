package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/sim"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// State says whether a body is being simulated.
type State uint8

// The states of a body.
const (
	Awake  = State(sim.Awake)
	Asleep = State(sim.Asleep)
	// Parked is waiting, unmoved, for content that is not resident.
	Parked = State(sim.Parked)
)

// String returns "awake", "asleep" or "parked".
func (s State) String() string { return [...]string{"awake", "asleep", "parked"}[min(s, Parked)] }

// Part is one convex shape of a body, placed in the body's own axes.
type Part struct {
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
}

// KinematicDef describes a body that moves only as it is told: a lift, a door, a sensor volume. Nothing stops
// it, not even absent ground.
type KinematicDef struct {
	// Shape is a sphere, a capsule, a box or a hull. It may be nil if there are Parts.
	Shape *shape.Shape
	// Parts are further shapes.
	Parts    []Part
	Position geom.Vec3
	Rotation geom.Quat
	// Velocity and Spin are held until they are set again.
	Velocity, Spin geom.Vec3
	landblock.Surface
	// Mask is the layers that it collides with or senses. 0 means all.
	Mask landblock.Layers
	// Restitution is how much of a dynamic body's speed it gives back, from 0 to 1.
	Restitution float64
	// Sensor makes it report the bodies that enter and leave it, and block nothing.
	Sensor bool
}

// AddKinematic adds a kinematic body.
func (w *World) AddKinematic(def KinematicDef) (Body, error) {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Change); err != nil {
		return Body{}, err
	}
	defer s.Scene.Guard.Leave()
	var parts []sim.Part
	if def.Shape != nil {
		parts = append(parts, sim.Part{Shape: def.Shape})
	}
	for _, p := range def.Parts {
		parts = append(parts, sim.Part(p))
	}
	owner, body, err := s.Check(&sim.Def{
		Kind: sim.Kinematic, Parts: parts, Position: def.Position, Rotation: def.Rotation, Velocity: def.Velocity, Spin: def.Spin,
		Surface: def.Surface, Mask: def.Mask, Restitution: def.Restitution, Sensor: def.Sensor,
	})
	if err != nil {
		return Body{}, err
	}
	if j := s.Scene.Journal(); j != nil {
		j.Called("physics.World.AddKinematic", w, def)
	}
	return Body{w, s.Scene.Handle(s.Add(owner, body))}, nil
}

// Body is the handle of a kinematic body, a dynamic body or a character. It can be copied and compared. Once the
// body is removed, its methods return an error that wraps collision.ErrStale.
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
	if s, i, err := b.find(); err == nil && collision.Kind(s.Scene.Owners[i].Kind) == collision.Sensor {
		return collision.Thing{Kind: collision.Sensor, Owner: b.owner}
	}
	return collision.Thing{Kind: collision.Owner, Owner: b.owner}
}

// World returns the world that the body is in, or nil for the zero Body.
func (b Body) World() *World { return b.world }

func (b Body) find() (*sim.World, int32, error) {
	if b.world != nil {
		if s, i := b.world.sim(), int32(b.owner.Index); s.Scene.Owner(b.owner) != nil && s.Kind(i) != sim.None {
			return s, i, nil
		}
	}
	return nil, 0, sim.ErrStale
}

// change runs a change to a live body within the guard.
func (b Body) change(do func(s *sim.World, i int32) error) error {
	if b.world == nil {
		return sim.ErrStale
	}
	g := &b.world.sim().Scene.Guard
	if err := g.Enter(guard.Change); err != nil {
		return err
	}
	defer g.Leave()
	s, i, err := b.find()
	if err != nil {
		return err
	}
	return do(s, i)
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
	space, o, body := s.Scene.Space, &s.Scene.Owners[i], &s.Bodies[i]
	return Motion{Pose{space.Out(o.Pos), space.OutQuat(o.Rot)}, space.Out(body.Vel), space.Out(body.Spin), State(body.State)}, nil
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
	return Pose{s.Scene.Space.Out(pos), s.Scene.Space.OutQuat(rot)}, nil
}

// SetPose teleports the body, and wakes it. A character stays upright, whatever the rotation, and stops
// falling or flying.
func (b Body) SetPose(pose Pose) error {
	return b.change(func(s *sim.World, i int32) error {
		if s.Kind(i) == sim.Character {
			pose.Rotation = geom.Quat{}
		}
		pos, rot, bounds, ok := s.Scene.Pose(s.Scene.Owners[i].Pieces, pose.Position, pose.Rotation)
		if !ok {
			return sim.ErrPose
		}
		s.Teleport(i, pos, rot, bounds)
		if j := s.Scene.Journal(); j != nil {
			j.Called("physics.Body.SetPose", b, pose)
		}
		return nil
	})
}

// SetVelocity sets the body's velocity and spin, and wakes it. It throws a character, which keeps that velocity,
// on top of its own walk, until it lands. So to copy a character, give it the other's [Footing].Thrown, and not the
// Velocity of its Motion, which includes the walk.
func (b Body) SetVelocity(velocity, spin geom.Vec3) error {
	return b.change(func(s *sim.World, i int32) error {
		if !velocity.Within(sim.MaxSpeed) || !spin.Within(sim.MaxSpeed) {
			return sim.ErrVelocity
		}
		body := &s.Bodies[i]
		if body.Kind == sim.Character && !velocity.Within(MaxCharacterSpeed) {
			return errSpeed
		}
		if body.Kind == sim.Character {
			body.Vel = s.Scene.Space.In(velocity)
			s.Walker(i).Throw(body.Vel)
		} else {
			s.SetVelocity(i, s.Scene.Space.In(velocity), s.Scene.Space.In(spin))
		}
		s.Changed(i)
		if j := s.Scene.Journal(); j != nil {
			j.Called("physics.Body.SetVelocity", b, velocity, spin)
		}
		return nil
	})
}

// Remove removes the body, and any joints on it.
func (b Body) Remove() error {
	return b.change(func(s *sim.World, i int32) error {
		s.Remove(i)
		if j := s.Scene.Journal(); j != nil {
			j.Called("physics.Body.Remove", b)
		}
		return nil
	})
}

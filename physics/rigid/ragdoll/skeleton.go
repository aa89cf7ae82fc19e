package ragdoll

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	// NoParent is the Parent of a bone whose pose is in the world.
	NoParent = -1
	// MaxBones is the most that a skeleton may have.
	MaxBones = 4096
	// MaxBodies is the most of its bones that may have Parts.
	MaxBodies = 256
)

// Skeleton lists bones, each after its parent. The first that has Parts is the ragdoll's root, and all the others that
// have Parts must descend from it.
type Skeleton []Bone

// Bone is one bone of a skeleton. Its vectors are in its own axes, and its limits count from the bind pose.
type Bone struct {
	Name string
	// Parent is the index of an earlier bone, or NoParent.
	Parent int
	// Bind is its bind pose, in its parent's axes.
	Bind physics.Pose

	// Parts are the shapes of its body. A bone with none, such as a finger, is not simulated and uses no field below.
	Parts []physics.Part
	// Mass is in kg. With 0 it is as dense as water.
	Mass float64

	// Joint joins it, at its origin, to the nearest ancestor that has a body. It is rigid.Spherical, the default,
	// rigid.Revolute or rigid.Weld. The root has none.
	Joint rigid.JointKind
	// Axis is that of a hinge or of the twist. For the twist it is by default toward the bone's centre of mass.
	Axis geom.Vec3
	// Limits bound the angle about Axis.
	Limits *rigid.Limits
	// Cone, if above 0, is the greatest angle between Axis and ConeAxis, which stays with the parent. ConeAxis is Axis by
	// default; a hip's leans forward.
	Cone     float64
	ConeAxis geom.Vec3
	// Torque is the most that the joint applies when it is driven with a strength of 1, in N·m. 0 means four times what
	// holds the bone and its descendants out level on Earth.
	Torque float64
	// Friction is the torque that resists any turn. 0 means a hundredth of Torque; see physics.None.
	Friction float64
}

// Capsule returns a part that holds the points within radius of the line between two points of a bone. It needs the
// world's grid because a shape.Capsule stands along its up axis.
func Capsule(grid landblock.Grid, from, to geom.Vec3, radius float64) physics.Part {
	along := to.Sub(from)
	return physics.Part{
		Shape: shape.Capsule(radius, float64(along.Len()/2)), Position: from.AddScaled(along, 0.5),
		Rotation: shortestTurn(grid.Point(0, 0, 1), along),
	}
}

// Index returns the index of the first bone with a name, or -1.
func (s Skeleton) Index(name string) int {
	return slices.IndexFunc(s, func(b Bone) bool { return b.Name == name })
}

// BindPose returns a new copy of the bind pose, with the skeleton's origin at a place in the world.
func (s Skeleton) BindPose(origin physics.Pose) []physics.Pose {
	pose := make([]physics.Pose, len(s))
	for i := range s {
		if pose[i] = normalised(s[i].Bind); s[i].Parent == NoParent {
			pose[i] = compose(normalised(origin), pose[i])
		}
	}
	return pose
}

// ToWorld replaces the contents of into, which may be pose itself, by where each bone of a pose is in the world.
func (s Skeleton) ToWorld(into, pose []physics.Pose) ([]physics.Pose, error) {
	if len(pose) != len(s) {
		return into[:0], errLength(len(pose), len(s))
	}
	into = into[:0]
	for i, p := range pose {
		if err := cmp.Or(s.checkParent(i), s.checkPose(i, p)); err != nil {
			return into[:0], err
		}
		if p = normalised(p); s[i].Parent != NoParent {
			p = compose(into[s[i].Parent], p)
		}
		into = append(into, p)
	}
	return into, nil
}

func (s Skeleton) checkParent(i int) error {
	if parent := s[i].Parent; parent < NoParent || parent >= i {
		return s.blame(i, badArgument("its parent must be an earlier bone or NoParent, not %d", parent))
	}
	return nil
}

func (s Skeleton) checkPose(i int, p physics.Pose) error {
	if !p.Position.Within(1e100) || !p.Rotation.Finite() {
		return s.blame(i, badArgument("its pose is not finite"))
	}
	return nil
}

// checkJoint checks what the solver does not.
func (b *Bone) checkJoint() error {
	switch kind := b.kind(); {
	case kind != rigid.Spherical && kind != rigid.Revolute && kind != rigid.Weld:
		return badArgument("its joint must be spherical, revolute or a weld, not %v", kind)
	case !(b.Torque >= 0 && b.Torque <= maxTorque):
		return badArgument("its torque must be from 0 to %g, not %g", maxTorque, b.Torque)
	case !b.ConeAxis.Within(math.MaxFloat32) || b.ConeAxis != geom.Vec3{} && b.Cone == 0:
		return badArgument("its ConeAxis must be finite, and needs a Cone")
	}
	return nil
}

func (b *Bone) kind() rigid.JointKind { return cmp.Or(b.Joint, rigid.Spherical) }

// blame names the bone that an error is about.
func (s Skeleton) blame(i int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bone %d %q: %w", i, s[i].Name, err)
}

func errLength(pose, skeleton int) error {
	return badArgument("the pose has %d bones, and the skeleton %d", pose, skeleton)
}

func badArgument(format string, args ...any) error {
	return fmt.Errorf("%w: %s", collision.ErrArgument, fmt.Sprintf(format, args...))
}

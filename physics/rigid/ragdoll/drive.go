package ragdoll

import (
	"cmp"
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// MaxStrength bounds each number of a [Strength].
const MaxStrength = 100

// Strength is how hard a ragdoll is driven. At 0 a part is limp, and at 1 it holds its pose.
type Strength struct {
	// Joints multiplies the Torque of every bone. Joints turn bones against each other, and so cannot keep a balance.
	Joints float64
	// Root pulls the root to its place in the world. At 1 it has ten times the ragdoll's weight on Earth.
	Root float64
	// Bones, if it is not nil, has a further factor for each bone's joint, as for an arm that has been hit.
	Bones []float64
}

func (s *Strength) check(bones int) error {
	if s.Bones != nil && len(s.Bones) != bones {
		return badArgument("there are strengths for %d bones, and the skeleton has %d", len(s.Bones), bones)
	}
	err := cmp.Or(checkStrength(s.Joints), checkStrength(s.Root))
	for _, each := range s.Bones {
		err = cmp.Or(err, checkStrength(each))
	}
	return err
}

func checkStrength(strength float64) error {
	if !(strength >= 0 && strength <= MaxStrength) {
		return badArgument("a strength must be from 0 to %d, not %g", MaxStrength, strength)
	}
	return nil
}

// Drive pulls the ragdoll toward a pose until the next Drive or Relax, and wakes it. It goes as near as its limits let it.
// It allocates only when it begins to hold the root, or tips that by a further right angle. If it fails, it has changed nothing.
func (r *Ragdoll) Drive(pose []physics.Pose, strength Strength) error {
	if err := cmp.Or(r.checkBodies(), strength.check(len(r.skeleton)), r.place(r.world, pose)); err != nil {
		return err
	}
	if err := r.holdRoot(r.world[r.limbs[0].bone], strength.Root); err != nil {
		return err
	}
	for k := 1; k < len(r.limbs); k++ {
		l, share := &r.limbs[k], strength.Joints
		if strength.Bones != nil {
			share = float64(share * strength.Bones[l.bone])
		}
		if err := r.pull(l, relative(r.world[r.limbs[l.parent].bone], r.world[l.bone]), share); err != nil {
			return err
		}
	}
	return nil
}

// Relax makes the ragdoll limp, and wakes it.
func (r *Ragdoll) Relax() error {
	err := r.checkBodies()
	if err == nil {
		err = r.holdRoot(physics.Pose{}, 0)
	}
	for k := 1; k < len(r.limbs) && err == nil; k++ {
		err = r.pull(&r.limbs[k], physics.Pose{}, 0)
	}
	return err
}

// pull drives a limb toward a pose in its parent's axes. It passes over a joint that the game has removed.
func (r *Ragdoll) pull(l *limb, target physics.Pose, strength float64) error {
	if r.skeleton[l.bone].kind() == rigid.Weld {
		return nil
	}
	err := l.joint.SetSpring(l.muscle.spring(strength))
	if err == nil && strength > 0 {
		err = l.joint.SetTargetPose(physics.Pose{Rotation: target.Rotation})
	}
	if errors.Is(err, collision.ErrStale) {
		return nil
	}
	return err
}

// holdRoot pulls the root toward a pose with a six-axis joint to the world, which is there only while it has a strength.
func (r *Ragdoll) holdRoot(target physics.Pose, strength float64) (err error) {
	joint, held := r.findHold()
	switch space := r.solver.World().Table().Space; {
	case strength == 0 && held:
		return joint.Remove()
	case strength == 0:
		return nil
	case !space.Holds(space.In(target.Position)):
		return badArgument("the root would be outside the world, at %v", target.Position)
	case held && r.tipsFar(joint, target.Rotation):
		if held, err = false, joint.Remove(); err != nil {
			return err
		}
	}
	if !held {
		if joint, err = r.addHold(target); err != nil {
			return err
		}
	}
	linear, angular := r.hold.linear.spring(strength), r.hold.angular.spring(strength)
	for k, spring := range [...]rigid.Spring{linear, linear, linear, angular, angular, angular} {
		err = cmp.Or(err, joint.SetAxis(rigid.AlongX+k, rigid.JointAxis{Free: true, Spring: spring}))
	}
	return cmp.Or(err, joint.SetTargetPose(target))
}

// findHold looks for the joint each time, since a rollback may have added or removed it.
func (r *Ragdoll) findHold() (rigid.Joint, bool) {
	for joint := range r.solver.JointsOf(r.Root()) {
		kind, _ := joint.Kind()
		if _, b, _ := joint.Bodies(); kind == rigid.SixAxis && b == (physics.Body{}) {
			return joint, true
		}
	}
	return rigid.Joint{}, false
}

// addHold has the joint twist about the vertical, which is how a root turns most.
func (r *Ragdoll) addHold(at physics.Pose) (rigid.Joint, error) {
	x, _, up := r.holdAxes()
	return r.solver.AddJoint(rigid.JointDef{
		Kind: rigid.SixAxis, A: r.Root(), Rest: &rigid.RestPose{A: at}, Anchor: at.Position.Add(at.Rotation.Rotate(r.limbs[0].mass.Centre)),
		Axis: up, AxisX: x, Axes: new([6]rigid.JointAxis),
	})
}

func (r *Ragdoll) holdAxes() (x, y, up geom.Vec3) {
	out := r.solver.World().Table().Space.Out
	return out(geom.V(0, 0, 1)), out(geom.V(1, 0, 0)), out(geom.V(0, 1, 0))
}

// tipsFar reports whether a target would swing the root's joint by over a right angle. A swing of a half turn has no
// direction, so the joint must be made anew before a somersault gets there.
func (r *Ragdoll) tipsFar(joint rigid.Joint, target geom.Quat) bool {
	state, _ := joint.State()
	now, _ := r.Root().Motion()
	x, y, up := r.holdAxes()
	swing := x.Scale(state.Axes[rigid.AboutX]).AddScaled(y, state.Axes[rigid.AboutY])
	axis := geom.AxisAngle(swing, swing.Len()).Rotate(up)
	return target.Mul(now.Rotation.Inverse()).Rotate(axis).Dot(up) < 0
}

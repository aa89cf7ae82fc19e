package ragdoll

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Def describes a ragdoll. It needs a Skeleton and a Pose.
type Def struct {
	Skeleton Skeleton
	Motion

	// The rest go to every bone's rigid.BodyDef. In a Group, the bones also pass through each other.
	landblock.Surface
	Mask                    landblock.Layers
	Group                   physics.Group
	TerrainOnly, Expendable bool
}

// Ragdoll is the handle of a ragdoll. Its methods belong to the goroutine that may change the world. It holds no state of
// the simulation, so it is still good after a rollback. Once any of its bodies has been removed, the methods that take or
// give a pose return an error that wraps collision.ErrStale.
type Ragdoll struct {
	solver   *rigid.Solver
	skeleton Skeleton
	// limbs are in the order of their bones, so the first is the root.
	limbs []limb
	// limbOf is, by bone, its own limb or else its nearest ancestor's, or -1.
	limbOf []int
	// hold is the muscles that hold the root to the world.
	hold struct{ linear, angular muscle }

	// world and previous are scratch for poses in the world.
	world, previous []physics.Pose
}

// limb is a bone that has a body. The body's position and rotation are the bone's.
type limb struct {
	bone int
	// parent is the limb that it is joined to, and -1 for the root.
	parent int
	// bind is its bind pose in the skeleton's axes, and anchor its origin in its parent's.
	bind   physics.Pose
	anchor geom.Vec3

	body   physics.Body
	joint  rigid.Joint
	mass   rigid.Mass
	muscle muscle
	// velocity, that of its origin, and spin are scratch.
	velocity, spin geom.Vec3
}

// New adds a ragdoll, which is limp and awake. If it fails, it has added nothing. Bones that are joined, or that overlap in
// the bind pose, do not collide.
func New(solver *rigid.Solver, def Def) (*Ragdoll, error) {
	r, err := layOut(solver, def.Skeleton)
	if err != nil {
		return nil, err
	}
	if err := r.build(&def); err != nil {
		return nil, errors.Join(err, r.Remove())
	}
	return r, nil
}

// layOut checks a skeleton, and returns a ragdoll that has yet to be given its bodies and joints.
func layOut(solver *rigid.Solver, skeleton Skeleton) (*Ragdoll, error) {
	if solver == nil || len(skeleton) > MaxBones {
		return nil, badArgument("a ragdoll needs a solver, and a skeleton of at most %d bones", MaxBones)
	}
	bind := skeleton.BindPose(physics.Pose{})
	bind, err := skeleton.ToWorld(bind, bind)
	if err != nil {
		return nil, err
	}
	r := &Ragdoll{solver: solver, skeleton: slices.Clone(skeleton), world: bind, previous: slices.Clone(bind)}
	for i := range skeleton {
		bone, parent := &skeleton[i], -1
		if bone.Parent != NoParent {
			parent = r.limbOf[bone.Parent]
		}
		if len(bone.Parts) == 0 {
			r.limbOf = append(r.limbOf, parent)
			continue
		}
		l := limb{bone: i, parent: parent, bind: bind[i]}
		if parent >= 0 {
			l.anchor, err = relative(r.limbs[parent].bind, l.bind).Position, bone.checkJoint()
		} else if len(r.limbs) > 0 {
			err = badArgument("it has Parts, so it must descend from bone %d, the first that has", r.limbs[0].bone)
		}
		if err != nil {
			return nil, skeleton.blame(i, err)
		}
		r.limbOf, r.limbs = append(r.limbOf, len(r.limbs)), append(r.limbs, l)
	}
	if n := len(r.limbs); n == 0 || n > MaxBodies {
		return nil, badArgument("from 1 to %d bones must have Parts, not %d", MaxBodies, n)
	}
	return r, nil
}

func (r *Ragdoll) build(def *Def) error {
	if err := r.place(r.world, def.Pose); err != nil {
		return err
	}
	for k := range r.limbs {
		if err := r.addBody(&r.limbs[k], def); err != nil {
			return r.skeleton.blame(r.limbs[k].bone, err)
		}
	}
	if err := r.weigh(); err != nil {
		return err
	}
	for k := 1; k < len(r.limbs); k++ {
		if err := r.addJoint(&r.limbs[k]); err != nil {
			return r.skeleton.blame(r.limbs[k].bone, err)
		}
	}
	return cmp.Or(r.ignoreOverlaps(), r.Set(def.Motion))
}

func (r *Ragdoll) addBody(l *limb, def *Def) (err error) {
	bone, at := &r.skeleton[l.bone], r.world[l.bone]
	l.body, err = r.solver.AddBody(rigid.BodyDef{
		Parts: bone.Parts, Mass: bone.Mass, Position: at.Position, Rotation: at.Rotation,
		Surface: def.Surface, Mask: def.Mask, Group: def.Group, TerrainOnly: def.TerrainOnly, Expendable: def.Expendable,
	})
	return err
}

// addJoint joins a limb to its parent. The joint's zero is the bind pose, with the limb swung to the middle of its cone.
// That swing adds no twist.
func (r *Ragdoll) addJoint(l *limb) (err error) {
	const frictionShare = 0.01
	bone, parent := &r.skeleton[l.bone], &r.limbs[l.parent]
	axis, friction := bone.Axis, bone.Friction
	if bone.kind() == rigid.Spherical {
		axis = cmp.Or(axis, l.mass.Centre)
	}
	if friction == physics.None {
		friction = 0
	} else if friction == 0 && bone.kind() != rigid.Weld {
		friction = float64(frictionShare * l.muscle.most)
	}
	rest := compose(l.bind, physics.Pose{Rotation: shortestTurn(axis, bone.ConeAxis)})
	l.joint, err = r.solver.AddJoint(rigid.JointDef{
		Kind: bone.kind(), A: l.body, B: parent.body, Rest: &rigid.RestPose{A: rest, B: parent.bind},
		Anchor: rest.Position, Axis: rest.Rotation.Rotate(axis), Limits: bone.Limits, Cone: bone.Cone, Friction: friction,
	})
	return err
}

// ignoreOverlaps lets the bones that overlap in the bind pose pass through each other. They would never come to rest.
func (r *Ragdoll) ignoreOverlaps() (err error) {
	table := r.solver.World().Table()
	for k := range r.limbs {
		a := &r.limbs[k]
		for n := range k {
			if b := &r.limbs[n]; n != a.parent && table.WouldOverlap(a.index(), b.index(), a.bind, b.bind) {
				err = cmp.Or(err, a.body.SetIgnored(b.body, true))
			}
		}
	}
	return err
}

// index returns that of the limb's body in the world's table.
func (l *limb) index() int32 { return int32(l.body.Owner().Index) }

// Root returns the body of the first bone that has one. Its Owner is what to store, for [Find].
func (r *Ragdoll) Root() physics.Body { return r.limbs[0].body }

// Body returns the body that moves a bone: its own, or its nearest ancestor's. It is the zero Body if there is none.
func (r *Ragdoll) Body(bone int) physics.Body {
	if bone < 0 || bone >= len(r.limbOf) || r.limbOf[bone] < 0 {
		return physics.Body{}
	}
	return r.limbs[r.limbOf[bone]].body
}

// Joint returns the joint between a bone's own body and its parent's, or the zero Joint if there is none.
func (r *Ragdoll) Joint(bone int) rigid.Joint {
	if k := slices.IndexFunc(r.limbs, func(l limb) bool { return l.bone == bone }); k >= 0 {
		return r.limbs[k].joint
	}
	return rigid.Joint{}
}

// Bone returns the bone whose body one is, such as one that a ray has hit.
func (r *Ragdoll) Bone(body physics.Body) (bone int, ok bool) {
	if k := slices.IndexFunc(r.limbs, func(l limb) bool { return l.body == body }); k >= 0 {
		return r.limbs[k].bone, true
	}
	return -1, false
}

// SetIgnored makes every bone pass through a body that is not one of them, or with false ends that.
func (r *Ragdoll) SetIgnored(other physics.Body, ignored bool) error {
	if _, own := r.Bone(other); own {
		return badArgument("a ragdoll cannot ignore one of its own bones")
	}
	err := r.checkBodies()
	for k := 0; k < len(r.limbs) && err == nil; k++ {
		err = r.limbs[k].body.SetIgnored(other, ignored)
	}
	return err
}

// Remove removes those of the ragdoll's bodies that are left, and so its joints.
func (r *Ragdoll) Remove() error {
	for k := range slices.Backward(r.limbs) {
		if err := r.limbs[k].body.Remove(); err != nil && !errors.Is(err, collision.ErrStale) {
			return err
		}
	}
	return nil
}

// checkBodies returns an error if a body has been removed, so that a change is made to all of them or to none.
func (r *Ragdoll) checkBodies() error {
	for k := range r.limbs {
		if r.limbs[k].body.Kind() == physics.NoBody {
			return r.skeleton.blame(r.limbs[k].bone, physics.ErrRemoved)
		}
	}
	return nil
}

package ragdoll

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// Motion is a pose, and how it is changing.
type Motion struct {
	// Pose gives the rotation of every body, and the position of the root. The other bodies are put where their joints
	// are closed, so a pose that stretches a bone does no harm.
	Pose []physics.Pose
	// Previous, if it is not nil, is the pose Elapsed seconds before, from which each bone gets its velocity and spin. An
	// Elapsed of 0 means one tick.
	Previous []physics.Pose
	Elapsed  float64
	// Velocity is added to that of every bone.
	Velocity geom.Vec3
}

// Set teleports the ragdoll to a pose, gives it that motion, and wakes it. If it fails, it has changed nothing.
func (r *Ragdoll) Set(m Motion) error {
	if err := cmp.Or(r.checkBodies(), r.place(r.world, m.Pose)); err != nil {
		return err
	}
	if err := r.findVelocities(&m); err != nil {
		return err
	}
	owners := r.solver.World().Table().Owners
	for k := range r.limbs {
		l := &r.limbs[k]
		at := r.world[l.bone]
		if _, _, _, ok := owners.Pose(owners.At(l.index()).Pieces, at.Position, at.Rotation); !ok {
			return r.skeleton.blame(l.bone, badArgument("it would be outside the world, at %v", at.Position))
		}
		if !r.centreVelocity(l).Within(physics.MaxSetSpeed) || !l.spin.Within(physics.MaxSetSpeed) {
			return r.skeleton.blame(l.bone, badArgument("its velocity or its spin is not finite, or is over %g", physics.MaxSetSpeed))
		}
	}
	for k := range r.limbs {
		l := &r.limbs[k]
		if err := cmp.Or(l.body.SetPose(r.world[l.bone]), l.body.SetVelocity(r.centreVelocity(l), l.spin)); err != nil {
			return err
		}
	}
	return nil
}

// place fills world with where a pose puts each limb, with its joint closed.
func (r *Ragdoll) place(world, pose []physics.Pose) error {
	if _, err := r.skeleton.ToWorld(world, pose); err != nil {
		return err
	}
	for k := 1; k < len(r.limbs); k++ {
		l := &r.limbs[k]
		parent := &world[r.limbs[l.parent].bone]
		world[l.bone].Position = parent.Position.Add(parent.Rotation.Rotate(l.anchor))
	}
	return nil
}

// findVelocities gives each limb the spin that its two poses show. Its origin moves with its parent, as the joint demands,
// so the first step takes nothing away.
func (r *Ragdoll) findVelocities(m *Motion) error {
	if !(m.Elapsed >= 0 && m.Elapsed <= math.MaxFloat64) {
		return badArgument("the time between two poses must be finite and not negative, not %g", m.Elapsed)
	}
	rate, previous := 1/cmp.Or(m.Elapsed, physics.TickSeconds), r.world
	if m.Previous != nil {
		if err := r.place(r.previous, m.Previous); err != nil {
			return err
		}
		previous = r.previous
	}
	for k := range r.limbs {
		l := &r.limbs[k]
		was, is := &previous[l.bone], &r.world[l.bone]
		l.spin = geom.Vec3{}
		if was.Rotation != is.Rotation {
			l.spin = turnBetween(was.Rotation, is.Rotation).Scale(rate)
		}
		if k == 0 {
			l.velocity = m.Velocity.AddScaled(is.Position.Sub(was.Position), rate)
		} else {
			l.velocity = r.pointVelocity(&r.limbs[l.parent], l.anchor)
		}
	}
	return nil
}

// pointVelocity returns the velocity that is being given to a point in a limb's own axes.
func (r *Ragdoll) pointVelocity(l *limb, point geom.Vec3) geom.Vec3 {
	return l.velocity.Add(l.spin.Cross(r.world[l.bone].Rotation.Rotate(point)))
}

func (r *Ragdoll) centreVelocity(l *limb) geom.Vec3 { return r.pointVelocity(l, l.mass.Centre) }

// Pose writes the pose of the last tick over into, and returns it. A bone with no body keeps what into has for it, so fingers
// can go on being animated. Where that is the zero Pose, or into is empty, it gets its bind pose.
func (r *Ragdoll) Pose(into []physics.Pose) ([]physics.Pose, error) {
	return r.read(into, func(b physics.Body) (physics.Pose, error) {
		m, err := b.Motion()
		return m.Pose, err
	})
}

// Interpolated is Pose for drawing: between the last two ticks, by the world's Alpha.
func (r *Ragdoll) Interpolated(into []physics.Pose) ([]physics.Pose, error) {
	return r.read(into, physics.Body.Interpolated)
}

func (r *Ragdoll) read(into []physics.Pose, poseOf func(physics.Body) (physics.Pose, error)) ([]physics.Pose, error) {
	if err := r.checkBodies(); err != nil {
		return into, err
	}
	if len(into) == 0 {
		for range r.skeleton {
			into = append(into, physics.Pose{})
		}
	}
	if len(into) != len(r.skeleton) {
		return into, errLength(len(into), len(r.skeleton))
	}
	for i := range r.skeleton {
		bone, parent := &r.skeleton[i], physics.Pose{Rotation: geom.Identity()}
		if bone.Parent != NoParent {
			parent = r.world[bone.Parent]
		}
		var err error
		if len(bone.Parts) > 0 {
			r.world[i], err = poseOf(r.Body(i))
			into[i] = relative(parent, r.world[i])
		} else {
			into[i] = cmp.Or(into[i], normalised(bone.Bind))
			r.world[i], err = compose(parent, normalised(into[i])), r.skeleton.checkPose(i, into[i])
		}
		if err != nil {
			return into, err
		}
	}
	return into, nil
}

package ragdoll

import (
	"errors"
	"math"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// ErrNotFound is the error for a body that is not the root of a whole ragdoll of a skeleton.
var ErrNotFound = errors.New("the body is not the root of a whole ragdoll of that skeleton")

// Find makes a ragdoll's handle again from its [Ragdoll.Root], as after loading a snapshot. It follows the joints from
// there, and compares their kinds and each body's shapes and mass with the skeleton's.
func Find(solver *rigid.Solver, skeleton Skeleton, root physics.Body) (*Ragdoll, error) {
	r, err := layOut(solver, skeleton)
	if err != nil {
		return nil, err
	}
	if !r.match(root) {
		return nil, ErrNotFound
	}
	return r, r.weigh()
}

// FindAll finds every whole ragdoll of a skeleton, in the order of [physics.World.Bodies].
func FindAll(solver *rigid.Solver, skeleton Skeleton) (found []*Ragdoll, err error) {
	probe, err := layOut(solver, skeleton)
	if err != nil {
		return nil, err
	}
	for body := range solver.World().Bodies() {
		if probe.match(body) {
			r, err := Find(solver, skeleton, body)
			if err != nil {
				return nil, err
			}
			found = append(found, r)
		}
	}
	return found, nil
}

// match gives the limbs the bodies and joints that hang from a root, and reports whether there were all of them.
func (r *Ragdoll) match(root physics.Body) bool {
	if r.limbs[0].body = root; !r.fits(&r.limbs[0], root) {
		return false
	}
	for k := 1; k < len(r.limbs); k++ {
		if !r.matchLimb(&r.limbs[k], r.limbs[:k]) {
			return false
		}
	}
	return true
}

// matchLimb takes the oldest joint of a limb's parent that fits and is not taken. Joints were added in the order of their
// bones, which tells a left arm from a right.
func (r *Ragdoll) matchLimb(l *limb, taken []limb) bool {
	parent := r.limbs[l.parent].body
	for joint := range r.solver.JointsOf(parent) {
		kind, _ := joint.Kind()
		a, b, _ := joint.Bodies()
		if b == parent && kind == r.skeleton[l.bone].kind() && r.fits(l, a) && !slices.ContainsFunc(taken, func(t limb) bool { return t.body == a }) {
			l.body, l.joint = a, joint
			return true
		}
	}
	return false
}

// fits reports whether a body is dynamic, and has the shapes and the mass of a limb.
func (r *Ragdoll) fits(l *limb, body physics.Body) bool {
	bone := &r.skeleton[l.bone]
	if body.Kind() != physics.DynamicBody {
		return false
	}
	mass, err := r.solver.Mass(body)
	if err != nil || bone.Mass != 0 && !(math.Abs(mass.Mass/bone.Mass-1) < 1e-9) {
		return false
	}
	pieces := r.solver.World().Table().Owners.At(int32(body.Owner().Index)).Pieces
	return slices.EqualFunc(pieces, bone.Parts, func(piece shadow.Piece, part physics.Part) bool {
		return part.Shape.Err() == nil && piece.Shape.Hash() == part.Shape.Hash()
	})
}

package rigid

import (
	"iter"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// Joint returns the joint that has an id, which a snapshot keeps.
func (s *Solver) Joint(id uint64) (Joint, bool) {
	if own, _ := s.stepper.joints.Find(id); own == nil {
		return Joint{}, false
	}
	return Joint{s, id}, true
}

// Joints yields every joint, in the same order on every run. The loop may remove joints and bodies.
func (s *Solver) Joints() iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		for id := range s.stepper.joints.All {
			if !yield(Joint{s, id}) {
				return
			}
		}
	}
}

// JointsOf yields the joints of a body, oldest first. It yields none for a body that is not in this world. The loop may
// remove joints and bodies.
func (s *Solver) JointsOf(b physics.Body) iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		i, err := s.find(b)
		if err != nil {
			return
		}
		var few [8]uint64
		for _, id := range slices.Backward(s.stepper.joints.AppendIDs(few[:0], i)) {
			if j, ok := s.Joint(id); ok && !yield(j) {
				return
			}
		}
	}
}

// Kind returns the joint's kind.
func (j Joint) Kind() (JointKind, error) {
	own := j.find()
	if own == nil {
		return 0, errStaleJoint
	}
	return own.Kind, nil
}

// Bodies returns the A and the B of the joint's definition. The zero b is the world.
func (j Joint) Bodies() (a, b physics.Body, err error) {
	own := j.find()
	if own == nil {
		return a, b, errStaleJoint
	}
	return j.solver.handle(own.Bodies[0]), j.solver.handle(own.Bodies[1]), nil
}

// handle returns the body at an index, or the zero Body for body.None.
func (s *Solver) handle(i int32) (b physics.Body) {
	if i != body.None {
		b, _ = s.world.Body(s.stepper.world.Owners.Handle(i))
	}
	return b
}

// Vehicle returns the vehicle whose chassis a body is.
func (s *Solver) Vehicle(chassis physics.Body) (Vehicle, bool) {
	if i, err := s.find(chassis); err != nil || s.stepper.vehicles.Of(i) == nil {
		return Vehicle{}, false
	}
	return Vehicle{chassis}, true
}

// Vehicles yields every vehicle, in the order of [physics.World.Bodies]. It looks at every body.
func (s *Solver) Vehicles() iter.Seq[Vehicle] {
	return func(yield func(Vehicle) bool) {
		for b := range s.world.Bodies() {
			if v, ok := s.Vehicle(b); ok && !yield(v) {
				return
			}
		}
	}
}

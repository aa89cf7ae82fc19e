package rigid

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// FilterChanged drops the pairs that a body may no longer have, and has it search for those that it now may. Waking or
// driving it also wakes the vehicles that stand on it.
func (s *stepper) FilterChanged(i int32) {
	if s.world.Kind(i) == physics.DynamicBody {
		s.Wake(i)
	} else {
		s.pairs.Drive(i)
	}
	for at := s.bodies.At(i).FirstPair; at != body.None; {
		this, other := at, s.pairs.At(at).Other(i)
		if at = s.pairs.At(at).Next(i); !s.bodies.MayCollide(i, other) {
			s.contacts.RemovePair(this)
		}
	}
	s.pairs.RemoveLeaf(i)
}

// excludes reports whether a joint keeps two bodies from colliding.
func excludes(j *joint.Entry) bool { return !j.Collide && j.Bodies[1] != body.None }

// excludeJoined is for a joint that has been added.
func (s *stepper) excludeJoined(j *joint.Entry) {
	if !excludes(j) {
		return
	}
	a, b := j.Bodies[0], j.Bodies[1]
	s.world.ExcludeJoined(a, b, 1)
	if at := s.pairs.Between(a, b); at != body.None {
		s.contacts.RemovePair(at)
	}
}

// includeJoined is for a joint that is about to be removed, which wakes its bodies. They search for neighbours again.
func (s *stepper) includeJoined(j *joint.Entry) {
	if !excludes(j) {
		return
	}
	s.world.ExcludeJoined(j.Bodies[0], j.Bodies[1], -1)
	for _, i := range j.Bodies {
		if s.world.Kind(i) == physics.DynamicBody {
			s.pairs.RemoveLeaf(i)
		}
	}
}

// restoreExclusions tells a world that has been restored which bodies its joints keep from colliding.
func (s *stepper) restoreExclusions() {
	for _, j := range s.joints.All {
		if excludes(j) {
			s.world.ExcludeJoined(j.Bodies[0], j.Bodies[1], 1)
		}
	}
}

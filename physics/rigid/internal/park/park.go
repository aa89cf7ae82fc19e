// Package park keeps bodies right on a world that streams.
//
// A body whose step would reach absent content is parked, with its velocity and with its whole island, until the content
// arrives. A commit wakes only the sleepers whose support it changed. Terrain that rises over a body lifts it to the surface.
package park

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/lod"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/shadow"
)

type vec = geom.Vec3

const none = body.None

// State is the saved part of [Parking].
type State struct {
	// buried lists the awake bodies that terrain may have risen over.
	buried []int32 `wire:"buried"`
	// Under holds the bodies that were under the terrain when that was last resident over them.
	Under index.Set `wire:"under"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.buried = append(s.buried[:0], from.buried...)
	s.Under.CopyFrom(&from.Under)
}

// Inputs is the stages that parking reads.
type Inputs struct {
	Bodies    *body.Table
	Probe     *probe.Probe
	Contacts  *contact.Store
	Joints    *joint.Store
	Vehicles  *vehicle.Store
	Islands   *island.Islands
	Carriers  *carrier.Frames
	Ballistic *lod.Ballistic
}

// Parking parks, wakes and lifts the dynamic bodies as the static world changes.
type Parking struct {
	State
	// Examined counts the bodies that commits have made it look at since the last step. It is saved too.
	Examined int

	Inputs
	world *physics.BodyTable

	// reviewed lists the parked bodies that have been looked at since the last step, which are marked.
	reviewed []int32
	// rise is, by body, how far it is to be lifted. It is all zero between uses.
	rise   []float64
	lifted []int32
}

// New returns a Parking in which nothing is parked.
func New(in Inputs) *Parking { return &Parking{Inputs: in, world: in.Bodies.World} }

// BeginTick is for when the tick's commits have all been looked at. It returns and resets Examined.
func (s *Parking) BeginTick() (examined int) {
	s.Bodies.Unmark(s.reviewed)
	examined, s.Examined, s.reviewed = s.Examined, 0, s.reviewed[:0]
	return examined
}

// ParkBlocked parks the islands in which a body reaches absent content, and lets the other parked ones go on.
func (s *Parking) ParkBlocked() {
	blocked := s.Bodies.MayBeBlocked && slices.ContainsFunc(s.Bodies.Moving, func(i int32) bool { return s.Bodies.At(i).Blocked })
	s.Bodies.MayBeBlocked = false
	if blocked {
		s.markBlocked()
		if s.Carriers.WakeInMarked() {
			s.Bodies.Unmark(s.Bodies.Moving)
			s.Bodies.ListAwake()
			s.markBlocked()
		}
		for _, i := range s.Bodies.Moving {
			if s.Islands.Marked(i) {
				s.park(i)
				s.Islands.Deactivate(i)
			}
		}
		s.Bodies.Unmark(s.Bodies.Moving)
		s.Bodies.ListAwake()
	}
	if s.Bodies.Parked > 0 {
		for _, i := range s.Bodies.Moving {
			if s.world.Bodies[i].State == physics.Parked {
				s.resume(i, physics.Awake)
			}
		}
	}
}

// markBlocked marks the islands that hold a blocked body.
func (s *Parking) markBlocked() {
	s.Islands.Find()
	s.Carriers.UniteWithCarriers()
	for _, i := range s.Bodies.Moving {
		if s.Bodies.At(i).Blocked {
			s.Islands.Mark(i)
		}
	}
}

// park keeps a body's velocity, and asks to hear of commits all along the path that it was about to take.
func (s *Parking) park(i int32) {
	b, shared, world := s.Bodies.At(i), &s.world.Bodies[i], s.world
	b.Blocked, b.Force, b.Torque, b.Ground.Slack = false, vec{}, vec{}, 0
	if box := s.Contacts.Region(i); world.Owners.Holds(box) {
		world.Owners.Want(i, box)
	}
	if shared.State != physics.Parked {
		b.WasAsleep, shared.State = shared.State == physics.Asleep, physics.Parked
		s.Bodies.Parked++
		s.world.Emit(physics.WasParked, i)
	}
}

func (s *Parking) resume(i int32, state physics.State) {
	s.world.Bodies[i].State = state
	s.Bodies.Parked--
	s.world.Emit(physics.Resumed, i)
}

// Disturbed looks at what a commit did near a body. It changes nothing unless that matters to the body.
func (s *Parking) Disturbed(i int32, cause shadow.Cause) {
	b := s.Bodies.At(i)
	s.Examined++
	covered := cause&shadow.TerrainChanged != 0
	switch {
	case s.Bodies.Carried.Has(i):
		return // it looks at the static world in every step
	case s.Bodies.Ballistic.Has(i):
		s.Ballistic.Recheck(i)
		if covered && !b.Buried {
			s.QueueBuried(i)
		}
		return
	case s.Bodies.Awake.Has(i):
		s.Contacts.RecheckGround(i)
	case s.Bodies.Held.Has(i) && (s.world.Bodies[i].State == physics.Awake && (covered || s.meetsWater(i)) || !s.Contacts.GroundKnown(i)):
		s.Bodies.Activate(i)
	case s.Bodies.Held.Has(i) && s.world.Bodies[i].State == physics.Awake:
		s.Contacts.RecheckGround(i)
	case s.world.Bodies[i].State == physics.Parked:
		s.review(i)
	case !s.Contacts.GroundKnown(i):
		s.Islands.EachInRing(i, s.park)
	case s.Contacts.SupportHash(i) != b.SupportHash:
		s.Bodies.Wake(i)
	default:
		return
	}
	if covered && !b.Buried && (s.Bodies.Awake.Has(i) || s.world.Bodies[i].State == physics.Parked) {
		if b.Buried = true; s.Bodies.Awake.Has(i) {
			s.QueueBuried(i)
		}
	}
}

// meetsWater reports whether a body was in water, or is now.
func (s *Parking) meetsWater(i int32) bool { return s.world.Bodies[i].Wet || s.world.WaterHash(i) != 0 }

// review lets a parked island go on if all that it needs is there. Sleepers that find what they lay on as it was
// go back to sleep.
func (s *Parking) review(i int32) {
	if s.Bodies.Marks[i] {
		return
	}
	known, undisturbed := true, true
	s.Islands.EachInRing(i, func(j int32) {
		s.Bodies.Marks[j], s.reviewed = true, append(s.reviewed, j)
		known = known && s.Contacts.GroundKnown(j)
	})
	if !known {
		return
	}
	s.Islands.EachInRing(i, func(j int32) {
		undisturbed = undisturbed && s.Bodies.At(j).WasAsleep && s.Contacts.SupportHash(j) == s.Bodies.At(j).SupportHash
	})
	if !undisturbed {
		s.Bodies.Activate(i)
		return
	}
	s.Islands.EachInRing(i, func(j int32) {
		s.Bodies.At(j).WasAsleep, s.Bodies.At(j).Buried = false, false
		s.resume(j, physics.Asleep)
	})
}

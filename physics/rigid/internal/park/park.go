// Package park keeps bodies right on a world that streams.
//
// A body whose step would reach absent content is parked, with its velocity and with its whole island, until the content
// arrives. A commit wakes only the sleepers whose support it changed. Terrain that rises over a body lifts it to the surface.
package park

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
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
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) { s.buried = append(s.buried[:0], from.buried...) }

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

// Parking is what follows the static world's changes for the dynamic bodies.
type Parking struct {
	State
	// Examined counts the bodies that commits have made it look at since the last step. It is saved too.
	Examined int

	world     *physics.BodyTable
	bodies    *body.Table
	probe     *probe.Probe
	contacts  *contact.Store
	joints    *joint.Store
	vehicles  *vehicle.Store
	islands   *island.Islands
	carriers  *carrier.Frames
	ballistic *lod.Ballistic

	// reviewed lists the parked bodies that have been looked at since the last step, which are marked.
	reviewed []int32
	// rise is, by body, how far it is to be lifted. It is all zero between uses.
	rise   []float64
	lifted []int32
}

// New returns a parking with no bodies.
func New(in Inputs) *Parking {
	return &Parking{
		world: in.Bodies.World, bodies: in.Bodies, probe: in.Probe, contacts: in.Contacts, joints: in.Joints,
		vehicles: in.Vehicles, islands: in.Islands, carriers: in.Carriers, ballistic: in.Ballistic,
	}
}

// BeginTick is for when the tick's commits have all been looked at. It returns and resets Examined.
func (s *Parking) BeginTick() (examined int) {
	s.bodies.Unmark(s.reviewed)
	examined, s.Examined, s.reviewed = s.Examined, 0, s.reviewed[:0]
	return examined
}

// ParkBlocked parks the islands in which a body reaches absent content, and lets the other parked ones go on.
func (s *Parking) ParkBlocked() {
	blocked := false
	for _, i := range s.bodies.Moving {
		blocked = blocked || s.bodies.At(i).Blocked
	}
	if blocked {
		s.markBlocked()
		if s.carriers.WakeInMarked() {
			s.bodies.Unmark(s.bodies.Moving)
			s.bodies.ListAwake()
			s.markBlocked()
		}
		for _, i := range s.bodies.Moving {
			if s.islands.Marked(i) {
				s.park(i)
				s.islands.Deactivate(i)
			}
		}
		s.bodies.Unmark(s.bodies.Moving)
		s.bodies.ListAwake()
	}
	if s.bodies.Parked > 0 {
		for _, i := range s.bodies.Moving {
			if s.world.Bodies[i].State == physics.Parked {
				s.resume(i, physics.Awake)
			}
		}
	}
}

// markBlocked marks the islands that hold a blocked body.
func (s *Parking) markBlocked() {
	s.islands.Find()
	s.carriers.UniteWithCarriers()
	for _, i := range s.bodies.Moving {
		if s.bodies.At(i).Blocked {
			s.islands.Mark(i)
		}
	}
}

// park keeps a body's velocity, and asks to hear of commits all along the path that it was about to take.
func (s *Parking) park(i int32) {
	b, shared, world := s.bodies.At(i), &s.world.Bodies[i], s.world
	b.Blocked, b.Force, b.Torque, b.Ground.Slack = false, vec{}, vec{}, 0
	if box := s.contacts.Region(i); world.Owners.Holds(box) {
		world.Owners.Want(i, box)
	}
	if shared.State != physics.Parked {
		b.WasAsleep, shared.State = shared.State == physics.Asleep, physics.Parked
		s.bodies.Parked++
		s.world.Emit(physics.WasParked, i)
	}
}

func (s *Parking) resume(i int32, state physics.State) {
	s.world.Bodies[i].State = state
	s.bodies.Parked--
	s.world.Emit(physics.Resumed, i)
}

// Disturbed looks at what a commit did near a body. It changes nothing unless that matters to the body.
func (s *Parking) Disturbed(i int32, cause shadow.Cause) {
	b := s.bodies.At(i)
	s.Examined++
	covered := cause&shadow.TerrainChanged != 0
	switch {
	case s.bodies.Carried.Has(i):
		return // it looks at the static world in every step
	case s.bodies.Ballistic.Has(i):
		s.ballistic.Recheck(i)
		if covered && !b.Buried {
			s.QueueBuried(i)
		}
		return
	case s.bodies.Awake.Has(i):
		s.contacts.RecheckGround(i)
	case s.world.Bodies[i].State == physics.Parked:
		s.review(i)
	case !s.contacts.GroundKnown(i):
		s.islands.EachInRing(i, s.park)
	case s.contacts.SupportHash(i) != b.SupportHash:
		s.bodies.Wake(i)
	default:
		return
	}
	if covered && !b.Buried && (s.bodies.Awake.Has(i) || s.world.Bodies[i].State == physics.Parked) {
		if b.Buried = true; s.bodies.Awake.Has(i) {
			s.QueueBuried(i)
		}
	}
}

// review lets a parked island go on if all that it needs is there. Sleepers that find what they lay on as it was
// go back to sleep.
func (s *Parking) review(i int32) {
	if s.bodies.Marks[i] {
		return
	}
	known, undisturbed := true, true
	s.islands.EachInRing(i, func(j int32) {
		s.bodies.Marks[j], s.reviewed = true, append(s.reviewed, j)
		known = known && s.contacts.GroundKnown(j)
	})
	if !known {
		return
	}
	s.islands.EachInRing(i, func(j int32) {
		undisturbed = undisturbed && s.bodies.At(j).WasAsleep && s.contacts.SupportHash(j) == s.bodies.At(j).SupportHash
	})
	if !undisturbed {
		s.bodies.Activate(i)
		return
	}
	s.islands.EachInRing(i, func(j int32) {
		s.bodies.At(j).WasAsleep, s.bodies.At(j).Buried = false, false
		s.resume(j, physics.Asleep)
	})
}

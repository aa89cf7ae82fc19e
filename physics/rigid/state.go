package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/air"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/lod"
	"github.com/terrane/terrane/physics/rigid/internal/park"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// state is everything of the stages' that affects the future, in flat slices without pointers. Its stored names, and how
// they nest, are the format of a snapshot.
type state struct {
	bodies    body.State         `wire:"inline"`
	joints    joint.State        `wire:"inline"`
	vehicles  vehicle.State      `wire:"inline"`
	pairs     broadphase.State   `wire:"inline"`
	boxes     []geom.Box         `wire:"padded"`
	contacts  contact.State      `wire:"inline"`
	carriers  carrier.State      `wire:"inline"`
	ballistic lod.BallisticState `wire:"inline"`
	parking   park.State         `wire:"inline"`
	arrivals  index.Set          `wire:"arrivals"`
	optional  struct {
		extras  []body.Extra     `wire:"options"`
		held    index.Set        `wire:"held"`
		air     air.State        `wire:"inline"`
		rate    lod.RateState    `wire:"inline"`
		freezer lod.FreezerState `wire:"inline"`
		turns   lod.TurnsState   `wire:"inline"`
		pacer   lod.PacerState   `wire:"inline"`
	} `wire:"thrift"`
	counts counts `wire:"Tally"`
}

type counts struct {
	dynamic  int `wire:"Dynamic"`
	parked   int `wire:"Parked"`
	joints   int `wire:"Joints"`
	examined int `wire:"examined"`
}

// save copies the stages' state. It allocates only if into has never been as large.
func (s *stepper) save(into *state) {
	into.bodies.CopyFrom(&s.bodies.State)
	into.joints.CopyFrom(&s.joints.State)
	into.vehicles.CopyFrom(&s.vehicles.State)
	into.pairs.CopyFrom(&s.pairs.State)
	into.boxes = s.pairs.Tree.Save(into.boxes)
	into.contacts.CopyFrom(&s.contacts.State)
	into.carriers.CopyFrom(&s.carriers.State)
	into.ballistic.CopyFrom(&s.ballistic.BallisticState)
	into.parking.CopyFrom(&s.parking.State)
	into.arrivals.CopyFrom(&s.arrivals.Set)
	o := &into.optional
	o.air.CopyFrom(&s.air.State)
	o.rate.CopyFrom(&s.ballistic.RateState)
	o.freezer.CopyFrom(&s.freezer.FreezerState)
	o.held.CopyFrom(&s.bodies.Held)
	o.turns.CopyFrom(&s.turns.TurnsState)
	o.extras, o.pacer = append(o.extras[:0], s.bodies.Extras...), s.pacer.PacerState
	into.counts = counts{s.bodies.Dynamic, s.bodies.Parked, s.joints.Count, s.parking.Examined}
}

// load replaces the stages' state. The caller restores the root and the world to the same moment.
func (s *stepper) load(from *state) {
	s.bodies.CopyFrom(&from.bodies)
	s.joints.CopyFrom(&from.joints)
	s.vehicles.CopyFrom(&from.vehicles)
	s.pairs.Load(&from.pairs, from.boxes)
	s.contacts.CopyFrom(&from.contacts)
	s.carriers.CopyFrom(&from.carriers)
	s.ballistic.BallisticState.CopyFrom(&from.ballistic)
	s.parking.CopyFrom(&from.parking)
	s.arrivals.CopyFrom(&from.arrivals)
	o, n := &from.optional, from.counts
	s.air.CopyFrom(&o.air)
	s.ballistic.RateState.CopyFrom(&o.rate)
	s.freezer.CopyFrom(&o.freezer)
	s.bodies.Held.CopyFrom(&o.held)
	s.turns.CopyFrom(&o.turns)
	s.bodies.Extras, s.pacer.PacerState = append(s.bodies.Extras[:0], o.extras...), o.pacer
	s.bodies.Dynamic, s.bodies.Parked, s.joints.Count, s.parking.Examined = n.dynamic, n.parked, n.joints, n.examined
	s.restoreExclusions()
	s.bodies.Restored()
	s.fit()
}

// hashedBody is what is hashed of a dynamic body beyond what every body has.
type hashedBody struct {
	body.Traits
	inverseMass        float64
	inertia            geom.Tensor
	force, torque      geom.Vec3
	stillTicks         int32
	drift              body.Drift
	refinement, wanted uint8
	placed, wasAsleep  bool
	under              bool
}

// hashedRate is what is hashed of a body at the reduced rate.
type hashedRate struct{ lastStep uint64 }

var (
	bodyDigest    = digest.Of[hashedBody]()
	extraDigest   = digest.Of[body.Extra]()
	rateDigest    = digest.Of[hashedRate]()
	squeezeDigest = digest.Of[body.Squeeze]()
	windDigest    = digest.Of[Wind]()
)

// Digest takes a body into a tally, with the contacts and joints of which it is the last dynamic body. Whatever
// changes those wakes or moves it, and so has it hashed again.
func (s *stepper) Digest(t *digest.Tally, i int32) {
	s.carriers.Digest(t, i)
	s.vehicles.Digest(t, i)
	if s.world.Kind(i) != physics.DynamicBody {
		return
	}
	b := s.bodies.At(i)
	bodyDigest.Add(t, "body", &hashedBody{b.Traits, b.InvMass, b.Inertia, b.Force, b.Torque, b.StillTicks, b.Drift, b.Refinement, b.Wanted, b.Placed, b.WasAsleep, s.parking.Under.Has(i)})
	if extras := s.bodies.Extras; int(i) < len(extras) && extras[i].Options != (body.Options{}) {
		extraDigest.Add(t, "body", &extras[i])
		if s.ballistic.Reduced.Has(i) {
			rateDigest.Add(t, "body", &hashedRate{s.ballistic.LastStep(i)})
		}
		if s.air.Affected.Has(i) {
			windDigest.Add(t, "wind", &s.air.Wind)
		}
	}
	for at, _ := s.bodies.FindSqueeze(i, 0); at < len(s.bodies.Squeezes) && s.bodies.Squeezes[at].Body == i; at++ {
		squeezeDigest.Add(t, "body", &s.bodies.Squeezes[at])
	}
	s.turns.Digest(t, i)
	s.digestArrival(t, i)
	s.contacts.Digest(t, i)
	s.joints.Digest(t, i)
}

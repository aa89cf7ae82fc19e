package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/air"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/buoyancy"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/lod"
	"github.com/terrane/terrane/physics/rigid/internal/park"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/solver"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/shadow"
)

// stepper joins the stages of a step into a [physics.Stepper]. Each stage knows only those listed above it, and reaches
// the rest through [body.Waker].
type stepper struct {
	world     *physics.BodyTable
	bodies    *body.Table
	joints    *joint.Store
	vehicles  *vehicle.Store
	pairs     *broadphase.Pairs
	contacts  *contact.Store
	islands   *island.Islands
	carriers  *carrier.Frames
	resolver  *ccd.Resolver
	floats    *buoyancy.Floats
	solver    *solver.Solver
	air       *air.Air
	ballistic *lod.Ballistic
	freezer   *lod.Freezer
	turns     *lod.Turns
	pacer     *lod.Pacer
	parking   *park.Parking

	work     work
	arrivals arrivals
	capture  capture
	// departing is empty except within Take.
	departing selection
}

// work counts what the last step did, for [Stats].
type work struct{ contacts, refined, collided, examined int }

// newStepper attaches a stepper to a world that has none.
func newStepper(world *physics.BodyTable, workers, subSteps int) *stepper {
	s := &stepper{world: world}
	s.bodies = &body.Table{Waker: s, World: world, Pool: pool.New(workers)}
	probes := probe.New(s.bodies)
	s.joints = joint.NewStore(s.bodies)
	s.vehicles = vehicle.NewStore(s.bodies)
	s.pairs = broadphase.New(s.bodies, s.joints)
	s.contacts = contact.NewStore(s.bodies, probes, s.pairs, s.vehicles)
	s.islands = island.New(s.bodies, s.pairs, s.contacts, s.joints, s.vehicles)
	s.carriers = carrier.New(s.bodies, s.pairs, s.contacts, s.vehicles, s.islands)
	sweeper := ccd.New(s.bodies)
	s.resolver = ccd.NewResolver(s.bodies, s.pairs, probes, s.carriers)
	s.floats = buoyancy.New(s.bodies)
	s.solver = solver.New(solver.Inputs{
		Bodies: s.bodies, Probes: probes, Pairs: s.pairs, Contacts: s.contacts, Joints: s.joints, Vehicles: s.vehicles,
		Carriers: s.carriers, Floats: s.floats, Sweeper: sweeper, Resolver: s.resolver,
	}, subSteps)
	s.air = air.New(s.bodies, s.carriers)
	s.ballistic = lod.NewBallistic(s.bodies, &probes[0], s.pairs, sweeper, s.air)
	stages := &lod.Inputs{Bodies: s.bodies, Pairs: s.pairs, Contacts: s.contacts, Joints: s.joints, Vehicles: s.vehicles, Islands: s.islands}
	s.freezer = lod.NewFreezer(stages, s.ballistic)
	s.turns = lod.NewTurns(stages, s.freezer)
	s.pacer = lod.NewPacer(s.bodies, s.pairs, s.vehicles, s.carriers)
	s.parking = park.New(park.Inputs{
		Bodies: s.bodies, Probe: &probes[0], Contacts: s.contacts, Joints: s.joints, Vehicles: s.vehicles,
		Islands: s.islands, Carriers: s.carriers, Ballistic: s.ballistic,
	})
	world.Stepper = s
	for i := range world.Bodies {
		if world.Bodies[i].Kind != physics.NoBody {
			s.Changed(int32(i))
		}
	}
	return s
}

// fit sizes the stages' scratch when bodies are added, so that a step does not have to.
func (s *stepper) fit() {
	s.joints.Fit()
	s.pairs.Fit()
	s.islands.Fit()
	s.resolver.Fit()
	s.solver.Fit()
}

// add adds a checked dynamic body and returns its index.
func (s *stepper) add(o shadow.Placement, b physics.BodyData, m shape.MassProperties, traits body.Traits, options body.Options) int32 {
	i := s.bodies.AddDynamic(o, b, m, traits)
	s.fit()
	s.carriers.Placed(i)
	s.parking.Placed(i)
	if options != (body.Options{}) {
		s.bodies.SetOptions(i, options)
	}
	if options.Decimatable {
		s.ballistic.Decimatable.Add(i)
	}
	if options.Expendable {
		s.freezer.Expendable.Add(i)
	}
	if options.Model != 0 || options.DragArea > 0 {
		s.air.Affected.Add(i)
	}
	return i
}

// Changed follows a body that the game has added, moved or given a velocity.
func (s *stepper) Changed(i int32) {
	if int(i) >= len(s.bodies.Poses) || s.bodies.Pose(i).Kind == physics.NoBody {
		s.bodies.Init(i)
		s.fit()
	}
	was := *s.bodies.Pose(i)
	s.bodies.ReadPose(i)
	if now := s.bodies.Pose(i); now.Kind == physics.DynamicBody {
		s.Wake(i)
		s.bodies.SetPlaced(i)
		if now.Rot != was.Rot || now.Centre.Sub(was.Centre).Len() > body.MaxDrift {
			s.parking.Placed(i)
		}
	} else {
		s.pairs.Drive(i)
	}
	if v := s.vehicles.Of(i); v != nil {
		v.VelocitySet = true
	}
	s.carriers.Placed(i)
}

// Removing drops a body's joints and contacts, and wakes what it touched.
func (s *stepper) Removing(i int32) {
	if s.bodies.Pose(i).Kind == physics.DynamicBody {
		s.Activate(i)
	}
	s.carriers.RemoveBody(i)
	s.vehicles.Remove(i)
	for b := s.bodies.At(i); b.FirstJoint != body.None; {
		s.removeJoint(b.FirstJoint)
	}
	s.contacts.RemoveBody(i)
	s.pairs.RemoveLeaf(i)
	s.bodies.EndSqueezes(i)
	s.ballistic.Decimatable.Remove(i)
	s.freezer.Expendable.Remove(i)
	s.turns.Remove(i)
	s.air.Affected.Remove(i)
	s.arrivals.Remove(i)
	s.bodies.Remove(i)
}

// jointPose returns where a body is, for a joint that is being added to it. That of body.None is the world's origin.
func (s *stepper) jointPose(i int32) joint.Pose {
	if i == body.None {
		return joint.Pose{Rot: geom.Identity()}
	}
	if s.bodies.Pose(i).Kind != physics.DynamicBody {
		s.Changed(i) // it has moved since the last step
	}
	return joint.Pose{Centre: s.bodies.Pose(i).Centre, Rot: s.bodies.Pose(i).Rot}
}

// addJoint joins two bodies and returns the joint's id.
func (s *stepper) addJoint(j joint.Entry, a, b int32) uint64 {
	id := s.joints.Add(j, a, b)
	added, _ := s.joints.Find(id)
	s.excludeJoined(added)
	return id
}

// removeJoint removes a joint, and wakes its bodies.
func (s *stepper) removeJoint(at int32) {
	s.includeJoined(s.joints.At(at))
	s.joints.Remove(at)
}

// Disturbed leaves a body that has just arrived to its first step.
func (s *stepper) Disturbed(i int32, cause shadow.Cause) {
	if !s.arrivals.Has(i) || s.parked(i) {
		s.parking.Disturbed(i, cause)
	}
}

func (s *stepper) Push(i int32, point, direction geom.Vec3, speed, most, mass float64) float64 {
	return s.contacts.Push(i, point, direction, speed, most, mass)
}

func (s *stepper) Tuning() int { return s.solver.SubSteps() }

func (s *stepper) AppendTouches(to []physics.ContactPoint, i int32) []physics.ContactPoint {
	return s.contacts.AppendTouches(to, i)
}

func (s *stepper) AppendWheels(to []physics.WheelPose, i int32) []physics.WheelPose {
	return s.vehicles.AppendWheels(to, i)
}

// Package vehicle holds a chassis up on wheels, and drives it by the grip of its tyres.
//
// A wheel is a cylinder. Once a step, tread.go lowers it along its suspension to find the one point that bears it, and the
// ground is taken to be a plane there. What is too high to roll onto is an obstacle, and makes a rigid contact.
// Three speeds at the point are solved in each sub-step, among the joints and contacts: along the ground's normal for
// the suspension, and along and across the wheel for the tyre. In a chassis's axes Z is forward and Y up. In the
// derivations, h is the sub-step and λ an impulse.
package vehicle

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
)

const none = body.None

// MaxGrips is how many materials a vehicle can tell apart.
const MaxGrips = 16

// Grip multiplies the friction of tyres on a material.
type Grip struct {
	Material uint16  `wire:"Material"`
	Scale    float32 `wire:"Scale"`
}

// Vehicle is a dynamic body on wheels.
type Vehicle struct {
	Car `wire:"Car"`
	// The first GripCount of Grips are in use.
	Grips     [MaxGrips]Grip `wire:"Grips"`
	GripCount int32          `wire:"GripCount"`

	body   int32      `wire:"body"`
	wheels index.Span `wire:"wheels" digest:"-"`
	// touched is what the game has been told that its wheels touch. An entry with no Kind is free.
	touched [maxTouched]collision.Thing `wire:"touched" digest:"-"`
}

// State is the saved part of a [Store].
type State struct {
	vehicles []Vehicle `wire:"vehicles"`
	// wheels and hits have the same order, and each vehicle has a span of them.
	wheels []Wheel `wire:"wheels"`
	hits   []Hit   `wire:"treads"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.vehicles = append(s.vehicles[:0], from.vehicles...)
	s.wheels, s.hits = append(s.wheels[:0], from.wheels...), append(s.hits[:0], from.hits...)
}

// Store is the vehicles of a world.
type Store struct {
	State
	// Active lists the chassis that take part in this step. The first cast of them have had their wheels cast.
	Active []int32
	cast   int

	world  *physics.BodyTable
	bodies *body.Table
	probes []probe
	// solvers has the order of Active, and tyres and stops that of the wheels. Of the solvers that are selected, the first independent
	// share no movable body with another, so a worker may take any.
	solvers     []Solver
	independent int
	selected    []int32
	tyres       []Tyre
	stops       []Stop
	pass        func(*Solver)
	jobs        struct{ cast, pass pool.Job }
}

// NewStore returns a store with no vehicles.
func NewStore(bodies *body.Table) *Store {
	s := &Store{world: bodies.World, bodies: bodies, probes: make([]probe, bodies.Pool.Size())}
	cylinder, cube := shape.Cylinder(1, 1), shape.Box(geom.V(1, 1, 1))
	for k := range s.probes {
		p := &s.probes[k]
		p.cylinder, p.cube = cylinder, cube
		p.query.Accept = func(t collision.Ref, _ landblock.Surface) bool { return s.canMeet(p.chassis, t) }
	}
	s.jobs.cast, s.jobs.pass = s.castJob, s.passJob
	return s
}

// Add puts a dynamic body on wheels.
func (s *Store) Add(i int32, v Vehicle, wheels []Wheel) {
	v.body, v.VelocitySet, v.wheels = i, true, index.Span{First: int32(len(s.wheels)), End: int32(len(s.wheels) + len(wheels))}
	s.vehicles, s.wheels, s.hits = append(s.vehicles, v), append(s.wheels, wheels...), append(s.hits, make([]Hit, len(wheels))...)
	s.bodies.At(i).Vehicle = int32(len(s.vehicles))
}

// Of returns the vehicle that a body is the chassis of, or nil.
func (s *Store) Of(i int32) *Vehicle {
	if at := s.bodies.At(i).Vehicle; at != 0 {
		return &s.vehicles[at-1]
	}
	return nil
}

// Wheels returns a vehicle's wheels, and what each stands on.
func (s *Store) Wheels(v *Vehicle) ([]Wheel, []Hit) {
	return s.wheels[v.wheels.First:v.wheels.End], s.hits[v.wheels.First:v.wheels.End]
}

// Drive sets a vehicle's controls. It wakes the vehicle only if they differ, so a game may call it every frame.
func (s *Store) Drive(v *Vehicle, controls Controls) {
	if v.Controls != controls {
		v.Controls = controls
		s.bodies.Wake(v.body)
		s.world.Owners.Touch(v.body)
	}
}

// Remove takes a body off its wheels, if it has any.
func (s *Store) Remove(i int32) {
	at := int(s.bodies.At(i).Vehicle) - 1
	if at < 0 {
		return
	}
	s.endTouches(&s.vehicles[at], new([maxTouched]bool))
	first, end := s.vehicles[at].wheels.First, s.vehicles[at].wheels.End
	s.wheels, s.hits = slices.Delete(s.wheels, int(first), int(end)), slices.Delete(s.hits, int(first), int(end))
	s.vehicles = slices.Delete(s.vehicles, at, at+1)
	for ; at < len(s.vehicles); at++ {
		v := &s.vehicles[at]
		v.wheels = index.Span{First: v.wheels.First - (end - first), End: v.wheels.End - (end - first)}
		s.bodies.At(v.body).Vehicle--
	}
}

// StopWheels is for a body that has come to rest.
func (s *Store) StopWheels(i int32) {
	if v := s.Of(i); v != nil {
		for k := v.wheels.First; k < v.wheels.End; k++ {
			s.wheels[k].RimSpeed, s.wheels[k].Slip = 0, 0
		}
	}
}

// AnyAwake reports whether any vehicle is awake.
func (s *Store) AnyAwake() bool {
	for k := range s.vehicles {
		if s.bodies.Awake.Has(s.vehicles[k].body) {
			return true
		}
	}
	return false
}

// AppendWheels appends the poses of a body's wheels, for drawing.
func (s *Store) AppendWheels(to []physics.WheelPose, i int32) []physics.WheelPose {
	if v := s.Of(i); v != nil {
		wheels, _ := s.Wheels(v)
		for k := range wheels {
			w := &wheels[k]
			hub := w.Hub.Add(s.world.Bodies[i].Centre).Add(geom.V(0, w.Compression, 0))
			to = append(to, physics.WheelPose{Hub: hub, Axle: w.Frame().Rotate(geom.V(1, 0, 0)), Radius: w.Radius})
		}
	}
	return to
}

var (
	vehicleDigest = digest.Of[Vehicle]()
	wheelDigest   = digest.Of[Wheel]()
	hitDigest     = digest.Of[Hit]()
)

// Digest takes a body's vehicle into a tally, if it has one.
func (s *Store) Digest(t *digest.Tally, i int32) {
	if v := s.Of(i); v != nil {
		vehicleDigest.Add(t, "vehicle", v)
		for k := v.wheels.First; k < v.wheels.End; k++ {
			wheelDigest.Add(t, "wheel", &s.wheels[k])
			hitDigest.Add(t, "tread", &s.hits[k])
		}
	}
}

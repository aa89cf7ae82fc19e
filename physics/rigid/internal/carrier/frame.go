// Package carrier lets bodies ride in moving frames: volumes that a ship, a lift or a lorry carries.
//
// A rider keeps the world's coordinates, which are in double precision, and its contacts are relative to the bodies
// anyway. So nothing is converted on entering or leaving, and no fictitious force is needed. The frame is what a rider's
// stillness and damping are measured against, what it sleeps in, and what it is parked and teleported with.
package carrier

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

type vec = geom.Vec3

const (
	dt   = physics.TickSeconds
	none = body.None
	// shock is the change in a kinematic carrier's speed, in one tick, above which it is a blow and not a push.
	shock = 1
)

// Frame is a volume that a body carries.
type Frame struct {
	// Volume is in the carrier's own axes.
	Volume geom.Box `wire:"Volume"`
	// Acceleration, of the carrier's centre, and SpinRate are over the last tick.
	Acceleration geom.Vec3 `wire:"Acceleration"`
	SpinRate     geom.Vec3 `wire:"SpinRate"`

	// These are the carrier's at the end of the last tick.
	pos  vec       `wire:"pos"`
	rot  geom.Quat `wire:"rot"`
	vel  vec       `wire:"vel"`
	spin vec       `wire:"spin"`
	body int32     `wire:"body"`
}

// State is the saved part of [Frames].
type State struct {
	frames []Frame `wire:"frames"`
	// Aboard holds the bodies that are in a frame. riders is indexed by body, as far as any has been.
	Aboard index.Set `wire:"aboard"`
	riders []rider   `wire:"riders"`
	// stale is true if the game has placed a body since riders were last assigned to frames.
	stale bool `wire:"reseat"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.frames, s.riders, s.stale = append(s.frames[:0], from.frames...), append(s.riders[:0], from.riders...), from.stale
	s.Aboard.CopyFrom(&from.Aboard)
}

// Frames is the moving frames of a world, and their riders.
type Frames struct {
	State
	// Lifting is true while rising terrain teleports bodies, and teleporting while a carrier takes its riders along.
	Lifting, teleporting bool

	world    *physics.BodyTable
	bodies   *body.Table
	pairs    *broadphase.Pairs
	contacts *contact.Store
	vehicles *vehicle.Store
	islands  *island.Islands

	// claim is, by body, the best frame that holds it, counting from 1. It and claimed are empty between uses.
	claim   []int32
	claimed index.Set
	riding  []int32
}

// New returns a world's frames, of which there are none yet.
func New(bodies *body.Table, pairs *broadphase.Pairs, contacts *contact.Store, vehicles *vehicle.Store, islands *island.Islands) *Frames {
	return &Frames{world: bodies.World, bodies: bodies, pairs: pairs, contacts: contacts, vehicles: vehicles, islands: islands}
}

// Of returns the frame that a body carries, or nil.
func (s *Frames) Of(i int32) *Frame {
	if at := s.bodies.At(i).Frame; at != 0 {
		return &s.frames[at-1]
	}
	return nil
}

// Volume returns that of the frame that a body carries.
func (s *Frames) Volume(i int32) geom.Box { return s.Of(i).Volume }

// Set gives a kinematic or dynamic body a volume, or another one.
func (s *Frames) Set(i int32, volume geom.Box) {
	if s.Of(i) == nil {
		o, shared := s.world.Owners.At(i), &s.world.Bodies[i]
		s.frames = append(s.frames, Frame{pos: o.Pos, rot: o.Rot, vel: shared.Vel, spin: shared.Spin, body: i})
		s.bodies.At(i).Frame = int32(len(s.frames))
	}
	s.Of(i).Volume = volume
	s.world.Owners.Touch(i)
	s.bodies.Wake(i)
	s.assign()
}

// Remove takes a body's volume away, if it has one.
func (s *Frames) Remove(i int32) {
	at := int(s.bodies.At(i).Frame) - 1
	if at < 0 {
		return
	}
	s.EachRider(i, func(j int32) { s.setCarrier(j, none) })
	s.frames, s.bodies.At(i).Frame, s.stale = slices.Delete(s.frames, at, at+1), 0, true
	for _, f := range s.frames[at:] {
		s.bodies.At(f.body).Frame--
	}
	s.world.Owners.Touch(i)
}

// RemoveBody takes away a body's own frame, and takes it out of the one that it rides in.
func (s *Frames) RemoveBody(i int32) {
	s.Remove(i)
	s.setCarrier(i, none)
}

// AnyMoving reports whether any carrier is in motion.
func (s *Frames) AnyMoving() bool {
	for k := range s.frames {
		if s.world.InMotion(s.frames[k].body) {
			return true
		}
	}
	return false
}

// measure notes how a carrier's motion has changed since the last tick.
func (s *Frames) measure(f *Frame) {
	shared, was := &s.world.Bodies[f.body], *f
	f.Acceleration, f.SpinRate = shared.Vel.Sub(f.vel).Scale(physics.TickRate), shared.Spin.Sub(f.spin).Scale(physics.TickRate)
	if f.vel, f.spin = shared.Vel, shared.Spin; *f != was {
		s.world.Owners.Touch(f.body)
	}
}

// AccelerationAt returns the acceleration of the point of a frame that is at p: a + ẇ × r + w × (w × r), at the arm r.
func (s *Frames) AccelerationAt(f *Frame, p geom.Vec3) geom.Vec3 {
	if s.world.Bodies[f.body].State == physics.Parked {
		return vec{}
	}
	arm := p.Sub(s.bodies.Middle(f.body))
	return f.Acceleration.Add(f.SpinRate.Cross(arm)).Add(f.spin.Cross(f.spin.Cross(arm)))
}

// BeginTick starts a tick. A kinematic carrier's velocity is already that of the tick.
func (s *Frames) BeginTick() {
	if s.stale {
		s.assign()
	}
	for k := range s.frames {
		if f := &s.frames[k]; s.world.Kind(f.body) == physics.KinematicBody {
			s.measure(f)
		}
	}
}

// EndTick assigns riders to frames, when everything has moved.
func (s *Frames) EndTick() {
	if len(s.frames) == 0 {
		return
	}
	for k := range s.frames {
		f := &s.frames[k]
		f.pos, f.rot = s.world.Owners.At(f.body).Pos, s.world.Owners.At(f.body).Rot
	}
	s.assign()
}

// Ramp gives the kinematic carriers their velocity for a sub-step that is lead seconds after the middle of the step. A
// game changes that velocity once a tick, and friction cannot follow such a jump, so props would creep under the gentlest
// braking. Spreading the change evenly about the tick's own velocity makes it a steady push, and leaves the distance the same.
func (s *Frames) Ramp(motions []wide.Motion, lead float64) {
	for k := range s.frames {
		f := &s.frames[k]
		if s.bodies.Pose(f.body).Kind != physics.KinematicBody || s.bodies.Slots[f.body] == none {
			continue
		}
		if f.Acceleration.Len()+float64(f.SpinRate.Len()*s.bodies.At(f.body).Radius) < shock*physics.TickRate {
			m := &motions[s.bodies.Slots[f.body]]
			m.Vel.Set(f.vel.AddScaled(f.Acceleration, lead))
			m.Spin.Set(f.spin.AddScaled(f.SpinRate, lead))
		}
	}
}

// Medium returns the velocity and spin that damping and drag bring a body to: its frame's, as of the last tick.
func (s *Frames) Medium(i int32) (vel, spin vec) {
	carrier := s.world.Carrier(i)
	if carrier == none || s.world.Bodies[carrier].State == physics.Parked {
		return vec{}, vec{}
	}
	f := s.Of(carrier)
	return f.vel.Add(f.spin.Cross(s.bodies.Pose(i).Centre.Sub(s.bodies.Middle(carrier)))), f.spin
}

// Gains is that of body.Table, for damping that acts relative to the body's frame. With the frame's velocity u,
// v̇ = a - c·(v - u) = (a + c·u) - c·v, so it is ordinary damping with c·u added to the acceleration.
func (s *Frames) Gains(i int32) (linear, angular vec) {
	linear, angular = s.bodies.Gains(i, s.bodies.Ticks)
	if b := s.bodies.At(i); s.world.Bodies[i].Aboard != 0 && b.LinearDamping+b.AngularDamping > 0 {
		vel, spin := s.Medium(i)
		return linear.AddScaled(vel, float64(b.LinearDamping*s.bodies.Seconds)), angular.AddScaled(spin, float64(b.AngularDamping*s.bodies.Seconds))
	}
	return linear, angular
}

var (
	frameDigest = digest.Of[Frame]()
	riderDigest = digest.Of[rider]()
)

// Digest takes into a tally the frame that a body carries, and how it rides in another.
func (s *Frames) Digest(t *digest.Tally, i int32) {
	if f := s.Of(i); f != nil {
		frameDigest.Add(t, "frame", f)
	}
	if s.Aboard.Has(i) {
		riderDigest.Add(t, "rider", &s.riders[i])
	}
}

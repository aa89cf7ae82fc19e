package carrier

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

// A body that sleeps in a moving frame is carried. It is out of the sub-steps, and is put at its place in the frame after
// each tick. It counts as driven, so whatever it runs into wakes it. Its carrier is always in motion: when that comes to
// rest, its riders wake, and go to sleep in the ordinary way.

// jolt is the change in a rider's apparent gravity, in m/s², that wakes it. It is that of a tilt of about half a degree.
const jolt = 0.1

// rider is a dynamic body in a frame, in the carrier's axes.
type rider struct {
	// place and turn are its pose after the last tick.
	place vec       `wire:"place"`
	turn  geom.Quat `wire:"turn"`
	// gravity is its apparent gravity when it became still in the frame. stillTicks counts the ticks since.
	gravity    vec        `wire:"felt"`
	stillTicks int32      `wire:"calm"`
	drift      body.Drift `wire:"drift"`
}

// ResetTimer restarts the time that a rider has been still in its frame.
func (s *Frames) ResetTimer(i int32) { s.riders[i].stillTicks = 0 }

// Release ends the sleep in a moving frame of a body that is being activated.
func (s *Frames) Release(i int32) {
	s.bodies.Carried.Remove(i)
	s.bodies.Driven.Remove(i)
	s.ResetTimer(i)
}

// apparentGravity returns gravity less the frame's acceleration at a rider, in its carrier's axes.
func (s *Frames) apparentGravity(i, carrier int32) vec {
	gravity := vec{Y: float64(-s.world.Gravity * s.bodies.At(i).GravityScale)}
	return s.world.Owners.At(carrier).Rot.Inverse().Rotate(gravity.Sub(s.AccelerationAt(s.Of(carrier), s.bodies.Pose(i).Centre)))
}

func (s *Frames) jolted(i, carrier int32) bool {
	return s.apparentGravity(i, carrier).Sub(s.riders[i].gravity).LenSq() > jolt*jolt
}

// underway reports whether a carrier is moving too much to sleep.
func (s *Frames) underway(carrier int32) bool {
	return s.world.InMotion(carrier) && (s.bodies.Pose(carrier).Kind == physics.KinematicBody || s.bodies.At(carrier).StillTicks == 0)
}

// PredictRiders wakes the riders that cannot stay as they are through this step, and predicts the carried ones' motion.
func (s *Frames) PredictRiders() {
	w := s.world
	s.Aboard.Each(func(i int32) {
		switch carrier := w.Carrier(i); {
		case s.bodies.Carried.Has(i):
			s.bodies.SetMotion(i, w.Bodies[i].Vel.Scale(dt), w.Bodies[i].Spin.Scale(dt))
			if !s.underway(carrier) || w.Kind(carrier) == physics.KinematicBody && s.jolted(i, carrier) || s.contacts.NearsGround(i) {
				s.bodies.Wake(i)
			}
		case w.Bodies[i].State == physics.Parked && s.bodies.Sheltered(i):
			s.bodies.Wake(i)
		}
	})
	s.bodies.Carried.Each(func(i int32) {
		s.pairs.CheckBox(i)
		s.pairs.Queue(i)
	})
}

// ApplyWeight puts the weight of the carried bodies on their dynamic carriers. It is steady for as long as they sleep.
func (s *Frames) ApplyWeight() {
	s.bodies.Carried.Each(func(i int32) {
		if carrier := s.world.Carrier(i); s.bodies.Pose(carrier).Kind == physics.DynamicBody {
			p := s.bodies.Pose(carrier)
			weight := p.Axes.Apply(s.riders[i].gravity).Scale(1 / s.bodies.At(i).InvMass)
			s.bodies.AddForce(carrier, weight, s.bodies.Pose(i).Centre.Sub(p.Centre).Cross(weight))
		}
	})
}

// Carry is for when the carriers have all moved. It brings the carried bodies along, and puts still riders to sleep.
func (s *Frames) Carry() {
	if len(s.frames) == 0 {
		return
	}
	for k := range s.frames {
		if f := &s.frames[k]; s.bodies.Pose(f.body).Kind == physics.DynamicBody {
			s.measure(f)
		}
	}
	s.riding = s.bodies.Carried.List(s.riding)
	for _, i := range s.riding {
		s.bring(i)
	}
	ready := false
	s.Aboard.Each(func(i int32) {
		if s.bodies.Awake.Has(i) {
			ready = s.updateTimer(i) || ready
		}
	})
	for _, i := range s.riding {
		if s.bodies.Carried.Has(i) && s.jolted(i, s.world.Carrier(i)) {
			s.bodies.Wake(i)
		}
	}
	for _, i := range s.riding {
		if s.bodies.Carried.Has(i) {
			s.matchCarrier(i)
		} else {
			s.catchUp(i)
		}
	}
	if ready {
		s.sleep()
	}
}

// bring puts a carried body at its place, unless that is beyond the end of the world.
func (s *Frames) bring(i int32) {
	w, r := s.world, &s.riders[i]
	o := w.Owners.At(w.Carrier(i))
	pos, rot := o.Pos.Add(o.Rot.Rotate(r.place)), o.Rot.Mul(r.turn).Unit()
	if bounds := shadow.BoundsOf(w.Owners.At(i).Pieces, pos, rot); w.Owners.Holds(bounds) {
		w.Move(i, pos, rot, bounds)
		s.bodies.ReadPose(i)
	}
}

func (s *Frames) matchCarrier(i int32) {
	w, carrier := s.world, s.world.Carrier(i)
	w.Bodies[i].Vel, w.Bodies[i].Spin = w.PointVelocity(carrier, s.bodies.Pose(i).Centre), w.Bodies[carrier].Spin
}

// catchUp is for a rider that a change in its dynamic carrier's motion has woken, a tick late. An inelastic exchange would
// give it the share M/(m + M) of the difference in velocity. It gains at most the μ·g·dt that friction could have given
// it, and the carrier loses the same momentum.
func (s *Frames) catchUp(i int32) {
	w, carrier := s.world, s.world.Carrier(i)
	if w.Kind(carrier) != physics.DynamicBody || w.Bodies[carrier].State != physics.Awake {
		return
	}
	b, c, shared, centre := s.bodies.At(i), s.bodies.At(carrier), &w.Bodies[i], s.bodies.Pose(i).Centre
	friction := math.Sqrt(float64(w.Owners.At(i).Friction) * float64(w.Owners.At(carrier).Friction))
	lag := w.PointVelocity(carrier, centre).Sub(shared.Vel).Scale(b.InvMass / (b.InvMass + c.InvMass))
	gain := body.Clamp(lag, float64(friction*s.riders[i].gravity.Len()*dt))
	shared.Vel = shared.Vel.Add(gain)
	s.bodies.AddImpulse(carrier, gain.Scale(-1/b.InvMass), vec{})
}

// updateTimer counts how long an awake rider has kept its place and its apparent gravity, and reports whether it may sleep.
func (s *Frames) updateTimer(i int32) bool {
	w, b, r, carrier := s.world, s.bodies.At(i), &s.riders[i], s.world.Carrier(i)
	o, own := w.Owners.At(carrier), w.Owners.At(i)
	place, turn := o.Rot.Inverse().Rotate(own.Pos.Sub(o.Pos)), o.Rot.Inverse().Mul(own.Rot)
	q := turn.Mul(r.turn.Inverse())
	vel, spin := place.Sub(r.place).Scale(1/dt), vec{X: q.X, Y: q.Y, Z: q.Z}.Scale(2/dt)
	fast := vel.Len()+float64(spin.Len()*b.Radius) > b.StillSpeed(s.touchesBody(i))
	// The weight of a character that stands on it would be lost to a dynamic carrier.
	stoodOn := w.Kind(carrier) == physics.DynamicBody && w.Tick-b.PushTick <= 1
	if r.place, r.turn = place, turn; fast || stoodOn || b.NeverSleep || b.Vehicle != 0 || b.Frame != 0 || !s.underway(carrier) || s.jolted(i, carrier) {
		r.gravity, r.stillTicks, r.drift = s.apparentGravity(i, carrier), 0, body.Drift{}
	} else {
		r.stillTicks = b.CountStill(r.stillTicks, &r.drift, vel, spin, 1)
	}
	w.Owners.Touch(i)
	return r.stillTicks == body.SleepTicks
}

func (s *Frames) touchesBody(i int32) bool {
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs.At(at).Next(i) {
		if s.pairs.At(at).FirstContact != none {
			return true
		}
	}
	return s.bodies.At(i).FirstJoint != none
}

// sleep puts to sleep the groups of riders that are all still, and touch only each other and their carrier.
func (s *Frames) sleep() {
	w := s.world
	s.bodies.ListAwake()
	for _, i := range s.bodies.Moving {
		s.islands.Forest[i], s.bodies.Marks[i] = i, w.Carrier(i) == none || s.riders[i].stillTicks < body.SleepTicks
	}
	s.islands.EachEdge(func(a, b int32) {
		switch {
		case a != none && (w.Carrier(b) == a || w.Carrier(a) == b):
		case a != none && s.bodies.Awake.Has(a) && w.Carrier(a) == w.Carrier(b):
			s.islands.Unite(a, b)
		case a != none && s.bodies.Awake.Has(a):
			s.bodies.Marks[a], s.bodies.Marks[b] = true, true
		default:
			s.bodies.Marks[b] = true
		}
	})
	s.vehicles.EachSupport(func(support, _ int32) { s.bodies.Marks[support] = s.bodies.Awake.Has(support) })
	for _, i := range s.bodies.Moving {
		if s.bodies.Marks[i] {
			s.islands.Mark(i)
		}
	}
	for _, i := range s.bodies.Moving {
		if !s.islands.Marked(i) {
			w.Bodies[i].State = physics.Asleep
			s.matchCarrier(i)
			s.islands.Deactivate(i)
			s.bodies.Carried.Add(i)
			s.pairs.SetDriven(i)
			w.Emit(physics.FellAsleep, i)
		}
	}
	s.bodies.Unmark(s.bodies.Moving)
}

// UniteWithCarriers puts the awake riders in the islands of their dynamic carriers, touching or not.
func (s *Frames) UniteWithCarriers() {
	s.Aboard.Each(func(i int32) {
		if carrier := s.world.Carrier(i); s.bodies.Awake.Has(i) && s.bodies.Awake.Has(carrier) {
			s.islands.Unite(i, carrier)
		}
	})
}

// WakeInMarked wakes the carried bodies whose carriers are in marked islands, and reports whether there were any.
func (s *Frames) WakeInMarked() (woke bool) {
	s.bodies.Carried.Each(func(i int32) {
		if carrier := s.world.Carrier(i); s.bodies.Awake.Has(carrier) && s.islands.Marked(carrier) {
			s.bodies.Wake(i)
			woke = true
		}
	})
	return woke
}

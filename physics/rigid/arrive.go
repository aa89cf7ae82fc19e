package rigid

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/shadow"
)

// The dynamic bodies of an assembly arrive without contacts, and the ground may have changed while they were away. Their first
// step sees to both. The sleepers among them take part in it as far as finding their contacts, and go back to sleep before it is
// solved, so they do not move by a bit. Lifting comes at its end, since it follows contacts to raise a stack as one. A
// sleeper that is parked for want of its ground goes through all this again when that has come.

// arrivals is the bodies that have not had their first step. The set is saved.
type arrivals struct {
	index.Set
	list []int32
	// beside has each arrival with each sleeper that it has come to touch.
	beside [][2]int32
}

// arrive notes the bodies of an assembly that has been added, and puts its islands to sleep. One that is afloat enters the water at
// no speed, since it left that when it was removed.
func (s *stepper) arrive(a *Assembly, added []int32) {
	for k := range a.bodies {
		saved, i := &a.bodies[k], added[k+1]
		if saved.Wet {
			e := s.world.Emit(physics.WaterEntered, i)
			e.Point, e.Normal = saved.Pos, geom.Vec3{Y: 1}
		}
		if saved.build.Kind != physics.DynamicBody {
			continue
		}
		if s.arrivals.Add(i); saved.island != 0 {
			s.islands.Forest[i], s.islands.Forest[added[saved.island]] = added[saved.island], added[saved.island]
			s.world.Bodies[i].State, s.bodies.At(i).SupportHash = physics.Asleep, saved.support
			s.islands.Deactivate(i)
		}
	}
}

func (s *stepper) parked(i int32) bool { return s.world.Bodies[i].State == physics.Parked }

// admitArrivals begins a step. A sleeper keeps its state, and stays so unless something restarts its timer.
func (s *stepper) admitArrivals() {
	s.arrivals.list = slices.DeleteFunc(s.arrivals.List(s.arrivals.list), s.parked)
	for _, i := range s.arrivals.list {
		b := s.bodies.At(i)
		if b.Buried = false; s.world.Bodies[i].State == physics.Asleep {
			s.islands.Activate(i)
			b.StillTicks, b.SupportHash = body.SleepTicks, b.SupportHash+s.platformHash(i)
		}
	}
}

// restArrivals is for when the contacts have been found. It puts back to sleep the sleepers whose islands hold nothing awake.
func (s *stepper) restArrivals() {
	if len(s.arrivals.list) == 0 {
		return
	}
	s.findSleepersBeside()
	s.islands.Find()
	for _, i := range s.bodies.Moving {
		if s.world.Bodies[i].State != physics.Asleep || s.bodies.At(i).StillTicks < body.SleepTicks {
			s.islands.Mark(i)
		}
	}
	for _, i := range s.arrivals.list {
		b, shared := s.bodies.At(i), &s.world.Bodies[i]
		switch {
		case !s.bodies.Awake.Has(i):
		case !s.islands.Marked(i):
			b.Blocked, b.Force, b.Torque = false, geom.Vec3{}, geom.Vec3{}
			b.SupportHash -= s.platformHash(i)
			s.bodies.SetMotion(i, geom.Vec3{}, geom.Vec3{})
			s.islands.Deactivate(i)
		case shared.State == physics.Asleep:
			shared.State, b.StillTicks = physics.Awake, 0
			s.world.Emit(physics.Woke, i)
			fallthrough
		default:
			s.parking.QueueBuried(i)
		}
	}
	s.bodies.Unmark(s.bodies.Moving)
	s.joinSleepersBeside()
	s.bodies.ListAwake()
}

// touchedOnlyByArrivals reports whether a sleeper has contacts with arrivals that sleep, and nothing else near it is in the step. It
// then sleeps on.
func (s *stepper) touchedOnlyByArrivals(i int32) (touched bool) {
	if shared := &s.world.Bodies[i]; shared.State != physics.Asleep || shared.Aboard != 0 || s.bodies.Awake.Has(i) {
		return false
	}
	for at := s.bodies.At(i).FirstPair; at != body.None; at = s.pairs.At(at).Next(i) {
		p := s.pairs.At(at)
		switch j := p.Other(i); {
		case s.bodies.Awake.Has(j) && s.world.Bodies[j].State == physics.Asleep:
			touched = touched || p.FirstContact != body.None
		case s.bodies.Awake.Has(j) || s.bodies.Driven.Has(j) && (p.FirstContact != body.None || s.world.InMotion(j)) || s.bodies.Ballistic.Has(j):
			return false
		}
	}
	return touched
}

// findSleepersBeside takes out of the step the contacts between arrivals and bodies that sleep on.
func (s *stepper) findSleepersBeside() {
	s.arrivals.beside = s.arrivals.beside[:0]
	for _, i := range s.arrivals.list {
		s.contacts.Each(i, func(at int32) {
			l := s.contacts.Link(at)
			if j := l.A ^ l.B ^ i; j != body.None && s.world.Kind(j) == physics.DynamicBody && !s.bodies.Awake.Has(j) && s.world.Bodies[j].Aboard == 0 {
				s.contacts.Awake.Remove(at)
				s.world.Owners.Touch(j)
				s.arrivals.beside = append(s.arrivals.beside, [2]int32{i, j})
			}
		})
	}
}

// joinSleepersBeside makes one island of each arrival that has gone back to sleep and those that it touches. Any other wakes them. So a
// heap can arrive a little at a time.
func (s *stepper) joinSleepersBeside() {
	rings := s.islands.Forest
	eachSleeping := func(yield func(i, j int32)) {
		for _, pair := range s.arrivals.beside {
			if !s.bodies.Awake.Has(pair[0]) {
				yield(pair[0], pair[1])
			}
		}
	}
	mark := func(first int32, to bool) {
		if s.bodies.Marks[first] != to {
			s.islands.EachInRing(first, func(i int32) { s.bodies.Marks[i], rings[i] = to, first })
		}
	}
	eachSleeping(func(i, j int32) {
		mark(i, true)
		mark(j, true)
		if rings.Root(i) != rings.Root(j) {
			a, b := s.bodies.At(i), s.bodies.At(j)
			a.NextInIsland, b.NextInIsland = b.NextInIsland, a.NextInIsland
			rings.Unite(i, j)
		}
	})
	eachSleeping(func(i, _ int32) { mark(i, false) })
	for _, pair := range s.arrivals.beside {
		if s.world.Bodies[pair[0]].State != physics.Asleep {
			s.bodies.WakeTouched(pair[1])
		}
	}
}

// checkArrivals ends the step. To a sleeper, the time away is like a commit that may have changed anything near it.
func (s *stepper) checkArrivals() {
	for _, i := range s.arrivals.list {
		s.world.Owners.Touch(i)
		if !s.bodies.At(i).Buried {
			s.parking.Disturbed(i, shadow.TerrainChanged)
		}
	}
	for _, i := range s.arrivals.list {
		if !s.parked(i) || !s.bodies.At(i).WasAsleep {
			s.arrivals.Remove(i)
		}
	}
	if len(s.arrivals.list) > 0 {
		s.parking.LiftBuried() // before the characters that stand on them move
	}
	s.arrivals.list = s.arrivals.list[:0]
}

// platformHash covers where the kinematic bodies are that a body touches. They may be gone when it comes back.
func (s *stepper) platformHash(i int32) (sum uint64) {
	add := func(j, _ int32) {
		if o, bits := s.world.Owners.At(j), math.Float64bits; s.world.Kind(j) == physics.KinematicBody {
			sum += rng.Hash(o.Pieces[0].Shape.Hash(), bits(o.Pos.X), bits(o.Pos.Y), bits(o.Pos.Z), bits(o.Rot.X), bits(o.Rot.Y), bits(o.Rot.Z))
		}
	}
	for at := s.bodies.At(i).FirstPair; at != body.None; at = s.pairs.At(at).Next(i) {
		if p := s.pairs.At(at); p.FirstContact != body.None {
			add(p.Other(i), i)
		}
	}
	s.vehicles.EachUnder(i, add)
	return sum
}

type hashedArrival struct{ support uint64 }

var arrivalDigest = digest.Of[hashedArrival]()

func (s *stepper) digestArrival(t *digest.Tally, i int32) {
	if s.arrivals.Has(i) {
		arrivalDigest.Add(t, "arrival", &hashedArrival{s.bodies.At(i).SupportHash})
	}
}

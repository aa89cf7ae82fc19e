package ccd

import (
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

const (
	// grip is the share of the allowed overlap that a press keeps up while it has given way, and loose the share under which
	// it has let go.
	grip, loose = 0.75, 0.25
	// gone is how far clear of all that it crushed, in metres, a press has gone on when it lets go.
	gone = 1
)

// giveWay has a press give way to a body that needs a push and has something firmer behind it.
func (s *Resolver) giveWay(press, t *track, push vec, allowed float64) {
	if t.stalled {
		return // it is about to be parked, and kinematic bodies pass through those
	}
	normal := push.Unit()
	s.squeeze(t.body, press.body, normal)
	// What lies between it and the anchor is squeezed too.
	next, direction := t, normal
	for range s.used {
		behind := s.behind(next, direction)
		s.stop(next, direction, behind.anchor)
		if behind.by < 0 || s.bodies.Pose(behind.by).Kind != physics.DynamicBody {
			break
		}
		next, direction = s.track(behind.by), behind.normal.Neg()
		if s.behind(next, direction).anchor == nothing {
			break
		}
		s.squeeze(next.body, press.body, direction)
	}
	q, into := s.bodies.SqueezeOf(t.body, press.body), press.to.rot.Inverse()
	q.Direct, q.Anvil = true, s.behind(t, normal).anchor
	for range maxPushes {
		q.Give = q.Give.Sub(into.Rotate(push))
		if push = s.testers[0].fault(&press.path, &t.path, allowed); push == (vec{}) {
			return
		}
	}
	// It gives by all that it has moved against the body's centre.
	q.Give = q.Before.Add(into.Rotate(t.to.centre.Sub(press.carry(t.from).centre)))
}

// squeeze begins that of a body by a press and tells the game, unless it has begun already.
func (s *Resolver) squeeze(i, press int32, normal vec) {
	at, found := s.bodies.FindSqueeze(i, press)
	if s.world.Owners.Touch(i); !found {
		s.bodies.Squeezes = slices.Insert(s.bodies.Squeezes, at, body.Squeeze{Body: i, Press: press, Anvil: none})
		event := s.world.Emit(physics.Crushed, i)
		event.Other, event.Point, event.Normal = s.world.Search.Thing(body.Ref(press)), s.track(i).to.centre, normal
	}
}

// EaseSqueezes has each press take back as much of its give as there is room for, and ends the squeezes that are over. It is
// for when the awake bodies have moved, before any is tested.
func (s *Resolver) EaseSqueezes() {
	// A press is marked while it is near any body that it has squeezed, and then while it still squeezes any directly.
	squeezes, marks := s.bodies.Squeezes, s.bodies.Marks
	for k := range squeezes {
		q := &squeezes[k]
		marks[q.Press] = marks[q.Press] || s.isNear(q)
	}
	for k := range squeezes {
		q := &squeezes[k]
		was := *q
		q.Before = q.Give
		if q.Direct = q.Direct && marks[q.Press] && s.ease(q); !q.Direct {
			q.Give, q.Before = vec{}, vec{}
		}
		if *q != was {
			s.world.Owners.Touch(q.Body)
		}
	}
	s.unmarkPresses()
	for _, q := range squeezes {
		marks[q.Press] = marks[q.Press] || q.Direct
	}
	s.bodies.Squeezes = slices.DeleteFunc(squeezes, func(q body.Squeeze) bool {
		if !marks[q.Press] {
			s.world.Owners.Touch(q.Body)
		}
		return !marks[q.Press]
	})
	s.unmarkPresses()
}

func (s *Resolver) unmarkPresses() {
	for _, q := range s.bodies.Squeezes {
		s.bodies.Marks[q.Press] = false
	}
}

// isNear reports whether a press has not yet gone from a body.
func (s *Resolver) isNear(q *body.Squeeze) bool {
	if !s.bodies.Driven.Has(q.Press) || q.Direct && q.Give.Len() < gone {
		return true
	}
	press, own := s.pathOf(q.Press), s.pathOf(q.Body)
	depth, _ := s.testers[0].depth(&meeting{a: &press, b: &own}, 1, gone)
	return depth > -gone
}

// ease shortens a press's give, and reports whether it still squeezes the body.
func (s *Resolver) ease(q *body.Squeeze) bool {
	if s.world.Bodies[q.Body].State == physics.Parked || !s.bodies.MayCollide(q.Body, q.Press) {
		return false
	}
	if !s.bodies.Awake.Has(q.Body) && !s.bodies.Driven.Has(q.Press) {
		return true
	}
	w, press, own := &s.testers[0], s.pathOf(q.Press), s.pathOf(q.Body)
	give, allowed := q.Give.Len(), s.bodies.FirmOverlap(q.Press, q.Body)
	m := w.meet(&press, &own)
	depth, _ := w.depth(&m, 1, give)
	if room := float64(grip*allowed) - depth; room >= give {
		q.Give = vec{}
		return depth+give > float64(loose*allowed) || give > 0
	} else if room > float64(overshoot*allowed) {
		q.Give = q.Give.Scale(1 - room/give)
	}
	return true
}

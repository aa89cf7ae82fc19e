package entity

import (
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// largeStay is for how many epochs a large group that is wanted is let be.
const largeStay = 4

// survey is what has been found of a large group, over several ticks. Its lists are only appended to, so snapshots share them.
type survey struct {
	// moving has the entities that must leave in one tick, and resting the others, which leave from the last. bodies has those of all.
	moving  []ID           `wire:"moving"`
	resting []ID           `wire:"resting"`
	bodies  []shadow.Owner `wire:"bodies"`
	// wanted is true if one of them is near, or joined to a body that is not kept.
	wanted bool `wire:"wanted"`
	// leader is the lowest id. It is at home.
	leader ID           `wire:"leader"`
	home   landblock.ID `wire:"home"`
}

// clip keeps a copy from appending over what another has.
func (v *survey) clip() {
	v.moving, v.resting, v.bodies = slices.Clip(v.moving), slices.Clip(v.resting), slices.Clip(v.bodies)
}

func (s *System) endSurvey() {
	s.surveying.reset()
	s.survey = survey{}
}

// goOnSurveying finds more of a large group. When it has all, the group begins to leave unless it is wanted.
func (s *System) goOnSurveying() {
	v, w := &s.survey, &s.surveying
	for w.next < len(w.slots) {
		if s.meter.takeSome(1, surveyCost) == 0 {
			return
		}
		e := &s.live[w.slots[w.next]]
		if s.advance(w, rigid.ByBounds, 1); s.locate(e) {
			v.wanted = v.wanted || w.tied || s.near.Get(keyOf(e.home))
			s.addToSurvey(e)
		}
	}
	allowed := s.allows(v.home)
	if v.leader == 0 || allowed && (v.wanted || s.followed(w)) {
		s.stay(w, largeStay)
		s.endSurvey()
		return
	}
	s.transit = transit{phase: takingOut, home: v.home, gated: s.gate != nil}
	if slot, live := s.index.byID[v.leader]; !allowed && live && s.live[slot].written.exists {
		s.transit.home = s.live[slot].written.home
	} else if !allowed { // a save could write it nowhere meanwhile
		s.report(v.leader, v.home, s.finishTransit())
	}
}

func (s *System) addToSurvey(e *entry) {
	v := &s.survey
	if v.leader == 0 || e.id < v.leader {
		v.leader, v.home = e.id, e.home
	}
	v.bodies = append(v.bodies, e.bodies...)
	moves, supports := false, false
	for _, owner := range e.bodies {
		if i := int32(owner.Index); s.table.Owners.Find(owner) != nil {
			still := s.table.Kind(i) == physics.KinematicBody && !s.table.InMotion(i)
			supports = supports || still
			moves = moves || !still && (s.table.Bodies[i].State == physics.Awake || s.table.Kind(i) == physics.CharacterBody)
		}
	}
	switch {
	case moves:
		v.moving = append(v.moving, e.id)
	case supports:
		v.resting = slices.Concat([]ID{e.id}, v.resting) // after what lies on it
	default:
		v.resting = append(v.resting, e.id)
	}
}

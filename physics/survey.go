package physics

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// SurveyTicks is the ticks from one survey to the next. A survey grades the bodies by their distance from the
// observers.
const SurveyTicks = 30

// detail is the simulation's level of detail: what it gives up, and where that is measured from.
type detail struct {
	Savings   Savings
	Observers []geom.Vec3
	surveying
}

// Surveying reports whether this tick has a survey.
func (w *BodyTable) Surveying() bool { return w.Tick%SurveyTicks == 0 }

// surveying lets a survey cost only the bodies that are near an observer, or were at the last, and little for those
// at rest. It follows from the bodies, and is not saved.
type surveying struct {
	// sightings is indexed by body.
	sightings []sighting
	// watched lists the bodies that the last survey saw, and those added since. If whole, all others are dormant.
	watched, spare []int32
	whole          bool
}

// sighting is all that a survey reads of a body that has not moved.
type sighting struct {
	pos geom.Vec3
	// nearest is the square of its distance from the nearest observer, or unseen.
	nearest float64
	// still is true while pos and relevance are the body's.
	still     bool
	relevance Relevance
}

const unseen = math.MaxFloat64

// watch has the next survey grade a new body.
func (s *surveying) watch(i int32) {
	s.invalidate(i)
	if s.whole = s.whole && len(s.watched) < 2*len(s.sightings); s.whole {
		s.watched = append(s.watched, i)
	}
}

// invalidate is for a body that has been placed, or has begun to move.
func (s *surveying) invalidate(i int32) {
	if int(i) < len(s.sightings) {
		s.sightings[i].still = false
	}
}

// forget is for when all the bodies have been replaced.
func (s *surveying) forget() { s.sightings, s.watched, s.whole = s.sightings[:0], s.watched[:0], false }

// Beyond reports whether this tick's survey found a body farther than a distance, at most Leave, from every observer.
func (w *BodyTable) Beyond(i int32, distance float64) bool {
	return w.sightings[i].nearest > distance*distance
}

func (w *BodyTable) survey() {
	d, before := &w.Savings, w.watched
	for len(w.sightings) < len(w.Bodies) {
		w.sightings = append(w.sightings, sighting{nearest: unseen})
	}
	for _, i := range before {
		w.sightings[i].nearest = unseen
	}
	reach := float64(d.Far * hysteresis)
	if d.Stride > 1 {
		reach = max(reach, d.Leave)
	}
	w.watched, w.spare = w.spare[:0], before
	for _, eye := range w.Observers {
		w.approach(eye, reach+1)
	}
	if !w.whole || d.Far == 0 {
		for i := range int32(len(w.Bodies)) {
			w.grade(i)
		}
		w.whole = d.Far > 0
		return
	}
	for _, i := range w.watched {
		w.grade(i)
	}
	for _, i := range before {
		if w.sightings[i].nearest == unseen {
			w.grade(i)
		}
	}
}

func (w *BodyTable) grade(i int32) {
	s, b, distance := &w.sightings[i], &w.Bodies[i], math.Sqrt(w.sightings[i].nearest)
	if !s.still {
		s.pos, s.relevance, s.still = w.Owners.At(i).Pos, b.Relevance, b.Moved+1 < w.Tick
	}
	if now := w.Savings.grade(distance, s.relevance); now != s.relevance {
		s.relevance, b.Relevance = now, now
	}
}

// approach notes how near an observer is to each body within reach of it, by one query.
func (w *BodyTable) approach(eye geom.Vec3, reach float64) {
	see := func(i int32) {
		if int(i) >= len(w.Bodies) {
			return
		}
		s := &w.sightings[i]
		if !s.still {
			s.pos = w.Owners.At(i).Pos
		}
		if squared := s.pos.Sub(eye).LenSq(); squared < s.nearest && squared < reach*reach {
			if s.nearest == unseen {
				w.watched = append(w.watched, i)
			}
			s.nearest = squared
		}
	}
	// Where there are fewer bodies than landblocks to ask, it is quicker to go through them all.
	if across := float64(2*reach/w.Space.Size) + 1; across*across < float64(len(w.Bodies)) {
		if box := (geom.Box{Min: eye, Max: eye}).Grow(reach); w.Space.Holds(box.Min) && w.Space.Holds(box.Max) {
			w.Owners.EachNear(box, see)
			return
		}
	}
	for i := range int32(len(w.Bodies)) {
		see(i)
	}
}

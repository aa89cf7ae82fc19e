package physics

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// SurveyTicks is the ticks from one survey to the next. A survey grades the bodies by their distance from the
// observers.
const SurveyTicks = 30

// levelOfDetail is the simulation's level of detail: what it gives up, and the observers that distances are
// measured from.
type levelOfDetail struct {
	Savings   Savings
	Observers []geom.Vec3
	surveyCache
}

// Surveying reports whether this tick has a survey.
func (w *BodyTable) Surveying() bool { return w.Tick%SurveyTicks == 0 }

// surveyCache lets a survey visit only the bodies that are near an observer, or were at the last survey. It is
// derived from the bodies, so it is not saved.
type surveyCache struct {
	// entries is indexed by body.
	entries []surveyEntry
	// inRange lists the bodies that the last survey found near an observer, and those added since. If restDormant,
	// all others are known to be dormant. spare is scratch.
	inRange, spare []int32
	restDormant    bool
}

// surveyEntry caches what a survey needs of a body, so that one at rest is not read at all.
type surveyEntry struct {
	pos geom.Vec3
	// nearestSq is the square of its distance from the nearest observer, or outOfRange.
	nearestSq float64
	// valid is true while pos and relevance are the body's.
	valid     bool
	relevance Relevance
}

const outOfRange = math.MaxFloat64

// addToSurvey has the next survey grade a new body.
func (s *surveyCache) addToSurvey(i int32) {
	s.invalidateSurvey(i)
	if s.restDormant = s.restDormant && len(s.inRange) < 2*len(s.entries); s.restDormant {
		s.inRange = append(s.inRange, i)
	}
}

// invalidateSurvey drops the cached entry of a body that has been teleported, or has begun to move.
func (s *surveyCache) invalidateSurvey(i int32) {
	if int(i) < len(s.entries) {
		s.entries[i].valid = false
	}
}

// resetSurvey empties the cache, after a restore has replaced all the bodies.
func (s *surveyCache) resetSurvey() {
	s.entries, s.inRange, s.restDormant = s.entries[:0], s.inRange[:0], false
}

// Beyond reports whether this tick's survey found a body farther than a distance, at most Leave, from every observer.
func (w *BodyTable) Beyond(i int32, distance float64) bool {
	return w.entries[i].nearestSq > distance*distance
}

// survey measures each body's distance from the nearest observer, and updates its relevance.
func (w *BodyTable) survey() {
	d, before := &w.Savings, w.inRange
	for len(w.entries) < len(w.Bodies) {
		w.entries = append(w.entries, surveyEntry{nearestSq: outOfRange})
	}
	for _, i := range before {
		w.entries[i].nearestSq = outOfRange
	}
	reach := float64(d.Far * hysteresis)
	if d.Stride > 1 {
		reach = max(reach, d.Leave)
	}
	w.inRange, w.spare = w.spare[:0], before
	for _, observer := range w.Observers {
		w.measureFrom(observer, reach+1)
	}
	if !w.restDormant || d.Far == 0 {
		for i := range int32(len(w.Bodies)) {
			w.grade(i)
		}
		w.restDormant = d.Far > 0
		return
	}
	for _, i := range w.inRange {
		w.grade(i)
	}
	for _, i := range before {
		if w.entries[i].nearestSq == outOfRange {
			w.grade(i)
		}
	}
}

func (w *BodyTable) grade(i int32) {
	s, b, distance := &w.entries[i], &w.Bodies[i], math.Sqrt(w.entries[i].nearestSq)
	if !s.valid {
		s.pos, s.relevance, s.valid = w.Owners.At(i).Pos, b.Relevance, b.Moved+1 < w.Tick
	}
	if now := w.Savings.grade(distance, s.relevance); now != s.relevance {
		s.relevance, b.Relevance = now, now
	}
}

// measureFrom lowers nearestSq for each body within reach of an observer, and lists it in inRange.
func (w *BodyTable) measureFrom(observer geom.Vec3, reach float64) {
	measure := func(i int32) {
		if int(i) >= len(w.Bodies) {
			return
		}
		s := &w.entries[i]
		if !s.valid {
			s.pos = w.Owners.At(i).Pos
		}
		if squared := s.pos.Sub(observer).LenSq(); squared < s.nearestSq && squared < reach*reach {
			if s.nearestSq == outOfRange {
				w.inRange = append(w.inRange, i)
			}
			s.nearestSq = squared
		}
	}
	// Where there are fewer bodies than landblocks to ask, it is quicker to go through them all.
	if across := float64(2*reach/w.Space.Size) + 1; across*across < float64(len(w.Bodies)) {
		if box := (geom.Box{Min: observer, Max: observer}).Grow(reach); w.Space.Holds(box.Min) && w.Space.Holds(box.Max) {
			w.Owners.EachNear(box, measure)
			return
		}
	}
	for i := range int32(len(w.Bodies)) {
		measure(i)
	}
}

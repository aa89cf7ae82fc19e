package physics

import (
	"math"
	"slices"
	"sync"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// SurveyTicks is the ticks from one survey to the next. A survey grades the bodies by their distance from the
// observers, by way of portals.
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
	paths          collision.Paths
}

// surveyEntry caches what a survey needs of a body, so that one at rest is not read at all.
type surveyEntry struct {
	pos geom.Vec3
	// nearestSq is the square of its distance from the nearest observer, or outOfRange.
	nearestSq float64
	// valid is true while pos and relevance are the body's.
	valid bool
	// walled is true if the observer that is nearest in a straight line is indoors.
	walled    bool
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
	w.measureAroundWalls(reach + 1)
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

// measureFrom lowers nearestSq for each body in reach of an observer in a straight line, and lists it in inRange.
func (w *BodyTable) measureFrom(observer geom.Vec3, reach float64) {
	indoors := w.Search.Indoors(observer)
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
			s.nearestSq, s.walled = squared, indoors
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

// measureAroundWalls lengthens the distances that begin or end indoors to those of the paths through portals.
func (w *BodyTable) measureAroundWalls(reach float64) {
	started := false
	for _, i := range w.inRange {
		if s := &w.entries[i]; s.walled || w.Owners.Indoors(i) {
			if !started {
				w.paths.Start(w.Search, w.Observers, reach)
				started = true
			}
			distance := min(reach, w.paths.ToOwner(i, s.pos))
			s.nearestSq = distance * distance
		}
	}
	w.paths.Forget()
}

// pointPaths keeps the paths from the observers for [World.RelevanceAt], which many goroutines may call at once.
type pointPaths struct {
	mu    sync.Mutex
	paths collision.Paths
	// The paths are good while these are as they were.
	commits   uint64
	reach     float64
	observers []geom.Vec3
}

// distanceTo returns how far a point is from the nearest observer, by way of portals.
func (w *World) distanceTo(p geom.Vec3) float64 {
	t, nearestSq := &w.table, outOfRange
	var nearest geom.Vec3
	for _, observer := range t.Observers {
		if squared := p.Sub(observer).LenSq(); squared < nearestSq {
			nearest, nearestSq = observer, squared
		}
	}
	reach := float64(t.Savings.Far*hysteresis) + 1
	if !(nearestSq < reach*reach) || !t.Space.Holds(p) || !t.Search.Indoors(p) && !t.Search.Indoors(nearest) {
		return math.Sqrt(nearestSq)
	}
	c := &w.pointPaths
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.commits != w.root.Commits() || c.reach != reach || !slices.Equal(c.observers, t.Observers) {
		c.commits, c.reach, c.observers = w.root.Commits(), reach, append(c.observers[:0], t.Observers...)
		c.paths.Start(t.Search, t.Observers, reach)
	}
	return c.paths.ToPoint(p)
}

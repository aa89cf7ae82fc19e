package sim

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// surveying lets a survey cost only the bodies that are near an observer, or were at the last. It follows from the
// bodies, and is not saved.
type surveying struct {
	// nearest is, by body, the square of its distance from the nearest observer, or unseen.
	nearest []float64
	// watched lists the bodies that the last survey saw, and those added since. If whole, all others are dormant.
	watched, spare []int32
	whole          bool
}

const unseen = math.MaxFloat64

// watch has the next survey grade a new body.
func (s *surveying) watch(i int32) {
	if s.whole = s.whole && len(s.watched) < 2*len(s.nearest); s.whole {
		s.watched = append(s.watched, i)
	}
}

// Beyond reports whether this tick's survey found a body farther than a distance, at most Leave, from every observer.
func (w *World) Beyond(i int32, distance float64) bool { return w.nearest[i] > distance*distance }

func (w *World) survey() {
	d, before := &w.Detail, w.watched
	for _, i := range before {
		if int(i) < len(w.nearest) {
			w.nearest[i] = unseen
		}
	}
	for len(w.nearest) < len(w.Bodies) {
		w.nearest = append(w.nearest, unseen)
	}
	reach := float64(d.Far * lingering)
	if d.Stride > 1 {
		reach = max(reach, d.Leave)
	}
	w.watched, w.spare = w.spare[:0], before
	for _, eye := range w.Observers {
		w.approach(eye, reach+1)
	}
	grade := func(i int32) { w.Bodies[i].Relevance = d.Grade(math.Sqrt(w.nearest[i]), w.Bodies[i].Relevance) }
	if !w.whole || d.Far == 0 {
		for i := range int32(len(w.Bodies)) {
			grade(i)
		}
		w.whole = d.Far > 0
		return
	}
	for _, i := range w.watched {
		grade(i)
	}
	for _, i := range before {
		if w.nearest[i] == unseen {
			grade(i)
		}
	}
}

// approach notes how near an observer is to each body within reach of it, by one query.
func (w *World) approach(eye geom.Vec3, reach float64) {
	sc := w.Scene
	see := func(i int32) {
		if squared := sc.Owners[i].Pos.Sub(eye).LenSq(); int(i) < len(w.Bodies) && squared < min(w.nearest[i], reach*reach) {
			if w.nearest[i] == unseen {
				w.watched = append(w.watched, i)
			}
			w.nearest[i] = squared
		}
	}
	// Where there are fewer bodies than landblocks to ask, it is quicker to go through them all.
	if across := float64(2*reach/sc.Space.Size) + 1; across*across < float64(len(w.Bodies)) {
		if box := (geom.Box{Min: eye, Max: eye}).Grow(reach); sc.Space.Holds(box.Min) && sc.Space.Holds(box.Max) {
			sc.EachOwner(box, see)
			return
		}
	}
	for i := range int32(len(w.Bodies)) {
		see(i)
	}
}

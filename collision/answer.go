package collision

import (
	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/landblock"
)

// Status is the kind of answer that a query gives.
type Status uint8

// The statuses. The zero value is Unknown, so an answer that was never filled in is not taken for clear.
const (
	// Unknown means that the query reached content that is not resident before it hit anything.
	Unknown Status = iota
	// Clear means that nothing is there.
	Clear
	// Hit means that something is.
	Hit
	// Refused means that the query was not run. The answer's Err says why.
	Refused
)

// String returns "unknown", "clear", "hit" or "refused".
func (s Status) String() string {
	return [...]string{"unknown", "clear", "hit", "refused"}[min(s, Refused)]
}

// Answer is the result of a query.
type Answer struct {
	Status Status
	// Triangle is the number of the triangle of a mesh or of terrain, or of the part of a body; else -1. A body's parts
	// are counted in order, and a mesh among them counts once for each of its triangles.
	Triangle int32
	// Distance is how far a ray or a sweep got: to the hit, to where it met the unknown, or to its end. For an
	// overlap or a closest point it is the gap, which is negative by the depth where shapes overlap.
	Distance float64
	// Point is on the thing that was hit, and Normal points from there toward the query.
	Point, Normal geom.Vec3
	Thing         Thing
	landblock.Surface
	// Err is why the query was Refused.
	Err error
}

func refuse(err error) Answer { return Answer{Status: Refused, Err: err} }

func (a *Answer) setHit(s *Searcher, h *SearchHit) {
	a.Status, a.Triangle, a.Distance = Hit, h.Triangle, h.Distance
	a.Point, a.Normal = s.space.Out(h.Point), s.space.Out(h.Normal)
	a.Thing, a.Surface = s.Thing(h.Ref), h.Surface
}

// conclude turns a finished search into an answer. reach is the Distance of a clear one.
func (a *Answer) conclude(s *Searcher, q *Search, reach float64) {
	switch {
	case a.Err != nil:
		a.Status = Refused
	case q.Found:
		a.setHit(s, &q.Best)
	case q.Unknown != Never:
		a.Status, a.Distance = Unknown, q.Unknown
	default:
		a.Status, a.Distance = Clear, reach
	}
}

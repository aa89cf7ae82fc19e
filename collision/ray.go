package collision

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
)

var (
	errPosition  = fmt.Errorf("%w: the position is not finite, or is outside the world", ErrArgument)
	errDirection = fmt.Errorf("%w: the direction is zero or not finite", ErrArgument)
	errDistance  = fmt.Errorf("%w: the distance is negative or not a number", ErrArgument)
)

// Between these, the square of a direction has neither overflowed nor underflowed.
const leastSquare, mostSquare = 1e-200, 1e200

// point checks that a query may run at a position, and returns that in the inner axes.
func (w *Querier) point(p geom.Vec3) (geom.Vec3, error) {
	if p = w.search.space.In(p); !w.search.space.Holds(p) {
		return p, errPosition
	}
	return p, w.guard.Check(guard.Query)
}

// heading checks a direction and a distance, and returns the first with unit length in the inner axes.
func heading(s *Searcher, dir geom.Vec3, distance float64) (geom.Vec3, error) {
	if !(distance >= 0) {
		return dir, errDistance
	}
	dir = s.space.In(dir)
	if square := dir.LenSq(); square > leastSquare && square < mostSquare {
		return dir.Scale(1 / math.Sqrt(square)), nil
	}
	size := max(math.Abs(dir.X), math.Abs(dir.Y), math.Abs(dir.Z))
	if size == 0 || !dir.Finite() {
		return dir, errDirection
	}
	return geom.V(dir.X/size, dir.Y/size, dir.Z/size).Unit(), nil
}

// Raycast returns the first thing along a ray. dir need not have unit length; distance is in metres, and may be
// infinite. Both faces of a triangle count, and the normal faces the ray. Convex shapes are solid: a ray that
// starts inside one hits it at 0.
func (w *Querier) Raycast(from, dir geom.Vec3, distance float64, filter Filter) (a Answer) {
	var q Search
	a.Err = w.ray(&q, from, dir, distance, &filter)
	a.conclude(w.Searcher(), &q, distance)
	return a
}

// RaycastAny is [Querier.Raycast] for whichever hit is found first, which is enough for a line of sight.
func (w *Querier) RaycastAny(from, dir geom.Vec3, distance float64, filter Filter) (a Answer) {
	q := Search{Any: true}
	a.Err = w.ray(&q, from, dir, distance, &filter)
	a.conclude(w.Searcher(), &q, distance)
	return a
}

// RaycastAll is [Querier.Raycast] for every thing along the ray, as many as buffer has room for.
func (w *Querier) RaycastAll(from, dir geom.Vec3, distance float64, filter Filter, buffer []Answer) Many {
	c := collector{hits: buffer[:0]}
	q := Search{Each: func(h SearchHit) float64 { return c.add(w.Searcher(), &h) }}
	err := w.ray(&q, from, dir, distance, &filter)
	return c.concludeCast(&q, distance, err)
}

func (w *Querier) ray(q *Search, from, dir geom.Vec3, distance float64, f *Filter) (err error) {
	s := w.Searcher()
	// Most rays are in order and have a plain filter. Seeing that all at once saves several calls.
	if at, way := s.space.In(from), s.space.In(dir); s.space.Holds(at) && distance >= 0 && w.guard.Free() && f.onlyMasks() {
		if square := way.LenSq(); square > leastSquare && square < mostSquare {
			f.setMasks(q)
			s.Raycast(q, at, way.Scale(1/math.Sqrt(square)), distance)
			return nil
		}
	}
	if from, err = w.point(from); err != nil {
		return err
	}
	if dir, err = heading(s, dir, distance); err != nil {
		return err
	}
	return f.run(s, q, nil, from, dir, distance)
}

package ours

import (
	"time"

	"github.com/terrane/terrane/collision"
)

// AnswerSize is how many numbers answer a query: 1 for a hit or else 0, the distance, and the normal.
const AnswerSize = 5

type queries struct {
	*World
	ask func(*World, []float32)
	out []float32
}

func newQueries(w *World, ask func(*World, []float32)) (Side, error) {
	return &queries{w, ask, make([]float32, AnswerSize*len(w.scene.Queries))}, nil
}

// Rays casts the scene's queries as rays.
func Rays(w *World, _ int) (Side, error) { return newQueries(w, (*World).rays) }

// Sweeps sweeps the scene's probe along its queries.
func Sweeps(w *World, _ int) (Side, error) { return newQueries(w, (*World).sweeps) }

// Overlaps finds the deepest contact of the scene's probe at each query.
func Overlaps(w *World, _ int) (Side, error) { return newQueries(w, (*World).overlaps) }

func (q *queries) Round() (float64, error) {
	start := time.Now()
	q.ask(q.World, q.out)
	return float64(time.Since(start)) / float64(len(q.scene.Queries)), nil
}

func (q *queries) Answers() ([]float32, error) { return q.out, nil }

func (w *World) rays(out []float32) {
	for i := range w.scene.Queries {
		q := &w.scene.Queries[i]
		a := w.Root.Raycast(q.From.Wide(), q.Dir.Wide(), float64(q.Length), collision.Filter{})
		note(out, i, &a)
	}
}

func (w *World) sweeps(out []float32) {
	shape := w.Shapes[w.scene.Probe]
	for i := range w.scene.Queries {
		q := &w.scene.Queries[i]
		a := w.Root.Sweep(collision.Probe{Shape: shape, Position: q.From.Wide()}, q.Dir.Wide(), float64(q.Length), collision.Filter{})
		note(out, i, &a)
	}
}

func (w *World) overlaps(out []float32) {
	shape := w.Shapes[w.scene.Probe]
	for i := range w.scene.Queries {
		a := w.Root.Overlap(collision.Probe{Shape: shape, Position: w.scene.Queries[i].From.Wide()}, collision.Filter{})
		note(out, i, &a)
	}
}

// note keeps a hit. The peers have no word for unknown, so it counts as a miss, which differs if they hit.
func note(out []float32, i int, a *collision.Answer) {
	if a.Status == collision.Hit {
		to := (*[AnswerSize]float32)(out[i*AnswerSize:])
		to[0], to[1], to[2], to[3], to[4] = 1, float32(a.Distance), float32(a.Normal.X), float32(a.Normal.Y), float32(a.Normal.Z)
	}
}

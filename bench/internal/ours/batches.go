package ours

import (
	"github.com/terrane/terrane/collision"
)

// RayBatch is [Rays] in one call. Filling the batch and reading its answers are timed too.
func RayBatch(w *World, _ int) (Side, error) {
	rays, answers := make([]collision.Ray, len(w.scene.Queries)), make([]collision.Answer, len(w.scene.Queries))
	return newQueries(w, func(w *World, out []float32) {
		for i := range rays {
			q, r := &w.scene.Queries[i], &rays[i]
			r.From, r.Dir, r.Distance = q.From.Wide(), q.Dir.Wide(), float64(q.Length)
		}
		noteAll(out, answers, w.Root.RaycastBatch(rays, collision.Filter{}, answers))
	})
}

// SweepBatch is [Sweeps] in one call.
func SweepBatch(w *World, _ int) (Side, error) {
	sweeps, answers := make([]collision.Sweep, len(w.scene.Queries)), make([]collision.Answer, len(w.scene.Queries))
	return newQueries(w, func(w *World, out []float32) {
		for i := range sweeps {
			q, s := &w.scene.Queries[i], &sweeps[i]
			s.Probe.Shape, s.Probe.Position, s.Dir, s.Distance = w.Shapes[w.scene.Probe], q.From.Wide(), q.Dir.Wide(), float64(q.Length)
		}
		noteAll(out, answers, w.Root.SweepBatch(sweeps, collision.Filter{}, answers))
	})
}

// noteAll keeps the hits of a batch. One that failed has none, which makes its row void.
func noteAll(out []float32, answers []collision.Answer, err error) {
	for i := 0; i < len(answers) && err == nil; i++ {
		note(out, i, &answers[i])
	}
}

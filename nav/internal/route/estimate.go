package route

import "math"

// estimator gives the least distance that may be left to a goal. That is the straight one, unless a link that is cheaper than
// walking, such as a teleporter, ends nearer to the goal.
type estimator struct {
	goal point
	// gates is the ends of those links, and beyond the least distance from any of them to the goal.
	gates  []point
	beyond float64
}

func (e *estimator) aim(w *Window, goal point) {
	e.goal, e.gates, e.beyond = goal, e.gates[:0], math.MaxFloat64
	for _, l := range w.mesh.shortcuts.All {
		from, to := w.pointOf(l.From), w.pointOf(l.To)
		e.gates, e.beyond = append(e.gates, from, to), min(e.beyond, from.distance(goal), to.distance(goal))
	}
}

func (e *estimator) left(from point) float64 {
	least := from.distance(e.goal)
	for i := 0; i < len(e.gates) && least > e.beyond; i++ {
		least = min(least, from.distance(e.gates[i])+e.beyond)
	}
	return least
}

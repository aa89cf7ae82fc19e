package contact

import (
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// boxBatch is how many pairs of boxes wait to be tested together. It is several times what a kernel takes, since not all of them touch.
const boxBatch = 12

// boxQueue is the pairs of plain boxes that wait. The meeting after the last is for whichever pair is in hand.
type boxQueue struct {
	meetings [boxBatch]meeting
	tests    [boxBatch]narrow.Boxes
	count    int
}

// queueBoxes adds the meeting in hand to those that wait.
func (s *Store) queueBoxes(w *worker) {
	q := &w.boxes
	m, t := &q.meetings[q.count], &q.tests[q.count]
	turnInto(&t.Rot, &s.bodies.Pose(m.i).Axes, &s.bodies.Pose(m.j).Axes)
	t.HalfA, t.HalfB, t.Pos, t.Travel, t.Margin = s.bodies.Form(m.i).Shape.Half(), s.bodies.Form(m.j).Shape.Half(), m.place, m.ownTravel, m.near
	if q.count++; q.count == boxBatch {
		s.collideBoxes(w)
	}
}

// collideBoxes finds the contacts of the pairs that wait.
func (s *Store) collideBoxes(w *worker) {
	q := &w.boxes
	w.Finder.FindBoxes(q.tests[:q.count])
	w.leading = false
	for k := range q.count {
		m, t, start := &q.meetings[k], &q.tests[k], len(w.pending)
		if !t.Found {
			t.Clear = s.collidePieces(w, m)
		} else if manifold := &t.Manifold; manifold.Count > 0 {
			for n := range manifold.Points[:manifold.Count] {
				manifold.Points[n].OnBody = manifold.Points[n].OnBody.Sub(m.place)
			}
			w.addCandidate(manifold, &body.Identity, &t.Rot, vec{}, 0, &m.surface, s.bodies.Form(m.j).Friction)
		}
		s.finishPair(w, m, start, t.Clear)
	}
	q.count = 0
}

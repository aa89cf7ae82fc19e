package solver

import (
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// turner is a bundle of bodies that are to be turned. None has a roll axis. A turn is one long chain of divisions and roots,
// so four take little longer than one.
type turner struct {
	bodies [wide.Doubles]*body.Body
	poses  [wide.Doubles]*body.Pose
	moves  [wide.Doubles]*move
	lanes  int32
}

//wide:kernel turn
func (b *turner) turnLane(t *body.Table, l int32) {
	m := b.moves[l]
	m.spin = b.bodies[l].Tumble(b.poses[l], m.spin, m.turned, t.Seconds, m.free)
}

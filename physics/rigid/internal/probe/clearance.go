package probe

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

const (
	// A clearance holds stepsAhead steps of a body's motion, and has room to spare all round, in metres.
	stepsAhead, room = 8, 0.25
	// retrySteps is how long a body waits to look for a clearance when the last was of no use.
	retrySteps = 16
)

// InClear reports whether a body's step is within its clearance, and gives it another if it has left that. A worker may
// call it.
func (p *Probe) InClear(i int32) bool {
	c, pose, world := &p.bodies.Clearances[i], p.bodies.Pose(i), p.bodies.World
	if p.bodies.IsClear(i, &pose.Swept) {
		c.Wait = 0
		return true
	}
	if c.Wait > 0 {
		c.Wait--
		return false
	}
	box := body.Sweep(pose.Swept.Grow(room), pose.Travel.Scale(stepsAhead))
	p.query.Kinds, p.query.Layers = collision.Fixed, ^landblock.Layers(0)
	*c = body.Clearance{Box: geom.EmptyBox(), Commits: world.Commits(), Wait: retrySteps}
	if !world.Search.Settled(box) || world.Search.Any(&p.Gathered, &p.query, pose.Centre, box.Shift(pose.Centre.Neg())) {
		return false
	}
	c.Box = box.Grow(-body.Margin)
	return true
}

package character

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

// ceilingMinDown is the least -Y of the normal of a ceiling.
const ceilingMinDown = 0.5

// Link names an owner, or with its zero value none.
type Link struct {
	// Slot is one more than its index.
	Slot       int32  `wire:"Slot"`
	Generation uint32 `wire:"Generation" digest:"-"`
}

// LinkTo returns the link to the owner at an index.
func LinkTo(owners *shadow.Owners, owner int32) Link {
	return Link{owner + 1, owners.At(owner).Generation}
}

// Find returns the owner's index, or -1 if there is none or it has been removed.
func (l Link) Find(owners *shadow.Owners) int32 {
	if l.Slot == 0 || owners.Find(shadow.Owner{Index: uint32(l.Slot - 1), Generation: l.Generation}) == nil {
		return -1
	}
	return l.Slot - 1
}

// Touch is a wall or a ceiling that a character presses on.
type Touch struct {
	collision.Ref `wire:"Ref"`
	// Generation is that of the owner, if it is one.
	Generation uint32    `wire:"Generation" digest:"-"`
	Point      geom.Vec3 `wire:"Point"`
	Normal     geom.Vec3 `wire:"Normal"`
}

// Impacts is what a character ran into in its last step.
type Impacts struct {
	// These are the speeds at which it met its ground, its Wall and its Ceiling, if it had not been touching them.
	Ground, Wall, Ceiling float64
	// Crusher is the owner that crushed it, if any did.
	Crusher Link
}

// identify returns the name of an obstacle as the present knows it, and its generation if it is an owner.
func (ctl *Controller) identify(o *obstacle) (collision.Ref, uint32) {
	if o.fixed {
		return o.Ref, 0
	}
	return collision.Ref{Key: o.Key, Kind: o.Kind}, ctl.Search.Thing(o.Ref).Owner.Generation
}

// touch records a wall or a ceiling that a move has run into at a speed.
func (ctl *Controller) touch(ch *State, hit *castHit, speed float64) {
	if hit.obstacle.absent() {
		return
	}
	t := Touch{Point: hit.Point.Add(ctl.origin), Normal: hit.Normal}
	if t.Ref, t.Generation = ctl.identify(hit.obstacle); hit.Normal.Y < -ceilingMinDown {
		ch.AtCeiling, ch.Ceiling, ctl.Impacts.Ceiling = true, t, max(ctl.Impacts.Ceiling, speed)
	} else {
		ch.AtWall, ch.Wall, ctl.Impacts.Wall = true, t, max(ctl.Impacts.Wall, speed)
	}
}

// meetWall is the character's own move running into something, if it did.
func (ctl *Controller) meetWall(ch *State, wall *castHit) {
	if wall.obstacle != nil {
		ctl.touch(ch, wall, max(0, -ch.Wish.Dot(wall.Normal)))
		ctl.pushBody(ch, wall)
	}
}

package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
)

const (
	// maxPushOut bounds one push out of something.
	maxPushOut = 1.0
	// maxClimbOut is how far up a character that is stuck in something looks for room, and climbOutStep how closely.
	maxClimbOut, climbOutStep = 16, 0.15
)

// depenetrate moves the capsule out of whatever it is in, and never through anything fixed to do so.
func (ctl *Controller) depenetrate(ch *State, at geom.Vec3) geom.Vec3 {
	for range 4 {
		deepest, within := narrow.Contact{Distance: castMargin / 2}, int32(-1)
		ctl.eachContact(at, deepest.Distance, func(o *obstacle, c *narrow.Contact) {
			yields := !o.fixed && c.Normal.Y < ctl.params.MinUp && c.Distance > -0.1 && ctl.Bodies.IsDynamic(o.owner())
			if c.Distance < deepest.Distance && !yields {
				deepest, within = *c, o.owner()
			}
		})
		if deepest.Normal == (geom.Vec3{}) {
			break
		}
		out := deepest.Normal.Scale(Skin - deepest.Distance)
		if deepest.Normal.Y >= ctl.params.MinUp {
			out = up.Scale((Skin - deepest.Distance) / deepest.Normal.Y) // so that it does not creep downhill
		}
		out = out.Scale(min(1, maxPushOut/out.Len()))
		ctl.cover(ch, at.Add(out))
		// The body that it is in must not hold it there, but no other that the game moves may be passed.
		ctl.filter, ctl.passing = allButPassing, append(ctl.passing[:0], within)
		ctl.passMovable()
		moved, _ := ctl.slide(at, out, false)
		ctl.filter = everything
		if blocked := moved.Sub(at).Dot(out) < out.LenSq()/100; blocked && within < 0 && deepest.Distance < castMargin-ch.Radius {
			return ctl.climbOut(ch, at)
		}
		if moved == at {
			break
		}
		at = moved
	}
	return at
}

// climbOut frees a capsule whose middle is in something fixed, and whose shortest way out is blocked, as it is by the
// ground under a crate. It goes up to the first place with room, if there is one within maxClimbOut.
func (ctl *Controller) climbOut(ch *State, at geom.Vec3) geom.Vec3 {
	box := ctl.box.Union(ctl.ownBox.Shift(at))
	box.Max.Y += maxClimbOut
	ctl.gatherAgain(ch, box)
	for rise := climbOutStep; rise <= maxClimbOut; rise += climbOutStep {
		to, free := at.AddScaled(up, rise), true
		ctl.eachContact(to, castMargin, func(*obstacle, *narrow.Contact) { free = false })
		if free {
			return to
		}
	}
	return at
}

package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

const (
	// crushDepth is the squeeze, in metres, from which a character is pinned.
	crushDepth = 0.05
	// maxSqueeze is the depth at which a pusher is taken to have gone by.
	maxSqueeze = 20
)

// Squeeze is a pusher that the character has not been able to get out of the way of. It is kept from tick to tick, and so
// the character stays on its own side however deep the pusher goes.
type Squeeze struct {
	By Link `wire:"By"`
	// Offset is from the character to where the pusher would leave it room.
	Offset geom.Vec3 `wire:"Offset"`
}

// Squeezes is those that a character is in, deepest first. The unused ones are zero.
type Squeezes [3]Squeeze

func (all *Squeezes) deep() bool { return all[0].Offset.LenSq() > crushDepth*crushDepth }

func (all *Squeezes) offsetBy(owners *shadow.Owners, owner int32) geom.Vec3 {
	for k := range all {
		if all[k].By.Find(owners) == owner {
			return all[k].Offset
		}
	}
	return geom.Vec3{}
}

func (all *Squeezes) appendOwners(to []int32) []int32 {
	for k := 0; k < len(all) && all[k].By.Slot != 0; k++ {
		to = append(to, all[k].By.Slot-1)
	}
	return to
}

// Add adds a squeeze. If there is no room, the shallowest is forgotten.
func (all *Squeezes) Add(s Squeeze) {
	for k := range all {
		if s.Offset.LenSq() > all[k].Offset.LenSq() {
			all[k], s = s, all[k]
		}
	}
}

// squeeze notes that a pusher has left a character no room. One that has gone right through what holds the character lets it go.
func (ctl *Controller) squeeze(ch *State, owner int32, at, room geom.Vec3, heldByBody bool) {
	offset := room.Sub(at)
	// A body takes a moment to get going, so a character that one holds is crushed only by half its radius.
	if offset.Len() > crushDepth && !heldByBody || offset.Len() > ch.Radius/2 {
		ctl.Impacts.Crusher = LinkTo(ctl.Owners, owner)
	}
	if offset.Within(maxSqueeze) && (heldByBody || ctl.touchesOwner(owner, at)) {
		ch.Squeezes.Add(Squeeze{LinkTo(ctl.Owners, owner), offset})
	}
}

// followSqueezes brings the character's squeezes up to date with a move.
func (ctl *Controller) followSqueezes(ch *State, from, to geom.Vec3) {
	if ch.Squeezes[0].By.Slot == 0 || from == to {
		return
	}
	old := ch.Squeezes
	ch.Squeezes = Squeezes{}
	for k := 0; k < len(old) && old[k].By.Slot != 0; k++ {
		room := from.Add(old[k].Offset)
		if room, pushed := ctl.slideOn(old[k].By.Slot-1, room, to.Sub(room)); pushed {
			ch.Squeezes.Add(Squeeze{old[k].By, room.Sub(to)})
		}
	}
}

// creep is all that a pinned character can do: edge sideways, and go no deeper.
func (ctl *Controller) creep(ch *State, at geom.Vec3) geom.Vec3 {
	old := ch.Squeezes
	move, out := ch.Wish.Scale(ctl.Dt), horizontal(old[0].Offset).Unit()
	if out.Dot(old[0].Offset.Unit()) > minWayOut {
		move = move.AddScaled(out, -min(0, move.Dot(out)))
	}
	if ch.Jump, ch.Rise = 0, 0; !ch.attached() {
		ch.Drift = geom.Vec3{}
	}
	ctl.filter, ctl.passing = allButPassing, old.appendOwners(ctl.passing[:0])
	end := ctl.slideHorizontally(at, move, up).feet
	ctl.filter = everything
	ctl.followSqueezes(ch, at, end)
	for k := range ch.Squeezes {
		if s := &ch.Squeezes[k]; s.Offset.Len() > old.offsetBy(ctl.Owners, s.By.Slot-1).Len()+1e-6 {
			end = at
		}
	}
	ch.Squeezes = old
	return end
}

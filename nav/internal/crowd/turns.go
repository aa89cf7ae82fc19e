package crowd

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/route"
)

// A link is crossed one way at a time, since two that meet on a ladder or in the air knock each other off. It goes the way of the
// one near it that has had its goal for longest. Those at the other end stand back.

// A walker claims a link within claimRadii of its own radius. While it waits, it leaves landingRadii free for those that come.
const claimRadii, landingRadii = 10, 4

// claim is that of a walker that is on a link, or is about to be.
type claim struct {
	walker *Walker
	link   uint64
	// along is from its end of the link to the other.
	along geom.Vec3
	// near is true if it stands where one that comes the other way would land.
	near bool
}

// turn is what a walker may do about the link that it has come to.
type turn uint8

const (
	noTurn turn = iota
	// standBack leaves room for those that come the other way, and getReady waits at the link for the other end to be clear.
	standBack
	getReady
	goAcross
)

// takesTurns is false for a link that the game crosses, and for a drop that was found in the mesh, which goes one way.
func takesTurns(link *route.Crossing) bool { return link.Kind != route.Custom && link.Link != 0 }

// giveTurns decides who may start across each link in this tick.
func (c *Crowd) giveTurns() {
	c.claims = c.claims[:0]
	for i := range c.Walkers {
		c.stances[i].turn = noTurn
		c.addClaim(&c.Walkers[i])
	}
	slices.SortFunc(c.claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.walker.Map, b.walker.Map), cmp.Compare(a.link, b.link), cmp.Compare(a.walker.Serial, b.walker.Serial))
	})
	for rest := c.claims; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].link == rest[0].link && rest[n].walker.Map == rest[0].walker.Map {
			n++
		}
		c.shareLink(rest[:n])
		rest = rest[n:]
	}
	clear(c.claims)
}

func (c *Crowd) addClaim(w *Walker) {
	if w.Path == nil {
		return
	}
	from := w.Next
	if w.Activity == Crossing {
		from--
	}
	link := w.crossingFrom(from)
	if link == nil || !takesTurns(link) {
		return
	}
	start, build := w.Path.Points[from], &c.table.Character(int32(w.Owner.Index)).Params
	way := start.Sub(c.feet(w))
	if radii := inPlan(way).Len() / build.Radius; w.Activity == Crossing || radii < claimRadii {
		c.claims = append(c.claims, claim{w, link.Link, w.Path.Points[from+1].Sub(start), radii < landingRadii-1})
	}
}

// shareLink gives turns to those that claim one link, oldest first. All of them make headway when one does.
func (c *Crowd) shareLink(claims []claim) {
	var flowed uint64
	var oncoming, crowded, contested bool
	for _, k := range claims {
		if flowed = max(flowed, k.walker.Flowed); k.along.Dot(claims[0].along) < 0 {
			contested, oncoming, crowded = true, oncoming || k.walker.Activity == Crossing, crowded || k.near
		}
	}
	for _, k := range claims {
		switch s := &c.stances[c.slots[k.walker.Owner.Index]-1]; {
		case k.walker.Activity == Crossing:
			continue
		case oncoming || k.along.Dot(claims[0].along) < 0:
			s.turn = standBack
		case crowded && c.table.Tick < flowed+patience/2: // one that has no room to stand back is not waited for
			s.turn = getReady
		default:
			s.turn = goAcross
		}
		if contested {
			k.walker.Flowed = flowed
		}
	}
}

// standBack heads a walker away from the end of its link, until it is clear of that.
func (c *Crowd) standBack(w *Walker, s *stance) {
	start := w.Path.Points[w.Next]
	away := inPlan(s.feet.Sub(start))
	if s.room = float64(landingRadii*s.build.Radius) - away.Len(); s.room > atPoint {
		behind := inPlan(start.Sub(w.Path.Points[w.Next+1])).Unit()
		w.Heading = away.AddScaled(behind, s.build.Radius).Unit()
		w.Course = w.Heading
	}
}

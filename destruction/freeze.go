package destruction

import (
	"cmp"
	"slices"
	"sync"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// Pieces are looked at every lookTicks. One has settled when no point of it has strayed by calmRange, in metres, in
	// calmLooks of those. It freezes with the next batch, and one begins for that every freezeTicks.
	lookTicks, calmLooks, freezeTicks = 5, 12, 10
	calmRange                         = 0.06
	// While the pieces are over 1/crowdedShare of the cap, crowdedLooks are enough.
	crowdedShare, crowdedLooks = 8, 3
	// leastBearing is how much the normal of a contact must point up for it to bear a piece.
	leastBearing = 0.1
	// A body lies on a piece, and does not prop it up, if the normal points down by more than mostProp.
	mostProp = 0.5
	// leastGrip is how far a piece must be in two statics, on opposite sides, to be wedged between them, in metres.
	leastGrip = voxel.Gap / 3
	// deepestRest is how far in something a piece may be and still freeze, in metres, when it is lowered to feel what bears it.
	deepestRest = 3 * voxel.Gap
)

func (p piece) settled() bool { return p.Calm >= calmLooks }

// strayed bounds how far any point of the piece is from where it was when it became calm.
func (p *piece) strayed(now physics.Pose) float64 {
	turn := now.Rotation.Mul(p.CalmAt.Rotation.Inverse())
	return now.Position.Sub(p.CalmAt.Position).Len() + float64(2*geom.V(turn.X, turn.Y, turn.Z).Len()*p.Lump.Half.Len())
}

// look notes which pieces are still, and accounts for those that the game has removed. It goes by where they are and not by
// their speed, since one at the bottom of a heap trembles.
func (s *System) look() error {
	if len(s.pieces) == 0 {
		return nil
	}
	worth := uint8(1)
	if len(s.pieces) > s.outlook().cap/crowdedShare {
		worth = calmLooks / crowdedLooks
	}
	return s.vaporise(func(p *piece, m physics.Motion) bool {
		if m.State == physics.Parked || p.strayed(m.Pose) > calmRange {
			p.Calm, p.CalmAt = 0, m.Pose
		} else if !p.settled() {
			p.Calm += worth
		}
		return false
	})
}

// lying is a piece that has settled, and what it lies on.
type lying struct {
	*piece
	physics.Pose
	// grounded is true if that is static. on has the bodies, and over those of them whose middle is lower than its own.
	grounded bool
	on, over []shadow.Owner
	// sunk is true if it is deep in something, which the solver has yet to push it out of.
	sunk bool
}

// takeSettled marks as freezing the settled pieces that would not be left in the air, and returns them as they lie. Each
// must be borne by the static world, if only by way of others that freeze, be over no body that does not, and lean on none of
// the game's.
func (s *System) takeSettled() (settled []*lump) {
	var calm []lying
	touched, ofGame := make([]collision.Answer, 0, 64), sync.OnceValue(s.bodiesOfGame)
	for i := range s.pieces {
		if p := &s.pieces[i]; p.settled() {
			if m, err := s.body(p).Motion(); err == nil && s.mayFreezeAt(m.Position) {
				if l := s.feel(p, m.Pose, touched); !l.sunk && !s.leans(p.Lump, m.Pose, ofGame(), touched) {
					calm = append(calm, l)
				}
			}
			p.Calm = 0
		}
	}
	slices.SortStableFunc(calm, func(a, b lying) int { return cmp.Compare(s.height(a.Position), s.height(b.Position)) })
	for count := -1; count != len(calm); {
		count, calm = len(calm), borne(calm)
	}
	for _, p := range calm {
		p.Freezing, p.Calm, settled = true, calmLooks, append(settled, p.Lump.moved(p.Pose))
	}
	return settled
}

// mayFreezeAt is false on another server's land, where a piece stays a body, and outside the world.
func (s *System) mayFreezeAt(at geom.Vec3) bool {
	return s.holds(geom.Box{Min: at, Max: at}) && s.gate().Check(s.grid.At(at)) == nil
}

// feel finds what bears a piece.
func (s *System) feel(p *piece, at physics.Pose, buffer []collision.Answer) lying {
	l, lowered := lying{piece: p, Pose: at}, p.Lump.probe(at)
	lowered.Position = at.Position.Sub(s.grid.Point(0, 0, min(2*voxel.Gap, p.Lump.Half.X, p.Lump.Half.Y, p.Lump.Half.Z)/2))
	others := collision.Filter{Accept: func(t collision.Thing, _ landblock.Surface) bool { return t.Owner != p.Owner }}
	hits := s.world.OverlapAll(lowered, others, buffer).Hits
	l.grounded = s.wedged(hits)
	for _, hit := range hits {
		l.sunk = l.sunk || hit.Distance < -deepestRest
		switch {
		case s.height(hit.Normal) < leastBearing:
		case hit.Thing.Kind != collision.Owner:
			l.grounded = true
		default:
			l.on = append(l.on, hit.Thing.Owner)
			other, _ := s.world.Physics().Body(hit.Thing.Owner)
			if middle, err := other.Position(); err != nil || s.height(middle) < s.height(at.Position) {
				l.over = append(l.over, hit.Thing.Owner)
			}
		}
	}
	return l
}

// wedged reports whether two of the statics that a piece touches grip it by its sides. Left as a body, it would be squeezed
// until it shot out.
func (s *System) wedged(hits []collision.Answer) bool {
	grips := func(hit *collision.Answer) bool {
		return hit.Thing.Kind != collision.Owner && hit.Distance < -leastGrip && s.height(hit.Normal) > -mostProp
	}
	for i := range hits {
		for k := range hits[:i] {
			if grips(&hits[i]) && grips(&hits[k]) && hits[i].Normal.Dot(hits[k].Normal) < -0.9 {
				return true
			}
		}
	}
	return false
}

// bodiesOfGame returns a filter for the bodies and characters that are not pieces.
func (s *System) bodiesOfGame() collision.Filter {
	pieces := make(map[shadow.Owner]bool, len(s.pieces))
	for i := range s.pieces {
		pieces[s.pieces[i].Owner] = true
	}
	return collision.Filter{Only: collision.Owner, Accept: func(t collision.Thing, _ landblock.Surface) bool { return !pieces[t.Owner] }}
}

// leans reports whether a piece may be propped up by one of some bodies. Nothing would thaw it when that went away.
func (s *System) leans(l *lump, at physics.Pose, on collision.Filter, buffer []collision.Answer) bool {
	around := l.probe(at)
	around.Shape = shape.Box(l.shape.Bounds().Grow(voxel.Gap).Half())
	return slices.ContainsFunc(s.world.OverlapAll(around, on, buffer).Hits, func(hit collision.Answer) bool { return s.height(hit.Normal) > -mostProp })
}

// borne drops from some pieces, which are in order from the lowest, those that are over a body that is not among them, and those
// that no chain of them joins to the ground. What it leaves may have lain on what it drops.
func borne(pieces []lying) []lying {
	among, held := map[shadow.Owner]bool{}, map[shadow.Owner]bool{}
	pieces = slices.DeleteFunc(pieces, func(p lying) bool {
		among[p.Owner] = !slices.ContainsFunc(p.over, func(o shadow.Owner) bool { return !among[o] })
		return !among[p.Owner]
	})
	for count := -1; count != len(held); {
		count = len(held)
		for _, p := range pieces {
			if p.grounded || slices.ContainsFunc(p.on, func(o shadow.Owner) bool { return held[o] }) {
				held[p.Owner] = true
			}
		}
	}
	return slices.DeleteFunc(pieces, func(p lying) bool { return !held[p.Owner] })
}

// unfrozen returns the pieces that are not freezing, as they are.
func (s *System) unfrozen() []moving {
	all := make([]moving, 0, len(s.pieces))
	for i := range s.pieces {
		if m, err := s.body(&s.pieces[i]).Motion(); err == nil && !s.pieces[i].Freezing {
			all = append(all, moving{lump: s.pieces[i].Lump, motion: m})
		}
	}
	return all
}

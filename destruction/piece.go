package destruction

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

const (
	// Pieces are looked at every lookTicks. One has settled when no point of it has been over calmSpeed, in m/s, at
	// calmLooks of those in a row. It freezes with the next batch, and one begins for that every freezeTicks.
	lookTicks, calmLooks, freezeTicks = 10, 6, 30
	calmSpeed                         = 0.1
	// struckSpeed is that at which a piece that was about to freeze does not.
	struckSpeed = 1
	// pieceDamping stops rounded pieces from rolling for ever.
	pieceDamping = 0.3
	// leastMass keeps the lightest crumb within what the solver takes, in kg.
	leastMass = 1e-3
)

// piece is a lump that is a body.
type piece struct {
	Lump  *lump        `wire:"Lump"`
	Owner shadow.Owner `wire:"Owner"`
	// Calm counts the looks at which it has been still.
	Calm uint8 `wire:"Calm"`
	// Freezing is true while the batch makes rubble of it. Its matter is then the batch's to account for.
	Freezing bool `wire:"Freezing"`
}

func (p piece) settled() bool { return p.Calm >= calmLooks }

// speed bounds that of any point of the piece.
func (p piece) speed(m *physics.Motion) float64 {
	return m.Velocity.Len() + float64(m.Spin.Len()*p.Lump.Half.Len())
}

// body returns the zero Body if the game has removed it.
func (s *System) body(p *piece) physics.Body {
	body, _ := s.world.Physics().Body(p.Owner)
	return body
}

func (s *System) spawn(all []loose) (err error) {
	for _, each := range all {
		l := each.Lump
		body, refused := s.solver.AddBody(rigid.BodyDef{
			Shape: l.shape, Position: l.Position, Rotation: l.Rotation, Velocity: each.Velocity, Spin: each.Spin,
			Mass: max(leastMass, float64(l.Volume*l.Material.Density)), Surface: l.Surface, AngularDamping: pieceDamping,
		})
		if refused == nil {
			s.pieces = append(s.pieces, piece{Lump: l, Owner: body.Owner()})
			continue
		}
		next := *s.shown.Load()
		next.addDust(l.Object, l.Volume)
		if s.shown.Store(&next); !errors.Is(refused, collision.ErrArgument) { // else it is too slight or too vast to be a body
			err = refused
		}
	}
	return err
}

// drop removes some pieces, and does not account for them.
func (s *System) drop(chosen func(*piece) bool) (err error) {
	kept := 0
	for i := range s.pieces {
		if p := &s.pieces[i]; !chosen(p) {
			s.pieces[kept], kept = *p, kept+1
		} else if failed := s.body(p).Remove(); failed != nil && !errors.Is(failed, collision.ErrStale) {
			err = failed
		}
	}
	s.pieces = slices.Delete(s.pieces, kept, len(s.pieces))
	return err
}

// vaporise turns some pieces to dust, and those that the game has removed.
func (s *System) vaporise(chosen func(*piece, physics.Motion) bool) error {
	var next *scenery
	err := s.drop(func(p *piece) bool {
		motion, err := s.body(p).Motion()
		if p.Freezing || err == nil && !chosen(p, motion) {
			return false
		}
		if next == nil {
			next = new(*s.shown.Load())
		}
		if next.addDust(p.Lump.Object, p.Lump.Volume); err == nil {
			s.throw(burst{motion.Position, p.Lump.Volume, p.Lump.Material.Debris})
		}
		return true
	})
	if next != nil {
		s.shown.Store(next)
	}
	return err
}

// look notes which pieces are still, and accounts for those that the game has removed.
func (s *System) look() error {
	return s.vaporise(func(p *piece, m physics.Motion) bool {
		if m.State == physics.Parked || p.speed(&m) > calmSpeed {
			p.Calm = 0
		} else if !p.settled() {
			p.Calm++
		}
		return false
	})
}

// trim vaporises the smallest pieces until there are only so many, not counting those that are about to freeze.
func (s *System) trim(most int) error {
	if len(s.pieces) <= most {
		return nil
	}
	smaller := func(a, b *lump) int {
		return cmp.Or(cmp.Compare(float32(a.Volume), float32(b.Volume)), cmp.Compare(a.ID, b.ID))
	}
	var lumps []*lump
	for _, p := range s.pieces {
		if !p.Freezing {
			lumps = append(lumps, p.Lump)
		}
	}
	over := len(lumps) - max(0, most)
	if over <= 0 {
		return nil
	}
	slices.SortFunc(lumps, smaller)
	return s.vaporise(func(p *piece, _ physics.Motion) bool { return smaller(p.Lump, lumps[over-1]) <= 0 })
}

// takeSettled marks the settled pieces as freezing, and returns them as they lie. One that may lie on a body which is
// not freezing with it waits, for it would be left in the air.
func (s *System) takeSettled() (settled []*lump) {
	lying := map[shadow.Owner]*lump{}
	var order []shadow.Owner
	for i := range s.pieces {
		if p := &s.pieces[i]; p.settled() {
			if m, err := s.body(p).Motion(); err == nil && s.holds(geom.Box{Min: m.Position, Max: m.Position}) {
				lying[p.Owner], order = p.Lump.moved(m.Pose), append(order, p.Owner)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b shadow.Owner) int {
		return cmp.Compare(s.height(lying[a].Position), s.height(lying[b].Position))
	})
	for _, owner := range order {
		l := lying[owner]
		under := collision.Filter{Only: collision.Owner, Accept: func(t collision.Thing, _ landblock.Surface) bool {
			other, _ := s.world.Physics().Body(t.Owner)
			at, err := other.Position()
			return lying[t.Owner] == nil && (err != nil || s.height(at) < s.height(l.Position))
		}}
		lowered := collision.Probe{Shape: l.shape, Position: l.Position.Sub(s.grid.Point(0, 0, voxel.Gap)), Rotation: l.Rotation}
		if s.world.OverlapAny(lowered, under).Status == collision.Hit {
			delete(lying, owner)
		}
	}
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.Freezing = lying[p.Owner] != nil; p.Freezing {
			settled = append(settled, lying[p.Owner])
		} else if p.settled() {
			p.Calm = 0
		}
	}
	return settled
}

// spare takes back the rubble that a batch has made, in some landblocks, of pieces that have since been removed, moved
// or struck. It returns where they lay.
func (s *System) spare(in *scenery, ids []landblock.ID) (emptied []geom.Box) {
	freezing := map[uint64]*piece{}
	for i := range s.pieces {
		if p := &s.pieces[i]; p.Freezing {
			freezing[p.Lump.ID] = p
		}
	}
	stirred := func(l *lump) bool {
		p := freezing[l.ID]
		if p == nil {
			return false
		}
		if m, err := s.body(p).Motion(); err == nil && m.Position.Sub(l.Position).Len() <= voxel.Gap && p.speed(&m) <= struckSpeed {
			return false
		}
		p.Freezing, p.Calm, emptied = false, 0, append(emptied, l.bounds)
		return true
	}
	for i := 0; i < len(ids) && len(freezing) > 0; i++ {
		in.changeRubble(placeOf(ids[i]), stirred, nil)
	}
	return emptied
}

func (s *System) height(p geom.Vec3) float64 { return s.space.In(p).Y }

package destruction

import (
	"errors"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

const (
	// pieceDamping stops rounded pieces from rolling for ever.
	pieceDamping = 0.3
	// leastMass keeps the lightest crumb within what the solver takes, in kg.
	leastMass = 1e-3
)

// piece is a lump that is a body.
type piece struct {
	Lump  *lump        `wire:"Lump"`
	Owner shadow.Owner `wire:"Owner"`
	// Calm counts the looks at which it has been near CalmAt.
	Calm   uint8        `wire:"Calm"`
	CalmAt physics.Pose `wire:"CalmAt"`
	// Freezing is true while the batch makes rubble of it. Its matter is then the batch's to account for.
	Freezing bool `wire:"Freezing"`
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
			Mass: max(leastMass, float64(l.Volume*l.Material.Density)), Surface: l.Surface, AngularDamping: pieceDamping, Expendable: true,
		})
		if refused == nil {
			s.pieces = append(s.pieces, piece{Lump: l, Owner: body.Owner(), CalmAt: l.Pose})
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

func (s *System) height(p geom.Vec3) float64 { return s.space.In(p).Y }

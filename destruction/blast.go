package destruction

import (
	"errors"
	"math"

	"github.com/terrane/terrane/destruction/internal/crater"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	// MaxRadius is that of the largest blast or crater, in metres.
	MaxRadius = 1000
	// largeRadius is the least radius of the blasts that Config.LimitBlasts counts.
	largeRadius = 2
	// blastBurst is how many of those may come at once.
	blastBurst = 6
	// pushReach is how far a blast pushes, in radii.
	pushReach = 2
)

// ErrLimited is the error for a large blast that Config.LimitBlasts does not allow yet.
var ErrLimited = errors.New("too many large blasts: after six, one a second is allowed")

// Blast is an explosion.
type Blast struct {
	Position geom.Vec3
	// Radius is how far it clears concrete, and vaporises pieces and rubble that are no larger than it: above 0, and at most [MaxRadius].
	Radius float64
	// Speed is what it gives a dynamic body at its centre, in m/s. That falls to nothing at twice the radius, and is
	// less for a body that outweighs what the blast could clear.
	Speed float64
}

// strike is a blast as it waits to be worked out.
type strike struct {
	Blast `wire:"Blast"`
	// Secondary is true if a body caused it by a hit.
	Secondary bool `wire:"Secondary"`
}

func (b *Blast) bounds(radii float64) geom.Box {
	return geom.Box{Min: b.Position, Max: b.Position}.Grow(float64(b.Radius * radii))
}

// Blast sets one off. It is worked out off the frame, and takes effect, all at once, a number of ticks later that
// follows from the calls alone: usually three or four. Marked statics that are not resident get their damage when they arrive.
func (s *System) Blast(b Blast) error {
	return s.guarded(func() error {
		if err := s.checkBlast(b); err != nil {
			return err
		}
		if err := s.holdsAny(b.bounds(pushReach)); err != nil {
			return err
		}
		if err := s.readAround(b.bounds(pushReach)); err != nil {
			return err
		}
		if !s.allow(b.Radius) {
			return ErrLimited
		}
		s.work.Strikes, s.agreed = append(s.work.Strikes, strike{Blast: b}), nil
		s.counts.Blasts++
		return nil
	})
}

func (s *System) checkBlast(b Blast) error {
	switch {
	case !(b.Radius > 0 && b.Radius <= MaxRadius):
		return badArgument("a blast's radius must be above 0 and at most %d, not %g", MaxRadius, b.Radius)
	case !(b.Speed >= 0 && b.Speed <= rigid.MaxSpeed):
		return badArgument("a blast's speed must be from 0 to %g, not %g", float64(rigid.MaxSpeed), b.Speed)
	case !s.holds(b.bounds(pushReach)):
		return badArgument("the blast at %v is outside the world, or covers over %d landblocks", b.Position, maxCovered)
	}
	return nil
}

// allow reports whether the limit lets a blast through, and counts it.
func (s *System) allow(radius float64) bool {
	if !s.config.LimitBlasts || radius < largeRadius {
		return true
	}
	now := s.world.Physics().Tick()
	if s.paidUntil > now+(blastBurst-1)*physics.TickRate {
		s.counts.Limited++
		return false
	}
	s.paidUntil = max(s.paidUntil, now) + physics.TickRate
	return true
}

// Crater is a smooth, round change to the height of the terrain.
type Crater struct {
	// Position is its centre. The height is ignored.
	Position geom.Vec3
	// Radius is from the spacing of edited terrain, about 1 m, to [MaxRadius].
	Radius float64
	// Depth is how far the middle sinks, at most [MaxRadius]. If it is negative, the ground rises.
	Depth float64
}

// Dig makes a crater in every landblock that it reaches, in one commit. That is as late as [System.Blast] takes effect,
// and a tick later for each 180 m square that it covers. It applies to whatever terrain they have, now or later. What it leaves unsupported falls.
func (s *System) Dig(c Crater) error {
	return s.guarded(func() error {
		a, b, _ := s.grid.Split(c.Position)
		dent := crater.Crater{A: a, B: b, Radius: c.Radius, Depth: c.Depth}
		err := s.checkCrater(dent)
		if err == nil {
			err = s.holdsAll(s.column(dent))
		}
		if err == nil {
			err = s.readAround(s.column(dent))
		}
		if err == nil {
			s.work.Craters, s.agreed = append(s.work.Craters, dent), nil
		}
		return err
	})
}

func (s *System) checkCrater(c crater.Crater) error {
	switch least := s.grid.LatticeSpacing(); {
	case !(c.Radius >= least && c.Radius <= MaxRadius):
		return badArgument("a crater's radius must be from %g, the spacing of edited terrain, to %d m, not %g", least, MaxRadius, c.Radius)
	case !(math.Abs(c.Depth) <= MaxRadius):
		return badArgument("a crater's depth must be within %d m, not %g", MaxRadius, c.Depth)
	case !s.holds(s.column(c)):
		return badArgument("the crater is outside the world, or covers over %d landblocks", maxCovered)
	}
	return nil
}

// column returns a box around all the terrain that a crater may change.
func (s *System) column(c crater.Crater) geom.Box {
	const height = 1e6
	reach := c.Radius + s.grid.LatticeSpacing()
	return geom.BoxAround(s.grid.Point(c.A, c.B, 0), s.grid.Point(reach, reach, height))
}

// Recheck lets fall whatever in a box is no longer held up, as late as [System.Blast] takes effect. Use it for
// an object that was placed in the air: what an edit or new content undermines falls without it.
func (s *System) Recheck(box geom.Box) error {
	return s.guarded(func() error {
		if !s.holds(box) {
			return badArgument("the box %v is empty, or outside the world, or covers over %d landblocks", box, maxCovered)
		}
		s.work.Rechecks, s.agreed = append(s.work.Rechecks, box), nil
		s.deferVoid(box)
		return nil
	})
}

// Flush works out and publishes now all that waits, and returns the number of new pieces.
func (s *System) Flush() (pieces int, err error) {
	err = s.guarded(func() error {
		for s.batch != nil || !s.work.empty() {
			if s.batch == nil {
				if err := s.begin(false); err != nil {
					return err
				}
			}
			made, err := s.publish()
			if pieces += made; err != nil {
				return err
			}
		}
		return nil
	})
	return pieces, err
}

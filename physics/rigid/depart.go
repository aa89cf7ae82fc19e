package rigid

import (
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// Take captures some bodies into an assembly, unless that is nil, and removes them, all or none. Unlike removing them in turn,
// it gives no event for one waking another. later has any that are to be taken in later ticks. Those sleep on meanwhile, so a heap can
// leave a little at a time.
func (s *Solver) Take(into *Assembly, bodies, later []shadow.Owner) ([]Joint, error) {
	c := &take{solver: s, bodies: bodies, later: later, into: into}
	err := apply(s, c)
	return c.joints, err
}

type take struct {
	solver *Solver        `wire:"solver"`
	bodies []shadow.Owner `wire:"bodies"`
	later  []shadow.Owner `wire:"later"`
	into   *Assembly      `wire:"-"`
	joints []Joint        `wire:"-"`
}

func (*take) Name() string { return "rigid.Solver.Take" }

func (c *take) Run() (err error) {
	e, w := c.solver.stepper, c.solver.stepper.world
	defer e.departing.reset()
	if err := e.selectAll(&e.departing, c.bodies); err != nil {
		return err
	}
	now := e.departing.members
	for _, owner := range c.later {
		if w.Owners.Find(owner) != nil {
			e.departing.include(int32(owner.Index))
		}
	}
	if len(c.later) > 0 {
		e.leaveIslands(len(now)) // or they would be captured awake
	}
	if c.into != nil {
		c.joints, err = c.solver.CaptureInto(c.into, c.bodies)
	}
	for _, i := range now {
		if shared := &w.Bodies[i]; shared.State == physics.Asleep {
			shared.State = physics.Awake
		}
	}
	e.leaveIslands(len(now))
	for _, i := range now {
		w.Remove(i)
	}
	return err
}

// sleepsOn reports whether a body is departing, and is at rest in a ring and nothing more. Nothing then wakes it.
func (s *stepper) sleepsOn(i int32) bool {
	return s.departing.placeOf(i) != 0 && s.world.Kind(i) == physics.DynamicBody && !s.bodies.Awake.Has(i) &&
		!s.bodies.Carried.Has(i) && !s.bodies.Ballistic.Has(i) && !s.bodies.Held.Has(i) && !s.freezer.Frozen.Has(i)
}

// leaveIslands takes the first few of the departing bodies out of their rings. A ring with a body that stays is woken instead.
func (s *stepper) leaveIslands(first int) {
	var ring []int32
	for _, i := range s.departing.members[:first] {
		if !s.sleepsOn(i) || s.bodies.At(i).NextInIsland == i {
			continue
		}
		ring = ring[:0]
		s.islands.EachInRing(i, func(j int32) { ring = append(ring, j) })
		if staying := slices.IndexFunc(ring, func(j int32) bool { return !s.sleepsOn(j) }); staying >= 0 {
			s.Activate(ring[staying])
			continue
		}
		ring = slices.DeleteFunc(ring, func(j int32) bool {
			s.bodies.At(j).NextInIsland = j
			return int(s.departing.placeOf(j)) <= first
		})
		for k, j := range ring {
			s.bodies.At(j).NextInIsland = ring[(k+1)%len(ring)]
		}
	}
}

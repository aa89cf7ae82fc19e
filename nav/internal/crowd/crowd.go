// Package crowd steers characters along paths, and round each other. It works in the inner axes, and trusts its arguments.
//
// It only sets each character's wished velocity, so the controller still decides where that gets to.
package crowd

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/nav/internal/tile"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const dt = 1.0 / physics.TickRate

// Crowd is the walkers of one world.
type Crowd struct {
	State
	world *physics.World
	table *physics.BodyTable
	// slots has, by owner, one more than the index of its walker.
	slots []int32
	// Events is what has happened since its owner last emptied it.
	Events []Event
	// Planned counts the searches that have ended, and Work their nodes.
	Planned, Work uint64

	planner planner
	maps    []Map
	windows []route.Window
	stances []stance
	claims  []claim
	near    surroundings
	limits  limits
}

// State is all that decides what a crowd does next.
type State struct {
	Walkers []Walker `wire:"walkers"`
	// Serial is that of the last walker to be added.
	Serial uint64 `wire:"serial"`
	// Plan is the search in hand, or nil, and Spent how much of it is done. Turn is the next walker to be asked if it needs one.
	Plan  *Plan `wire:"plan"`
	Spent int   `wire:"spent"`
	Turn  int   `wire:"turn"`
}

// Map is a mesh as it is in this tick, and the id that walkers know it by.
type Map struct {
	ID   uint64
	Mesh *route.Mesh
}

// New returns an empty crowd.
func New(world *physics.World) *Crowd { return &Crowd{world: world, table: world.Table()} }

// CopyTo copies the state into one whose memory it reuses.
func (s *State) CopyTo(into *State) {
	walkers := into.Walkers
	clear(walkers)
	*into = *s
	into.Walkers = append(walkers[:0], s.Walkers...)
}

// Sound reports whether a state that was read from a file can be stepped.
func (s *State) Sound() bool {
	const mostOwners = 1 << 28
	unsound := func(w Walker) bool {
		points := 0
		if w.Path != nil {
			points = len(w.Path.Points)
		}
		return w.Owner.Index >= mostOwners || w.Activity > Stranded || w.Next < 0 || (points > 0 || w.Activity == Crossing) && w.Next >= points ||
			points == 0 && w.Heading != (geom.Vec3{}) || w.Path != nil && !w.Path.Sound()
	}
	return s.Turn >= 0 && (s.Plan == nil || s.Plan.Path != nil && s.Plan.Path.Sound()) && !slices.ContainsFunc(s.Walkers, unsound)
}

// Load puts back a state.
func (c *Crowd) Load(from *State) {
	from.CopyTo(&c.State)
	c.Events = c.Events[:0]
	c.listSlots()
}

func (c *Crowd) listSlots() {
	clear(c.slots)
	for i := range c.Walkers {
		c.setSlot(i)
	}
}

func (c *Crowd) setSlot(i int) {
	owner := int(c.Walkers[i].Owner.Index)
	for len(c.slots) <= owner {
		c.slots = append(c.slots, 0)
	}
	c.slots[owner] = int32(i + 1)
}

// Hash covers the state.
func (s *State) Hash() uint64 {
	h := rng.Hash(s.Serial, uint64(s.Spent), uint64(s.Turn))
	for i := range s.Walkers {
		w := &s.Walkers[i]
		h = rng.Hash(h, uint64(w.Owner.Index)<<32|uint64(w.Next)<<8|uint64(w.Misses)<<4|uint64(w.Activity), w.Map, uint64(w.Rank), w.Flowed,
			tile.HashOf(w.Goal.Position), tile.HashOf(w.Heading), math.Float64bits(w.Goal.Speed+w.Goal.Radius+w.Beyond))
	}
	return h
}

// Find returns the walker of a character, or nil.
func (c *Crowd) Find(owner shadow.Owner) *Walker {
	if w := c.walkerOf(int32(owner.Index)); w != nil && w.Owner == owner && w.Activity != Idle {
		return w
	}
	return nil
}

func (c *Crowd) walkerOf(owner int32) *Walker {
	if int(owner) < len(c.slots) && c.slots[owner] != 0 {
		return &c.Walkers[c.slots[owner]-1]
	}
	return nil
}

// Send gives a character a goal. One that has a path keeps to that until it has another.
func (c *Crowd) Send(owner shadow.Owner, mapID uint64, goal Goal) {
	w := c.Find(owner)
	if w == nil {
		if w = c.walkerOf(int32(owner.Index)); w == nil {
			c.Walkers = append(c.Walkers, Walker{Owner: owner})
			c.setSlot(len(c.Walkers) - 1)
			w = &c.Walkers[len(c.Walkers)-1]
		}
		c.Serial++
		*w = Walker{Owner: owner, Serial: c.Serial, OwnRank: int64(c.Serial), Rank: int64(c.Serial), Activity: Planning, Flowed: c.table.Tick}
	}
	if w.Map != mapID || w.Goal.Position != goal.Position {
		w.Outdated, w.PlanAt = true, c.table.Tick+1
		if w.Activity == Blocked || w.Activity == Stranded {
			// It has reported the last goal, and is to report this one.
			w.Activity, w.Path, w.Heading, w.Flowed = Planning, nil, geom.Vec3{}, c.table.Tick
		}
	}
	w.Map, w.Goal = mapID, goal
}

// Stop takes away a walker's goal, and has it stand.
func (c *Crowd) Stop(w *Walker) error {
	err := c.leaveLink(w)
	if w.Activity = Idle; err != nil {
		return err
	}
	return c.move(w, geom.Vec3{})
}

// Step steers every walker for the next tick. It spends some work, counted in nodes, on paths.
func (c *Crowd) Step(maps []Map, work int) error {
	if c.maps = maps; c.dropIdle() == 0 {
		c.Plan, c.Spent, c.Turn = nil, 0, 0
		c.openWindows(geom.Vec3{})
		return nil
	}
	c.openWindows(c.feet(&c.Walkers[0]))
	c.plan(work)
	c.stances = slices.Grow(c.stances[:0], len(c.Walkers))[:len(c.Walkers)]
	c.giveTurns()
	for i := range c.Walkers {
		if err := c.follow(&c.Walkers[i], &c.stances[i]); err != nil {
			return err
		}
	}
	for i := range c.Walkers {
		if w, s := &c.Walkers[i], &c.stances[i]; s.steers {
			if err := c.move(w, c.steer(w, s)); err != nil {
				return err
			}
		}
	}
	return nil
}

// openWindows turns the scratch space to this tick's meshes, so that it keeps no tile of an earlier one alive.
func (c *Crowd) openWindows(near geom.Vec3) {
	c.windows = slices.Grow(c.windows[:0], len(c.maps))[:len(c.maps)]
	for i, m := range c.maps {
		c.windows[i].Open(m.Mesh, near)
	}
	if c.Plan == nil && len(c.maps) > 0 {
		c.planner.plan = nil
		c.planner.Open(c.maps[0].Mesh, near)
	}
}

// DropMeshes lets go of the meshes that the last step used. A search in hand starts again, and ends as it would have.
func (c *Crowd) DropMeshes() {
	c.maps, c.windows, c.stances, c.planner = nil, nil, nil, planner{}
}

// dropIdle forgets the walkers that have no goal, or whose character has gone. It returns how many are left.
func (c *Crowd) dropIdle() int {
	had := len(c.Walkers)
	c.Walkers = slices.DeleteFunc(c.Walkers, func(w Walker) bool {
		return w.Activity == Idle || c.table.Owners.Find(w.Owner) == nil || c.table.Kind(int32(w.Owner.Index)) != physics.CharacterBody || c.mapOf(&w) < 0
	})
	if len(c.Walkers) != had {
		c.listSlots()
	}
	return len(c.Walkers)
}

func (c *Crowd) mapOf(w *Walker) int {
	return slices.IndexFunc(c.maps, func(m Map) bool { return m.ID == w.Map })
}

func (c *Crowd) feet(w *Walker) geom.Vec3 { return c.table.Owners.At(int32(w.Owner.Index)).Pos }

// Character returns the handle of an owner that is one.
func (c *Crowd) Character(owner shadow.Owner) physics.Character {
	body, _ := c.world.Body(owner)
	return physics.Character{Body: body}
}

// move sets a walker's wish, unless it has that already: a recording would store each call.
func (c *Crowd) move(w *Walker, velocity geom.Vec3) error {
	if s := c.table.Character(int32(w.Owner.Index)); s.Wish == inPlan(velocity) && s.Lift == velocity.Y {
		return nil
	}
	return c.Character(w.Owner).Move(c.table.Space.Out(velocity))
}

func inPlan(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }

package crowd

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/shadow"
)

// setUpWork is what a search costs apart from its nodes.
const setUpWork = 16

// Plan is a search for one walker, which may take several ticks. Its answer is filled in once, and all else never changes.
type Plan struct {
	Owner shadow.Owner `wire:"owner"`
	From  geom.Vec3    `wire:"from"`
	To    geom.Vec3    `wire:"to"`
	// Astray is true if the walker is off the mesh, and must first get to From.
	Astray bool `wire:"astray"`
	// Mesh is the hash of the mesh that it searches.
	Mesh uint64 `wire:"mesh"`
	// Path is the answer, or nil, and Work what that took.
	Path *route.Path `wire:"path"`
	Work int         `wire:"work"`

	mesh *route.Mesh `wire:"-"`
}

// planner is the search for a plan, which has done some work.
type planner struct {
	route.Search
	plan *Plan
	done int
}

// workOn brings a plan's search up to some work in all, unless it has its answer. After a restore it may have to start again.
func (p *planner) workOn(plan *Plan, work int) {
	if plan.Path != nil {
		return
	}
	if p.plan != plan || p.done > work {
		p.plan, p.done = plan, 0
		p.Start(plan.mesh, plan.From, plan.To, false)
	}
	done, over := p.Continue(work - p.done)
	if p.done += done; over {
		path := p.Path
		path.Points, path.Crossings, path.Stamps = slices.Clone(path.Points), slices.Clone(path.Crossings), slices.Clone(path.Stamps)
		plan.Path, plan.Work, p.plan = &path, p.done, nil
	}
}

// Answered returns the plan with its answer, so that it can be stored without its mesh. It may be called on nil.
func (plan *Plan) Answered() *Plan {
	if plan == nil {
		return nil
	}
	answered := *plan
	new(planner).workOn(&answered, math.MaxInt)
	return &answered
}

// plan spends a tick's work on the walkers that want paths, in turn.
func (c *Crowd) plan(work int) {
	for work > 0 && (c.Plan != nil || c.beginPlan()) {
		plan := c.Plan
		if c.planner.workOn(plan, c.Spent+work); plan.Path == nil || plan.Work > c.Spent+work {
			c.Spent += work
			return
		}
		work -= plan.Work - c.Spent + setUpWork
		c.Plan, c.Spent, c.Planned, c.Work = nil, 0, c.Planned+1, c.Work+uint64(plan.Work)
		if w := c.Find(plan.Owner); w != nil {
			c.takePath(w, plan)
		}
	}
}

func (c *Crowd) beginPlan() bool {
	for range c.Walkers {
		c.Turn %= len(c.Walkers)
		w := &c.Walkers[c.Turn]
		if c.Turn++; w.PlanAt == 0 || w.PlanAt > c.table.Tick || w.Activity == Crossing {
			continue
		}
		if from, ok := c.startOf(w); ok {
			mesh := c.maps[c.mapOf(w)].Mesh
			w.PlanAt, c.Plan = 0, &Plan{Owner: w.Owner, From: from, Astray: from != c.feet(w), To: w.Goal.Position, Mesh: mesh.Hash(), mesh: mesh}
			return true
		}
	}
	return false
}

// startOf returns where a walker's path is to start. For one that is off the mesh, as on a crate or in a door that has been locked,
// that is the nearest place within strayHeights. It reports false for one that is farther, and may yet come down.
func (c *Crowd) startOf(w *Walker) (from geom.Vec3, ok bool) {
	const strayHeights = 1.5
	window, feet, state := &c.windows[c.mapOf(w)], c.feet(w), c.table.Character(int32(w.Owner.Index))
	if _, onMesh := window.Stand(feet); onMesh {
		return feet, true
	}
	from, status := window.Nearest(feet, float64(strayHeights*state.Height))
	if status == route.Unknown {
		return feet, true
	}
	return from, status == route.Found || state.Grounded || c.table.Tick > w.Flowed+3*patience
}

func (c *Crowd) takePath(w *Walker, plan *Plan) {
	if w.Activity == Crossing {
		w.wantPlan(c.table.Tick)
		return
	}
	// gained is its headway that has yet to count. It carries over to the path to a new goal, so a goal that moves is no headway.
	feet, newGoal, gained := c.feet(w), w.Outdated, math.MaxFloat64
	if w.hasWay() {
		gained = w.Least - w.left(feet)
	}
	w.Path, w.Checked, w.Planned, w.Outdated = plan.Path, plan.Mesh, c.table.Tick, plan.To != w.Goal.Position
	switch {
	case len(w.Path.Points) > 0:
		if w.headFor(min(1, len(w.Path.Points)-1)); plan.Astray || w.crossingFrom(0) != nil {
			w.headFor(0)
		}
		if w.Activity != Walking && w.Activity != Blocked {
			w.Activity, w.Flowed = Walking, c.table.Tick
		}
		left := w.left(feet)
		if newGoal {
			w.Least = left + gained
		}
		// A way that is much longer than the last is a new start, and one that is not must still be bettered.
		const longer = 3
		if left > w.Least+longer {
			w.Least = left
		}
	case w.Path.Status != route.None:
		w.Activity = Waiting
	case w.Activity != Stranded && (!w.Outdated || c.table.Tick > w.Flowed+patience): // a goal may move faster than it is searched for
		w.Activity = Stranded
		c.emit(w, NoPath)
	}
}

package dynamics

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// A corridor is a parabola that a free body is expected to keep near until some tick, and along which it meets
// nothing: static, absent or moving. The box around it is the body's box in the tree and its padded bounds, so
// commits and other bodies that come near are heard of. Boxes may overlap, as in a flock, if their bodies are never
// in one place at one time.

const (
	// A body may stray this far from its parabola, in metres. The second is for one at the reduced rate that has room.
	tight, roomy = maxPad, 3
	// A corridor lasts from minCorridor ticks to corridorSteps of the body's own steps.
	minCorridor, corridorSteps = 2 * physics.MaxStride, 128
	// A corridor is at most this long, in metres, among the content of a landblock and above it. The first bounds
	// the triangles that are looked at, and the second the landblocks.
	lowCorridor, highCorridor = 32, 512
)

// course is a parabola, and the ball around it that holds a body.
type course struct {
	from   vec     `wire:"from"`
	vel    vec     `wire:"vel"`
	pull   vec     `wire:"pull"`
	radius float64 `wire:"radius"`
	since  uint64  `wire:"since"`
}

// after returns the place and the velocity that the course has after some ticks.
func (c *course) after(ticks uint64) (place, vel vec) {
	t := float64(float64(int64(ticks)) * dt)
	vel = c.vel.AddScaled(c.pull, t)
	return c.from.AddScaled(c.vel.Add(vel), float64(t/2)), vel
}

// at returns the same course from a later tick.
func (c *course) at(tick uint64) course {
	place, vel := c.after(tick - c.since)
	return course{place, vel, c.pull, c.radius, tick}
}

// box returns what holds the course for some ticks.
func (c *course) box(ticks uint64) geom.Box {
	t := float64(float64(ticks) * dt)
	// A parabola lies between its ends and the point where their tangents meet.
	bend := c.from.AddScaled(c.vel, float64(t/2))
	end, _ := c.after(ticks)
	return geom.Box{Min: c.from.Min(bend).Min(end), Max: c.from.Max(bend).Max(end)}.Grow(c.radius)
}

// clearOf halves some ticks until the course keeps out of a box for that long, or they are fewer than least.
func (c *course) clearOf(box geom.Box, ticks, least uint64) uint64 {
	for ticks >= least && c.box(ticks).Overlaps(box) {
		ticks /= 2
	}
	return ticks
}

// courseOf returns where a body will go if its forces stay as they are.
func (e *Engine) courseOf(i int32, leeway float64) course {
	b, vel := &e.bodies[i], e.World.Bodies[i].Vel
	pull := vel.Scale(-b.LinearDamping)
	if pull.Y -= float64(e.World.Gravity * b.GravityScale); e.blown.has(i) {
		pull = pull.Add(e.options[i].pull)
	}
	return course{e.poses[i].centre, vel, pull, b.reach + margin + leeway, e.paced}
}

// newCorridor gives a body that owes no ticks a corridor of up to some ticks, and reports whether there was room.
func (e *Engine) newCorridor(i int32, ticks uint64, leeway float64) bool {
	w, sc, c, leaf := &e.workers[0], e.World, e.courseOf(i, leeway), e.bodies[i].leaf
	ticks = max(minCorridor, ticks-ticks*(e.lot(i)%64)/256)
	top, box := e.top(c.from), c.box(ticks)
	for ; !(short(box, c.radius, top, ticks) && e.open(i, box)); box = c.box(ticks) {
		if ticks /= 2; ticks < minCorridor {
			return false
		}
	}
	w.hits = e.tree.Query(&box, w.hits[:0])
	for _, j := range w.hits {
		switch {
		case j == i:
		case e.cruising.has(j):
			other := e.courses[j].at(c.since)
			relative := course{c.from.Sub(other.from), c.vel.Sub(other.vel), c.pull.Sub(other.pull), c.radius + other.radius, c.since}
			if free := relative.clearOf(geom.Box{}, ticks, minCorridor); free < ticks && e.mayCollide(i, j) {
				ticks = free
			}
		case e.mayCollide(i, j):
			ticks = c.clearOf(*e.tree.Box(e.bodies[j].leaf), ticks, minCorridor)
		}
	}
	if ticks < minCorridor {
		return false
	}
	for int(i) >= len(e.cruises) {
		e.cruises, e.courses = append(e.cruises, cruise{}), append(e.courses, course{})
	}
	box = c.box(ticks)
	e.tree.Move(leaf, box)
	sc.Owners.Pad(i, box)
	e.courses[i], e.cruises[i].until = c, e.paced+ticks
	return true
}

// lot returns a number that keeps bodies which set out together from all needing their next corridors in one tick.
// Neighbours in memory share one, in about a hundred groups, so that they find the tree in cache.
func (e *Engine) lot(i int32) uint64 { return mix(1, uint64(i)>>bits.Len(uint(len(e.bodies)/128))) }

// short reports whether a corridor's box is small enough to look through.
func short(box geom.Box, radius, top float64, ticks uint64) bool {
	size := box.Max.Sub(box.Min)
	length := max(size.X, size.Z) - (radius + radius)
	return length <= lowCorridor || box.Min.Y > top && (length <= highCorridor || ticks < 2*minCorridor)
}

// top returns a height that nothing in the landblock under a point is above.
func (e *Engine) top(p vec) float64 {
	sc := e.World
	id := sc.Space.At(p)
	if b := sc.Search.Record(id); b != nil && b.Detail() == landblock.Near {
		_, high := b.Heightfield().Range()
		return max(b.LocalBounds().Max.Y, high)
	}
	_, top := sc.Search.Heights(id)
	return top
}

// open reports whether a box is known to hold nothing static that a body collides with.
func (e *Engine) open(i int32, box geom.Box) bool {
	w, sc, centre := &e.workers[0], e.World, box.Centre()
	if !sc.Owners.Holds(box) || !sc.Search.Known(box, e.bodies[i].Kinds) {
		return false
	}
	e.gather(w, i, collision.Fixed, centre, box.Shift(centre.Neg()))
	return len(w.patch.Triangles)+len(w.patch.Shapes) == 0
}

// givesWay ends a cruising body's corridor before it reaches the box of another body, and reports whether that
// leaves room for its next step.
func (e *Engine) givesWay(i, other int32) bool {
	const least = physics.MaxStride + 1
	own := &e.cruises[i]
	c := e.courses[i].at(e.paced)
	whole := own.until - e.paced
	ticks := c.clearOf(*e.tree.Box(e.bodies[other].leaf), max(whole, least), least)
	if ticks >= least {
		own.until = e.paced + min(whole, ticks)
	}
	return ticks >= least
}

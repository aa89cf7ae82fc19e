package lod

import (
	"math/bits"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// A trajectory is a parabola that a free body is expected to keep near until some tick, and along which it meets nothing:
// static, absent or moving. The box around it is the body's box in the broad phase and its padded bounds in the root, so
// other bodies and commits that come near are noticed. Boxes may overlap, as in a flock, if their bodies are never in one
// place at one time.

const (
	// A body may be leeway from its parabola, in metres, or wideLeeway if it is steered, is at the reduced rate and has room.
	leeway, wideLeeway = broadphase.MaxPad, 4
	// A trajectory lasts from minTicks to maxSteps of the body's own steps, or reducedLife times as many at the reduced rate.
	minTicks, maxSteps, reducedLife = 2 * physics.MaxStride, 128, 2
	// It is at most maxLowLength long, in metres, among the content of a landblock, and maxHighLength above it. The first
	// bounds the triangles that are looked at, and the second the landblocks.
	maxLowLength, maxHighLength = 32, 512
)

// trajectory is the parabola from + vel·t + acceleration·t²/2, from the tick since, and the sphere about it that holds a body.
type trajectory struct {
	from         vec     `wire:"from"`
	vel          vec     `wire:"vel"`
	acceleration vec     `wire:"pull"`
	radius       float64 `wire:"radius"`
	since        uint64  `wire:"since"`
}

// after returns the position and the velocity after some ticks.
func (c *trajectory) after(ticks uint64) (place, vel vec) {
	t := float64(float64(int64(ticks)) * dt)
	vel = c.vel.AddScaled(c.acceleration, t)
	return c.from.AddScaled(c.vel.Add(vel), float64(t/2)), vel
}

// at returns the same trajectory from a later tick.
func (c *trajectory) at(tick uint64) trajectory {
	place, vel := c.after(tick - c.since)
	return trajectory{place, vel, c.acceleration, c.radius, tick}
}

// box returns what holds the trajectory for some ticks.
func (c *trajectory) box(ticks uint64) geom.Box {
	t := float64(float64(ticks) * dt)
	// A parabola lies between its ends and the point where their tangents meet.
	bend := c.from.AddScaled(c.vel, float64(t/2))
	end, _ := c.after(ticks)
	return geom.Box{Min: c.from.Min(bend).Min(end), Max: c.from.Max(bend).Max(end)}.Grow(c.radius)
}

// clearOf halves some ticks until the trajectory keeps out of a box for that long, or they are fewer than least.
func (c *trajectory) clearOf(box geom.Box, ticks, least uint64) uint64 {
	for ticks >= least && c.box(ticks).Overlaps(box) {
		ticks /= 2
	}
	return ticks
}

// predict returns where a body will go if its forces stay as they are.
func (s *Ballistic) predict(i int32, room float64) trajectory {
	b, vel := s.bodies.At(i), s.world.Bodies[i].Vel
	acceleration := vel.Scale(-b.LinearDamping)
	if acceleration.Y -= float64(s.world.Gravity * b.GravityScale); s.air.Affected.Has(i) {
		acceleration = acceleration.Add(s.bodies.Extras[i].Acceleration)
	}
	return trajectory{s.bodies.Pose(i).Centre, vel, acceleration, b.Radius + body.Margin + room, s.tick}
}

// bestLead is how far into a trajectory its acceleration is best taken, if that changes steadily. The body then strays a sixth as
// far as from the parabola of its first acceleration.
const bestLead = 0.29

// jerk returns how fast a body's acceleration changes, given its next trajectory. The mean over its last one is that of halfway.
func (s *Ballistic) jerk(i int32, next *trajectory) vec {
	last := &s.trajectories[i]
	seconds := float64(float64(max(1, s.tick-last.since)) * dt)
	return next.acceleration.AddScaled(next.vel.Sub(last.vel), -1/seconds).Scale(2 / seconds)
}

// reserve gives a body that owes no ticks a clear trajectory of up to some ticks, and reports whether there was one.
func (s *Ballistic) reserve(i int32, ticks uint64, room float64) bool {
	world, c := s.world, s.predict(i, room)
	if s.Reduced.Has(i) {
		ticks = s.leastBusy(ticks)
	} else {
		ticks = max(minTicks, ticks-ticks*(s.stagger(i)%64)/256)
	}
	if room > leeway {
		c.acceleration = c.acceleration.AddScaled(s.jerk(i, &c), float64(bestLead*dt*float64(ticks)))
	}
	top, box := s.top(c.from), c.box(ticks)
	for ; !(short(box, c.radius, top, ticks) && s.empty(i, box)); box = c.box(ticks) {
		if ticks /= 2; ticks < minTicks {
			return false
		}
	}
	s.hits = s.pairs.Tree.Query(&box, s.hits[:0])
	for _, j := range s.hits {
		switch {
		case j == i:
		case s.bodies.Ballistic.Has(j):
			other := s.trajectories[j].at(c.since)
			relative := trajectory{c.from.Sub(other.from), c.vel.Sub(other.vel), c.acceleration.Sub(other.acceleration), c.radius + other.radius, c.since}
			if free := relative.clearOf(geom.Box{}, ticks, minTicks); free < ticks && s.bodies.MayCollide(i, j) {
				ticks = free
			}
		case s.bodies.MayCollide(i, j):
			ticks = c.clearOf(*s.pairs.Tree.Box(j), ticks, minTicks)
		}
	}
	if ticks < minTicks {
		return false
	}
	for int(i) >= len(s.flights) {
		s.flights, s.trajectories = append(s.flights, flight{}), append(s.trajectories, trajectory{})
	}
	box = c.box(ticks)
	s.pairs.Tree.Set(i, box)
	world.Pad(i, box)
	s.trajectories[i], s.flights[i].until = c, s.tick+ticks
	if s.Reduced.Has(i) {
		*s.renewalsIn(ticks)++
	}
	return true
}

// nextDuration returns the ticks to ask for, from how long a body's last trajectory lasted and how far the body left it,
// which goes as the cube of the time. Bodies that fly alike would leave theirs in the same tick, so they should end first.
func (s *Ballistic) nextDuration(i int32) uint64 {
	c, path := &s.flights[i], &s.trajectories[i]
	lasted, most := s.tick-path.since+physics.MaxStride, uint64(maxSteps)
	if s.Reduced.Has(i) {
		most *= reducedLife * uint64(s.stride)
	}
	place, _ := path.after(s.tick - path.since)
	switch share := s.bodies.Pose(i).Centre.Sub(place).Len() / (path.radius - c.half); {
	case c.drifting:
		lasted = lasted * (16 + s.stagger(i)>>8%48) / 64
	case share < 1.0/200:
		lasted *= 4
	case share < 1.0/25:
		lasted *= 2
	case share < 1.0/5:
		lasted += lasted / 3
	}
	return min(most, lasted)
}

// stagger returns a number that keeps bodies which set out together from all needing new trajectories in one tick.
// Neighbours in memory share one, in about a hundred groups, so that they find the tree in cache.
func (s *Ballistic) stagger(i int32) uint64 {
	return probe.Mix(1, uint64(i)>>bits.Len(uint(len(s.bodies.Bodies)/128)))
}

// short reports whether a trajectory's box is small enough to look through.
func short(box geom.Box, radius, top float64, ticks uint64) bool {
	size := box.Max.Sub(box.Min)
	length := max(size.X, size.Z) - (radius + radius)
	return length <= maxLowLength || box.Min.Y > top && (length <= maxHighLength || ticks < 2*minTicks)
}

// top returns a height that nothing in the landblock under a point is above.
func (s *Ballistic) top(p vec) float64 {
	world := s.world
	id := world.Space.At(p)
	if b := world.Search.Record(id); b != nil && b.Detail() == landblock.Near {
		_, high := b.Heightfield().Range()
		return max(b.LocalBounds().Max.Y, high)
	}
	_, top := world.Search.Heights(id)
	return top
}

// empty reports whether a box is known to hold no water, and nothing static that a body collides with.
func (s *Ballistic) empty(i int32, box geom.Box) bool {
	pr, world, centre := s.probe, s.world, box.Centre()
	if !world.Owners.Holds(box) || !world.Search.Known(box, s.bodies.At(i).Kinds) || world.MayBeWet(box) {
		return false
	}
	return !pr.Any(i, collision.Fixed, centre, box.Shift(centre.Neg()))
}

// giveWay ends a ballistic body's trajectory before it reaches the box of another body, and reports whether that leaves
// room for its next step.
func (s *Ballistic) giveWay(i, other int32) bool {
	const least = physics.MaxStride + 1
	own := &s.flights[i]
	c := s.trajectories[i].at(s.tick)
	whole := own.until - s.tick
	ticks := c.clearOf(*s.pairs.Tree.Box(other), max(whole, least), least)
	if ticks >= least {
		own.until = s.tick + min(whole, ticks)
	}
	return ticks >= least
}

package build

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// stepSlack is how much higher than its StepUp a step may seem, by rounding. The controller allows twice this.
const stepSlack = 5e-4

// link joins each floor to those beside it that the capsule can come to.
func (f *field) link() {
	f.eachFloor(f.bounds, func(x, z int, floor int32) {
		s := &f.spans[floor]
		if s.support == onUnknown {
			return
		}
		s.walkable = s.support <= onCrest
		for side := range tile.Sides {
			if s.links[side] == noFloor {
				dx, dz := side.Step()
				f.linkTo(floor, side, x+dx, z+dz)
			}
		}
	})
}

func (f *field) inBounds(x, z int) bool {
	return x >= f.bounds.x0 && x < f.bounds.x1 && z >= f.bounds.z0 && z < f.bounds.z1
}

func (f *field) linkTo(floor int32, side tile.Side, x, z int) {
	s := &f.spans[floor]
	switch {
	case !f.inBounds(x, z):
		return
	case !f.busy.has(x, z):
		if s.terrain && f.open.has(x, z) {
			s.links[side] = openFloor
		}
		return
	}
	ceiling := f.ceiling(s)
	for i := f.lowest[column(x, z)]; f.spans[i].low < ceiling; i = f.spans[i].next {
		switch other := &f.spans[i]; {
		case other.support == onUnknown:
			if other.low <= s.high+f.Build.StepUp+f.maxRise {
				s.links[side] = unknownFloor
			}
		case other.links[side.Opposite()] == noFloor && f.joined(&s.top, &other.top, side, min(ceiling, f.ceiling(other))):
			s.links[side], other.links[side.Opposite()] = i, floor
			return
		}
	}
}

// joined reports whether the capsule goes from one floor to the next, and back, along a slope or by a step, under a ceiling.
func (f *field) joined(a, b *top, side tile.Side, ceiling float64) bool {
	if a.support <= onCrest && b.support <= onCrest && math.Abs(a.high-b.high) <= f.maxRise && !f.isLip(a, b, side) && !f.isLip(b, a, side.Opposite()) {
		return max(a.high, b.high) < ceiling
	}
	if a.contact > b.contact {
		a, b = b, a
	}
	// To take a step, the controller first lifts the capsule clear of it.
	return b.contact < ceiling && b.contact-a.contact <= f.stepFrom(a)
}

// isLip reports whether the capsule, on its way from one floor to the next, may first meet an edge too steeply to walk up it.
func (f *field) isLip(from, to *top, side tile.Side) bool {
	return to.contact-from.high > float64(f.reach*(1-f.Build.MinUp))-float64(f.maxRise/2) && f.contactJumps(from, to, side)
}

// contactJumps reports whether two floors that are side by side rest on points that are far apart, and so on different things.
func (f *field) contactJumps(from, to *top, side tile.Side) bool {
	dx, dz := side.Step()
	x, z := float64(dx)-float64(float64(to.leanX-from.leanX)*f.bankCells), float64(dz)-float64(float64(to.leanZ-from.leanZ)*f.bankCells)
	return float64(x*x)+float64(z*z) > 2
}

// stepFrom returns the highest step that is sure to be climbed from a floor. On a slope, the ground may be lower where the step is met.
func (f *field) stepFrom(t *top) float64 {
	if t.support != onFace {
		return f.Build.StepUp + stepSlack
	}
	leanSq := float64(t.leanSq())
	return f.Build.StepUp + stepSlack - float64(f.Grid.Cell*math.Sqrt(leanSq/(1-leanSq)))
}

// findWalkable decides which floors the agent can stand on. link has done so for those that are not steep.
func (b *Builder) findWalkable() {
	b.eachFloor(b.bounds, func(_, _ int, floor int32) {
		if s := &b.spans[floor]; s.support == onSteep && !s.terrain {
			s.walkable = b.onLowBank(s)
		}
	})
	b.eachFloor(b.bounds, func(x, z int, floor int32) {
		if s := &b.spans[floor]; s.support == onEdge {
			s.walkable = b.onStair(s, x, z)
		} else if s.support == onCrest && b.bridges(s) {
			s.walkable = b.hasFloorBeyond(s, x, z)
		}
	})
	b.keepFromLedges()
}

// follow yields the floors that links lead to from one, along a direction, for some cells. They may end sooner.
func (f *field) follow(s *span, dirX, dirZ float32, cells float64, yield func(*span) bool) {
	alongX, alongZ := tile.HighX, tile.HighZ
	if dirX < 0 {
		alongX, dirX = tile.LowX, -dirX
	}
	if dirZ < 0 {
		alongZ, dirZ = tile.LowZ, -dirZ
	}
	for x, z := 0, 0; float64(x*x+z*z) < cells*cells; {
		side := alongZ
		if (float32(x)+0.5)*dirZ < (float32(z)+0.5)*dirX {
			side, x = alongX, x+1
		} else {
			z++
		}
		if s.links[side] <= noFloor {
			return
		}
		if s = &f.spans[s.links[side]]; !yield(s) {
			return
		}
	}
}

// onLowBank reports whether a steep floor is on the side of something that the controller steps over, such as a log or a
// bevelled kerb. That has ground at its foot, and a straight top within a radius uphill that is no more than a step higher.
func (f *field) onLowBank(s *span) bool {
	firstGround := func(dirX, dirZ float32) (ground *span) {
		f.follow(s, dirX, dirZ, f.bankCells, func(next *span) bool {
			if next.support < onSteep {
				ground = next
			}
			return ground == nil
		})
		return ground
	}
	foot, brow := firstGround(s.leanX, s.leanZ), firstGround(-s.leanX, -s.leanZ)
	return foot != nil && brow != nil && brow.contact >= s.contact-tie && brow.contact-foot.contact <= f.stepFrom(&foot.top) && f.isStraight(s)
}

// isStraight reports whether a bank runs on to both sides, or ends at a wall. A capsule that skirts a round one slips back.
func (f *field) isStraight(s *span) bool {
	const leastCosine = 0.95
	// The bank may be narrower than a cell, so it is followed a cell farther up.
	var above *span
	f.follow(s, -s.leanX, -s.leanZ, 1, func(next *span) bool { above = next; return true })
	straight := above != nil
	for sign := float32(-1); sign <= 1 && straight; sign += 2 {
		f.follow(above, float32(-sign*s.leanZ), float32(sign*s.leanX), f.bankCells, func(next *span) bool {
			along := float32(next.leanX*s.leanX) + float32(next.leanZ*s.leanZ)
			straight = along > 0 && along*along >= leastCosine*leastCosine*next.leanSq()*s.leanSq() || next.contact >= s.contact && next.leanSq() < 0.1
			return straight
		})
	}
	return straight
}

// onStair reports whether a capsule that rolls off an edge comes to other ground within a step. If not, it is falling.
func (b *Builder) onStair(s *span, x, z int) bool {
	var lower *span
	lean := s.leanSq()
	b.follow(s, s.leanX, s.leanZ, b.bankCells, func(below *span) bool {
		if below.support == onEdge && below.leanSq() >= lean-1e-3 && float32(below.leanX*s.leanX)+float32(below.leanZ*s.leanZ) > 0 {
			lean = below.leanSq()
			return true // it is on the same edge
		}
		lower = below
		return false
	})
	return lower != nil && (lower.support < onSteep || lower.walkable) && (lower.afloat || b.hasFloorBeyond(s, x, z))
}

// bridges reports whether a capsule on a crest may roll over it before the next cell, where something else holds it up.
func (f *field) bridges(s *span) bool {
	if lean := math.Sqrt(float64(s.leanSq())) + 0.5/f.bankCells; lean*lean < 1-float64(f.Build.MinUp*f.Build.MinUp) {
		return false
	}
	for side, to := range s.links {
		if to > noFloor && f.contactJumps(&s.top, &f.spans[to].top, tile.Side(side)) {
			return true
		}
	}
	return false
}

// hasFloorBeyond reports whether there is anything within a step beneath the edge that a floor rests on. The controller lets go of
// one over a gap, even if the far side would catch it.
func (b *Builder) hasFloorBeyond(s *span, x, z int) bool {
	lean, skin := geom.V(float64(s.leanX), 0, float64(s.leanZ)), b.reach-b.Build.Radius
	beyond := geom.V(b.centre(x), s.contact, b.centre(z)).AddScaled(lean, -b.reach).AddScaled(lean.Unit(), 2*skin)
	q := collision.Search{Kinds: collision.Fixed, Layers: b.Mask, Any: true}
	b.World.Raycast(&q, beyond.Add(b.origin), geom.V(0, -1, 0), b.Build.StepUp+stepSlack)
	return q.Found
}

// keepFromLedges takes away the floors that are near one from which the capsule would fall or slide. Walls need no such margin,
// since a floor is a place for the whole capsule.
func (b *Builder) keepFromLedges() {
	b.queue = b.queue[:0]
	b.eachFloor(b.bounds, func(x, z int, floor int32) {
		s := &b.spans[floor]
		for side := tile.Side(0); side < tile.Sides && s.walkable; side++ {
			if to := s.links[side]; to >= noFloor && !b.spans[to].walkable && b.isLedge(s, x, z, side) {
				dx, dz := side.Step()
				s.ledgeX, s.ledgeZ, b.queue = int8(-dx), int8(-dz), append(b.queue, floor)
				break
			}
		}
	})
	for next := 0; next < len(b.queue); next++ {
		s := &b.spans[b.queue[next]]
		s.walkable = false
		for side, to := range s.links {
			dx, dz := tile.Side(side).Step()
			dx, dz = dx+int(s.ledgeX), dz+int(s.ledgeZ)
			if other := &b.spans[max(to, noFloor)]; other.walkable && other.ledgeX|other.ledgeZ == 0 && dx|dz != 0 &&
				float64(dx*dx+dz*dz) < b.ledgeCells*b.ledgeCells {
				other.ledgeX, other.ledgeZ, b.queue = int8(dx), int8(dz), append(b.queue, to)
			}
		}
	}
}

// isLedge reports whether what stops the agent at one side of a floor is a fall, and not something that it bumps into.
func (f *field) isLedge(s *span, x, z int, side tile.Side) bool {
	dx, dz := side.Step()
	if to := s.links[side]; to != noFloor {
		other := &f.spans[to]
		return other.high < s.high-f.maxRise || float32(other.leanX*float32(dx))+float32(other.leanZ*float32(dz)) > 0
	}
	x, z = x+dx, z+dz
	return f.inBounds(x, z) && (!f.busy.has(x, z) || f.spanAt(column(x, z), s.high+tie) == nil)
}

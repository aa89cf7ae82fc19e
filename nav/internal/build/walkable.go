package build

import (
	"math"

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
		case other.links[side.Opposite()] == noFloor && other.high < ceiling && s.high < f.ceiling(other) && f.joined(&s.top, &other.top):
			s.links[side], other.links[side.Opposite()] = i, floor
			return
		}
	}
}

// joined reports whether the capsule goes from one floor to the next, and back, along a slope or by a step.
func (f *field) joined(a, b *top) bool {
	if a.support <= onCrest && b.support <= onCrest && math.Abs(a.high-b.high) <= f.maxRise {
		return true
	}
	return math.Abs(a.contact-b.contact) <= f.stepFrom(a)-f.drift(b)
}

// stepFrom returns the highest step that is sure to be climbed from a floor.
func (f *field) stepFrom(t *top) float64 { return f.Build.StepUp + stepSlack - f.drift(t) }

// drift returns how much the height of a floor's contact may differ within a cell of it.
func (f *field) drift(t *top) float64 {
	if t.support != onFace {
		return 0
	}
	leanSq := float64(t.leanSq())
	return float64(f.Grid.Cell * math.Sqrt(leanSq/(1-leanSq)))
}

// findWalkable decides which floors the agent can stand on. link has done so for those that are not steep.
func (b *Builder) findWalkable() {
	b.queue = b.queue[:0]
	b.eachFloor(b.bounds, func(_, _ int, floor int32) {
		if s := &b.spans[floor]; s.support == onSteep {
			s.walkable = b.onLowBank(s)
		} else if s.support == onEdge {
			b.queue = append(b.queue, floor)
		}
	})
	for _, floor := range b.queue {
		b.spans[floor].walkable = b.onStair(&b.spans[floor])
	}
	b.keepFromLedges()
}

// follow yields the floors that links lead to from one, along a direction, for some cells. It reports false if they end first.
func (f *field) follow(s *span, dirX, dirZ float32, cells float64, yield func(*span) bool) bool {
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
			return false
		}
		if s = &f.spans[s.links[side]]; !yield(s) {
			break
		}
	}
	return true
}

// onLowBank reports whether a steep floor is on the side of something that the controller steps over, such as a log or a
// bevelled kerb. That has ground at its foot, and more within a radius uphill that is no more than a step higher.
func (f *field) onLowBank(s *span) bool {
	var foot *span
	f.follow(s, s.leanX, s.leanZ, f.bankCells, func(below *span) bool {
		if below.support != onSteep {
			foot = below
		}
		return foot == nil
	})
	if foot == nil {
		return false
	}
	highest, topped := s.contact, false
	whole := f.follow(s, -s.leanX, -s.leanZ, f.bankCells, func(above *span) bool {
		highest, topped = max(highest, above.contact), topped || above.support <= onCrest
		return true
	})
	return whole && topped && highest-foot.contact <= f.stepFrom(&foot.top)
}

// onStair reports whether a capsule that rolls off an edge comes to other ground within a step. If not, it is falling.
func (f *field) onStair(s *span) (lands bool) {
	lean := s.leanSq()
	f.follow(s, s.leanX, s.leanZ, f.bankCells, func(below *span) bool {
		if below.support == onEdge && below.leanSq() >= lean-1e-3 && float32(below.leanX*s.leanX)+float32(below.leanZ*s.leanZ) > 0 {
			lean = below.leanSq()
			return true // it is on the same edge
		}
		lands = below.support != onSteep || below.walkable
		return false
	})
	return lands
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

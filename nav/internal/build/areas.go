package build

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// areaTable is the areas of the tile that is being built. The first has a cost of 1 and no volumes.
type areaTable struct {
	agent *Agent
	list  []tile.Area
	// within has, for each area, one more than the area of its floors that are also in the volume in hand, or 0.
	within []int
}

func (t *areaTable) reset(agent *Agent) {
	t.agent, t.list = agent, append(t.list[:0], tile.Area{Cost: 1})
}

func (t *areaTable) ofMaterial(material uint16) uint16 { return t.ofCost(t.agent.costOf(material)) }

// ofCost may be called only before any volume is applied.
func (t *areaTable) ofCost(cost float64) uint16 {
	for i := range t.list {
		if t.list[i].Cost == cost {
			return uint16(i)
		}
	}
	t.list = append(t.list, tile.Area{Cost: cost})
	return uint16(len(t.list) - 1)
}

// applyVolumes gives the floors where the capsule touches a volume an area that has it.
func (b *Builder) applyVolumes() {
	t := &b.areas
	for _, v := range b.Volumes {
		t.within = append(t.within[:0], make([]int, len(t.list))...)
		centre := v.Centre.Sub(b.origin)
		b.eachFloor(b.cellsIn(v.Bounds().Shift(b.origin.Neg()).Grow(b.reach)), func(x, z int, floor int32) {
			s := &b.spans[floor]
			if !s.walkable || !b.touches(v, geom.V(b.centre(x), s.high+b.reach, b.centre(z)).Sub(centre)) {
				return
			}
			if t.within[s.area] == 0 {
				was := t.list[s.area]
				t.list = append(t.list, tile.Area{Cost: was.Cost, Volumes: append(slices.Clip(was.Volumes), v.ID)})
				t.within[s.area] = len(t.list)
			}
			s.area = uint16(min(tile.Most, t.within[s.area]-1))
		})
	}
}

// touches reports whether the capsule's axis meets a volume that is grown by its reach. foot is the axis's lower end, from
// the volume's centre.
func (b *Builder) touches(v *Volume, foot geom.Vec3) bool {
	enter, leave := 0.0, b.axis
	clip := func(axis geom.Vec3, half float64) {
		at, half := axis.Dot(foot), half+b.reach
		if math.Abs(axis.Y) > 1e-9 {
			first, last := (-half-at)/axis.Y, (half-at)/axis.Y
			enter, leave = max(enter, min(first, last)), min(leave, max(first, last))
		} else if math.Abs(at) > half {
			leave = -1
		}
	}
	clip(v.Axes.X, v.Half.X)
	clip(v.Axes.Y, v.Half.Y)
	clip(v.Axes.Z, v.Half.Z)
	return enter <= leave
}

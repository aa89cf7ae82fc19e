package build

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// dropSpacing is the least distance between two drops, in cells.
const dropSpacing = 8

// addDrops finds the ledges that the agent can step off, and notes the sides that it might come down from.
func (b *Builder) addDrops(t *tile.Tile) {
	if b.MaxDrop == 0 {
		return
	}
	apart := float64(dropSpacing * b.Grid.Cell)
	for rect := range t.Rects {
		for side := range tile.Sides {
			b.eachEdgeCell(&t.Rects[rect], side, func(x, z, _ int) {
				floor := b.floorOf(rect, x, z)
				if floor <= noFloor {
					return
				}
				drop, ok := b.dropFrom(&b.spans[floor], x, z, side)
				if ok && !slices.ContainsFunc(t.Drops, func(d tile.Drop) bool { return d.To.Wide().Sub(drop.To.Wide()).Within(apart) }) {
					t.Drops = append(t.Drops, drop)
				}
			})
		}
	}
	c, edge := b.cells, b.bounds
	for side, beyond := range [tile.Sides]cellRect{{c.x1, c.z0, edge.x1, c.z1}, {c.x0, c.z1, c.x1, edge.z1}, {edge.x0, c.z0, c.x0, c.z1}, {c.x0, edge.z0, c.x1, c.z0}} {
		b.eachFloor(beyond, func(_, _ int, floor int32) {
			if s := &b.spans[floor]; s.ledgeX|s.ledgeZ != 0 {
				t.Ledges |= 1 << side
			}
		})
	}
}

// dropFrom walks from a floor at the edge of the mesh until there is nothing under the capsule, and lets it fall straight down.
func (f *field) dropFrom(start *span, x, z int, side tile.Side) (drop tile.Drop, ok bool) {
	if to := start.links[side]; to <= noFloor || f.spans[to].ledgeX|f.spans[to].ledgeZ == 0 {
		return drop, false
	}
	drop.From = geom.V(f.centre(x), start.high, f.centre(z)).Narrow()
	dx, dz := side.Step()
	rim := start
	for ; rim.links[side] > noFloor; x, z = x+dx, z+dz {
		if rim = &f.spans[rim.links[side]]; rim.walkable || rim.contact < start.contact-f.Build.StepUp {
			return drop, false
		}
	}
	// The second cell out is clear of the ledge, however the grid lies.
	var landing *span
	for range 2 {
		if x, z = x+dx, z+dz; !f.inBounds(x, z) || !f.busy.has(x, z) {
			return drop, false
		}
		if landing = f.floorUnder(column(x, z), rim.high); landing == nil || f.ceiling(landing) < math.Max(start.high, rim.high) {
			return drop, false
		}
	}
	drop.To = geom.V(f.centre(x), landing.high, f.centre(z)).Narrow()
	return drop, landing.walkable && start.high-landing.high <= f.MaxDrop+stepSlack
}

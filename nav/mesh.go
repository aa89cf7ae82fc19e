package nav

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/nav/internal/tile"
)

// Mesh is a map at one moment. It never changes, so any goroutine may use it at any time. It keeps its tiles in memory until it
// is dropped, and no landblock.
type Mesh struct{ mesh *route.Mesh }

// Hash is the same for two meshes that give the same answers for the same reasons, on every CPU.
func (m Mesh) Hash() uint64 {
	if m.mesh == nil {
		return 0
	}
	return m.mesh.Hash()
}

// Sizes returns the side of the mesh's cells, which is about a third of the agent's radius, and that of its tiles.
func (m Mesh) Sizes() (cell, tile float64) {
	if m.mesh == nil {
		return 0, 0
	}
	return m.mesh.Agent.Grid.Cell, m.mesh.Agent.Grid.Side()
}

// Stale reports whether a path from an earlier mesh should be looked for again. One that was Found is stale if a tile that it
// crosses has changed, or is about to. Any other is stale if anything has.
func (m Mesh) Stale(path *Path) bool {
	if m.mesh == nil || path == nil {
		return true
	}
	return path.mesh != m.mesh.Hash() && (path.Status != Found || m.mesh.Changed(path.stamps))
}

// Quad is a piece of a mesh, to draw.
type Quad struct {
	// Corners go anticlockwise, seen from above.
	Corners [4]geom.Vec3
	// Cost is that of a metre on it, or Forbidden.
	Cost float64
	// Outdated is true if its tile waits to be built again.
	Outdated bool
}

// EachQuad yields the pieces of the tiles under a box. Those on terrain are cut small enough to follow it.
func (m Mesh) EachQuad(box geom.Box, yield func(Quad)) {
	m.eachTile(box, func(id tile.ID, slot route.Slot) {
		grid, t := &m.mesh.Agent.Grid, slot.Tile
		origin := grid.Origin(id)
		for i := range t.Rects {
			r := &t.Rects[i]
			q := Quad{Cost: m.mesh.Cost(id, &t.Areas[r.Area]), Outdated: slot.State != route.Fresh}
			if math.IsInf(q.Cost, 1) {
				q.Cost = Forbidden
			}
			step := grid.Cells
			if r.OnTerrain {
				step = 4 * tile.Block
			}
			for z := int(r.Z0); z < int(r.Z1); z += step {
				for x := int(r.X0); x < int(r.X1); x += step {
					x0, z0, x1, z1 := float64(x), float64(z), float64(min(x+step, int(r.X1))), float64(min(z+step, int(r.Z1)))
					for k, c := range [...][2]float64{{x0, z0}, {x0, z1}, {x1, z1}, {x1, z0}} {
						q.Corners[k] = grid.Space.Out(origin.Add(geom.V(float64(c[0]*grid.Cell), t.Height(r, c[0], c[1]), float64(c[1]*grid.Cell))))
					}
					yield(q)
				}
			}
		}
	})
}

// EachLink yields the links that start over the tiles under a box, and the drops that were found there, whose id is 0.
func (m Mesh) EachLink(box geom.Box, yield func(Link)) {
	m.eachTile(box, func(id tile.ID, slot route.Slot) {
		grid := &m.mesh.Agent.Grid
		for _, l := range m.mesh.Links(id) {
			if link := (Link{l.ID, grid.Space.Out(l.From), grid.Space.Out(l.To), l.Kind, l.Cost, l.OneWay}); grid.At(l.From) == id {
				if math.IsInf(link.Cost, 1) {
					link.Cost = Forbidden
				}
				yield(link)
			}
		}
		for _, d := range slot.Tile.Drops {
			from, to := grid.Origin(id).Add(d.From.Wide()), grid.Origin(id).Add(d.To.Wide())
			yield(Link{From: grid.Space.Out(from), To: grid.Space.Out(to), Kind: Drop, Cost: route.DropCost, OneWay: true})
		}
	})
}

func (m Mesh) eachTile(box geom.Box, yield func(tile.ID, route.Slot)) {
	if m.mesh == nil || box.Empty() || !box.Min.Finite() || !box.Max.Finite() {
		return
	}
	grid := &m.mesh.Agent.Grid
	under := grid.Under(grid.Space.InBox(box))
	m.mesh.Landblocks(func(home landblock.Square, _ route.Count) bool {
		for id := range under.Within(grid.Of(home)).All {
			if slot := m.mesh.Slot(id); slot.Tile != nil {
				yield(id, slot)
			}
		}
		return true
	})
}

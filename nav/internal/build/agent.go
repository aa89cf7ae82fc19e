package build

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/tile"
	"github.com/terrane/terrane/physics"
)

// version is raised whenever the same inputs come to give another tile, so that tiles in old packs are built again.
const version = 1

// leastUp is the Y of the normal of the steepest ground that is mapped, at 69°. On anything steeper a ledge is no different from a slope.
const leastUp = 0.36

// Spec is a kind of agent, with its defaults filled in.
type Spec struct {
	Build physics.Build    `wire:"build"`
	Mask  landblock.Layers `wire:"mask"`
	// Materials is in the order of the materials. Any other costs 1.
	Materials []MaterialCost `wire:"materials"`
	Wade      float64        `wire:"wade"`
	Swim      float64        `wire:"swim"`
	MaxDrop   float64        `wire:"maxDrop"`
}

// MaterialCost is that of a metre on a material.
type MaterialCost struct {
	Material uint16  `wire:"material"`
	Cost     float64 `wire:"cost"`
}

// Agent is a Spec, and what follows from it. It never changes.
type Agent struct {
	Spec
	Grid tile.Grid
	// Hash is the same for agents that get the same tiles.
	Hash uint64
	// Empty is the tile of every place with nothing in it.
	Empty *tile.Tile

	// reach is the radius of the capsule with its skin, and axis the length of its segment.
	reach, axis float64
	perCell     float64 // the reciprocal of a cell's side
	// maxRise is the most that walkable ground rises from one cell to the next.
	maxRise float64
	// These are in cells. A bank is followed for bankCells. The agent keeps ledgeCells from where it would slip. border is
	// how far beyond a tile both must look.
	bankCells, ledgeCells float64
	border                int
}

// NewAgent returns the agent of a checked spec.
func NewAgent(space landblock.Space, spec Spec) (*Agent, error) {
	build := &spec.Build
	build.MinUp = max(build.MinUp, leastUp)
	grid, err := tile.NewGrid(space, build.Reach())
	if err != nil {
		return nil, err
	}
	a := &Agent{Spec: spec, Grid: grid, reach: build.Reach(), axis: build.Height - float64(2*build.Radius)}
	a.perCell = 1 / grid.Cell
	a.Empty = new(tile.Tile)
	a.Empty.Index()
	a.maxRise = float64(1.05 * grid.Cell * build.MaxGradient())
	// The capsule's axis is this far beyond an edge when it starts to slip. It is kept half a reach inside.
	overhang := float64(a.reach * math.Sqrt(1-float64(build.MinUp*build.MinUp)))
	a.bankCells, a.ledgeCells = a.reach/grid.Cell, (overhang+float64(a.reach/2))/grid.Cell+1
	a.border = min(padding, int(a.bankCells+a.ledgeCells)+3)
	a.Hash = rng.Hash(version, uint64(spec.Mask), hashFloats(space.Size, build.Radius, build.Height, build.StepUp, build.MinUp, spec.Wade, spec.Swim, spec.MaxDrop))
	for _, m := range spec.Materials {
		a.Hash = rng.Hash(a.Hash, uint64(m.Material), math.Float64bits(m.Cost))
	}
	return a, nil
}

// Margin returns how far beyond a tile something may be, and still change it.
func (a *Agent) Margin() float64 { return float64(float64(a.border)*a.Grid.Cell) + a.reach }

// LeastCost returns the least that a metre costs outside volumes.
func (a *Agent) LeastCost() float64 {
	least := min(1, a.Wade, a.Swim)
	for _, m := range a.Materials {
		least = min(least, m.Cost)
	}
	return least
}

func (a *Agent) costOf(material uint16) float64 {
	if i, ok := slices.BinarySearchFunc(a.Materials, material, func(m MaterialCost, of uint16) int { return cmp.Compare(m.Material, of) }); ok {
		return a.Materials[i].Cost
	}
	return 1
}

// Volume is a box of the world whose cost a game switches. It never changes.
type Volume struct {
	ID     uint64    `wire:"id"`
	Centre geom.Vec3 `wire:"centre"`
	Half   geom.Vec3 `wire:"half"`
	Axes   geom.Mat3 `wire:"axes"`
}

// Bounds returns a box around the volume.
func (v *Volume) Bounds() geom.Box {
	return geom.BoxAround(v.Centre, v.Axes.X.Abs().Scale(v.Half.X).AddScaled(v.Axes.Y.Abs(), v.Half.Y).AddScaled(v.Axes.Z.Abs(), v.Half.Z))
}

// Hash identifies the volume.
func (v *Volume) Hash() uint64 {
	return rng.Hash(v.ID, tile.HashOf(v.Centre), tile.HashOf(v.Half), hashAxes(&v.Axes))
}

func hashAxes(m *geom.Mat3) uint64 {
	return rng.Hash(tile.HashOf(m.X), tile.HashOf(m.Y), tile.HashOf(m.Z))
}

func hashBox(box geom.Box) uint64 { return rng.Hash(tile.HashOf(box.Min), tile.HashOf(box.Max)) }

func hashFloats(values ...float64) (h uint64) {
	for _, v := range values {
		h = rng.Hash(h, math.Float64bits(v))
	}
	return h
}

package tile

import (
	"errors"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

var errDamaged = errors.New("a tile of the navigation mesh is damaged")

// Check is for a tile that was read from a file. It returns an error unless searches of it, with some cells along a tile,
// stay within its lists and meet only finite numbers.
func (t *Tile) Check(cells int) error {
	if t == nil || len(t.Rects) > Most || !t.Terrain.sound() {
		return errDamaged
	}
	badRect := func(r Rect) bool {
		return r.X0 >= r.X1 || r.Z0 >= r.Z1 || int(max(r.X1, r.Z1)) > cells || int(r.Area) >= len(t.Areas) ||
			r.OnTerrain && t.Terrain.Cols == 0 || !finite(r.Y) || !finite(r.SlopeX) || !finite(r.SlopeZ)
	}
	badPortal := func(p Portal) bool {
		return int(max(p.From, p.To)) >= len(t.Rects) || p.Kind > Frontier || p.Side >= Sides || p.Low >= p.High || int(p.High) > cells ||
			p.Kind == Inner && t.Rects[p.From].Edge(p.Side) != t.Rects[p.To].Edge(p.Side.Opposite()) ||
			p.Kind == Border && int(t.Rects[p.From].Edge(p.Side))%cells != 0
	}
	if slices.ContainsFunc(t.Rects, badRect) || slices.ContainsFunc(t.Portals, badPortal) ||
		!slices.IsSortedFunc(t.Portals, func(a, b Portal) int { return int(a.From) - int(b.From) }) ||
		slices.ContainsFunc(t.Areas, func(a Area) bool { return !(a.Cost > 0) }) ||
		slices.ContainsFunc(t.Drops, func(d Drop) bool { return !d.From.Wide().Finite() || !d.To.Wide().Finite() }) ||
		slices.ContainsFunc(t.Unknown, func(b geom.Box) bool { return !b.Min.Finite() || !b.Max.Finite() }) {
		return errDamaged
	}
	return nil
}

func (g *Terrain) sound() bool {
	if g.Cols == 0 {
		return true
	}
	return min(g.Cols, g.Rows) > 0 && max(g.Cols, g.Rows) <= math.MaxInt16 && len(g.Heights) == (g.Cols+1)*(g.Rows+1) &&
		(len(g.Flips) == 0 || len(g.Flips) == g.Cols*g.Rows) && g.Step > 1e-6 && geom.V(g.X, g.Step, g.Z).Within(1e9) &&
		!slices.ContainsFunc(g.Heights, func(y float32) bool { return !finite(y) })
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

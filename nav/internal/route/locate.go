package route

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// Status is how a query ended.
type Status uint8

// The statuses.
const (
	// Refused is for a query with a bad argument, or one that has not ended.
	Refused Status = iota
	Found
	// None is sure: nothing that is absent or unbuilt could change it.
	None
	// Unknown depends on ground that is absent, or whose tiles have yet to be built.
	Unknown
)

// String returns "refused", "found", "none" or "unknown".
func (s Status) String() string {
	return [...]string{"refused", "found", "none", "unknown"}[min(s, Unknown)]
}

// Reach is how far from a point its ground may be, in metres: in plan, beneath it, and above it.
type Reach struct{ Across, Down, Up float64 }

// Snap returns how far the mesh may be from a point that is said to be on it. That allows for one that is against a wall, half a
// metre into the ground, or at the agent's eyes.
func (m *Mesh) Snap() Reach {
	b := &m.Agent.Build
	up := 0.5 + float64(0.1*b.Height) + float64(b.Reach()/2)
	return Reach{Across: float64(1.5*b.Reach()) + m.Agent.Grid.Cell, Down: max(up, b.Height), Up: up}
}

// located is the nearest place on the mesh to a point.
type located struct {
	spot
	// found is true if there is one, and unsure if there may be a nearer.
	found, unsure bool
	distanceSq    float64
}

func (l *located) status() Status {
	switch {
	case l.unsure:
		return Unknown
	case l.found:
		return Found
	}
	return None
}

// locate finds the nearest place on the mesh that the agent may use.
func (w *Window) locate(p geom.Vec3, reach Reach) located {
	best, own := located{distanceSq: math.MaxFloat64}, w.grid.At(p)
	at := w.pointOf(p)
	w.locateIn(w.visit(own), at, p.Y, reach, &best)
	around := func() tile.Range {
		return w.grid.Under(geom.Box{Min: p, Max: p}.Grow(min(reach.Across, math.Sqrt(best.distanceSq))))
	}
	if best.distanceSq == 0 {
		best.unsure = w.visits[best.visit].State != Fresh
		return best
	}
	for id := range around().All {
		if id != own {
			w.locateIn(w.visit(id), at, p.Y, reach, &best)
		}
	}
	near := geom.Box{Min: p, Max: p}.Grow(min(reach.Across, math.Sqrt(best.distanceSq)))
	for id := range around().All {
		v := &w.visits[w.visit(id)]
		best.unsure = best.unsure || v.State != Fresh || slices.ContainsFunc(v.Tile.Unknown, near.Shift(w.grid.Origin(id).Neg()).Overlaps)
	}
	return best
}

// locateIn looks for a nearer place in one tile. Heights within the mesh's own error count as the same.
func (w *Window) locateIn(index int32, at point, y float64, reach Reach, best *located) {
	v := &w.visits[index]
	if v.Tile == nil {
		return
	}
	local, cell, across := at.sub(v.corner), w.grid.Cell, reach.Across/w.grid.Cell
	for i := range v.Tile.Rects {
		r := &v.Tile.Rects[i]
		x0, z0, x1, z1 := float64(r.X0), float64(r.Z0), float64(r.X1), float64(r.Z1)
		if local.x < x0-across || local.x > x1+across || local.z < z0-across || local.z > z1+across {
			continue
		}
		on, awaySq := local, 0.0
		if local.x < x0 || local.x > x1 || local.z < z0 || local.z > z1 {
			on = point{clamp(local.x, x0+0.5, x1-0.5), clamp(local.z, z0+0.5, z1-0.5)}
			if awaySq = float64(on.distanceSq(local) * cell * cell); awaySq > reach.Across*reach.Across || awaySq >= best.distanceSq {
				continue
			}
		}
		above := y - v.Tile.Height(r, on.x, on.z)
		off := max(0, math.Abs(above)-float64(0.15*w.mesh.Agent.Build.Height))
		if awaySq += float64(off * off); above > reach.Down || -above > reach.Up || awaySq >= best.distanceSq || blocked(v.cost(int32(i))) {
			continue
		}
		if best.spot = (spot{at, index, int32(i)}); on != local {
			best.point = point{on.x + v.corner.x, on.z + v.corner.z}
		}
		if best.found, best.distanceSq = true, awaySq; awaySq == 0 {
			return
		}
	}
}

func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// Nearest returns the nearest point of the mesh within a radius, or else the one that it is given.
func (w *Window) Nearest(p geom.Vec3, radius float64) (geom.Vec3, Status) {
	l := w.locate(p, Reach{radius, radius, radius})
	if l.found = l.found && w.position(l.spot).Sub(p).Len() <= radius; l.found {
		p = w.position(l.spot)
	}
	return p, l.status()
}

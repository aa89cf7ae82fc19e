package character

import (
	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
)

// Terrain is a sheet, and a character may rightly be beneath it, in a cave or a dungeon. These keep it from getting
// there wrongly.

// surface puts a character on top of terrain that has arrived or risen over it, or that it was placed beneath with
// nothing to stand on.
func (m *Controller) surface(w *State, feet geom.Vec3, mask landblock.Layers) geom.Vec3 {
	ground, ok := m.Search.TerrainAt(feet)
	if !ok || ground.Layers&mask == 0 || w.Under {
		return feet
	}
	// The ball at the capsule's foot rests this far above a slope.
	resting := (w.Radius+Skin)/max(ground.Normal.Y, 0.2) - w.Radius
	if ground.Distance >= resting-Skin || m.indoors(w, feet) || w.Placed && ground.Distance < -w.Radius && m.inCave(w, feet, -ground.Distance, mask) {
		return feet
	}
	if w.Grounded {
		w.Ground = Ground{Point: ground.Point, Normal: up, Slope: up}
	}
	return geom.V(feet.X, ground.Point.Y+resting, feet.Z)
}

func (m *Controller) indoors(w *State, feet geom.Vec3) bool {
	_, cell := m.Search.CellAt(feet.AddScaled(up, float64(w.Height/2)))
	return cell != nil
}

// inCave reports whether a character that was placed at a depth under terrain was meant to be there. A floor shows
// that, unless the terrain came afterwards: then it takes a roof too.
func (m *Controller) inCave(w *State, feet geom.Vec3, depth float64, mask landblock.Layers) bool {
	return m.hasFloor(w, feet, mask) && (!w.Buried || m.meets(feet.AddScaled(up, w.Radius), up, depth-w.Radius, mask))
}

func (m *Controller) hasFloor(w *State, feet geom.Vec3, mask landblock.Layers) bool {
	return m.meets(feet.AddScaled(up, w.Radius), down, collision.Never, mask)
}

// meets reports whether there is, or may yet be, something other than terrain along a ray.
func (m *Controller) meets(from, dir geom.Vec3, distance float64, mask landblock.Layers) bool {
	q := collision.Search{Kinds: collision.Parts, Layers: mask, Any: true}
	m.Search.Raycast(&q, from, dir, distance)
	return q.Found || q.Unknown != collision.Never
}

// staysAbove notes which side of the terrain a move ends on. It refuses one that goes from over terrain to
// beneath it with nothing below, as is possible where two landblocks' terrains do not meet.
func (m *Controller) staysAbove(w *State, feet geom.Vec3, mask landblock.Layers) bool {
	ground, ok := m.Search.TerrainAt(feet)
	ok = ok && ground.Layers&mask != 0
	under := ok && ground.Distance < -w.Radius
	if under && w.Over && !m.hasFloor(w, feet, mask) {
		return false
	}
	w.Over, w.Under = ok && !under, under
	return true
}

package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/internal/cave"
)

// Terrain is a sheet, and a character may rightly be beneath it, in a cave or a dungeon. This file keeps it from
// getting there by mistake.

// liftOntoTerrain puts a character on top of terrain that has arrived or risen over it, or that it was placed beneath
// with nothing to stand on.
func (ctl *Controller) liftOntoTerrain(ch *State, feet geom.Vec3) geom.Vec3 {
	ground, ok := ctl.Search.TerrainAt(feet)
	if !ok || ground.Layers&ctl.Mask == 0 || ch.Under {
		return feet
	}
	// The ball at the capsule's foot rests this far above a slope.
	resting := (ch.Radius+Skin)/max(ground.Normal.Y, 0.2) - ch.Radius
	if ground.Distance >= resting-Skin || ctl.indoors(ch, feet) || ch.Placed && ground.Distance < -ch.Radius && ctl.inCave(ch, feet, -ground.Distance) {
		return feet
	}
	if ch.Grounded {
		ch.Ground = Ground{Point: ground.Point, Normal: up, Slope: up}
	}
	return geom.V(feet.X, ground.Point.Y+resting, feet.Z)
}

func (ctl *Controller) indoors(ch *State, feet geom.Vec3) bool {
	_, cell := ctl.Search.CellAt(feet.AddScaled(up, float64(ch.Height/2)))
	return cell != nil
}

// inCave reports whether a character that was placed at a depth under terrain was meant to be there.
func (ctl *Controller) inCave(ch *State, feet geom.Vec3, depth float64) bool {
	return cave.Holds(ctl.Search, feet.AddScaled(up, ch.Radius), depth-ch.Radius, ctl.Mask, ch.Buried)
}

// staysAbove notes which side of the terrain a move ends on. It refuses one that goes from over terrain to
// beneath it with nothing below, as is possible where two landblocks' terrains do not meet.
func (ctl *Controller) staysAbove(ch *State, feet geom.Vec3) bool {
	ground, ok := ctl.Search.TerrainAt(feet)
	ok = ok && ground.Layers&ctl.Mask != 0
	under := ok && ground.Distance < -ch.Radius
	if under && ch.Over && !cave.HasFloor(ctl.Search, feet.AddScaled(up, ch.Radius), ctl.Mask) {
		return false
	}
	ch.Over, ch.Under = ok && !under, under
	return true
}

// Package level is the village's map. It is written in code so that the example needs no files. A real game bakes a pack
// from its meshes, and opens that in place of [New].
package level

import (
	"context"
	"errors"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/water"
)

var grid = landblock.Grid{Size: 64}

// Valley is a landblock.Source. It holds everything in the world's coordinates, and hands out one landblock's share at a time.
type Valley struct {
	patched bool
	statics []landblock.Static
	markers []marker.Marker
}

// New returns the map as it was first shipped, or as a later patch leaves it.
func New(patched bool) *Valley {
	v := &Valley{patched: patched}
	v.addSquare()
	v.addHouses()
	v.addTower()
	v.addLookout()
	v.addLake()
	v.addDungeon()
	v.addTrees()
	if patched {
		v.addPatch()
	}
	return v
}

// Coins returns how many the map has.
func (v *Valley) Coins() (count int) {
	for _, m := range v.markers {
		if m.Kind == "coin" {
			count++
		}
	}
	return count
}

// Name is what a save game knows the world by, through every patch.
func (*Valley) Name() string { return "village" }

// Layout says how large the world is, and how far a static may reach over its landblock's border.
func (*Valley) Layout() landblock.Layout {
	return landblock.Layout{Grid: grid, Overhang: 12, Bounds: geom.Box{Min: geom.V(-192, -10, -192), Max: geom.V(192, 150, 192)}}
}

// Load makes one landblock. Positions in it count from its low corner.
func (v *Valley) Load(_ context.Context, id landblock.ID, detail landblock.Detail) (content landblock.Content, err error) {
	if min(id.I, id.J) < -3 || max(id.I, id.J) > 2 {
		return content, nil
	}
	content.Terrain = v.terrain(id)
	content.DataLayers, err = water.LayerIn(grid, id, lake)
	if detail == landblock.Far {
		return content, err
	}
	for _, static := range v.statics {
		if grid.At(static.Position) == id {
			static.Position = static.Position.Sub(grid.Origin(id))
			content.Statics = append(content.Statics, static)
		}
	}
	if id == (landblock.ID{}) {
		content.Cells, content.Portals, content.Destructibles = dungeonCells, dungeonPortals, dungeonDestructibles
	}
	markers, bad := marker.LayerIn(grid, id, v.markers...)
	content.DataLayers = append(content.DataLayers, markers...)
	return content, errors.Join(err, bad)
}
